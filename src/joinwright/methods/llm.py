"""A language model picks from a shortlist or, with none, writes the target that it expects.

Each value costs one call. Whatever the model says, only a target can come of it.
"""

import numpy as np
import polars as pl
from rapidfuzz.fuzz import token_set_ratio

from joinwright.errors import InvalidInput
from joinwright.methods import rewritten
from joinwright.methods.blocks import texts_by_block
from joinwright.methods.keys import NO_PAIRS
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.methods.shingles import SEARCH
from joinwright.text.kernels import Array

_SHORTLIST = 12
# So few targets are all shown, since the right one need not look like the value.
_WHOLE_BLOCK = 40
_EXAMPLES, _SAMPLES = 12, 5
# Candidates make a shortlist if the scorer gives one this much, or one looks this alike.
_WORTH_A_LOOK, _ALIKE = 0.15, 60
_PICKED, _WRITTEN, _COPIED = 0.85, 0.75, 0.5
# How much likelier the model is to correct a wrong lead than to contradict a right one.
_AUTHORITY = 8


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    # Where the calls run out, the values that were surest anyway go without.
    values = values[np.argsort(leads.confidence[values], kind="stable")]
    has_targets = np.isin(problem.values.blocks[values], problem.targets.blocks)
    values = values[has_targets & ~leads.equal[values]]
    if not len(values):
        return Proposal.of_frame(NO_PAIRS)
    shortlists = _shortlists(problem, values, leads)
    unlisted = [value for value in values.tolist() if value not in shortlists]
    found = Proposal.of_frame(
        pl.concat([_picked(problem, shortlists), _written(problem, np.array(unlisted, np.int64))])
    )
    held = leads.confidence[found.value] * (found.target != leads.target[found.value])
    doubt = _AUTHORITY * (1 - held)
    return Proposal(found.value, found.target, found.belief * doubt / (doubt + held))


def _shortlists(problem: Problem, values: Array, leads: Leads) -> dict[int, list[int]]:
    """In the targets' order, which says nothing of the answer and keeps prompts cacheable."""
    rows = np.hstack([leads.candidates[values], SEARCH.find(problem, values)])
    shortlists = {}
    for value, row in zip(values.tolist(), rows.tolist(), strict=True):
        block = problem.targets.once(texts_by_block)[problem.values.blocks[value]]
        listed = list(dict.fromkeys(target for target in row if target >= 0))[:_SHORTLIST]
        if len(block) <= _WHOLE_BLOCK:
            shortlists[value] = block.tolist()
        elif leads.confidence[value] >= _WORTH_A_LOOK or _any_alike(problem, value, listed):
            shortlists[value] = sorted(listed)
    return shortlists


def _any_alike(problem: Problem, value: int, targets: list[int]) -> bool:
    ours, theirs = problem.values.folded[value], problem.targets.folded
    return any(token_set_ratio(ours, theirs[target]) >= _ALIKE for target in targets)


def _examples(problem: Problem) -> tuple[tuple[str, str], ...]:
    return problem.examples[:: len(problem.examples) // _EXAMPLES + 1]


def _picked(problem: Problem, shortlists: dict[int, list[int]]) -> pl.DataFrame:
    texts, examples = problem.targets.texts, _examples(problem)
    picks = problem.llm.pick(
        (problem.values.texts[value], [texts[target] for target in listed], examples)
        for value, listed in shortlists.items()
    )
    pairs = [
        (value, listed[pick], _PICKED)
        for (value, listed), pick in zip(shortlists.items(), picks, strict=True)
        if pick is not None
    ]
    return pl.DataFrame(pairs, NO_PAIRS.schema, orient="row")


def _written(problem: Problem, values: Array) -> pl.DataFrame:
    if not len(values):
        return NO_PAIRS
    examples = _examples(problem)
    sampled = np.arange(0, len(problem.targets), len(problem.targets) // _SAMPLES + 1)
    samples = [] if examples else problem.targets.texts.gather(sampled).to_list()
    written = problem.llm.write(
        (text, samples, examples) for text in problem.values.texts.gather(values)
    )
    outputs = pl.Series(dtype=pl.String).extend_constant(None, len(problem.values))
    outputs = outputs.scatter(values, pl.Series(written, dtype=pl.String))
    pairs = rewritten.equal(rewritten.rewrite(problem, outputs), values, _WRITTEN)
    # A model at a loss repeats something that it was shown.
    shown = pl.Series(samples or [output for _, output in examples])
    copied = problem.targets.texts.gather(pairs["target"]).is_in(shown.implode())
    return pairs.with_columns(belief=pl.when(copied).then(_COPIED).otherwise("belief"))


def _applies(problem: Problem) -> bool:
    wanted = "Pass llm=joinwright.LLM(model, base_url=...), or --llm and --llm-url."
    if problem.llm is None and "llm" in problem.asked:
        raise InvalidInput(f"The method 'llm' needs a model. {wanted}")
    if problem.llm is not None and not hasattr(problem.llm, "pick"):
        raise InvalidInput(f"llm cannot be a {type(problem.llm).__name__}. {wanted}")
    return problem.llm is not None


LLM = Method("llm", propose, _applies, guarded=True, costly=True)
