"""Features of a target's surroundings: its siblings in the reference, and its rivals."""

from typing import NamedTuple

import numpy as np

from joinwright.matching.features.traits import IDF, OMITTED, SWAPPED, Traits, put, squash
from joinwright.text import tokens
from joinwright.text.align import TYPO, Side
from joinwright.text.corpus import Corpus
from joinwright.text.kernels import Array, kernel

SIBLING_FEATURES, RIVAL_FEATURES = 11, 5

#: A link of less quality than this is a difference.
AS_GOOD = 0.95
_MOST_COMPARED = 32


class Evidence(NamedTuple):
    """For each of a value's candidates: a bit for each token that it accounts for, how well it
    does, how many tokens it adds, and whether it accounts for all that matter.
    """

    covered: Array
    fit: Array
    extra: Array
    whole: Array

    @classmethod
    def room_for(cls, width: int) -> "Evidence":
        return cls(*(np.empty(width, kind) for kind in (np.uint64, np.float32, np.int64, np.bool_)))


@kernel
def describe_siblings(corpus: Corpus, known: Traits, a: Side, b: Side, out: Array) -> None:
    """Whether the reference tells things apart by the very words in which the pair differs."""
    for offset, side in ((0, a), (2, b)):
        for at in range(len(side.link)):
            if side.quality[at] < AS_GOOD:
                trait = known.words[corpus.word[side.first + at]]
                out[offset] = max(out[offset], trait[SWAPPED])
                out[offset + 1] = max(out[offset + 1], trait[OMITTED])
    for at in range(len(b.link)):
        token, offset = b.first + at, 4 if b.quality[at] < AS_GOOD else 6
        out[offset] = max(out[offset], squash(known.swapped[token]))
        out[offset + 1] = max(out[offset + 1], known.omitted[token])
        out[8] += (known.swapped[token] > 0) / len(b.link)
    out[9], out[10] = known.swaps, known.omissions


@kernel
def note_evidence(corpus: Corpus, a: Side, b: Side, seen: Evidence, rank: int) -> None:
    covered, fit, extra, whole = np.uint64(0), 0.0, 0, True
    for at in range(len(a.link)):
        whole &= a.link[at] > 0 or corpus.kind[a.first + at] in (tokens.FILLER, tokens.GENERIC)
        if a.link[at] and corpus.kind[a.first + at] != tokens.FILLER:
            covered |= np.uint64(1) << np.uint64(at & 63)
            fit += 0.7 if a.link[at] == TYPO else a.quality[at]
    for at in range(len(b.link)):
        extra += not b.link[at] and corpus.kind[b.first + at] != tokens.FILLER
    seen.covered[rank], seen.fit[rank], seen.extra[rank] = covered, fit, extra
    seen.whole[rank] = whole


@kernel
def is_tied(seen: Evidence, barred: Array, rank: int) -> bool:
    """Another target explains the whole value just as well, and adds as many tokens of its own."""
    for other in range(len(barred)):
        same = seen.covered[other] == seen.covered[rank] != 0 and other != rank
        same &= seen.fit[other] == seen.fit[rank] and barred[other] == barred[rank]
        if same and seen.whole[rank] and seen.extra[other] == seen.extra[rank]:
            return True
    return False


@kernel
def describe_rivals(
    corpus: Corpus, words: Array, first: int, count: int, rank: int, seen: Evidence, out: Array
) -> None:
    """Where the reference holds near twins of a target, a small difference means another thing.

    The value's `count` candidates start at the text `first`.
    """
    covered = seen.covered[rank]
    own = corpus.word[corpus.first[first + rank] : corpus.first[first + rank + 1]][:_MOST_COMPARED]
    as_full = any_fuller = nearest = twins = 0.0
    lead = 1.0
    for other in range(count):
        if other == rank:
            continue
        as_full += seen.covered[other] & covered == covered
        any_fuller = max(any_fuller, seen.covered[other] & ~covered != 0)
        lead = min(lead, (seen.fit[rank] - seen.fit[other]) / 3)
        target = first + other
        theirs = corpus.word[corpus.first[target] : corpus.first[target + 1]][:_MOST_COMPARED]
        shared, total, missing = 0.0, 1e-6, 0
        for word in own:
            found = False
            for candidate in theirs:
                found |= candidate == word
            shared, total = shared + words[word, IDF] * found, total + words[word, IDF]
            missing += not found
        nearest = max(nearest, shared / total)
        twins += missing == 1 and len(own) == len(theirs) > 1
    put(out, (as_full / 3, any_fuller, nearest, twins / 3, max(lead, -1.0)))
