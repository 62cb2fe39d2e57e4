"""From a function's annotations to the kinds of value that it is compiled for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from dreadfield.engine.jit.records import Record, dtype_of

Function = Callable[..., Any]
Kind = Any
"""None, `bool`, `int`, `float`, `complex`, a record's layout, an `Array`, or a tuple of kinds."""


@dataclass(frozen=True)
class Array:
    """Makes `Annotated[..., Array(np.float32, 2)]` a contiguous array of any length, of numbers or of records."""

    item: type
    axes: int = 1

    @property
    def dtype(self) -> np.dtype[Any]:
        return dtype_of(self.item) if is_record(self.item) else np.dtype(self.item)


class Signature(NamedTuple):
    parameters: dict[str, Kind]
    result: Kind


def is_record(kind: Kind) -> bool:
    return isinstance(kind, type) and issubclass(kind, Record)


@cache
def _kind(annotation: Any) -> Kind:
    origin, details = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return details[1] if isinstance(details[1], Array) else _kind(details[0])
    if origin is tuple:
        return tuple(map(_kind, details))
    if origin is list:
        return Array(_kind(details[0]))
    if annotation in (None, type(None)):
        return None
    return annotation if annotation in (bool, float, complex) or issubclass(annotation, Record) else int


@cache
def signature_of(function: Function) -> Signature:
    hints, code = function.__annotations__, function.__code__
    if str in map(type, hints.values()):
        hints = get_type_hints(function, include_extras=True)
    return Signature(
        {name: _kind(hints[name]) for name in code.co_varnames[: code.co_argcount]}, _kind(hints["return"])
    )
