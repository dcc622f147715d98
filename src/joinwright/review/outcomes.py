"""Each row's status under the decisions so far. A decision redoes only the rows it can affect."""

from collections.abc import Mapping
from dataclasses import fields, replace

import numpy as np

from joinwright.matching.decide import AMBIGUOUS, BLANK, NO_MATCH, STATUSES, TAKEN, Decision, decide
from joinwright.matching.distinct import Keys
from joinwright.matching.lookup import Lookup
from joinwright.matching.remembered import METHOD, overruled
from joinwright.matching.rulings import Ruling
from joinwright.matching.sides import Side
from joinwright.review.rivalry import Rivalry
from joinwright.text.kernels import Array
from joinwright.verbs.join import Pairing

# The thresholds that the page offers. A row's bin is the highest one that it reaches.
_THRESHOLDS = (np.arange(101) / 100).astype(np.float32)

_IMMOVABLE = len(_THRESHOLDS)
# Past this many changes at once, deciding everything afresh is quicker.
_FEW = 50


class Outcomes:
    """`status`, `confidence`, `method` and `partner` are those of each left key's best row."""

    def __init__(self, pairing: Pairing, rulings: Mapping[int, Ruling]) -> None:
        self.pairing, self.rulings = pairing, dict(rulings)
        self.methods = (*pairing.lookup.ranking.methods, METHOD)
        keys = pairing.left.keys
        self.status = np.full(keys.count, NO_MATCH, np.int8)
        self.confidence = np.zeros(keys.count, np.float32)
        self.method = np.zeros(keys.count, np.int8)
        self.partner = np.zeros(keys.count, np.int64)
        # Status and bin in one number, so that one pass over the rows counts both.
        self._cell_of_row = np.full(len(keys.of_row), BLANK * (_IMMOVABLE + 1) + _IMMOVABLE)
        self._tally = np.bincount(self._cell_of_row, minlength=len(STATUSES) * (_IMMOVABLE + 1))
        self._decide_all()

    @property
    def rows_by_status(self) -> Array:
        return self._tally.reshape(len(STATUSES), -1).sum(axis=1)

    @property
    def histogram(self) -> Array:
        """The rows in each bin, of those that the threshold decides."""
        return self._tally.reshape(len(STATUSES), -1).sum(axis=0)[:_IMMOVABLE]

    def ruling(self, value: int) -> Ruling:
        return self.rulings.get(value, Ruling())

    def update(self, changed: Mapping[int, Ruling]) -> Array:
        """Take in new rulings, and give the left keys whose outcome may have changed."""
        self.rulings |= changed
        for key in (key for key in changed if changed[key] == Ruling()):
            del self.rulings[key]
        if len(changed) > _FEW:
            self._decide_all()
            return np.arange(len(self.status))
        affected = needed = np.array(sorted(changed), np.int64)
        if self._rivalry and changed:
            affected, needed = self._rivalry.around(changed)
        if changed:
            decision = self._decide_some(needed)
            self._keep(
                decision.take(np.isin(self.pairing.left.keys.of_row[decision.left], affected))
            )
        return affected

    def _decide_all(self) -> None:
        pairing = self.pairing
        lookup = overruled(pairing.lookup, self.rulings, pairing.options)
        decision = decide(lookup, pairing.options, pairing.left.contents, pairing.right.contents)
        self._keep(decision)
        contested = pairing.options.cardinality.startswith("1")
        self._rivalry = Rivalry(pairing, self.rulings) if contested else None

    def _decide_some(self, values: Array) -> Decision:
        """Cut these keys and their candidates out as a small lookup, and decide that."""
        whole, left, right = self.pairing.lookup, self.pairing.left, self.pairing.right
        rulings = {at: self.rulings[v] for at, v in enumerate(values.tolist()) if v in self.rulings}
        named = [row for ruling in rulings.values() for row in ruling.confirmed | ruling.rejected]
        listed = whole.ranking.target[values]
        targets = np.union1d(listed[listed >= 0], right.keys.of_row[named])
        (left_rows, ours), (right_rows, theirs) = _part(left, values), _part(right, targets)
        arrays = {f.name: getattr(whole.ranking, f.name) for f in fields(whole.ranking)}
        arrays = {name: a[values] for name, a in arrays.items() if isinstance(a, np.ndarray)}
        arrays["target"] = np.where(listed >= 0, np.searchsorted(targets, listed), -1)
        part = Lookup(ours, theirs, replace(whole.ranking, **arrays), np.full(len(values), -1))

        def renumbered(rows: frozenset[int]) -> frozenset[int]:
            return frozenset(np.searchsorted(right_rows, list(rows)).tolist())

        for at, ruling in rulings.items():
            rulings[at] = ruling._replace(
                confirmed=renumbered(ruling.confirmed), rejected=renumbered(ruling.rejected)
            )
        decision = decide(
            overruled(part, rulings, self.pairing.options),
            self.pairing.options,
            lambda rows: left.contents(left_rows[rows]),
            lambda rows: right.contents(right_rows[rows]),
        )
        partners = np.append(right_rows, -1)[decision.candidate]
        return decision._replace(left=left_rows[decision.left], candidate=partners)

    def _keep(self, decision: Decision) -> None:
        rows = decision.take(np.flatnonzero(np.diff(decision.left, prepend=-1)))
        rows = rows.take(np.flatnonzero(rows.status != BLANK))
        confidence = rows.confidence.astype(np.float32)
        immovable = np.isin(rows.status, (AMBIGUOUS, TAKEN)) | (rows.method < 0)
        immovable |= rows.method == len(self.methods) - 1
        reached = np.searchsorted(_THRESHOLDS, confidence, "right") - 1
        bins = np.where(immovable, _IMMOVABLE, reached)
        cells = rows.status * (_IMMOVABLE + 1) + bins
        for sign, counted in ((-1, self._cell_of_row[rows.left]), (1, cells)):
            self._tally += sign * np.bincount(counted, minlength=len(self._tally))
        self._cell_of_row[rows.left] = cells

        keys = self.pairing.left.keys.of_row[rows.left]
        order = np.lexsort((rows.status, keys))
        best = order[np.diff(keys[order], prepend=-1) > 0]
        self.status[keys[best]], self.confidence[keys[best]] = rows.status[best], confidence[best]
        self.method[keys[best]], self.partner[keys[best]] = rows.method[best], rows.candidate[best]


def _part(side: Side, keys: Array) -> tuple[Array, Keys]:
    """The rows of these sorted keys, and the keys numbered afresh in the same order."""
    rows = np.sort(np.concatenate([np.empty(0, np.int64), *map(side.rows, keys.tolist())]))
    return rows, Keys(np.searchsorted(keys, side.keys.of_row[rows]), len(keys))
