"""What the scorer sees of a pair. A change here calls for retraining it."""

from typing import NamedTuple

import numpy as np

from joinwright.matching.features import leftovers, links, neighbours
from joinwright.matching.features.leftovers import describe_side
from joinwright.matching.features.links import describe_links
from joinwright.matching.features.neighbours import (
    AS_GOOD,
    Evidence,
    describe_rivals,
    describe_siblings,
    is_tied,
    note_evidence,
)
from joinwright.matching.features.traits import IN_TARGETS, IN_VALUES, Traits, traits_of
from joinwright.text.align import Side, Workspace, align, side_of, workspace
from joinwright.text.conflicts import conflicts
from joinwright.text.corpus import Corpus
from joinwright.text.kernels import Array, kernel, mix

__all__ = ["Described", "describe", "traits_of"]

# Where each part of a pair's features starts. The value's own come first.
_TARGET = leftovers.FEATURES
_LINKS = _TARGET + leftovers.FEATURES
_CONFLICT = _LINKS + links.FEATURES
_SIBLINGS = _CONFLICT + 1
_RIVALS = _SIBLINGS + neighbours.SIBLING_FEATURES
_FEATURES = _RIVALS + neighbours.RIVAL_FEATURES


class Described(NamedTuple):
    """For each pair: its features, whether a conflict bars it, whether a rival ties with it, and
    a hash of the words in which it differs.
    """

    features: Array
    barred: Array
    tied: Array
    change: Array


def describe(corpus: Corpus, traits: Traits, sizes: Array) -> Described:
    """Describe the pairs of each of the corpus's values with its next `sizes` targets."""
    pairs = corpus.targets
    out = Described(
        features=np.zeros((pairs, _FEATURES), np.float32),
        barred=np.zeros(pairs, np.bool_),
        tied=np.zeros(pairs, np.bool_),
        change=np.zeros(pairs, np.uint32),
    )
    seen = Evidence.room_for(sizes.max(initial=0))
    _describe(corpus, traits, sizes, workspace(corpus), seen, out)
    return out


@kernel
def _describe(
    corpus: Corpus, traits: Traits, sizes: Array, space: Workspace, seen: Evidence, out: Described
) -> None:
    first = np.int64(0)
    for row in range(len(sizes)):
        a, count = side_of(corpus, corpus.targets + row, space, np.int64(0)), sizes[row]
        for pair in range(first, first + count):
            b = side_of(corpus, pair, space, len(a.link))
            align(corpus, a, b, space.table)
            features = out.features[pair]
            describe_side(corpus, traits.words, a, np.int64(IN_VALUES), features)
            describe_side(corpus, traits.words, b, np.int64(IN_TARGETS), features[_TARGET:])
            describe_links(corpus, traits.words, a, b, space.table, features[_LINKS:])
            out.barred[pair] = features[_CONFLICT] = conflicts(corpus, a, b)
            describe_siblings(corpus, traits, a, b, features[_SIBLINGS:])
            out.change[pair] = _change(corpus, a, b)
            note_evidence(corpus, a, b, seen, pair - first)
        for rank in range(count):
            features = out.features[first + rank, _RIVALS:]
            describe_rivals(corpus, traits.words, first, count, rank, seen, features)
            out.tied[first + rank] = is_tied(seen, out.barred[first : first + count], rank)
        first += count


@kernel
def _change(corpus: Corpus, a: Side, b: Side) -> np.uint64:
    """A hash of the words that one text has and the other lacks; 0 if there are none."""
    total = np.uint64(0)
    for seed, side in ((1, a), (2, b)):
        for at in range(len(side.link)):
            if side.quality[at] < AS_GOOD:
                total += mix(corpus.meaning[corpus.word[side.first + at]], seed)
    return total >> np.uint64(32)
