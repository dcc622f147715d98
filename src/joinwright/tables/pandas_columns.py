"""pandas columns to Polars and back. Polars' own conversions need PyArrow; these do not.

Import this only once a pandas object has been seen: pandas is not a dependency.
"""

from typing import Any, cast

import numpy as np
import pandas as pd
import polars as pl

from joinwright.tables.frames import Columns, Gathered
from joinwright.tables.objects import series_from_objects, text_series

# Below this many rows, looking for repeated texts costs more than it saves.
_MANY = 5_000


def from_pandas(column: Any) -> pl.Series:
    name = getattr(column, "name", None)
    if not isinstance(column, pd.Series):
        column = pd.Series(column.to_flat_index() if isinstance(column, pd.Index) else column)
    return _values(column, keep_objects=False).alias("" if name is None else str(name))


def to_pandas(series: pl.Series, name: Any = None, index: Any = None) -> Any:
    return _indexed(pd.Series(_array(series), name=name, copy=False), index)


def frame_to_pandas(columns: Columns, index: Any) -> Any:
    arrays = {
        name: _gathered(*column) if isinstance(column, Gathered) else _array(column)
        for name, column in columns.items()
    }
    return _indexed(pd.DataFrame(arrays, copy=False), index)


def _indexed(result: Any, index: Any) -> Any:
    if index is not None and len(index) == len(result):
        result.index = index
    return result


def take_rows(table: Any, rows: pl.Series, labelled: bool) -> Any:
    """The given rows of a table, in new memory. A null gives a row of missing cells."""
    positions = _positions(rows)
    if not rows.has_nulls():
        return table.take(positions)
    columns = [_take(column, positions) for _, column in table.items()]
    index = _take_labels(table.index, positions) if labelled else pd.RangeIndex(len(positions))
    return _frame(table, columns, table.columns, index)


def cells_at(column: Any, rows: pl.Series) -> pl.Series:
    """The given rows of a column, for a table of another library."""
    # Text is slow to convert, and its type does not hang on the rows that are left out.
    if len(rows) < len(column) and pd.api.types.is_string_dtype(column.iloc[:1]):
        return _values(_take(column, _positions(rows)), keep_objects=True)
    return _values(column, keep_objects=True).gather(rows)


def _positions(rows: pl.Series) -> np.ndarray:
    return rows.cast(pl.Int64).fill_null(-1).to_numpy()


def side_by_side(tables: list[Any], names: list[Any]) -> Any:
    """Tables of equal length as one, in their memory and under the first one's index."""
    # Aligning on the index would fail, or multiply rows, where labels repeat.
    parts = [table.copy(deep=False) for table in tables]
    for part in parts:
        part.index = pd.RangeIndex(len(part))
    columns = [column for part in parts for _, column in part.items()]
    return _frame(tables[0], columns, _column_labels(tables[0].columns, names), tables[0].index)


def _frame(like: Any, columns: list[Any], labels: Any, index: Any) -> Any:
    """`pd.concat` would copy every column twice. `_constructor` is how a subclass is kept."""
    table = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(index)), copy=False)
    table.columns, table.index = labels, index
    return like._constructor(table)


def _column_labels(first: Any, names: list[Any]) -> Any:
    if first.nlevels == 1:
        return pd.Index(names, name=first.name, tupleize_cols=False)
    labels = [name if isinstance(name, tuple) else (name,) for name in names]
    depth = max(map(len, labels))
    return pd.MultiIndex.from_tuples(
        [label + ("",) * (depth - len(label)) for label in labels],
        names=first.names if depth == first.nlevels else None,
    )


def _take(column: Any, positions: np.ndarray) -> Any:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind == "O":
        cells = pd.api.extensions.take(column.to_numpy(), positions, allow_fill=True)
        cells[positions < 0] = None
        return pd.Series(cells, dtype=object, copy=False)
    # NumPy's integers and booleans have no missing value, so pandas would turn them to floats.
    if isinstance(dtype, np.dtype) and dtype.kind in "biu":
        cells = column.to_numpy() if len(column) else np.zeros(1, dtype)
        return pd.Series(_masked(cells.take(positions), positions < 0), copy=False)
    return pd.Series(column.array.take(positions, allow_fill=True), copy=False)


