"""Loading a kernel's machine code, as a built-in function of Python's. It needs LLVM's loader, but not Numba."""

import ctypes
import inspect
import pickle
import platform
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from dreadfield.engine.jit.records import Fields, readable
from dreadfield.engine.jit.signatures import Array, Function, Kind, is_record, signature_of

FROM_PYTHON = "from_python"
"""The symbol of a kernel's wrapper, which `building/wrapper.py` writes."""
NONE, BIND, CHECK, RAISE, ARRAY_TYPE, RECORD_TYPE, DTYPES = range(7)
"""Where the wrapper finds each thing that it needs of Python, in the tuple that it gets as `self`."""
_FASTCALL_WITH_KEYWORDS = 0x82
_NEAR = platform.system() == "Linux" and platform.machine() == "x86_64"
"""Whether a kernel is loaded as one block, and so can reach its own functions and constants by short offsets."""
_LOADED: list[Any] = []
"""Other kernels may hold a kernel's address, so none is ever unloaded."""


class _Method(ctypes.Structure):
    """CPython's `PyMethodDef`."""

    _fields_ = (("name", ctypes.c_char_p), ("code", ctypes.c_void_p), ("flags", ctypes.c_int), ("doc", ctypes.c_char_p))


_new_builtin = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.POINTER(_Method), ctypes.py_object, ctypes.c_void_p)(
    ("PyCFunction_NewEx", ctypes.pythonapi)
)


@cache
def processor() -> tuple[str, str, str]:
    """What machine code must have been compiled for, to run here."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list those of every processor.
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    triple, name, features = processor()
    options = {"reloc": "pic", "codemodel": "small"} if _NEAR else {}
    return llvm.Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True, **options)


def load(function: Function, symbol: str, code: bytes) -> Function:
    """Python can call what this returns, and kernels that are loaded later can call the symbol."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(), use_lmm=_NEAR or None)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    llvm.add_symbol(symbol, engine.get_function_address(symbol))
    method = _Method(function.__name__.encode(), engine.get_function_address(FROM_PYTHON), _FASTCALL_WITH_KEYWORDS)
    _LOADED.append((engine, method))
    parameters = list(signature_of(function).parameters.items())

    def bind(*args: Any, **kwargs: Any) -> Any:
        given = inspect.signature(function).bind(*args, **kwargs)
        given.apply_defaults()
        return builtin(*given.args)

    def check(place: int, given: Any) -> None:
        name, kind = parameters[place]
        if not _fits(given, kind):
            raise TypeError(f"{function.__name__}: {name} must be a writable, contiguous {kind}")

    dtypes = [_usual_dtype(kind) for _, kind in parameters]
    builtin: Function = _new_builtin(method, (None, bind, check, _raise, np.ndarray, Fields, *dtypes), None)
    return builtin


def _usual_dtype(kind: Kind) -> Any:
    """The very object that nearly every argument has. The wrapper knows it at a glance, and has others checked."""
    kind = Array(kind) if is_record(kind) else kind
    return readable(kind.dtype) if isinstance(kind, Array) else None


def _fits(given: Any, kind: Kind) -> bool:
    """No two layouts have the same fields, and comparing them whole would take longer than a step."""
    wanted = _usual_dtype(kind)
    if is_record(kind):
        return isinstance(given, np.void) and given.dtype.names == wanted.names
    return (
        isinstance(given, np.ndarray)
        and (given.dtype.names == wanted.names if wanted.names else given.dtype == wanted)
        and given.ndim == kind.axes
        and given.flags.carray
    )


def _raise(pickled: bytes) -> None:
    """Numba keeps an exception as a pickle in the machine code."""
    kind, arguments, _ = pickle.loads(pickled)
    raise kind(*arguments or ())
