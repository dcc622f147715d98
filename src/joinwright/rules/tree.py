"""The tree that a rule is made of, and its evaluation in Python.

A node stands for one value per row: a text, a number, or None where it does not apply.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import msgspec

if TYPE_CHECKING:
    import polars as pl

    from joinwright.rules.sql import SqlWriter

Row: TypeAlias = tuple[str | None, ...]
PolarsWriter: TypeAlias = Callable[["Node"], "pl.Expr"]


class Node(msgspec.Struct, frozen=True, cache_hash=True, gc=False):
    """An operator states its meaning three times; a macro only says how it expands.

    A tree has no cycles, and a search makes so many that collecting would take a third of its time.
    """

    @property
    def kind(self) -> str:
        return "text"

    def expand(self) -> Node:
        raise NotImplementedError

    def python(self, batch: Batch) -> Sequence[Any]:
        return batch[expansion(self)]

    def polars(self, of: PolarsWriter) -> pl.Expr:
        return of(expansion(self))

    def sql(self, of: SqlWriter) -> str:
        return of(expansion(self))


class Numeric(Node, frozen=True):
    @property
    def kind(self) -> str:
        return "number"


Text: TypeAlias = Annotated[Node, "text"]
Number: TypeAlias = Annotated[Node, "number"]


class Batch:
    """Rows, and what each node has given on them. `steps` counts the work done."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.steps = 0
        self._known: dict[Node, tuple[Any, ...]] = {}

    def __getitem__(self, node: Node) -> tuple[Any, ...]:
        values = self._known.get(node)
        if values is None:
            values = self._known[node] = tuple(node.python(self))
            self.steps += len(values)
        return values


@lru_cache(maxsize=4096)
def expansion(macro: Node) -> Node:
    return macro.expand()


def walk(node: Node) -> Iterator[Node]:
    """The node and everything below it, macros unexpanded."""
    yield node
    for field in msgspec.structs.astuple(node):
        for child in field if isinstance(field, tuple) else (field,):
            if isinstance(child, Node):
                yield from walk(child)


def rewrite(node: Node, change: Callable[[Node], Node]) -> Node:
    """A copy in which every node, leaves first, has gone through `change`."""

    def visit(field: Any) -> Any:
        if isinstance(field, Node):
            return rewrite(field, change)
        return tuple(map(visit, field)) if isinstance(field, tuple) else field

    return change(type(node)(*map(visit, msgspec.structs.astuple(node))))


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
