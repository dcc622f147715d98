"""A rule as one native Polars expression."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from joinwright.rules.operators.arithmetic import Constant
from joinwright.rules.operators.logic import Column, Literal
from joinwright.rules.operators.text import filled
from joinwright.rules.tree import Node


def to_polars(program: Node, columns: Sequence[str | pl.Expr]) -> pl.Expr:
    return together([program], columns).struct.field("0").alias("output")


def together(programs: Sequence[Node], columns: Sequence[str | pl.Expr]) -> pl.Expr:
    """A struct in which each program's field is named by its place.

    What is used twice becomes a field as well, so that it is computed once.
    """
    shared = _used_twice(programs)
    inputs = [filled(_column(column).cast(pl.String)) for column in columns]
    scope = pl.struct([column.alias(f"column{index}") for index, column in enumerate(inputs)])
    names: dict[Node, str] = {}

    def write(node: Node) -> pl.Expr:
        nonlocal scope
        if isinstance(node, Column):
            return pl.field(f"column{node.index}")
        if node not in shared:
            return node.polars(write)
        if node not in names:
            value = node.polars(write)
            names[node] = f"value{len(names)}"
            scope = scope.struct.with_fields(value.alias(names[node]))
        return pl.field(names[node])

    outputs = [write(program).alias(str(place)) for place, program in enumerate(programs)]
    return scope.struct.with_fields(outputs)


def _used_twice(programs: Sequence[Node]) -> set[Node]:
    uses: Counter[Node] = Counter()

    def count(node: Node) -> pl.Expr:
        if not isinstance(node, Column | Literal | Constant):
            uses[node] += 1
            if uses[node] == 1:
                node.polars(count)
        return pl.element()

    for program in programs:
        count(program)
    return {node for node, times in uses.items() if times > 1}


def _column(column: str | pl.Expr) -> pl.Expr:
    if isinstance(column, pl.Expr):
        return column
    # Polars would take these names for patterns.
    if column == "*" or (column.startswith("^") and column.endswith("$")):
        return pl.col(f"^{pl.escape_regex(column)}$")
    return pl.col(column)
