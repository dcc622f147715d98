"""A table that is read a part at a time, so that it need not fit in memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import islice

import polars as pl

from joinwright.progress import step
from joinwright.tables.frames import as_text
from joinwright.threads import in_parallel, thread_count

#: What each cell of text takes beside the bytes that Polars counts.
CELL_BYTES = 16
_SAMPLE = 100_000
# So that memory does not grow with the number of cores.
_MOST_AT_ONCE = 4


@dataclass(frozen=True)
class Parts:
    """Each call of `read` gives the same frames: at least one, and all of one schema."""

    read: Callable[[], Iterable[pl.DataFrame]]
    #: The rows of the table that was opened, before any were dropped or added.
    height: int
    in_memory: bool = False

    @classmethod
    def of(cls, table: pl.DataFrame) -> "Parts":
        return cls(lambda: [table], table.height, in_memory=True)

    @classmethod
    def surveyed(cls, read: Callable[[], Iterable[pl.DataFrame]], room: float) -> "Parts":
        """Reads it all once, which meets any fault, and keeps it if it fits in `room` bytes."""
        kept, height = [], 0
        for part in read():
            height += part.height
            room -= part.estimated_size() + CELL_BYTES * part.height * part.width
            kept.append(part)
            if room < 0:
                kept.clear()
        return cls(read, height) if room < 0 else cls(lambda: kept, height, in_memory=True)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return iter(self.read())

    @cached_property
    def schema(self) -> pl.Schema:
        return next(iter(self)).schema

    @property
    def columns(self) -> list[str]:
        return self.schema.names()

    def map(self, change: Callable[[pl.DataFrame], pl.DataFrame]) -> "Parts":
        return replace(self, read=lambda: map(change, self))

    def map_in_parallel(self, change: Callable[[pl.DataFrame], pl.DataFrame]) -> "Parts":
        """For costly work. Polars would give a frame as small as a part to one thread."""

        def read() -> Iterator[pl.DataFrame]:
            parts = iter(self)
            while some := list(islice(parts, min(thread_count(), _MOST_AT_ONCE))):
                yield from list(in_parallel(change, some))

        return replace(self, read=read)

    def sliced(self, rows: int) -> "Parts":
        """The same table in parts of at most so many rows, for work that takes memory by row."""

        def read() -> Iterator[pl.DataFrame]:
            for part in self:
                yield from part.iter_slices(rows) if part.height else [part]

        return replace(self, read=read)

    def select(self, names: list[str]) -> "Parts":
        return self.map(lambda part: part[names])

    def shown_as(self, stage: str) -> "Parts":
        """The same parts, which report progress as they are read."""

        def read() -> Iterator[pl.DataFrame]:
            done = 0
            for part in self:
                step(stage, done, self.height)
                yield part
                done += part.height

        return replace(self, read=read)

    def head(self, rows: int, read_all: bool = False) -> pl.DataFrame:
        kept = []
        for part in self:
            if rows > 0:
                kept.append(part.head(rows))
            rows -= part.height
            if rows <= 0 and not read_all:
                break
        return pl.concat(kept)

    def whole(self) -> pl.DataFrame:
        return pl.concat(list(self), rechunk=False)

    def distinct(self, most: int | None = None) -> pl.DataFrame:
        """The distinct rows in any order. It stops early once there are more than `most`."""
        found: list[pl.DataFrame] = []
        for part in self:
            found.append(_detached(part.unique()))
            # Merging only when the rows have doubled keeps the time linear.
            if sum(map(len, found)) > 2 * len(found[0]):
                found = [_detached(pl.concat(found).unique())]
            if most is not None and len(found[0]) > most:
                break
        return found[0] if len(found) == 1 else pl.concat(found).unique()


def _detached(rows: pl.DataFrame) -> pl.DataFrame:
    """A few rows of text keep all the text of their part in memory, until they are copied."""
    return rows.with_columns(pl.col(pl.String) + "")


def sampled(table: Parts) -> pl.DataFrame:
    """Rows that stand for the table's distinct ones, whatever the order of its rows or parts.

    Of very many, they are those of least hash. They repeat where the table's rows stand one and a
    half times each or more.
    """
    if table.in_memory and table.height <= _SAMPLE:
        return table.whole()
    kept: list[pl.DataFrame] = []
    highest = 2**64 - 1
    for part in table:
        hashes, names = part.hash_rows(), part.columns
        within = hashes <= highest
        numbered = _detached(part.filter(within)).rename({n: str(at) for at, n in enumerate(names)})
        kept.append(numbered.with_columns(hash=hashes.filter(within), times=pl.lit(1, pl.Int64)))
        if sum(map(len, kept)) > 3 * _SAMPLE:
            kept = [_detached(_lowest(pl.concat(kept)))]
            highest = kept[0].select(pl.max("hash")).item() if len(kept[0]) >= _SAMPLE else highest
    found = _lowest(pl.concat(kept))
    rows = pl.DataFrame({name: found[str(at)] for at, name in enumerate(names)})
    return pl.concat([rows] * (1 + (found["times"].sum() >= 1.5 * found.height)))


def _lowest(rows: pl.DataFrame) -> pl.DataFrame:
    """The distinct rows of least hash, each with the sum of its `times`."""
    if rows.height > _SAMPLE:
        rows = rows.filter(pl.col("hash") <= rows["hash"].unique().bottom_k(_SAMPLE).max())
    return rows.group_by(pl.exclude("times")).agg(pl.sum("times"))


def text_maker(
    table: Parts, wanted: Callable[[pl.DataType], bool] = lambda _: True
) -> Callable[[pl.DataFrame], pl.DataFrame]:
    """Applies `as_text` to a part's wanted columns, with the result that the whole would have."""
    timed = cache(partial(_timed, table))

    def with_texts(part: pl.DataFrame) -> pl.DataFrame:
        naive = (c for c in part if c.dtype == pl.Datetime and wanted(c.dtype) and not _zone(c))
        moments = timed(tuple(column.name for column in naive))
        return pl.DataFrame([_text(c, moments) if wanted(c.dtype) else c for c in part])

    return with_texts


def _zone(column: pl.Series) -> str | None:
    return getattr(column.dtype, "time_zone", None)


def _timed(table: Parts, names: tuple[str, ...]) -> dict[str, pl.Series]:
    """One moment that is no midnight, from each of these columns that has one."""
    timed: dict[str, pl.Series] = {}
    for part in table if names else ():
        for name in set(names) - set(timed):
            moments = part[name].alias("")
            if len(found := moments.filter(moments != moments.dt.truncate("1d"))):
                timed[name] = found.head(1)
        if len(timed) == len(names):
            break
    return timed


def _text(column: pl.Series, timed: dict[str, pl.Series]) -> pl.Series:
    if column.name not in timed:
        return as_text(column)
    # A part that holds only midnights would lose its clock times.
    return as_text(pl.concat([column.alias(""), timed[column.name]]))[:-1].alias(column.name)
