"""Pieces copied from the input: cut out in one or two steps, then sliced, cased or padded."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice

from joinwright.rules import patterns
from joinwright.rules.macros.text import Capitalise, JoinFilled, Trim, UpperFirst
from joinwright.rules.operators.cut import Cut, cut
from joinwright.rules.operators.logic import Column
from joinwright.rules.operators.text import Lower, Pad, Replace, Slice, Upper
from joinwright.rules.patterns import SPACES, spans
from joinwright.rules.pieces.landmarks import Landmark, landmarks
from joinwright.rules.pieces.rewrites import learned_rewrites, separators, simple_rewrites
from joinwright.rules.task import Piece, Task
from joinwright.rules.tree import Batch, Node

Step = tuple[float, Callable[[Node], Node], str]

_SECOND_STEP = 0.6
_CASES: tuple[tuple[float, Callable[[Node], Node], Callable[[str], str]], ...] = (
    (0.5, Lower, str.lower),
    (0.5, Upper, str.upper),
    (0.7, partial(Capitalise, style="title"), str.title),
    (0.9, partial(Capitalise, style="words"), lambda t: re.sub(r"\S+", _capitalised, t)),
    (1.0, partial(Capitalise, style="sentence"), str.capitalize),
    (1.1, partial(Capitalise, style="headline"), lambda text: _headline(text)),
    (1.1, UpperFirst, lambda text: text[0].upper() + text[1:]),
    (
        1.2,
        partial(Capitalise, style="name"),
        lambda t: re.sub(r"(?<=\bMc).", _capitalised, t.title()),
    ),
)


def _capitalised(found: re.Match[str]) -> str:
    return found[0].capitalize()


def _headline(text: str) -> str:
    minor = patterns.compiled(patterns.MINOR_WORD).match
    return re.sub(
        r"\S+", lambda m: m[0] if m.start() and minor(m[0]) else _capitalised(m), text.lower()
    )


def propose(task: Task, seed: int) -> Iterator[Piece]:
    yield from copies(task, seed, task.outputs[seed])
    if len(task.columns) > 1:
        yield from _joined_columns(task, seed)


def copies(task: Task, seed: int, output: str) -> Iterator[Piece]:
    """The ways to copy any part of `output` from the seed's input."""
    quick = task.effort.quick
    for column, _ in task.texts(seed):
        marks = task.once(landmarks, column)
        by_text: dict[str, list[Piece]] = defaultdict(list)
        for source in task.once(sources, column, seed):
            by_text[source.value].append(source)
        for text, ways in by_text.items():
            yield from cased(ways, text, output)
            yield from _padded(ways, text, output)
        for rank, (text, ways) in enumerate(list(by_text.items())[: 12 if quick else 120]):
            steps = (
                [] if ways[0].node == column else list(_second_steps(text, output, marks, quick))
            )
            # A slice from the middle is far-fetched enough without a far-fetched source.
            middles = rank < 3 or (len(text) <= 12 and not quick)
            steps += _slices(text, output.lower(), middles) if rank < 50 else ()
            for cost, step, value in steps:
                further = [
                    Piece(w.cost + cost, step(w.node), value) for w in ways[: 3 if quick else 8]
                ]
                yield from cased(further, value, output)


def sources(task: Task, column: Column, seed: int) -> list[Piece]:
    """The column, and what one step makes of it; cheapest first, no two alike on every row."""
    text, output = task.batch[column][seed], task.outputs[seed]
    every_text = "".join(text[:300] for text in task.example_texts(column))
    found: list[tuple[float, Node]] = [(0.0, column), (0.2, Trim(column))]
    found += [(cost, step(column)) for cost, step in simple_rewrites(every_text, output)]
    found += task.once(learned_rewrites, column)
    reach = 3 if task.effort.quick else 12
    steps = _cuts(text, task.once(landmarks, column), reach)
    found += [(cost, step(column)) for cost, step, _ in steps]
    distinct: dict[object, Piece] = {}
    for cost, node in sorted(found, key=lambda way: way[0])[: 80 if task.effort.quick else 700]:
        values = task.batch[node]
        if values[seed]:
            distinct.setdefault(values, Piece(cost, node, values[seed]))
    return list(distinct.values())


