"""Columns that must be equal, which part both tables into blocks."""

import polars as pl

from joinwright.matching.decide import decide, or_null
from joinwright.matching.distinct import key_texts
from joinwright.matching.lookup import look_up
from joinwright.matching.options import Options
from joinwright.matching.reference import Reference
from joinwright.text.kernels import Array

BY_VALUE = Options(methods=("identity", "regex"))


def in_blocks(exact: list[pl.Series], reference: Reference) -> tuple[Reference, Array | None]:
    """The reference to search, and the block in it of each left row.

    Beside numbers or dates, text is read as such: a CSV's 00731 is a workbook's 731.
    """
    if not exact:
        return reference, None
    ours, theirs, rewritten = list(exact), list(reference.exact), False
    for at, (left, right) in enumerate(zip(exact, reference.exact, strict=True)):
        if is_read_by(left.dtype, right.dtype):
            ours[at] = _written_like(left, reference.once(_exact_column, at))
        elif is_read_by(right.dtype, left.dtype):
            theirs[at], rewritten = _written_like(right, Reference([left])), True
    if rewritten:
        reference = Reference(reference.columns, theirs, reference.table)
    return reference, reference.blocks_of(ours)


def is_read_by(column: pl.DataType, other: pl.DataType) -> bool:
    return column == pl.String and (other.is_numeric() or other.is_temporal())


def _exact_column(reference: Reference, at: int) -> Reference:
    return Reference([reference.exact[at]])


def _written_like(column: pl.Series, other: Reference) -> pl.Series:
    rows = decide(look_up(column, other, BY_VALUE), BY_VALUE).right(best_guess=False)
    written = other.once(_texts).gather(or_null(rows))
    return written.fill_null(key_texts(column)).alias(column.name)


def _texts(reference: Reference) -> pl.Series:
    return key_texts(reference.texts)
