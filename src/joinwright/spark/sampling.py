"""A sample that depends on a frame's rows alone, and not on their order or partitions."""

from dataclasses import dataclass

import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from joinwright.spark.frames import collected

#: How many distinct rows the driver learns from.
SIZE = 20_000
_MOST_WITH_REPEATS = 200_000
_HASHES = 2**62
_WIDER = 100


@dataclass(frozen=True)
class Sample:
    """`rows` repeat about as they do in the frame. It `is_whole` if they are exactly the frame."""

    rows: pl.DataFrame
    is_whole: bool


def sample(texts: DataFrame) -> Sample:
    """The distinct rows with the lowest hashes."""
    # Spark's hash skips nulls, and would not tell (null, a) from (a, null).
    hashed = texts.withColumn(
        "hash", F.pmod(F.xxhash64(*(F.array(c, F.lit(c)) for c in texts.columns)), F.lit(_HASHES))
    )
    # Only the rows that can be among the lowest are shuffled.
    share = 2 * SIZE / max(texts.count(), 1)
    while True:
        lowest = hashed.where(F.col("hash") < int(min(share, 1) * _HASHES))
        counted = lowest.groupBy(*hashed.columns).count()
        found = collected(counted.orderBy("hash", *texts.columns).limit(SIZE + 1))
        if found.height > SIZE or share >= 1:
            break
        share *= _WIDER
    scale = min(1, _MOST_WITH_REPEATS / max(int(found["count"].sum()), 1))
    return Sample(repeated(found, scale).drop("hash"), found.height <= SIZE and scale == 1)


def repeated(counted: pl.DataFrame, scale: float = 1) -> pl.DataFrame:
    """Each row as many times as its `count` says."""
    times = (counted["count"] * scale).ceil().cast(pl.Int64).to_numpy()
    return counted.drop("count")[pl.int_range(counted.height, eager=True).to_numpy().repeat(times)]
