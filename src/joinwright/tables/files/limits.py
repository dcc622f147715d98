"""The sizes that bound a reader's memory."""

from joinwright.errors import InvalidInput

PART_BYTES = 2**23
#: A table that takes more memory than this is streamed, by the commands that can.
KEPT_BYTES = 2**28

# Past these, a small file would need far more memory than it holds data.
MAX_COLUMNS = 16_384
MAX_EMPTY_CELLS = 20_000_000
MAX_UNPACKED_WORKBOOK = 2**30
MAX_ROW_BYTES = 2**28

#: Below the header.
MAX_EXCEL_ROWS = 1_048_575


def check_shape(rows: int, columns: int, cells_held: int) -> None:
    """`cells_held` is at least the number of cells that the file spells out."""
    if columns > MAX_COLUMNS:
        raise InvalidInput(
            f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Keep only the columns that you need."
        )
    if rows * columns - cells_held > MAX_EMPTY_CELLS:
        raise InvalidInput(
            f"it spans {rows:,} rows by {columns:,} columns, and leaves out more than the limit "
            f"of {MAX_EMPTY_CELLS:,} cells. Delete stray cells and unused rows and columns."
        )
