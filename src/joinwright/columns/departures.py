"""The ways in which a filled cell can differ from a rule's output without being a mistake."""

import re
from collections import Counter

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA

from joinwright.columns.sheet import BLANK, Column

_WORD = re.compile(r"[^\W\d_]{3,}")


def are_numbered(values: pl.Series, outputs: pl.Series, column: Column) -> pl.Series:
    """Whether the output is taken, and the cell adds a number: the second J. Smith is jsmith2."""
    numbered = values.str.replace(r"(\p{L})[._-]?\d{1,3}(@|$)", "$1$2") == outputs
    if numbered.any():
        numbered &= pl.Series(column.encode(outputs) != BLANK)
    return numbered


def are_rounded_otherwise(values: pl.Series, outputs: pl.Series) -> pl.Series:
    """Whether two numbers are a cent apart at most: programs differ in how they round halves."""
    one, other = (texts.cast(pl.Float64, strict=False) for texts in (values, outputs))
    places = [texts.str.extract(r"\.([0-9]+)$").str.len_chars() for texts in (values, outputs)]
    finest = np.maximum(*(count.fill_null(0).to_numpy() for count in places))
    unit = pl.Series(np.where(finest > 1, 1.001 * 0.1**finest, -1))
    return ((one - other).abs() <= unit).fill_null(False)


def say_more(values: pl.Series, outputs: pl.Series, inputs: pl.DataFrame) -> pl.Series:
    """Cells with an accent, apostrophe or capital that their sources lost: Zoë, from zoe@."""
    marks = values.str.extract(r"([^A-Za-z ]|\p{Ll}\p{Lu})")
    pairs = zip(marks, inputs.fill_null("").iter_rows(), strict=True)
    is_lost = pl.Series(
        [bool(mark) and mark not in "".join(row) for mark, row in pairs], dtype=pl.Boolean
    )
    is_name = values.str.contains(r"^[\p{L}\p{M}'’ -]+$") & values.str.contains(r"\p{Lu}")
    return is_lost & is_name & (_letters(values) == _letters(outputs))


def are_variants(values: pl.Series, outputs: pl.Series, usual: pl.Series) -> pl.Series:
    """Cells that name their own row's thing in another way: "J. R. Hale" for "John Ross Hale".

    A slipped key or a change of case is none. Nor is another row's value, which shares only the
    words that are common in the `usual` outputs.
    """
    if values.is_empty():
        return pl.Series(dtype=pl.Boolean)
    values, outputs, usual = (
        t.str.strip_chars().str.to_lowercase() for t in (values, outputs, usual)
    )
    counts = Counter(word for text in usual for word in set(_WORD.findall(text)))
    stock = {word for word, count in counts.items() if count > max(2, len(usual) / 10)}
    return pl.Series(
        OSA.distance(value, output, score_cutoff=1) > 1
        and any(word in value for word in set(_WORD.findall(output)) - stock)
        for value, output in zip(values, outputs, strict=True)
    )


def _letters(texts: pl.Series) -> pl.Series:
    return texts.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\P{L}", "")
