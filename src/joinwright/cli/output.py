"""Where a command's table goes, and the counts that follow it."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from joinwright.cli.session import end_progress
from joinwright.cli.terminal import ROWS_SHOWN, print_table
from joinwright.errors import InvalidInput
from joinwright.progress import note, step
from joinwright.tables.files.limits import MAX_EXCEL_ROWS
from joinwright.tables.files.options import FORMATS, STANDARD_STREAM, Format

if TYPE_CHECKING:
    import polars as pl

    from joinwright.tables.parts import Parts


@dataclass(frozen=True)
class Writing:
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .csv, .tsv, .xlsx, .parquet or .jsonl file. Else CSV goes to standard output.",
        ),
    ] = None
    overwrite: Annotated[
        bool,
        Option("--overwrite", help="Let the output replace an input."),
    ] = False
    verbatim: Annotated[
        bool,
        Option(
            "--verbatim",
            help="In CSV, put no apostrophe before cells that a spreadsheet would run.",
        ),
    ] = False

    def check(self, *inputs: Path | None) -> None:
        """Call it first, so that a mistake in the paths costs no waiting."""
        from joinwright.tables.files.writing import check_destination

        if inputs.count(STANDARD_STREAM) > 1:
            raise InvalidInput(
                "Only one file can be '-', standard input. Give a path for the rest."
            )
        check_destination(self._path, filter(None, inputs), self.overwrite)

    def write(self, table: "pl.DataFrame", needs_a_look: "pl.Series | None" = None) -> None:
        """Workbooks and terminals tint the rows that need a look."""
        if self._is_terminal:
            end_progress()
            print_table(table, needs_a_look)
        else:
            self._write_file(table, needs_a_look)

    def write_parts(
        self, table: "Parts", needs_a_look: "Callable[[pl.DataFrame], pl.Series]"
    ) -> None:
        """As `write`. All the parts are read, however few rows are shown."""
        # The reader of a pipe, such as `less`, may be using the bar's terminal.
        if self._path != STANDARD_STREAM:
            table = table.shown_as(f"Writing {self._path.name}")
        if self._is_terminal:
            # One row too many is enough to tell that there are more.
            head = table.head(ROWS_SHOWN + 1, read_all=True)
        elif FORMATS.get(self._path.suffix.lower()) == Format.WORKBOOK:
            head = table.head(MAX_EXCEL_ROWS + 1)
        else:
            return self._write_file(table, None)
        return self.write(head, needs_a_look(head))

    def write_matches(self, table: "Parts", status: str | int, method: str | int) -> None:
        """Writes the result of a match or a join, then counts its statuses and methods."""

        def is_unmatched(part: "pl.DataFrame") -> "pl.Series":
            return part[:, status] != "matched"

        table, statuses = counting(table, lambda part: part[:, status])
        table, methods = counting(table, lambda part: part[:, method].filter(~is_unmatched(part)))
        self.write_parts(table, is_unmatched)
        note(counted(statuses.total(), "row") + (f": {tally(statuses)}" if statuses else ""))
        if methods:
            note(f"Matched by: {tally(methods)}")

    @property
    def _path(self) -> Path:
        return self.output or STANDARD_STREAM

    @property
    def _is_terminal(self) -> bool:
        return self._path == STANDARD_STREAM and sys.stdout.isatty()

    def _write_file(self, table: "pl.DataFrame | Parts", tinted: "pl.Series | None") -> None:
        from joinwright.tables.files.writing import write_table

        if self._path == STANDARD_STREAM:
            end_progress()
        else:
            step(f"Writing {self._path.name}", 0, 0)
        if defused := write_table(table, self._path, verbatim=self.verbatim, tinted=tinted):
            note(
                f"Put an apostrophe before {counted(defused, 'cell')} that a spreadsheet would "
                "run as a formula. --verbatim turns this off."
            )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def counting(
    table: "Parts", labels: "Callable[[pl.DataFrame], pl.Series]"
) -> tuple["Parts", Counter[str]]:
    """The same table, and a count of its labels that holds once it has been read to its end."""
    total: Counter[str] = Counter()

    def read() -> "Iterator[pl.DataFrame]":
        so_far: Counter[str] = Counter()
        for part in table:
            so_far.update(dict(labels(part).drop_nulls().alias("").value_counts().rows()))
            yield part
        total.clear()
        total.update(so_far)

    return replace(table, read=read), total


def tally(counts: Mapping[str, int]) -> str:
    """For instance "8 matched, 2 blank", commonest first."""
    labels = sorted(counts, key=lambda label: (-counts[label], label))
    return ", ".join(f"{counts[label]:,} {label}" for label in labels)
