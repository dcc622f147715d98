"""The files that a command reads, and the options that say how."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from joinwright.cli.option_groups import given
from joinwright.errors import InvalidInput
from joinwright.progress import step
from joinwright.tables.columns import find_column, fitting_names
from joinwright.tables.files.options import STANDARD_STREAM, ReadOptions, display_name

if TYPE_CHECKING:
    import polars as pl

    from joinwright.tables.parts import Parts


@dataclass(frozen=True)
class Reading:
    sheet: Annotated[str | None, Option(metavar="NAME", help="The workbook sheet.")] = None
    header_row: Annotated[
        int | None,
        Option(min=1, metavar="N", help="The row of column names, from 1."),
    ] = None
    separator: Annotated[
        str | None,
        Option(metavar="CHAR", help="The CSV separator, or 'tab'."),
    ] = None
    encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="The text encoding, such as cp1251."),
    ] = None

    def over(self, shared: "Reading") -> "Reading":
        return Reading(**given(shared, self))


LeftReading = Annotated[Reading, "left_"]
RightReading = Annotated[Reading, "right_"]
ExamplesReading = Annotated[Reading, "examples_"]


def open_columns(
    path: Path,
    reading: Reading,
    wanted: Sequence[str] = (),
    flag: str = "--",
    room: float | None = None,
) -> tuple["Parts", list[str]]:
    """A file's table in parts, and the `wanted` columns' names as that table spells them."""
    from joinwright.tables.files.reading import open_table

    if path != STANDARD_STREAM:  # A bar would garble whatever is being typed.
        step(f"Reading {path.name}", 0, 0)
    table = open_table(path, ReadOptions(**given(reading), expected=tuple(wanted), flag=flag), room)
    return table, [find_column(table.columns, name, display_name(path)) for name in wanted]


def read_columns(
    path: Path, reading: Reading, wanted: Sequence[str] = (), flag: str = "--"
) -> tuple["pl.DataFrame", list[str]]:
    """As `open_columns`, for work that needs the whole table in memory."""
    table, names = open_columns(path, reading, wanted, flag, room=math.inf)
    return table.whole(), names


def read_examples(
    path: Path, reading: Reading, inputs: "pl.DataFrame | Parts", output: str | None = None
) -> tuple[list[tuple[Any, str]], str]:
    """The (input, output) pairs in a file, and the name of its output column.

    Its columns are found by name where they are named as `inputs` and `output` are.
    Otherwise the inputs come first, and then the output.
    """
    from joinwright.tables.frames import as_text
    from joinwright.tables.parts import Parts

    inputs = inputs if isinstance(inputs, Parts) else Parts.of(inputs)
    table, _ = read_columns(path, reading, flag="--examples-")
    *names, target = _example_columns(table.columns, inputs.columns, output, display_name(path))
    values = (as_text(part.to_series()) for part in inputs)
    if not fitting_names(inputs.columns, names[0]) and any(names[0] in some for some in values):
        raise InvalidInput(
            f"{display_name(path)} starts with the example {names[0]!r}. "
            "Add a row of column names above it."
        )
    cells = [as_text(table[name]).to_list() for name in names]
    sources = cells[0] if len(cells) == 1 else zip(*cells, strict=True)
    labelled = zip(sources, as_text(table[target]), strict=True)
    pairs = [(source, answer) for source, answer in labelled if answer]
    if not pairs:
        raise InvalidInput(
            f"{display_name(path)} has no examples. Fill in column {target!r} for a few rows."
        )
    return pairs, target


def _example_columns(
    columns: list[str], inputs: list[str], output: str | None, file: str
) -> list[str]:
    fitting = [fitting_names(columns, name) for name in inputs]
    named = [names[0] for names in fitting if len(names) == 1]
    if len(named) == len(inputs):
        others = [name for name in columns if name not in named]
        if len(outputs := fitting_names(others, output) or others) == 1:
            return named + outputs
    if len(columns) == len(inputs) + 1:
        last = fitting_names(columns, output) if output else []
        return sorted(columns, key=last.__contains__)
    is_only_the_output_unknown = len(named) == len(inputs) < len(columns) and output is None
    raise InvalidInput(
        f"{file} needs {len(inputs) + 1} columns: {', '.join(map(repr, inputs))} and then the "
        f"output. It has {len(columns)}: {', '.join(map(repr, columns[:10]))}."
        + " Name the output column with --into."
        * is_only_the_output_unknown
    )


def refuse_repeats(names: list[str]) -> None:
    if len(set(names)) < len(names):
        raise InvalidInput("--column names the same column twice. Give each one once.")
