"""The matching loop: select a method for each open value, propose, score, and go round again."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from joinwright import progress
from joinwright.matching import network, rivalry, shortlist
from joinwright.matching.ranking import Ranking
from joinwright.matching.scorer import Scorer, load
from joinwright.matching.shortlist import Shortlist
from joinwright.methods.column import siblings
from joinwright.methods.problem import Leads, Method, Problem
from joinwright.text.kernels import Array
from joinwright.threads import in_chunks

#: An action is one of these, or the position of a method in `Search.methods`.
ACCEPT, GIVE_UP = -1, -2

#: A value whose methods have claimed this much leaves nothing for the scorer to decide.
CLAIMED = 0.98

_EQUAL = 0.995
_CHUNK = 1024
# Targets that fit alike word for word are a tie, unless the scorer finds the others this unlikely.
_TIE_SHARE = 0.15


class Selector(Protocol):
    def __call__(self, search: "Search", values: Array) -> Array:
        """The next action for each of these open values. It never repeats a method."""


class Search:
    """The state of one lookup. With `thorough`, even an exact match's rivals are scored."""

    def __init__(
        self, problem: Problem, methods: Sequence[Method], scorer: Scorer, thorough: bool = False
    ) -> None:
        self.problem, self.scorer, self.thorough = problem, scorer, thorough
        self.methods = tuple(method for method in methods if method.applies(problem))
        self.found = shortlist.empty(len(problem.values), problem.width)
        self.tried = np.zeros((len(problem.values), len(self.methods)), np.bool_)
        self._identified: list[tuple[Array, Array]] = []
        self.open = np.arange(len(problem.values) if len(problem.targets) else 0)

    def confidence(self, values: Array | slice, rank: int = 0) -> Array:
        """So far, in each value's best candidate or a lower one."""
        return np.minimum(self.found.confidence[values, rank], self.found.ceiling[values, rank])

    def run(self, selector: Selector) -> Shortlist:
        while len(self.open):
            self.step(selector(self, self.open))
        return self.found

    def step(self, actions: Array) -> None:
        """Take one action for each open value, in batches by method."""
        for action in np.unique(actions[actions >= 0]).tolist():
            self.score(self.propose(action, self.open[actions == action]))
        self.open = self.open[actions >= 0]

    def propose(self, action: int, values: Array) -> Array:
        """Add a method's candidates, and say which values got any."""
        method = self.methods[action]
        progress.step(f"Searching by {method.name}", 0, len(values))
        if method.needs:
            self.problem.once(_prepare, self.methods)
        leads = Leads(
            self.found.target[:, 0],
            self.confidence(slice(None)),
            self.found.belief[:, 0] >= _EQUAL,
            self.found.target,
        )
        proposal = method.propose(self.problem, values, leads)
        self.tried[values, action] = True
        if proposal.identified:
            self._identified.append(proposal.identified)
        order = np.argsort(proposal.value, kind="stable")
        if self.problem.itself:
            order = order[proposal.value[order] != proposal.target[order]]
        rows, targets = (part[order].astype(np.int64) for part in (proposal.value, proposal.target))
        shortlist.add(
            self.found,
            rows,
            targets,
            proposal.belief[order].astype(np.float32),
            action,
            method.guarded,
        )
        return rows[np.diff(rows, prepend=-1) > 0]

    def score(self, values: Array) -> None:
        undecided = values[self.thorough | (self.found.claim[values].sum(axis=1) < CLAIMED)]
        if len(undecided):
            self._score(undecided)
        shortlist.weigh(self.found, values)

    def _score(self, values: Array) -> None:
        found, problem = self.found, self.problem
        empty_values, empty_targets = problem.values.is_placeholder, problem.targets.is_placeholder
        trusted = np.array([not method.guarded for method in self.methods])

        def work(part: slice) -> int:
            targets = found.target[values[part]]
            rows, slots = np.nonzero(targets >= 0)
            pairs = values[part][rows], slots
            odds, described = self.scorer.score(problem, values[part], targets)
            # Two dates, or two countries, are the same or they are not: likeness means nothing.
            ours, theirs = pairs[0], targets[rows, slots]
            unequal = empty_values[ours] | empty_targets[theirs]
            for known_values, known_targets in self._identified:
                unequal |= known_values[ours] & known_targets[theirs]
            odds = np.where(unequal, odds / 8 - 6, odds)
            weight = np.exp(np.minimum(odds, 30)) * described.tied
            tied = np.bincount(rows, weight)[rows] > (1 + _TIE_SHARE) * weight
            ceiling = np.where(described.tied & tied, shortlist.TIED, 1)
            ceiling[described.barred | unequal] = shortlist.BARRED
            found.odds[pairs], found.change[pairs] = odds, described.change
            vouched = np.where(trusted[found.method[pairs]], found.belief[pairs], 0)
            found.ceiling[pairs] = np.where(vouched > shortlist.TIED, 1, ceiling)
            return part.stop

        for done in in_chunks(work, len(values), _CHUNK):
            progress.step("Scoring candidates", done, len(values))

    def finish(self) -> Ranking:
        names = tuple(method.name for method in self.methods)
        return finish(self.found, len(self.problem.targets), names, scorer=self.scorer)


def _prepare(problem: Problem, methods: Sequence[Method]) -> None:
    """Make side by side what these methods will need of the targets, the largest first."""
    needs = [need for method in reversed(methods) for need in method.needs]
    if not all(method.by_value for method in methods):
        needs.insert(1, siblings)
    problem.targets.prepare(needs)


def finish(
    found: Shortlist,
    targets: int,
    methods: tuple[str, ...],
    column: rivalry.Tally | None = None,
    scorer: Scorer | None = None,
) -> Ranking:
    """Let the values see the wishes of their `column`, or each other's, and rank for good."""
    if not found.odds.size or found.odds.max() <= shortlist.HOPELESS:
        return Ranking.of(found, methods)
    column = column or rivalry.whole_column([rivalry.tally(found)])
    slots, features = rivalry.describe(found, column, targets)
    layers, trust = (scorer or load()).column, rivalry.trust(column)

    def correct(part: slice) -> None:
        rows = np.ascontiguousarray(features[part])
        found.odds.ravel()[slots[part]] += network.run(layers, rows)[:, 0] * trust

    list(in_chunks(correct, len(slots), 4 * _CHUNK))
    shortlist.weigh(found, np.arange(len(found.target)))
    return Ranking.of(found, methods)
