"""Columns whose value is settled by a key, as a postcode settles the city."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from joinwright.columns.claims import claims, listed, quoted, stacked
from joinwright.columns.keys import Key
from joinwright.columns.sheet import BLANK, Array, Column, each_of
from joinwright.columns.spelling import look_alike

_MOST_DEPENDENCIES = 8
_MOST_DISSENT = 0.15
# Above this share of a group, one rival value is a second answer and not a scatter of mistakes.
_MOST_NOISE = 0.04


@dataclass(frozen=True)
class Votes:
    """For each group: its commonest value, and how many cells are for it and against.

    A slip is a misspelling of the winner that wins nowhere. It is no vote against.
    """

    winner: Array
    top: Array
    rival: Array
    size: Array
    slips: Array
    wins_somewhere: Array

    @property
    def tested(self) -> int:
        """The cells that could have disagreed: a group's first cannot."""
        return int(np.maximum(self.size - 1, 0).sum())

    @property
    def dissent(self) -> int:
        return int((self.size - self.top).sum())


@dataclass(frozen=True, eq=False)
class Dependency:
    """`trust` is the probability that the agreement is no accident."""

    sources: tuple[Column, ...]
    target: Column
    groups: Array
    votes: Votes
    trust: float

    @cached_property
    def dissent_rate(self) -> float:
        """One exception is free, or no small table could have a mistake in it."""
        return max(self.votes.dissent - 1, 0) / self.votes.tested

    @cached_property
    def is_split(self) -> Array:
        """The groups that have two answers, as a town has two postcodes."""
        votes = self.votes
        noise = min(self.dissent_rate, _MOST_NOISE) * votes.size
        return (votes.rival == votes.top) | (votes.rival > 1 + noise + 2 * np.sqrt(noise))

    @cached_property
    def reach(self) -> float:
        """The share of the filled cells that have two others to be compared with."""
        votes = self.votes
        return float((votes.size + votes.slips)[votes.top > 2].sum() / len(self.target.filled))

    def expect(self, rows: Array) -> pl.DataFrame:
        rows = rows[~self.is_split[self.groups[rows]]]
        votes, groups = self.votes, self.groups[rows]
        # A group with few cells leans on the record of the others.
        record = 1 - self.dissent_rate
        share = (votes.top[groups] + 2 * record) / (votes.size[groups] + 2)
        return self._claims(rows, self.trust * share * (1 - 3 * self.dissent_rate))

    def objections(self) -> pl.DataFrame:
        votes, target = self.votes, self.target
        rows = target.filled[votes.top[self.groups[target.filled]] > 1]
        rows = rows[target.codes[rows] != votes.winner[self.groups[rows]]]
        groups = self.groups[rows]
        slip = _are_slips(target, target.codes[rows], votes.winner[groups], votes.wins_somewhere)
        sure = self.trust * (1 - 0.8 * np.square(len(self.sources) / votes.top[groups]))
        clear = ~self.is_split[groups]
        slips = self._claims(rows[slip], (0.98 * sure * np.where(clear, 1, 0.4))[slip])
        others = self._claims(rows[~slip & clear], self._strictness() * sure[~slip & clear])
        return stacked([slips.with_columns(pl.col("sources").list.head(0)), others])

    def confirms(self, rows: Array) -> Array:
        votes, groups = self.votes, self.groups[rows]
        wins = (votes.top[groups] > 1) & (votes.top[groups] > votes.rival[groups])
        return wins & (votes.winner[groups] == self.target.codes[rows])

    def _strictness(self) -> float:
        """How likely an exception is a mistake. A mere tendency has many, and split groups too."""
        votes = self.votes
        in_split_groups = (votes.size - votes.top)[self.is_split & (votes.rival > 1)].sum()
        # Between two or three values, a tendency comes close to a law.
        slope = 2.5 + 14 / votes.wins_somewhere.sum()
        strictness = max(0.0, 0.92 - slope * self.dissent_rate)
        return strictness / 2 if 2 * in_split_groups > votes.dissent else strictness

    def _claims(self, rows: Array, confidence: Array) -> pl.DataFrame:
        votes, groups = self.votes, self.groups[rows]
        expected = self.target.decode(votes.winner[groups])
        keys = [f"{source.name} " + quoted(source.text(rows)) for source in self.sources]
        reason = (
            pl.Series(votes.top[groups]).cast(pl.String)
            + " of the "
            + pl.Series((votes.size + votes.slips)[groups]).cast(pl.String)
            + " filled rows with "
            + (keys[0] if len(keys) == 1 else keys[0] + " and " + keys[1])
            + " have "
            + quoted(expected)
        )
        return claims(self.target, rows, expected, confidence, reason, "dependency", self.sources)

    def __str__(self) -> str:
        return f"{self.target.name} depends on {listed(self.sources)}"


