"""Ranking the targets of one key column."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from joinwright.matching.batches import Plan, rank
from joinwright.matching.distinct import Keys, distinct
from joinwright.matching.options import Options, text_pairs
from joinwright.matching.ranking import Ranking
from joinwright.matching.reference import Reference
from joinwright.matching.selectors import find_selector
from joinwright.methods.column import Column
from joinwright.methods.problem import WIDTH, Findings, Problem
from joinwright.text.kernels import Array
from joinwright.threads import side_by_side

#: How many different spellings one value can find where it may have several targets.
_WIDTH_FOR_SEVERAL = 48
# A few values can afford a longer shortlist, which now and then holds a far-fetched answer.
_FEW, _WIDTH_FOR_FEW = 2000, 24


@dataclass(frozen=True)
class Lookup:
    """`ranking` has a row for each of the `left` keys, and ranks the `right` ones.

    `last_resort` is some key of a value's own block, or -1: a guess where nothing is alike.
    """

    left: Keys
    right: Keys
    ranking: Ranking
    last_resort: Array


def look_up(
    values: pl.Series,
    reference: Reference,
    options: Options,
    blocks: Array | None = None,
    at_least: int = 1,
) -> Lookup:
    """Rank targets for the values. Past the best, `at_least` candidates are looked for."""
    (value_column, left), (target_column, right) = side_by_side(
        lambda: distinct(values, blocks, options.decimal),
        lambda: reference.distinct(options.decimal),
        worth_it=len(values) > _FEW,
    )
    problem = problem_for(value_column, target_column, options, at_least)
    ranking = rank(problem, plan_for(options, values.dtype, reference.texts.dtype, at_least))
    keep_rule(problem.findings, options)
    return Lookup(left, right, ranking, first_in_block(value_column.blocks, target_column))


def warm_up(reference: Reference) -> None:
    """Derive all that the default methods need, by looking up texts that none of them settles."""
    values = pl.Series(["-0.7071067811865", "qzx jvq inc"])
    blocks = None if reference.blocks is None else np.zeros(len(values), np.int64)
    look_up(values, reference, Options(), blocks, at_least=2)


def plan_for(
    options: Options, values: pl.DataType, targets: pl.DataType, at_least: int = 1
) -> Plan:
    thorough = at_least > 1 or options.several_targets
    return Plan(options.methods_for(values, targets), find_selector(options.selector), thorough)


def keep_rule(findings: Findings, options: Options) -> None:
    """Only a taught rule is kept: a discovered one would be replayed without discovery's guards."""
    rule = findings.taught
    if rule and options.recipe and not options.recipe.rule:
        options.recipe.rule, options.recipe.backwards = rule.rule, rule.backwards


def problem_for(
    values: Column,
    targets: Column,
    options: Options,
    at_least: int = 1,
    itself: bool = False,
    size: int = 0,
) -> Problem:
    """`size` counts the column's distinct values, if these are only some of them."""
    few = (size or len(values)) <= _FEW
    return Problem(
        values,
        targets,
        examples=text_pairs(options.examples),
        aliases=text_pairs(options.aliases),
        edit_bounds=options.edit_bounds,
        min_confidence=options.min_confidence,
        rule=options.rule,
        asked=frozenset(options.asked),
        llm=options.llm,
        semantic=options.semantic,
        day_first=options.day_first,
        model=options.model,
        width=max(width_for(options), 2 * at_least, _WIDTH_FOR_FEW * few),
        share=len(values) / size if size else 1.0,
        several=options.several_targets,
        itself=itself,
    )


def width_for(options: Options) -> int:
    return _WIDTH_FOR_SEVERAL if options.several_targets else WIDTH


def first_in_block(blocks: Array, targets: Column) -> Array:
    first = targets.once(_first_of_each_block)
    return first[np.minimum(blocks, len(first) - 1)]


def _first_of_each_block(targets: Column) -> Array:
    return Keys(targets.blocks, targets.blocks.max(initial=0) + 1).first_row