def _cuts(
    text: str, marks: list[Landmark], reach: int, within: str | None = None
) -> Iterator[Step]:
    for pattern, costs in marks:
        found = spans(pattern, text)
        # Other rows may have the delimiter that this one lacks.
        if not found and "field" in costs and within is not None and text.lower() in within:
            yield costs["field"], partial(Cut, pattern=pattern, index=0, keep="field"), text
        for keep, cost in costs.items() if found else ():
            count = len(found) + (keep == "field")
            far = min(count, reach if keep in ("match", "field") else reach // 3 + 1)
            for index in (*range(far), *range(-1, -far - 1, -1)):
                value = cut(text, found, index, keep)
                if value and (within is None or (value != text and value.lower() in within)):
                    step = partial(Cut, pattern=pattern, index=index, keep=keep)
                    yield cost + _index_cost(index), step, value


def _index_cost(index: int) -> float:
    return 0.0 if index == 0 else 0.1 if index == -1 else 0.3 + 0.15 * min(abs(index), 6)


def _second_steps(text: str, output: str, marks: list[Landmark], quick: bool) -> Iterator[Step]:
    within = output.lower()
    for cost, step, value in _cuts(text, marks, 1 if quick else 2, within):
        yield cost + _SECOND_STEP, step, value
    ending, bare_output = (re.sub(r"[\W_]+", "", t) for t in (text.lower()[-8:], within))
    rewritten = text.lower() not in within and ending and ending[-3:] in bare_output
    if not quick and (rewritten or not text.isascii()):
        alone = Batch([(text,)])
        for cost, step in simple_rewrites(text, output):
            value = alone[step(Column())][0]
            if value and value != text and value.lower() in within:
                yield cost + _SECOND_STEP, step, value


def _slices(text: str, within: str, middles: bool) -> Iterator[Step]:
    size = len(text)
    for start, stop in _shared_spans(text.lower(), size, within):
        if (start > 0) + (stop < size) not in (1, 1 + middles):
            continue
        value = text[start:stop]
        if value != value.strip(SPACES):
            continue
        # Whole words that happen to be equally long are seldom meant as a count of characters.
        words = not (text[start - 1 : start].isalnum() or text[stop : stop + 1].isalnum())
        counted = 1.5 * (words and len(value) > 2) + 2.0 * (" " in value)
        stray = 1.5 * (len(value) == 1) + 1.0 * (not value.isdigit())
        ways: list[tuple[float, int, int | None]]
        if start == 0:
            ways = [((1.4 if stop == 1 else 1.9) + counted, 0, stop), (2.4, 0, stop - size)]
        elif stop == size:
            ways = [(2.2 + counted, start - size, None), (2.1 if start == 1 else 2.4, start, None)]
        else:
            ways = [(2.6 + stray + counted, start, stop), (3.0 + stray, start, stop - size)]
            ways.append((2.8 + stray + counted, start - size, stop - size))
        for cost, first, last in ways:
            yield cost, partial(Slice, start=first, stop=last), value


def _shared_spans(text: str, size: int, within: str) -> Iterator[tuple[int, int]]:
    """The parts that `within` holds too. Those of a long text begin and end near its ends."""
    places = range(size + 1) if size <= 32 else (*range(17), *range(size - 16, size + 1))
    for at, start in enumerate(places):
        for stop in places[at + 1 :]:
            if text[start:stop] not in within:
                break
            yield start, stop


def cased(ways: list[Piece], text: str, output: str) -> Iterator[Piece]:
    """The ways as they are and in each other case, wherever the output holds the result."""
    if text in output:
        yield from ways
    for cost, step, value in _cases(text, output):
        # A change that the seed does not show is worth trying on the likeliest ways only.
        for way in ways if value != text else ways[: 2 * (ways[0].cost < 3)]:
            yield Piece(way.cost + cost, step(way.node), value)


@lru_cache(maxsize=1024)
def _cases(text: str, output: str) -> list[Step]:
    if text.lower() == text.upper() or text.casefold() not in output.casefold():
        return []
    changed = ((cost, step, change(text)) for cost, step, change in _CASES)
    return [case for case in islice(changed, 2 if len(text) == 1 else None) if case[2] in output]


def _padded(ways: list[Piece], text: str, output: str) -> Iterator[Piece]:
    for at in sorted({output.find(text), output.rfind(text)} - {-1}):
        before, after = output[:at], output[at + len(text) :]
        for side, rest in (("left", before[::-1]), ("right", after)):
            fill = rest[:1]
            if fill and fill in "0 *_.-#xX":
                count = len(rest) - len(rest.lstrip(fill))
                likely = fill == "0" and side == "left" and text[0].isdigit()
                cost = 0.8 if likely else 2.0 if count > 1 or fill == "0" else 3.0
                for way in ways[:4] if count > 1 or fill in "0 " else ():
                    node = Pad(way.node, len(text) + count, fill, side)  # type: ignore[arg-type]
                    value = fill * count + text if side == "left" else text + fill * count
                    yield Piece(way.cost + cost, node, value)
    if "*" in output or "XX" in output.upper() or "##" in output:
        yield from _masked(ways, text, output)


def _masked(ways: list[Piece], text: str, output: str) -> Iterator[Piece]:
    for mask in "*Xx#":
        for pattern in ("[0-9]", patterns.ANY, patterns.ALNUM) if mask * 2 in output else ():
            for way in ways[:2]:
                for cost, stop in ((0.0, None), (1.0, -4)):
                    node = Replace(Slice(way.node, 0, stop) if stop else way.node, pattern, mask)
                    value = patterns.compiled(pattern).sub(mask, text[:stop])
                    if mask * 2 in value and value in output:
                        yield Piece(way.cost + cost + 2.0, node, value)


def _joined_columns(task: Task, seed: int) -> Iterator[Piece]:
    """Neighbouring columns joined so that an empty one leaves no stray separator."""
    width, rows = len(task.columns), task.batch.rows[: task.size]
    for start in range(min(width, 12)):
        for stop in range(start + 2, min(width, 12) + 1):
            gaps = any(not text for row in rows for text in row[start:stop])
            for separator in separators(task.outputs[seed]):
                node = JoinFilled(tuple(task.columns[start:stop]), separator)
                if value := task.batch[node][seed]:
                    piece = Piece(1.0 if gaps else 1.5 * (stop - start), node, value)
                    yield from cased([piece], value, task.outputs[seed])
