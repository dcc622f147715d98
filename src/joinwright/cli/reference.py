"""`joinwright reference`."""

from typing import Annotated

from typer import Argument, Option

from joinwright.cli.output import Writing
from joinwright.errors import InvalidInput


def reference(
    table: Annotated[str, Argument(help="countries, currencies, states_us_ca, and so on.")],
    *,
    column: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Write only this column. Repeat it for several."),
    ] = None,
    writing: Writing,
) -> None:
    """Write one of the shipped reference tables, with its usual spellings, to join to."""
    import polars as pl

    from joinwright.knowledge import TABLES
    from joinwright.tables.columns import find_column

    if table not in TABLES:
        raise InvalidInput(f"There is no table {table!r}. Choose one of: {', '.join(TABLES)}.")
    writing.check()
    rows = TABLES[table].rows().select(pl.all().list.first())
    names = [find_column(rows.columns, name, table) for name in column or rows.columns]
    writing.write(rows.select(list(dict.fromkeys(names))))