def _masked(cells: np.ndarray, missing: np.ndarray) -> Any:
    kind = pd.arrays.BooleanArray if cells.dtype.kind == "b" else pd.arrays.IntegerArray
    return kind(cells, missing)


def _take_labels(index: Any, positions: np.ndarray) -> Any:
    if index.name is None and index.nlevels == 1 and index.equals(pd.RangeIndex(len(index))):
        new = positions < 0
        return pd.Index(np.where(new, len(index) + np.cumsum(new) - 1, positions))
    levels = [_take(index.get_level_values(at), positions) for at in range(index.nlevels)]
    if index.nlevels == 1:
        return pd.Index(levels[0], name=index.name, tupleize_cols=False)
    return pd.MultiIndex.from_arrays(levels, names=index.names)


def _values(column: Any, keep_objects: bool) -> pl.Series:
    """With `keep_objects`, categories stay categories and Python objects do not become text."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        categories = _values(pd.Series(dtype.categories), keep_objects)
        codes = pl.Series(column.cat.codes.to_numpy()).replace(-1, None)
        if keep_objects and categories.dtype == pl.String:
            categories = categories.cast(pl.Enum(categories) if dtype.ordered else pl.Categorical)
        return categories.gather(codes)
    if isinstance(column.array, pd.arrays.ArrowExtensionArray):
        return pl.Series(column.array.__arrow_array__())
    if isinstance(dtype, pd.DatetimeTZDtype):
        if hasattr(dtype.tz, "key") or hasattr(dtype.tz, "zone") or str(dtype.tz) == "UTC":
            in_utc = _values(column.dt.tz_convert(None), keep_objects)
            return in_utc.dt.replace_time_zone("UTC").dt.convert_time_zone(str(dtype.tz))
    elif isinstance(dtype, np.dtype) and dtype.kind in "mM":
        timed = column.dt.as_unit("ms") if column.dt.unit == "s" else column
        return pl.Series(timed.to_numpy())
    elif isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return pl.Series(column.to_numpy(), nan_to_null=True)
    elif dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        filled = pl.Series(column.to_numpy(dtype.numpy_dtype, na_value=dtype.type(0)))
        return filled.set(pl.Series(column.isna().to_numpy()), None)
    return _objects(np.asarray(column, object), keep_objects)


def _objects(objects: np.ndarray, keep_objects: bool) -> pl.Series:
    if (texts := text_series(objects.tolist())) is not None:
        return texts
    cells = np.where(pd.isna(objects), None, objects).tolist()  # type: ignore[call-overload]
    if (texts := text_series(cells)) is not None:
        return texts
    series = series_from_objects(cells)
    return (
        pl.Series(cells, dtype=pl.Object) if keep_objects and series.dtype == pl.String else series
    )


def _texts(series: pl.Series) -> np.ndarray:
    """One Python string for each distinct text, which saves time and memory where they repeat."""
    if len(series) < _MANY or cast(int, series.approx_n_unique()) > len(series) / 10:
        return series.to_numpy(writable=True)
    distinct = series.unique().drop_nulls()
    return _gathered(distinct, series.cast(pl.Enum(distinct)).to_physical())


def _gathered(source: pl.Series, rows: pl.Series) -> Any:
    if source.dtype != pl.String or 2 * len(source) > len(rows):
        return _array(source.gather(rows))
    return np.array([*source.to_list(), None], object).take(_positions(rows))


def _array(series: pl.Series) -> Any:
    dtype = series.dtype
    if dtype == pl.String:
        return _texts(series.alias(""))
    if isinstance(dtype, pl.Enum):
        codes = _positions(series.to_physical())
        return pd.Categorical.from_codes(codes, dtype.categories.to_list(), ordered=True)
    if dtype == pl.Categorical:
        return pd.Categorical(series.cast(pl.String).to_numpy())
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        in_utc = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        return pd.array(in_utc.to_numpy()).tz_localize("UTC").tz_convert(dtype.time_zone)
    if dtype in (pl.Date, pl.Int128, pl.UInt128, pl.Null) or dtype.is_nested():
        return np.fromiter(series.to_list(), dtype=object, count=len(series))
    if series.has_nulls() and (dtype.is_integer() or dtype == pl.Boolean):
        filled = series.fill_null(strategy="zero").to_numpy(writable=True)
        return _masked(filled, series.is_null().to_numpy(writable=True))
    return series.to_numpy(writable=True)
