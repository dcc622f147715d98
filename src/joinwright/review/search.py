"""Searching the reference by hand, in every column."""

from functools import cached_property

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process

from joinwright.matching.sides import Side
from joinwright.methods.rewritten import folded
from joinwright.review.cards import MOST_CANDIDATES
from joinwright.text.kernels import Array

_MOST_WORDS = 12
_MISSPELT = 70


class Finder:
    def __init__(self, right: Side) -> None:
        self.right = right

    def find(self, query: str, value: str, block: int) -> list[int]:
        """Rows that hold every word, those nearest to the value first. Else keys like the query."""
        query, value = folded(pl.Series([query, value]))
        if not query.strip():
            return []
        keys = self.right.keys.of_row
        allowed = np.flatnonzero(np.append(self.right.key_blocks == block, False)[keys])
        rows = allowed
        for word in query.split()[:_MOST_WORDS]:
            rows = rows[self._records.gather(rows).str.contains(word, literal=True).to_numpy()]
        if len(rows):
            # A key that was typed out in full must come first, whatever the value is.
            exact = rows[(self._keys.gather(keys[rows]) == query).to_numpy()].tolist()
            return list(dict.fromkeys(exact + self._nearest(value, rows, 0)))[:MOST_CANDIDATES]
        return self._nearest(query, allowed, _MISSPELT)

    def _nearest(self, wanted: str, rows: Array, at_least: float) -> list[int]:
        texts = self._keys.gather(self.right.keys.of_row[rows]).to_list()
        found = process.extract(
            wanted, texts, scorer=fuzz.WRatio, limit=MOST_CANDIDATES, score_cutoff=at_least
        )
        return [int(rows[at]) for *_, at in found]

    @cached_property
    def _keys(self) -> pl.Series:
        return folded(self.right.texts)

    @cached_property
    def _records(self) -> pl.Series:
        cells = [pl.lit(self.right.cells(name)) for name in self.right.labels]
        return folded(pl.select(pl.concat_str(cells, separator=" ", ignore_nulls=True)).to_series())
