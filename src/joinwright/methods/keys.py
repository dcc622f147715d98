"""Pairing values and targets that share a key."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from joinwright.methods.column import Column
from joinwright.methods.problem import Problem, Proposal
from joinwright.text.kernels import Array
from joinwright.text.numbering import Buckets

#: Gives the pairs for those values that are still without one.
Tier = Callable[[Array], pl.DataFrame]

NO_PAIRS = pl.DataFrame(schema={"value": pl.UInt32, "target": pl.UInt32, "belief": pl.Float32})


class KeyTable(NamedTuple):
    """The targets' keys, laid out as by `keyed`, and where each stands."""

    rows: pl.DataFrame
    buckets: Buckets

    @classmethod
    def of(cls, targets: Column, rows: pl.DataFrame) -> "KeyTable":
        return cls(rows, Buckets.of(_hashes(targets, rows), np.arange(rows.height)))


def keyed(keys: pl.Series, texts: Array | None = None) -> pl.DataFrame:
    """The `key` of each `text` of a column, or of the given ones."""
    frame = keys.to_frame("key").with_row_index("text")
    return frame if texts is None or len(texts) == len(keys) else frame[texts]


def by_text(targets: Column) -> KeyTable:
    return KeyTable.of(targets, keyed(targets.texts))


def by_folded_text(targets: Column) -> KeyTable:
    return KeyTable.of(targets, keyed(targets.folded))


def within_blocks(column: Column, texts: Array, hashes: Array) -> Array:
    """These texts' hashes, changed so that no two blocks share one."""
    if not column.has_blocks:
        return hashes
    return hashes + column.blocks[texts].astype(np.uint64) * np.uint64(0xD6E8FEB86659FD93)


def _hashes(column: Column, rows: pl.DataFrame) -> Array:
    return within_blocks(column, rows["text"].to_numpy(), rows["key"].hash().to_numpy())


def equal_keys(
    problem: Problem, values: pl.DataFrame, targets: KeyTable, belief: float
) -> pl.DataFrame:
    """Pair equal keys within a block: a value with as many targets as it has room for.

    Either side may give a reading less than a full `share`. The sides' other columns come
    through, with `_target` added to the targets'.
    """
    ours, theirs = targets.buckets.pairs(_hashes(problem.values, values), problem.width)
    columns = {"value" if name == "text" else name: values[name][ours] for name in values.columns}
    for column in targets.rows.get_columns():
        columns["target" if column.name == "text" else f"{column.name}_target"] = column[theirs]
    beliefs = np.full(len(ours), belief, np.float32)
    for share in {"share", "share_target"} & columns.keys():
        beliefs *= columns[share].to_numpy()
    pairs = pl.DataFrame({**columns, "belief": beliefs})
    equal = pairs["key"] == pairs["key_target"]
    return pairs if equal.all() else pairs.filter(equal)


def pairs_of(values: Array, targets: Array, belief: float) -> pl.DataFrame:
    columns = values, targets, np.full(len(values), belief)
    return pl.DataFrame(dict(zip(NO_PAIRS.columns, columns, strict=True)), NO_PAIRS.schema)


def through(problem: Problem, named: pl.DataFrame, belief: float, values: Array) -> pl.DataFrame:
    """Pair by a table of texts, which leads `from` a value to the `key` that is a target."""
    ours = keyed(problem.values.texts, values).rename({"key": "from"})
    ours = ours.join(named, on="from", maintain_order="left_right").drop("from")
    return equal_keys(problem, ours, problem.targets.once(by_text), belief)


def first_that_pairs(tiers: Iterable[Tier], values: Array) -> Proposal:
    """Each value's pairs from the strictest tier that has any for it."""
    found = [NO_PAIRS]
    for tier in tiers:
        if len(values) and (pairs := tier(values)).height:
            found.append(pairs[NO_PAIRS.columns])
            values = values[~np.isin(values, pairs["value"].to_numpy(), kind="table")]
    return Proposal.of_frame(pl.concat(found))
