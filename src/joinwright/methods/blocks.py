"""The texts of each block, for methods that have no index to keep the blocks apart."""

import numpy as np

from joinwright.methods.column import Column
from joinwright.text.kernels import Array


def by_block(blocks: Array) -> dict[int, Array]:
    """The positions, in order, at which each block stands."""
    order = np.argsort(blocks, kind="stable")
    names, starts = np.unique(blocks[order], return_index=True)
    return dict(zip(names.tolist(), np.split(order, starts)[1:], strict=True))


def texts_by_block(column: Column) -> dict[int, Array]:
    return by_block(column.blocks)
