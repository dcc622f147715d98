"""Pairs between two columns that name the same entities, or entities and one of their facts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log

import polars as pl

from joinwright.knowledge.catalogue import TABLES, Table
from joinwright.knowledge.recognition import (
    CONVINCING,
    MOST,
    NAME_CHANCE,
    Recognition,
    Texts,
    as_series,
    chance,
    readings,
)
from joinwright.knowledge.spellings import identify, keyed, spellings

# So many pairs are no accident, even if much of the columns is left over.
_MANY = 50

Readings = dict[str, Recognition]


@dataclass(frozen=True)
class Links:
    """What one table says of two columns.

    `pairs` holds `value` and `target`, positions in the two columns, sorted. A value can have
    several targets. `attribute` is None where both columns name the entities themselves; else
    the targets hold that attribute of the values, or with `reverse` the values hold it of the
    targets. `coverage` is the share of non-blank values that have a pair.

    `known_values` and `known_targets` are true where the table knows the text. A known value and
    a known target that are not a pair are different things, however alike they look.
    """

    table: str
    attribute: str | None
    reverse: bool
    coverage: float
    pairs: pl.DataFrame
    known_values: pl.Series
    known_targets: pl.Series

    @property
    def relation(self) -> str:
        """The relation in words, such as "countries to capital"."""
        if self.attribute is None:
            return self.table
        ends = (self.attribute, self.table) if self.reverse else (self.table, self.attribute)
        return " to ".join(ends)


class Names:
    """A column that is read once, however many others are linked to it."""

    def __init__(self, texts: Texts) -> None:
        self.texts = as_series(texts)
        self.readings = readings(self.texts)

    @cached_property
    def keyed(self) -> pl.DataFrame:
        return keyed(self.texts)


@dataclass(frozen=True)
class _Relation:
    """Each side holds `index`, `key` and `entity` for the rows that the table knows."""

    table: str
    attribute: str | None
    reverse: bool
    values: pl.DataFrame
    targets: pl.DataFrame
    evidence: float

    def pairs(self) -> pl.DataFrame:
        values = self.values.select("entity", value="index")
        targets = self.targets.select("entity", target="index")
        return values.join(targets, on="entity").drop("entity").unique().sort("value", "target")


def link(values: Texts, targets: Texts | Names, *, attributes: bool = False) -> Links | None:
    """Pair the values and targets that name one entity, or None if no table fits both columns.

    With `attributes`, one column may instead hold one attribute of the other's entities.
    Pass distinct values: repeats on both sides multiply the pairs.

    >>> link(["USA", "Holland"], ["Netherlands", "Peru", "United States"]).pairs.rows()
    [(0, 2), (1, 0)]
    >>> link(["Peru", "Kenya"], ["Nairobi", "Lima"], attributes=True).relation
    'countries to capital'
    """
    values, theirs = as_series(values), targets if isinstance(targets, Names) else Names(targets)
    if len(values) < 2 and not theirs.readings:
        return None
    of_values, of_targets = readings(values), theirs.readings
    shared = [name for name in of_values if _fits_both(name, of_values, of_targets)]
    anchors = (_anchors(of_values), _anchors(of_targets)) if attributes else ([], [])
    if not shared and not any(anchors):
        return None

    left, right = keyed(values), theirs.keyed
    relations = [
        _Relation(
            name,
            None,
            False,
            _entities(left, of_values[name]),
            _entities(right, of_targets[name]),
            of_values[name].evidence + of_targets[name].evidence,
        )
        for name in shared
    ]
    for reading in anchors[0]:
        relations += _attribute_relations(reading, left, right, of_targets, reverse=False)
    for reading in anchors[1]:
        relations += _attribute_relations(reading, right, left, of_values, reverse=True)
    if not relations:
        return None

    best, pairs = _choose(relations)
    return Links(
        best.table,
        best.attribute,
        best.reverse,
        pairs["value"].n_unique() / len(left),
        pairs,
        _mask(len(values), best.values),
        _mask(len(theirs.texts), best.targets),
    )


def _plausible(name: str, column: Readings) -> bool:
    """Whether the column leans towards this table, and is not plainly something else."""
    own = column.get(name)
    if own is None or own.evidence <= 0:
        return False
    return not any(other.convincing and other.coverage > own.coverage for other in column.values())


def _fits_both(name: str, values: Readings, targets: Readings) -> bool:
    return (
        _plausible(name, values)
        and _plausible(name, targets)
        and max(values[name].coverage, targets[name].coverage) >= MOST
        and values[name].evidence + targets[name].evidence >= CONVINCING
    )


def _anchors(column: Readings) -> list[Recognition]:
    return [
        own for name, own in column.items() if own.coverage >= MOST and _plausible(name, column)
    ]


def _entities(column: pl.DataFrame, reading: Recognition) -> pl.DataFrame:
    table = TABLES[reading.table]
    if reading.coverage < MOST:
        # Among so much else, a short code may stand for anything. 日本 and U.K. are no codes.
        doubtful = [1, 2, *(n for n in (3, 4) if chance(table, n) > 2 * NAME_CHANCE)]
        key, names = pl.col("key"), spellings(table, table.identifiers[:1])["key"]
        is_name = key.str.contains(r"^\P{ASCII}{2}")
        is_name |= pl.col("text").str.contains(r"^(?:\p{L}\.){2}") & key.is_in(names.implode())
        column = column.filter(is_name | ~key.str.len_chars().is_in(doubtful))
    return identify(column, table, reading.field)


def _attribute_relations(
    reading: Recognition,
    column: pl.DataFrame,
    other: pl.DataFrame,
    of_other: Readings,
    *,
    reverse: bool,
) -> Iterator[_Relation]:
    """The attributes of `column`'s entities that `other` holds, judged on both as a whole."""
    table = TABLES[reading.table]
    named = _entities(column, reading)
    for attribute in table.attributes:
        described = _described(other, of_other, table, attribute)
        shared = named.join(described, on="entity", suffix="_other")
        distinct = shared["key_other"].n_unique()
        if distinct < 2:
            continue
        other_keys = other["key"].n_unique()
        fit = max(shared["key"].n_unique() / column["key"].n_unique(), distinct / other_keys)
        # Row numbers overlap any list of numeric codes, but they also fall in its gaps.
        numeric = shared["key_other"].str.contains(r"^\d+$").all()
        least_fit, least_known = (0.3, 0.85) if distinct >= _MANY else (MOST, 0.98)
        if fit < least_fit or (numeric and described["key"].n_unique() < least_known * other_keys):
            continue
        # A pair is no surprise where the other column holds something for nearly every entity,
        # or where many entities each have a try at it.
        tries = max(1, named["entity"].n_unique() / described["key"].n_unique())
        luck = tries * described["entity"].n_unique() / len(table.rows())
        evidence = reading.evidence - distinct * log(min(1, max(NAME_CHANCE, luck)))
        if evidence >= CONVINCING:
            sides = (described, named) if reverse else (named, described)
            yield _Relation(table.name, attribute, reverse, *sides, evidence)


