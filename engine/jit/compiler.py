"""How typed Python becomes machine code: `@rule` for the pieces, `@kernel` for the entry points.

A rule is compiled once, for the types in its annotations, and optimised only as part of a kernel. Numba's own
`register_jitable` optimises every callee again at each level of the call tree, which takes several times as long.
With `NUMBA_DISABLE_JIT=1` both decorators do nothing.
"""

import hashlib
import inspect
import os
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    ParamSpec,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import llvmlite.binding as llvm
import numba
import numpy as np
import platformdirs
from filelock import FileLock
from numba import types
from numba.core import caching, cgutils, compiler
from numba.core.typing import templates
from numba.extending import lower_builtin, type_callable, typeof_impl

from dreadfield.engine.jit.machine_code import KernelCompiler, RuleLibrary, quick_entry
from dreadfield.engine.jit.records import COMPILED, Named, Record, clear_record, copy_record, dtype_of

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

Floats = Annotated[np.ndarray[Any, np.dtype[np.float32]], types.float32[::1]]
FloatRows = Annotated[np.ndarray[Any, np.dtype[np.float32]], types.float32[:, ::1]]
Doubles = Annotated[np.ndarray[Any, np.dtype[np.float64]], types.float64[::1]]
Ints = Annotated[np.ndarray[Any, np.dtype[np.int64]], types.int64[::1]]
IntRows = Annotated[np.ndarray[Any, np.dtype[np.int64]], types.int64[:, ::1]]
Mask = Annotated[np.ndarray[Any, np.dtype[np.int8]], types.int8[::1]]
Masks = Annotated[np.ndarray[Any, np.dtype[np.int8]], types.int8[:, ::1]]

_PLAIN = {
    type(None): types.none,
    bool: types.boolean,
    int: types.int64,
    float: types.float64,
    complex: types.complex128,
}


@cache
def _numba_type(annotation: Any) -> Any:
    origin, details = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return details[1] if isinstance(details[1], types.Type) else _numba_type(details[0])
    if origin is tuple:
        return types.BaseTuple.from_types([_numba_type(part) for part in details])
    if origin is list:
        return types.Array(_numba_type(details[0]), 1, "C")
    if annotation in _PLAIN:
        return _PLAIN[annotation]
    return numba.from_dtype(dtype_of(annotation)) if issubclass(annotation, Record) else types.int64


@cache
def _signature(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function, include_extras=True)
    python = inspect.signature(function)
    signature = _numba_type(hints["return"])(*(_numba_type(hints[name]) for name in python.parameters))
    return signature.replace(pysig=python)


