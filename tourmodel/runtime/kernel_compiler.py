"""Compile kernels with numba, less the work that they do not need.

numba makes optimised machine code of every function that a kernel calls, once for each mix of argument
types, and then optimises it all again inside the kernel. Here a helper is only translated, with its integers
widened to one type, and a kernel is optimised once. This builds on private members of numba's compiler.
"""

import gc
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.types.misc import unliteral

from tourmodel.runtime.kernel_cache import KernelCache

OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
NEEDLESS = {"inline_closure_likes", "nopython_rewrites"}  # passes for comprehensions and array expressions

_helpers: list[CPUDispatcher] = []  # numba holds them only weakly


def dispatcher(kernel: Callable[..., Any]) -> Any:
    """What calls `kernel` as machine code, which it loads or compiles for each mix of argument types."""
    compiled = numba.njit(nogil=True, pipeline_class=KernelPipeline, **OPTIONS)(kernel)
    with suppress(RuntimeError):  # with no folder to write to, each process compiles
        compiled._cache = KernelCache(kernel, OPTIONS)
    return compiled


def register(helper: Callable[..., Any]) -> None:
    """Let kernels call `helper`."""
    options = {**OPTIONS, "nopython": True, "no_cpython_wrapper": True}
    _helpers.append(HelperDispatcher(helper, targetoptions=options, pipeline_class=HelperPipeline))
    cpu_target.typing_context.insert_global(helper, types.Dispatcher(_helpers[-1]))


class KernelLibrary(JITCodeLibrary):
    """LLVM code that goes through the optimiser once, not three times."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        made = self._codegen._module_pass_manager()
        passes, *builder = made if isinstance(made, tuple) else [made]  # numba 0.61 has no builder
        passes.run(self._final_module, *builder)


class HelperLibrary(KernelLibrary):
    """LLVM code that is only ever linked into a kernel."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class KernelPipeline(Compiler):
    library = KernelLibrary

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0].name() not in NEEDLESS]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        """Compiling makes a million objects that all live until it ends, so collecting is in vain."""
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class HelperPipeline(KernelPipeline):
    library = HelperLibrary

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        """With no machine code there is no entry point, but numba needs one as the key of the result."""
        self.state.flags.no_compile = True
        result = super().compile_extra(function)._replace(entry_point=object())
        result.target_context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class HelperDispatcher(CPUDispatcher):
    def add_overload(self, result: Any) -> None:
        self.overloads[result.signature.args] = result

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        widened = [types.int64 if kind == types.int32 else kind for kind in map(unliteral, arguments)]
        return super().get_call_template(widened, keywords)
