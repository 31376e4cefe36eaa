"""numba's compiler, less the work that kernels do not need, which halves a first launch.

numba treats every function as one that Python may call and that may allocate. Here only a whole
kernel is optimised and made into machine code, and only once.
"""

import collections
import contextlib
import operator
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import binding as llvm
from numba import extending
from numba.core import cgutils, codegen, compiler, ir, lowering, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.types.containers import StarArgTuple
from numba.cpython.builtins import do_minmax


class _PartLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The code of one function, which is only ever linked into a kernel and optimised there."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def own_module(self) -> Any:
        return super()._get_module_for_linking()

    def _get_module_for_linking(self) -> Any:
        """For a plain numba function, which expects a callee to bring all that it calls."""
        module = self.own_module().clone()
        _link_callees(self, module)
        return module


class _KernelLibrary(_PartLibrary):
    """A kernel, its wrapper for Python and all that it calls. No other kernel can link to it."""

    def finalize(self) -> None:
        self._codegen._check_llvm_bugs()
        module = self._final_module
        self._own = {each.name for each in module.functions if not each.is_declaration}
        _link_callees(self, module)
        for function in module.functions:
            if function.name in self._own:  # or it is optimised again inside its wrapper
                function.add_function_attribute("noinline")
            elif not function.is_declaration:
                function.linkage = llvm.Linkage.internal
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(module, builder)
        self._finalize_final_module()

    def own_module(self) -> Any:
        raise TypeError(f"a kernel calls the kernel {self.name}; share a @routine instead")

    def serialize_using_object_code(self) -> Any:
        """The machine code and its names. numba would add the IR, and parse that at each launch."""
        names = "\n".join(f'define void @"{name}"() {{ ret void }}' for name in sorted(self._own))
        code = self._get_compiled_object(), llvm.parse_assembly(names).as_bitcode()
        return self.name, "object", code


def _link_callees(library: Any, module: Any) -> None:
    """Each once, and after all that call it: the linker leaves out what nothing calls yet."""
    found: dict[Any, None] = {}

    def visit(caller: Any) -> None:
        for each in caller._linking_libraries:
            if each not in found:
                visit(each)
                found[each] = None

    visit(library)
    for each in reversed(found):
        is_ours = isinstance(each, _PartLibrary)
        module.link_in(each.own_module() if is_ours else each._get_module_for_linking(), True)


def _extremum(beats: Callable[[Any, Any], Any]) -> Any:
    def typed(context: Any, *numbers: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return do_minmax(
                context, builder, numbers, cgutils.unpack_tuple(builder, args[0]), beats
            )

        return context.unify_types(*numbers)(StarArgTuple.from_types(numbers)), generate

    return extending.intrinsic(typed)


_EXTREMA = ((min, _extremum(operator.lt)), (max, _extremum(operator.gt)))


@register_pass(mutates_CFG=False, analysis_only=False)
class _InlineExtrema(FunctionPass):  # type: ignore[misc]
    """Emits `min` and `max` in place. numba compiles a function for each mix of types."""

    _name = "inline_extrema"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                for builtin, intrinsic in _EXTREMA:
                    if isinstance(name := assignment.value, ir.Global) and name.value is builtin:
                        name.name, name.value = f"inline_{name.name}", intrinsic
        return True


class _Lower(lowering.Lower):  # type: ignore[misc]
    """Uses the value of a variable that is set once at the start, and clears no variable.

    numba would copy each through the stack, and ours are tuples of dozens of arrays.
    """

    def setup_function(self, description: Any) -> None:
        """It forbids x86's gathers. Since Intel's fix for Downfall, single loads are far faster."""
        super().setup_function(description)
        features = self.context.codegen()._tm_features
        if "+avx2" in features:
            # llvmlite's own `add` takes no attribute that has a value.
            set.add(self.function.attributes, f'"target-features"="{features},+prefer-no-gather"')

    def _find_singly_assigned_variable(self) -> None:
        super()._find_singly_assigned_variable()
        assigned = collections.Counter(
            each.target.name
            for block in self.blocks.values()
            for each in block.find_insts(ir.Assign)
        )
        # The first block is lowered first, and runs before any other.
        first = (each.target.name for each in self.blocks[self.firstblk].find_insts(ir.Assign))
        self._fixed: dict[str, Any] = {name: None for name in first if assigned[name] == 1}

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._fixed:
            self._fixed[name] = value
        else:
            super().storevar(value, name, argidx)

    def loadvar(self, name: str) -> Any:
        return self._fixed[name] if name in self._fixed else super().loadvar(name)

    def delvar(self, name: str) -> None:
        pass


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "kernel_lowering"
    lowering_class = _Lower


# numba's own, less those for closures, `with`, array expressions and reference counts.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    _InlineExtrema,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.AnnotateTypes,
    _Lowering,
    typed_passes.NoPythonBackend,
)

_call_types: dict[Any, Any] = {}


def _call_type(function: Any, context: Any, args: Any, keywords: Any) -> Any:
    key = function, tuple(args), tuple(dict(keywords).items())
    if key not in _call_types:
        _call_types[key] = types.BaseFunction.get_call_type(function, context, args, keywords)
    return _call_types[key]


@contextlib.contextmanager
def _remembering_call_types() -> Iterator[None]:
    """numba tries every overload of an operator, several times for each use of it.

    Its lock keeps any other program's functions from being compiled meanwhile.
    """
    function: Any = types.Function
    usual, function.get_call_type = function.get_call_type, _call_type
    try:
        yield
    finally:
        function.get_call_type = usual


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.PassManager("kernel")
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]

    def compile_into(self, library: Any, function: Callable[..., Any]) -> Any:
        self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with _remembering_call_types():
            return super().compile_extra(function)


class KernelCompiler(_Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        return self.compile_into(_KernelLibrary, function)


class PartCompiler(_Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.flags.no_compile = True
        result = self.compile_into(_PartLibrary, function)
        # numba files each result under a built-in entry point. This one raises if Python calls it.
        entry = f"{{only kernels can call {id(result)}}}".format
        result.target_context.insert_user_function(entry, result.fndesc, [result.library])
        return result._replace(entry_point=entry)


class StageCompiler(PartCompiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        result = super().compile_extra(function)
        own = result.library._final_module.get_function(result.fndesc.llvm_func_name)
        own.add_function_attribute("noinline")
        return result
