"""One side of a lookup, in the terms of a recipe: from rows to entries, and back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from joinwright.matching.distinct import Keys, key_texts, ranks, spaced
from joinwright.matching.reference import Reference
from joinwright.tables.frames import as_text
from joinwright.tables.whole import column_names, read_column
from joinwright.text.kernels import Array, offsets

if TYPE_CHECKING:
    from joinwright.recipe.verdicts import Entry


@dataclass(frozen=True)
class Side:
    """The key `columns`, their distinct `keys`, and the `table` that they are from, if any.

    With `by_column`, keys differ where any of their cells do. Else only their whole text counts.
    """

    columns: list[pl.Series]
    keys: Keys
    table: Any = None
    exact: list[pl.Series] = field(default_factory=list)
    blocks: Array | None = None
    by_column: bool = False
    _cells: dict[str, pl.Series] = field(default_factory=dict, repr=False)

    @cached_property
    def key_cells(self) -> list[pl.Series]:
        return [key_texts(column) for column in self.columns]

    @cached_property
    def whole_keys(self) -> pl.Series:
        return spaced(self.columns)

    @cached_property
    def texts(self) -> pl.Series:
        """Each key as one text."""
        return spaced(self.key_cells).gather(self.keys.first_row[:-1]).alias("text")

    @cached_property
    def key_blocks(self) -> Array:
        if self.blocks is None:
            return np.zeros(self.keys.count, np.int64)
        return self.blocks[self.keys.first_row[:-1]]

    @cached_property
    def labels(self) -> Mapping[str, Any]:
        return {str(name): name for name in column_names(self.table)}

    def cells(self, name: str) -> pl.Series:
        if name not in self._cells:
            texts = as_text(read_column(self.table, self.labels[name])).alias("")
            self._cells[name] = texts.set((texts.str.strip_chars() == "").fill_null(False), None)
        return self._cells[name]

    @cached_property
    def contents(self) -> Callable[[Array], Array]:
        """Numbers some rows so that those equal in every column get equal numbers."""
        return partial(_contents, self.table)

    def rows(self, key: int) -> Array:
        order, start = self._rows_by_key
        return order[start[key] : start[key + 1]]

    def keys_with(self, text: str) -> list[int]:
        first, others = self._keys_by_text
        return others.get(text) or ([first[text]] if text in first else [])

    def keys_of(self, entry: "Entry") -> list[int]:
        """The keys with the entry's text, in any block."""
        keys = self.keys_with(entry.text)
        if not self.by_column or isinstance(entry.key, str):
            return keys
        return [key for key in keys if self.key_at(key) == entry.key]

    def key_at(self, key: int) -> tuple[str | None, ...]:
        return tuple(cells[int(self.keys.first_row[key])] for cells in self.key_cells)

    def holding(self, rows: Array, entry: "Entry") -> Array:
        """Those of the rows that have the entry's cells. A bare column has nothing to tell by."""
        for name, cell in entry.cells if self.table is not None else ():
            if name not in self.labels:
                return rows[:0]
            rows = rows[self.cells(name).gather(rows).eq_missing(cell).to_numpy()]
        return rows

    @cached_property
    def _rows_by_key(self) -> tuple[Array, Array]:
        order, start = np.argsort(self.keys.of_row, kind="stable"), offsets(self.keys.sizes)
        return order[len(order) - start[-1] :], start

    @cached_property
    def _keys_by_text(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        """Most texts have one key, and a list for each would be slow to make."""
        numbered = self.texts.to_frame().with_row_index("key")
        repeated = numbered.filter(self.texts.is_duplicated()).group_by("text").agg("key")
        first = dict(zip(self.texts.to_list(), range(self.keys.count), strict=True))
        return first, dict(repeated.iter_rows())


def right_side(reference: Reference, keys: Keys, by_column: bool = False) -> Side:
    """For `Reference.once`."""
    return Side(
        reference.columns, keys, reference.table, reference.exact, reference.blocks, by_column
    )


def _contents(table: Any, rows: Array) -> Array:
    cells = (read_column(table, name).alias("").gather(rows) for name in column_names(table))
    return ranks(pl.DataFrame(as_text(some).alias(str(at)) for at, some in enumerate(cells)))
