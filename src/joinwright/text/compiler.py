"""Numba, arranged so that a hundred small kernels compile in seconds.

Left alone, Numba gives every function Python wrappers, optimises it and turns it into machine code,
and does the last two again in each function that calls it. Here a kernel that another one calls is
only a *part*: LLVM code, simplified once. The rest happens at the *entry* that Python calls.
"""

import gc
import logging
from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any

import numba
from numba.core import codegen, compiler, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate

from joinwright import progress

Function = Callable[..., Any]

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def entry(function: Function) -> Function:
    """What Python calls. It compiles at the first call, and keeps the result on disk."""
    options: dict[str, Any] = _OPTIONS | {"nogil": True, "pipeline_class": _EntryCompiler}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:
        _say_once("No folder can keep compiled code for later runs. Name one in NUMBA_CACHE_DIR.")
        return numba.njit(function, **options)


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
    target = cpu_target.target_context
    library = _PartLibrary(target.codegen(), function.__name__)
    done = _Compiler(
        cpu_target.typing_context, target, library, arguments, None, flags, {}
    ).compile_extra(function)
    target.insert_user_function(function, done.fndesc, [library])
    return done.signature


class _Library(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _PartLibrary(_Library):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _EntryLibrary(_Library):
    def _optimize_final_module(self) -> None:
        # Only the wrapper is called from outside, so nothing else need outlive its inlining.
        for function in self._final_module.functions:
            if not (function.is_declaration or function.name.startswith("_ZN7cpython")):
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


@register_pass(mutates_CFG=True, analysis_only=False)
class _InferTypes(FunctionPass):
    """Numba's own pass forbids returning part of an array, which is safe if callers own it."""

    _name = "joinwright_infer_types"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        state.typemap, state.return_type, state.calltypes, _ = typed_passes.type_inference_stage(
            _remembering_types(), state.targetctx, state.func_ir, state.args, state.return_type
        )
        return True


@cache
def _remembering_types() -> Any:
    """A typing context that works out each operation once, where Numba does so at every use."""
    shared = cpu_target.typing_context
    resolve = cache(lambda call, args, named: shared.resolve_function_type(call, args, dict(named)))
    own = copy(shared)
    own.resolve_function_type = lambda call, args, named: resolve(
        call, tuple(args), tuple(dict(named).items())
    )
    return own


class _Compiler(compiler.CompilerBase):
    """Without the passes for closures, comprehensions, `with`, `raise` and array expressions."""

    def define_pipelines(self) -> list[PassManager]:
        passes = PassManager("kernel")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.ReconstructSSA,
            _InferTypes,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]


class _EntryCompiler(_Compiler):
    def compile_extra(self, function: Function) -> Any:
        _say_once("Compiling joinwright for this machine, so this first run takes a little longer.")
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        # Compiling makes millions of small objects, and looking for garbage among them is slow.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return _with_room_on_stack(super().compile_extra, function)
        finally:
            if collecting:
                gc.enable()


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
