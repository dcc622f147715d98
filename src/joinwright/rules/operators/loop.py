"""The one loop: do something to every match, and join the results."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import polars as pl

from joinwright.rules.operators.logic import Column, Item
from joinwright.rules.operators.text import describe, filled
from joinwright.rules.patterns import spans, spelled_out
from joinwright.rules.tree import Batch, Node, PolarsWriter, Text, quoted

if TYPE_CHECKING:
    from joinwright.rules.sql import SqlWriter


class Each(Node, frozen=True):
    """`body` sees each match as its only column. Matches for which it gives None drop out."""

    source: Text
    pattern: str
    body: Text
    separator: str = ""
    backwards: bool = False

    def python(self, batch: Batch) -> Sequence[Any]:
        texts, order = batch[self.source], -1 if self.backwards else 1
        found = [[t[i:j] for i, j in spans(self.pattern, t)[::order]] if t else [] for t in texts]
        inner = Batch([(match,) for matches in found for match in matches])
        results = iter(inner[self.body])
        batch.steps += inner.steps
        return [self.separator.join(filter(None, islice(results, len(m)))) or None for m in found]

    def polars(self, of: PolarsWriter) -> pl.Expr:
        def inside(node: Node) -> pl.Expr:
            return pl.element() if isinstance(node, Column) else node.polars(inside)

        found = of(self.source).str.extract_all(spelled_out(self.pattern))
        found = found.list.reverse() if self.backwards else found
        return filled(found.list.eval(filled(inside(self.body))).list.join(self.separator))

    def sql(self, of: SqlWriter) -> str:
        found = of.call("matches", of(self.source), of.pattern(f"({self.pattern})"))
        name = of.fresh_name()
        body = of.filled(of.inside(self.body, name))
        results = of.call("map backwards" if self.backwards else "map", found, name, body)
        return of.filled(of.call("join", results, of.text(self.separator)))

    def __str__(self) -> str:
        each = f"each {describe(self.pattern)} of {self.source}"
        what = each if self.body == Item() else f"{self.body} for {each}"
        separator = f", {quoted(self.separator)}" if self.separator else ""
        return f"join({what}{' backwards' * self.backwards}{separator})"
