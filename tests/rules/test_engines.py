"""Random rules give the same in Python, Polars, DuckDB, PostgreSQL and Spark."""

import random
import typing

import polars as pl

from joinwright.rules import Rule, patterns
from joinwright.rules.macros import dates, numbers
from joinwright.rules.macros import text as macros
from joinwright.rules.operators import arithmetic, cut, logic, loop, text
from joinwright.rules.storage import NODES
from joinwright.rules.tree import Batch, Node, Numeric, walk

TEXTS = [
    *(None, "", " ", "a", "Ada  Lovelace", " o'neil-MCDUFF, jr. ", "Straße İzmir ΟΔΟΣ", "ﬁne Łódź"),
    *(
        "a,,b, c;",
        "x\\y $1 \\1 '\"%",
        "line\nbreak\n",
        "<b>Tag</b> (aside) [1]",
        "李 小龙 🙂 e\u0301",
    ),
    *("kim@example.org.", "camelCaseID42", "\tTab\u00a0space", "AB-12/cd_3.4"),
]
NUMBERS = [
    *("0", "-0.04", "2.5", "-2.5", "1.005", "999.995", "1,234,567.891", "1.234,5", "(12)", "007"),
    *("$-3.50", "-€ 8", ".5", "1e3", "9.96E-7", "99999999999999999999", "12.5k", "3 GB", "1 1/2"),
    *("7/0", "2 + 3*4", "ff", "0x1F", "101", "MCMXCIV", "iv", "111", "22", "3999", "1700000000"),
]
DATES = [
    *("2024-02-29", "2023-02-29", "31/12/1999 23:59:59", "3/4/21 12:05 am", "1.2.2003", "19991231"),
    *("Sept. 3rd, 1850", "on 1 of January 2027 at 9PM", "06-Oct-68", "Thu, 2020W53", "2021-W01-1"),
    *("2020 366", "Mar 2020", "4 Jul", "12312001", "100:05:07.5", "7.45", "0930", "1d 2h 30m 4s"),
]
VALUES = [*TEXTS, *NUMBERS, *DATES]
ROWS = list(zip(VALUES, reversed(VALUES), strict=True))
LITERALS = ["", " ", "-", "'", "\\", "$1", "%s", '"; --', "é"]
PATTERNS = [*patterns.NAMES, *map(patterns.escape, [",", ".", "\\", "$", ", ", "[", "a"])]


def random_text(pick, depth, leaves):
    def source():
        return random_text(pick, depth - 1, leaves)

    def number():
        return random_number(pick, depth - 1, leaves)

    def index():
        return pick([0, 0, 1, 2, -1, -1, -2, -3])

    if depth <= 0:
        return pick(leaves)
    keeps = ["match", "field", "before", "after", "from", "through"]
    least, most = pick([(0, 0), (2, 2), (0, 3), (1, 4)])
    codes = "YmdjVGuyBbAaqwoHIMSpPNn"
    makers = [
        *[lambda: cut.Cut(source(), pick(PATTERNS), index(), pick(keeps))] * 8,
        *[lambda: text.Slice(source(), index(), pick([None, 1, 3, -1, -2]))] * 2,
        lambda: text.Extract(source(), "([a-z]+)([0-9]*)", pick([1, 2])),
        lambda: text.Has(source(), pick(PATTERNS), pick([1, 2, 3])),
        lambda: text.Replace(source(), pick(PATTERNS), pick(["", "$1", "\\\\", "'&"])),
        lambda: text.Replace(source(), "([a-z])([A-Z0-9])", "\\2$\\1"),
        lambda: pick([text.Upper, text.Lower, macros.Trim, macros.UpperFirst])(source()),
        lambda: pick([macros.Reverse, macros.StripAccents])(source()),
        lambda: text.Pad(source(), pick([1, 6]), pick("0 é"), pick(["left", "right"])),
        lambda: text.Translate(source(), "a'\\1", "1a'é"),
        lambda: text.Lookup(source(), (("a", "it's"), ("0", ""), ("22", "\\"))),
        lambda: logic.Concat((source(), logic.Literal(pick(LITERALS)), source())),
        lambda: logic.First((source(), source(), logic.Literal(pick(LITERALS[1:])))),
        lambda: logic.When(pick([source, number])(), source(), pick([True, False])),
        lambda: logic.Agree(source(), source(), "doubt"),
        lambda: loop.Each(
            source(),
            pick(PATTERNS),
            pick([text.Slice(logic.Item(), -2), text.Pad(logic.Item(), 3), logic.Item()]),
            pick(LITERALS),
            pick([True, False]),
        ),
        lambda: macros.Capitalise(
            source(), pick(["sentence", "words", "title", "name", "headline"])
        ),
        lambda: macros.Swap(source(), (("a", "$1"), ("Ada", "A."))),
        lambda: macros.JoinFilled((source(), source()), pick(LITERALS[1:])),
        lambda: macros.Count(source(), pick(PATTERNS), pick([1, 2])),
        lambda: macros.HasWord(source(), "a"),
        lambda: macros.HasUnit(source(), ("a", "$", "km/h")),
        lambda: macros.UnlessBlank(source(), tuple(leaves)),
        lambda: arithmetic.Digits(number()),
        *[
            lambda: numbers.WriteNumber(
                number(), least, most, pick([0, 3]), pick([1, 4]), pick(["", ",", "'"]), pick(".,")
            )
        ]
        * 6,
        lambda: numbers.WriteNumber(number(), 0, 14, 13),
        lambda: numbers.Scientific(number(), least, most, "e", pick([True, False]), 2),
        lambda: numbers.Abbreviate(number(), 1000, ("", "K", "M"), least, most, "towards zero"),
        lambda: pick([numbers.Ordinal, numbers.ToRoman])(number()),
        lambda: numbers.ToBase(number(), pick([8, 16])),
        *[lambda: dates.WriteMoment(number(), f"%{pick(codes)} %-{pick(codes)}%%")] * 4,
    ]
    return pick(makers)()


