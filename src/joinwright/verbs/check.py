"""Find the cells that break what the rest of the table follows."""

from collections.abc import Hashable
from typing import Any

import polars as pl

from joinwright.columns.checking import find_suspects
from joinwright.columns.options import Options
from joinwright.columns.sheet import read_sheet
from joinwright.tables.frames import as_text, frame_like
from joinwright.tables.whole import as_table, column_names, read_column
from joinwright.threads import threaded

_SCHEMA = pl.Schema(
    {
        "row": pl.Int64(),
        "column": pl.String(),
        "value": pl.String(),
        "expected": pl.String(),
        "confidence": pl.Float64(),
        "reason": pl.String(),
    }
)


@threaded
def check(
    table: Any,
    column: Hashable | None = None,
    *,
    using: Any = None,
    min_confidence: float = 0.5,
    day_first: bool | None = None,
    decimal: str | None = None,
    threads: int | None = None,
) -> Any:
    """One row per suspect cell, in the table's order, as a table of the kind that came in.

    A cell is suspect if it breaks a dependency or a rule that the other rows follow, misspells a
    common value, strays from its column's format, or is empty where hardly any other is. The
    columns are `row` (a position, from 0), `column`, `value`, `expected` (null if unknown),
    `confidence` and `reason`. Values are given as text.

    Every column is checked unless `column` names one. `using` then names the columns that it
    depends on, which are taken to be right. `day_first` and `decimal` say how dates and numbers
    are written, where the values do not.

    >>> shops = pl.DataFrame({
    ...     "postcode": ["LS1"] * 4 + ["YO1"] * 4,
    ...     "city": ["Leeds", "Leeds", "Leds", "Leeds", "York", "York", "York", "York"],
    ... })
    >>> check(shops).drop("confidence").rows()
    [(2, 'city', 'Leds', 'Leeds', "3 of the 4 filled rows with postcode 'LS1' have 'Leeds'")]
    """
    table = as_table(table)
    options = Options(min_confidence, using is not None, day_first, decimal)
    sheet, target = read_sheet(table, column, using)
    suspects = find_suspects(sheet, target, options)

    labels = {str(name): name for name in column_names(table)}
    found = [pl.DataFrame(schema=_SCHEMA)]
    for (place,), cells in suspects.sort("column").group_by("column", maintain_order=True):
        name = sheet.columns[place].name
        rows = sheet.origin[cells["row"].to_numpy()]
        described = cells.with_columns(
            pl.col("confidence").round(3),
            row=rows,
            column=pl.lit(name),
            value=as_text(read_column(table, labels[name])).gather(rows),
        )
        found.append(described.select(_SCHEMA.names()))
    return frame_like(pl.concat(found).sort("row", maintain_order=True), table)
