"""Conditions that keep a program from giving plausible rubbish for inputs it was not made for."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from joinwright.rules import patterns
from joinwright.rules.macros.dates import ReadDate, ReadDuration, ReadTime
from joinwright.rules.macros.numbers import ReadNumber, ReadScaled
from joinwright.rules.macros.text import Count, HasUnit, HasWord, StripAccents, Trim, UnlessBlank
from joinwright.rules.operators.arithmetic import Arithmetic
from joinwright.rules.operators.cut import Cut
from joinwright.rules.operators.logic import Agree, Column, Concat, First, Literal, When, first
from joinwright.rules.operators.text import Has, Lookup, Lower, Replace, Slice
from joinwright.rules.pieces.calendars import date_readers, other_order, shown_order
from joinwright.rules.pieces.readings import shown_decimal
from joinwright.rules.task import Task, members
from joinwright.rules.tree import Batch, Node, rewrite, walk

_PHONE = re.compile(r"(?:[A-Za-z]{3,6}: ?)?[0-9 ()+./-]+")
_DATE = re.compile(r"(?:\d\d?([-/.])\d\d?\1\d{4}|\d{4}([-/.])\d\d?\2\d\d?)(?:[ T][\d:]+)?")
_QUANTITY = re.compile(r"[$€£¥]? ?-?\d[\d.,]* ?\D{0,12}")
_UNIT = re.compile(r"([$€£¥]|^[A-Z]{3}) ?-?(?=\d)|(?<=\d)[ °]*([^\W\d_]+(?:/[^\W\d_]+)?|[%$€£¥])")


def guarded(task: Task, program: Node, right: int) -> Node:
    """One branch's program, behind the guards that its examples pass."""
    for guard in (
        *_enough_words(program),
        *_mask_lengths(task, program, right),
        *_kinds(task, program, right),
        *_digit_counts(task, program, right),
        *_units(task, program, right),
        *_real_dates(task, program, right),
    ):
        if task.filled(guard) & right == right:
            program = When(guard, program)
    return program


def _enough_words(program: Node) -> Iterator[Node]:
    """What is counted from the start and what is counted from the end must not be one word."""
    cuts = [node for node in walk(program) if isinstance(node, Cut) and node.keep == "match"]
    reads = Counter(walk(program))
    for source, pattern in dict.fromkeys((cut.source, cut.pattern) for cut in cuts):
        used = [cut.index for cut in cuts if (cut.source, cut.pattern) == (source, pattern)]
        if min(used) < 0 and (max(used) >= 0 or reads[_unrewritten(source)] > len(used)):
            yield Has(source, pattern, max(*used, 0) + 1 - min(used))


def _unrewritten(node: Node) -> Node:
    return _unrewritten(node.source) if isinstance(node, Replace | StripAccents | Trim) else node


def _mask_lengths(task: Task, program: Node, right: int) -> Iterator[Node]:
    """A number cut up by position must be as long as those in the examples."""
    sliced = [node.source for node in walk(program) if isinstance(node, Slice)]
    for source in dict.fromkeys(sliced):
        texts = [task.batch[source][row] or "" for row in members(right)]
        if sliced.count(source) > 1 and len(texts) > 1 and all(map(str.isdecimal, texts)):
            shortest, longest = min(map(len, texts)), max(map(len, texts))
            if longest - shortest <= 3 and longest < 100:
                yield Has(source, f"^[0-9]{{{shortest},{longest}}}\\z")


def _kinds(task: Task, program: Node, right: int) -> Iterator[Node]:
    """A program that copies digits gives nothing for "unknown"; one for words, nothing for "-"."""
    if len(task.columns) > 1 or right.bit_count() < 2 or not reads_input(program):
        return
    column, outputs = task.columns[0], [task.outputs[row] for row in members(right)]
    has_digit, has_letter = Has(column, "[0-9]"), Has(column, patterns.LETTER)

    def is_rare(test: Node) -> bool:
        return task.share(~task.filled(test) & task.filled(program)) < 0.45

    if all(sum(map(str.isdigit, output)) > sum(map(str.isalpha, output)) for output in outputs):
        if any(Batch([("unknown",), ("not known",), ("n/a",)])[program]) and is_rare(has_digit):
            yield has_digit
        return
    only_text = all(node.kind == "text" for node in walk(program))
    if only_text and task.filled(program) & ~task.filled(has_letter) and is_rare(has_letter):
        yield has_letter


def _read_texts(task: Task, program: Node, right: int) -> Iterator[tuple[Column, list[str]]]:
    """Each column that the program reads, with its texts in these examples."""
    read = set(walk(program))
    for column in filter(read.__contains__, task.columns):
        yield column, [task.batch[column][row] or "" for row in members(right)]


def _digit_counts(task: Task, program: Node, right: int) -> Iterator[Node]:
    """A prefix or a mask that suits a phone number of ten digits does not suit one of seven."""
    outputs = [task.outputs[row] for row in members(right)]
    written = [re.sub("[^0-9]", "", output) for output in outputs]
    copies = isinstance(program, Concat) and all(node.kind == "text" for node in walk(program))
    if not copies or len(outputs) < 2 or len(set(map(len, written))) > 1:
        return
    for column, texts in _read_texts(task, program, right):
        digits = [re.sub("[^0-9]", "", text) for text in texts]
        counts = sorted(set(map(len, digits)))
        kept = all(own[-7:] in theirs for own, theirs in zip(digits, written, strict=True))
        is_phone = all(map(_PHONE.fullmatch, outputs)) and 7 <= counts[0] <= counts[-1] <= 19
        if kept and is_phone and len(counts) < min(len(texts), 4):
            yield first(*(Count(column, "[0-9]", count) for count in counts))


