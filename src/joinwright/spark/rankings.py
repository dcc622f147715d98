"""Rankings as rows of a Spark frame, each with its value's best candidate and status."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pyarrow as pa
from pyspark.sql.types import DataType, StructType

from joinwright.matching.decide import decide, or_null
from joinwright.matching.distinct import Keys
from joinwright.matching.lookup import Lookup
from joinwright.matching.options import Options
from joinwright.matching.ranking import Ranking
from joinwright.tables.frames import frame_like
from joinwright.text.kernels import Array, offsets
from joinwright.text.numbering import spread

_BEST = "candidate int, confidence double, status string, method string"
_ALL = (
    "tied boolean, targets array<int>, confidences array<float>, alones array<float>, "
    "methods array<byte>"
)
_LISTS = {"targets": "target", "confidences": "confidence", "alones": "alone", "methods": "method"}


@dataclass(frozen=True)
class Rows:
    """How rankings are written. Each row starts with the `keys`, among which is a `last_resort`."""

    keys: StructType
    options: Options

    @property
    def is_whole(self) -> bool:
        """Whether more than the best candidate is still needed."""
        recipe = self.options.recipe
        return self.options.cardinality != "m:1" or bool(recipe and recipe.verdicts)

    @property
    def schema(self) -> StructType:
        added = DataType.fromDDL(f"{_BEST}, {_ALL}" if self.is_whole else _BEST)
        assert isinstance(added, StructType)
        return StructType([*self.keys, *added])

    def of(self, keys: pl.DataFrame, ranking: Ranking) -> pl.DataFrame:
        keys = keys[self.keys.names]
        rows = keys.hstack(_best(ranking, keys["last_resort"].to_numpy(), self.options))
        if not self.is_whole:
            return rows
        filled = ranking.target >= 0
        start = offsets(filled.sum(axis=1))
        lists = {
            name: pl.Series(pa.LargeListArray.from_arrays(start, getattr(ranking, part)[filled]))
            for name, part in _LISTS.items()
        }
        return rows.with_columns(tied=ranking.tied, **lists)


def ranking_of(rows: pl.DataFrame, methods: tuple[str, ...]) -> Ranking:
    target, confidence, alone, method = (
        padded(rows[name], -1 if name == "targets" else 0) for name in _LISTS
    )
    return Ranking(target, confidence, alone, rows["tied"].to_numpy(writable=True), method, methods)


def padded(lists: pl.Series, empty: float) -> Array:
    sizes = lists.list.len().to_numpy().astype(np.int64)
    items = lists.explode().drop_nulls().to_numpy()
    found = np.full((len(lists), sizes.max(initial=2)), empty, items.dtype)
    found[spread(sizes)] = items
    return found


def renumbered(*targets: Array) -> tuple[Array, list[Array]]:
    """The distinct targets in order, and these arrays with each one's place among them."""
    distinct = np.unique(np.concatenate([some[some >= 0] for some in targets]))
    return distinct, [np.where(some < 0, -1, np.searchsorted(distinct, some)) for some in targets]


def _best(ranking: Ranking, last_resort: Array, options: Options) -> pl.DataFrame:
    """As if each target stood on one row: Spark knows which do not."""
    distinct, (leaders, last_resort) = renumbered(ranking.target[:, :2], last_resort)
    values, targets = (Keys(np.arange(n), n) for n in (len(leaders), len(distinct)))
    lookup = Lookup(values, targets, replace(ranking, target=leaders), last_resort)
    decision = decide(lookup, replace(options, cardinality="m:1"))
    candidate = or_null(np.append(distinct, -1)[decision.candidate])
    return frame_like({"candidate": candidate, **decision.columns(ranking.methods)}, None)
