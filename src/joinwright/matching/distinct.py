"""From a table's rows to its distinct keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from joinwright.errors import InvalidInput
from joinwright.methods.column import Column, Keeping
from joinwright.tables.frames import as_text
from joinwright.text.kernels import Array
from joinwright.text.normalise import is_blank

LONGEST_KEY = 10_000
_FEW_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Keys(Keeping):
    """Which of `count` distinct keys each row has, or -1 where it is blank."""

    of_row: Array
    count: int

    @cached_property
    def first_row(self) -> Array:
        """Each key's first row or -1, and then a -1 for the key -1 to find."""
        first = np.full(self.count + 1, -1)
        first[self.of_row[::-1]] = np.arange(len(self.of_row))[::-1]
        first[-1] = -1
        return first

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.of_row + 1, minlength=self.count + 1)[1:]


def ranks(frame: pl.DataFrame) -> Array:
    """Number the distinct rows in sorted order, so that row order cannot matter."""
    if frame.is_empty():
        return np.zeros(frame.height, np.int64)
    if frame.height < _FEW_ROWS or frame.select(2 * pl.first().approx_n_unique() > pl.len()).item():
        return _sorted_ranks(frame)
    # Most rows repeat another, and need no sorting.
    first = (
        frame.with_row_index("row").select(pl.first("row").over(frame.columns))["row"].to_numpy()
    )
    distinct, found = np.flatnonzero(first == np.arange(len(first))), np.empty(len(first), np.int64)
    found[distinct] = _sorted_ranks(frame[distinct])
    return found[first]


def _sorted_ranks(frame: pl.DataFrame) -> Array:
    # Polars sorts by several columns three times as fast as it ranks one.
    ordered = frame.with_row_index("row").sort([*frame.columns, "row"])
    differs = pl.any_horizontal(pl.col(frame.columns).ne_missing(pl.col(frame.columns).shift()))
    numbers = np.cumsum(ordered.select(differs).to_series().to_numpy()[1:])
    found = np.zeros(frame.height, np.int64)
    found[ordered["row"].to_numpy()[1:]] = numbers
    return found


def as_key(series: pl.Series) -> pl.Series:
    """Under a name that Polars will not take for a pattern, as it does `^a$` and `*`."""
    return series.alias(f" {series.name}") if series.name.startswith(("^", "*")) else series


def key_texts(series: pl.Series) -> pl.Series:
    """The cells as text, with null for the blank ones."""
    if isinstance(series.dtype, pl.Datetime) and series.dtype.time_zone:
        series = series.dt.convert_time_zone("UTC")
    elif series.dtype == pl.Float64:
        # The last digits of a sum such as 0.1 + 0.2 are noise.
        series = series.zip_with(series == series.floor(), series.round_sig_figs(15))
    texts = as_text(series)
    refuse_long_keys(texts, series.name.strip())
    blank = is_blank(texts)
    return texts.set(blank, None) if blank.any() else texts


def refuse_long_keys(texts: pl.Series, column: str, rows_above: int = 0) -> None:
    if (texts.str.len_bytes() > LONGEST_KEY).any():
        for row in (texts.str.len_chars() > LONGEST_KEY).arg_true().head(1):
            where = f" of column {column!r}" if column else ""
            raise InvalidInput(
                f"Row {rows_above + row + 1}{where} has {len(texts[row]):,} characters, and a key "
                f"may have {LONGEST_KEY:,}. Match on a shorter column, or cut this one."
            )


def key_frame(columns: Sequence[pl.Series]) -> pl.DataFrame:
    """Several columns' `key_texts`, named by position."""
    return pl.DataFrame(key_texts(column).alias(str(at)) for at, column in enumerate(columns))


def spaced(columns: Sequence[pl.Series]) -> pl.Series:
    """Several key columns as one text."""
    if len(columns) == 1:
        return columns[0]
    texts = [pl.lit(key_texts(column)) for column in columns]
    return pl.select(pl.concat_str(texts, separator=" ", ignore_nulls=True)).to_series()


def distinct_rows(cells: pl.DataFrame, blocks: Array | None) -> tuple[pl.DataFrame, Array, Keys]:
    """The distinct rows and their blocks. A row of nulls, or whose block is -1, is blank."""
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series().to_numpy()
    frame = cells
    if blocks is not None:
        frame, filled = cells.with_columns(block=blocks), filled & (blocks >= 0)
    of_row = np.full(cells.height, -1, np.int64)
    of_row[filled] = ranks(frame.filter(filled))
    keys = Keys(of_row, int(of_row.max(initial=-1)) + 1)
    rows = keys.first_row[:-1]
    kept = np.zeros(len(rows), np.int32) if blocks is None else blocks[rows].astype(np.int32)
    return cells[rows], kept, keys


def distinct(series: pl.Series, blocks: Array | None, decimal: str | None) -> tuple[Column, Keys]:
    texts, kept, keys = distinct_rows(key_texts(series).to_frame("text"), blocks)
    # Adding nothing copies the texts in their new order, which speeds up every later pass.
    return Column(texts["text"] + "", kept, "." if series.dtype.is_numeric() else decimal), keys