def _teach(function: Callable[..., Any], original: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Let compiled code call `function`, with its arguments converted to the types that `original` declares."""

    def generic(_template: Any, args: Any, kws: Any) -> Any:
        signature = _signature(original)
        wanted = dict(zip(signature.pysig.parameters, signature.args, strict=True))
        for name, given in signature.pysig.bind(*args, **kws).arguments.items():
            if isinstance(given, types.Float) and isinstance(wanted[name], types.Integer):
                raise numba.TypingError(f"{original.__name__}: {name} would lose its fraction")
        return signature

    template = type(
        original.__name__, (templates.AbstractTemplate,), {"key": staticmethod(function), "generic": generic}
    )
    templates.infer_global(function, types.Function(template))
    lower_builtin(function, types.VarArg(types.Any))(emit)


@cache
def _compile_rule(context: Any, function: Callable[..., Any], rare: bool) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.error_model = "numpy"
    signature = _signature(function)
    # Rules allocate nothing and need no reference counts, but without them Numba refuses to return a slice.
    flags.nrt = isinstance(signature.return_type, types.Array)
    library = RuleLibrary(context.codegen(), function.__name__)
    compiled = compiler.compile_internal(
        context.typing_context, context, library, function, signature.args, signature.return_type, flags, {}
    )
    for attribute in ("cold", "noinline") if rare else ():
        library.get_function(compiled.fndesc.llvm_func_name).add_function_attribute(attribute)
    return compiled


def rule(function: F) -> F:
    """A function that kernels and other rules may call. Called from Python, it runs uncompiled."""
    return _declare(function, rare=False)


def rare_rule(function: F) -> F:
    """A rule that is seldom reached, and so is kept out of its callers' machine code."""
    return _declare(function, rare=True)


def _declare(function: F, rare: bool) -> F:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compiled = _compile_rule(numba.core.registry.cpu_target.target_context, function, rare)
        context.add_linking_libs(compiled.library.with_callees())
        if numba.config.BOUNDSCHECK:
            return context.call_internal(builder, compiled.fndesc, signature, args)
        # Only a bounds check can raise, and the tests of every call's status would double the code.
        return context.call_internal_no_propagate(builder, compiled.fndesc, signature, args)[1]

    if COMPILED:
        _teach(function, function, emit)
    return function


class Kernel(Generic[P, T]):
    """An entry point: compiled at its first call, cached on disk, and run without the GIL."""

    _shared: ClassVar[list["Kernel[..., Any]"]] = []

    def __init__(self, function: Callable[P, T], shared: bool = False) -> None:
        update_wrapper(self, function)
        self._function = function
        self._symbol = f"{function.__module__}.{function.__name__}"
        if shared:
            self._shared.append(self)
            _teach(self, function, self._emit_call)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.compiled(*args, **kwargs)

    @cached_property
    def compiled(self) -> Callable[P, T]:
        module = self._function.__module__
        for callee in self._shared:
            if callee is self:
                break
            if _file_of(callee._function.__module__) in _sources(module):
                callee.compiled  # noqa: B018 - its symbol must exist before this kernel is loaded
        dispatcher = numba.njit(
            self._function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, pipeline_class=KernelCompiler
        )
        dispatcher._cache = _SourceCache(self._function)
        folder, signature = _cache_folder(module), _signature(self._function)
        with FileLock(folder / "lock"):  # Numba takes no lock, and a second process had better wait anyway.
            if not any(folder.glob(f"*.{self._function.__name__}-*.nbi")):
                _say_compiling()
            dispatcher.compile(signature.replace(pysig=None))
        dispatcher.disable_compile()
        result = dispatcher.overloads[signature.args]
        llvm.add_symbol(self._symbol, result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
        return cast(Callable[P, T], quick_entry(dispatcher, result))

    def _emit_call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        """Call by symbol: linking the kernel in would optimise all the rules again."""
        convention = context.call_conv
        kind = convention.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, self._symbol)
        status, result = convention.call_function(builder, callee, signature.return_type, signature.args, args)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result


def kernel(function: Callable[P, T]) -> Callable[P, T]:
    """An entry point for Python."""
    return Kernel(function) if COMPILED else function


def shared_kernel(function: Callable[P, T]) -> Callable[P, T]:
    """An entry point that compiled code may call too."""
    return Kernel(function, shared=True) if COMPILED else function


def _file_of(module: str) -> Path:
    return Path(inspect.getfile(sys.modules[module]))


@cache
def _sources(module: str) -> dict[Path, bytes]:
    """The source of a module and of all of ours that it imports, directly or not."""
    found: dict[Path, bytes] = {}
    waiting = [module]
    while waiting:
        if (path := _file_of(waiting.pop())) not in found:
            found[path] = path.read_bytes()
            waiting += [name.decode() for name in re.findall(rb"^from (dreadfield\S*) import", found[path], re.M)]
    return found


def _cache_folder(module: str) -> Path:
    """Numba watches only a kernel's own file, so the cache is named by all the source that it may contain."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    digest.update(b"".join(_sources(module).values()))
    root = os.environ.get("DREADFIELD_CACHE") or platformdirs.user_cache_dir("dreadfield")
    return Path(root) / f"{module}-{digest.hexdigest()[:16]}"


class _Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """Paths and dates play no part, so every copy of the same source shares one cache."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        locator = cls(function, file)
        locator._cache_path = str(_cache_folder(function.__module__))
        locator.ensure_cache_path()
        return locator

    def get_source_stamp(self) -> int:
        return 0


class _SourceCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = type("Results", (caching.CompileResultCacheImpl,), {"_locator_classes": [_Locator]})


@cache
def _say_compiling() -> None:
    print("Compiling Dreadfield's rules. This happens once, and takes a minute or two.", file=sys.stderr)


# Members of a Named enumeration compile to plain integers, so that they mix freely with stored fields.
typeof_impl.register(Named)(lambda _value, _context: types.int64)
typeof_impl.register(type(Named))(lambda value, context: types.Module(value) if issubclass(value, Named) else None)


@type_callable(copy_record)  # type: ignore[untyped-decorator]
def _type_copy(_context: Any) -> Any:
    return lambda target, source: types.none if target == source else None


@lower_builtin(copy_record, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _emit_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@type_callable(clear_record)  # type: ignore[untyped-decorator]
def _type_clear(_context: Any) -> Any:
    return lambda record: types.none


@lower_builtin(clear_record, types.Record)  # type: ignore[untyped-decorator]
def _emit_clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()
