"""Reading one sheet of an Excel workbook. Numbers and dates keep their type."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from joinwright.errors import InvalidInput
from joinwright.tables.columns import fitting_names
from joinwright.tables.files.header import (
    SAMPLE_ROWS,
    describe_skipped,
    find_header,
    is_empty,
    table_under,
    without_empty_rows,
)
from joinwright.tables.files.limits import MAX_UNPACKED_WORKBOOK, check_shape
from joinwright.tables.files.options import ReadOptions
from joinwright.tables.objects import cell_text, series_from_objects
from joinwright.tables.parts import Parts

_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]{1,3})(\d{1,7})"[^>]{0,200}(?<!/)>')


def read_workbook(data: bytes, options: ReadOptions) -> tuple[Parts, list[str]]:
    try:
        _check_size(data)
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), options)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InvalidInput(
            "it is cut off, damaged, locked by a password or not an .xlsx workbook. Save it again "
            "from Excel with no password, or give it the extension of its real format."
        ) from None
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    sampled = SAMPLE_ROWS + max(options.header_row or 0, _first_filled(sheet) or 0)
    sample = [[cell_text(_plain(cell)) or "" for cell in row] for row in islice(rows, sampled)]
    at = find_header(sample, options)
    body = pl.DataFrame(
        {
            str(column): _column([row[column] for row in islice(rows, at + 1, None)])
            for column in range(len(rows[at]))
        }
    )
    table = table_under(sample[at], at, Parts.of(without_empty_rows(body)))
    return table, describe_skipped(sample[:at], body.height - table.height)


def _check_size(data: bytes) -> None:
    """A sheet is loaded as a full grid, so one far-off cell can ask for all the memory there is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_WORKBOOK:
            raise InvalidInput(
                f"it unpacks to more than the limit of {MAX_UNPACKED_WORKBOOK // 2**30} GiB. "
                "Save the sheet as CSV."
            )
        for part in archive.infolist():
            if "worksheets/" not in part.filename:
                continue
            rows = cells = 0
            letters: set[bytes] = set()
            with archive.open(part) as stream:
                tail = b""
                while block := stream.read(2**22):
                    if places := _FILLED_CELL.findall(tail + block):
                        columns, numbers = zip(*places, strict=True)
                        letters.update(columns)
                        rows = max(rows, *map(int, set(numbers)))
                        cells += len(places)
                    tail = block[-256:]
            check_shape(rows, max(map(_column_number, letters), default=0), cells)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _choose_sheet(workbook: CalamineWorkbook, options: ReadOptions) -> CalamineSheet:
    listed = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
    choose = f"Choose one with {options.flag}sheet."
    if options.sheet is not None:
        every_name = [sheet.name for sheet in listed]
        names = fitting_names(every_name, options.sheet)
        if not names:
            raise InvalidInput(
                f"it has no sheet {options.sheet!r}, only {_listed(every_name)}. {choose}"
            )
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    filled = [sheet for sheet in sheets if _first_filled(sheet) is not None]
    if len(filled) > 1:
        found = _listed([sheet.name for sheet in filled])
        raise InvalidInput(f"it has {len(filled)} sheets with data: {found}. {choose}")
    if not filled:
        raise InvalidInput(
            f"there is no data in {_listed(names)}. A table needs at least a row of column names."
        )
    return filled[0]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names))


def _first_filled(sheet: CalamineSheet) -> int | None:
    rows = sheet.iter_rows() if sheet.height else ()
    return next((at for at, row in enumerate(rows) if not is_empty([list(map(str, row))])), None)


def _plain(cell: Any) -> Any:
    if type(cell) is float:  # Excel stores whole numbers as floats too.
        return int(cell) if cell.is_integer() and abs(cell) <= 2**53 else cell
    if type(cell) is timedelta:
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        sign = "-" if cell < timedelta() else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(
            ".000"
        )
    return cell.value if type(cell) is CellError else cell


def _column(cells: list[Any]) -> pl.Series:
    cells = [cell if type(cell) is str else _plain(cell) for cell in cells]
    if set(map(type, cells)) - {type(None)} == {date, datetime}:  # Midnights arrive as dates.
        cells = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
    return series_from_objects(cells)
