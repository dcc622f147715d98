"""A table that every executor gets, and that each Python worker prepares once."""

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

# Spark keeps a worker for many tasks. It holds the last table only.
_prepared: dict[str, Any] = {}


@dataclass(frozen=True)
class Shared:
    name: str
    data: Broadcast[bytes]

    @classmethod
    def of(cls, table: pl.DataFrame, like: DataFrame) -> "Shared":
        return cls(uuid4().hex, like.sparkSession.sparkContext.broadcast(packed_table(table)))

    @classmethod
    def of_targets(cls, targets: DataFrame) -> "Shared":
        return cls.of(frames.collected(targets).sort("target").drop("target"), targets)

    def prepared(self, prepare: Callable[[pl.DataFrame], T]) -> T:
        if self.name not in _prepared:
            _prepared.clear()
            _prepared[self.name] = prepare(pl.read_ipc_stream(self.data.value))
        return _prepared[self.name]
