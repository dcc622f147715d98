"""`joinwright check`."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import joinwright as jw
from joinwright.cli.inputs import Reading, read_columns
from joinwright.cli.option_groups import given
from joinwright.cli.options import Notation, Table, Using
from joinwright.cli.output import Writing, counted, tally
from joinwright.cli.session import silence_output
from joinwright.progress import note
from joinwright.tables.files.options import STANDARD_STREAM

if TYPE_CHECKING:
    import polars as pl

FOUND_SOMETHING = 1
_SURE_ENOUGH_TO_FIX = 0.65


def check(
    file: Table,
    *,
    column: Annotated[
        str | None,
        Option("--column", metavar="COLUMN", help="The column to check. Else all are checked."),
    ] = None,
    using: Using = None,
    fix: Annotated[
        bool, Option("--fix", help="Write a corrected copy of the table to -o, not the findings.")
    ] = False,
    min_confidence: Annotated[
        float | None,
        Option(min=0, max=1, metavar="0..1", help="Report no cell below this probability."),
    ] = None,
    notation: Notation,
    reading: Reading,
    writing: Writing,
) -> None:
    """List the cells that break a rule, a dependency or a format that the other rows follow.

    The exit status is 1 if there are any, also with --fix.
    """
    if fix and not writing.output:
        raise jw.InvalidInput("--fix writes a corrected copy. Name its file with -o.")
    if using and column is None:
        raise jw.InvalidInput("--using says what one column depends on. Name it with --column.")
    writing.check(file)
    table, names = read_columns(file, reading, [] if column is None else [column, *(using or ())])
    name, *sources = names or [None]  # type: ignore[list-item]
    options = given(notation, using=sources or None, min_confidence=min_confidence)
    suspects = jw.check(table, name, **options)

    summary = f"{counted(suspects.height, 'suspect cell')} in {counted(table.height, 'row')}"
    try:
        if fix:
            _fix(table, suspects, writing)
        else:
            writing.write(suspects)
    except BrokenPipeError:
        # Under `| head`, the status must still tell that something was found.
        silence_output()
    note(summary + (f": {tally(Counter('in ' + suspects['column']))}" if suspects.height else ""))
    if suspects.height:
        raise Exit(FOUND_SOMETHING)


def _fix(table: "pl.DataFrame", suspects: "pl.DataFrame", writing: Writing) -> None:
    """Writes the copy, and lists the findings on standard output unless the copy goes there."""
    import polars as pl

    from joinwright.columns.cells import put_cells

    sure = suspects.filter(pl.col("confidence") >= _SURE_ENOUGH_TO_FIX).drop_nulls("expected")
    fixed = pl.repeat(False, suspects.height, eager=True).alias("fixed")
    for (name,), cells in sure.group_by("column"):
        table, rows = put_cells(table, name, cells["row"].to_numpy(), cells["expected"])
        fixed |= (suspects["column"] == name) & suspects["row"].is_in(rows.tolist())
    left = suspects.filter(~fixed)["row"]
    writing.write(table, pl.int_range(table.height, eager=True).is_in(left.implode()))
    if writing.output != STANDARD_STREAM:
        Writing(verbatim=writing.verbatim).write(suspects.with_columns(fixed), ~fixed)
    note(f"Fixed {counted(int(fixed.sum()), 'cell')}, and left {len(left):,} for you to decide")
