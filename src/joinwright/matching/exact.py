"""Columns that must be equal, which part both tables into blocks."""

import polars as pl

from joinwright.matching.decide import decide, or_null
from joinwright.matching.distinct import key_texts
from joinwright.matching.lookup import look_up
from joinwright.matching.options import Options
from joinwright.matching.reference import Reference
from joinwright.text.kernels import Array


def in_blocks(exact: list[pl.Series], reference: Reference) -> tuple[Reference, Array | None]:
    """The reference to search, and the block in it of each left row.

    Beside numbers or dates, text is read as such: a CSV's 00731 is a workbook's 731.
    """
    if not exact:
        return reference, None
    ours, theirs, rewritten = list(exact), list(reference.exact), False
    for at, (left, right) in enumerate(zip(exact, reference.exact, strict=True)):
        if _is_read_by(left, right):
            ours[at] = _written_like(left, reference.once(_exact_column, at))
        elif _is_read_by(right, left):
            theirs[at], rewritten = _written_like(right, Reference([left])), True
    if rewritten:
        reference = Reference(reference.columns, theirs, reference.table)
    return reference, reference.blocks_of(ours)


def _is_read_by(column: pl.Series, other: pl.Series) -> bool:
    return column.dtype == pl.String and (other.dtype.is_numeric() or other.dtype.is_temporal())


def _exact_column(reference: Reference, at: int) -> Reference:
    return Reference([reference.exact[at]])


def _written_like(column: pl.Series, other: Reference) -> pl.Series:
    options = Options(methods=("identity", "regex"))
    rows = decide(look_up(column, other, options), options).right(best_guess=False)
    written = other.once(_texts).gather(or_null(rows))
    return written.fill_null(key_texts(column)).alias(column.name)


def _texts(reference: Reference) -> pl.Series:
    return key_texts(reference.texts)
