"""Numba, arranged so that a hundred small kernels compile in seconds.

Left alone, Numba gives every function Python wrappers, optimises it and turns it into machine code,
and does the last two again in each function that calls it. Here a kernel that another one calls is
only a *part*: LLVM code, simplified once. The rest happens at the *entry* that Python calls.

Nothing here changes what a kernel computes. It does lean on Numba's internals, so run the tests
before allowing another version of Numba.
"""

import gc
import logging
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.core import caching, compiler, types
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate

from joinwright import progress
from joinwright.text.compiler.libraries import EntryLibrary, PartLibrary
from joinwright.text.compiler.passes import Compiler

Function = Callable[..., Any]

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def entry(function: Function) -> Function:
    """What Python calls. It compiles at the first call, and keeps the result on disk."""
    options: dict[str, Any] = _OPTIONS | {"nogil": True, "pipeline_class": _EntryCompiler}
    compiled: Any = numba.njit(function, **options)
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:
        _say_once("No folder can keep compiled code for later runs. Name one in NUMBA_CACHE_DIR.")
    return compiled


class _Cache(caching.FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Without first importing all that Numba needs to compile, SciPy included."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def part(function: Function) -> types.Function:
    """What kernels call. Constant arguments count as their types, so they cause no variants."""

    class Call(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: tuple[types.Type, ...], keywords: Any) -> Any:
            return None if keywords else _compile_part(function, arguments)

    return types.Function(Call)


@cache
def _compile_part(function: Function, arguments: tuple[types.Type, ...]) -> Any:
    options = _OPTIONS | {"nopython": True, "no_cpython_wrapper": True, "forceinline": True}
    flags = cpu_target.options.parse_as_flags(compiler.Flags(), options)
    flags.no_compile = True
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = PartLibrary(target.codegen(), function.__name__)
    done = Compiler(typing, target, library, arguments, None, flags, {}).compile_extra(function)
    target.insert_user_function(function, done.fndesc, [library])
    return done.signature


class _EntryCompiler(Compiler):
    def compile_extra(self, function: Function) -> Any:
        _say_once("Compiling joinwright for this machine, so this first run takes a little longer.")
        self.state.library = EntryLibrary(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        # Compiling makes millions of small objects, and looking for garbage among them is slow.
        thresholds = gc.get_threshold()
        gc.set_threshold(0)
        try:
            return _with_room_on_stack(super().compile_extra, function)
        finally:
            gc.set_threshold(*thresholds)


def _with_room_on_stack(call: Function, argument: Any) -> Any:
    """CPython keeps frames in small chunks, and maps and unmaps one whenever a call crosses into
    it. Numba's deep calls do so all the time. One huge frame opens a chunk that holds them all.
    """
    return call(argument)


_with_room_on_stack.__code__ = _with_room_on_stack.__code__.replace(co_stacksize=1 << 16)


@cache
def _say_once(message: str) -> None:
    if progress.heard():
        progress.note(message)
    else:
        logging.getLogger("joinwright").warning(message)
