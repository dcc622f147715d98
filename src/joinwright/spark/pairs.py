"""The cardinalities other than m:1: which row of a value goes with which row of a target.

Each gives pairs of a `value` and a `target`, with the `left_nth` and `right_nth` of their rows.
Null there stands for every row.
"""

from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from joinwright.matching.decide import settle, share_out
from joinwright.matching.options import Options
from joinwright.spark import frames
from joinwright.spark.job import Job
from joinwright.spark.rankings import ranking_of

_SHARED_OUT = "value long, rank int, target int, taken long, held boolean"
_SETTLED = "value long, rank int, target int, taken long, confidence double, method byte"
_LISTS = ("targets", "confidences", "alones", "methods")


def pairs_of(job: Job, ranked: DataFrame, targets: DataFrame) -> DataFrame:
    """`targets` has the `size` of each `target`, and whether its rows `differ`."""
    likely = _slots(ranked).where(is_likely(F.col("alone"), job.options))
    left_nth = right_nth = F.lit(None).cast("long")
    if job.options.cardinality == "1:1":
        return _one_to_one(job, ranked, likely, targets)
    if job.options.cardinality == "1:m":
        best_first = Window.partitionBy("target").orderBy(
            F.desc("alone"), F.desc("confidence"), "value"
        )
        likely = likely.withColumn("place", F.row_number().over(best_first)).where("place = 1")
        left_nth = F.lit(0)
    return _pairs(likely.withColumn("confidence", F.col("alone")), left_nth, right_nth)


def is_likely(alone: Column, options: Options) -> Column:
    return alone >= float(np.float32(options.min_confidence))


def _slots(ranked: DataFrame) -> DataFrame:
    slots = ranked.select(
        "value", "size", F.posexplode(F.arrays_zip(*_LISTS)).alias("rank", "slot")
    )
    parts = (F.col("slot")[name].alias(name[:-1]) for name in _LISTS)
    return slots.select("value", "size", "rank", *parts)


def _pairs(pairs: DataFrame, left_nth: Column, right_nth: Column) -> DataFrame:
    confidence = F.rint(F.col("confidence").cast("double") * 10_000) / 10_000
    places = left_nth.alias("left_nth"), right_nth.alias("right_nth")
    return pairs.select("value", "target", confidence.alias("confidence"), "method", *places)


def _one_to_one(job: Job, ranked: DataFrame, likely: DataFrame, targets: DataFrame) -> DataFrame:
    demands = targets.select("target", F.col("size").alias("demand"))
    edges = frames.settled(likely.join(demands, "target"))
    label = F.coalesce("label", "target")
    grouped = edges.join(_connected(edges), "target", "left").withColumn(
        "group", label % job.batches
    )
    share = partial(_share_out, job.options)
    shares = frames.settled(frames.each_group([grouped], job.batches, share, _SHARED_OUT))

    held = shares.where("held").select("target").distinct()
    parts = [
        part.withColumn("group", F.col("value") % job.batches)
        for part in (
            ranked.select("value", "tied", *_LISTS),
            shares.where("taken > 0").select("value", "rank", "taken"),
            _slots(ranked).join(held, "target").select("value", "rank"),
        )
    ]
    standing = frames.each_group(parts, job.batches, partial(_settle, job.options), _SETTLED)
    standing = standing.join(targets.where("differ"), "target", "anti")

    def before(key: str) -> Column:
        """How many of the key's rows the earlier pairs took."""
        so_far = F.sum("taken").over(Window.partitionBy(key).orderBy("value", "rank"))
        return so_far - F.col("taken")

    starts = standing.withColumns({"left_start": before("value"), "right_start": before("target")})
    rows = starts.withColumn("nth", F.explode(F.sequence(F.lit(0), F.col("taken") - 1)))
    return _pairs(rows, F.col("left_start") + F.col("nth"), F.col("right_start") + F.col("nth"))


def _connected(edges: DataFrame) -> DataFrame:
    """Targets that share a value, each with the lowest one that it is connected to as `label`."""
    hub = F.min("target").over(Window.partitionBy("value"))
    links = edges.select("target", hub.alias("label")).where("target != label")
    links = frames.settled(links.union(links.select("label", "target")).distinct())
    labels = links.select("target", F.col("target").alias("label")).distinct()
    total, previous = 0, None
    while total != previous:
        # Taking the label's own label too halves a long chain in each round.
        heard = (
            links.union(labels).toDF("target", "other").join(labels.toDF("other", "label"), "other")
        )
        labels = frames.settled(heard.groupBy("target").agg(F.min("label").alias("label")))
        total, previous = labels.agg(F.sum("label")).collect()[0][0], total
    return labels


def _share_out(options: Options, edges: pl.DataFrame) -> pl.DataFrame:
    edges = edges.sort("value", "rank")
    (_, ours, value), (_, theirs, target) = (
        np.unique(edges[key].to_numpy(), return_index=True, return_inverse=True)
        for key in ("value", "target")
    )
    chances = edges["confidence"].to_numpy(), edges["alone"].to_numpy()
    sizes = edges["size"].to_numpy()[ours], edges["demand"].to_numpy()[theirs]
    taken, held = share_out((value, target), chances, sizes, options)
    return edges.with_columns(taken=taken, held=held[target])


def _settle(
    options: Options, ranked: pl.DataFrame, shares: pl.DataFrame, held: pl.DataFrame
) -> pl.DataFrame:
    ranked = ranked.sort("value")
    ranking, values = ranking_of(ranked, ()), ranked["value"].to_numpy()
    slots, held_slots = (
        (np.searchsorted(values, some["value"].to_numpy()), some["rank"].to_numpy())
        for some in (shares, held)
    )
    is_held = np.zeros(ranking.target.shape, np.bool_)
    is_held[held_slots] = True
    confidence, stands = settle(ranking, slots, shares["taken"].to_numpy(), is_held, options)
    found = {"target": ranking.target[slots], "method": ranking.method[slots]}
    return shares.with_columns(confidence=confidence, **found).filter(stands)
