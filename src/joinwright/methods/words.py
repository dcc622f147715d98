"""The lexicon that matching uses: reference word lists, and words that tell things apart."""

import re
from collections import defaultdict
from functools import cache

from joinwright import knowledge
from joinwright.text.lexicon import Lexicon, make_lexicon
from joinwright.text.tokens import FILLER, GENERIC, GIVEN_NAME, NUMBER, QUALIFIER

_FILLERS = "the of and & for in at on to by with de del la le les el da do di du der van von und et"
_LEGAL_FORMS_BY_CHARACTER = "有限公司株式会社"
_SAME_SOUND = str.maketrans("cyzf", "kisv", "h")
_HAN_NUMERALS = "〇一二三四五六七八九十"
_LETTERS = ("i", "v", "x")  # numerals only sometimes

# Adding one of these names another thing: South Sudan is not Sudan.
_QUALIFIERS = (
    "north south east west northeast northwest southeast southwest",
    "northern southern eastern western",
    "nord sud est ouest ost",
    "norte sur este oeste",
    "东 東 南 西 北",
    "upper lower",
    "inner outer",
    "new old",
    "junior senior",
    "assistant associate deputy vice",
    "men mens women womens",
    "pro plus max mini lite ultra",
    "diet decaf",
    "strongly very somewhat slightly",
    "non",
    "not",
)
_OPPOSITES = (
    *_QUALIFIERS,
    "men women boys girls kids",
    "male female",
    "mr mrs",
    "mr ms",
    "mr miss",
    "man woman",
    "left right",
    "front rear back",
    "top bottom",
    "high low",
    "long short",
    "small medium large",
    "xs xl xxl xxxl",
    "major minor",
    "minimum maximum",
    "min max mini",
    "first last",
    "start end",
    "open closed",
    "on off",
    "in out",
    "with without",
    "yes no",
    "true false",
    "positive negative",
    "plus minus",
    "debit credit",
    "buy sell",
    "gross net",
    "payable receivable",
    "increase decrease",
    "include exclude",
    "internal external",
    "interior exterior",
    "anterior posterior",
    "superior inferior",
    "enabled disabled",
    "acute chronic",
    "hot cold",
    "am pm",
    "day night",
    "spring summer autumn winter",
    "singles doubles",
    "black white red green blue yellow pink purple orange brown gray silver gold",
    "january february march april may june july august september october november december",
    "monday tuesday wednesday thursday friday saturday sunday",
    "kilogram gram milligram microgram pound ounce",
    "liter milliliter",
    "meter kilometer centimeter millimeter",
    "kilobyte megabyte gigabyte terabyte",
    "street avenue road boulevard lane drive court place terrace",
    "primary secondary elementary middle high",
    "alpha beta gamma delta",
    "男 女",
    "上 下",
    "左 右",
    "大 小",
)
_OPPOSITE_PREFIXES = (
    *(("", prefix) for prefix in ("un", "in", "im", "ir", "il", "non", "dis", "anti", "ab")),
    ("hyper", "hypo"),
    ("micro", "macro"),
    ("inter", "intra", "extra"),
    ("im", "ex"),
    ("pre", "post"),
    ("over", "under"),
    ("up", "down"),
    ("endo", "exo"),
)


#: Those that are never part of a name, as `Group` or `Spa` may be.
LEGAL_FORMS = (
    "inc incorporated corp corporation ltd limited llc llp plc gmbh pty pvt sarl srl bv".split()
)
#: Those that follow a name in Chinese, Japanese and Korean.
HONORIFICS = "先生 女士 小姐 様 さん 님 씨".split()
#: What people type for "no value". Such a text matches its equal, and nothing that is only like it.
PLACEHOLDERS = "n/a;n.a.;na;nan;none;null;nil;unknown;not known;missing;other;tba;tbc;tbd".split(
    ";"
)


@cache
def lexicon() -> Lexicon:
    aliases = dict(knowledge.word_aliases())
    del aliases["weekday"]  # the Sun Times is not the Sunday Times
    numbers = defaultdict(list)
    for name, figure in (*aliases.pop("number"), *aliases.pop("ordinal")):
        numbers[figure.rstrip("stndrh")].append(name)
    for figure, numeral in aliases.pop("roman"):
        numbers[figure].append(numeral)
    for value, numeral in enumerate(_HAN_NUMERALS):
        numbers[str(value)].append(numeral)
    generic = [word for kind in ("company", "street") for group in aliases[kind] for word in group]
    nicknames = [(name, short) for name, known in knowledge.nicknames().items() for short in known]
    spellings = defaultdict(set)
    for name in {name for pair in nicknames for name in pair}:
        spellings[_sound(name)].add(name)
    kinds = {
        **{name: GIVEN_NAME for pair in nicknames for name in pair if len(name) > 2},
        **dict.fromkeys([*generic, *_LEGAL_FORMS_BY_CHARACTER], GENERIC),
        **dict.fromkeys(_FILLERS.split(), FILLER),
        **dict.fromkeys(" ".join(_QUALIFIERS).split(), QUALIFIER),
        **{word: QUALIFIER for group in aliases["compass"] for word in group},
        **{name: NUMBER for names in numbers.values() for name in names if name not in _LETTERS},
    }
    return make_lexicon(
        synonyms=[
            *((figure, *names) for figure, names in numbers.items()),
            ("men", "mens"),
            ("women", "womens"),
            *(group for groups in aliases.values() for group in groups),
        ],
        nicknames=[*nicknames, *(sorted(same) for same in spellings.values() if len(same) > 1)],
        opposites=[*(group.split() for group in _OPPOSITES), *_OPPOSITE_PREFIXES],
        kinds=kinds,
    )


def _sound(name: str) -> str:
    """Alike for two spellings of one given name, such as Catherine and Katherine."""
    return re.sub(r"(.)\1", r"\1", name.replace("ph", "v").translate(_SAME_SOUND))
