"""What a caller can say about a file, and the formats that its name can stand for."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from joinwright.errors import InvalidInput

STANDARD_STREAM = Path("-")


class Unreadable(InvalidInput):
    """It names the file that was being read, which a writer must not take for its own."""


class Format(Enum):
    CSV = "CSV"
    TSV = "TSV"
    WORKBOOK = "Excel"
    PARQUET = "Parquet"
    JSON_LINES = "JSON Lines"


FORMATS = {
    "": Format.CSV,
    ".csv": Format.CSV,
    ".txt": Format.CSV,
    ".tsv": Format.TSV,
    ".xlsx": Format.WORKBOOK,
    ".parquet": Format.PARQUET,
    ".jsonl": Format.JSON_LINES,
    ".ndjson": Format.JSON_LINES,
}


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the reader. A format ignores what does not apply to it."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    #: Columns that the caller will ask for. They settle which row is the header.
    expected: tuple[str, ...] = ()
    #: How errors spell the options: "--", or for instance "--left-".
    flag: str = "--"


def display_name(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)
