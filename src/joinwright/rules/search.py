"""Find programs that write one example's output, and as many of the others as they can.

The seed's output is built from left to right out of pieces and literal characters. A state
holds how far each other example's output has got, or that it has failed. The search is A*.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from msgspec import Struct

from joinwright.rules import patterns
from joinwright.rules.operators.logic import Literal
from joinwright.rules.pieces import PROPOSERS
from joinwright.rules.task import Piece, Task, row_text
from joinwright.rules.tree import Node

_PER_PIECE = 1.0
_MID_NUMBER, _MID_WORD, _MID_KNOWN_WORD = 0.4, 0.8, 2.5
_VISITS_PER_POSITION = 14
_WAYS_PER_VALUE = 400
_DEAR = 4.5

Offsets = tuple[tuple[int, int], ...]
#: What a piece gives on the examples, and whether it gives the same on every row.
Outcome = tuple[tuple[str | None, ...], bool]
Trail = tuple["Trail", Piece] | None


class State(Struct, gc=False):
    """`at` is how far the seed's output has got; `offsets`, each example that has not failed."""

    cost: float
    lost: float
    at: int
    offsets: Offsets
    trail: Trail


@dataclass(frozen=True)
class Path:
    cost: float
    lost: float
    pieces: tuple[Piece, ...]


def pieces_by_value(task: Task, seed: int) -> dict[str, list[Piece]]:
    """Every proposed way to get each part of the seed's output, cheapest first."""
    found: dict[str, list[Piece]] = defaultdict(list)
    for propose in PROPOSERS:
        for piece in propose(task, seed):
            found[piece.value].append(piece)
    return {v: sorted(ways, key=lambda p: p.cost)[:_WAYS_PER_VALUE] for v, ways in found.items()}


def _input_words(task: Task, seed: int) -> set[str]:
    text = row_text(task.batch.rows[seed]).lower()
    return {*patterns.words(text), *patterns.compiled(patterns.RUN).findall(text)}


def _seam_costs(task: Task, seed: int) -> list[float]:
    """What it costs to end a piece at each position: most within a word that the input holds."""
    output, known = task.outputs[seed], task.once(_input_words, seed)
    costs = [0.0] * (len(output) + 1)
    for start, end in patterns.spans(r"[0-9]+\.[0-9]+", output):
        costs[start + 1 : end] = [_MID_NUMBER] * (end - start - 1)
    for start, end in patterns.spans(patterns.RUN, output):
        cost = _MID_KNOWN_WORD if output[start:end].lower() in known else _MID_WORD
        for at in range(start + 1, end):
            costs[at] = 0.0 if output[at - 1].islower() and output[at].isupper() else cost
    return costs


def _literal_costs(task: Task, seed: int, copying: bool) -> list[float]:
    """Letters and digits are dear, more so where the input holds the same word."""
    output, known = task.outputs[seed], task.once(_input_words, seed)
    costs = [0.15] * len(output)
    for start, end in patterns.spans(patterns.RUN, output):
        word = output[start:end]
        shared = sum(word in other for other in task.outputs)
        everywhere = shared > max(2, 0.6 * task.size)
        each = 0.4 if everywhere else 1.5 if len(word) > 4 or (shared > 1 < len(word)) else 2.5
        costs[start:end] = [each + 2.0 * copying] * len(word)
        costs[start] += 0.5 if everywhere else 2.0
        held = word.lower() in known or (
            len(word) > 2 and word.isdigit() and any(word in k for k in known)
        )
        for edge in {start, end - 1} if held else ():
            costs[edge] += 2.0
    return costs


