"""Any column in as a Polars series, and results out as the kind that came in."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import polars as pl

from joinwright.errors import InvalidInput
from joinwright.tables.objects import series_from_objects

Kind = Literal["polars", "pandas", "pyarrow"]


class Gathered(NamedTuple):
    """`source.gather(rows)`, put off: for pandas, a text is then converted once, not once a row."""

    source: pl.Series
    rows: pl.Series


#: A result's columns, by name.
Columns = Mapping[str, pl.Series | Gathered]


def kind_of(data: object) -> Kind | None:
    """Which library a table or a column belongs to. Nothing is imported to find out."""
    if isinstance(data, pl.Series | pl.DataFrame | pl.LazyFrame):
        return "polars"
    pandas, pyarrow = sys.modules.get("pandas"), sys.modules.get("pyarrow")
    if pandas and isinstance(
        data, pandas.Series | pandas.DataFrame | pandas.Index | pandas.api.extensions.ExtensionArray
    ):
        return "pandas"
    if pyarrow and isinstance(
        data, pyarrow.Array | pyarrow.ChunkedArray | pyarrow.Table | pyarrow.RecordBatch
    ):
        return "pyarrow"
    return None


def to_series(values: Any, what: str = "values", nested: bool = False) -> pl.Series:
    """One column as a Polars series. NaN becomes null, and categories become their values.

    Numbers, booleans, dates and times keep their type. Mixed Python objects become text.
    Cells that are lists or records are refused, unless `nested` asks for them as text too.
    """
    _refuse_non_column(values, what)
    if not (kind_of(values) or hasattr(values, "dtype") or isinstance(values, list)):
        values = list(values)
    try:
        series = _converted(values)
    except UnicodeEncodeError as error:
        raise InvalidInput(
            f"One of the {what} is not valid Unicode: {error.object[:60]!r}. "
            "Read the data again with its right encoding."
        ) from None
    if not nested and _is_nested(values, series):
        raise InvalidInput(
            f"Each of the {what} must be one text, number or date, not a list or a record. "
            "Take one item or field of each, or explode the column."
        )
    if series.dtype.is_float():
        return series.alias("").fill_nan(None).alias(series.name)
    if series.dtype in (pl.Categorical, pl.Enum, pl.Null):
        return series.cast(pl.String)
    if _holds_objects(series.dtype):
        return series_from_objects(series.to_list()).alias(series.name)
    return series


def as_text(series: pl.Series) -> pl.Series:
    """The series as a person would write it: 5821.0 is "5821", and dates are in ISO order."""
    dtype = series.dtype
    if dtype == pl.String:
        return series
    if series.name:  # Polars takes a name such as "^a$" for a pattern.
        return as_text(series.alias("")).alias(series.name)
    if dtype.is_float():
        return _floats_as_text(series)
    if isinstance(dtype, pl.Datetime):
        return _datetimes_as_text(series, dtype)
    if dtype == pl.Time:
        return series.dt.to_string("%H:%M:%S%.f")
    if dtype == pl.Duration:
        return series.dt.to_string("iso")
    if _holds_objects(dtype):
        return as_text(to_series(series, nested=True))
    return series.cast(pl.String)


def series_like(result: pl.Series, like: Any) -> Any:
    """`result` as the kind of column that `like` is, with its index. Else a list."""
    kind = kind_of(like)
    if kind == "pandas":
        from joinwright.tables.pandas_columns import to_pandas

        name = result.name or getattr(like, "name", None)
        return to_pandas(result, name, getattr(like, "index", None))
    if kind == "pyarrow":
        import pyarrow

        array = result.to_arrow(compat_level=pl.CompatLevel.oldest())
        return array if isinstance(like, pyarrow.Array) else pyarrow.chunked_array([array])
    return result if kind == "polars" else result.to_list()


def frame_like(result: pl.DataFrame | Columns, like: Any, keep_index: bool = False) -> Any:
    """`result` as a table of the library that `like` belongs to. Else of Polars.

    With `keep_index`, a result with one row for each row of `like` gets its pandas index.
    """
    kind, columns = kind_of(like), result.to_dict() if isinstance(result, pl.DataFrame) else result
    if kind == "pandas":
        from joinwright.tables.pandas_columns import frame_to_pandas

        return frame_to_pandas(columns, getattr(like, "index", None) if keep_index else None)
    frame = pl.DataFrame(
        {
            name: column.source.gather(column.rows) if isinstance(column, Gathered) else column
            for name, column in columns.items()
        }
    )
    return frame.to_arrow(compat_level=pl.CompatLevel.oldest()) if kind == "pyarrow" else frame


def _holds_objects(dtype: pl.DataType) -> bool:
    return dtype in (pl.Object, pl.Binary) or dtype.is_nested()


def _refuse_non_column(values: Any, what: str) -> None:
    if isinstance(values, pl.LazyFrame) or len(getattr(values, "shape", ())) > 1:
        raise InvalidInput(
            f"The {what} must be one column, not a whole {type(values).__name__}. "
            "Pass a column of it, such as table['name']."
        )
    is_scalar = isinstance(values, str | bytes) or getattr(values, "ndim", 1) == 0
    if is_scalar or isinstance(values, Mapping) or not isinstance(values, Iterable):
        raise InvalidInput(
            f"The {what} must be a list or a series, not {type(values).__name__}. "
            "Put a single value in a list."
        )


def _is_nested(values: Any, series: pl.Series) -> bool:
    """Python objects are text by now, so the first is looked up in what was given."""
    if series.dtype not in (pl.String, pl.Object):
        return series.dtype.is_nested()
    if (at := series.alias("").is_not_null().arg_max()) is None:
        return False
    cell = getattr(values, "iloc", values)[at]
    return isinstance(cell, list | set | Mapping) or getattr(cell, "ndim", 0) > 0


def _converted(values: Any) -> pl.Series:
    kind = kind_of(values)
    if kind == "polars":
        return values
    if kind == "pyarrow":
        return pl.Series(values)
    if kind == "pandas":
        from joinwright.tables.pandas_columns import from_pandas

        return from_pandas(values)
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(values, numpy.ndarray):
        # A masked array gives None for its masked cells only as a list.
        if values.dtype.kind in "biuf" and not hasattr(values, "mask"):
            return pl.Series(values)
        return series_from_objects(list(values) if values.dtype.kind in "mM" else values.tolist())
    return series_from_objects(values if isinstance(values, list) else list(values))


def _floats_as_text(series: pl.Series) -> pl.Series:
    number = pl.first().fill_nan(None)
    # Polars writes large whole numbers with an exponent, which would hide an id's digits.
    whole = (number == number.floor()) & (number.abs() < 1e21)
    text = pl.when(whole).then(number.cast(pl.Int128, strict=False).cast(pl.String))
    return series.to_frame().select(text.otherwise(number.cast(pl.String))).to_series()


def _datetimes_as_text(series: pl.Series, dtype: pl.Datetime) -> pl.Series:
    if dtype.time_zone:
        return series.dt.to_string("%Y-%m-%d %H:%M:%S%.f%:z")
    # pandas and spreadsheets hold plain dates as midnights.
    if (series == series.dt.truncate("1d")).all():
        return series.dt.to_string("%Y-%m-%d")
    return series.dt.to_string("%Y-%m-%d %H:%M:%S%.f")
