"""Plain dictionaries from one field of a table to another, for rules to look values up in."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from joinwright.knowledge.catalogue import TABLES, Table

_STYLES: dict[str, Callable[[str], str]] = {
    "plain": str,
    "upper": str.upper,
    "lower": str.lower,
    "bare": lambda text: text.lstrip("0+."),
}


@dataclass(frozen=True)
class Mapping:
    """A dictionary from the field `source` of a table to its field `target`.

    `style` is how outputs are written: "plain", "upper", "lower", or "bare" (without leading
    zeros, plus or dot).
    """

    table: str
    source: str
    target: str
    style: str = "plain"

    @property
    def entries(self) -> dict[str, str]:
        """Each lower-cased spelling that has just one output, with that output. Read-only."""
        return _entries(self)


def mappings(pairs: Iterable[tuple[str, str]]) -> list[Mapping]:
    """The dictionaries in which `entries[piece.lower()] == output` for every (piece, output).

    Those between more trusted fields come first. Where the outputs are only the pieces in
    another case, there are none. One pair proves little: the caller weighs the evidence.

    >>> found = mappings([("Ohio", "OH"), ("TEXAS", "TX")])[0]
    >>> found.source, found.target, found.entries["utah"]
    ('name', 'code', 'UT')
    """
    pairs = list(pairs)
    if all(piece.lower() == output.lower() for piece, output in pairs):
        return []
    found: list[Mapping] = []
    for table in TABLES.values():
        if table.hint and not any(re.search(table.hint, text) for text in pairs[0]):
            continue
        fields = _fields_by_spelling(table)
        for source in fields.get(pairs[0][0].lower(), ()):
            if all(source in fields.get(piece.lower(), ()) for piece, _ in pairs):
                found += _agreeing(table, source, pairs)
    return sorted(found, key=_distrust)


def _agreeing(table: Table, source: str, pairs: list[tuple[str, str]]) -> Iterable[Mapping]:
    rows = [_rows_by_spelling(table, source)[piece.lower()] for piece, _ in pairs]
    wanted = [output for _, output in pairs]
    for target in table.fields:
        # Two attributes are related only by accident.
        if source in table.attributes and target in table.attributes:
            continue
        cells = _cells(table, target)
        outputs = [_only_output(cells, some) for some in rows]
        for style, write in _STYLES.items():
            if [output and write(output) for output in outputs] == wanted:
                yield Mapping(table.name, source, target, style)
                break


def _distrust(mapping: Mapping) -> int:
    ends = (mapping.source, mapping.target)
    return sum(field.startswith("name_") or field in ("iso_name", "native_name") for field in ends)


def _only_output(cells: list[list[str]], rows: set[int]) -> str | None:
    """The usual spelling in these rows, if they agree on it."""
    outputs = {cells[row][0] if cells[row] else None for row in rows}
    return outputs.pop() if len(outputs) == 1 else None


@cache
def _entries(mapping: Mapping) -> dict[str, str]:
    table, write = TABLES[mapping.table], _STYLES[mapping.style]
    cells, entries = _cells(table, mapping.target), {}
    for spelling, rows in sorted(_rows_by_spelling(table, mapping.source).items()):
        if output := write(_only_output(cells, rows) or ""):
            entries[spelling] = output
    return entries


@cache
def _fields_by_spelling(table: Table) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for field in table.fields:
        for spelling in _rows_by_spelling(table, field):
            fields.setdefault(spelling, []).append(field)
    return fields


@cache
def _cells(table: Table, field: str) -> list[list[str]]:
    return [cell or [] for cell in table.rows()[field].to_list()]


@cache
def _rows_by_spelling(table: Table, field: str) -> dict[str, set[int]]:
    rows: dict[str, set[int]] = {}
    for row, cell in enumerate(_cells(table, field)):
        for spelling in cell:
            for written in (spelling, _STYLES["bare"](spelling)):
                rows.setdefault(written.lower(), set()).add(row)
    return rows
