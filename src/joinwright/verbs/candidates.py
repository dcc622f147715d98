"""Each value's few best targets."""

from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from joinwright.errors import InvalidInput
from joinwright.matching.distinct import as_key
from joinwright.matching.lookup import look_up
from joinwright.matching.options import NAMES, Options
from joinwright.matching.remembered import remembered
from joinwright.matching.sides import Side, right_side
from joinwright.tables.frames import Columns, Gathered, frame_like, to_series
from joinwright.threads import threaded
from joinwright.verbs.index import of_targets
from joinwright.verbs.replay import replaying

MOST_CANDIDATES = 100


@threaded
@replaying(NAMES)
def candidates(
    values: Any, targets: Any, *, n: int = 5, threads: int | None = None, **options: Any
) -> Any:
    """List up to `n` targets for each value, best first. Takes the options of `match`.

    The columns are `value`, `target`, `rank` (from 1), `confidence` and `method`. Values keep
    their order. One that is blank, or like no target at all, has no row.

    >>> candidates(["J. Roe"], ["Jane Roe", "John Roe", "Ivy Lam"], n=2)["target"].sort().to_list()
    ['Jane Roe', 'John Roe']
    """
    if not isinstance(n, Integral) or not 1 <= n <= MOST_CANDIDATES:
        raise InvalidInput(f"n must be a whole number from 1 to {MOST_CANDIDATES}, not {n!r}.")
    left, reference = as_key(to_series(values, "values")), of_targets(targets)
    settings = Options.of(options)
    lookup = look_up(left, reference, settings, at_least=n)
    right, theirs = reference.texts, reference.once(right_side, lookup.right)
    lookup = remembered(lookup, settings, Side([left], lookup.left), theirs)
    ranking, filled = lookup.ranking, np.flatnonzero(lookup.left.of_row >= 0)
    listed, rank = np.nonzero(ranking.target[lookup.left.of_row[filled], :n] >= 0)
    slots = lookup.left.of_row[filled[listed]], rank
    methods = pl.Series(ranking.methods, dtype=pl.String)
    result: Columns = {
        "value": Gathered(left, pl.Series(filled[listed])),
        "target": Gathered(right, pl.Series(lookup.right.first_row[ranking.target[slots]])),
        "rank": pl.Series(rank + 1),
        "confidence": pl.Series(ranking.confidence[slots].astype(np.float64).round(4)),
        "method": Gathered(methods, pl.Series(ranking.method[slots])),
    }
    return frame_like(result, values)
