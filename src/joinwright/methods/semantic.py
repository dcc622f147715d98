"""Targets that mean what the value means, by the cosine of their sentence embeddings."""

from os import PathLike

import numpy as np
import polars as pl
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from joinwright.errors import InvalidInput
from joinwright.methods.blocks import by_block, texts_by_block
from joinwright.methods.column import Column
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.text import embeddings
from joinwright.text.kernels import Array

_NEAREST = 3
# Meaning alone never settles a value: opposites and siblings embed alike too.
_MOST_BELIEF = 0.9
# A wider margin only says that there are few targets.
_MOST_MARGIN = 0.25
# One for each column of `evidence`: python -m joinwright.training.selector.meaning DATA
_WEIGHTS = np.array([-1.93, -3.38, 18.86, -5.58, 0.66, -4.23])
_UNRELATED = "harbour invoice violin Tuesday glacier Portugal enzyme ladder senator noodle".split()


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    found, closeness = neighbours(problem, values)
    some = found[:, 0] >= 0
    values, found, closeness = values[some], found[some], closeness[some]
    belief = np.zeros(found.shape, np.float32)
    belief[:, 0] = believe(evidence(problem, values, found[:, 0], closeness, leads), _WEIGHTS)
    # A trace of belief would change nothing but which method gets the credit.
    belief[belief < 0.05] = 0
    rows, ranks = np.nonzero(found >= 0)
    return Proposal(values[rows], found[rows, ranks], belief[rows, ranks])


def neighbours(problem: Problem, values: Array) -> tuple[Array, Array]:
    """Each value's nearest targets in its block, padded with -1, and how close each is.

    Models differ in the cosine that they give to unrelated texts, so closeness counts from there.
    """
    ours = embeddings.embed(problem.values.texts.gather(values), _model(problem))
    found = np.full((len(values), _NEAREST + problem.itself), -1)
    cosines = np.zeros(found.shape, np.float32)
    for block, rows in by_block(problem.values.blocks[values]).items():
        if (targets := problem.targets.once(texts_by_block).get(block)) is not None:
            theirs = problem.targets.once(_vectors, str(_model(problem)))[targets]
            nearest, cosine = embeddings.nearest(ours[rows], theirs, found.shape[1])
            found[rows, : nearest.shape[1]] = np.where(nearest < 0, -1, targets[nearest])
            cosines[rows, : nearest.shape[1]] = cosine
    if problem.itself:
        others = np.argsort(found == values[:, None], axis=1, kind="stable")[:, :_NEAREST]
        found, cosines = (np.take_along_axis(part, others, axis=1) for part in (found, cosines))
    floor = problem.once(_unrelated_cosine)
    return found, ((cosines - floor) / (1 - floor)).clip(0, 1)


def evidence(problem: Problem, values: Array, best: Array, closeness: Array, leads: Leads) -> Array:
    """What the belief in each value's nearest target rests on."""
    texts = problem.values.folded.gather(values), problem.targets.folded.gather(best)
    # Texts that are spelled alike embed alike, and the scorer has already judged their spelling.
    spelling = cpdist(*(side.to_list() for side in texts), scorer=Indel.normalized_similarity)
    agrees, confidence = best == leads.target[values], leads.confidence[values]
    return np.column_stack(
        [
            np.ones(len(values)),
            closeness[:, 0],
            np.sqrt(np.minimum(closeness[:, 0] - closeness[:, 1], _MOST_MARGIN)),
            spelling,
            confidence * agrees,
            confidence * ~agrees,
        ]
    )


def believe(evidence: Array, weights: Array) -> Array:
    """Never more than the closeness, so that a distant target cannot win for lack of rivals."""
    odds = (evidence * weights).sum(axis=1)
    return np.minimum(evidence[:, 1], _MOST_BELIEF) / (1 + np.exp(-odds))


def _model(problem: Problem) -> str | PathLike[str]:
    return embeddings.DEFAULT_MODEL if problem.semantic in (True, False, None) else problem.semantic


def _vectors(column: Column, model: str) -> Array:
    return embeddings.embed(column.texts, model)


def _unrelated_cosine(problem: Problem) -> float:
    vectors = embeddings.embed(pl.Series(_UNRELATED), _model(problem))
    first, second = np.triu_indices(len(vectors), 1)
    return min(float((vectors[first] * vectors[second]).sum(axis=1).mean()), 0.99)


def _applies(problem: Problem) -> bool:
    if not isinstance(problem.semantic, bool | str | PathLike | None):
        raise InvalidInput(
            f"semantic is True, or an embedding model's name or folder, not {problem.semantic!r}."
        )
    return bool(problem.semantic) or "semantic" in problem.asked


SEMANTIC = Method("semantic", propose, _applies, guarded=True, costly=True)
