"""Compiled loops."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_IMPORT = re.compile(r"^from (joinwright[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a loop that allocates nothing: callers pass in its scratch and output arrays.

    That lets Numba drop reference counting, which otherwise costs more than the work itself
    when small kernels hand each other tuples of arrays. Inlining spares copying those tuples.
    A kernel releases the GIL, is called without keywords, and has no comprehension, `raise` or
    recursion. Only other kernels may call one that returns part of an array.
    """
    return update_wrapper(Kernel(function), function)


class Kernel:
    """Numba loads only when a kernel is first called."""

    def __init__(self, function: Callable[..., Any]) -> None:
        # Numba names cached code by this, and itself notices changes in the kernel's own file only.
        function.__qualname__ += f"_{_fingerprint(function.__module__)}"
        self._function = function

    def __call__(self, *arguments: Any) -> Any:
        return self._entry(*arguments)

    @cached_property
    def _entry(self) -> Callable[..., Any]:
        from joinwright.text.compiler import entry

        return entry(self._function)

    @cached_property
    def _numba_type_(self) -> Any:
        from joinwright.text.compiler import part

        return part(self._function)


@cache
def _fingerprint(module: str) -> str:
    """A hash of the compiler, of a module, and of all of ours that it imports, however remotely."""
    compiler = sorted(Path(__file__).with_name("compiler").glob("*.py"))
    digest, reached = hashlib.sha256(b"".join(map(_source, compiler))), [module]
    for name in reached:
        source = _source(Path(str(sys.modules[name].__file__)))
        digest.update(source)
        reached += [found for found in _imports(source) if found not in reached]
    return digest.hexdigest()[:12]


@cache
def _source(path: Path) -> bytes:
    return path.read_bytes()


@cache
def _imports(source: bytes) -> list[str]:
    named = (
        module
        for home, names in _IMPORT.findall(source.decode())
        for module in (home, *(f"{home}.{name}" for name in re.findall(r"\w+", names)))
    )
    return [module for module in dict.fromkeys(named) if module in sys.modules]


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
