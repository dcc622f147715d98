"""Searching a long column in batches, so that it needs little memory and can use every core.

A value's batch follows from its text and block, so the answer depends neither on the order of the
rows nor on where each batch runs. A sample first settles what holds for the whole column, and
afterwards all the values see each other's wishes.
"""

import zlib
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from joinwright import progress
from joinwright.matching import rivalry, scorer
from joinwright.matching.ranking import Ranking
from joinwright.matching.search import Search, Selector, finish
from joinwright.matching.shortlist import Shortlist
from joinwright.methods import regex
from joinwright.methods.column import Column
from joinwright.methods.problem import Findings, Method, Problem
from joinwright.methods.rule import TAUGHT_RULE, taught
from joinwright.text.kernels import Array
from joinwright.threads import in_parallel

BATCH = 32_768
SAMPLE = 2_048


def batch_count(values: int) -> int:
    """One, or else an even number, which two threads share equally."""
    return 1 if values <= BATCH else 2 * -(-values // (2 * BATCH))


def sample_step(values: int) -> int:
    """The sample holds the values whose checksum is a multiple of this."""
    return -(-values // SAMPLE)


def checksums(values: Column) -> Array:
    encoded = values.texts.cast(pl.Binary).to_list()
    return np.fromiter(map(zlib.crc32, encoded), np.int64, len(values)) + values.blocks


@dataclass(frozen=True)
class Plan:
    """How to search."""

    methods: tuple[Method, ...]
    selector: Selector
    thorough: bool = False

    def search(self, problem: Problem) -> Shortlist:
        return Search(problem, self.methods, scorer.load(), self.thorough).run(self.selector)

    def survey(self, sample: Problem) -> Findings:
        """The rules that a sample of the values bears out."""
        if TAUGHT_RULE in self.methods and TAUGHT_RULE.applies(sample):
            sample.once(taught)
        replace(self, methods=tuple(m for m in self.methods if not m.costly)).search(sample)
        return replace(sample.findings, final=True)

    def names(self, problem: Problem) -> tuple[str, ...]:
        """What a shortlist's `method` indexes."""
        return tuple(method.name for method in self.methods if method.applies(problem))


def rank(problem: Problem, plan: Plan) -> Ranking:
    size, names = len(problem.values), plan.names(problem)
    if batch_count(size) == 1:
        return finish(plan.search(problem), len(problem.targets), names)
    sums = checksums(problem.values)
    batch = (sums % batch_count(size)).astype(np.uint16)
    rows = np.split(np.argsort(batch, kind="stable"), np.cumsum(np.bincount(batch))[:-1])
    sample = problem.values.part(np.flatnonzero(sums % sample_step(size) == 0))
    findings = plan.survey(problem.part(sample, size))
    problem.findings.taught = findings.taught
    shortlists, column = _search_each(problem, plan, rows, findings)
    ranking = Ranking.room_for(size, problem.width, names)

    def place(at: int) -> None:
        ranking.put(rows[at], finish(shortlists.pop(at), len(problem.targets), names, column))

    list(in_parallel(place, range(len(rows))))
    return ranking


def _search_each(
    problem: Problem, plan: Plan, rows: list[Array], findings: Findings
) -> tuple[dict[int, Shortlist], rivalry.Tally]:
    """Batches are kept by number, so that each can be dropped once it has served."""
    batches = dict(enumerate(map(problem.values.part, rows)))
    if regex.REGEX in plan.methods:
        clues = in_parallel(partial(regex.clues, problem), batches.values())
        findings.notation = frozenset().union(*clues)
    listener = progress.for_repeated_work(steps=False)
    shortlists = {}

    def search(at: int) -> rivalry.Tally:
        with progress.listening(listener):
            shortlists[at] = plan.search(
                problem.part(batches.pop(at), len(problem.values), findings)
            )
        return rivalry.tally(shortlists[at])

    def tallies() -> Generator[rivalry.Tally, None, None]:
        # An LLM's calls are limited, and must go to the same values in every run.
        each: Any = map if problem.llm else in_parallel
        for done, tally in enumerate(each(search, range(len(rows))), 1):
            progress.step("Matching", done, len(rows))
            yield tally

    with closing(tallies()) as some:
        return shortlists, rivalry.whole_column(some)
