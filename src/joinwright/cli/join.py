"""`joinwright join`."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

import joinwright as jw
from joinwright.cli.inputs import (
    ExamplesReading,
    LeftReading,
    Reading,
    RightReading,
    open_columns,
    read_columns,
    read_examples,
)
from joinwright.cli.models import Models
from joinwright.cli.option_groups import given
from joinwright.cli.options import Answering, Keys, Matching, Notation
from joinwright.cli.output import Writing
from joinwright.cli.recipes import Replaying, columns
from joinwright.progress import step
from joinwright.tables.columns import find_column

if TYPE_CHECKING:
    import polars as pl

    from joinwright.recipe import Recipe
    from joinwright.tables.parts import Parts


@dataclass(frozen=True)
class Joining:
    exact: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A column that must be equal in both.")
    ] = None
    how: Annotated[
        Literal["left", "inner", "full", "anti"] | None, Option(help="Which rows come back.")
    ] = None
    examples: Annotated[
        Path | None, Option(metavar="FILE", help="Left keys, then the right key of each.")
    ] = None
    suffix: Annotated[str | None, Option(help="Added to right names that are taken.")] = None
    prefix: Annotated[str | None, Option(help="Starts the added columns' names.")] = None

    def read(
        self,
        paths: tuple[Path, Path],
        readings: tuple[Reading, Reading, Reading],
        keys: Keys,
        recipe: "Recipe | None",
        streamed: bool = False,
    ) -> tuple["Parts", "pl.DataFrame", dict[str, Any]]:
        """The two tables, and `join`'s arguments. The third reading is the examples'."""
        left_on, right_on = keys.by_side(recipe)
        if not (left_on and right_on):
            raise jw.InvalidInput(
                "Name the key columns with --on, or with --left-on and --right-on."
            )
        exact = self.exact or columns(recipe, "exact")
        room = None if streamed else math.inf
        left, left_names = open_columns(paths[0], readings[0], [*left_on, *exact], "--left-", room)
        right, right_names = read_columns(paths[1], readings[1], [*right_on, *exact], "--right-")
        left_on, right_on = left_names[: len(left_on)], right_names[: len(right_on)]
        arguments = given(self, left_on=left_on, right_on=right_on)
        if self.examples:
            found = read_examples(self.examples, readings[2], left.select(left_on), right_on[0])
            arguments["examples"] = found[0]
        return left, right, arguments


def join(
    left: Annotated[Path, Argument(help="The file whose rows to keep; - is standard input.")],
    right: Annotated[Path, Argument(help="The file to look them up in.")],
    *,
    keys: Keys,
    joining: Joining,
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
    """Join two files whose keys are written differently.

    To aim a reading option at one file, say --left-sheet, --right-encoding and so on.
    """
    writing.check(left, right, joining.examples, models.aliases, replaying.recipe)
    recipe = replaying.load(joining.examples, **given(notation))
    options = given(answering, notation, **matching.arguments(), **models.arguments())
    readings = left_reading.over(reading), right_reading.over(reading), examples_reading
    cardinality = matching.cardinality or (recipe and recipe.options.get("cardinality"))
    ours, theirs, arguments = joining.read(
        (left, right), readings, keys, recipe, streamed=cardinality in (None, "m:1")
    )

    from joinwright.cli.streamed_join import join_in_parts
    from joinwright.tables.parts import Parts

    def join_to_right(table: "pl.DataFrame") -> "pl.DataFrame":
        step("Joining", 0, 0)
        return jw.join(table, theirs, **arguments, **options, **given(recipe=recipe))

    if ours.in_memory:
        joined = Parts.of(join_to_right(ours.whole()))
    else:
        exact = (find_column(ours.columns, n) for n in joining.exact or columns(recipe, "exact"))
        joined = join_in_parts(ours, [*arguments["left_on"], *exact], join_to_right)
    replaying.keep(recipe, **arguments, **options)
    # By position, since in a chained join the names get a suffix.
    writing.write_matches(joined, status=-3, method=-2)
