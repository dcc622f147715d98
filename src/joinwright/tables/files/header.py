"""Finding the header among a file's first rows, and the table beneath it."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_high

import polars as pl

from joinwright.errors import InvalidInput
from joinwright.tables.columns import plain_name
from joinwright.tables.files.options import ReadOptions
from joinwright.tables.parts import Parts

Row = Sequence[str]

SAMPLE_ROWS = 200
_ROWS_SEARCHED = 50
_TITLE_ROWS = 4
_NUMBER = re.compile(r"[-+]?\d[\d.]*")


def find_header(rows: Sequence[Row], options: ReadOptions) -> int:
    """The header's position. `rows` must hold something."""
    if options.header_row is not None:
        at = options.header_row - 1
        if not 0 <= at < len(rows) or not _filled(rows[at]):
            raise InvalidInput(
                f"row {options.header_row} is empty, so it is not the header. "
                f"{options.flag}header-row counts from 1, and counts empty rows too."
            )
        return at
    used = [at for at, row in enumerate(rows) if _filled(row)]
    by_shape = _first_wide_row(rows, used)
    if not options.expected or holds(rows[by_shape], options.expected):
        return by_shape
    named = (at for at in used[:_ROWS_SEARCHED] if holds(rows[at], options.expected))
    at = next(named, by_shape)
    return by_shape if _is_inside_a_table(rows, at) else at


def holds(row: Row, names: Sequence[str]) -> bool:
    return set(map(plain_name, names)) <= set(map(plain_name, row))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_empty(rows: Sequence[Row]) -> bool:
    return not any(map(_filled, rows))


def table_under(header: Row, at: int, body: Parts) -> Parts:
    """`body` under its names. A column with no name is dropped if empty, else numbered."""
    names = [name.strip() for name in header]
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            first, second, *_ = (number for number, n in enumerate(names, 1) if n == name)
            raise InvalidInput(
                f"the header in row {at + 1} names both column {first} and column {second} "
                f"{name[:100]!r}. Rename one of them."
            )
    taken = set(names)
    for part in body if "" in taken else ():
        for place, column in enumerate(part):
            if not names[place] and not _blank(column).all():
                names[place] = f"column_{place + 1}"
                while names[place] in taken:
                    names[place] += "_"
    return body.map(
        lambda part: pl.DataFrame([c.alias(n) for c, n in zip(part, names, strict=True) if n])
    )


def without_empty_rows(table: pl.DataFrame) -> pl.DataFrame:
    # Each column is read only where all before it were blank, which is seldom.
    first, *others = table.get_columns()
    empty = _blank(first).arg_true()
    for column in others:
        if empty.is_empty():
            break
        empty = empty.filter(_blank(column.gather(empty)))
    if empty.is_empty():
        return table
    return table.filter(pl.repeat(True, table.height, eager=True).scatter(empty, False))


def describe_skipped(above: Sequence[Row], empty_rows: int) -> list[str]:
    notes = []
    if titles := [row for row in above if _filled(row)]:
        first = " ".join(" ".join(titles[0]).split())[:40]
        notes.append(
            f"took row {len(above) + 1} as the header, and skipped {_rows(len(titles))} "
            f"above it, starting {first!r}"
        )
    if empty_rows:
        notes.append(f"skipped {_rows(empty_rows)} with nothing in any cell")
    return notes


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _blank(column: pl.Series) -> pl.Series:
    cells = column.alias("")  # Polars takes a name such as "^a$" for a pattern.
    if cells.dtype != pl.String:
        return cells.is_null()
    # White space sorts before "!" or after "~", and comparing is far faster than stripping.
    if not ((cells < "!") | (cells >= "\x80")).any():
        return cells.is_null()
    return (cells.str.strip_chars_start() == "").fill_null(True)


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _first_wide_row(rows: Sequence[Row], used: list[int]) -> int:
    """Titles fill a cell or two. A header fills most of the width that the data does."""
    usual = _usual_width([rows[at] for at in used])
    for at in used:
        width = _filled(rows[at])
        # pandas and R leave the first name out, above their row labels.
        if width + (not rows[at][0].strip()) > usual / 2 and not _is_a_preamble(rows, at, usual):
            # Numbers right below a few names are data, in a row with too many cells.
            is_data = at > 0 and _filled(rows[at - 1]) > 1 and any(map(is_number, rows[at]))
            return at - 1 if is_data or (at == 1 and _is_only_names(rows[0])) else at
    return used[0]


def _is_only_names(row: Row) -> bool:
    """A title's commas have a space after them, and a spreadsheet pads it with empty cells."""
    return len(row) > 1 and all(cell[:1].isalpha() for cell in row)


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(map(_filled, rows))
    commonest = max(widths, key=lambda width: (widths[width], width))
    # Where most rows have gaps, the header itself is the best sign, if it has no cell too many.
    length = median_high(map(len, rows))
    return max([commonest, *(_filled(row) for row in rows[:_TITLE_ROWS] if len(row) <= length)])


def _is_a_preamble(rows: Sequence[Row], at: int, usual: int) -> bool:
    """A few rows such as "Exported, 4 March", then an empty one, then a row wider than they are."""
    nearby = rows[at : at + 10]
    closed = next((step for step, row in enumerate(nearby) if not _filled(row)), 0)
    following = next((row for row in nearby[closed:] if _filled(row)), ())
    return closed > 0 and max(map(_reach, nearby[:closed])) < _filled(following) >= usual


def _reach(row: Row) -> int:
    return max(number for number, cell in enumerate(row, 1) if cell.strip())


def _is_inside_a_table(rows: Sequence[Row], at: int) -> bool:
    """A data row can hold a column's name by chance. It has more rows like it just above."""
    width = _filled(rows[at])
    above = rows[max(at - 2, 0) : at]
    return len(above) == 2 and all(
        _filled(row) >= width and not row[0].startswith("#") for row in above
    )
