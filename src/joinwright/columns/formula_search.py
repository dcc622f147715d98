"""Finding which columns a rule should read, and learning it from the filled rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from joinwright.columns.affinity import Affinity
from joinwright.columns.formulas import (
    FEWEST_ROWS,
    LONGEST,
    TRIED_ROWS,
    Formula,
    outlines,
    side_by_side,
)
from joinwright.columns.options import Options
from joinwright.columns.sheet import Column
from joinwright.errors import NoRuleFound
from joinwright.rules import Rule, learn_rule
from joinwright.rules.operators.logic import When
from joinwright.rules.operators.text import Lookup
from joinwright.rules.rule import branches
from joinwright.rules.tree import walk

_EXAMPLES = 300
_MOST_SOURCES = 4
_MOST_TOLD = 12
_FEW_EXAMPLES = 25
_LONG_RULE = 8
_LONG_TABLE = 8
_FOLDS = 3
_AS_GOOD = 0.2


def find_formula(target: Column, near: Affinity, options: Options, eager: bool) -> Formula | None:
    """The simplest rule among those that fit the most rows. `eager` tries unlikely sources too."""
    if len(target.filled) < FEWEST_ROWS or len(target.values) < 2:
        return None
    found: list[Formula] = []
    for sources in _choices(target, near, options, eager, found):
        formula = _formula(sources, target, options)
        if formula and len(sources) > 1 and (read := _columns_read(formula)) != sources:
            formula = (read and _formula(read, target, options)) or formula
        found += [formula] if formula else []
        if formula and formula.right == formula.tried.height > _FEW_EXAMPLES:
            break
    if not found:
        return None
    best, *others = sorted(found, key=_cost)
    rivals = (other for other in others if _cost(other) < _cost(best) + _AS_GOOD)
    return replace(best, second_opinions=tuple(rivals))


def with_second_opinions(formula: Formula, options: Options) -> Formula:
    """Branches may fit a few rows by luck. Rules learned from two thirds of them will tell.

    A single program is spared: a rule that saw fewer rows only misses what the others showed.
    """
    examples = _examples(formula.sources, formula.target).unique(maintain_order=True)
    chooses = any(isinstance(branch, When) for branch in branches(formula.rule.program)[:-1])
    if examples.height > _FEW_EXAMPLES or _length(formula.rule) < _LONG_RULE or not chooses:
        return formula
    inputs = formula.inputs(np.arange(len(formula.target.codes))[:TRIED_ROWS])
    fold = pl.int_range(pl.len()) % _FOLDS
    others, lucky = [], []
    for out in range(_FOLDS):
        shown = examples.filter(fold != out)
        if rule := _rule(shown, inputs, options):
            others.append(Formula(formula.sources, formula.target, rule))
            lucky += _missed(others[-1], formula, outlines(shown[:, :-1]))
    return replace(formula, second_opinions=(*formula.second_opinions, *others), lucky=tuple(lucky))


def _missed(other: Formula, formula: Formula, kinds_shown: pl.Series) -> list[int]:
    """The filled rows that only `other` gets wrong, though it was shown rows of their kind."""
    wrong = ~other.tried["right"] & other.tried["output"].is_not_null()
    rows = formula.tried.filter(wrong, "right")["row"]
    kinds = formula.outlines(rows.to_numpy())
    return rows.filter(kinds.is_in(kinds_shown.implode())).to_list()


def _cost(formula: Formula) -> float:
    """In rows: a longer rule must earn its length, or it has only learned a mistake by heart."""
    rule = formula.rule
    return formula.wrong / 2 - formula.right + _length(rule) / 12 + _learned_by_heart(rule)


def _length(rule: Rule) -> int:
    return sum(1 for _ in walk(rule.program))


def _learned_by_heart(rule: Rule) -> int:
    """The entries of its lookups, other than those in the reference tables."""
    lookups = (node for node in walk(rule.program) if isinstance(node, Lookup))
    return sum(len(lookup.table) for lookup in lookups if not lookup.name)


def _choices(
    target: Column, near: Affinity, options: Options, eager: bool, found: list[Formula]
) -> Iterator[tuple[Column, ...]]:
    """The sources that are worth a thorough search, which is slow where it finds nothing."""
    tried: set[tuple[Column, ...]] = {()}

    def new(choices: Iterable[Sequence[Column]]) -> list[tuple[Column, ...]]:
        in_order = (tuple(sorted(choice, key=lambda column: column.place)) for choice in choices)
        return [choice for choice in dict.fromkeys(in_order) if choice not in tried]

    text, ranked = near.by_text, near.ranked
    by_text = new([*([column] for column in text[:3]), text[:_MOST_SOURCES]])
    promising = [s for s in by_text if _rule(_examples(s, target), None, options, quick=True)]
    for sources in new([*promising, *near.by_number]):
        tried.add(sources)
        yield sources
    if eager:
        widest = ranked[: _MOST_TOLD if options.told else _MOST_SOURCES]
        for sources in new([ranked[:1], *by_text, widest, *([column] for column in ranked[1:4])]):
            if not any(formula.right >= 0.9 * formula.tried.height for formula in found):
                yield sources


def _formula(sources: tuple[Column, ...], target: Column, options: Options) -> Formula | None:
    if not any(source.is_text for source in sources):
        options = replace(options, decimal=".")
    examples = _examples(sources, target)
    unlabelled = np.concatenate([target.empty[:TRIED_ROWS], target.filled[_EXAMPLES:TRIED_ROWS]])
    inputs = side_by_side(sources, unlabelled) if len(unlabelled) else None
    rules = [_rule(examples, inputs, options)]
    if rules[0] and _learned_by_heart(rules[0]) > _LONG_TABLE:
        # Where no input comes twice, there is nothing to look up.
        for name in examples.columns[:-1]:
            examples = examples.unique(name, keep="first", maintain_order=True)
        rules.append(_rule(examples, None, options))
    formulas = (Formula(sources, target, rule) for rule in rules if rule)
    return min(filter(_is_sound, formulas), key=_cost, default=None)


def _is_sound(formula: Formula) -> bool:
    """The row that a lookup's entry was copied from does not bear it out."""
    entries = _learned_by_heart(formula.rule)
    return formula.is_borne_out() and formula.right - entries >= max(entries, FEWEST_ROWS)


def _examples(sources: tuple[Column, ...], target: Column) -> pl.DataFrame:
    return (
        side_by_side((*sources, target), target.filled[:TRIED_ROWS])
        .filter(pl.max_horizontal(pl.all().str.len_chars()) <= LONGEST)
        .filter(pl.any_horizontal(pl.nth(range(len(sources))).is_not_null()))
        .head(_EXAMPLES)
    )


def _rule(
    examples: pl.DataFrame, inputs: pl.DataFrame | None, options: Options, quick: bool = False
) -> Rule | None:
    if examples.height < 2:
        return None
    try:
        return learn_rule(
            examples, inputs, day_first=options.day_first, decimal=options.decimal, quick=quick
        )
    except NoRuleFound:
        return None


def _columns_read(formula: Formula) -> tuple[Column, ...]:
    """The sources that change the outputs when their cells move down a row."""
    inputs = formula.inputs(formula.target.filled[:100])
    outputs = formula.rule.apply(inputs)
    moved = np.roll(np.arange(inputs.height), 1)
    return tuple(
        source
        for source, cells in zip(formula.sources, inputs, strict=True)
        if not formula.rule.apply(inputs.with_columns(cells.gather(moved))).equals(outputs)
    )
