"""Ranking whole records, with no labels: the tables show how much each column's agreement counts.

This is Fellegi and Sunter's model. A level of agreement weighs the log of how often matches show
it, fitted by expectation-maximisation, over how often strangers do.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from joinwright import progress
from joinwright.matching import shortlist
from joinwright.matching.agreement import ALIKE, DIFFERENT, EQUAL, LEVELS, MISSING, NEAR_MISS, Field
from joinwright.matching.distinct import Keys, distinct_rows, key_frame, spaced
from joinwright.matching.lookup import Lookup, first_in_block, width_for
from joinwright.matching.options import Options
from joinwright.matching.ranking import Ranking
from joinwright.matching.reference import Reference
from joinwright.methods import lexical, shingles
from joinwright.methods.column import Column
from joinwright.methods.problem import Problem
from joinwright.text.kernels import Array

METHODS = ("identity", "columns")

# How often matches are taken to show each level until the tables say otherwise, and how many
# rows that belief is worth.
_EXPECTED = np.array([0.6, 0.2, 0.1, 0.015, 0.05, 0.035])
_EXPECTED_ROWS = 20
# The same for how often strangers show each level, in pairs.
_BY_CHANCE = np.array([0.0, 0.0005, 0.002, 0.002, 0.03, 0.9655])
_BY_CHANCE_PAIRS = 30
_STRANGERS, _STRANGERS_A_VALUE = 20_000, 1000
_ROUNDS = 8
_FITTED_ROWS = 20_000
_SETTLED_ODDS = 4.0
_BEYOND_DOUBT = 4


def look_up_records(
    left: Sequence[pl.Series],
    right: Reference,
    options: Options,
    blocks: Array | None,
) -> Lookup:
    """Compare two equally long lists of columns, pair by pair."""
    (values, ours), (targets, theirs) = _records(left, blocks), right.once(_right_records)
    problem = Problem(values, targets, width=width_for(options))
    found = shortlist.empty(len(values), problem.width)
    if len(values) and len(targets):
        fields: list[Field] = []
        for at, column in enumerate(left):
            progress.step("Reading the key columns", at, len(left))
            cells = column.gather(ours.first_row[:-1])
            fields.append(Field.of(cells, right.once(_right_cells, at), options))
        _rank(problem, fields, found, options.several_targets)
    last_resort = first_in_block(values.blocks, targets)
    return Lookup(ours, theirs, Ranking.of(found, METHODS), last_resort)


def _records(columns: Sequence[pl.Series], blocks: Array | None) -> tuple[Column, Keys]:
    cells, kept_blocks, keys = distinct_rows(key_frame(columns), blocks)
    return Column(spaced(cells.get_columns()), kept_blocks), keys


def _right_records(right: Reference) -> tuple[Column, Keys]:
    return _records(right.columns, right.blocks)


def _right_cells(right: Reference, at: int) -> Reference:
    return Reference([right.columns[at].gather(right.once(_right_records)[1].first_row[:-1])])


def _rank(
    problem: Problem, fields: list[Field], found: shortlist.Shortlist, thorough: bool
) -> None:
    rows = np.arange(len(problem.values))
    chances = [_chances(field, problem) for field in fields]
    levels = np.full((len(fields), *found.target.shape), MISSING, np.int8)
    searches = lexical.SEARCH, shingles.SEARCH
    problem.targets.prepare([search.build for search in searches])
    for search in searches:
        progress.step("Comparing records", len(problem.values) - len(rows), len(problem.values))
        pairs = search.propose(problem, rows)
        before = found.target >= 0
        shortlist.add(found, pairs.value, pairs.target.astype(np.int64), pairs.belief, 1, False)
        value, slot = np.nonzero((found.target >= 0) & ~before)
        for at, field in enumerate(fields):
            levels[at, value, slot] = field.levels(value, found.target[value, slot])
        value, slot = np.nonzero(found.target >= 0)
        odds = _odds(
            problem, fields, chances, value, found.target[value, slot], levels[:, value, slot]
        )
        found.odds[value, slot] = _against_runners_up(odds, value)
        rows = np.flatnonzero(thorough | (found.odds.max(axis=1) < _SETTLED_ODDS))
    barred = _contradicted(fields, found, levels, value, slot)
    found.ceiling[value[barred], slot[barred]] = shortlist.BARRED
    _let_equal_records_win(fields, found, levels, value[~barred], slot[~barred])
    shortlist.weigh(found, np.arange(len(problem.values)))


def _chances(field: Field, problem: Problem) -> tuple[Array, Array]:
    """How often strangers show each level, and how often one would equal each right cell."""
    sizes = len(problem.values), len(problem.targets)
    rng = np.random.default_rng(0)
    pairs = min(_STRANGERS, sizes[0] * min(sizes[1], _STRANGERS_A_VALUE))
    left, right = (rng.integers(size, size=pairs) for size in sizes)
    seen = np.bincount(field.levels(left, right), minlength=MISSING + 1)[:LEVELS].astype(np.float64)
    # Of random pairs, about one in every `targets` is a match and no stranger.
    seen[:DIFFERENT] = np.maximum(
        seen[:DIFFERENT] - len(left) / sizes[1] * _EXPECTED[:DIFFERENT] * 3, 0
    )
    rates = (seen + _BY_CHANCE * _BY_CHANCE_PAIRS) / (seen.sum() + _BY_CHANCE_PAIRS)
    return rates, field.right.once(_chance_of_equalling)


def _chance_of_equalling(cells: Keys) -> Array:
    counts = cells.sizes
    # A cell that stands once is as likely to come up again as the column's cells repeat at all.
    repeats = 1 - (np.count_nonzero(counts == 1) - 0.01) / max(counts.sum(), 1) + 0.02
    return np.append((counts - 1 + repeats) / (counts.sum() + _BY_CHANCE_PAIRS), 1)


def _odds(
    problem: Problem,
    fields: list[Field],
    chances: list[tuple[Array, Array]],
    value: Array,
    target: Array,
    levels: Array,
) -> Array:
    """Each pair's log odds against the value's having no match."""
    strangers = np.log(problem.targets.once(_block_sizes)[problem.targets.blocks[target]] + 1.0)
    for field, (rates, equal), level in zip(fields, chances, levels, strict=True):
        rate, as_equal = np.append(rates, 1)[level], equal[field.right.of_row[target]]
        # Coming close to a common cell is no rarer than equalling it, slip for slip.
        floor = as_equal * (np.append(_EXPECTED, 0) / _EXPECTED[EQUAL])[level] * (level <= ALIKE)
        strangers += np.log(np.minimum(np.maximum(rate * (level != EQUAL), floor), 1))
    sample = np.flatnonzero(value % (len(problem.values) // _FITTED_ROWS + 1) == 0)
    sampled, rows = levels[:, sample], len(np.unique(value[sample]))
    rates, share = np.tile(_EXPECTED, (len(fields), 1)), 0.6
    for _ in range(_ROUNDS):
        weight = np.exp(np.minimum(_evidence(rates, share, sampled) - strangers[sample], 200))
        right = weight / (1 + np.bincount(value[sample], weight)[value[sample]])
        seen = np.array([np.bincount(level, right, MISSING + 1)[:LEVELS] for level in sampled])
        rates = seen + _EXPECTED * _EXPECTED_ROWS
        rates /= rates.sum(axis=1, keepdims=True)
        share = min((right.sum() + 3) / (rows + 5), 0.9)
    return _evidence(rates, share, levels) - strangers


def _block_sizes(targets: Column) -> Array:
    return np.bincount(targets.blocks)


def _evidence(rates: Array, share: float, levels: Array) -> Array:
    weights = np.log(np.column_stack([rates, np.ones(len(rates))]))
    return np.take_along_axis(weights, levels, axis=1).sum(axis=0) + np.log(share / (1 - share))


def _against_runners_up(odds: Array, value: Array) -> Array:
    """Correct for columns that go together, as a family's surname and address do.

    Had a value no match, its runner-up would lead. So odds that runners-up often reach are worth
    little, and no lead is surer than the share of leads like it that they cannot account for.
    """
    if not len(odds):
        return odds
    starts = np.flatnonzero(np.diff(value, prepend=-1))
    lead, sizes = np.maximum.reduceat(odds, starts), np.diff(starts, append=len(odds))
    leads = odds == np.repeat(lead, sizes)
    runner_up = np.maximum.reduceat(np.where(leads, -np.inf, odds), starts)
    # An equal of the best one is a repeated record, which says nothing of strangers.
    telling = (np.add.reduceat(leads, starts) == 1) & (runner_up < lead - 1)
    first = np.sort(lead)
    second = np.sort(runner_up[telling & np.isfinite(runner_up)])
    if len(second) < _EXPECTED_ROWS:
        return np.clip(odds, shortlist.HOPELESS, -shortlist.HOPELESS)
    unmatched = min(1, (2 * np.searchsorted(first, np.median(second), "right") + 2) / len(first))
    near = [np.searchsorted(s, lead + 2) - np.searchsorted(s, lead - 2) for s in (first, second)]
    doubt = np.clip(unmatched * near[1] * len(first) / len(second) / near[0], 1e-11, 0.95)
    excess = np.repeat(np.maximum(lead - np.log(1 / doubt - 1), 0), sizes)
    return np.maximum(odds - excess, shortlist.HOPELESS)


def _contradicted(
    fields: list[Field], found: shortlist.Shortlist, levels: Array, value: Array, slot: Array
) -> Array:
    """Where few columns agree, they must outnumber those that differ.

    A digit counts twice, and so does the column that names the thing: the first, or the most
    varied. Only that one can agree alone.
    """
    variety = [field.right.once(_variety) for field in fields]
    naming = {0, int(np.argmax(variety))}
    named = (levels[list(naming)][:, value, slot] <= ALIKE).any(axis=0)
    leads = np.arange(len(found.odds)), found.odds.argmax(axis=1)
    likely = found.odds[leads] > 0
    agreeing, against = np.zeros(len(value), np.int64), np.zeros(len(value), np.int64)
    for at, (field, level) in enumerate(zip(fields, levels, strict=True)):
        ours, usual = level[value, slot], level[leads][likely]
        agreeing += ours <= ALIKE
        for kind, weight, share in (
            (NEAR_MISS, 2, 0.01),
            (DIFFERENT, 1 + (field.by_value or at in naming), 0.2),
        ):
            # What likely matches often show is how the two tables write, and contradicts nothing.
            if np.count_nonzero(usual == kind) < share * len(usual) + _EXPECTED_ROWS / 4:
                against += weight * (ours == kind)
    return ((agreeing <= against) & (agreeing < _BEYOND_DOUBT)) | ((agreeing < 2) & ~named)


def _variety(cells: Keys) -> float:
    return cells.count / max(int(cells.sizes.sum()), 1)


def _let_equal_records_win(
    fields: list[Field], found: shortlist.Shortlist, levels: Array, value: Array, slot: Array
) -> None:
    target, same = found.target[value, slot], np.ones(len(value), np.bool_)
    for field, level in zip(fields, levels[:, value, slot], strict=True):
        same &= (level == EQUAL) | (
            (field.left.of_row[value] < 0) & (field.right.of_row[target] < 0)
        )
    shortlist.add(
        found, value[same], target[same].astype(np.int64), np.ones(same.sum(), np.float32), 0, False
    )
