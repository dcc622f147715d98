"""What the rest of the column says of a pair: who else wants its target, and how matches go.

Each batch of values makes a `Tally`. Tallies add up, so the whole column has its say however it
was split.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from joinwright.matching.shortlist import Shortlist
from joinwright.text.intrinsics import prefetch
from joinwright.text.kernels import Array, kernel, offsets
from joinwright.text.numbering import Numbering, numbered, pick

_WORTH_A_LOOK = -9.0
_SURE = 12.0
_HALF_TRUSTED = 15
_ROWS_WORTH_ADDING = 500_000

# A ledger's figures: three sums, then the two highest odds and the two highest confidences.
_DEMAND, _SURE_DEMAND, _CLAIMED, _TOP_ODDS, _TOP_CONFIDENCE = 0, 1, 2, 3, 5
_NOTHING = np.array([0, 0, 0, _WORTH_A_LOOK, _WORTH_A_LOOK, 0, 0])


class Ledger(NamedTuple):
    """A row of figures for each of the distinct `keys`."""

    keys: Numbering
    figures: Array

    @classmethod
    def of(cls, keys: Array, figures: Array) -> "Ledger":
        """From rows whose keys may repeat, such as those of several ledgers."""
        return cls.of_parts([keys], [figures])

    @classmethod
    def of_parts(cls, keys: Sequence[Array], figures: Sequence[Array]) -> "Ledger":
        numbers, distinct = numbered(np.concatenate(keys))
        merged = np.empty((len(distinct.keys), figures[0].shape[1]))
        merged[:] = _NOTHING[: merged.shape[1]]
        for start, rows in zip(offsets(np.array([*map(len, keys)])), figures, strict=False):
            _merge(numbers[start:], np.require(rows, np.float64, ["C", "W"]), merged)
        return cls(distinct, merged)

    def __call__(self, keys: Array) -> Array:
        """A row for each kind of figure, and a column for each of these keys."""
        return pick(self.figures, self.keys.find(keys)).T


class Tally(NamedTuple):
    """What some values want, by target and by the words in which the pairs differ.

    `totals` counts the values, those that only the scorer judged, its confidence in them, and its
    failures. For a whole column they are followed by the `crowding` of all the targets.
    """

    targets: Ledger
    changes: Ledger
    totals: Array


class _Wishes(NamedTuple):
    """The pairs that are worth a look. `slots` are their flat positions in the shortlist."""

    slots: Array
    target: Array
    claim: Array
    confidence: Array
    odds: Array
    change: Array
    lead: Array

    @classmethod
    def of(cls, found: Shortlist) -> "_Wishes":
        slots = np.flatnonzero((found.odds > _WORTH_A_LOOK) | (found.claim > 0))
        parts = found.target, found.claim, found.confidence, found.odds, found.change
        target, claim, confidence, odds, change = (part.ravel()[slots] for part in parts)
        odds = np.where(claim > 0.5, np.float32(_SURE), np.clip(odds, _WORTH_A_LOOK, _SURE))
        lead = (slots % found.target.shape[1] == 0) & (change > 0)
        return cls(slots, target, claim, confidence, odds, change, lead)


def tally(found: Shortlist) -> Tally:
    _, target, claim, confidence, odds, change, lead = _Wishes.of(found)
    wanted = np.tile(_NOTHING, (len(target), 1))
    wanted[:, _DEMAND], wanted[:, _SURE_DEMAND] = confidence, confidence > 0.9
    wanted[:, _CLAIMED], wanted[:, _TOP_ODDS], wanted[:, _TOP_CONFIDENCE] = claim, odds, confidence
    scored = found.confidence[found.claim[:, 0] <= 0.5, 0]
    totals = len(found.target), len(scored), scored.sum(dtype=np.float64), (scored < 0.1).sum()
    changes = Ledger.of(change[lead], np.column_stack([lead[lead], confidence[lead]]))
    return Tally(Ledger.of(target, wanted), changes, np.array(totals, np.float64))


def changes_in(found: Shortlist) -> Array:
    """All that `describe` may look up, which is more than the batch's own tally holds."""
    return _Wishes.of(found).change


def crowding(targets: Ledger) -> Array:
    """Sure wishes that share their target, all sure wishes, and targets that are spoken for."""
    sure, demand = targets.figures[:, _SURE_DEMAND], targets.figures[:, _DEMAND]
    return np.array([sure[sure > 1].sum(), sure.sum(), np.minimum(demand, 1).sum()])


