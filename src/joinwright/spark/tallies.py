"""The column's say on Spark: every batch's wishes are added up, and each gets the sums for its own.

Keys are dealt into parts, so that no task holds the ledger of the whole column.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import ceil

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from joinwright.matching.rivalry import Ledger, Tally, changes_in, crowding, tally
from joinwright.matching.shortlist import Shortlist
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

    def pieces(self, batch: int, found: Shortlist) -> Iterator[Piece]:
        """Each holds the keys and figures of both ledgers, and then the changes to look up."""
        targets, changes, totals = tally(found)
        yield batch, -1, totals.tobytes()
        dealt = [self._dealt(ledger.keys.keys, ledger.figures) for ledger in (targets, changes)]
        for part, arrays in enumerate(zip(*dealt, self._dealt(changes_in(found)), strict=True)):
            yield batch, part, packed(chain(*arrays))

    def merged(self, pieces: DataFrame) -> tuple[DataFrame, Array]:
        """The same pieces with the whole column's figures, and the whole column's totals."""
        ledgers = pieces.where("piece >= 0").select("batch", "cell", F.col("piece").alias("group"))
        merged = frames.settled(frames.each_group([ledgers], self.parts, _merge, PIECES))
        sums = pieces.where("piece = -1").select("batch", "cell", F.lit(0).alias("kind"))
        crowds = merged.where("batch = -1").select("piece", "cell", F.lit(1))
        found = frames.collected(sums.union(crowds)).sort("batch")
        totals = [sum(map(np.frombuffer, found.filter(kind=kind)["cell"])) for kind in (0, 1)]
        return merged.where("batch >= 0"), np.hstack(totals)

    def _dealt(self, keys: Array, *figures: Array) -> list[list[Array]]:
        part = (keys % self.parts).astype(np.int32)
        ends = np.cumsum(np.bincount(part, minlength=self.parts))[:-1]
        places = np.split(np.argsort(part, kind="stable"), ends)
        return [[array[some] for array in (keys, *figures)] for some in places]


def tally_of(cells: Sequence[bytes], totals: Array) -> Tally:
    return Tally(*_ledgers(list(map(unpacked, cells))), totals)


def frame_of(pieces: list[Piece]) -> pl.DataFrame:
    return pl.DataFrame(pieces, ["batch", "piece", "cell"], orient="row")


def _merge(pieces: pl.DataFrame) -> pl.DataFrame:
    # In the order of a single machine, so that even the sums' last bits agree.
    pieces, part = pieces.sort("batch"), pieces["group"][0]
    own = list(map(unpacked, pieces["cell"]))
    targets, changes = _ledgers(own)
    found = [(-1, part, crowding(targets).tobytes())]
    for batch, (wanted, *_, asked) in zip(pieces["batch"], own, strict=True):
        known = np.unique(asked[changes.keys.find(asked) >= 0])
        found.append((batch, part, packed([wanted, targets(wanted).T, known, changes(known).T])))
    return frame_of(found)


def _ledgers(pieces: list[list[Array]]) -> tuple[Ledger, Ledger]:
    arrays = list(zip(*pieces, strict=True))
    return Ledger.of_parts(arrays[0], arrays[1]), Ledger.of_parts(arrays[2], arrays[3])
