"""Annotated classes that describe flat NumPy records, so that rules read fields by name and mypy checks them."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from operator import itemgetter
from typing import Annotated, Any, Self, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

COMPILED, BOUNDS_CHECKED = os.getenv("NUMBA_DISABLE_JIT", "") in ("", "0"), os.getenv("NUMBA_BOUNDSCHECK") == "1"
"""Numba's own two switches, read without the cost of importing it."""

Tiny = Annotated[int, np.int8]
Large = Annotated[int, np.int32]
Bits = Annotated[int, np.int64]
Seed = Annotated[int, np.uint64]
Point = complex
"""A place or a direction on the table, in inches: x + y·j. Multiplying by a unit vector rotates."""

_SCALARS = {bool: np.bool_, int: np.int16, float: np.float64, complex: np.complex128}
MOST_FLAGS = 63
_WIDTHS = (np.int8, np.int16, np.int32, np.int64)
T = TypeVar("T")


class Named(IntEnum):
    """An enumeration that compiles to plain integers and is stored by name."""

    @cached_property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")

    @classmethod
    def labelled(cls, label: str) -> Self:
        return cls[label.upper().replace("-", "_")]

    @classmethod
    def column(cls, values: Mapping[Self, int]) -> NDArray[np.int64]:
        """An array for rules to index by member. Those that are left out have 0."""
        return np.array([values.get(member, 0) for member in cls], np.int64)

    @classmethod
    def marking(cls, members: Collection[Self]) -> NDArray[np.bool_]:
        """An array for rules to index by member, which tells whether it is one of these."""
        return np.array([member in members for member in cls])


class Tabled(Named):
    """An enumeration that is also a table: each member is written as its row, and numbered by its place."""

    row: Any

    def __new__(cls, row: Any) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.row = int(member), row
        return member

    @classmethod
    def rows(cls, kind: type[T]) -> dict[Self, T]:
        """The members whose rows are of this kind."""
        return {member: member.row for member in cls if isinstance(member.row, kind)}


def unhandled(member: int) -> None:
    """The last branch of a chain, which no member should reach. Compiled, it does nothing: rules cannot raise."""
    raise LookupError(f"nothing handles {member!r}")


class Record:
    """A layout, never instantiated: its values are elements of arrays of `dtype_of(cls)`.

    A subclass of a layout begins with that layout's bytes, so a rule may be given it in its place.
    """


class Fields(np.void):  # type: ignore[misc]
    """A record as Python holds it, with its fields as attributes. `np.record` does the same, many times slower.

    `readable` gives it a property for each name that it meets, which is several times quicker than `__getattr__`.
    """

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except (IndexError, ValueError):
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


@dataclass(frozen=True)
class Length:
    """Makes `Annotated[list[T], Length(n)]` a fixed array."""

    items: int


@dataclass(frozen=True)
class Flags:
    """Makes `Annotated[int, Flags(n)]` a set of n members, a bit for each, in the narrowest integer that holds them."""

    members: int

    def __post_init__(self) -> None:
        if self.members > MOST_FLAGS:
            raise TypeError(f"a set of flags holds {MOST_FLAGS} members, not {self.members}; split it in two")


R = TypeVar("R", bound=Record)


@cache
def fields_of(layout: type) -> dict[str, Any]:
    return get_type_hints(layout, include_extras=True)


def _scalar(kind: type) -> np.dtype[Any]:
    """Compiled arithmetic widens small integers and NumPy's overflows, so uncompiled records are wide."""
    return np.dtype(np.int64 if issubclass(kind, np.signedinteger) and not COMPILED else kind)


def _holding(most: int) -> np.dtype[Any]:
    return _scalar(next(width for width in _WIDTHS if most <= np.iinfo(width).max))


@cache
def dtype_of(annotation: Any) -> np.dtype[Any]:
    if get_origin(annotation) is Annotated:
        base, detail, *_ = get_args(annotation)
        if isinstance(detail, Length):
            return np.dtype((dtype_of(get_args(base)[0]), detail.items))
        if isinstance(detail, Flags):
            return _holding((1 << detail.members) - 1)
        return _scalar(detail) if isinstance(detail, type) else dtype_of(base)
    if annotation in _SCALARS:
        return _scalar(_SCALARS[annotation])
    if issubclass(annotation, Named):
        return _holding(max(annotation))
    fields = fields_of(annotation)
    if shadowed := [name for name in fields if hasattr(np.void, name)]:
        raise TypeError(f"{annotation.__name__}: uncompiled, {shadowed} would read NumPy's own attributes")
    inherited = dtype_of(annotation.__base__).names or () if annotation.__base__ is not Record else ()
    own = sorted((name for name in fields if name not in inherited), key=lambda name: -dtype_of(fields[name]).alignment)
    return np.dtype([(name, dtype_of(fields[name])) for name in (*inherited, *own)], align=True)


@cache
def readable(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The same layout, whose records and nested records Python reads as `Fields`."""
    if dtype.subdtype:
        return np.dtype((readable(dtype.base), dtype.shape))
    if not dtype.fields:
        return dtype
    for name in dtype.fields:
        setattr(Fields, name, property(itemgetter(name)))
    formats, offsets = zip(*((readable(field[0]), field[1]) for field in dtype.fields.values()), strict=True)
    layout: Any = {"names": dtype.names, "formats": formats, "offsets": offsets, "itemsize": dtype.itemsize}
    return np.dtype((Fields, np.dtype(layout, align=True)))


@cache
def _readable_dtype_of(layout: type) -> np.dtype[Any]:
    return readable(dtype_of(layout))


def new_array(layout: type[R], count: int) -> list[R]:
    """Zeroed records. Typed as a list so that mypy knows the fields of its elements."""
    return cast(list[R], np.zeros(count, _readable_dtype_of(cast(Any, layout))))


def new(layout: type[R]) -> R:
    """`np.zeros` would visit every nested field."""
    dtype = _readable_dtype_of(cast(Any, layout))
    return cast(R, np.frombuffer(bytearray(dtype.itemsize), dtype)[0])


def bytes_of(record: Record) -> NDArray[np.uint8]:
    """A writable view of a record's memory."""
    return np.asarray(record).reshape(1).view(np.uint8)


def copy_record(target: R, source: R) -> None:
    """Compiles to one memcpy; Numba's own assignment of a large record is far too slow to compile."""
    memory = bytes_of(target)
    memory[:] = np.frombuffer(cast(Any, source), np.uint8, memory.size)


def clear_record(record: Record) -> None:
    bytes_of(record)[:] = 0


def same_record(one: R, other: R) -> bool:
    """Whether they agree in every byte of the first, whose layout the second may extend."""
    return bool(np.array_equal(bytes_of(one), bytes_of(other)[: bytes_of(one).size]))


def clip_record(record: Record, limit: float) -> None:
    """Keep each field of a record of `float32`s within so much of zero."""
    floats = bytes_of(record).view(np.float32)
    floats.clip(-limit, limit, out=floats)


def prefetch(record: Record) -> None:
    """Let the processor begin to fetch a record that will soon be needed."""
