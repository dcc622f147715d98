"""Keeping text in a CSV file from running as a formula when a spreadsheet opens it."""

import polars as pl

from joinwright.threads import in_parallel

# A sign alone is not enough: -5, +44 (0) 20 7946 0000 and @ada are data.
_RUNS = r"^(?:=|[-+@](?s:.*)(?:[A-Za-z][\w.]*\(|\|))"


def defuse_names(names: list[str]) -> tuple[list[str], int]:
    """The names with an apostrophe before each that would run, and the count of those."""
    defused, count = _defuse_column(pl.Series(names, dtype=pl.String))
    if defused.is_duplicated().any():  # "=a" beside "'=a".
        defused = "'" + defused
    return defused.to_list(), count


def defuse_cells(table: pl.DataFrame, names: list[str]) -> tuple[pl.DataFrame, int]:
    """The same for a table's cells, which come back under these names."""
    columns, counts = zip(*in_parallel(_defuse_column, table), strict=True)
    return pl.DataFrame(dict(zip(names, columns, strict=True))), sum(counts)


def _defuse_column(column: pl.Series) -> tuple[pl.Series, int]:
    if column.dtype != pl.String:
        return column, 0
    # Comparing is ten times faster than the pattern, and rules out nearly every cell.
    cells = column.alias("")
    before_letters = cells < "A"
    if not before_letters.any():
        return column, 0
    suspect = (before_letters & (cells >= "=")) | (cells < ".")
    count = int(cells.filter(suspect).str.contains(_RUNS).sum())
    return ("'" + cells).zip_with(cells.str.contains(_RUNS), cells) if count else column, count
