"""Records as plain JSON data, by the names of their fields and of their enumerations' members.

Only what differs from a base record is written, so a field that a later release adds keeps the base's value.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Protocol, get_args, get_origin

import numpy as np

from dreadfield.engine.inputs.errors import InputError, quoted, suggest
from dreadfield.engine.jit.records import Flags, Length, Named, Record, fields_of


class Codec(Protocol):
    """Writes and reads `holder[key]`, where the holder is a record or an array. `where` names it in errors."""

    def write(self, value: Any, base: Any) -> Any:
        """The value as plain data; None if it equals the base."""

    def read(self, holder: Any, key: str | int, data: Any, where: str) -> None: ...


def expect(data: Any, kind: type, where: str) -> Any:
    if type(data) is not kind:
        wanted = {dict: "an object", list: "a list", str: "text", bool: "true or false", int: "a whole number"}
        raise InputError(f"{where}: expected {wanted[kind]}, not {quoted(data)}")
    return data


def look_up(name: Any, known: Mapping[str, Any], where: str) -> Any:
    if expect(name, str, where) not in known:
        raise InputError(f"{where}: {quoted(name)} is unknown; {suggest(name, known)}")
    return known[name]


def numbers_of(names: type[Named]) -> dict[str, int]:
    return {member.label: int(member) for member in names}


class _Plain:
    def write(self, value: Any, base: Any) -> Any:
        return None if value == base else self.encode(value)

    def read(self, holder: Any, key: str | int, data: Any, where: str) -> None:
        holder[key] = self.decode(data, where)

    def encode(self, value: Any) -> Any:
        return value.item()

    def decode(self, data: Any, where: str) -> Any:
        return expect(data, bool, where)


@dataclass
class Whole(_Plain):
    least: int
    most: int

    def decode(self, data: Any, where: str) -> Any:
        if not self.least <= expect(data, int, where) <= self.most:
            raise InputError(f"{where}: expected a number from {self.least} to {self.most}")
        return data


class _Real(_Plain):
    def decode(self, data: Any, where: str) -> Any:
        if type(data) not in (int, float) or not abs(data) < 1e9:
            raise InputError(f"{where}: expected a finite number, not {quoted(data)}")
        return float(data)


class _Point(_Real):
    def encode(self, value: Any) -> Any:
        return [float(value.real), float(value.imag)]

    def decode(self, data: Any, where: str) -> Any:
        if len(expect(data, list, where)) != 2:
            raise InputError(f"{where}: expected [x, y]")
        return complex(super().decode(data[0], where), super().decode(data[1], where))


class _Hexadecimal(_Plain):
    """Many readers of JSON round a number of 64 bits."""

    def encode(self, value: Any) -> Any:
        return f"{int(value):016x}"

    def decode(self, data: Any, where: str) -> Any:
        if len(expect(data, str, where)) != 16 or data.strip("0123456789abcdef"):
            raise InputError(f"{where}: expected 16 hexadecimal digits")
        return int(data, 16)


class Choice(_Plain):
    def __init__(self, numbers: Mapping[str, int]) -> None:
        self.numbers, self.names = numbers, {number: name for name, number in numbers.items()}

    def encode(self, value: Any) -> Any:
        return self.names[int(value)]

    def decode(self, data: Any, where: str) -> Any:
        return look_up(data, self.numbers, where)


@dataclass
class BitSet(_Plain):
    """A bit mask, as the list of its members."""

    member: Whole | Choice

    def encode(self, value: Any) -> Any:
        bits = int(value)
        return [self.member.encode(np.int8(bit)) for bit in range(bits.bit_length()) if bits >> bit & 1]

    def decode(self, data: Any, where: str) -> Any:
        return sum({1 << self.member.decode(member, where) for member in expect(data, list, where)})


@dataclass
class Row:
    """An array as a list, which stops after the last item that differs."""

    item: Codec

    def write(self, value: Any, base: Any) -> Any:
        if value.tobytes() == base.tobytes():
            return None
        used = value[: max(np.flatnonzero(value != base), default=-1) + 1]
        if isinstance(self.item, _Plain):
            return [self.item.encode(item) for item in used]
        return [self.item.write(item, blank) or {} for item, blank in zip(used, base, strict=False)]

    def read(self, holder: Any, key: str | int, data: Any, where: str) -> None:
        array = holder[key]
        if len(expect(data, list, where)) > len(array):
            raise InputError(f"{where}: the limit is {len(array)} entries")
        for number, item in enumerate(data):
            self.item.read(array, number, item, f"{where}[{number + 1}]")


def _span(dtype: Any, key: str | int) -> slice:
    """The bytes of a record's field, or of an array's item."""
    kind, start = dtype.fields[key][:2] if isinstance(key, str) else (dtype, key * dtype.itemsize)
    return slice(start, start + kind.itemsize)


@dataclass
class Parts:
    """A record, or an array that an enumeration indexes, as an object."""

    parts: Mapping[str, tuple[str | int, Codec]]
    _spans: list[tuple[str, str | int, Codec, slice]] = field(default_factory=list, init=False)

    def write(self, value: Any, base: Any) -> Any:
        """Few parts differ, and comparing their bytes is many times quicker than reading them."""
        if (new := value.tobytes()) == (old := base.tobytes()):
            return None
        if not self._spans:
            self._spans = [(name, key, codec, _span(value.dtype, key)) for name, (key, codec) in self.parts.items()]
        written = {
            name: codec.write(value[key], base[key]) for name, key, codec, span in self._spans if new[span] != old[span]
        }
        return {name: data for name, data in written.items() if data is not None} or None

    def read(self, holder: Any, key: str | int, data: Any, where: str) -> None:
        self.fill(holder[key], data, where)

    def fill(self, whole: Any, data: Any, where: str, ignored: Collection[str] = ()) -> None:
        for name, part in expect(data, dict, where).items():
            if name not in ignored:
                key, codec = self.parts.get(name) or look_up(name, self.parts, where)
                codec.read(whole, key, part, f"{where}.{name}")


@dataclass
class Layouts:
    """Derives codecs from annotations. Each table is keyed as in "Unit.traits"."""

    left_out: Mapping[type[Record], Sequence[str]]
    indexed_by: Mapping[str, type[Named]]
    special: Mapping[str, Codec]

    def record(self, layout: type) -> Parts:
        kept = {name: kind for name, kind in fields_of(layout).items() if name not in self.left_out.get(layout, ())}
        return Parts({name: (name, self._codec(kind, f"{layout.__name__}.{name}")) for name, kind in kept.items()})

    def _codec(self, annotation: Any, field: str) -> Codec:
        if field in self.special:
            return self.special[field]
        kind, detail = get_args(annotation)[:2] if get_origin(annotation) is Annotated else (annotation, np.int16)
        if isinstance(detail, Length):
            item = self._codec(get_args(kind)[0], field)
            if field not in self.indexed_by:
                return Row(item)
            numbers = numbers_of(self.indexed_by[field])
            return Parts({name: (number, item) for name, number in numbers.items() if number < detail.items})
        if detail is np.uint64:
            return _Hexadecimal()
        if isinstance(detail, Flags):
            return BitSet(Whole(0, detail.members - 1))
        if detail is np.int64:
            return BitSet(Whole(0, 62))
        if kind is int:
            return Whole(np.iinfo(detail).min, np.iinfo(detail).max)
        if kind in (bool, float, complex):
            return _Plain() if kind is bool else _Real() if kind is float else _Point()
        return Choice(numbers_of(kind)) if issubclass(kind, Named) else self.record(kind)
