"""The spellings of one thing, within one column."""

from typing import Any

import numpy as np
import polars as pl

from joinwright import progress
from joinwright.errors import InvalidInput
from joinwright.matching.decide import or_null
from joinwright.matching.distinct import as_key, distinct
from joinwright.matching.grouping import gather
from joinwright.matching.options import Options
from joinwright.tables.frames import Columns, Gathered, frame_like, to_series
from joinwright.threads import threaded

_OPTIONS = ("min_confidence", "methods", "aliases", "semantic", "day_first", "decimal")


@threaded
def group(values: Any, *, threads: int | None = None, **options: Any) -> Any:
    """One row for each value, in order: `value`, `group`, `canonical` and `confidence`.

    A group's canonical spelling is its commonest and, of equals, its cleanest. Every member
    matches the canonical itself, so groups do not grow by chains. Groups are numbered from 0 in
    the order of their canonicals, and a blank value has none. Takes `min_confidence`, `methods`,
    `aliases`, `semantic`, `day_first` and `decimal`, as `match` does.

    >>> group(["Tarn Mills", "TARN MILLS", "Oak Bay", "Tarn Mills"])["canonical"].to_list()
    ['Tarn Mills', 'Tarn Mills', 'Oak Bay', 'Tarn Mills']
    """
    for name in set(options) - set(_OPTIONS):
        raise InvalidInput(f"group takes {', '.join(_OPTIONS)}, but not {name}.")
    series, settings = as_key(to_series(values, "values")), Options.of(options)
    column, keys = distinct(series, None, settings.decimal)
    with progress.listening(progress.for_repeated_work(steps=True)):
        canonical, confidence = gather(column, keys.sizes, series.dtype, settings)
    number = np.unique(canonical, return_inverse=True)[1]
    key = or_null(keys.of_row)
    result: Columns = {
        "value": series,
        "group": pl.Series(number).gather(key),
        "canonical": Gathered(series.gather(keys.first_row[canonical]), key),
        "confidence": pl.Series(confidence.round(4)).gather(key),
    }
    return frame_like(result, values, keep_index=True)
