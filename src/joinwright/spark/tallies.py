"""The column's say on Spark: every batch's wishes are added up, and each gets the sums for its own.

Keys are dealt into parts, so that no task holds the ledger of the whole column.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from joinwright.matching.rivalry import Ledger, Tally, crowding
from joinwright.spark import frames
from joinwright.spark.cells import packed, unpacked
from joinwright.text.kernels import Array

#: A piece of one batch's ledgers, for one part. In the part -1, it is the batch's totals.
PIECES = "batch int, piece int, cell binary"
_BATCHES_A_PART = 32

Piece = tuple[int, int, bytes]


@dataclass(frozen=True)
class Exchange:
    batches: int

    @property
    def parts(self) -> int:
        return ceil(self.batches / _BATCHES_A_PART)

    def pieces(self, batch: int, tally: Tally) -> Iterator[Piece]:
        yield batch, -1, tally.totals.tobytes()
        dealt = [self._dealt(ledger) for ledger in (tally.targets, tally.changes)]
        for part, ledgers in enumerate(zip(*dealt, strict=True)):
            yield batch, part, _packed(ledgers)

    def merged(self, pieces: DataFrame) -> tuple[DataFrame, Array]:
        """The same pieces with the whole column's figures, and the whole column's totals."""
        ledgers = pieces.where("piece >= 0").select("batch", "cell", F.col("piece").alias("group"))
        merged = frames.settled(frames.each_group([ledgers], self.parts, _merge, PIECES))
        sums = pieces.where("piece = -1").select("batch", "cell", F.lit(0).alias("kind"))
        crowds = merged.where("batch = -1").select("piece", "cell", F.lit(1))
        found = frames.collected(sums.union(crowds)).sort("batch")
        totals = [sum(map(np.frombuffer, found.filter(kind=kind)["cell"])) for kind in (0, 1)]
        return merged.where("batch >= 0"), np.hstack(totals)

    def _dealt(self, ledger: Ledger) -> list[tuple[Array, Array]]:
        keys = ledger.keys.keys
        part = (keys % self.parts).astype(np.int64)
        ends = np.cumsum(np.bincount(part, minlength=self.parts))[:-1]
        places = np.split(np.argsort(part, kind="stable"), ends)
        return [(keys[some], ledger.figures[some]) for some in places]


def tally_of(cells: Sequence[bytes], totals: Array) -> Tally:
    targets, changes = zip(*map(_unpacked, cells), strict=True)
    return Tally(_ledger(targets), _ledger(changes), totals)


def frame_of(pieces: list[Piece]) -> pl.DataFrame:
    return pl.DataFrame(pieces, ["batch", "piece", "cell"], orient="row")


def _merge(pieces: pl.DataFrame) -> pl.DataFrame:
    # In the order of a single machine, so that even the sums' last bits agree.
    pieces, part = pieces.sort("batch"), pieces["group"][0]
    own = list(map(_unpacked, pieces["cell"]))
    whole = [_ledger(kind) for kind in zip(*own, strict=True)]
    found = [(-1, part, crowding(whole[0]).tobytes())]
    for batch, ledgers in zip(pieces["batch"], own, strict=True):
        sums = [(keys, ledger(keys).T) for (keys, _), ledger in zip(ledgers, whole, strict=True)]
        found.append((batch, part, _packed(sums)))
    return frame_of(found)


def _ledger(parts: Sequence[tuple[Array, Array]]) -> Ledger:
    return Ledger.of_parts(*zip(*parts, strict=True))


def _packed(ledgers: Sequence[tuple[Array, Array]]) -> bytes:
    return packed(array for ledger in ledgers for array in ledger)


def _unpacked(cell: bytes) -> list[tuple[Array, Array]]:
    arrays = unpacked(cell)
    return list(zip(arrays[::2], arrays[1::2], strict=True))
