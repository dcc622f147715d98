"""Fill a column's empty cells from its filled ones."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import polars as pl

from joinwright.columns.cells import put_cells
from joinwright.columns.filling import find_values
from joinwright.columns.options import Options
from joinwright.columns.sheet import read_sheet
from joinwright.errors import InvalidInput
from joinwright.progress import note
from joinwright.tables.columns import fitting_names
from joinwright.tables.whole import as_table, column_names, with_columns
from joinwright.threads import threaded
from joinwright.verbs.replay import replaying
from joinwright.verbs.replay_fill import cells_by_recipe


@threaded
@replaying()
def fill(
    table: Any,
    column: Hashable = None,
    *,
    using: Any = None,
    indicator: str | None = None,
    min_confidence: float = 0.6,
    model: Any = "auto",
    day_first: bool | None = None,
    decimal: str | None = None,
    recipe: Any = None,
    threads: int | None = None,
) -> Any:
    """The table with the empty cells of `column` filled, and no other cell changed.

    The filled rows are the examples, and a few of them may be wrong. A value comes from a
    dependency (the postcode settles the city), from a rule (the login is made from the name), or
    from the transformer if it gets the filled rows right. A cell that none of them settles with
    `min_confidence` stays empty. `NoRuleFound` is raised unless three filled rows bear one out.

    `using` names the columns to read; else they are found. `indicator` names a new column that is
    true where a cell was filled. `model` is "auto", "rules", "transformer" or a checkpoint.
    `day_first` and `decimal` say how dates and numbers are written, where the values do not.
    `recipe` is a `Recipe` or its path: its rule fills without learning, and needs no filled row.

    >>> staff = pl.DataFrame({
    ...     "name": ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Tony Hoare", None],
    ...     "login": ["a.lovelace", "a.turing", "g.hopper", None, None],
    ... })
    >>> fill(staff, "login", indicator="filled").rows()[2:]
    [('Grace Hopper', 'g.hopper', False), ('Tony Hoare', 't.hoare', True), (None, None, False)]
    """
    table = as_table(table)
    options = Options(min_confidence, using is not None, day_first, decimal)
    _check_indicator(table, indicator)
    if model not in ("auto", "rules", "transformer"):
        from joinwright.transformer import load_predictor

        model = load_predictor(model)
    if column is None:
        raise InvalidInput("`column` is None. Name the column to fill.")
    sheet, target = read_sheet(table, column, using)
    assert target

    if recipe:
        cells = cells_by_recipe(recipe, sheet, target, using, options, model)
    else:
        cells = find_values(sheet, target, options, model).cells
    rows = sheet.origin[cells["row"].to_numpy()]
    table, written = put_cells(table, column, rows, cells["expected"])
    note(f"Filled {len(written):,} of the {len(target.empty):,} empty cells in {target.name}")
    if indicator is None:
        return table
    return with_columns(table, pl.DataFrame({indicator: np.isin(np.arange(len(table)), written)}))


def _check_indicator(table: Any, indicator: object) -> None:
    if indicator is None:
        return
    if not isinstance(indicator, str) or not indicator.strip():
        raise InvalidInput(
            f"indicator is the name of a new column, such as 'filled', not {indicator!r}."
        )
    if taken := fitting_names(column_names(table), indicator):
        raise InvalidInput(
            f"The table already has a column {taken[0]!r}. Give the indicator another name."
        )
