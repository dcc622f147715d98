"""Compiling loops."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from joinwright import progress

Array = NDArray[Any]


class _CompileNotice(event.Listener):
    """Says once why the first run takes long."""

    said = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.said and compiling.data["dispatcher"].__module__.startswith("joinwright."):
            self.said = True
            progress.note("Compiling joinwright for this machine. This happens only once.")

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """Compile with Numba, and keep the result on disk for later processes."""
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable, so each process compiles anew
        return numba.njit(**options)(function)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a loop that allocates nothing: callers pass in its scratch and output arrays.

    That lets Numba drop reference counting, which otherwise costs more than the work itself
    when small kernels hand each other tuples of arrays. Inlining spares copying those tuples.
    """
    return compiled(function, nogil=True, forceinline=True, _nrt=False, error_model="numpy")


def inlined(function: Callable[..., Any]) -> Any:
    """Compile into the calling kernel, which is the only way to hand it part of an array."""
    return numba.njit(inline="always")(function)


def offsets(sizes: Array) -> Array:
    """Where each of some consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


@kernel
def mix(seed: Any, item: Any) -> Any:
    """Extend a 64-bit hash by one item."""
    mixed = (np.uint64(seed) + np.uint64(item) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(29))


@kernel
def hash_of(chars: Array, start: int, stop: int) -> Any:
    hashed = np.uint64(0)
    for at in range(start, stop):
        hashed = mix(hashed, chars[at])
    return hashed
