"""A reference that fits an executor, which each Python worker prepares once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import uuid4

import polars as pl
from pyspark import Broadcast
from pyspark.sql import DataFrame

from joinwright.spark import frames
from joinwright.spark.cells import packed_table

T = TypeVar("T")

# Spark keeps a worker for many tasks. It holds the last reference only.
_prepared: dict[str, Any] = {}


@dataclass(frozen=True)
class Shared:
    """The distinct targets, in order."""

    name: str
    data: Broadcast[bytes]

    @classmethod
    def of(cls, targets: DataFrame) -> "Shared":
        table = frames.collected(targets).sort("target").drop("target")
        return cls(uuid4().hex, targets.sparkSession.sparkContext.broadcast(packed_table(table)))

    def prepared(self, prepare: Callable[[pl.DataFrame], T]) -> T:
        if self.name not in _prepared:
            _prepared.clear()
            _prepared[self.name] = prepare(pl.read_ipc_stream(self.data.value))
        return _prepared[self.name]
