"""A many-to-one join of a left table that does not fit in memory.

A row's result depends on its keys alone. So one pass collects the distinct keys, the ordinary
`join` runs on those, and a second pass gives each row the result of its keys.
"""

from collections.abc import Callable, Iterator
from itertools import count

import polars as pl

from joinwright.matching.distinct import refuse_long_keys
from joinwright.tables.parts import Parts
from joinwright.tables.whole import read_column

# No name that a join makes up can be this one, so it changes none of them.
_KEY_NUMBER = "\0key\0"
_CELLS_AT_ONCE = 4_000_000


def join_in_parts(
    left: Parts, names: list[str], join: Callable[[pl.DataFrame], pl.DataFrame]
) -> Parts:
    """What `join(left.whole())` gives, where it reads only the columns in `names`."""

    def keys_of(part: pl.DataFrame) -> pl.DataFrame:
        return pl.DataFrame(
            {str(at): read_column(part, name, nested=False) for at, name in enumerate(names)}
        )

    keys = _within_limit(left.shown_as("Collecting the keys").map(keys_of), names).distinct()
    seed = next(seed for seed in count() if keys.hash_rows(seed).n_unique() == keys.height)
    keys = keys[keys.hash_rows(seed).arg_sort()]
    hashes = keys.hash_rows(seed)

    # The other columns are there so that the right ones are named as beside the real table.
    columns = dict.fromkeys(left.columns, pl.Series(dtype=pl.Null).clear(keys.height))
    columns |= dict(zip(names, keys, strict=True))
    joined = join(pl.DataFrame(columns | {_KEY_NUMBER: pl.int_range(keys.height, eager=True)}))
    numbers, added = joined[_KEY_NUMBER], joined[:, len(columns) + 1 :]
    # An inner or anti join drops keys, and a full one adds rows that have none.
    result_of_key = pl.Series(dtype=pl.UInt32).clear(keys.height)
    result_of_key.scatter(numbers.drop_nulls(), numbers.is_not_null().arg_true())
    right_only = added.filter(numbers.is_null())

    def read() -> Iterator[pl.DataFrame]:
        for part in left.sliced(_CELLS_AT_ONCE // added.width + 1):
            results = result_of_key.gather(hashes.search_sorted(keys_of(part).hash_rows(seed)))
            yield part.filter(results.is_not_null()).hstack(added[results.drop_nulls()])
        if right_only.height:
            empty = (c.alias("").clear(right_only.height).alias(c.name) for c in part)
            yield pl.DataFrame([*empty, *right_only])

    return Parts(read, left.height)


def _within_limit(keys: Parts, names: list[str]) -> Parts:
    """`join` would refuse a long key too, but could not name its row in the file."""

    def read() -> Iterator[pl.DataFrame]:
        above = 0
        for part in keys:
            for name, cells in zip(names, part, strict=True):
                if cells.dtype == pl.String:
                    refuse_long_keys(cells, name, above)
            above += part.height
            yield part

    return Parts(read, keys.height)
