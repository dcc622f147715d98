"""Make the date and time pieces of a program fields of one moment, written by one format."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice, product
from typing import TypeGuard

from msgspec.structs import replace

from joinwright.rules.macros.dates import ReadDate, ReadTime, WriteMoment
from joinwright.rules.operators.arithmetic import plus
from joinwright.rules.operators.logic import Literal
from joinwright.rules.pieces.calendars import other_order
from joinwright.rules.search import pieces_by_value
from joinwright.rules.task import Piece, Task, members
from joinwright.rules.tree import Node, walk


def of_one_moment(task: Task, seed: int, pieces: list[Piece], fitted: int) -> list[Piece]:
    """A year that the examples let us copy must still roll over when the day or the hour does."""
    used = dict.fromkeys(p.node.source for p in pieces if isinstance(p.node, WriteMoment))
    dates = [source for source in used if any(isinstance(n, ReadDate) for n in walk(source))]
    moved_dates = [source for source in dates if not isinstance(source, ReadDate)]
    times = [source for source in used if source not in dates]
    moved_time = len(times) == 1 and not isinstance(times[0], ReadTime)
    if len(moved_dates) > 1:
        return pieces

    reads: list[Node] = [
        node for source in dates for node in walk(source) if isinstance(node, ReadDate)
    ]
    reads += task.once(_dates_read, seed)
    reads = [read for read in dict.fromkeys(reads) if task.filled(read) & fitted == fitted]
    if not reads:
        return pieces
    moments = [plus(reads[0], times[0])] if moved_time else moved_dates or reads[:4]
    results = ((m, _as_fields(task, seed, pieces, fitted, m, times)) for m in moments)
    # Nobody writes year, day, month, so an output that opens with the year shows the day order.
    moment, result = min(results, key=lambda found: _field_order(found[1]) == "ydm")
    return result if dates or moved_time or _is_whole_date(task, result, moment) else pieces


def _dates_read(task: Task, seed: int) -> list[Node]:
    ways = chain.from_iterable(task.once(pieces_by_value, seed).values())
    return list(dict.fromkeys(way.node.source for way in ways if _is_date_field(way.node)))


def _as_fields(
    task: Task, seed: int, pieces: list[Piece], fitted: int, moment: Node, times: list[Node]
) -> list[Piece]:
    ways = task.once(pieces_by_value, seed)
    month_named = any("%b" in getattr(p.node, "format", "").lower() for p in pieces)

    def formats(run: str) -> list[str]:
        if not run.isalnum():
            return [run.replace("%", "%%")]
        nodes = (way.node for way in ways.get(run, ()))
        return list(dict.fromkeys(node.format for node in nodes if _is_date_field(node)))[:4]

    def unified(piece: Piece) -> Piece:
        if isinstance(piece.node, Literal) or getattr(piece.node, "source", None) in times:
            return piece
        own = [(piece.node.format,)] if isinstance(piece.node, WriteMoment) else []
        runs = re.findall(r"\d+|[^\W\d]+|\W+", piece.value)[:9]
        options = map("".join, islice(chain(own, product(*map(formats, runs))), 20))
        # Beside a month's name, a number that could be the month is more likely the day.
        for option in sorted(options, key=lambda option: month_named and "m" in option):
            node = WriteMoment(moment, option)
            ours, theirs = task.batch[node], task.batch[piece.node]
            if all(ours[row] == theirs[row] for row in members(fitted)):
                return replace(piece, node=node)
        return piece

    result = [unified(piece) for piece in pieces]
    for change in (partial(_day_and_month, moment=moment), _padded_alike):
        changed = change(result)
        same = (
            task.batch[one.node][row] == task.batch[other.node][row]
            for one, other in zip(result, changed, strict=True)
            for row in members(fitted)
        )
        result = changed if all(same) else result
    return result


def _reformatted(pieces: list[Piece], change: Callable[[str], str]) -> list[Piece]:
    return [
        replace(piece, node=replace(piece.node, format=change(piece.node.format)))
        if isinstance(piece.node, WriteMoment)
        else piece
        for piece in pieces
    ]


def _padded_alike(pieces: list[Piece]) -> list[Piece]:
    """Beside the month 01, the third day is written 03."""
    formats = "".join(piece.node.format for piece in pieces if isinstance(piece.node, WriteMoment))
    if not re.search("%[md]", formats) or _field_order(pieces).strip("y") not in ("md", "dm"):
        return pieces
    return _reformatted(pieces, partial(re.sub, "%-([md])", r"%\1"))


def _field_order(pieces: list[Piece]) -> str:
    """The years, months and days that are written in digits, as in "ymd"."""
    formats = (piece.node.format for piece in pieces if isinstance(piece.node, WriteMoment))
    return "".join(re.findall("%-?([Yymd])", "".join(formats))).lower()


def _day_and_month(pieces: list[Piece], moment: Node) -> list[Piece]:
    """The two threes of 03/03/2020 are a day and a month: after a year the month comes first,
    and otherwise they keep the input's order."""
    order = _field_order(pieces)
    if order.replace("y", "") not in ("mm", "dd"):
        return pieces
    read = next(node for node in walk(moment) if isinstance(node, ReadDate))
    codes = iter("dm" if order[0] != "y" and read.layouts[0].startswith("d") else "md")
    return _reformatted(pieces, partial(re.sub, "(%-?)[md]", lambda found: found[1] + next(codes)))


def _is_whole_date(task: Task, pieces: list[Piece], moment: Node) -> bool:
    """Whether text that was only rearranged is better read as a date, which refuses 31 April."""
    nodes = [piece.node for piece in pieces if not isinstance(piece.node, Literal)]
    fields = sum(node.format.count("%") for node in nodes if _is_date_field(node))
    if fields < 3 or not all(map(_is_date_field, nodes)) or not isinstance(moment, ReadDate):
        return False
    other = ReadDate(moment.source, other_order(moment.layouts))
    refuted = task.filled(moment) & ~task.filled(other)
    is_known = bool(refuted) or task.day_first is not None or _field_order(pieces) == "ymd"
    return other == moment or is_known


def _is_date_field(node: Node) -> TypeGuard[WriteMoment]:
    return isinstance(node, WriteMoment) and isinstance(node.source, ReadDate)


def merged_formats(parts: Sequence[Node]) -> list[Node]:
    """Neighbouring fields of one moment, and the literals between them, as one format."""
    merged: list[Node] = []
    for part in parts:
        between = merged[-1].text if merged and isinstance(merged[-1], Literal) else ""
        back = 2 if between else 1
        last = merged[-back] if len(merged) >= back else None
        if (
            isinstance(part, WriteMoment)
            and isinstance(last, WriteMoment)
            and last.source == part.source
        ):
            joined = last.format + between.replace("%", "%%") + part.format
            merged[-back:] = [WriteMoment(part.source, joined)]
        else:
            merged.append(part)
    return merged
