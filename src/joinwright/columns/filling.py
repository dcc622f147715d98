"""Values for a column's empty cells, from every relation that its filled cells bear out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from joinwright.columns.affinity import affinity
from joinwright.columns.claims import Relation, quoted, stacked
from joinwright.columns.dependencies import find_dependencies
from joinwright.columns.formula_search import find_formula, with_second_opinions
from joinwright.columns.formulas import FEWEST_ROWS, Formula
from joinwright.columns.keys import keys_of
from joinwright.columns.modelled import model_claims
from joinwright.columns.options import Options
from joinwright.columns.sheet import BLANK, Array, Column, Sheet
from joinwright.columns.spelling import misspellings
from joinwright.errors import NoRuleFound
from joinwright.progress import note, step

# A second answer this close in confidence to the best one cancels it.
MARGIN = 0.15


@dataclass(frozen=True)
class Filling:
    """The `row`, `expected` and `confidence` of each cell to fill; and the rule, to be kept."""

    cells: pl.DataFrame
    formula: Formula | None


def replay(formula: Formula, options: Options) -> Filling:
    """Fills by a rule that was learned earlier. It needs no filled cell, and learns nothing."""
    return Filling(_agreed(formula.expect(formula.target.empty), options), formula)


def find_values(sheet: Sheet, target: Column, options: Options, model: Any) -> Filling:
    """Dependencies first, a rule for the cells that they leave, and the model if no rule fits."""
    if not len(target.empty):
        return Filling(_agreed(stacked(()), options), None)
    if len(target.filled) < FEWEST_ROWS:
        raise NoRuleFound(
            f"Column {target.name!r} has {len(target.filled)} filled cells, and it takes "
            f"{FEWEST_ROWS} to bear out a rule. Fill in a few more."
        )
    step("Looking for dependencies", 0, 0)
    relations: list[Relation] = [*find_dependencies(keys_of(sheet), target, options.told)]
    found = [relation.expect(target.empty) for relation in relations]
    # A key whose only filled cell is misspelt would spread the mistake.
    misspelt = misspellings(target).filter(pl.col("confidence") > 0.7)["row"].to_numpy()
    is_sound = ~pl.col("expected").is_in(target.text(misspelt).implode())
    found = [proposed.filter(is_sound) for proposed in found]

    formula = modelled = None
    if len(_still_empty(target, found, options)):
        step("Looking for a rule", 0, 0)
        near = affinity(target, sheet.others(target))
        if model in ("auto", "rules"):
            formula = find_formula(target, near, options, eager=True)
        if formula:
            formula = with_second_opinions(formula, options)
            relations.append(formula)
            found.append(formula.expect(target.empty))
        elif model != "rules" and (sources := near.by_text if model == "auto" else near.ranked):
            rows = _still_empty(target, found, options)
            chosen = "transformer" if model == "auto" else model
            modelled = model_claims(sources[0], target, rows, chosen)
    if not relations and modelled is None:
        raise NoRuleFound(
            f"No rule or dependency gives column {target.name!r} from "
            f"{'the columns in `using`' if options.told else 'the other columns'}, as far as its "
            f"{len(target.filled):,} filled cells show. Fill in a few more, correct any that are "
            "wrong, or add the column that it depends on."
        )
    for relation in relations:
        note(str(relation))
    cells = _agreed(stacked(found if modelled is None else [*found, modelled]), options)
    if formula:
        _note_doubts(formula, cells)
    return Filling(cells, formula)


def _note_doubts(formula: Formula, cells: pl.DataFrame) -> None:
    target, variants = formula.target, formula.tried.filter("variant")
    if variants.height and cells.height < len(target.empty):
        value = quoted(target.text(variants["row"].to_numpy()[:1]))[0]
        note(
            f"{variants.height:,} filled cell(s) depart from the rule, such as {value} for "
            f"{quoted(variants['output'])[0]}. Correct any that are wrong, or lower min_confidence."
        )
    if formula.foreign_marks and len(target.values) == len(target.filled):
        taken = cells["expected"].filter(target.encode(cells["expected"]) != BLANK)
        if len(taken):
            note(
                f"No two filled cells were equal, but {len(taken):,} new value(s) repeat one of "
                f"them, such as {quoted(taken.sort())[0]}."
            )


def _still_empty(target: Column, found: list[pl.DataFrame], options: Options) -> Array:
    answered = _agreed(stacked(found), options)["row"].to_numpy()
    return target.empty[np.isin(target.empty, answered, invert=True, kind="table")]


def _agreed(proposed: pl.DataFrame, options: Options) -> pl.DataFrame:
    """For each row the best answer, unless it is too unsure or another comes close."""
    confidence, expected = pl.col("confidence"), pl.col("expected")
    answers = proposed.select("row", expected, confidence)
    close = answers.filter(confidence > confidence.max().over("row") - MARGIN)
    return (
        close.group_by("row")
        .agg(expected.min(), confidence.max(), last=expected.max())
        .filter(expected == pl.col("last"), confidence >= options.min_confidence)
        .drop("last")
    )
