"""Targets that are prepared once, for many lookups."""

from typing import Any

import polars as pl

from joinwright.errors import InvalidInput
from joinwright.matching.distinct import as_key
from joinwright.matching.lookup import warm_up
from joinwright.matching.options import Options
from joinwright.matching.records import look_up_records
from joinwright.matching.reference import Reference
from joinwright.tables.columns import find_column
from joinwright.tables.frames import kind_of, to_series
from joinwright.tables.whole import as_table, column_names, read_column
from joinwright.threads import threaded

RIGHT = "the right table"


class Index:
    """A column of targets, or a table of them, made ready for many lookups.

    It stands wherever the column or the table would, and gives the same answers. A table's index
    is built for the key columns `on` and the `exact` ones. For others, the first join builds it.
    It holds the data as it was when the index was made, and threads may share it.

    >>> from joinwright import match
    >>> vendors = Index(["Acme Corporation", "Globex"])
    >>> match(["ACME Corp."], vendors)["match"].to_list()
    ['Acme Corporation']
    """

    @threaded
    def __init__(
        self, targets: Any, on: Any = None, *, exact: Any = None, threads: int | None = None
    ) -> None:
        if isinstance(targets, Index):
            targets = targets._table if targets._is_table else targets._table.to_series()
        self._is_table = isinstance(targets, pl.LazyFrame) or len(getattr(targets, "shape", ())) > 1
        if self._is_table:
            self._table = _snapshot(as_table(targets, "the targets"))
        elif on is None and exact is None:
            column = to_series(targets, "targets")
            # Polars would go on sharing a NumPy array's numbers.
            copy = as_key(column).gather(pl.int_range(len(column), eager=True))
            self._table = copy.to_frame(column.name or "target")
        else:
            raise InvalidInput("on and exact name a table's columns. Leave them out for a column.")
        names = column_names(self._table)
        self._on = listed(on) or (names if len(names) == 1 else [])
        self._references: dict[tuple[Any, ...], Reference] = {}
        if self._on:
            reference = self._reference(self._on, listed(exact))
            if len(self._on) == 1:
                warm_up(reference)
            else:
                cells = [column.head(1) for column in reference.columns]
                blocks = reference.blocks[:1] if reference.blocks is not None else None
                look_up_records(cells, reference, Options(), blocks)

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return f"<joinwright.Index of {len(self):,} rows>"

    def __getstate__(self) -> dict[str, Any]:
        """A copy takes only the data, and its first lookup prepares that again."""
        return vars(self) | {"_references": {}}

    def _reference(self, keys: list[Any], exact: list[Any]) -> Reference:
        names = column_names(self._table)
        found = tuple(tuple(find_column(names, n, RIGHT) for n in some) for some in (keys, exact))
        if found not in self._references:
            self._references.setdefault(found, _read(self._table, keys, exact))
        return self._references[found]


def of_targets(targets: Any) -> Reference:
    """The reference for a column, or for an index of one."""
    if not isinstance(targets, Index):
        return Reference([as_key(to_series(targets, "targets"))])
    if len(targets._on) != 1:
        raise InvalidInput(
            "The targets must be one column, and this index is of a table. "
            "Name the column when you make it, as in Index(table, on='name')."
        )
    return targets._reference(targets._on, [])


def of_table(table: Any, keys: list[Any], exact: list[Any]) -> Reference:
    """The reference for some columns of a table, or of an index."""
    if isinstance(table, Index):
        return table._reference(keys, exact)
    return _read(as_table(table, RIGHT), keys, exact)


def listed(names: Any) -> list[Any]:
    return [] if names is None else list(names) if isinstance(names, list | tuple) else [names]


def read_keys(table: Any, names: list[Any], what: str) -> list[pl.Series]:
    return [as_key(read_column(table, name, what, nested=False)) for name in names]


def _read(table: Any, keys: list[Any], exact: list[Any]) -> Reference:
    return Reference(read_keys(table, keys, RIGHT), read_keys(table, exact, RIGHT), table)


def _snapshot(table: Any) -> Any:
    """In one piece, since rows are then quicker to take."""
    if kind_of(table) == "pandas":
        return table.copy()
    if kind_of(table) == "polars":
        return table.rechunk()
    return table.combine_chunks() if hasattr(table, "combine_chunks") else table
