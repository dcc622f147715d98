"""What the search works on: a few examples, and a few unlabelled rows that stand for the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any, TypeVar

from msgspec import Struct
from rapidfuzz.distance import Indel

from joinwright.rules.operators.logic import Column
from joinwright.rules.patterns import shape
from joinwright.rules.tree import Batch, Node, Row

T = TypeVar("T")
Example = tuple[Row, str]


class Piece(Struct, frozen=True, gc=False):
    """A way to get `value` from the seed example. The cost says how far-fetched it is."""

    cost: float
    node: Node
    value: str


@dataclass(frozen=True)
class Effort:
    """Limits on the search, counted in steps so that the result never depends on the clock."""

    examples: int
    probes: int
    seeds: int
    steps: int
    quick: bool


THOROUGH = Effort(examples=24, probes=14, seeds=10, steps=400_000, quick=False)
QUICK = Effort(examples=12, probes=6, seeds=3, steps=8_000, quick=True)


@dataclass
class Task:
    """The batch holds the examples first, then the probes. Sets of its rows are bit masks."""

    examples: Sequence[Example]
    inputs: Sequence[Row]
    effort: Effort = THOROUGH
    day_first: bool | None = None
    decimal: str | None = None
    repeats: bool = False  # whether a few values fill the unlabelled column, again and again
    _memory: dict[Any, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.size = len(self.examples)
        self.all_examples = (1 << self.size) - 1
        self.outputs = [output for _, output in self.examples]
        labelled = [row for row, _ in self.examples]
        known = set(labelled)
        unlabelled = [row for row in self.inputs if row not in known and not is_blank(row)]
        probes = varied(unlabelled, self.effort.probes, row_shape)
        self.batch = Batch([*labelled, *(row for row, _ in probes)])
        self.all_rows = (1 << len(self.batch.rows)) - 1
        self.weights = {self.size + index: share for index, (_, share) in enumerate(probes)}
        width = len(labelled[0])
        self.columns = [Column(number + (width > 1)) for number in range(width)]

    def once(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function(self, *arguments)`, computed once for the task."""
        key = (function, *arguments)
        if key not in self._memory:
            self._memory[key] = function(self, *arguments)
        return self._memory[key]

    def texts(self, seed: int) -> Iterator[tuple[Column, str]]:
        return ((c, text) for c in self.columns if (text := self.batch[c][seed]))

    def example_texts(self, column: Column) -> list[str]:
        return [text for text in self.batch[column][: self.size] if text]

    def column_values(self, column: Column) -> list[str]:
        rows = (*self.batch.rows[: self.size], *self.inputs)
        return [text for row in rows if (text := row[column.index])]

    def right(self, program: Node) -> int:
        values = self.batch[program]
        return sum(1 << row for row, output in enumerate(self.outputs) if values[row] == output)

    def filled(self, node: Node) -> int:
        return sum(1 << row for row, value in enumerate(self.batch[node]) if value is not None)

    def share(self, rows: int) -> float:
        """How much of the unlabelled input the probes among these rows stand for."""
        rows >>= self.size
        if not rows:
            return 0.0
        return sum(w for row, w in self.weights.items() if rows >> (row - self.size) & 1)

    def resembling(self, examples: int) -> int:
        """The probes that look more like one of these examples than like any other."""
        return sum(1 << probe for probe, nearest in self._nearest.items() if nearest & examples)

    @cached_property
    def shapes(self) -> list[str]:
        return [row_shape(row) for row in self.batch.rows]

    @cached_property
    def _nearest(self) -> dict[int, int]:
        nearest = {}
        for probe in self.weights:
            gaps = [Indel.distance(self.shapes[probe], s) for s in self.shapes[: self.size]]
            nearest[probe] = sum(1 << row for row, gap in enumerate(gaps) if gap == min(gaps))
        return nearest


def members(rows: int) -> list[int]:
    return [row for row in range(rows.bit_length()) if rows >> row & 1]


def is_blank(row: Row) -> bool:
    return not any(text and text.strip() for text in row)


def row_text(row: Row) -> str:
    return " ".join(filter(None, row))


def row_shape(row: Row) -> str:
    return "\t".join(shape(text and text[:200]) for text in row)


def spread(items: Sequence[T], count: int) -> list[T]:
    """Up to `count` items, evenly spaced."""
    if len(items) <= count:
        return list(items)
    return [items[(2 * n + 1) * len(items) // (2 * count)] for n in range(count)]


def varied(items: Sequence[T], count: int, look: Callable[[T], str]) -> list[tuple[T, float]]:
    """Up to `count` items that show as many looks as they can, and the share each stands for."""
    groups: dict[str, list[T]] = defaultdict(list)
    for item in spread(items, 500):
        groups[look(item)].append(item)
    largest = sorted(groups.values(), key=len, reverse=True)
    largest = largest[: count // 2] + spread(largest[count // 2 :], count - count // 2)
    turns = zip_longest(*([n] * min(len(group), count) for n, group in enumerate(largest)))
    taken = [n for turn in turns for n in turn if n is not None][:count]
    total = sum(map(len, largest))
    return [
        (item, len(group) / total / taken.count(n))
        for n, group in enumerate(largest)
        for item in spread(group, taken.count(n))
    ]
