"""`joinwright fill`."""

from typing import Annotated

from typer import Option

import joinwright as jw
from joinwright.cli.inputs import Reading, read_columns
from joinwright.cli.option_groups import given
from joinwright.cli.options import Model, Notation, Table, Using
from joinwright.cli.output import Writing
from joinwright.cli.recipes import Replaying, columns


def fill(
    file: Table,
    *,
    column: Annotated[
        str | None, Option("--column", metavar="COLUMN", help="The column to fill.")
    ] = None,
    using: Using = None,
    indicator: Annotated[
        str | None, Option(metavar="COLUMN", help="A new column: true where a cell was filled.")
    ] = None,
    min_confidence: Annotated[
        float | None,
        Option(min=0, max=1, metavar="0..1", help="Leave a cell empty below this probability."),
    ] = None,
    model: Model = None,
    replaying: Replaying,
    notation: Notation,
    reading: Reading,
    writing: Writing,
) -> None:
    """Fill a column's empty cells the way its filled cells show.

    Without --using, the columns that it depends on are found.
    """
    writing.check(file, replaying.recipe)
    recipe = replaying.load()
    target = [column] if column else columns(recipe, "column")
    if not target:
        raise jw.InvalidInput("Name the column to fill with --column.")
    using = using or columns(recipe, "using")
    table, (name, *sources) = read_columns(file, reading, [*target, *using])
    options = given(notation, min_confidence=min_confidence, model=model)
    arguments = given(using=sources or None, indicator=indicator, recipe=recipe)
    filled = jw.fill(table, name, **options, **arguments)
    replaying.keep(recipe, column=name, **options)

    from joinwright.tables.frames import as_text

    writing.write(filled, as_text(filled[name]).str.strip_chars().fill_null("") == "")
