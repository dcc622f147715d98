"""Targets that share rare runs of two to four characters with the value."""

import numpy as np

from joinwright.methods.indexed import IndexedSearch
from joinwright.methods.problem import WIDTH, Leads, Method, Problem, Proposal
from joinwright.text.kernels import Array

SEARCH = IndexedSearch(grams=True, share=2 / 3, budget=1200)

_AMONG_THE_REST = IndexedSearch(grams=True, share=1 / 6, budget=1200)
_TAKEN = 0.7
_FEWEST_TAKEN = 0.3


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    found = SEARCH.find(problem, values)
    taken = leads.target[leads.confidence >= _TAKEN]
    # Where the columns pair off, a long shortlist also has room for the targets left over.
    if problem.width > WIDTH and len(taken) >= _FEWEST_TAKEN * len(problem.targets):
        rest = np.setdiff1d(np.arange(len(problem.targets)), taken)
        if 0 < len(rest) <= (1 - _FEWEST_TAKEN) * len(problem.targets):
            found = np.hstack([_AMONG_THE_REST.find(problem, values, among=rest), found])
    return Proposal.of_rows(values, found)


SHINGLES = Method("shingles", propose, needs=(SEARCH.build,))
