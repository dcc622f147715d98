"""`joinwright match`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import joinwright as jw
from joinwright.cli.inputs import (
    ExamplesReading,
    LeftReading,
    Reading,
    RightReading,
    read_columns,
    read_examples,
)
from joinwright.cli.models import Models
from joinwright.cli.option_groups import given
from joinwright.cli.options import Answering, Keys, Matching, Notation
from joinwright.cli.output import Writing
from joinwright.cli.recipes import Replaying
from joinwright.progress import note, step
from joinwright.tables.files.options import display_name

if TYPE_CHECKING:
    import polars as pl


def match(
    values: Annotated[Path, Argument(help="The values to look up; - is standard input.")],
    targets: Annotated[Path, Argument(help="The file to look them up in.")],
    *,
    keys: Keys,
    examples: Annotated[
        Path | None, Option(metavar="FILE", help="Values, then the target of each.")
    ] = None,
    replaying: Replaying,
    matching: Matching,
    answering: Answering,
    notation: Notation,
    models: Models,
    reading: Reading,
    left_reading: LeftReading,
    right_reading: RightReading,
    examples_reading: ExamplesReading,
    writing: Writing,
) -> None:
    """Find each value's counterpart in another file, with a confidence and a status.

    A file of one column needs no --on.
    To aim a reading option at one file, say --left-sheet, --right-encoding and so on.
    """
    writing.check(values, targets, examples, models.aliases, replaying.recipe)
    recipe = replaying.load(examples, **given(notation))
    left_on, right_on = keys.by_side(recipe)
    options = given(answering, notation, **matching.arguments(), **models.arguments())
    left = _read_key(values, left_reading.over(reading), left_on, "--left-")
    right = _read_key(targets, right_reading.over(reading), right_on, "--right-")
    pairs = None
    if examples:
        pairs, _ = read_examples(examples, examples_reading, left.to_frame(), right.name)

    step("Matching", 0, 0)
    found = jw.match(left, right, **options, **given(examples=pairs, recipe=recipe))
    replaying.keep(recipe, left_on=[left.name], right_on=[right.name], **options)

    from joinwright.tables.parts import Parts

    writing.write_matches(Parts.of(found), "status", "method")


def _read_key(path: Path, reading: Reading, wanted: list[str], flag: str) -> "pl.Series":
    if len(wanted) > 1:
        raise jw.InvalidInput("match compares one column with one. For several, use join.")
    table, names = read_columns(path, reading, wanted, flag)
    if not names and table.width > 1:
        raise jw.InvalidInput(
            f"{display_name(path)} has {table.width} columns: "
            f"{', '.join(map(repr, table.columns[:10]))}. Choose one with {flag}on."
        )
    if not names:
        note(f"{display_name(path)}: took {table.columns[0]!r:.80} as the header, not as a value")
    return table[(names or table.columns)[0]]