def _units(task: Task, program: Node, right: int) -> Iterator[Node]:
    """What converts or renames pounds must not be given kilograms."""
    nodes = list(walk(program))
    if any(isinstance(node, ReadScaled | ReadDuration | ReadDate | ReadTime) for node in nodes):
        return
    converts = any(isinstance(node, Arithmetic) for node in nodes)
    literal = " ".join(node.text for node in nodes if isinstance(node, Literal)).lower()
    for column, texts in _read_texts(task, program, right):
        only_quantities = all(map(_QUANTITY.fullmatch, texts))
        renames = only_quantities and re.search("[a-z]", literal)
        found = [_units_in(text) for text in texts] if converts or renames else [set()]
        shared, seen = set.intersection(*found), set.union(*found)
        spellings = seen if all(found) and 2 * len(seen) <= len(found) else set()
        for units in [[unit] for unit in sorted(shared)[:2]] or [sorted(spellings)]:
            outputs = (task.outputs[row].lower() for row in members(right))
            copied = all(any(u in output and u not in literal for u in units) for output in outputs)
            if units and not copied:
                yield HasUnit(column, tuple(units))
        if converts and only_quantities and shared and any(isinstance(n, Cut) for n in nodes):
            yield Count(column, patterns.DECIMAL, 1)  # "2 lb 4 oz" is not two pounds


def _units_in(text: str) -> set[str]:
    found = {(before or after).lower() for before, after in _UNIT.findall(text)}
    singular = {unit.removesuffix("s") if len(unit) > 2 else unit for unit in found}
    return singular - {"st", "nd", "rd", "th"}


def _real_dates(task: Task, program: Node, right: int) -> Iterator[Node]:
    """Where every example is a date, 31/02/2020 is not to be cut up as text."""
    years_only = all(re.fullmatch(r"\D*\d{4}\D*", task.outputs[row]) for row in members(right))
    if years_only or not any(isinstance(node, Cut | Slice) for node in walk(program)):
        return
    if any(isinstance(node, ReadDate) for node in walk(program)):
        return
    for column, texts in _read_texts(task, program, right):
        readers = task.once(date_readers, column) if all(map(_DATE.fullmatch, texts)) else []
        fitting = [(cost, read) for cost, read in readers if task.filled(read) & right == right]
        if fitting:
            _, read = min(fitting, key=lambda reader: reader[0])
            settled = task.day_first is not None or "" in task.once(shown_order, column)
            layouts = read.layouts + (() if settled else other_order(read.layouts))
            yield replace(read, layouts=tuple(dict.fromkeys(layouts)))


def with_own_word(task: Task, branch: Node, right: int) -> Node:
    """Beside a branch for "kg", the one for "g" must not take "lb" as well."""
    for column, text in task.texts(members(right)[0]) if right.bit_count() > 1 else ():
        for word in patterns.compiled(patterns.LETTERS).findall(text)[:20]:
            if task.filled(HasWord(column, word)) & task.all_examples == right:
                return When(HasWord(column, word), branch)
    return branch


def reads_input(program: Node) -> bool:
    return any(isinstance(node, Column) for node in walk(program))


def without_blanks(task: Task, program: Node, right: int) -> Node:
    """A blank input gets no answer, unless an example gives it one."""
    width = len(task.columns)
    answered = any(v is not None for v in Batch([(None,) * width, (" ",) * width])[program])
    guarded = UnlessBlank(program, tuple(task.columns))
    return guarded if answered and task.right(guarded) & right == right else program


def without_passing_through(task: Task, program: Node, right: int) -> Node:
    """What a reference table lacks is copied only if an example shows that."""
    for node in dict.fromkeys(walk(program)):
        match node:
            case First((Lookup(Lower(source) as key, table, name) as lookup, copy)) if (
                name and copy == source
            ):
                results = tuple(sorted({value.lower(): value for _, value in table}.items()))
                known = Lookup(key, results, f"{name}, if already so")
                for narrower in (lookup, First((lookup, known))):
                    changed = rewrite(program, partial(_swapped, node, narrower))
                    if task.right(changed) & right == right:
                        program = changed
                        break
    return program


def _swapped(old: Node, new: Node, node: Node) -> Node:
    return new if node == old else node


def without_guesses(task: Task, program: Node, right: int) -> Node:
    """Where nothing settles the decimal mark or the day order, answer only if neither matters."""
    either_mark = rewrite(program, partial(_either_mark, task))
    if task.right(either_mark) & right == right:
        program = either_mark
    other = rewrite(program, partial(_other_day_order, task))
    undecided = other != program and task.right(other) & right == right
    return Agree(program, other, "day order") if undecided else program


def _column_of(node: Node) -> Column:
    return next(leaf for leaf in walk(node) if isinstance(leaf, Column))


def _either_mark(task: Task, node: Node) -> Node:
    if not isinstance(node, ReadNumber | ReadScaled) or task.once(shown_decimal, _column_of(node)):
        return node
    only_digits = isinstance(node.source, Cut) and node.source.pattern == patterns.DIGITS
    return node if only_digits else replace(node, decimal="?")


def _other_day_order(task: Task, node: Node) -> Node:
    if not isinstance(node, ReadDate) or task.day_first is not None:
        return node
    settled = "" in task.once(shown_order, _column_of(node))
    return node if settled else replace(node, layouts=other_order(node.layouts))
