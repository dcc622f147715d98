"""The options of the verbs. None means not given: the defaults live in the verbs."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from joinwright.cli.option_groups import given
from joinwright.cli.recipes import columns
from joinwright.errors import InvalidInput

if TYPE_CHECKING:
    from joinwright.recipe import Recipe


Table = Annotated[Path, Argument(help="The table; - is standard input.")]
Using = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="A column that it depends on. Repeat it for several."),
]
Model = Annotated[
    str | None, Option(metavar="NAME", help="auto, rules, transformer, or a checkpoint.")
]


@dataclass(frozen=True)
class Keys:
    on: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="The key column of both files. Repeat it for several."),
    ] = None
    left_on: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="The key column of the first file.")
    ] = None
    right_on: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="The key column of the second file.")
    ] = None

    def by_side(self, recipe: "Recipe | None" = None) -> tuple[list[str], list[str]]:
        if self.on and (self.left_on or self.right_on):
            raise InvalidInput("Give either --on, or --left-on and --right-on, not both.")
        return (
            self.on or self.left_on or columns(recipe, "left_on"),
            self.on or self.right_on or columns(recipe, "right_on"),
        )


@dataclass(frozen=True)
class Answering:
    """What every verb that weighs its answers takes."""

    min_confidence: Annotated[
        float | None,
        Option(min=0, max=1, metavar="0..1", help="Leave a row empty below this probability."),
    ] = None
    best_guess: Annotated[
        bool | None,
        Option("--best-guess/--no-best-guess", help="Answer every row, however unsure."),
    ] = None
    model: Model = None


@dataclass(frozen=True)
class Notation:
    day_first: Annotated[
        bool | None,
        Option("--day-first/--month-first", help="How to read 03/04/21, where nothing tells."),
    ] = None
    decimal: Annotated[
        str | None,
        Option(metavar="MARK", help="The decimal mark, '.' or ',', where nothing tells."),
    ] = None


@dataclass(frozen=True)
class Matching:
    cardinality: Annotated[
        Literal["m:1", "1:1", "1:m", "m:m"] | None,
        Option(help="How many rows of each side may share a match."),
    ] = None
    methods: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Use only these methods. Repeat it, or use commas."),
    ] = None

    def arguments(self) -> dict[str, Any]:
        names = [name.strip() for listed in self.methods or () for name in listed.split(",")]
        return given(cardinality=self.cardinality, methods=names or None)
