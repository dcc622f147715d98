"""Arrays and tables as one binary cell, which costs Spark far less to move than their rows."""

from collections.abc import Iterable
from io import BytesIO

import numpy as np
import polars as pl

from joinwright.text.kernels import Array


def packed(arrays: Iterable[Array]) -> bytes:
    cell = BytesIO()
    for array in arrays:
        np.save(cell, array, allow_pickle=False)
    return cell.getvalue()


def unpacked(cell: bytes) -> list[Array]:
    stream, arrays = BytesIO(cell), []
    while stream.tell() < len(cell):
        arrays.append(np.load(stream, allow_pickle=False))
    return arrays


def packed_table(table: pl.DataFrame) -> bytes:
    """For `polars.read_ipc_stream`. The oldest layout holds no text but the table's own."""
    return table.write_ipc_stream(None, compat_level=pl.CompatLevel.oldest()).getvalue()
