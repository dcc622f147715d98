"""Which table a column's values come from, beyond what chance would give."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log

import polars as pl

from joinwright.knowledge.catalogue import TABLES, Table
from joinwright.knowledge.spellings import keyed, spellings

Texts = pl.Series | Sequence[str | None]

#: Log odds against chance that convince. Three names reach it, or five US state codes.
CONVINCING = 8.0
#: The share of a column that a table must cover to be what the column holds.
MOST = 0.6
#: The chance that a word from elsewhere is also a name, as the surname Jordan is.
NAME_CHANCE = 0.02

_SAMPLE_SIZE = 200
# Several times the largest table: no table covers most of so varied a column.
_MAX_DISTINCT = 30_000
# How much of a true column the table might cover, each with the log odds that supposing so costs.
_COVERAGES = ((0.95, 0.0), (0.6, 3.0), (0.25, 5.0))


@dataclass(frozen=True)
class Recognition:
    """A column read as one table.

    `field` is the identifier that most values are written in, `coverage` the share of distinct
    values that any identifier knows, and `evidence` the log odds against chance.
    """

    table: str
    field: str
    coverage: float
    evidence: float

    @property
    def convincing(self) -> bool:
        return self.coverage >= MOST and self.evidence >= CONVINCING


def recognise(values: Texts) -> Recognition | None:
    """The table and field that a column holds, or None. Row order and repeats do not matter.

    >>> found = recognise(["CA", "NY", "TX", "OH", "FL"])
    >>> found.table, found.field, found.coverage
    ('states_us_ca', 'code', 1.0)
    """
    convincing = [found for found in readings(as_series(values)).values() if found.convincing]
    return max(convincing, key=lambda found: (found.coverage, found.evidence), default=None)


def as_series(values: Texts) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    return pl.Series(list(values), dtype=pl.String, strict=False)


def readings(values: pl.Series) -> dict[str, Recognition]:
    """How well the column fits each table that knows any of it, convincing or not."""
    sample = _sample(values)
    keys = sample["key"].unique().sort().to_list()
    found = {}
    for table in TABLES.values():
        if not keys or (
            table.hint and sample["text"].str.count_matches(table.hint).sum() * 4 < len(keys)
        ):
            continue
        fields_by_key = _fields_by_key(table)
        hits = [key for key in keys if key in fields_by_key]
        if hits:
            votes = Counter(field for key in hits for field in fields_by_key[key])
            field = max(table.identifiers, key=votes.__getitem__)
            coverage = len(hits) / len(keys)
            found[table.name] = Recognition(table.name, field, coverage, _evidence(keys, table))
    return found


@cache
def chance(table: Table, length: int) -> float:
    """The chance that an unrelated key of this length is in the table."""
    if length >= 8:
        return NAME_CHANCE / 10
    taken = sum(len(key) == length and key.isascii() for key in _fields_by_key(table))
    # Real codes favour the same letters, so they collide more often than random ones.
    return min(0.9, max(NAME_CHANCE, 1.5 * taken / 26**length))


def _sample(values: pl.Series) -> pl.DataFrame:
    # The head alone settles it for most long columns.
    if values.head(2 * _MAX_DISTINCT).n_unique() > _MAX_DISTINCT:
        return keyed(values.clear())
    distinct = values.unique().cast(pl.String)
    if len(distinct) > _MAX_DISTINCT:
        return keyed(values.clear())
    return keyed(distinct.gather(distinct.hash(0).arg_sort().head(_SAMPLE_SIZE)))


@cache
def _fields_by_key(table: Table) -> dict[str, set[str]]:
    fields: dict[str, set[str]] = {}
    for key, field in spellings(table, table.identifiers).select("key", "field").iter_rows():
        fields.setdefault(key, set()).add(field)
    return fields


def _evidence(keys: list[str], table: Table) -> float:
    known = _fields_by_key(table)
    outcomes = Counter((min(len(key), 8), key in known) for key in keys)

    def log_odds(coverage: float) -> float:
        total = 0.0
        for (length, hit), count in outcomes.items():
            luck = min(chance(table, length), coverage)
            total += count * log(coverage / luck if hit else (1 - coverage) / (1 - luck))
        return total

    return max(log_odds(coverage) - cost for coverage, cost in _COVERAGES)
