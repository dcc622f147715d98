"""Spark frames, and the ways between them and Polars.

A user's columns are renamed by position at once, so that no name is ever parsed or clashes.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.classic.dataframe import DataFrame as ClassicFrame
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import DataType, StructType

from joinwright.errors import InvalidInput
from joinwright.llm import LLM
from joinwright.tables.columns import find_column
from joinwright.threads import threaded

Step = Callable[[pl.DataFrame], pl.DataFrame]
Schema = str | StructType

# Spark's row ids hold the partition's number above these bits.
_ROW_BITS = 33


def require_frame(table: Any, what: str) -> None:
    if not isinstance(table, DataFrame):
        raise InvalidInput(
            f"Expected a Spark data frame as {what}, not {type(table).__name__}. "
            "Convert it with spark.createDataFrame(...)."
        )
    if not isinstance(table, ClassicFrame):
        raise InvalidInput(
            "Spark Connect cannot broadcast. Run this on the driver, with spark-submit."
        )
    if table.isStreaming:
        raise InvalidInput(
            f"Expected a whole data frame as {what}, not a stream. Call this in foreachBatch."
        )


def refuse_llm(*models: Any) -> None:
    if any(isinstance(model, LLM) for model in models):
        raise InvalidInput(
            "An LLM cannot be used on Spark, whose tasks could not share its max_calls. Run "
            "without it, and give the rows that are left over to the ordinary verb."
        )


def numbered(table: DataFrame, prefix: str) -> DataFrame:
    return table.toDF(*(f"{prefix}{at}" for at in range(len(table.columns))))


def place_of(table: DataFrame, name: Any, what: str = "the table") -> int:
    return table.columns.index(find_column(table.columns, name, what))


def settled(frame: DataFrame) -> DataFrame:
    """The frame, computed once however often it is used. Spark frees it with its last user."""
    if frame.sparkSession.sparkContext.getCheckpointDir():
        return frame.checkpoint()
    return frame.localCheckpoint()


def in_sorted_order(frame: DataFrame, by: Sequence[str], name: str) -> DataFrame:
    """With a column that numbers the rows from 0, as `by` sorts them."""
    place = F.monotonically_increasing_id()
    part = F.shiftright("place", _ROW_BITS).cast("int")
    ordered = settled(frame.orderBy(*by).withColumn("place", place))
    sizes = {row[0]: row[1] for row in ordered.groupBy(part).count().collect()}
    starts = np.cumsum([0, *(sizes.get(at, 0) for at in range(max(sizes, default=0) + 1))])
    start = F.get(F.array(*map(F.lit, starts.tolist())), part)
    number = (start + F.col("place") % (1 << _ROW_BITS)).cast("long")
    return ordered.withColumn(name, number).drop("place")


def joined(left: DataFrame, right: DataFrame, on: Sequence[str]) -> DataFrame:
    """A left join in which null equals null."""
    theirs = {name: f"their_{name}" for name in on}
    same = [F.col(name).eqNullSafe(F.col(other)) for name, other in theirs.items()]
    # Spark sorts by the first eight bytes where they differ. A hash's do, and a text's often not.
    same.insert(0, F.xxhash64(*on) == F.xxhash64(*theirs.values()))
    return left.join(right.withColumnsRenamed(theirs), same, "left").drop(*theirs.values())


def polars_type(dtype: DataType) -> pl.DataType:
    return from_arrow(to_arrow_schema(StructType().add("cells", dtype)).empty_table()).dtypes[0]


def from_arrow(table: pa.Table | pa.RecordBatch) -> pl.DataFrame:
    return pl.DataFrame(table)


def to_arrow(frame: pl.DataFrame, schema: pa.Schema) -> pa.Table:
    return frame.select(schema.names).to_arrow(compat_level=pl.CompatLevel.oldest()).cast(schema)


def schema_of(frame: pl.DataFrame) -> StructType:
    return from_arrow_schema(frame.clear().to_arrow().schema, prefer_timestamp_ntz=True)


def collected(frame: DataFrame) -> pl.DataFrame:
    """Only for frames whose size has a bound."""
    return from_arrow(frame.toArrow())


def distributed(
    frame: pl.DataFrame, like: DataFrame, schema: StructType | None = None
) -> DataFrame:
    table = frame.to_arrow(compat_level=pl.CompatLevel.oldest())
    return F.broadcast(like.sparkSession.createDataFrame(table, schema))


def in_task(work: Callable[..., Any], threads: int | None) -> Callable[..., Any]:
    """`work`, kept to the cores that Spark gives a task, unless `threads` says otherwise."""

    def limited(*arguments: Any) -> Any:
        from pyspark import TaskContext

        context = TaskContext.get()
        cores = threads or (context.cpus() if context else None)
        return threaded(lambda threads: work(*arguments))(threads=cores)

    return limited


def each_batch(
    frame: DataFrame, step: Step, schema: Schema, threads: int | None = None
) -> DataFrame:
    """`step` on the rows, in whatever batches they come."""
    wanted, work = to_arrow_schema(_parsed(schema)), in_task(step, threads)

    def run(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from to_arrow(work(from_arrow(batch)), wanted).to_batches()

    return frame.mapInArrow(run, schema)


def each_group(
    parts: Sequence[DataFrame],
    groups: int,
    step: Callable[..., pl.DataFrame],
    schema: Schema,
    threads: int | None = None,
) -> DataFrame:
    """One task for each `group` from 0 to `groups`, in which `step` gets its rows of each part.

    The rows come in no order. Parts that share a column's name must agree on its type.
    """
    wanted, work = to_arrow_schema(_parsed(schema)), in_task(step, threads)
    names = [part.columns for part in parts]

    def run(group: pa.Table) -> pa.Table:
        rows = from_arrow(group)
        own = (rows[columns].filter(rows["part"] == at) for at, columns in enumerate(names))
        return to_arrow(work(*own), wanted)

    tagged = (
        part.withColumns({"part": F.lit(at), "group": F.col("group").cast("int")})
        for at, part in enumerate(parts)
    )
    stacked = reduce(lambda one, other: one.unionByName(other, allowMissingColumns=True), tagged)
    return stacked.repartitionById(groups, "group").groupBy("group").applyInArrow(run, schema)


def by_polars(compute: Callable[..., pl.Series], dtype: DataType, *columns: Column) -> Column:
    """A column that `compute` makes from series of the others."""
    wanted = to_arrow_schema(StructType().add("", dtype)).types[0]

    def run(*arrays: pa.Array) -> pa.Array:
        series = compute(*map(pl.Series, arrays)).rechunk()
        return series.to_arrow(compat_level=pl.CompatLevel.oldest()).cast(wanted)

    return F.arrow_udf(run, dtype)(*columns)  # type: ignore[call-overload]


def _parsed(schema: Schema) -> StructType:
    parsed = DataType.fromDDL(schema) if isinstance(schema, str) else schema
    assert isinstance(parsed, StructType)
    return parsed
