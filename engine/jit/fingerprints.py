"""Everything that decides a function's compiled code, as a hash.

It is taken from the loaded function and the values that it reads, which is just what Numba compiles. So it does not
matter how a name was imported, or whether a file has been edited since.
"""

import hashlib
import importlib.util
import platform
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numpy as np

from dreadfield.engine.jit.records import BOUNDS_CHECKED, dtype_of
from dreadfield.engine.jit.signatures import Array, Function, Kind, is_record, signature_of

CALLABLE: dict[Function, Function] = {}
"""Each rule and shared kernel, as compiled code names it, and the Python function behind it."""


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


def _digest_of(*files: Path) -> str:
    return digest(*(hashlib.sha256(file.read_bytes()).hexdigest() for file in files))


_HERE, _NUMBA = Path(__file__).parent, Path(str(getattr(importlib.util.find_spec("numba"), "origin", None))).parent
_LINKERS = _HERE / "machine_code.py", _HERE / "building" / "linking.py", _HERE / "building" / "wrapper.py"
LINKER = _digest_of(*_LINKERS)
"""Of the files whose own code decides what a kernel's rules are linked to."""
_COMPILER = digest(
    _digest_of(_NUMBA / "_version.py", *sorted(set(_HERE.glob("building/*.py")) - set(_LINKERS))),
    (llvmlite.__version__, np.__version__, sys.version, sys.platform, platform.machine(), BOUNDS_CHECKED),
)


@dataclass(frozen=True)
class Fingerprint:
    key: str
    """Covers the signatures of the functions that it calls, but not their bodies."""
    calls: tuple[Function, ...]


@cache
def fingerprint(function: Function) -> Fingerprint:
    calls: list[Function] = []
    body = _describe_function(function, calls)
    key = digest(_COMPILER, function.__module__, function.__qualname__, _interface(function), body)
    return Fingerprint(key, tuple(dict.fromkeys(calls)))


@cache
def symbol_of(function: Function) -> str:
    """The name by which compiled code calls a function. Those that one factory makes are told apart by content."""
    named = getattr(sys.modules.get(function.__module__), function.__name__, None)
    own_name = callable(named) and CALLABLE.get(named) is function
    return f"{function.__module__}.{function.__name__}" + ("" if own_name else f".{fingerprint(function).key}")


@cache
def _interface(function: Function) -> str:
    """What a caller's code depends on."""
    parameters, result = signature_of(function)
    kinds = [*map(_describe_kind, (result, *parameters.values()))]
    return digest(kinds, list(parameters), _describe(function.__defaults__, (), []))


@cache
def _describe_kind(kind: Kind) -> str:
    if isinstance(kind, tuple):
        return digest(*map(_describe_kind, kind))
    if isinstance(kind, Array):
        return digest(_describe_kind(kind.item), kind.axes)
    return _describe_dtype(dtype_of(kind)) if is_record(kind) else repr(kind)


@cache
def _describe_dtype(dtype: np.dtype[Any]) -> str:
    """NumPy's own text would spell out a nested layout each time that it meets it."""
    if dtype.subdtype:
        return digest(_describe_dtype(dtype.base), dtype.shape)
    fields = [(name, _describe_dtype(field[0]), field[1]) for name, field in (dtype.fields or {}).items()]
    return digest(dtype.str, fields)


def _describe_function(function: Function, calls: list[Function]) -> Any:
    codes = list(_with_inner(function.__code__))
    names = tuple(name for code in codes for name in code.co_names)
    values = [function.__globals__.get(name) for name in names]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    constants = [each for code in codes for each in code.co_consts if not isinstance(each, CodeType)]
    values += [None if each is function.__doc__ else each for each in constants]
    return [code.co_code for code in codes], names, [_describe(value, names, calls) for value in values]


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


def _describe(value: Any, names: tuple[str, ...], calls: list[Function]) -> Any:
    """`names` holds every attribute that the function might read of the value."""
    if value is None or isinstance(value, int | float | complex | str | np.generic):
        return repr(value)
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_describe(item, names, calls) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return _describe_dtype(value.dtype), value.shape, value.tobytes()
    if isinstance(value, EnumType):
        return [repr(value.__members__.get(name)) for name in names]
    if isinstance(value, ModuleType) and value.__name__.startswith("dreadfield"):
        return [_describe(vars(value).get(name), tuple(n for n in names if n != name), calls) for name in names]
    if isinstance(value, np.dtype):
        return _describe_dtype(value)
    if callable(value) and value in CALLABLE:
        calls.append(value)
        return symbol_of(CALLABLE[value]), _interface(CALLABLE[value])
    if isinstance(value, FunctionType) and value.__closure__:
        return value.__qualname__, [_describe(cell.cell_contents, names, calls) for cell in value.__closure__]
    # A library's module or function, or something that only shares its name with a field.
    return getattr(value, "__name__", None) or type(value).__name__
