"""The numbers that can be read from an input, and how a column writes its decimals."""

import re
from collections.abc import Iterator
from itertools import pairwise, permutations
from typing import Literal, NamedTuple

from joinwright.rules import patterns
from joinwright.rules.macros import dates, numbers
from joinwright.rules.operators.arithmetic import Arithmetic, Tally, over, plus, times
from joinwright.rules.operators.cut import Cut
from joinwright.rules.operators.logic import Column
from joinwright.rules.patterns import spans
from joinwright.rules.pieces.calendars import date_readers, moment
from joinwright.rules.task import Task
from joinwright.rules.tree import Node

_SHOWS_POINT = re.compile(
    r"\d,\d{3}[.,]\d|(?<![\d.,])(?:0\.\d+|\d*\.(?:\d\d?|\d{4,})|\d{4,}\.\d+)(?![\d.])"
)
_SHOWS_COMMA = re.compile(
    r"\d\.\d{3}[.,]\d|(?<![\d.,])(?:0,\d+|\d+,(?:\d\d?|\d{4,})|\d{4,},\d+)(?![\d.,])"
)


class Reading(NamedTuple):
    """`plain` readings take a number as it is written; only those are rounded to ranges."""

    cost: float
    node: Node
    value: float
    plain: bool = False


def shown_decimal(task: Task, column: Column) -> str | None:
    """The decimal mark that the user gave, or that most of the column's telling values show."""
    if task.decimal:
        return task.decimal
    values = task.column_values(column)
    points, commas = (sum(1 for v in values if p.search(v)) for p in (_SHOWS_POINT, _SHOWS_COMMA))
    return "." if points > commas else "," if commas > points else None


def readings(task: Task, seed: int) -> list[Reading]:
    """Cheapest first, and no two alike on every row."""
    found: list[tuple[float, Node, bool]] = []
    for column, text in task.texts(seed):
        found += [(cost, node, True) for cost, node in _written(task, column, text)]
        found += [(cost, node, False) for cost, node in _encoded(task, column, text, seed)]
    distinct: dict[object, Reading] = {}
    for cost, node, plain in sorted(found, key=lambda reading: reading[0]):
        values = task.batch[node]
        if values[seed] is not None and abs(values[seed]) < 1e20:
            distinct.setdefault(values, Reading(cost, node, values[seed], plain))
    single = list(distinct.values())[:24]
    return single if task.effort.quick else [*single, *_combined(task, single, seed)]


def _written(task: Task, column: Column, text: str) -> Iterator[tuple[float, Node]]:
    if not re.search("[0-9]", text):
        return
    shown = task.once(shown_decimal, column)
    marks: list[Literal[".", ","]] = [".", ","]
    for mark in marks:
        if task.decimal not in (None, mark) or (mark == "," and not task.once(_has_mark, column)):
            continue
        doubt = 0.0 if mark == (shown or ".") else 1.0
        yield 0.8 + doubt, numbers.ReadNumber(column, mark)
        tokens = [(1.2, patterns.SIGNED_NUMBER), (1.4, patterns.DECIMAL)]
        tokens += [(1.5, patterns.POINT_NUMBER), (1.6, patterns.DIGITS)] * (mark == ".")
        for cost, token in tokens[: 1 if task.effort.quick else None]:
            count = min(len(spans(token, text)), 6)
            for index in (*range(count), *range(-1, -min(count, 3) - 1, -1)):
                node = numbers.ReadNumber(Cut(column, token, index), mark)
                yield cost + doubt + 0.1 * abs(index), node


def _has_mark(task: Task, column: Column) -> bool:
    return bool(task.decimal) or any(
        re.search(r"\d,\d|\d\.\d{3}", t or "") for t in task.batch[column]
    )


def _encoded(task: Task, column: Column, text: str, seed: int) -> Iterator[tuple[float, Node]]:
    lowered = text.lower()
    for base, valid in ((2, "[01]{2,}"), (16, "(0x|#)?[0-9a-f]+"), (8, "[0-7]{2,}")):
        if re.fullmatch(valid, lowered) and not task.effort.quick:
            yield 3.0, numbers.FromBase(column, base)
    if re.fullmatch("#?[0-9a-f]{6}", lowered) and not lowered.isdigit():
        for index in range(3):
            yield 3.0, numbers.FromBase(Cut(column, "[0-9A-Fa-f]{2}", index), 16)
    for source in (column, Cut(column, patterns.LETTERS, -1), Cut(column, patterns.LETTERS, 0)):
        if re.fullmatch("[IVXLCDM]+|[ivxlcdm]+", task.batch[source][seed] or ""):
            yield 2.0 + (source != column), numbers.FromRoman(source)
    if re.search(r"\d *(?:[kmgtb]|[kmgt]i?b|bn|\w+illion|thousand)\b", lowered):
        mark: Literal[".", ","] = "," if task.once(shown_decimal, column) == "," else "."
        yield 1.8, numbers.ReadScaled(column, 1000, mark)
        yield 1.9, numbers.ReadScaled(column, 1024, mark)
    if re.fullmatch(r"-?[\d.]+(?:(?: *[-+*/] *| )[\d.]+){1,3}", text) and not task.effort.quick:
        yield 2.8, numbers.Evaluate(column)
    if re.search(r"\d:\d", text):
        yield 2.0, dates.ReadTime(column, "duration")
    if re.search(r"\d ?[dhms]", lowered):
        yield 2.2, dates.ReadDuration(column)
    if task.size > 1 and not task.effort.quick:
        yield 3.2, Tally(column, patterns.WORD)
        yield 3.2, Tally(column, patterns.ANY)
        for mark_ in ",;|" if len(task.outputs[seed]) < 4 else ():
            yield 3.4, Tally(column, f"[^{mark_}]+")
    for cost, reader in task.once(date_readers, column):
        yield cost + 3.0, moment(reader)


def _combined(task: Task, single: list[Reading], seed: int) -> Iterator[Reading]:
    """Sums, differences, products and ratios of two numbers, and the days between two dates."""
    places: dict[object, Reading] = {}
    for reading in single:
        if reading.plain:
            places.setdefault(abs(reading.value), reading)
    for one, other in permutations(list(places.values())[:4], 2):
        for sign in ("-", "/", "+", "*") if one.value < other.value else ("-", "/"):
            node: Node = Arithmetic(one.node, sign, other.node)
            if (value := task.batch[node][seed]) is not None and abs(value) < 1e20:
                yield Reading(one.cost + other.cost + 2.5, node, value)
    for large, small in pairwise(list(places.values())[:2]):  # as in 5 feet 11 inches
        for parts in (12, 14, 16, 24, 60):
            node = plus(times(large.node, parts), small.node)
            if 0 <= small.value < parts:
                yield Reading(large.cost + small.cost + 1.5, node, task.batch[node][seed])
    days = [r for column in task.columns for _, r in task.once(date_readers, column)]
    for end, start in permutations(days[:4], 2):
        node = over(Arithmetic(end, "-", start), dates.DAY)
        if end.source != start.source and (value := task.batch[node][seed]) is not None:
            yield Reading(4.0, node, value)
