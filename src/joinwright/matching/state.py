"""What the policy sees of a value. Nothing here knows the right answer."""

import numpy as np
import polars as pl
from rapidfuzz.distance import Indel, LCSseq
from rapidfuzz.process import cpdist

from joinwright.matching.moves import Moves, action_names
from joinwright.matching.search import Search
from joinwright.methods.column import Column
from joinwright.methods.problem import Problem
from joinwright.text.kernels import Array

_CHOSEN = ("lexical", "shingles", "rule", "semantic", "llm")
# Sizes past those of the training tables would be guesswork for the network.
_MOST_VALUES, _MOST_TARGETS, _LONGEST = 400, 5000, 100
_SAMPLE = 200

_SIZES, _DISTANCES, _TYPE, _FORMAT, _STANDING = 3, 5, 4, 5, 4
FEATURES = _SIZES + 2 * _DISTANCES + _TYPE + 2 * _FORMAT + 2 * len(_CHOSEN) + 2 * _STANDING + 3


def observe(search: Search, values: Array, moves: Moves) -> Array:
    """A row for each value: of the value itself, and then of its column and the others given."""
    problem, names = search.problem, action_names(search)
    distances, standing = _distances(search, values), _standing(search, values, moves)
    history = np.zeros((len(values), 2, len(_CHOSEN)), np.bool_)
    for at, name in enumerate(_CHOSEN):
        if name in names:
            history[:, 0, at] = search.tried[values, names.index(name)]
            history[:, 1, at] = moves.allowed[:, names.index(name)]
    own = [
        distances,
        problem.once(_value_types)[values],
        history.reshape(len(values), -1),
        standing,
    ]
    leads = search.found.target[values, 0]
    column = [
        *problem.once(_columns),
        *distances.mean(axis=0),
        *standing.mean(axis=0),
        len(values) / len(problem.values),
        # A rule pairs values with distinct targets, and changes each about as much.
        len(np.unique(leads)) / len(values),
        2 * distances[:, 0].std(),
    ]
    shared = np.broadcast_to(column, (len(values), len(column)))
    return np.hstack([*own, shared], dtype=np.float32)


def _standing(search: Search, values: Array, moves: Moves) -> Array:
    confidence = search.confidence(values)
    margin = confidence - search.confidence(values, 1)
    barred = search.found.ceiling[values, 0] < 1
    return np.column_stack([confidence, margin, moves.outlook, barred]).astype(np.float64)


def _distances(search: Search, values: Array) -> Array:
    """Edit similarity to the best two candidates, and how much each text has of the other."""
    problem, found = search.problem, np.zeros((len(values), _DISTANCES))
    rows = np.flatnonzero(search.found.target[values, 0] >= 0)
    if not len(rows):
        return found
    targets = search.found.target[values[rows], :2]
    ours = problem.values.folded.gather(values[rows]).str.head(_LONGEST)
    best, second = (
        problem.targets.folded.gather(side.clip(0)).str.head(_LONGEST) for side in targets.T
    )
    texts = ours.to_list()
    shared = cpdist(texts, best.to_list(), scorer=LCSseq.similarity)
    lengths = [side.str.len_chars().to_numpy().clip(1) for side in (ours, best)]
    rival = cpdist(texts, second.to_list(), scorer=Indel.normalized_similarity)
    found[rows] = np.column_stack(
        [
            2 * shared / sum(lengths),
            rival * (targets[:, 1] >= 0),
            shared / lengths[0],
            shared / lengths[1],
            shared == np.minimum(*lengths),
        ]
    )
    return found


def _types(texts: pl.Series) -> Array:
    """Length, words, and the shares of digits and of signs: enough to tell names from codes."""
    texts = texts.str.head(_LONGEST)
    length = texts.str.len_chars().to_numpy()
    spaces, digits, signs = (
        texts.str.count_matches(kind).to_numpy() for kind in (" ", "[0-9]", "[[:punct:]]")
    )
    return np.column_stack(
        [np.log(length) / 4, np.log1p(spaces) / 2, digits / length, signs / length]
    )


def _value_types(problem: Problem) -> Array:
    return _types(problem.values.texts)


def _format(column: Column) -> list[float]:
    """The column's usual type, and how likely two of its texts are to have one outline."""
    sample = column.texts.gather_every(len(column) // _SAMPLE + 1)
    outlines = sample.str.replace_all(r"\d+", "9").str.replace_all(r"\p{L}+( \p{L}+)*", "a")
    counts = outlines.unique_counts().to_numpy().astype(np.int64)
    return [*_types(sample).mean(axis=0), (counts**2).sum() / len(sample) ** 2]


def _columns(problem: Problem) -> list[float]:
    values = min(len(problem.values), _MOST_VALUES)
    targets = min(len(problem.targets), _MOST_TARGETS)
    sizes = np.log([values, targets, np.clip(len(problem.targets) / len(problem.values), 0.1, 50)])
    return [*sizes / 5, *_format(problem.values), *_format(problem.targets)]
