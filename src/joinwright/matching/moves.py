"""What a learned selector may do next. Whatever its weights, it cannot do anything else.

Exact matches, examples, aliases, reference data and patterns form a fixed opening: they are cheap,
and they also say which pairs are *not* alike. Then come the two indexed searches, then one round
for a method that learns to rewrite the column, and then the models that the user switched on.
"""

from copy import copy
from dataclasses import dataclass

import numpy as np

from joinwright.matching.cascade import SETTLED
from joinwright.matching.options import MIN_CONFIDENCE
from joinwright.matching.search import ACCEPT, CLAIMED, GIVE_UP, Search
from joinwright.matching.shortlist import Shortlist
from joinwright.text.kernels import Array

OPENING, SEARCH, REWRITE, MODEL = range(4)
#: Both searches, a rewrite and both models.
MAX_ATTEMPTS = 5

_STAGES = {
    "lexical": SEARCH,
    "shingles": SEARCH,
    "rule": REWRITE,
    "transformer": REWRITE,
    "semantic": MODEL,
    "llm": MODEL,
}
# Shared among so many values, the search for a rule costs each next to nothing.
_LARGE = 2000


@dataclass(frozen=True)
class Moves:
    """A row for each value. `allowed` has a column for each action, so it ends with giving up and
    accepting. `outlook` is the confidence that the value would end with if the search stopped now.
    """

    allowed: Array
    outlook: Array


def action_names(search: Search) -> list[str]:
    return [*(method.name for method in search.methods), "give_up", "accept"]


def stages(search: Search) -> Array:
    taught = ("rule",) if search.problem.examples or search.problem.rule else ()
    names = (method.name for method in search.methods)
    return np.array([OPENING if name in taught else _STAGES.get(name, OPENING) for name in names])


def in_opening(search: Search, values: Array) -> bool:
    return not search.tried[values[0], stages(search) == OPENING].all()


def attempts(search: Search, values: Array) -> Array:
    """How many methods each value has had since the opening."""
    return np.count_nonzero(search.tried[values] & (stages(search) != OPENING), axis=1)


def moves(search: Search, values: Array, max_attempts: int) -> Moves:
    """For open values that are past the opening. `max_attempts` bars only optional methods."""
    stage, tried, outlook = stages(search), search.tried[values], search.confidence(values)
    settled = (search.found.claim[values].sum(axis=1) >= CLAIMED) | (outlook >= SETTLED)
    searching = ~tried[:, stage == SEARCH].all(axis=1)
    # A rewrite costs per column, so it is on offer in one round only, when all values are in step.
    just_searched = ~searching & ~tried[:, stage > SEARCH].any(axis=1)
    rewriting = just_searched & (stage == REWRITE).any()
    bound = searching | (rewriting & _must_rewrite(search))
    methods = ~tried & ~settled[:, None]
    methods &= (stage != REWRITE) | rewriting[:, None]
    methods &= (stage != MODEL) | ~bound[:, None]
    if methods[~bound].any():
        outlook = fork(search).finish().confidence[values, 0]
    answered = settled | (outlook >= max(search.problem.min_confidence, MIN_CONFIDENCE))
    may_stop = settled | (~bound & (answered | ~methods[:, stage == MODEL].any(axis=1)))
    capped = ~bound & (attempts(search, values) >= max_attempts)
    methods[capped] &= (stage == MODEL) & ~may_stop[capped, None]
    allowed = np.pad(methods, ((0, 0), (0, 2)))
    allowed[:, ACCEPT], allowed[:, GIVE_UP] = may_stop & answered, may_stop & ~answered
    return Moves(allowed, outlook)


def fork(search: Search) -> Search:
    """A search past its opening, which can go on without changing this one."""
    other = copy(search)
    other.found, other.tried = Shortlist(*map(np.copy, search.found)), search.tried.copy()
    return other


def _must_rewrite(search: Search) -> bool:
    problem = search.problem
    return (
        bool(problem.examples)
        or "rule" in problem.asked
        or len(problem.values) > _LARGE * problem.share
    )
