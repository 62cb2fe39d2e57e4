"""From one typed function to LLVM bitcode, by as little of Numba's pipeline as rules need."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import codegen, compiler, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import cpu_target

from dreadfield.engine.jit.building import bit_instructions, record_instructions  # noqa: F401 - they teach Numba
from dreadfield.engine.jit.building.extensions import numba_signature, teach_callees
from dreadfield.engine.jit.building.lowering import lean_lowering
from dreadfield.engine.jit.building.memory import LeanLower
from dreadfield.engine.jit.building.wrapper import write_wrapper
from dreadfield.engine.jit.fingerprints import symbol_of
from dreadfield.engine.jit.records import BOUNDS_CHECKED
from dreadfield.engine.jit.signatures import Function

_call_type = types.BaseFunction.get_call_type
_CALL_TYPES: dict[tuple[Any, ...], tuple[Any, Any]] = {}


def compile_function(function: Function, for_python: bool = False) -> bytes:
    """It defines the function's symbol, and leaves those of the functions that it calls to be linked."""
    flags, symbol = compiler.Flags(), symbol_of(function)
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.error_model, flags.boundscheck = "numpy", BOUNDS_CHECKED
    with _our_conventions():
        context, signature = cpu_target.target_context, numba_signature(function)
        teach_callees(function)
        library = _Library(context.codegen(), function.__name__)
        pipeline = _Compiler(context.typing_context, context, library, signature.args, signature.return_type, flags, {})
        library.get_function(pipeline.compile_extra(function).fndesc.llvm_func_name).name = symbol
        if for_python:
            module = library.create_ir_module("wrapper")
            write_wrapper(context.subtarget(enable_nrt=False), module, symbol, signature)
            library.add_ir_module(module)
        return library.bitcode()


@register_pass(mutates_CFG=True, analysis_only=False)
class _Typing(typed_passes.NopythonTypeInference):  # type: ignore[misc]
    """Compiled code allocates nothing and counts no references, but Numba would then refuse to return a slice."""

    _name = "dreadfield_typing"

    def run_pass(self, state: Any) -> Any:
        context, state.targetctx = state.targetctx, state.targetctx.subtarget(enable_nrt=True)
        try:
            return super().run_pass(state)
        finally:
            state.targetctx = context


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name, lowering_class = "dreadfield_lowering", LeanLower


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        return [_pipeline()]


@cache
def _pipeline() -> Any:
    manager = PassManager("rule")
    for step in (
        untyped_passes.TranslateByteCode,
        untyped_passes.FixupArgs,
        untyped_passes.IRProcessing,
        untyped_passes.ReconstructSSA,
        _Typing,
        typed_passes.PreLowerStripPhis,
        _Lowering,
        typed_passes.NoPythonBackend,
    ):
        manager.add_pass(step, step.name())
    manager.finalize()
    return manager


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One function's code. It is only ever linked into a kernel, so it needs no optimising or machine code."""

    def add_ir_module(self, module: Any) -> None:
        for each in module.global_values:
            each.unnamed_addr = True  # So that the rules that read one table share one copy of it.
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def bitcode(self) -> bytes:
        module = self._final_module
        for library in dict.fromkeys(self._linking_libraries):
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            # Numba numbers its own helpers as it meets them, so two processes may give one name to two of them.
            if function.name.startswith("_ZN") and not function.is_declaration:
                function.linkage = llvm.Linkage.internal
        if any(variable.name.startswith("numba.dynamic.globals") for variable in module.global_variables):
            raise TypeError(f"{self.name} reads a large or strided array, whose address cannot be cached")
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, llvm.create_pass_builder(self._codegen._tm, llvm.create_pipeline_tuning_options(1)))
        return bytes(module.as_bitcode())


def _remembered_call_type(function: Any, context: Any, args: Any, kws: Any) -> Any:
    """Numba tries every template of an operator afresh, several times for each use of it."""
    if kws:
        return _call_type(function, context, args, kws)
    key = function, tuple(args)
    if key not in _CALL_TYPES:
        signature = _call_type(function, context, args, kws)
        _CALL_TYPES[key] = signature, function.get_impl_key(signature)
    signature, function._impl_keys[signature.args] = _CALL_TYPES[key]
    return signature


@contextmanager
def _our_conventions() -> Iterator[None]:
    """They hold only while our code compiles, so a user's own Numba code is untouched."""
    with global_compiler_lock, lean_lowering():
        collecting, spell_out = gc.isenabled(), types.Record.__repr__
        types.Record.__repr__ = types.Type.__repr__  # Numba spells out every nested field again at each statement.
        types.BaseFunction.get_call_type = _remembered_call_type
        gc.disable()  # Compiling makes millions of objects that live to its end.
        try:
            yield
        finally:
            types.Record.__repr__, types.BaseFunction.get_call_type = spell_out, _call_type
            if collecting:
                gc.enable()
