"""A Spark column as the text that the ordinary verbs would read in it."""

from collections.abc import Callable
from datetime import datetime

import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from joinwright.spark.frames import by_polars, polars_type
from joinwright.tables.frames import as_text, to_series

_WRITTEN_ALIKE = (T.IntegralType, T.BooleanType, T.DateType, T.NullType)
_NOON = datetime(2000, 1, 1, 12)


def text_of(
    table: DataFrame, name: str, write: Callable[[pl.Series], pl.Series] = as_text
) -> Column:
    """Text, whole numbers and dates stay in Spark. `write` spells the other types."""
    column, dtype = F.col(name), table.schema[name].dataType
    if isinstance(dtype, T.StringType):
        # The cast drops a collation, under which different texts would be equal.
        return F.make_valid_utf8(column.cast("string"))
    if isinstance(dtype, _WRITTEN_ALIKE):
        return column.cast("string")
    if not isinstance(dtype, T.TimestampNTZType):
        return by_polars(lambda cells: write(to_series(cells, nested=True)), T.StringType(), column)
    if table.where(column != column.cast("date").cast(dtype)).isEmpty():
        return column.cast("date").cast("string")

    def with_times(cells: pl.Series) -> pl.Series:
        """A batch of midnights alone would be written as dates."""
        return write(cells.extend_constant(_NOON, 1))[:-1]

    return by_polars(with_times, T.StringType(), column)


def refuse_nested(table: DataFrame, name: str, what: str) -> None:
    to_series(pl.Series(dtype=polars_type(table.schema[name].dataType)), what)


def unless_blank(text: Column) -> Column:
    return F.when(text.rlike(r"\P{IsWhite_Space}"), text)