def random_number(pick, depth, leaves):
    source = random_text(pick, pick([0, 0, depth - 1]), leaves)
    roundings = ["nearest", "down", "up", "even", "towards zero"]
    read = pick(
        [
            *[numbers.ReadNumber(source, pick("..,?"))] * 5,
            *[dates.ReadDate(source, (pick(dates.LAYOUTS), pick(dates.PLAIN_LAYOUTS)))] * 4,
            dates.ReadTime(source, pick(list(dates.TIME_PATTERNS))),
            dates.ReadTime(source),
            dates.ReadDuration(source),
            arithmetic.Parse(source),
            arithmetic.Tally(source, pick(PATTERNS)),
            numbers.FromBase(source, pick([8, 16])),
            numbers.FromRoman(source),
            numbers.ReadScaled(source, pick([1000, 1024])),
            numbers.Evaluate(source),
        ]
    )
    other = pick([arithmetic.Constant(pick([3, 0.1, -7])), numbers.ReadNumber(pick(leaves))])
    return pick(
        [
            *[read] * 5,
            *[numbers.Round(read, pick([1, 0.01, 5, 900]), pick(roundings), pick([0, 2]))] * 2,
            arithmetic.Arithmetic(read, pick("+-*/"), other),
            arithmetic.Floor(read),
            arithmetic.Between(read, 0, 100),
            arithmetic.Steps(read, ((0, 1.5), (100, 2))),
            arithmetic.Calendar(read, "weekday"),
            arithmetic.NewYear(read),
            dates.Shift(dates.RoundTime(read, 900), -3600),
            dates.Move(read, pick(typing.get_args(dates.Edge))),
        ]
    )


def random_rule(seed):
    pick = random.Random(seed).choice
    return Rule(random_text(pick, pick([1, 1, 2]), [logic.Column(1), logic.Column(2)]), columns=2)


RULES = [random_rule(seed) for seed in range(250)]


def test_the_random_rules_use_every_kind_of_step_and_give_answers():
    used = {type(node) for rule in RULES for node in walk(rule.program)}
    assert used >= set(NODES.values()) - {Node, Numeric}
    assert sum(any(rule.apply(ROWS)) for rule in RULES) > 0.75 * len(RULES)


def test_engines_agree_on_random_rules(engine):
    differences = [
        (seed, str(rule), row, theirs, ours)
        for seed, rule in enumerate(RULES)
        for row, theirs, ours in zip(
            ROWS, engine(rule, ["a", "b"], ROWS), Batch(ROWS)[rule.program], strict=True
        )
        if theirs != ours
    ]
    assert differences[:5] == []


def test_random_rules_survive_json():
    assert [Rule.from_json(rule.to_json()) for rule in RULES] == RULES


def test_every_cut_gives_in_polars_what_it_gives_in_python():
    cuts = [
        cut.Cut(logic.Column(), pattern, index, keep)
        for pattern in (*PATTERNS, patterns.escape("^"), "-")
        for index in (0, 1, 3, -1, -2, -4)
        for keep in typing.get_args(cut.Keep)
    ]
    frame, batch = pl.DataFrame({"a": VALUES}), Batch([(value,) for value in VALUES])
    wrong = [
        str(node)
        for node in cuts
        if tuple(frame.select(Rule(node).to_polars("a")).to_series()) != batch[node]
    ]
    assert wrong[:5] == []
