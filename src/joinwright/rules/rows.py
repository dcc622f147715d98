"""Users' examples and values, as rows of text."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import polars as pl

from joinwright.errors import InvalidInput
from joinwright.rules.task import Example, spread
from joinwright.rules.tree import Row
from joinwright.tables.frames import as_text, kind_of, to_series
from joinwright.tables.objects import text_series
from joinwright.tables.parts import Parts, sampled
from joinwright.tables.whole import columns_of, is_table

LONGEST_EXAMPLE = 10_000
WIDEST_INPUT = 50
_SAMPLE = 2_000


def read_examples(examples: Any) -> list[Example]:
    """Pairs, a dict, or a table whose last column holds the outputs."""
    if is_table(examples):
        examples = [(row[:-1], row[-1]) for row in to_frame(examples, None, "examples").rows()]
    elif isinstance(examples, Mapping):
        examples = examples.items()
    if isinstance(examples, str | bytes) or not isinstance(examples, Iterable):
        raise InvalidInput("The examples must be a list of (input, output) pairs.")
    pairs = list(examples)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InvalidInput(
                f"Each example must be an (input, output) pair, not {pair!r:.80}. "
                "For several input columns, write ((first, second), output)."
            )
    outputs = as_text(to_series([output for _, output in pairs], "outputs", nested=True)).to_list()
    rows = to_frame([source for source, _ in pairs], None, "examples").rows() if pairs else []
    read = [(row, output) for row, output in zip(rows, outputs, strict=True) if output is not None]
    if not read:
        raise InvalidInput("No example has an output. Give at least one (input, output) pair.")
    if not 0 < len(rows[0]) <= WIDEST_INPUT:
        raise InvalidInput(
            f"An input must have 1 to {WIDEST_INPUT} columns, not {len(rows[0])}. "
            "Pass those that the output depends on."
        )
    if any(len(text or "") > LONGEST_EXAMPLE for row, output in read for text in (*row, output)):
        raise InvalidInput(
            f"An example is longer than {LONGEST_EXAMPLE:,} characters. Use shorter examples."
        )
    return read


def to_frame(values: Any, width: int | None, what: str = "values") -> pl.DataFrame:
    """One text column per input column, from a series, a table, or a list of values or tuples."""
    columns = columns_of(values) if is_table(values) else _columns(values, width, what)
    texts = (as_text(to_series(column, what, nested=True)) for column in columns)
    frame = pl.DataFrame({str(n): column for n, column in enumerate(texts)})
    if width is not None and frame.width != width:
        raise InvalidInput(
            f"The rule reads {width} column(s), but the {what} have {frame.width}. "
            "Give several columns as a table, or as one tuple a row."
        )
    return frame


def _columns(values: Any, width: int | None, what: str) -> list[Any]:
    """What is no list of rows is left as it is, for `to_series` to read or refuse."""
    if getattr(values, "ndim", 1) == 2:
        values = list(map(tuple, values))
    is_column = kind_of(values) or hasattr(values, "dtype")
    if is_column or isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        return [values]
    values = values if isinstance(values, list) else list(values)
    with suppress(UnicodeEncodeError):  # `to_series` puts that in words.
        if (texts := text_series(values)) is not None:
            return [texts] * (1 if texts.count() else width or 1)
    widths = {len(v) if isinstance(v, tuple | list) else None for v in values if v is not None}
    if widths == {None}:
        return [values]
    if len(widths) > 1:
        raise InvalidInput(
            f"The {what} differ in their number of columns. Give each the same columns."
        )
    return [[None if v is None else v[n] for v in values] for n in range(widths.pop() or 0)]


def sample_inputs(inputs: Any, width: int) -> tuple[list[Row], bool]:
    """Distinct unlabelled rows, the same in any row order; and whether values repeat a lot."""
    if inputs is None:
        return [], False
    frame = sampled(Parts.of(to_frame(inputs, width, "inputs")))
    distinct = frame.unique().sort(pl.all())
    rows = distinct[spread(range(distinct.height), _SAMPLE)].rows() if distinct.height else []
    short = [row for row in rows if all(len(text or "") <= LONGEST_EXAMPLE for text in row)]
    return short, frame.height >= 1.5 * distinct.height > 0


def row_key(row: Row) -> tuple[tuple[bool, str], ...]:
    return tuple((text is None, text or "") for text in row)


def first_few(examples: Sequence[tuple[Any, str]]) -> str:
    """Three examples at most, for a message."""
    return "; ".join(f"{source!r:.80} -> {output!r:.80}" for source, output in examples[:3])


def as_given(row: Row) -> str | Row | None:
    return row[0] if len(row) == 1 else row
