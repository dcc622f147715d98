"""The DTT paper's join: predict each value's target, and take the nearest by edit distance."""

import polars as pl

from joinwright import progress
from joinwright.methods import rewritten
from joinwright.methods.keys import NO_PAIRS
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.methods.rule import taught
from joinwright.text.kernels import Array

# Unasked, the model must come this near to examples that it was not shown.
_RELIABLE = 0.75
_FEWEST_HELD_OUT = 3
_MOST_UNASKED = 2000
_BELIEF = 0.95


def _is_asked_for(problem: Problem) -> bool:
    return problem.model not in ("auto", "rules") or "transformer" in problem.asked


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    from joinwright import transformer

    if not _is_asked_for(problem):
        values = values[leads.confidence[values] < problem.min_confidence]
        if rule := problem.once(taught):
            values = values[~rule.covers(values)]
        if not 0 < len(values) <= _MOST_UNASKED * problem.share:
            return Proposal.of_frame(NO_PAIRS)
    model = "transformer" if problem.model in ("auto", "rules") else problem.model
    predictor = transformer.load_predictor(model)
    record = transformer.reliability(problem.examples, predictor, rows=8)
    reliable = record.rows >= _FEWEST_HELD_OUT and record.similarity >= _RELIABLE
    if not (reliable or _is_asked_for(problem)):
        return Proposal.of_frame(NO_PAIRS)
    progress.note(
        f"The transformer gets {record.exact:.0%} of {record.rows} held-out examples right."
    )
    found = transformer.predict(
        problem.values.texts.gather(values).to_list(), problem.examples, predictor
    )
    blank = pl.Series(dtype=pl.String).extend_constant(None, len(problem.values))
    outputs = blank.scatter(
        values, pl.Series([each and each.output for each in found], dtype=pl.String)
    )
    votes = dict(
        zip(values.tolist(), (each.probability if each else 0.0 for each in found), strict=True)
    )
    near = rewritten.nearest(rewritten.rewrite(problem, outputs), values)
    if problem.edit_bounds:
        near, belief = (
            near.filter(pl.col("edits").is_between(*problem.edit_bounds)),
            pl.lit(_BELIEF),
        )
    else:
        near, belief = near.filter(pl.col("margin") >= 0), _belief(record.exact, votes)
    return Proposal.of_frame(near.with_columns(belief=belief.clip(0.01, _BELIEF)))


def _belief(exact: float, votes: dict[int, float]) -> pl.Expr:
    """To land on a target is itself evidence. A miss counts where the model tends to just miss."""
    vote = pl.col("value").replace_strict(votes, return_dtype=pl.Float64)
    lead = pl.col("margin") / (pl.col("margin") + pl.col("edits") / 2)
    miss = min(0.95, 0.3 + 2 * (1 - exact)) * pl.col("similarity").sqrt() * (0.4 + 0.6 * lead)
    return (
        pl.when(pl.col("edits") == 0)
        .then(0.7 + 0.25 * vote)
        .when(pl.col("typo") & (pl.col("margin") > 0))
        .then(0.8)
        .when("same_digits")
        .then(miss)
        .otherwise(miss / 2)
    )


def _applies(problem: Problem) -> bool:
    return bool(problem.examples) and (problem.model != "rules" or _is_asked_for(problem))


TRANSFORMER = Method("transformer", propose, _applies, costly=True)
