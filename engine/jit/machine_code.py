"""Where we depart from Numba's own way from a typed function to machine code. `compiler.py` is the only user."""

import gc
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import boxing, cgutils, codegen, compiler, pythonapi, serialize, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.np.numpy_support import as_dtype

from dreadfield.engine.jit.fingerprints import Function, symbol_of
from dreadfield.engine.jit.signatures import signature_of

_NEEDLESS_PASSES = {
    untyped_passes.WithLifting,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.DumpParforDiagnostics,
}
"""For features that rules do not use."""


@cache
def processor() -> Any:
    """What machine code must have been compiled for, to run here."""
    return cpu_target.target_context.codegen().magic_tuple()


def compile_rule(function: Function) -> bytes:
    """LLVM bitcode that defines the rule's symbol, and leaves those of the rules that it calls to be linked."""
    context, signature, flags = cpu_target.target_context, signature_of(function), compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.error_model = "numpy"
    # Rules allocate nothing and need no reference counts, but without them Numba refuses to return a slice.
    flags.nrt = isinstance(signature.return_type, types.Array)
    with _our_conventions():
        library = _RuleLibrary(context.codegen(), function.__name__)
        pipeline = _RuleCompiler(
            context.typing_context, context, library, signature.args, signature.return_type, flags, {}
        )
        return library.bitcode(pipeline.compile_extra(function).fndesc.llvm_func_name, symbol_of(function))


class _RuleCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [step for step in manager.passes if step[0] not in _NEEDLESS_PASSES]
        manager.finalize()
        return [manager]


class _RuleLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One rule's code. It is only ever linked into a kernel, so it needs no optimising or machine code."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        if any(function.name == "NRT_incref" for function in module.functions):
            super()._optimize_functions(module)  # This drops reference counts, which would hinder inlining.

    def finalize(self) -> None:
        self._finalized = True

    def bitcode(self, name: str, symbol: str) -> bytes:
        module = self._final_module
        for library in dict.fromkeys(self._linking_libraries):
            module.link_in(library._get_module_for_linking(), preserve=True)
        module.get_function(name).name = symbol
        for function in module.functions:
            # Numba numbers its own helpers as it meets them, so two processes may give one name to two of them.
            if function.name.startswith("_ZN") and not function.is_declaration:
                function.linkage = llvm.Linkage.internal
        if any(variable.name.startswith("numba.dynamic.globals") for variable in module.global_variables):
            raise TypeError(f"{symbol} reads a large or strided array, whose address cannot be cached")
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, llvm.create_pass_builder(self._codegen._tm, llvm.create_pipeline_tuning_options(1)))
        return bytes(module.as_bitcode())


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, name: str, rules: dict[str, bytes], rare: set[str]) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self._rules, self._rare = rules, rare
        self.enable_object_caching()

    def _optimize_final_module(self) -> None:
        """As one whole program: LLVM reasons across a call only when the callee is private."""
        module = self._final_module
        for code in self._rules.values():
            module.link_in(llvm.parse_bitcode(code))
        for function in module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr or function.name in self._rules:
                function.linkage = llvm.Linkage.internal
            for attribute in ("cold", "noinline") if function.name in self._rare else ():
                function.add_function_attribute(attribute)
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        # Rules loop over a handful of units or sites, and setting up a wide loop costs more than it saves.
        tuning.loop_interleaving = tuning.loop_unrolling = False
        tuning.loop_vectorization = not self._rules
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(module, builder)


@dataclass(frozen=True)
class Linked:
    """A kernel's machine code, loaded into this process."""

    function: Function
    result: Any

    @classmethod
    def compile(cls, function: Function, rules: dict[str, bytes], rare: set[str]) -> Self:
        class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
            def compile_extra(self, function: Function) -> Any:
                self.state.library = _KernelLibrary(function.__name__, rules, rare)
                with _our_conventions():
                    return super().compile_extra(function)

        dispatcher = numba.njit(
            function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, pipeline_class=KernelCompiler
        )
        dispatcher.compile(signature_of(function).replace(pysig=None))
        return cls(function, dispatcher.overloads[signature_of(function).args])

    @classmethod
    def load(cls, function: Function, stored: bytes) -> Self:
        """Numba's own loading would first import all that compiling needs."""
        rtsys.initialize(cpu_target.target_context)
        return cls(function, compiler.CompileResult._rebuild(cpu_target.target_context, *pickle.loads(stored)))

    def stored(self) -> bytes:
        return bytes(serialize.dumps(self.result._replace(type_annotation="")._reduce()))

    def entry_point(self) -> Function:
        """Numba's dispatcher compares a record's dtype field by nested field, which takes longer than a whole step.

        So arguments that plainly fit go straight to the machine code, and a dispatcher converts or refuses the rest.
        """
        result, kinds, entry = self.result, self.result.signature.args, self.result.entry_point
        llvm.add_symbol(symbol_of(self.function), result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
        checks = [(n, _check_for(kind)) for n, kind in enumerate(kinds) if isinstance(kind, types.Array | types.Record)]

        @cache
        def dispatcher() -> Any:
            made = numba.njit(self.function)
            made.add_overload(result)
            made.disable_compile()
            return made

        def call(*args: Any, **kwargs: Any) -> Any:
            if kwargs or len(args) != len(kinds):
                return dispatcher()(*args, **kwargs)
            for place, fits in checks:
                if not fits(args[place]):
                    return dispatcher()(*args)
            return entry(*args)

        return call


def _check_for(kind: Any) -> Callable[[Any], bool]:
    """No two layouts have the same fields."""
    if isinstance(kind, types.Record):
        fields = kind.dtype.names
        return lambda given: isinstance(given, np.void) and given.dtype.names == fields
    dtype, axes = as_dtype(kind.dtype), kind.ndim
    return lambda given: (
        type(given) is np.ndarray
        and (given.dtype.names == dtype.names if dtype.names else given.dtype is dtype)
        and given.ndim == axes
        and given.flags.carray
    )


def _unbox_record(kind: Any, record: Any, unboxing: Any) -> Any:
    """Numba reaches a record's memory through a memoryview, which spells out all its fields at every call."""
    api, builder, integer = unboxing.pyapi, unboxing.builder, ir.IntType(32)
    buffer = api.alloca_buffer()
    get_buffer = api._get_function(ir.FunctionType(integer, [api.pyobj, buffer.type, integer]), "PyObject_GetBuffer")
    failed = cgutils.is_not_null(builder, builder.call(get_buffer, [record, buffer, integer(0)]))
    memory = builder.load(builder.bitcast(buffer, unboxing.context.get_value_type(kind).as_pointer()))
    return pythonapi.NativeValue(memory, failed, lambda: api.release_buffer(buffer))


@contextmanager
def _our_conventions() -> Iterator[None]:
    """They hold only while our code compiles, so a user's own Numba code is untouched."""
    with global_compiler_lock:
        collecting, spell_out = gc.isenabled(), types.Record.__repr__
        types.Record.__repr__ = types.Type.__repr__  # Numba spells out every nested field again at each statement.
        pythonapi._unboxers.functions[types.Record] = _unbox_record
        gc.disable()  # Compiling makes millions of objects that live to its end.
        try:
            yield
        finally:
            types.Record.__repr__ = spell_out
            pythonapi._unboxers.functions[types.Record] = boxing.unbox_record
            if collecting:
                gc.enable()
