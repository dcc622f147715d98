"""Whole tables of any kind: reading their columns, and building results beside them."""

from collections.abc import Hashable
from typing import Any

import polars as pl

from joinwright.errors import InvalidInput
from joinwright.tables.columns import find_column
from joinwright.tables.frames import Columns, as_text, frame_like, kind_of, to_series


def is_table(data: Any) -> bool:
    return bool(kind_of(data)) and (
        isinstance(data, pl.LazyFrame) or len(getattr(data, "shape", ())) == 2
    )


def as_table(table: Any, what: str = "the table") -> Any:
    """A pandas, Polars or PyArrow table in memory. Call it first, so a lazy frame runs once."""
    if isinstance(table, pl.LazyFrame):
        return table.collect()
    if is_table(table):
        return table
    raise InvalidInput(
        f"Expected a pandas, Polars or PyArrow table as {what}, not {type(table).__name__}. "
        "Convert it first, for instance with polars.DataFrame(...)."
    )


def column_names(table: Any) -> list[Any]:
    """The labels as the table holds them: pandas allows numbers and tuples too."""
    if isinstance(table, pl.LazyFrame):
        return table.collect_schema().names()
    table = as_table(table)
    return list(table.column_names if kind_of(table) == "pyarrow" else table.columns)


def columns_of(table: Any) -> list[Any]:
    """Every column, in the table's own library."""
    table = as_table(table)
    if kind_of(table) == "pandas":
        return [column for _, column in table.items()]
    return table.get_columns() if kind_of(table) == "polars" else table.columns


def read_column(
    table: Any, name: Hashable, what: str = "the table", nested: bool = True
) -> pl.Series:
    """The column that `name` means, as `to_series` gives it. Errors call the table `what`."""
    table = as_table(table, what)
    names = column_names(table)
    found = find_column(names, name, what)
    column = table.iloc[:, names.index(found)] if kind_of(table) == "pandas" else table[found]
    return to_series(column, f"values of column {found!r}", nested).alias(str(found))


def assemble(
    left: Any,
    left_rows: pl.Series | None,
    right: Any,
    right_rows: pl.Series | None,
    extra: pl.DataFrame | Columns,
    suffix: str = "_right",
) -> Any:
    """Rows of `left`, rows of `right` and the `extra` columns, as a table of `left`'s kind.

    A null row number gives empty cells, and None for the rows means each row once, in order.
    None for `right` leaves it out. A name that is taken gets `suffix` until it is free.
    """
    left = as_table(left, "the left table")
    parts = [_take(left, left_rows, labelled=True)]
    right_names = []
    if right is not None:
        right = as_table(right, "the right table")
        right_names = column_names(right)
        same_kind = kind_of(right) == kind_of(left)
        parts.append(_take(right, right_rows) if same_kind else _moved(right, right_rows, left))
    if extra_names := extra.columns if isinstance(extra, pl.DataFrame) else list(extra):
        parts.append(frame_like(extra, left))
    return _side_by_side(parts, free_names(column_names(left), right_names, extra_names, suffix))


def with_columns(table: Any, columns: pl.DataFrame) -> Any:
    """A copy of the table in which `columns` replace their namesakes, or else come last."""
    table = as_table(table)
    if kind_of(table) == "polars":
        return table.with_columns(columns)
    labels = [str(name) for name in column_names(table)]
    added = frame_like(columns, table)
    if kind_of(table) == "pyarrow":
        for name, column in zip(columns.columns, added.columns, strict=True):
            if name in labels:
                table = table.set_column(labels.index(name), name, column)
            else:
                table = table.append_column(name, column)
        return table
    table = table.copy()
    for name in columns.columns:
        if name in labels:
            table.isetitem(labels.index(name), added[name].array)
        else:
            table[name] = added[name].array
    return table


def _take(table: Any, rows: pl.Series | None, labelled: bool = False) -> Any:
    """A pandas table can be written to, so it never shares the memory of the one given."""
    kind = kind_of(table)
    if rows is None:
        return table.copy() if kind == "pandas" else table
    rows = rows.cast(pl.Int64)
    if kind == "pandas":
        from joinwright.tables.pandas_columns import take_rows

        return take_rows(table, rows, labelled)
    if kind == "pyarrow":
        return table.take(rows.to_arrow())
    return table.select(pl.all().gather(rows))


def _moved(table: Any, rows: pl.Series | None, model: Any) -> Any:
    """Rows of the table in `model`'s library, with the columns named by position."""
    if kind_of(table) == "pandas":
        from joinwright.tables.pandas_columns import cells_at

        rows = pl.int_range(len(table), eager=True) if rows is None else rows
        columns = [cells_at(column, rows) for _, column in table.items()]
    else:
        columns = columns_of(_take(table, rows))
        columns = list(map(pl.Series, columns)) if kind_of(table) == "pyarrow" else columns
    if kind_of(model) == "pyarrow":  # Arrow has no type for Python objects.
        columns = [as_text(column) if column.dtype == pl.Object else column for column in columns]
    return frame_like(pl.DataFrame({str(at): column for at, column in enumerate(columns)}), model)


def _side_by_side(parts: list[Any], names: list[Any]) -> Any:
    kind = kind_of(parts[0])
    if kind == "pandas":
        from joinwright.tables.pandas_columns import side_by_side

        return side_by_side(parts, names)
    columns = [column for part in parts for column in columns_of(part)]
    if kind == "pyarrow":
        return type(parts[0]).from_arrays(columns, names=list(map(str, names)))
    return pl.DataFrame(
        [column.alias(str(name)) for column, name in zip(columns, names, strict=True)]
    )


def free_names(left: list[Any], right: list[Any], extra: list[str], suffix: str) -> list[Any]:
    """Left names never change, and the extra columns have first pick of the rest."""
    taken = set(map(str, left))

    def claim(names: list[Any]) -> list[Any]:
        clashing = taken & set(map(str, names))
        taken.update(map(str, names))
        return [suffixed(name) if str(name) in clashing else name for name in names]

    def suffixed(name: Any) -> Any:
        if not suffix:
            raise InvalidInput(
                f"The column name {name!r} is taken. Give a suffix that is not empty."
            )
        while str(name) in taken:
            is_tuple = isinstance(name, tuple)
            name = (*name[:-1], f"{name[-1]}{suffix}") if is_tuple else f"{name}{suffix}"
        taken.add(str(name))
        return name

    extra_names = claim(extra)
    return [*left, *claim(right), *extra_names]
