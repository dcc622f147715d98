"""The ways in which a column's dates and times can be read, and which day order it shows."""

import re
from collections.abc import Iterable, Iterator

from joinwright.rules.macros.dates import (
    BARE_HOUR,
    LAYOUTS,
    PARTIAL_LAYOUTS,
    PLAIN_LAYOUTS,
    TIME_PATTERNS,
    TWO_WAY_LAYOUTS,
    ReadDate,
    ReadTime,
    TimeLayout,
    layout_pattern,
)
from joinwright.rules.operators.arithmetic import Constant, plus
from joinwright.rules.operators.cut import Cut
from joinwright.rules.operators.logic import Column, First
from joinwright.rules.patterns import compiled, spans
from joinwright.rules.task import Task
from joinwright.rules.tree import Node

_YEAR = "[0-9]{4}"
_CLOCK = "[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?: ?[AaPp][Mm])?"
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)([-/. ])(\d\d?)\2(?:\d{4}|\d\d)(?!\d)")
_PATTERNS = {layout: layout_pattern(layout) for layout in LAYOUTS}


def shown_order(task: Task, column: Column) -> dict[str, bool]:
    """Whether the day comes first, for each separator (and "" for all) whose values settle it.

    The examples outrank the unlabelled values, which may be bad.
    """
    return _orders(task.column_values(column)) | _orders(task.example_texts(column))


def _orders(texts: Iterable[str]) -> dict[str, bool]:
    votes: dict[str, set[bool]] = {}
    for found in filter(None, map(_DAY_AND_MONTH.search, texts)):
        one, other = int(found[1]), int(found[3])
        if 0 < min(one, other) <= 12 < max(one, other) <= 31:
            for separator in (found[2], ""):
                votes.setdefault(separator, set()).add(one > other)
    return {separator: vote.pop() for separator, vote in votes.items() if len(vote) == 1}


def date_readers(task: Task, column: Column) -> list[tuple[float, ReadDate]]:
    examples = task.example_texts(column)
    if not any(re.search(r"\d\d", text) for text in examples):
        return []
    sources: list[Node] = [column]
    if any(len(spans(_YEAR, text)) > 1 for text in examples):
        sources.append(Cut(column, _YEAR, 0, "after"))
    readers: dict[ReadDate, float] = {}
    for rank, source in enumerate(sources):
        for cost, layouts in _layout_lists(task, column, source):
            if layouts:
                readers.setdefault(ReadDate(source, layouts), cost + rank)
    return [(cost, reader) for reader, cost in readers.items()]


def matching_layouts(texts: list[str]) -> list[str]:
    texts = [text.lower() for text in texts]
    return [name for name, p in _PATTERNS.items() if any(map(compiled(p).search, texts))]


def _layout_lists(
    task: Task, column: Column, source: Node
) -> Iterator[tuple[float, tuple[str, ...]]]:
    layouts = matching_layouts([text for text in task.batch[source] if text])
    reads = {layout: task.filled(ReadDate(source, (layout,))) for layout in layouts}
    if not any(rows & task.all_examples for rows in reads.values()):
        return
    shown = task.once(shown_order, column)
    orders = (False, True) if task.day_first is None else (task.day_first,)
    for settled in (shown, {".": True} | shown, {}) if task.day_first is None else ({},):
        for day_first in orders:
            chosen = [pair[not settled.get(pair[0][1], day_first)] for pair in TWO_WAY_LAYOUTS]
            rest = [one for pair in TWO_WAY_LAYOUTS for one in pair if one not in chosen]
            rest = [*(rest if task.day_first is None else ()), *PARTIAL_LAYOUTS]
            doubt = 0.3 * (shown.get("", day_first) != day_first) + 0.3 * (settled is not shown)
            yield doubt, _needed(reads, [*PLAIN_LAYOUTS, *chosen], rest, task.all_examples)
    if reads.get("yymmdd"):
        yield 0.5, ("yymmdd",)


def _needed(
    reads: dict[str, int], usual: list[str], rest: list[str], examples: int
) -> tuple[str, ...]:
    """The usual layouts that read a further row, and of the rest those that an example needs."""
    layouts, done = [], 0
    for layout in (*usual, *rest):
        new = reads.get(layout, 0) & ~done
        if new & (-1 if layout in usual else examples):
            layouts.append(layout)
            done |= new
    return tuple(layouts)


def other_order(layouts: tuple[str, ...]) -> tuple[str, ...]:
    swaps = {one: other for pair in TWO_WAY_LAYOUTS for one, other in (pair, pair[::-1])}
    return tuple(swaps.get(layout, layout) for layout in layouts)


def time_readers(column: Column, text: str) -> Iterator[tuple[float, Node]]:
    layouts: tuple[tuple[float, TimeLayout], ...] = ((0.0, "h:mm"), (0.6, "h.mm"), (1.2, "hmm"))
    for cost, layout in layouts:
        if compiled(TIME_PATTERNS[layout]).search(text.lower()):
            yield cost, ReadTime(column, layout)
    if compiled(BARE_HOUR).search(text.lower()):
        yield 0.0, ReadTime(column)
    if len(spans(_CLOCK, text)) > 1:
        yield 0.8, ReadTime(Cut(column, _CLOCK, 1))


def moment(date: ReadDate) -> Node:
    """The date with the time of day that stands beside it, if one does."""
    return plus(date, First((ReadTime(date.source), Constant(0))))
