"""From a function's annotations to the types that it is compiled for."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numba
from numba import types

from dreadfield.engine.jit.records import Record, dtype_of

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
def signature_of(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function, include_extras=True)
    python = inspect.signature(function)
    signature = _numba_type(hints["return"])(*(_numba_type(hints[name]) for name in python.parameters))
    return signature.replace(pysig=python)
