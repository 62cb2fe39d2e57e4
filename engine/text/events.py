"""What happened in a battle, as a program reads it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any


class _Deferred:
    """Most events are never looked at, so their fields are filled when one is first read."""

    __slots__ = ("_source",)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in Event.__slots__:
                read, args = self._source
                whole = read(*args)
                for slot in _SLOTS:
                    slot.__set__(self, slot.__get__(whole))
            return object.__getattribute__(self, name)


@dataclass(frozen=True, slots=True)
class Event(_Deferred):
    """One line of a battle's log. `str` gives it in words."""

    rule: str | None
    """The id of the rule, such as "TERROR-3"."""
    kind: str
    turn: int
    unit: str | None
    other: str | None
    value: int
    """A quantity: a test's target number, or so many inches, models or wounds. 0 if there is none."""
    dice: tuple[int, ...]
    passed: bool | None
    """None unless it was a test."""
    only_for: str | None
    """The side whose hidden unit it concerns, if the other may not know of it."""
    text: str
    about: tuple[str, ...] = ()
    """Whatever else it names, such as ("objective 1", "red") or ("gunner", "aim"); for "leaves-table", its points."""

    def __str__(self) -> str:
        return self.text


_SLOTS = [vars(Event)[name] for name in Event.__dataclass_fields__]
_set_source = vars(_Deferred)["_source"].__set__


def deferred(read: Callable[..., Event], *args: Any) -> Event:
    """An event equal to `read(*args)`, which is not called until it is needed. So the arguments must never change."""
    _set_source(event := object.__new__(Event), (read, args))
    return event
