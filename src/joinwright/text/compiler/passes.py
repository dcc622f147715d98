"""The steps from a kernel's bytecode to LLVM code."""

import operator
from copy import copy
from functools import cache
from typing import Any

from numba.core import typed_passes, types, typing, untyped_passes
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.registry import cpu_target

from joinwright.text.compiler.lowering import MODELS, Lowering, picks_extreme, picks_member


class Compiler(CompilerBase):
    """Without the passes for closures, comprehensions, `with`, `raise` and freeing variables."""

    def define_pipelines(self) -> list[PassManager]:
        self.state.targetctx = self.state.targetctx.subtarget(data_model_manager=MODELS)
        passes = PassManager("kernel")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.ReconstructSSA,
            _InferTypes,
            typed_passes.PreLowerStripPhis,
            typed_passes.AnnotateTypes,
            _Lower,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]


@register_pass(mutates_CFG=True, analysis_only=False)
class _InferTypes(FunctionPass):
    """Numba's own pass forbids returning part of an array, which is safe if callers own it."""

    _name = "joinwright_infer_types"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        context: Any = copy(state.typingctx)
        context.resolve_function_type = lambda function, arguments, keywords: _signature(
            function, tuple(arguments), tuple(dict(keywords).items())
        )
        state.typemap, state.return_type, state.calltypes, _ = typed_passes.type_inference_stage(
            context, state.targetctx, state.func_ir, state.args, state.return_type
        )
        return True


@cache
def _signature(function: Any, arguments: tuple[Any, ...], keywords: tuple[Any, ...]) -> Any:
    """Work out each operation's types once, where Numba does so at every use."""
    context = cpu_target.typing_context
    if picks_extreme(function, arguments):
        plain = [types.unliteral(argument) for argument in arguments]
        return typing.signature(context.unify_types(*plain), *plain)
    if function is operator.getitem and picks_member(*arguments):
        return typing.signature(arguments[0][arguments[1].literal_value], *arguments)
    return context.resolve_function_type(function, arguments, dict(keywords))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lower(typed_passes.NativeLowering):
    _name = "joinwright_lower"
    lowering_class = Lowering
