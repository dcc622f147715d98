"""Writing a table as an Excel workbook in which nothing is a formula or a link."""

import io
import math
from datetime import date, datetime, time
from decimal import Decimal
from typing import IO, Any

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from joinwright.errors import InvalidInput
from joinwright.progress import step
from joinwright.tables.files.atomic import scratch_folder
from joinwright.tables.files.limits import MAX_COLUMNS, MAX_EXCEL_ROWS
from joinwright.tables.objects import cell_text

MAX_CHARACTERS = 32_767
_EXACT_DIGITS = 15
# Excel's calendar is wrong before this day.
_FIRST_DAY = date(1900, 3, 1).toordinal()
_TINT = "#FFF2CC"
_NUMBER_FORMATS = {
    str: "@",
    int: "0",
    float: "General",
    bool: "General",
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
}


def write_workbook(table: pl.DataFrame, stream: IO[bytes], tinted: pl.Series | None) -> None:
    _check_limits(table)
    # Packed in memory, since a ZIP archive left open by a full disk complains when collected.
    packed = io.BytesIO()
    with scratch_folder() as scratch:
        workbook = Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        _fill(workbook, table, set() if tinted is None else set(tinted.arg_true()))
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
    stream.write(packed.getbuffer())


def _check_limits(table: pl.DataFrame) -> None:
    cure = "Write .csv or .parquet instead."
    if table.height > MAX_EXCEL_ROWS or table.width > MAX_COLUMNS:
        raise InvalidInput(
            f"Excel holds {MAX_EXCEL_ROWS:,} rows and {MAX_COLUMNS:,} columns, and the table has "
            f"more. {cure}"
        )
    texts = [column for column in table if column.dtype == pl.String]
    for column in [pl.Series("the header", table.columns), *texts]:
        for at in (column.alias("").str.len_bytes() > MAX_CHARACTERS).arg_true():
            if len(column[at].encode("utf-16-le")) > 2 * MAX_CHARACTERS:
                raise InvalidInput(
                    f"cell {at + 1} of {column.name[:100]!r} is longer than the "
                    f"{MAX_CHARACTERS:,} characters that Excel holds. {cure}"
                )


def _fill(workbook: Any, table: pl.DataFrame, tinted: set[int]) -> None:
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    plain, marked = (
        {
            kind: workbook.add_format({"num_format": number_format, **colour})
            for kind, number_format in _NUMBER_FORMATS.items()
        }
        for colour in ({}, {"bg_color": _TINT})
    )
    bold = workbook.add_format({"num_format": "@", "bold": True})
    for at, column in enumerate(table):
        longest = max(len(str(cell)) for cell in [column.name, *column.head(100)])
        sheet.set_column(at, at, min(longest, 60) + 2)
        _write_text(sheet, 0, at, column.name, bold)
    for number, row in enumerate(table.iter_rows()):
        if number % 10_000 == 0:
            step("Writing the workbook", number, table.height)
        styles = marked if number in tinted else plain
        for at, cell in enumerate(row):
            cell = cell if type(cell) is str else _storable(cell)
            if isinstance(cell, str):
                _write_text(sheet, number + 1, at, cell, styles[str])
            elif cell is not None or styles is marked:
                sheet.write(number + 1, at, cell, styles.get(type(cell), styles[float]))


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such a string into the file as XML, unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _storable(cell: Any) -> Any:
    """The cell itself where Excel can hold it exactly, and else its text."""
    if isinstance(cell, Decimal):
        return float(cell) if len(cell.as_tuple().digits) <= _EXACT_DIGITS else f"{cell:f}"
    if isinstance(cell, int):
        fits = abs(cell) < 10**_EXACT_DIGITS
    elif isinstance(cell, float):
        fits = math.isfinite(cell)
    elif isinstance(cell, date | time):
        is_early = isinstance(cell, date) and cell.toordinal() < _FIRST_DAY
        is_fine = getattr(cell, "microsecond", 0) % 1000
        fits = not (is_early or is_fine or getattr(cell, "tzinfo", None))
    else:
        fits = False
    return cell if fits else cell_text(cell)
