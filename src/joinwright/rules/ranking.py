"""Turn paths into programs, choosing among pieces that fit by how they do on unlabelled rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from joinwright.rules.judging import Judge, stutter
from joinwright.rules.macros.text import Capitalise, StripAccents, UpperFirst
from joinwright.rules.moments import merged_formats, of_one_moment
from joinwright.rules.operators.logic import Concat, Literal, concat
from joinwright.rules.operators.loop import Each
from joinwright.rules.operators.text import Lookup, Lower, Slice, Upper
from joinwright.rules.search import Path, pieces_by_value
from joinwright.rules.task import Piece, Task, members
from joinwright.rules.tree import Node, walk

_REACH = 4.5
_CONSTANT, _CUT_OFF, _IDLE, _UNACCENTED = 5.0, 3.0, 1.5, 1.4


@dataclass(frozen=True)
class Program:
    """`right` and `filled` are sets of rows; `rivals` fit the same examples at a further cost."""

    node: Node
    cost: float
    doubt: float
    pieces: tuple[Piece, ...]
    right: int
    filled: int
    rivals: tuple[tuple[float, Node], ...] = ()

    @property
    def strain(self) -> float:
        """How far its pieces go beyond the ordinary. A long program need not be a strained one."""
        computed = (piece for piece in self.pieces if not isinstance(piece.node, Literal))
        return sum(max(piece.cost - _ordinary(piece.node), 0) for piece in computed)


def _ordinary(node: Node) -> float:
    parts = list(walk(node))
    if any(isinstance(part, Lookup) and part.name for part in parts):
        return 6.5  # a hit in a reference table is seldom an accident
    return 4.0 if any(part.kind == "number" or isinstance(part, Each) for part in parts) else 3.0


def finished(task: Task, seed: int, path: Path, limit: int | None = None) -> Program:
    fitted = task.right(_assembled(path.pieces, limit))
    chosen: list[Piece] = []
    options: list[tuple[float, int, Piece]] = []
    doubts, cost = [0.0], path.cost
    for piece in path.pieces:
        if not isinstance(piece.node, Literal):
            (score, best), *others = task.once(_ranked, seed, piece, fitted)
            cost += best.cost - piece.cost
            doubts.append(score - best.cost)
            options += [(worse - score, len(chosen), other) for worse, other in others[:6]]
            piece = best
        chosen.append(piece)
    # Pieces that look right one by one may still overlap.
    if repeated := stutter(task, _assembled(chosen, limit), fitted):
        for extra, place, other in sorted(options, key=lambda option: option[0]):
            swapped = [*chosen[:place], other, *chosen[place + 1 :]]
            if extra + stutter(task, _assembled(swapped, limit), fitted) < repeated:
                chosen, cost = swapped, cost + extra
                break
    chosen = of_one_moment(task, seed, chosen, fitted)
    node = _assembled(chosen, limit)
    repeated, rivals = stutter(task, node, fitted), []
    for extra, place, other in sorted(options, key=lambda option: option[0])[:6]:
        rival = _assembled([*chosen[:place], other, *chosen[place + 1 :]], limit)
        extra += max(stutter(task, rival, fitted) - repeated, 0)
        rivals.append((extra + _IDLE * _changes_no_case(task, other.node, fitted), rival))
    cost = _CONSTANT if isinstance(node, Literal) else cost + _CUT_OFF * bool(limit)
    if _lacks_only_accent_stripping(task, node):
        node, cost = StripAccents(node), cost + _UNACCENTED
        rivals = [(extra, StripAccents(rival)) for extra, rival in rivals]
    return Program(
        node,
        cost,
        max(doubts) + repeated,
        tuple(chosen),
        task.right(node),
        task.filled(node),
        tuple(rivals),
    )


def _lacks_only_accent_stripping(task: Task, node: Node) -> bool:
    """A seed without accents cannot show that they go, so no search from it finds that step."""
    written = zip(task.batch[node], task.outputs, strict=False)
    if not any(ours and wanted.isascii() and not ours.isascii() for ours, wanted in written):
        return False
    right, right_without = task.right(node), task.right(StripAccents(node))
    return right_without != right and right_without & right == right


def _changes_no_case(task: Task, node: Node, fitted: int) -> bool:
    """Whether it is a change of case that no example shows. Any piece could be given one."""
    return isinstance(node, Upper | Lower | Capitalise | UpperFirst) and all(
        task.batch[node][row] == task.batch[node.source][row] for row in members(fitted)
    )


def _ranked(task: Task, seed: int, piece: Piece, fitted: int) -> list[tuple[float, Piece]]:
    """The ways that give what `piece` gives on the fitted examples, best first."""
    rows, batch = members(fitted), task.batch
    wanted = [batch[piece.node][row] for row in rows]
    judge = Judge(task, rows, wanted)
    ranked: list[tuple[float, Piece]] = []
    seen = set()
    for way in task.once(pieces_by_value, seed)[piece.value][: 20 if task.effort.quick else None]:
        if ranked and way.cost > min(min(s for s, _ in ranked) + 1.5, piece.cost + _REACH):
            break
        values = batch[way.node]
        if values not in seen and [values[row] for row in rows] == wanted:
            seen.add(values)
            ranked.append((way.cost + judge.doubt(way.node), way))
    return sorted(ranked, key=lambda pair: pair[0]) or [(piece.cost, piece)]


def _assembled(pieces: Sequence[Piece], limit: int | None) -> Node:
    node = concat(*(piece.node for piece in pieces))
    if isinstance(node, Concat):
        node = concat(*merged_formats(node.parts))
    return Slice(node, 0, limit) if limit else node