def whole_column(tallies: Iterable[Tally]) -> Tally:
    held: list[Tally] = []
    for each in tallies:
        held.append(each)
        # Batches want the same targets, so adding up as they come saves memory.
        sizes = [len(tally.targets.figures) for tally in held]
        if sum(sizes[1:]) > max(sizes[0], _ROWS_WORTH_ADDING):
            held = [_added(held)]
    targets, changes, totals = _added(held)
    return Tally(targets, changes, np.append(totals, crowding(targets)))


def _added(tallies: Sequence[Tally]) -> Tally:
    targets, changes, totals = zip(*tallies, strict=True)
    return Tally(_together(targets), _together(changes), np.sum(totals, axis=0))


def _together(ledgers: Sequence[Ledger]) -> Ledger:
    if len(ledgers) == 1:
        return ledgers[0]
    keys, figures = zip(*ledgers, strict=True)
    return Ledger.of_parts([numbering.keys for numbering in keys], figures)


def trust(column: Tally) -> float:
    """How much of the column's say to take.

    A handful of values cannot show whether a second spelling of one target is to be expected.
    """
    values = float(column.totals[0])
    return values**2 / (values**2 + _HALF_TRUSTED**2)


def describe(found: Shortlist, column: Tally, targets: int) -> tuple[Array, Array]:
    """The flat positions of the pairs whose odds may still move, and their features."""
    wishes, width = _Wishes.of(found), found.target.shape[1]
    open_ = np.flatnonzero(found.claim[wishes.slots // width, 0] <= 0.5)
    slots, target, claim, confidence, odds, change, lead = (part[open_] for part in wishes)
    wanted = column.targets(target)
    demand = wanted[_DEMAND]
    rival_odds = _best_of_others(odds, wanted[_TOP_ODDS:])
    # Where many values differ from their targets in the same words, that is the column's habit.
    alike, alike_confidence = column.changes(change) - [lead, lead * confidence]

    values, scored, total, failures, shared, sure, spoken_for = column.totals
    overall = (
        np.log1p(min(values, 5000)) / 8,
        np.log1p(min(scored, 5000)) / 8,
        np.clip(np.log(values / targets), -5, 2) / 4,
        # Many failures in a column call for care, but many successes excuse no weak pair.
        min((total + 2) / (scored + 4), 0.55),
        max((failures + 1) / (scored + 4), 0.2),
        (values - scored) / (values + 2),
        # Whether targets are commonly wanted twice, or the columns pair off one to one.
        ((shared + 1) / (sure + 10)) ** 0.5,
        spoken_for / (targets + 2),
    )
    pair = (
        odds / 5,
        confidence,
        found.confidence[slots // width, 0],
        rival_odds / 5,
        _best_of_others(confidence, wanted[_TOP_CONFIDENCE:]),
        np.clip(odds - rival_odds, -8, 8) / 4,
        confidence / (demand + 1e-4),
        np.log1p(np.clip(demand - confidence, 0, 10)),
        np.minimum(wanted[_CLAIMED] - claim, 1),
        found.ceiling.ravel()[slots],
        np.log1p(np.minimum(alike, 50)) / 2,
        np.sqrt(alike / (scored + 5)),
        (alike_confidence - confidence * alike) / (alike + 1),
    )
    # Filled a feature at a time, which is several times faster along the rows of the transpose.
    features = np.empty((len(pair) + len(overall), len(slots)), np.float32)
    features[len(pair) :] = np.array(overall)[:, None]
    for at, feature in enumerate(pair):
        features[at] = feature
    return slots, features.T


def _best_of_others(own: Array, highest: Array) -> Array:
    return np.where(own == highest[0], highest[1], highest[0]).astype(np.float32)


@kernel
def _merge(numbers: Array, rows: Array, out: Array) -> None:
    for row in range(len(rows)):
        prefetch(out, numbers[min(row + 8, len(rows) - 1)] * out.shape[1])
        given, kept = rows[row], out[numbers[row]]
        for at in range(min(_TOP_ODDS, len(given))):
            kept[at] += given[at]
        for at in range(_TOP_ODDS, len(given), 2):
            kept[at + 1] = max(max(kept[at + 1], given[at + 1]), min(kept[at], given[at]))
            kept[at] = max(kept[at], given[at])
