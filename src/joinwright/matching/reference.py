"""The right side of a lookup, which keeps all that is derived from it for the next one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from joinwright.matching.distinct import Keys, distinct, key_frame, ranks, spaced
from joinwright.methods.column import Column, Keeping
from joinwright.text.kernels import Array
from joinwright.text.numbering import Buckets


@dataclass(frozen=True, eq=False)
class Reference(Keeping):
    """Key `columns`, the `exact` ones, and the `table` that they are from, if any."""

    columns: list[pl.Series]
    exact: list[pl.Series] = field(default_factory=list)
    table: Any = None

    @property
    def texts(self) -> pl.Series:
        """Each row's key, as one cell."""
        return self.once(_texts)

    def distinct(self, decimal: str | None) -> tuple[Column, Keys]:
        return self.once(_distinct, decimal)

    @property
    def blocks(self) -> Array | None:
        """Numbers the rows by their `exact` cells; -1 if any is blank."""
        return self.once(_blocks)

    def in_blocks(self, blocks: Array) -> "Reference":
        """With rows that were numbered elsewhere."""
        return self.given(_blocks, blocks)

    def blocks_of(self, exact: Sequence[pl.Series]) -> Array:
        """The same numbers for another table's cells, and one more for all that are not here."""
        cells, blocks = key_frame(exact), self.blocks
        assert blocks is not None
        ours, theirs = self.once(_rows_by_cells).pairs(cells.hash_rows().to_numpy(), 1)
        same = (
            (cells[ours] == self.once(_own_cells)[theirs]).fill_null(False).to_numpy().all(axis=1)
        )
        found = np.where(_any_blank(cells), -1, len(blocks))
        found[ours[same]] = blocks[theirs[same]]
        return found


def _texts(reference: Reference) -> pl.Series:
    return spaced(reference.columns).rechunk()


def _distinct(reference: Reference, decimal: str | None) -> tuple[Column, Keys]:
    return distinct(reference.texts, reference.blocks, decimal)


def _own_cells(reference: Reference) -> pl.DataFrame:
    return key_frame(reference.exact)


def _any_blank(cells: pl.DataFrame) -> Array:
    return cells.select(pl.any_horizontal(pl.all().is_null())).to_series().to_numpy()


def _blocks(reference: Reference) -> Array | None:
    if not reference.exact:
        return None
    cells = reference.once(_own_cells)
    return np.where(_any_blank(cells), -1, ranks(cells))


def _rows_by_cells(reference: Reference) -> Buckets:
    cells = reference.once(_own_cells)
    return Buckets.of(cells.hash_rows().to_numpy(), np.arange(cells.height))
