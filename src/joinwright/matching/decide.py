"""From ranked candidates to rows: the threshold, the statuses and the cardinality."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from joinwright.errors import InvalidInput
from joinwright.matching.assign import assign
from joinwright.matching.distinct import Keys
from joinwright.matching.lookup import Lookup
from joinwright.matching.options import Options
from joinwright.matching.ranking import Ranking
from joinwright.tables.frames import Columns, Gathered
from joinwright.text.kernels import Array, offsets
from joinwright.text.numbering import spread

STATUSES = ("matched", "uncertain", "ambiguous", "taken", "no_match", "blank", "right_only")
MATCHED, UNCERTAIN, AMBIGUOUS, TAKEN, NO_MATCH, BLANK, RIGHT_ONLY = range(len(STATUSES))
MOST_ROWS = 50_000_000

_WORTH_A_LOOK = 0.15

#: Numbers some rows of a table by their whole content, so that equal rows get equal numbers.
Contents = Callable[[Array], Array]


class Decision(NamedTuple):
    """One entry for each row of the result. A row number of -1 means none."""

    left: Array
    candidate: Array
    runner_up: Array
    confidence: Array
    status: Array
    method: Array

    def take(self, rows: Array) -> "Decision":
        return Decision(*(part[rows] for part in self))

    def followed_by(self, other: "Decision") -> "Decision":
        return Decision(*map(np.concatenate, zip(self, other, strict=True)))

    def right(self, best_guess: bool) -> Array:
        joined = best_guess | (self.status == MATCHED) | (self.status == RIGHT_ONLY)
        return np.where(joined, self.candidate, -1)

    def columns(self, methods: tuple[str, ...]) -> Columns:
        return {
            "confidence": pl.Series(self.confidence.astype(np.float64).round(4), nan_to_null=True),
            "status": Gathered(pl.Series(STATUSES), pl.Series(self.status)),
            "method": Gathered(pl.Series(methods, dtype=pl.String), or_null(self.method)),
        }


def or_null(rows: Array) -> pl.Series:
    series = pl.Series(rows)
    return series.set(series < 0, None)


@dataclass(frozen=True)
class _Rows:
    """The key `k` stands on `rows[start[k]:start[k + 1]]`, in the order of their content."""

    rows: Array
    start: Array
    differ: Array

    @classmethod
    def of(cls, keys: Keys, contents: Contents | None) -> "_Rows":
        differ = np.zeros(keys.count + 1, np.bool_)
        if keys.sizes.max(initial=0) <= 1:
            return cls(keys.first_row, np.arange(keys.count + 1), differ)
        rows = np.flatnonzero(keys.of_row >= 0)
        content, key = np.zeros(len(rows), np.int64), keys.of_row[rows]
        if contents:
            repeated = keys.sizes[key] > 1
            content[repeated] = contents(rows[repeated])
        order, start = np.lexsort((content, key)), offsets(keys.sizes)
        differ[:-1] = content[order[start[:-1]]] != content[order[start[1:] - 1]]
        return cls(np.append(rows[order], -1), start, differ)

    def first(self, keys: Array) -> Array:
        return self.rows[self.start[keys]]


def decide(
    lookup: Lookup,
    options: Options,
    left_contents: Contents | None = None,
    right_contents: Contents | None = None,
) -> Decision:
    """Every left row at least once, in order."""
    right = lookup.right.once(_Rows.of, right_contents)
    each_alone = _best_of_each(lookup, options, right)
    if options.cardinality == "m:1":
        return each_alone
    left = _Rows.of(lookup.left, left_contents)
    pairs = (_one_to_one if options.cardinality == "1:1" else _to_many)(
        lookup, options, left, right
    )
    unpaired = each_alone.take(np.setdiff1d(each_alone.left, pairs.left))
    ranking, values = lookup.ranking, lookup.left.of_row[unpaired.left]
    lost = unpaired.status == MATCHED
    if options.several_targets and len(ranking.target):
        lost |= (values >= 0) & _likely(ranking, options)[values].any(axis=1)
    unpaired.status[lost] = TAKEN
    decision = pairs.followed_by(unpaired)
    return decision.take(np.argsort(decision.left, kind="stable"))


def _best_of_each(lookup: Lookup, options: Options, right: _Rows) -> Decision:
    ranking = lookup.ranking
    target, confidence = ranking.target[:, 0], ranking.confidence[:, 0]
    found, sure = target >= 0, confidence >= np.float32(options.min_confidence)
    status = np.select(
        [~found, ranking.tied | (sure & right.differ[target]), sure, confidence >= _WORTH_A_LOOK],
        [NO_MATCH, AMBIGUOUS, MATCHED, UNCERTAIN],
        NO_MATCH,
    )
    if options.best_guess:
        target = np.where(found, target, lookup.last_resort)
    by_value = Decision(
        left=np.arange(len(target)),
        candidate=right.first(target),
        runner_up=right.first(ranking.target[:, 1]),
        confidence=confidence,
        status=status,
        method=np.where(found, ranking.method[:, 0], -1),
    )
    with_blank = by_value.followed_by(without_candidate(np.array([-1]), BLANK))
    rows = lookup.left.of_row
    return with_blank.take(rows)._replace(left=np.arange(len(rows)))


def without_candidate(left: Array, status: int) -> Decision:
    none = np.full(len(left), -1)
    return Decision(left, none, none, np.full(len(left), np.nan), np.full(len(left), status), none)


def _likely(ranking: Ranking, options: Options) -> Array:
    return (ranking.target >= 0) & (ranking.alone >= np.float32(options.min_confidence))


def _pairs(ranking: Ranking, slots: tuple[Array, Array], left: Array, right: Array) -> Decision:
    none, matched = np.full(len(left), -1), np.full(len(left), MATCHED)
    return Decision(left, right, none, ranking.alone[slots], matched, ranking.method[slots])


def _to_many(lookup: Lookup, options: Options, left: _Rows, right: _Rows) -> Decision:
    ranking = lookup.ranking
    value, rank = np.nonzero(_likely(ranking, options))
    target, left_rows = ranking.target[value, rank], lookup.left.sizes[value]
    if options.cardinality == "1:m":
        order = np.lexsort((-ranking.confidence[value, rank], -ranking.alone[value, rank]))
        best = np.sort(order[np.unique(target[order], return_index=True)[1]])
        value, rank, target, left_rows = value[best], rank[best], target[best], np.ones_like(best)
    right_rows = lookup.right.sizes[target]
    if (total := int(left_rows @ right_rows)) > MOST_ROWS:
        raise InvalidInput(
            f"This join would make {total:,} rows, and the limit is {MOST_ROWS:,}. Keys repeat on "
            "both sides: drop the repeats, add a column to `exact`, or use the cardinality m:1."
        )
    edge, nth = spread(left_rows * right_rows)
    return _pairs(
        ranking,
        (value[edge], rank[edge]),
        left.rows[left.start[value[edge]] + nth // right_rows[edge]],
        right.rows[right.start[target[edge]] + nth % right_rows[edge]],
    )


def share_out(
    pairs: tuple[Array, Array],
    chances: tuple[Array, Array],
    sizes: tuple[Array, Array],
    options: Options,
) -> tuple[Array, Array]:
    """How many rows each likely pair gets, and which targets are then held for good reason.

    The pairs are (values, targets), their chances (confidence, alone), and `sizes` each side's.
    """
    confidence, alone = (chance.astype(np.float64) for chance in chances)
    # Log odds, except that no two likely pairs are worth an exact one.
    odds = np.where(alone == 1, 100, np.log((alone + 1e-4) / (1 - alone + 1e-4)).clip(0.01))
    taken = assign(*pairs, (1000 * (odds + confidence)).astype(np.int64), *sizes)
    firm = taken * (confidence >= options.min_confidence)
    return taken, np.bincount(pairs[1], firm, len(sizes[1])) >= sizes[1]


def settle(
    ranking: Ranking, slots: tuple[Array, Array], taken: Array, held: Array, options: Options
) -> tuple[Array, Array]:
    """Each likely pair's confidence, and whether it stands. `held` marks the ranking's targets.

    A target that others hold is no longer this value's rival candidate.
    """
    value, gone = slots[0], held.copy()
    gone[slots] &= taken == 0
    relieved = gone[value].any(axis=1)
    weight = ranking.alone / (1 - ranking.alone + 1e-6)
    among_the_rest = weight[slots] / (1 + (weight * ~gone).sum(axis=1)[value])
    confidence = np.where(relieved, among_the_rest, ranking.confidence[slots].astype(np.float64))
    return confidence, (confidence >= options.min_confidence) & (relieved | ~ranking.tied[value])


def _one_to_one(lookup: Lookup, options: Options, left: _Rows, right: _Rows) -> Decision:
    ranking, sizes = lookup.ranking, (lookup.left.sizes, lookup.right.sizes)
    value, rank = slots = np.nonzero(_likely(ranking, options))
    target, chances = ranking.target[slots], (ranking.confidence[slots], ranking.alone[slots])
    taken, held = share_out((value, target), chances, sizes, options)
    held = np.append(held, False)[ranking.target]
    confidence, settled = settle(ranking, (value, rank), taken, held, options)
    taken[~settled | right.differ[target]] = 0

    edge = np.repeat(np.arange(len(taken)), taken)
    pairs = _pairs(
        ranking,
        (value[edge], rank[edge]),
        left.rows[left.start[value[edge]] + _nth(value[edge])],
        right.rows[right.start[target[edge]] + _nth(target[edge])],
    )
    runner_up = right.first(ranking.target[value[edge], (rank[edge] == 0).astype(np.int64)])
    return pairs._replace(confidence=confidence[edge], runner_up=runner_up)


def _nth(keys: Array) -> Array:
    """How many times each key has stood before."""
    return pl.select(key=keys).select(pl.int_range(pl.len()).over("key")).to_series().to_numpy()