class Search:
    """`stakes` is what failing each example costs; `limit` cuts every result off at a length.

    `copying` makes letters and digits dearer as literals, so that they come from the input.

    `paths` come cheapest first, until their cost with the stakes lost passes `bound`.
    """

    def __init__(
        self, task: Task, seed: int, stakes: Sequence[float], limit: int | None, copying: bool
    ) -> None:
        self.task, self.seed, self.stakes, self.limit = task, seed, stakes, limit
        self.output = output = task.outputs[seed]
        self.ways = task.once(pieces_by_value, seed)
        self.literal = _literal_costs(task, seed, copying)
        self.seams = _seam_costs(task, seed)
        self.starting: list[list[str]] = [[] for _ in output]
        for value in self.ways:
            at = output.find(value)
            while at >= 0:
                self.starting[at].append(value)
                at = output.find(value, at + 1)
        self.to_go = [0.0] * (len(output) + 1)
        for at in reversed(range(len(output))):
            jumps = (self._hope(at, self.ways[value][0]) for value in self.starting[at])
            self.to_go[at] = min((self.literal[at] + self.to_go[at + 1], *jumps))
        self.heap: list[tuple[float, int, State, str, int]] = []
        self.order = count()
        self.bound = float("inf")
        self.tried: dict[object, set[object]] = {}
        self.outcomes = task.once(_outcomes)

    def _price(self, at: int, piece: Piece) -> float:
        return piece.cost + _PER_PIECE + self.seams[at] + self.seams[at + len(piece.value)]

    def _hope(self, at: int, piece: Piece) -> float:
        return self._price(at, piece) + self.to_go[at + len(piece.value)]

    def paths(self) -> Iterator[Path]:
        output, batch = self.output, self.task.batch
        start = tuple(
            (row, 0) for row, stake in enumerate(self.stakes) if stake or row == self.seed
        )
        self._advance(State(0.0, 0.0, 0, start, None), 0.0, None, [""] * self.task.size)
        visits: Counter[object] = Counter()
        budget = batch.steps + self.task.effort.steps // 2
        while self.heap:
            hope, _, state, value, tried = heappop(self.heap)
            at = state.at
            if hope > self.bound:
                break
            if value:
                if batch.steps < budget or (not tried and batch.steps < 2 * budget):
                    self._try_pieces(state, value, tried)
            elif at == len(output):
                yield Path(state.cost, state.lost, _unwound(state.trail))
            elif visits[at] < _VISITS_PER_POSITION and visits[state.offsets] < 3:
                visits[at] += 1
                visits[state.offsets] += 1
                piece = Piece(self.literal[at], Literal(output[at]), output[at])
                self._advance(state, piece.cost, piece, [piece.value] * self.task.size)
                for value in self.starting[at]:
                    self._offer(state, value, 0)

    def _offer(self, state: State, value: str, tried: int) -> None:
        """Queue the untried ways to a value. They are run only if their turn comes."""
        if tried < len(self.ways[value]):
            hope = state.cost + state.lost + self._hope(state.at, self.ways[value][tried])
            heappush(self.heap, (hope, -next(self.order), state, value, tried))

    def _try_pieces(self, state: State, value: str, tried: int) -> None:
        chunk = self.ways[value][tried : 2 * tried + 2]
        seen = self.tried.setdefault((state.cost, state.offsets), set())
        for piece in chunk:
            values, is_constant = self.outcomes.get(piece.node) or self._outcome(piece.node)
            is_disguised = is_constant and piece.cost > _DEAR
            if values[self.seed] == value and not is_disguised and values not in seen:
                seen.add(values)
                self._advance(state, self._price(state.at, piece), piece, values)
        self._offer(state, value, tried + len(chunk))

    def _outcome(self, node: Node) -> Outcome:
        values = self.task.batch[node]
        self.outcomes[node] = values[: self.task.size], _is_constant(values)
        return self.outcomes[node]

    def _advance(
        self, state: State, price: float, piece: Piece | None, values: Sequence[str | None]
    ) -> None:
        outputs, limit, lost = self.task.outputs, self.limit, state.lost
        at = state.at + len(piece.value) if piece else 0
        done = at == len(self.output)
        moved = []
        for row, offset in state.offsets:
            value = values[row]
            if value and limit:
                value = value[: limit - offset]
            if value is not None and outputs[row].startswith(value, offset):
                offset += len(value)
                if not done or offset == len(outputs[row]):
                    moved.append((row, offset))
                    continue
            lost += self.stakes[row]
        self.task.batch.steps += len(outputs)
        cost = state.cost + price
        state = State(cost, lost, at, tuple(moved), (state.trail, piece) if piece else None)
        heappush(self.heap, (cost + lost + self.to_go[at], -next(self.order), state, "", 0))


def _outcomes(_: Task) -> dict[Node, Outcome]:
    """One store for all the searches of a task."""
    return {}


def _is_constant(values: Sequence[str | None]) -> bool:
    """A far-fetched piece that gives the same on every row is a literal in disguise."""
    return len(set(values) - {None}) == 1 and len(values) - values.count(None) > 1


def _unwound(trail: Trail) -> tuple[Piece, ...]:
    pieces = []
    while trail:
        trail, piece = trail
        pieces.append(piece)
    return tuple(reversed(pieces))
