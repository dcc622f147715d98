"""From rewritten texts to pairs: the equal text on the other side, or else the nearest one."""

from dataclasses import replace

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist, cpdist

from joinwright.methods.keys import NO_PAIRS, by_folded_text, by_text, equal_keys, keyed
from joinwright.methods.problem import Problem
from joinwright.methods.shingles import SEARCH
from joinwright.text.kernels import Array
from joinwright.text.normalise import caseless, plain

_ALL_PAIRS = 250_000
_SHORTEST_WITH_TYPO = 5


def rewrite(problem: Problem, values: pl.Series) -> Problem:
    """The problem with the values' texts replaced, in place for place. Null matches nothing."""
    return replace(problem, values=problem.values.rewritten(values))


def folded(texts: pl.Series) -> pl.Series:
    return caseless(plain(texts))


def equal(problem: Problem, values: Array, belief: float) -> pl.DataFrame:
    """Pairs that are equal as written or, for values without one, but for case and accents."""
    found = NO_PAIRS
    for form, table in (("texts", by_text), ("folded", by_folded_text)):
        values = values[~np.isin(values, found["value"].to_numpy())]
        if len(values):
            ours = keyed(getattr(problem.values, form), values).filter(pl.col("key") != "")
            pairs = equal_keys(problem, ours, problem.targets.once(table), belief)
            found = pl.concat([found, pairs.select(NO_PAIRS.columns)])
    return found


def nearest(problem: Problem, values: Array) -> pl.DataFrame:
    """Each value's few nearest targets, nearest first, with their `edits` and `similarity`.

    `margin` is how many more edits the next best target needs, and negative for all but the best.
    `typo` says that one edit inside a word is the only difference, and `same_digits` that no
    digit differs.
    """
    values = values[(problem.values.folded.gather(values) != "").to_numpy()]
    value, target = _worth_measuring(problem, values)
    texts = problem.values.folded.gather(value), problem.targets.folded.gather(target)
    edits = cpdist(texts[0].to_list(), texts[1].to_list(), scorer=OSA.distance, dtype=np.int32)
    pairs = pl.DataFrame(
        {"value": value, "target": target, "ours": texts[0], "theirs": texts[1], "edits": edits},
        schema_overrides={"value": pl.UInt32, "target": pl.UInt32},
    )
    distance, lengths = pl.col("edits"), pl.col("ours", "theirs").str.len_chars()
    digits = [pl.col(side).str.replace_all(r"\D", "") for side in ("ours", "theirs")]
    best, second = distance.first().over("value"), distance.slice(1, 1).first().over("value")
    pairs = (
        pairs.filter(pl.col("theirs") != "")
        .sort("value", "edits", "target")
        .with_columns(
            same_digits=digits[0] == digits[1],
            similarity=1 - distance / pl.max_horizontal(lengths),
            margin=pl.when(distance == best).then(second.fill_null(99)).otherwise(best) - distance,
        )
    )
    rows = pairs.select("edits", "ours", "theirs").iter_rows()
    typos = [edits == 1 and _differ_inside_a_word(ours, theirs) for edits, ours, theirs in rows]
    return pairs.with_columns(typo=pl.Series(typos, dtype=pl.Boolean)).drop("ours", "theirs")


def _worth_measuring(problem: Problem, values: Array) -> tuple[Array, Array]:
    if not len(values):
        return values, values
    if len(values) * len(problem.targets) > _ALL_PAIRS:
        found = SEARCH.find(problem, values)
    else:
        texts = problem.values.folded.gather(values).to_list(), problem.targets.folded.to_list()
        edits = cdist(*texts, scorer=OSA.distance, dtype=np.int32)
        apart = problem.values.blocks[values, None] != problem.targets.blocks
        found = np.lexsort((edits, apart))[:, : problem.width * 2 // 3]
        found[np.take_along_axis(apart, found, axis=1)] = -1
    rows, ranks = np.nonzero(found >= 0)
    return values[rows], found[rows, ranks]


def _differ_inside_a_word(first: str, second: str) -> bool:
    """A word's ends do not count: in `jsmith` or `smithj` they may be somebody's initial."""
    at = next((n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), 0)
    around = [text[max(at - 2, 0) : at + 2] for text in (first, second)]
    inside = all(len(part) == 4 and part.isalpha() for part in around)
    return inside and min(len(first), len(second)) >= _SHORTEST_WITH_TYPO
