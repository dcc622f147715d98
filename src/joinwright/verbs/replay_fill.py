"""Filling with a recipe: by its rule if it has one, and as its decisions say."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from joinwright.columns.filling import find_values, replay
from joinwright.columns.formulas import Formula, side_by_side
from joinwright.columns.options import Options
from joinwright.columns.sheet import Column, Sheet, names_in
from joinwright.errors import InvalidInput
from joinwright.progress import note
from joinwright.recipe import Recipe
from joinwright.recipe.outputs import corrected
from joinwright.tables.columns import find_column


def cells_by_recipe(
    recipe: Recipe, sheet: Sheet, target: Column, using: Any, options: Options, model: Any
) -> pl.DataFrame:
    """The `row` and `expected` of each cell to fill. A recipe with no rule keeps the one found."""
    read = columns_read(recipe, sheet, using)
    if formula := kept_formula(recipe, read, target, model):
        cells = replay(formula, options).cells
    else:
        filling = find_values(sheet, target, options, model)
        cells, found = filling.cells, filling.formula
        read = read or (found.sources if found else ())
        if found and not recipe.rule:
            keep_rule(recipe, found)
    return _as_decided(recipe, cells, read, target) if recipe.verdicts else cells


def columns_read(recipe: Recipe, sheet: Sheet, using: Any) -> tuple[Column, ...]:
    names = [column.name for column in sheet.columns]
    sources, kept = _names(using), _names(recipe.options.get("using"))
    # The rule reads its columns in the order in which it learned them.
    sources = kept if sorted(sources) == sorted(kept) else sources
    return tuple(sheet[find_column(names, name)] for name in sources)


def kept_formula(
    recipe: Recipe, read: tuple[Column, ...], target: Column, model: Any
) -> Formula | None:
    if not recipe.rule or recipe.backwards or model not in ("auto", "rules"):
        return None
    if len(read) != recipe.rule.columns:
        raise InvalidInput(
            f"The recipe's rule reads {recipe.rule.columns} column(s). Name them with `using`."
        )
    formula = Formula(read, target, recipe.rule)
    note(str(formula))
    return formula


def _names(using: Any) -> list[str]:
    return [str(name) for name in names_in(using) if name is not None]


def keep_rule(recipe: Recipe, formula: Formula) -> None:
    rows, alone = formula.target.empty, replace(formula, second_opinions=())
    if formula.lucky or alone.expect(rows).height > formula.expect(rows).height:
        note("The rule is not kept, since other rules fit the filled rows too. Fill in a few more.")
        return
    recipe.rule, recipe.backwards = formula.rule, False
    using = [source.name for source in formula.sources]
    recipe.options |= {"column": formula.target.name, "using": using}


def _as_decided(
    recipe: Recipe, cells: pl.DataFrame, read: tuple[Column, ...], target: Column
) -> pl.DataFrame:
    if not read:
        raise InvalidInput("Name the columns that the recipe's decisions speak of with `using`.")
    empty = pl.DataFrame({"row": target.empty.astype(np.int64)})
    answers = empty.join(cells, on="row", how="left", maintain_order="left").select(
        output="expected", confidence="confidence", method=pl.lit(None, pl.String)
    )
    outputs = corrected(recipe, side_by_side(read, target.empty), answers)["output"]
    return empty.with_columns(expected=outputs).drop_nulls()
