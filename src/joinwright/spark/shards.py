"""A reference too large for an executor.

Each shard proposes candidates for every batch of values. The best of them make a small reference
for that batch, on which the ordinary search runs.
"""

from dataclasses import dataclass, replace
from functools import partial
from math import ceil

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from joinwright.matching.batches import BATCH, sample_step
from joinwright.methods import lexical, regex, shingles
from joinwright.methods.column import Column
from joinwright.methods.discovery import DISCOVERED_RULE
from joinwright.methods.indexed import IndexedSearch
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.spark import frames
from joinwright.spark.cells import packed_table
from joinwright.spark.job import Job
from joinwright.spark.searching import Step, notation
from joinwright.spark.statistics import Statistics, TermCounts
from joinwright.text.index import Terms
from joinwright.text.kernels import Array, kernel
from joinwright.text.terms import terms_of

_INDEXED = {lexical.LEXICAL: lexical.SEARCH, shingles.SHINGLES: shingles.SEARCH}
# An index compares more targets than it returns. With those at hand, it returns the same ones.
_SPARE = 4


class Shards:
    is_whole = False

    def __init__(self, job: Job, targets: DataFrame, size: int) -> None:
        self._count = ceil(job.targets / size)
        # A task indexes its shard once, for at least as many values.
        self._batches_a_task = ceil(size / BATCH)
        self._statistics = Statistics.of(job, targets)
        self._terms = TermCounts.of(job, targets, self._statistics.totals.siblings[2])
        self._notation = notation(job, targets, 1)

    def meet(self, job: Job, values: DataFrame, groups: int, step: Step, schema: str) -> DataFrame:
        read, totals = _Reader(job, self._terms, self._notation), self._statistics.totals

        def run(some: pl.DataFrame, targets: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
            targets = targets.sort("target")
            theirs = totals.informed(read(targets), targets["marks"], words)
            return step(some.sort("text", "block"), theirs, targets["target"].to_numpy())

        merge = partial(_merge, job)
        proposals = self._proposals(read, values, groups)
        chosen = frames.each_group(
            [proposals], groups, merge, "group int, target long", job.threads
        )
        targets = frames.settled(chosen.join(self._statistics.targets, "target"))
        parts = [values, targets.drop("words"), self._statistics.of_words(job, values, targets)]
        return frames.each_group(parts, groups, run, schema, job.threads)

    def _proposals(self, read: "_Reader", values: DataFrame, groups: int) -> DataFrame:
        """A task for each shard and each run of batches."""
        shards, runs = self._count, ceil(groups / self._batches_a_task)
        first_task = F.col("group") % runs * shards
        ours = values.select(
            "text",
            "block",
            F.col("group").alias("batch"),
            F.explode(F.sequence(first_task, first_task + shards - 1)).alias("group"),
        )
        # Dealt round in sorted order, each shard is a fair sample of the whole.
        shard = F.col("target") % shards
        tasks = F.explode(F.sequence(shard, shard + (runs - 1) * shards, F.lit(shards)))
        theirs = self._statistics.targets.select("target", "text", "block", tasks.alias("group"))
        propose, schema = partial(_propose, read), "group int, cell binary"
        return frames.each_group([ours, theirs], runs * shards, propose, schema, read.job.threads)


@dataclass(frozen=True)
class _Reader:
    job: Job
    terms: TermCounts
    notation: frozenset[str]

    def __call__(self, targets: pl.DataFrame) -> Column:
        some = self.terms.informed(self.job.column(targets, 1))
        return regex.read_as(some, self.job.options.day_first, self.notation)


def _propose(read: _Reader, values: pl.DataFrame, targets: pl.DataFrame) -> pl.DataFrame:
    job, targets = read.job, targets.sort("target")
    shard, numbers, found = read(targets), targets["target"].to_numpy(), []
    for (batch,), some in values.group_by("batch"):
        problem = job.problem(some.sort("text", "block"), shard)
        pairs = [
            _pairs(problem, method).with_columns(method=pl.lit(at, pl.Int8))
            for at, method in enumerate(job.plan.methods)
            if method.applies(problem) and (job.findings.final or not _learns(method))
        ]
        stacked = pl.concat([_NO_PAIRS, *pairs])
        stacked = stacked.with_columns(target=numbers[stacked["target"].to_numpy()])
        found.append((batch, packed_table(stacked)))
    return pl.DataFrame(found, {"group": pl.Int32, "cell": pl.Binary}, orient="row")


_NO_PAIRS = pl.DataFrame(
    schema={"value": pl.Int32, "target": pl.Int32, "score": pl.Float32, "method": pl.Int8}
)


def _learns(method: Method) -> bool:
    """What is learned from the whole column waits for the survey."""
    return method.costly or method.name == DISCOVERED_RULE.name


def _pairs(problem: Problem, method: Method) -> pl.DataFrame:
    values = np.arange(len(problem.values))
    none = np.full((len(values), problem.width), -1, np.int32)
    leads = Leads(none[:, 0], np.zeros(len(values), np.float32), none[:, 0] >= 0, none)
    if method in _INDEXED:
        found = _INDEXED[method].propose(replace(problem, width=2 * problem.width), values)
        found = replace(found, belief=_likeness(_INDEXED[method], problem, found))
    else:
        found = method.propose(problem, values, leads)
    columns = {"value": found.value, "target": found.target, "score": found.belief}
    return pl.DataFrame(columns).cast(_NO_PAIRS.drop("method").schema)


def _likeness(search: IndexedSearch, problem: Problem, pairs: Proposal) -> Array:
    """The score by which the index chose each pair."""
    index, values = problem.targets.once(search.build), problem.values
    everyone, space = np.arange(len(values)), index.terms.space
    queries = terms_of(values.tokens, everyone, values.blocks, search.grams, space)
    scores = np.zeros(len(pairs.value), np.float32)
    _add_shared(
        queries,
        index.terms,
        index.weight,
        pairs.value,
        pairs.target,
        np.zeros(space, np.bool_),
        scores,
    )
    return scores * index.inverse_norm[pairs.target]


@kernel
def _add_shared(
    ours: Terms,
    theirs: Terms,
    weight: Array,
    values: Array,
    targets: Array,
    asked: Array,
    out: Array,
) -> None:
    for pair in range(len(out)):
        terms = ours.ids[ours.first[values[pair]] : ours.first[values[pair] + 1]]
        for term in terms:
            asked[term] = True
        for term in theirs.ids[theirs.first[targets[pair]] : theirs.first[targets[pair] + 1]]:
            if asked[term]:
                out[pair] += weight[term]
        for term in terms:
            asked[term] = False


def _merge(job: Job, proposals: pl.DataFrame) -> pl.DataFrame:
    """A batch's targets: each method's best for each value, and a sample of the whole reference."""
    shares = [_INDEXED[method].share if method in _INDEXED else 1 for method in job.plan.methods]
    room = np.ceil(np.array(shares) * _SPARE * job.width).astype(np.int64)
    best = _NO_PAIRS.cast({"target": pl.Int64})
    for cell in proposals["cell"]:
        best = pl.concat([best, pl.read_ipc_stream(cell)])
        best = best.sort(
            "value", "method", "score", "target", descending=[False, False, True, False]
        )
        place = best.select(pl.int_range(pl.len()).over("value", "method")).to_series()
        best = best.filter(place.to_numpy() < room[best["method"].to_numpy()])
    sample = np.arange(0, job.targets, sample_step(job.targets))
    chosen = pl.DataFrame({"target": np.union1d(best["target"].to_numpy(), sample)})
    return chosen.with_columns(group=proposals["group"][0])
