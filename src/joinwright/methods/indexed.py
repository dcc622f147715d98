"""Looking values up in an inverted index of the targets."""

from dataclasses import dataclass

import numpy as np

from joinwright.methods.column import Column
from joinwright.methods.problem import Leads, Problem, Proposal
from joinwright.text import index
from joinwright.text.kernels import Array
from joinwright.text.terms import space_for, terms_of


def whole_reference(targets: Column, grams: bool) -> index.Whole | None:
    """Targets that are only part of a reference are `given` its terms."""
    return None


@dataclass(frozen=True)
class IndexedSearch:
    """`share` is this search's part of a value's candidates, `budget` the postings it may read."""

    grams: bool
    share: float
    budget: int

    def build(self, targets: Column, among: Array | None = None) -> index.Index:
        texts = np.arange(len(targets)) if among is None else among
        whole = targets.once(whole_reference, self.grams) if among is None else None
        space = len(whole.weight) if whole else space_for(len(targets.tokens.hash))
        blocks = targets.blocks[texts]
        terms = terms_of(targets.tokens, texts, blocks, self.grams, space)
        return index.build(terms, blocks, whole)

    def propose(self, problem: Problem, values: Array, leads: Leads | None = None) -> Proposal:
        return Proposal.of_rows(values, self.find(problem, values))

    def find(self, problem: Problem, values: Array, among: Array | None = None) -> Array:
        """A row of targets for each value, best first, padded with -1."""
        targets, blocks = problem.targets, problem.values.blocks[values]
        built = targets.once(self.build) if among is None else self.build(targets, among)
        queries = terms_of(problem.values.tokens, values, blocks, self.grams, built.terms.space)
        found = index.search(built, queries, blocks, round(self.share * problem.width), self.budget)
        return found if among is None else np.append(among, -1)[found]
