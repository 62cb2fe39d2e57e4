"""Where we depart from Numba's own way from a typed function to machine code. `compiler.py` is the only user."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import boxing, cgutils, codegen, compiler, pythonapi
from numba.core.compiler_lock import global_compiler_lock
from numba.np.numpy_support import as_dtype


class RuleLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One rule's code. It is only ever linked into a kernel, so it needs no linking, optimising or machine code."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        if any(function.name == "NRT_incref" for function in module.functions):
            super()._optimize_functions(module)  # This drops reference counts, which would hinder inlining.

    def finalize(self) -> None:
        self._finalized = True

    def with_callees(self) -> list[Any]:
        """Each once, and after a caller, since the linker drops what nothing calls yet."""
        return list(dict.fromkeys([self, *self._linking_libraries]))


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """As one whole program: LLVM reasons across a call only when the callee is private."""
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        # Rules loop over a handful of units or sites, and setting up a wide loop costs more than it saves.
        tuning.loop_interleaving = tuning.loop_unrolling = False
        tuning.loop_vectorization = not any(isinstance(library, RuleLibrary) for library in self._linking_libraries)
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        with _our_conventions():
            return super().compile_extra(function)


def quick_entry(dispatcher: Callable[..., Any], compiled: Any) -> Callable[..., Any]:
    """Numba's dispatcher compares a record's dtype field by nested field, which takes longer than a whole step.

    So arguments that plainly fit go straight to the machine code, and the dispatcher converts or refuses the rest.
    """
    kinds, entry = compiled.signature.args, compiled.entry_point
    checks = [(n, _check_for(kind)) for n, kind in enumerate(kinds) if isinstance(kind, types.Array | types.Record)]

    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != len(kinds):
            return dispatcher(*args, **kwargs)
        for place, fits in checks:
            if not fits(args[place]):
                return dispatcher(*args)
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
    """They hold only while a kernel compiles, so a user's own Numba code is untouched."""
    collecting = gc.isenabled()
    with global_compiler_lock:
        pythonapi._unboxers.functions[types.Record] = _unbox_record
        gc.disable()  # Compiling makes millions of objects that live to its end.
        try:
            yield
        finally:
            pythonapi._unboxers.functions[types.Record] = boxing.unbox_record
            if collecting:
                gc.enable()
