"""Ranking on Spark: the batches of a single machine, each as a task."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol

import numpy as np
import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from joinwright.matching import records, shortlist
from joinwright.matching.batches import sample_step
from joinwright.matching.lookup import keep_rule
from joinwright.matching.reference import Reference
from joinwright.matching.search import finish
from joinwright.methods import column, regex
from joinwright.spark import frames, tallies
from joinwright.spark.broadcast import Shared
from joinwright.spark.cells import packed, packed_table, unpacked
from joinwright.spark.job import Job, rules_from_json, rules_to_json
from joinwright.spark.rankings import Rows
from joinwright.text.kernels import Array

#: Gets a group's values in sorted order, some targets, and the number of each among all targets.
Step = Callable[[pl.DataFrame, column.Column, Array], pl.DataFrame]

# Beside its tally, a batch leaves these.
_VALUES, _SHORTLIST, _RULES = -2, -3, -4


class Targets(Protocol):
    """A way to bring targets to the values."""

    @property
    def is_whole(self) -> bool:
        """Whether each group of values gets them all."""

    def meet(self, job: Job, values: DataFrame, groups: int, step: Step, schema: str) -> DataFrame:
        """`step` for each `group` of the values."""


class AllTargets:
    is_whole = True

    def __init__(self, targets: DataFrame) -> None:
        self._shared = Shared.of_targets(targets.select("target", "text", "block"))

    def meet(self, job: Job, values: DataFrame, groups: int, step: Step, schema: str) -> DataFrame:
        def run(some: pl.DataFrame) -> pl.DataFrame:
            targets = self._shared.prepared(partial(job.column, side=1))
            return step(some.sort("text", "block"), targets, np.arange(len(targets)))

        return frames.each_group([values], groups, run, schema, job.threads)


def checksum() -> Column:
    return F.crc32(F.col("text").cast("binary")) + F.col("block")


def rank(job: Job, values: DataFrame, targets: Targets) -> DataFrame:
    """The distinct values as `Rows`."""
    rows, exchange = Rows(values.schema, job.options), tallies.Exchange(job.batches)
    if job.batches > 1 or not targets.is_whole:
        job = _surveyed(job, values, targets)
    batches = values.withColumn("group", checksum() % job.batches)
    search = partial(_search, job, exchange)
    pieces = frames.settled(targets.meet(job, batches, job.batches, search, tallies.PIECES))
    if job.options.recipe and not job.options.recipe.rule:
        for (rules,) in pieces.where(F.col("piece") == _RULES).select("cell").head(1):
            keep_rule(rules_from_json(rules.decode()), job.options)
    sums, totals = exchange.merged(pieces)
    kept = pieces.where(F.col("piece").isin(_VALUES, _SHORTLIST)).union(sums)
    finished = partial(_finish, job, rows, totals)
    kept = kept.withColumnRenamed("batch", "group")
    return frames.each_group([kept], job.batches, finished, rows.schema, job.threads)


def rank_records(job: Job, values: DataFrame, targets: DataFrame, cells: list[str]) -> DataFrame:
    """The same for keys that are compared column by column. Each batch fits its own weights."""
    rows = Rows(values.drop(*cells).schema, job.options)
    shared = Shared.of_targets(targets.select("target", *cells, "block"))

    def run(some: pl.DataFrame) -> pl.DataFrame:
        reference = shared.prepared(_records)
        blocks = some["block"].to_numpy().astype(np.int64)
        lookup = records.look_up_records(some[cells].get_columns(), reference, job.options, blocks)
        ranking = replace(lookup.ranking, target=lookup.right.first_row[lookup.ranking.target])
        return rows.of(some[lookup.left.first_row[:-1]], ranking)

    batches = values.withColumn("group", checksum() % job.batches)
    return frames.settled(frames.each_group([batches], job.batches, run, rows.schema, job.threads))


def notation(job: Job, keys: DataFrame, side: int) -> frozenset[str]:
    """The ways to write dates and numbers that any of one side's keys shows."""

    def shown(some: pl.DataFrame) -> pl.DataFrame:
        found = regex.notation(job.column(some, side), job.options.day_first)
        return pl.DataFrame({"shown": sorted(found)}, {"shown": pl.String})

    marked = keys.where(F.col("text").rlike(r"\p{N}")).select("text", "block")
    return frozenset(
        frames.collected(frames.each_batch(marked, shown, "shown string").distinct())["shown"]
    )


def _records(targets: pl.DataFrame) -> Reference:
    blocks = targets["block"].to_numpy().astype(np.int64)
    return Reference(targets.drop("block").get_columns()).in_blocks(blocks)


def _surveyed(job: Job, values: DataFrame, targets: Targets) -> Job:
    """With what holds for the whole column, as a sample and every value's notation show."""

    def survey(some: pl.DataFrame, theirs: column.Column, numbers: Array) -> pl.DataFrame:
        problem = job.problem(some, theirs)
        # Targets that were picked for the sample are not there for the other values' sake.
        problem = problem if len(theirs) == job.targets else replace(problem, share=1.0)
        rules = rules_to_json(job.plan.survey(problem))
        return pl.DataFrame({"rules": [rules], "by_value": regex.reads_by_value(problem)})

    sample = values.where(checksum() % sample_step(job.values) == 0).withColumn("group", F.lit(0))
    found = targets.meet(job, sample, 1, survey, "rules string, by_value boolean").collect()
    findings = rules_from_json(found[0].rules) if found else replace(job.findings, final=True)
    if not (targets.is_whole and found) or found[0].by_value:
        findings.notation = notation(job, values, 0)
    return replace(job, findings=findings)


def _search(
    job: Job,
    exchange: tallies.Exchange,
    values: pl.DataFrame,
    targets: column.Column,
    numbers: Array,
) -> pl.DataFrame:
    problem, batch = job.problem(values, targets), values["group"][0]
    found = job.plan.search(problem)
    filled = found.target >= 0
    found.target[filled] = numbers[found.target[filled]]
    own = {
        _VALUES: packed_table(values.drop("group")),
        _SHORTLIST: packed([filled, *(part[filled] for part in found)]),
        _RULES: rules_to_json(problem.findings).encode(),
    }
    return tallies.frame_of(
        [*((batch, *item) for item in own.items()), *exchange.pieces(batch, found)]
    )


def _finish(job: Job, rows: Rows, totals: Array, pieces: pl.DataFrame) -> pl.DataFrame:
    own = dict(pieces["piece", "cell"].iter_rows())
    filled, *parts = unpacked(own[_SHORTLIST])
    found = shortlist.empty(*filled.shape)
    for whole, part in zip(found, parts, strict=True):
        whole[filled] = part
    tally = tallies.tally_of([cell for piece, cell in own.items() if piece >= 0], totals)
    return rows.of(pl.read_ipc_stream(own[_VALUES]), finish(found, job.targets, job.methods, tally))
