"""The columns, alone or in pairs, by which rows can be grouped."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from joinwright.columns.sheet import BLANK, Array, Column, Sheet

_SCREENED_ROWS = 50_000
_SCREENED_PAIRS = 2_000
_TELLING_PAIRS = 20
_COLUMNS_PAIRED = 12


@dataclass(frozen=True, eq=False)
class Key:
    """One or two columns that group the rows."""

    columns: tuple[Column, ...]

    def groups(self, rows: slice = slice(None)) -> Array:
        first, *rest = (column.codes[rows] for column in self.columns)
        if not rest:
            return first
        known = (first != BLANK) & (rest[0] != BLANK)
        both = (first.astype(np.int64) * len(self.columns[1].values) + rest[0]) * known
        return np.where(known, _ranks(both), BLANK)

    @cached_property
    def partners(self) -> tuple[Array, Array]:
        """Some pairs of rows that share the key: among the first rows, if those have enough."""
        pairs = _pairs(self.groups(slice(_SCREENED_ROWS)))
        is_whole = len(self.columns[0].codes) <= _SCREENED_ROWS
        return pairs if is_whole or len(pairs[0]) >= _TELLING_PAIRS else _pairs(self.groups())

    def may_settle(self, target: Column) -> bool:
        """A cheap first look: do rows that share the key agree more often than any two rows?"""
        one, other = (target.codes[rows] for rows in self.partners)
        known = (one != BLANK) & (other != BLANK)
        if known.sum() < _TELLING_PAIRS:
            return bool(len(one))
        by_chance = 1 - np.square(target.counts / len(target.filled)).sum()
        return bool((one != other)[known].mean() <= min(0.5, 0.75 * by_chance))


def keys_of(sheet: Sheet) -> list[Key]:
    """Every column that repeats itself, then pairs of those with the fewest values."""
    repeating = [c for c in sheet.columns if 1 < len(c.values) < c.counts.sum()]
    coarse = sorted(repeating, key=lambda column: len(column.values))[:_COLUMNS_PAIRED]
    pairs = combinations(sorted(coarse, key=lambda column: column.place), 2)
    return [*(Key((column,)) for column in repeating), *map(Key, pairs)]


def _ranks(numbers: Array) -> Array:
    """Each number's place among the distinct ones. None is negative."""
    if (most := numbers.max(initial=0)) < 4 * len(numbers):
        present = np.zeros(most + 1, bool)
        present[numbers] = True
        return present.cumsum(dtype=np.int32)[numbers] - 1
    ordered, rows = _sorted_with_rows(numbers)
    ranks = np.empty(len(numbers), np.int32)
    ranks[rows] = np.cumsum(np.diff(ordered, prepend=ordered[:1]) > 0)
    return ranks


def _pairs(groups: Array) -> tuple[Array, Array]:
    """The first rows that have a later one in their group, and the next such row for each."""
    ordered, rows = _sorted_with_rows(groups)
    at = np.flatnonzero((ordered[1:] == ordered[:-1]) & (ordered[1:] != BLANK))
    at = at[np.argsort(rows[at])[:_SCREENED_PAIRS]]
    return rows[at], rows[at + 1]


def _sorted_with_rows(numbers: Array) -> tuple[Array, Array]:
    """With each row packed beside its number, a sort is several times quicker than an argsort."""
    bits = len(numbers).bit_length()
    if int(numbers.max(initial=0)).bit_length() + bits > 63:
        rows = np.argsort(numbers, kind="stable")
        return numbers[rows], rows
    packed = np.sort(numbers.astype(np.int64) << bits | np.arange(len(numbers)))
    return packed >> bits, packed & (1 << bits) - 1
