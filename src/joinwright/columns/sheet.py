"""A table as codes into sorted distinct values, with its rows in an order of their own."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from joinwright.errors import InvalidInput
from joinwright.progress import step
from joinwright.tables.columns import find_column
from joinwright.tables.frames import as_text
from joinwright.tables.whole import column_names, read_column
from joinwright.threads import in_parallel

Array: TypeAlias = NDArray[Any]
S = TypeVar("S")
T = TypeVar("T")

BLANK = -1
MOST_COLUMNS = 300
_ROWS_WORTH_THREADS = 20_000


@dataclass(frozen=True, eq=False)
class Column:
    """`codes` holds each row's place in `values`, or `BLANK`. `place` counts from the left."""

    name: str
    place: int
    values: pl.Series
    codes: Array
    is_text: bool

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    @cached_property
    def filled(self) -> Array:
        return np.flatnonzero(self.codes != BLANK)

    @cached_property
    def empty(self) -> Array:
        return np.flatnonzero(self.codes == BLANK)

    def text(self, rows: Array) -> pl.Series:
        return self.decode(self.codes[rows])

    def decode(self, codes: Array) -> pl.Series:
        return self.values.gather(pl.Series(codes).scatter(np.flatnonzero(codes == BLANK), None))

    def encode(self, texts: pl.Series) -> Array:
        """Each text's code; `BLANK` for one that the column does not hold."""
        return _places(texts, self.values)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Rows are ordered by a hash of their cells; `origin` gives each one's place in the table.

    So nothing can depend on the table's order, and the first rows are a fair sample.
    """

    columns: tuple[Column, ...]
    origin: Array

    def __getitem__(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def others(self, column: Column) -> list[Column]:
        """The columns that could tell something about this one."""
        return [other for other in self.columns if other is not column and len(other.values) > 1]


def read_sheet(table: Any, column: Hashable | None, using: Any) -> tuple[Sheet, Column | None]:
    """The whole table, or only `column` and `using` if both are given; and that column."""
    names = column_names(table)
    target = None if column is None else find_column(names, column)
    if using is not None:
        sources = _sources(names, target, using)
        names = [name for name in names if name == target or name in sources]
    if len(names) > MOST_COLUMNS:
        raise InvalidInput(
            f"The table has {len(names):,} columns, and at most {MOST_COLUMNS} can be compared. "
            "Name one column, and with `using` those that it depends on."
        )
    if len(set(map(str, names))) < len(names):
        raise InvalidInput("Two columns of the table have the same name. Rename one of them.")

    def read(name: Hashable) -> tuple[str, pl.Series, Array, bool]:
        series = read_column(table, name)
        return str(name), *_coded(series), series.dtype == pl.String

    coded: list[tuple[str, pl.Series, Array, bool]] = []
    mixed = np.zeros(len(table), np.uint64)
    for name, values, codes, is_text in each_of(read, names, len(table)):
        step("Reading columns", len(coded), len(names))
        mixed = (mixed ^ codes.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
        coded.append((name, values, codes, is_text))
    origin = np.argsort(mixed)
    columns = tuple(
        Column(name, place, values, codes[origin], is_text)
        for place, (name, values, codes, is_text) in enumerate(coded)
    )
    sheet = Sheet(columns, origin)
    return sheet, None if column is None else sheet[str(target)]


def each_of(work: Callable[[S], T], items: Sequence[S], rows: int) -> Iterator[T]:
    """`map`, on several threads if the table has so many rows that they pay."""
    return in_parallel(work, items) if rows >= _ROWS_WORTH_THREADS else map(work, items)


def names_in(using: Any, names: Sequence[Any] = ()) -> list[Any]:
    """One name or several, as a list. A tuple that is among `names` is one, as in pandas."""
    is_one = isinstance(using, str) or not isinstance(using, Iterable)
    return [using] if is_one or (isinstance(using, tuple) and using in names) else list(using)


def comparable_text(series: pl.Series) -> pl.Series:
    """The cells as text, in which 0.1 + 0.2 is 0.3."""
    series = series.alias("")
    if series.dtype == pl.Float64:
        series = series.zip_with((series.abs() > 1e9).fill_null(True), series.round_sig_figs(13))
    return as_text(series)


def _coded(series: pl.Series) -> tuple[pl.Series, Array]:
    """The sorted distinct texts that are not blank, and each cell's place among them."""
    if series.dtype.is_integer() or series.dtype.is_temporal():
        # Numbers are quicker to tell apart than their texts, and fewer need writing out.
        distinct = series.unique().drop_nulls()
        values, codes = _coded(comparable_text(distinct))
        return values, np.append(codes, np.int32(BLANK))[_places(series, distinct)]
    text = comparable_text(series)
    values = text.unique().drop_nulls().sort()
    values = values.filter(values.str.strip_chars() != "")
    return values, _places(text, values)


def _sources(names: list[Any], target: Hashable | None, using: Any) -> list[Any]:
    if target is None:
        raise InvalidInput("`using` says what one column depends on. Name that column too.")
    sources = [find_column(names, name) for name in names_in(using, names)]
    if not sources:
        raise InvalidInput("`using` is empty. Name at least one column, or leave it out.")
    if target in sources:
        raise InvalidInput(f"Column {target!r} cannot depend on itself. Take it out of `using`.")
    return sources


def _places(texts: pl.Series, values: pl.Series) -> Array:
    known = values.to_frame("text").with_row_index("code")
    found = texts.to_frame("text").join(known, on="text", how="left", maintain_order="left")
    return found["code"].cast(pl.Int32).fill_null(BLANK).to_numpy()
