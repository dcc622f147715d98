"""`joinwright group`."""

from typing import Annotated

from typer import Option

import joinwright as jw
from joinwright.cli.inputs import Reading, read_columns
from joinwright.cli.option_groups import given
from joinwright.cli.options import Notation, Table
from joinwright.cli.output import Writing, counted
from joinwright.progress import note, step


def group(
    file: Table,
    *,
    column: Annotated[str, Option(metavar="NAME", help="The column whose spellings to group.")],
    min_confidence: Annotated[
        float | None,
        Option(min=0, max=1, metavar="0..1", help="Leave a value alone below this probability."),
    ] = None,
    notation: Notation,
    reading: Reading,
    writing: Writing,
) -> None:
    """Add each row's group, the group's canonical spelling, and the confidence in that."""
    from joinwright.tables.whole import assemble

    writing.check(file)
    table, (name,) = read_columns(file, reading, [column])
    step("Grouping", 0, 0)
    found = jw.group(table[name], **given(notation, min_confidence=min_confidence))
    writing.write(assemble(table, None, None, None, found.drop("value"), "_new"))
    grouped = found.drop_nulls("group")
    spellings, groups = grouped["value"].n_unique(), grouped["group"].n_unique()
    note(f"{counted(spellings, 'spelling')} in {counted(groups, 'group')}")
