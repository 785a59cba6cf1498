"""numba's compiler, changed so that LLVM goes over each piece of code once.

numba optimises and assembles every function together with all that it calls, and so a nested one
again at every level. Here an inlined helper waits for the function that needs it, and a function
that has its own machine code is called by name.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen, compiler, compiler_machinery, ir, typed_passes, types


def reached(library: Any, found: dict[Any, None] | None = None) -> list[Any]:
    """A function's code and all that it reaches, but not beyond code that is `saved` on disk."""
    found = {} if found is None else found
    if library not in found:
        found[library] = None
        for each in () if hasattr(library, "saved") else library._linking_libraries:
            reached(each, found)
    return list(found)


class _Library(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        self._simplify(module, llvm.create_new_module_pass_manager())

    def _simplify(self, module: Any, passes: Any) -> None:
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.add_refprune_pass()  # reference counts would stand in the way of all other passes
        passes.run(module, self._codegen._pass_builder())

    def _link(self, module: Any, libraries: list[Any]) -> None:
        """LLVM drops whatever is unused when it links it, or later. So the helpers come first."""
        own = {function.name for function in module.functions if not function.is_declaration}
        for each in sorted(libraries, key=lambda each: not isinstance(each, _Helper)):
            is_helper = isinstance(each, _Helper)
            code = each._final_module if is_helper else each._get_module_for_linking()
            module.link_in(code, preserve=True)
        for function in module.functions:
            is_linked = not function.is_declaration and function.name not in own
            if is_linked and function.linkage == llvm.Linkage.external:
                function.linkage = llvm.Linkage.linkonce_odr


class _Function(_Library):
    def finalize(self) -> None:
        self._codegen._check_llvm_bugs()
        _, *called = reached(self)
        self._link(self._final_module, [each for each in called if not hasattr(each, "saved")])
        passes = llvm.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_global_dead_code_eliminate_pass()
        self._simplify(self._final_module, passes)
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)
        self._finalize_final_module()


class _Helper(_Library):
    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For numba's own compiler, as when a user's `numba.njit` function calls a helper."""
        module = llvm.parse_assembly(str(self._codegen._create_empty_module(self.name)))
        self._link(module, reached(self))
        return module


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _IndexFromTheFront(compiler_machinery.AnalysisPass):
    """In `simulator`, a variable index is never negative. Allowing for one would cost a tenth."""

    _name = "cardcassonne_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        state.calltypes = dict(state.calltypes)
        for step, call in state.calltypes.items():
            is_indexing = isinstance(step, ir.SetItem) or getattr(step, "op", "") == "getitem"
            if is_indexing and isinstance(call.args[0], types.Array):
                array, index, *value = call.args
                state.calltypes[step] = call.replace(args=(array, _unsigned(index), *value))
        return False


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(each) for each in index])
    return types.uintp if isinstance(index, types.Integer) else index


class FunctionCompiler(compiler.Compiler):
    library: type[_Library] = _Function

    def define_pipelines(self) -> Any:
        state, (passes,) = self.state, super().define_pipelines()
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_name)
        state.library.enable_object_caching()
        if state.func_id.modname.startswith("simulator.") and not state.flags.boundscheck:
            passes.add_pass_after(_IndexFromTheFront, typed_passes.AnnotateTypes)
            passes.finalize()
        return [passes]


class HelperCompiler(FunctionCompiler):
    library = _Helper

    def define_pipelines(self) -> Any:
        context = self.state.targetctx = self.state.targetctx.subtarget()
        context.get_executable = lambda *_: [].copy  # any built-in function serves as its key
        return super().define_pipelines()
