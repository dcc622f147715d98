"""The same text once patterns are seen through.

Numbers, dates and phone numbers are read by value. Other texts lose their punctuation, spacing,
word order and legal form, and an acronym finds the texts whose initials it spells.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from joinwright.methods.column import Column
from joinwright.methods.keys import (
    NO_PAIRS,
    KeyTable,
    by_folded_text,
    equal_keys,
    first_that_pairs,
    keyed,
    pairs_of,
    within_blocks,
)
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.methods.words import HONORIFICS, LEGAL_FORMS
from joinwright.text import patterns, signatures
from joinwright.text.kernels import Array
from joinwright.text.numbering import Buckets
from joinwright.text.signatures import ACRONYM, INITIALS, MAIN_INITIALS, SQUEEZED, UNORDERED

#: Which signature of a value is to equal which of a target.
Kinds = list[tuple[int, int]]

_BELIEF = 0.99
_BARE_BELIEF = 0.9
_TITLE = rf"(?:(?:,? (?:{'|'.join(LEGAL_FORMS)})\.?)+| ?(?:{'|'.join(HONORIFICS)}))$"
_ACRONYMS = [
    (ACRONYM, INITIALS),
    (ACRONYM, MAIN_INITIALS),
    (INITIALS, ACRONYM),
    (MAIN_INITIALS, ACRONYM),
]


class _Read(NamedTuple):
    """Both columns' numbers, dates and phone numbers, and which of their texts are such."""

    values: pl.DataFrame
    targets: KeyTable
    masks: tuple[Array, Array]


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    tiers = [
        partial(_by_value, problem),
        partial(_by_signature, problem, [(SQUEEZED, SQUEEZED)], _BELIEF),
        partial(_by_signature, problem, [(UNORDERED, UNORDERED)], _BELIEF),
        partial(_by_bare_name, problem),
        # Initials are weak evidence, so those pairs are left to the scorer.
        partial(_by_signature, problem, _ACRONYMS, 0.0),
    ]
    proposal, read = first_that_pairs(tiers, values), problem.once(_read)
    return proposal.identifying(*read.masks) if read else proposal


def clues(problem: Problem, values: Column) -> frozenset[str]:
    """The ways to write dates and numbers that these values show, where that could matter."""
    return notation(values, problem.day_first) if reads_by_value(problem) else frozenset()


def reads_by_value(problem: Problem) -> bool:
    """Whether any target could be a number, a date or a phone number."""
    return bool(problem.targets.once(_readings, problem.day_first))


def notation(column: Column, day_first: bool | None) -> frozenset[str]:
    return patterns.clues(column.folded, day_first, column.decimal)


def read_as(targets: Column, day_first: bool | None, shown: frozenset[str]) -> Column:
    """Some of a reference's targets, read in the `notation` of them all."""
    return targets.given(_readings, _readings(targets, day_first, shown), day_first)


def _readings(
    column: Column, day_first: bool | None, elsewhere: frozenset[str] = frozenset()
) -> patterns.Readings | None:
    return patterns.read(column.folded, day_first, column.decimal, elsewhere)


def _read(problem: Problem) -> _Read | None:
    theirs = problem.targets.once(_readings, problem.day_first)
    ours = theirs and _readings(problem.values, problem.day_first, problem.findings.notation)
    if not (ours and theirs):
        return None
    # If neither column decides, they are taken to agree, as every two equal texts are.
    agreed = tuple(map(all, zip(ours.undecided, theirs.undecided, strict=True)))
    values = ours.together(agreed)
    targets, mask = problem.targets.once(_by_reading, problem.day_first, agreed)
    return _Read(values, targets, (_mask(problem.values, values), mask))


def _by_reading(
    targets: Column, day_first: bool | None, agreed: tuple[bool, ...]
) -> tuple[KeyTable, Array]:
    readings = targets.once(_readings, day_first)
    assert readings
    rows = readings.together(agreed)
    return KeyTable.of(targets, rows), _mask(targets, rows)


def _mask(column: Column, rows: pl.DataFrame) -> Array:
    mask = np.zeros(len(column), np.bool_)
    mask[rows["text"].to_numpy()] = True
    return mask


def _by_value(problem: Problem, values: Array) -> pl.DataFrame:
    if not (read := problem.once(_read)):
        return NO_PAIRS
    ours = read.values.filter(np.isin(read.values["text"].to_numpy(), values))
    pairs = equal_keys(problem, ours, read.targets, _BELIEF)
    # A text can be both a number and a date, so two keys may lead to one target, or to two.
    return (
        pairs.filter((pl.col("qualifier") == pl.col("qualifier_target")).fill_null(True))
        .group_by("value", "target", maintain_order=True)
        .agg(pl.col("belief").max())
    )


def _signatures(column: Column) -> Array:
    return signatures.of_texts(column.tokens)


def _signed(column: Column, found: Array, texts: Array) -> tuple[Array, Array]:
    """The signatures of those of the texts that have one, and those texts."""
    texts = texts[found[texts] != signatures.NONE]
    return within_blocks(column, texts, found[texts]), texts


def _by_each_signature(targets: Column) -> list[Buckets]:
    texts = np.arange(len(targets))
    return [Buckets.of(*_signed(targets, found, texts)) for found in _signatures(targets)]


def _by_signature(problem: Problem, kinds: Kinds, belief: float, values: Array) -> pl.DataFrame:
    of_values, tables = problem.values.once(_signatures), problem.targets.once(_by_each_signature)
    found = []
    for ours, theirs in kinds:
        hashes, texts = _signed(problem.values, of_values[ours], values)
        asked, targets = tables[theirs].pairs(hashes, problem.width)
        found.append((texts[asked], targets))
    values, targets = map(np.concatenate, zip(*found, strict=True))
    # `1,5` and `1 5` differ as numbers, though not as tokens.
    read = problem.once(_read)
    kept = ~read.masks[1][targets] if read else slice(None)
    return pairs_of(values[kept], targets[kept], belief)


def _by_bare_name(problem: Problem, values: Array) -> pl.DataFrame:
    """A name with its legal form, or its honorific, on one side only."""
    ours, found = keyed(problem.values.folded, values), [NO_PAIRS]
    for names, table in ((_without_title(ours), by_folded_text), (ours, _by_name_alone)):
        if names.height and (theirs := problem.targets.once(table)).rows.height:
            found.append(equal_keys(problem, names, theirs, _BARE_BELIEF)[NO_PAIRS.columns])
    return pl.concat(found)


def _by_name_alone(targets: Column) -> KeyTable:
    return KeyTable.of(targets, _without_title(keyed(targets.folded)))


def _without_title(names: pl.DataFrame) -> pl.DataFrame:
    names = names.filter(names["key"].str.contains(_TITLE))
    if names.is_empty():
        return names
    bare = pl.col("key").str.replace(_TITLE, "").str.replace(r"^(\p{Han}+) (\p{Han}+)$", "$1$2")
    return names.with_columns(bare)


REGEX = Method("regex", propose, by_value=True, needs=(_by_each_signature, _by_name_alone))
