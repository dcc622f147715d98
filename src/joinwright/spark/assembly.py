"""From each value's decision back to rows: the left ones, beside their right ones."""

from dataclasses import replace

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from joinwright.matching.options import Options
from joinwright.spark import frames
from joinwright.spark.job import Job
from joinwright.spark.pairs import is_likely, pairs_of
from joinwright.spark.sides import Side

ADDED = ("confidence", "status", "method", "candidate")


def each_alone(left: Side, ranked: DataFrame) -> DataFrame:
    """The left rows, each with its value's best candidate."""
    best = ranked.select(*left.identity, *ADDED)
    rows = frames.joined(left.rows, best, left.identity)
    return rows.withColumns({"right_nth": F.lit(0), "is_lost": F.lit(False)})


def in_pairs(
    job: Job, left: Side, ranked: DataFrame, right: Side, methods: tuple[str, ...]
) -> DataFrame:
    """The left rows, once for each of their pairs. One without any keeps its best candidate."""
    ranked = frames.in_sorted_order(frames.settled(ranked), left.identity, "value")
    targets = right.rows.where("nth = 0").select("target", "size", "differ").dropna()
    pairs = pairs_of(job, ranked, targets)
    pairs = frames.settled(pairs.toDF(*(f"pair_{name}" for name in pairs.columns)))

    wished = F.exists("alones", lambda alone: is_likely(alone, job.options))
    best = ranked.select(
        *left.identity, "value", *ADDED, (wished & job.options.several_targets).alias("wished")
    )
    left = replace(left, rows=frames.joined(left.rows, best, left.identity))
    fits = F.col("value") == F.col("pair_value")
    if job.options.cardinality != "m:m":
        left, fits = left.by_content("value"), fits & (F.col("nth") == F.col("pair_left_nth"))
    rows = left.rows.drop("size", "differ").join(pairs, fits, "left").drop("nth")
    paired = F.col("pair_value").isNotNull()
    name = F.get(F.array(*map(F.lit, methods)), F.col("pair_method").cast("int"))
    status = F.when(paired, "matched").when(F.col("wished"), "taken").otherwise(F.col("status"))
    return rows.withColumns(
        {
            "candidate": F.coalesce("pair_target", "candidate"),
            "confidence": F.coalesce("pair_confidence", "confidence"),
            "method": F.coalesce(name, "method"),
            "status": status,
            "right_nth": F.when(paired, F.col("pair_right_nth")).otherwise(0),
            "is_lost": ~paired,
        }
    )


def assembled(decided: DataFrame, left: Side, right: Side, options: Options, how: str) -> DataFrame:
    """A row that the cardinality left out `is_lost`. Null for `right_nth` is every right row."""
    key = right.keys[0] if len(right.keys) == 1 else "key"
    keyed = right.rows.withColumn("key", F.concat_ws(" ", *right.texts))
    theirs = keyed.select(*dict.fromkeys([*right.columns, key]), "target", "nth", "differ")
    fits = F.col("right_nth").isNull() | (F.col("right_nth") == F.col("nth"))
    rows = decided.join(theirs, (F.col("candidate") == F.col("target")) & fits, "left")

    is_matched, is_best = F.col("status") == "matched", F.col("right_nth").isNotNull()
    changed = F.raise_error(
        F.lit("The left table gave other keys when read again. Checkpoint it first.")
    )
    status = (
        F.when(F.col("block").isNull(), "blank")
        .when(F.col("status").isNull(), changed)
        .when(is_matched & is_best & F.col("differ"), "ambiguous")
        .when(is_matched & F.col("is_lost"), "taken")
        .otherwise(F.col("status"))
    )
    rows = rows.withColumn("status", status)
    is_joined = F.col("target").isNotNull() & (is_matched | F.lit(bool(options.best_guess)))
    kept = rows if how in ("left", "full") else rows.where(is_joined == (how == "inner"))
    cells = (F.when(is_joined, F.col(name)).alias(name) for name in right.columns)
    result = kept.select(*left.columns, *cells, *ADDED[:-1], F.col(key).alias("key"))
    if how != "full":
        return result
    unclaimed = theirs.join(
        rows.where(is_joined).select("target", "nth"), ["target", "nth"], "anti"
    )
    unclaimed = unclaimed.select(
        *right.columns, F.col(key).alias("key"), F.lit("right_only").alias("status")
    )
    return result.unionByName(unclaimed, allowMissingColumns=True)
