"""How a delimited file is laid out: its separator and its header."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from joinwright.errors import InvalidInput
from joinwright.tables.files.header import SAMPLE_ROWS, find_header, holds, is_empty, is_number
from joinwright.tables.files.options import ReadOptions

# Rarest in ordinary text first, since the first wins a tie.
_SEPARATORS = "\t;|,"
#: Stands in for the separator of a one-column file.
NO_SEPARATOR = "\x1f"

_LINE = re.compile(r"[^\r\n]*+(?:\r{0,2}\n|\r)|[^\r\n]+")
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    separator: str
    #: The file's first rows, split at the separator.
    rows: list[list[str]]
    header_at: int
    #: Whether a space follows every separator, as in "name, city".
    spaced: bool = False

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_at]

    @property
    def is_set_apart(self) -> bool:
        """Whether the header is the first row, or follows an empty one."""
        return is_empty(self.rows[: self.header_at][-1:])

    @property
    def body(self) -> list[list[str]]:
        return [row for row in self.rows[self.header_at + 1 :] if not is_empty([row])]


def find_layout(text: str, options: ReadOptions) -> Layout:
    hint = _EXCEL_HINT.match(text)
    if hint:
        # Its line stays, as an empty row, so that rows keep their number.
        text = text[hint.end() :]
    if separator := options.separator or (hint and hint[1]):
        layout = _split(text, _checked(separator, options.flag), options)
    else:
        layouts = [_split(text, separator, options) for separator in _SEPARATORS]
        layout = max(layouts, key=lambda layout: _fit(layout, options))
        one_column = _split(text, NO_SEPARATOR, options)
        if _is_one_column(layout, one_column, options):
            return one_column
    if _is_spaced(layout):
        spaced = _split(text, layout.separator, options, skip_spaces=True)
        return replace(spaced, spaced=True)
    return layout


def records(text: str, separator: str, skip_spaces: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    lines = (line[0] for line in _LINE.finditer(text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=skip_spaces)


def _split(text: str, separator: str, options: ReadOptions, skip_spaces: bool = False) -> Layout:
    rows: list[list[str]] = []
    reader = records(text, separator, skip_spaces)
    wanted = SAMPLE_ROWS + max(options.header_row or 0, 0)
    while batch := list(islice(reader, wanted)):
        rows += batch
        if not is_empty(batch):
            return Layout(separator, rows, find_header(rows, options))
    raise InvalidInput("it is empty. A table needs at least a row of column names.")


def _checked(separator: str, flag: str) -> str:
    separator = "\t" if separator.lower() in ("tab", "\\t") else separator
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise InvalidInput(
            f"{separator!r} cannot be a separator. "
            f"Give {flag}separator one ASCII character, such as ';', or the word tab."
        )
    return separator


def _fit(layout: Layout, options: ReadOptions) -> tuple[int, ...]:
    width, body = len(layout.header), layout.body
    evenness = sum(1 if len(row) == width else -1 for row in body)
    is_tidy = evenness == len(body) and layout.is_set_apart
    return width > 1, holds(layout.header, options.expected), is_tidy, evenness, -layout.header_at


def _is_one_column(split: Layout, whole: Layout, options: ReadOptions) -> bool:
    """Whether the separator found is just part of the values, as in "Doe, Jane" or "1,50"."""
    if len(split.header) == 1:
        return True
    if options.expected:
        if holds(split.header, options.expected):
            return False
        if holds(whole.header, options.expected):
            return True
    if split.header_at <= whole.header_at:
        return False
    # The first line is either a title above a table, or the one column's name.
    body = split.body
    if all(map(is_number, split.header)) or sum(len(row) == 1 for row in body) > len(body) / 5:
        return True
    is_prose = any(cell.startswith(" ") for cell in split.header)
    return not split.is_set_apart and (is_prose or not body)


def _is_spaced(layout: Layout) -> bool:
    def share_spaced(rows: list[list[str]]) -> float:
        cells = [cell for row in rows for cell in row[1:] if cell]
        return sum(cell.startswith(" ") for cell in cells) / max(len(cells), 1)

    # Not all of the body, since a quoted cell may follow its separator directly.
    return share_spaced([layout.header]) == 1 and share_spaced(layout.body) >= 0.5
