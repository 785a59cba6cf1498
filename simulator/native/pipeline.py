"""numba's compiler, changed so that LLVM goes over each piece of code once.

numba optimises and assembles every function together with all that it calls, and so a nested one
again at every level. Here an inlined helper waits for the function that needs it, and a function
that has its own machine code is called by name.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen, compiler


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


class FunctionCompiler(compiler.Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _Function(self.state.targetctx.codegen(), self.state.func_id.func_name)
        self.state.library.enable_object_caching()
        return super().define_pipelines()


class HelperCompiler(compiler.Compiler):
    def define_pipelines(self) -> Any:
        context = self.state.targetctx = self.state.targetctx.subtarget()
        context.get_executable = lambda *_: [].copy  # any built-in function serves as its key
        self.state.library = _Helper(context.codegen(), self.state.func_id.func_name)
        return super().define_pipelines()