def _described(
    column: pl.DataFrame, of_column: Readings, table: Table, attribute: str
) -> pl.DataFrame:
    """The rows that hold this attribute, once for each `entity` that has it."""
    facts = spellings(table, (attribute,))
    referred = dict(table.references).get(attribute)
    if referred and _plausible(referred, of_column):
        codes = spellings(TABLES[referred], ("code",)).select("entity", code="key")
        coded = _entities(column, of_column[referred]).join(codes, on="entity").drop("entity")
        found = coded.join(facts, left_on="code", right_on="key")
    else:
        # A place often has its region's code after it, as in "Dover, DE".
        bare = pl.col("key").str.replace(r"^(\D{4,}) \p{L}\p{L}$", "$1")
        found = pl.concat([column, column.with_columns(bare)]).join(facts, on="key")
    return found.select("index", "key", "entity").unique()


def _choose(relations: list[_Relation]) -> tuple[_Relation, pl.DataFrame]:
    """The relation that pairs the most values. Of equals, only the pairs that they agree on."""
    paired = [(relation, relation.pairs()) for relation in relations]
    merits = [(pairs["value"].n_unique(), found.attribute is None) for found, pairs in paired]
    leaders = [each for each, merit in zip(paired, merits, strict=True) if merit == max(merits)]
    best, pairs = max(leaders, key=lambda each: each[0].evidence)
    for rival, rival_pairs in leaders:
        if rival.evidence > best.evidence - CONVINCING / 2:
            pairs = pairs.join(rival_pairs, on=["value", "target"], how="semi")
    return best, pairs.sort("value", "target")


def _mask(length: int, known: pl.DataFrame) -> pl.Series:
    return pl.int_range(length, dtype=pl.UInt32, eager=True).is_in(known["index"].implode())
