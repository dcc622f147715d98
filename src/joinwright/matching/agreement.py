"""How far two cells of one column agree, as one of a few levels."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from joinwright.matching.distinct import Keys, distinct
from joinwright.matching.options import Options, text_pairs
from joinwright.matching.reference import Reference
from joinwright.methods import KNOWLEDGE, REGEX
from joinwright.methods.problem import Leads, Problem
from joinwright.text.align import Side, Workspace, align, side_of, workspace
from joinwright.text.conflicts import conflicts
from joinwright.text.corpus import Corpus
from joinwright.text.distance import LONGEST, compare
from joinwright.text.kernels import Array, kernel
from joinwright.text.tokens import FILLER, GENERIC
from joinwright.threads import in_chunks

#: `NEAR_MISS` is alike but for a digit or the like. `MISSING` is no evidence either way.
EQUAL, CLOSE, ALIKE, NEAR_MISS, PARTLY, DIFFERENT, MISSING = range(7)
LEVELS = 6

_VOUCHED = 0.95


@dataclass(frozen=True)
class Field:
    """A left and a right column. `left` and `right` give each record's text in `problem`."""

    problem: Problem
    left: Keys
    right: Keys
    #: Sorted `value * targets + target` for the pairs that are equal by value or by reference data.
    vouched: Array
    identified: tuple[tuple[Array, Array], ...]
    by_value: bool

    @classmethod
    def of(cls, left: pl.Series, right: Reference, options: Options) -> "Field":
        values, ours = distinct(left, None, options.decimal)
        targets, theirs = right.distinct(options.decimal)
        aliases = text_pairs(options.aliases)
        problem = Problem(values, targets, day_first=options.day_first, aliases=aliases)
        everything, none = np.arange(len(values)), np.zeros(len(values))
        methods = (REGEX, KNOWLEDGE) if len(values) and len(targets) else ()
        found = [
            method.propose(problem, everything, Leads(none, none, none, none)) for method in methods
        ]
        pairs = [
            (p.value.astype(np.int64) * len(targets) + p.target)[p.belief > _VOUCHED] for p in found
        ]
        return cls(
            problem,
            ours,
            theirs,
            vouched=np.unique(np.concatenate([[-1], *pairs])),
            identified=tuple(proposal.identified for proposal in found if proposal.identified),
            by_value=any(
                s.dtype.is_numeric() or s.dtype.is_temporal() for s in (left, right.texts)
            ),
        )

    def levels(self, left: Array, right: Array) -> Array:
        """The level of each pair of records."""
        value, target, size = self.left.of_row[left], self.right.of_row[right], self.right.count
        present = (value >= 0) & (target >= 0)
        pairs, pair = np.unique(value[present] * size + target[present], return_inverse=True)
        value, target = np.divmod(pairs, max(size, 1))
        found = self._compare(value, target)
        for known_values, known_targets in self.identified:
            found[known_values[value] & known_targets[target] & (found < NEAR_MISS)] = NEAR_MISS
        if self.by_value:
            found[:] = DIFFERENT
        found[np.isin(pairs, self.vouched, assume_unique=True)] = EQUAL
        texts = self.problem.values.folded.gather(value), self.problem.targets.folded.gather(target)
        found[(texts[0] == texts[1]).to_numpy()] = EQUAL
        levels = np.full(len(left), MISSING, np.int8)
        levels[present] = found[pair]
        return levels

    def _compare(self, value: Array, target: Array) -> Array:
        found = np.empty(len(value), np.int8)

        def work(part: slice) -> None:
            corpus = self.problem.corpus(value[part], target[part])
            weight = np.log1p(sum(corpus.sizes) / corpus.counts.sum(axis=1)).astype(np.float32)
            _grade(corpus, weight, workspace(corpus), found[part])

        list(in_chunks(work, len(value), 8192))
        return found


@kernel
def _grade(corpus: Corpus, weight: Array, space: Workspace, out: Array) -> None:
    for pair in range(len(out)):
        a = side_of(corpus, corpus.targets + pair, space, np.int64(0))
        b = side_of(corpus, pair, space, len(a.link))
        out[pair] = DIFFERENT
        if not len(a.link) or not len(b.link):
            continue
        align(corpus, a, b, space.table)
        ours, theirs = _covered(corpus, weight, a), _covered(corpus, weight, b)
        first = corpus.chars[corpus.start[a.first] : corpus.start[a.first + len(a.link)]][:LONGEST]
        second = corpus.chars[corpus.start[b.first] : corpus.start[b.first + len(b.link)]][:LONGEST]
        spelling = 1 - compare(first, second, space.table)[0] / max(len(first), len(second))
        likeness = max((ours + theirs) / 2, min(spelling, 0.9))
        if likeness >= 0.6 and conflicts(corpus, a, b):
            out[pair] = NEAR_MISS
        elif likeness >= 0.6:
            out[pair] = EQUAL if likeness > 0.999 else CLOSE if likeness >= 0.8 else ALIKE
        elif likeness >= 0.45 or (ours + theirs) / 2 >= 0.3:
            out[pair] = PARTLY


@kernel
def _covered(corpus: Corpus, weight: Array, side: Side) -> float:
    linked = total = 0.0
    for at in range(len(side.link)):
        slight = corpus.kind[side.first + at] in (FILLER, GENERIC)
        counts_for = weight[corpus.word[side.first + at]] * (0.2 if slight else 1)
        total += counts_for
        linked += counts_for * side.quality[at]
    return linked / total