def find_dependencies(keys: list[Key], target: Column, told: bool) -> list[Dependency]:
    """Those on one column; and on two, unless one column already settles most cells."""
    if not 1 < len(target.values) < len(target.filled):
        return []
    keys = [key for key in keys if target not in key.columns]
    found = _holding([key for key in keys if len(key.columns) == 1], target, told)
    if not any(one.reach > 0.8 and not one.is_split[one.votes.size > 0].any() for one in found):
        enough = {one.sources[0] for one in found}
        pairs = [key for key in keys if len(key.columns) == 2 and enough.isdisjoint(key.columns)]
        found += _holding(pairs, target, told)
    return found


def _holding(keys: list[Key], target: Column, told: bool) -> list[Dependency]:
    def measured(key: Key) -> Dependency | None:
        if not key.may_settle(target):
            return None
        groups = key.groups()
        votes = _count_votes(groups, target)
        trust = _trust(votes, target, len(keys) * (0.1 if told else 1))
        return Dependency(key.columns, target, groups, votes, trust) if trust else None

    best: list[Dependency] = []
    for found in filter(None, each_of(measured, keys, len(target.codes))):
        best = sorted([*best, found], key=lambda one: one.dissent_rate - one.reach / 10)
        del best[_MOST_DEPENDENCIES:]
    return best


def _count_votes(groups: Array, target: Column) -> Votes:
    rows = target.filled[groups[target.filled] != BLANK]
    width = len(target.values)
    pairs, counts = np.unique(
        groups[rows].astype(np.int64) * width + target.codes[rows], return_counts=True
    )
    group, value = np.divmod(pairs, width)
    # The last slot stays empty: it is the one that `BLANK` indexes.
    slots = int(groups.max()) + 2
    top, rival, winner = (np.zeros(slots, np.int64) for _ in range(3))
    np.maximum.at(top, group, counts)
    np.maximum.at(winner, group, np.where(counts == top[group], value, 0))
    total = np.bincount(group, counts, slots).astype(np.int64)
    wins_somewhere = np.zeros(width, bool)
    wins_somewhere[winner[(top > 1) & (2 * top > total)]] = True

    against = value != winner[group]
    slip = against & (counts < top[group])
    slip[slip] = _are_slips(target, value[slip], winner[group[slip]], wins_somewhere)
    slips = np.bincount(group[slip], counts[slip], slots).astype(np.int64)
    np.maximum.at(rival, group[against & ~slip], counts[against & ~slip])
    return Votes(winner, top, rival, total - slips, slips, wins_somewhere)


def _are_slips(target: Column, values: Array, winners: Array, wins_somewhere: Array) -> Array:
    slip = ~wins_somewhere[values] & target.is_text
    slip[slip] = look_alike(target.decode(values[slip]), target.decode(winners[slip]))
    return slip


def _trust(votes: Votes, target: Column, tried: float) -> float:
    """0 unless the key explains most of what guessing the commonest value would get wrong."""
    repeated = votes.top > 1
    top, winners = votes.top[repeated], votes.winner[repeated]
    tested, dissent = votes.tested, votes.dissent
    excess = max(dissent - 1, 0)
    if top.sum() < 3 or excess > _MOST_DISSENT * tested or votes.slips.sum() > 0.25 * tested:
        return 0.0
    unlike_the_commonest = (top - 1).sum() - np.bincount(winners, top - 1).max()
    if excess > 0.3 * (unlike_the_commonest + dissent) or (dissent and not unlike_the_commonest):
        return 0.0
    by_chance = (target.counts[winners] - 1) / (len(target.filled) - 1)
    surprise = -((top - 1) * np.log(by_chance)).sum()
    surprise -= dissent * np.log(tested / dissent) if dissent else 0
    trust = 1 / (1 + tried * np.exp(-max(surprise, 0)))
    return float(trust) if trust > 0.6 and len(set(votes.winner[votes.top > 0])) > 1 else 0.0
