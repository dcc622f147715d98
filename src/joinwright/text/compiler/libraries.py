"""What LLVM does to a part, and to an entry once it has all its parts."""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary

# Entries of more parts than this branch a lot over a few tokens at a time. Vectorising them,
# and LLVM's higher levels, take it much longer and make them no faster.
_FEW_PARTS = 16


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """Just enough that what is inlined many times is small."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.run(module, self._codegen._pass_builder())


class PartLibrary(_Library):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class EntryLibrary(_Library):
    def _optimize_final_module(self) -> None:
        defined = [found for found in self._final_module.functions if not found.is_declaration]
        # Only the wrapper is called from outside, so nothing else need outlive its inlining.
        for function in defined:
            if not function.name.startswith("_ZN7cpython"):
                function.linkage = "internal"
        parts = sum(function.name.startswith("_ZN10joinwright") for function in defined)
        tuning = llvm.create_pipeline_tuning_options(speed_level=3 if parts <= _FEW_PARTS else 1)
        tuning.loop_vectorization = parts <= _FEW_PARTS
        tuning.loop_unrolling = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)
