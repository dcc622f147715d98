"""The same text but for case, accents, width and extra white space."""

import polars as pl

from joinwright.methods.keys import by_folded_text, equal_keys, keyed
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.text.kernels import Array
from joinwright.text.normalise import caseless

_BELIEF = 0.999


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    sides = keyed(problem.values.folded, values), problem.targets.once(by_folded_text)
    pairs = equal_keys(problem, *sides, _BELIEF)
    if pairs["value"].is_duplicated().any():
        pairs = _prefer_own_accents(problem, pairs)
    return Proposal.of_frame(pairs)


def _prefer_own_accents(problem: Problem, pairs: pl.DataFrame) -> pl.DataFrame:
    """`RÉSUMÉ` is `résumé` rather than `resume`, where the targets hold both."""
    value, target = (
        caseless(column.texts.gather(pairs[name]).str.strip_chars().str.normalize("NFKC"))
        for column, name in ((problem.values, "value"), (problem.targets, "target"))
    )
    # Capitals and keyboards lose accents, so a value without any says nothing.
    own = pl.col("own")
    pairs = pairs.with_columns(own=(value == target) & (value != pairs["key"]))
    return pairs.filter(own | ~own.any().over("value"))


ACCENT_FOLD = Method("accent_fold", propose)
