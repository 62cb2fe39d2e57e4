"""What happened in a battle, as a program reads it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Event:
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
