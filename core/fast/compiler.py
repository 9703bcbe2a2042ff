"""Numba's compiler, made to compile each function once. All use of Numba's code generator is here.

Numba copies every callee into its caller, and optimises and assembles it again there: a loop five calls
deep is compiled six times. Here a caller refers to its callees' machine code by name. A function that is to
be merged into its callers (`forceinline`) gets no machine code of its own.
"""

import hashlib
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import llvmlite.binding as llvm
from numba import _dynfunc
from numba.core import codegen, compiler, typed_passes, untyped_passes

Result = Any  # Numba's CompileResult

# These serve inner functions, `with` blocks, unrolled tuples and array expressions. Plain loops have none.
_NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.LiteralUnroll,
    typed_passes.NopythonRewrites,
)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One function's machine code."""

    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(generator, name)
        self.callees: list[Any] = []  # libraries that must be loaded before this one
        self.enable_object_caching()

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, _MergedLibrary):
            self.callees += library.callees
        elif isinstance(library, _Library):
            self.callees.append(library)
            return
        super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        """As Numba does, but without setting up the passes for each function that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _MergedLibrary(_Library):
    """One function's LLVM code, which its callers take in."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        if not any(map(inspect.iscode, self.state.func_id.code.co_consts)):
            pipeline.passes = [entry for entry in pipeline.passes if entry[0] not in _NEEDLESS_PASSES]
            pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Callable[..., Any]) -> Result:
        merged = self.state.flags.no_compile = self.state.flags.forceinline
        kind = _MergedLibrary if merged else _Library
        self.state.library = kind(self.state.targetctx.codegen(), function.__name__)
        self.state.targetctx.mangler = partial(_symbol, function, self.state.targetctx.mangler)
        result = super().compile_extra(function)
        if merged:
            result.library.finalize()
            result = _with_entry_point(result)
            self.state.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


def _symbol(
    function: Callable[..., Any], usual: Callable[..., str], name: str, types: Any, **tags: Any
) -> str:
    """The function's name in machine code. Numba's holds counters, which differ from process to process."""
    if name != f"{function.__module__}.{function.__qualname__}":
        return usual(name, types, **tags)
    return usual(f"{name}_{hashlib.sha256(repr(types).encode()).hexdigest()[:16]}", ())


def packed(result: Result) -> tuple[Any, ...]:
    """What `unpacked` needs, fit to be pickled."""
    if not isinstance(result.library, _MergedLibrary):
        return tuple(result._reduce())
    result.fndesc.typemap = result.fndesc.calltypes = None
    return result.library.serialize_using_bitcode(), result.fndesc, result.environment, result.signature


def unpacked(context: Any, state: tuple[Any, ...], callees: list[Any]) -> Result:
    """`callees` are the libraries that it refers to, already loaded."""
    name, kind, code = state[0]
    if kind == "object":
        result = compiler.CompileResult._rebuild(context, *state)
        result.library.__class__ = _Library  # Numba rebuilds it as its own kind, which callers would copy
        return result
    library = _MergedLibrary(context.codegen(), name)
    library.callees, library._final_module, library._finalized = callees, llvm.parse_bitcode(code), True
    _, description, environment, signature = state
    result = compiler.compile_result(
        typing_context=context.typing_context,
        target_context=context,
        library=library,
        fndesc=description,
        environment=environment,
        signature=signature,
        objectmode=False,
        lifted=(),
    )
    return _with_entry_point(result)


def _with_entry_point(result: Result) -> Result:
    """Numba knows a function by its Python entry point, even one that Python cannot call."""
    module, name = result.fndesc.lookup_module(), result.fndesc.qualname
    return result._replace(entry_point=_dynfunc.make_function(module, name, "", 0, result.environment, ()))
