"""How long a player may think about a move."""

import re
from dataclasses import dataclass

from dreadfield.engine.inputs.errors import InputError, quoted

Think = float | str | None
"""As a user gives it: seconds, or a number of rollouts such as "400r". None leaves each player to its own habit."""
_MOST_SECONDS, _MOST_ROLLOUTS = 3600, 10_000_000


@dataclass(frozen=True)
class Thinking:
    """Either a time, or a number of rollouts, which is repeatable."""

    seconds: float | None = None
    rollouts: int | None = None

    @classmethod
    def of(cls, think: float | str, option: str = "think") -> "Thinking":
        pattern = r"(?P<rollouts>[0-9]{1,9}) ?r(ollouts?)?|(?P<seconds>[0-9]*\.?[0-9]+(e-?[0-9]+)?) ?s?"
        given = re.fullmatch(pattern, str(think).strip().lower())
        if given and given["rollouts"] and 0 < int(given["rollouts"]) <= _MOST_ROLLOUTS:
            return cls(rollouts=int(given["rollouts"]))
        if given and given["seconds"] and 0 < float(given["seconds"]) <= _MOST_SECONDS:
            return cls(seconds=float(given["seconds"]))
        raise InputError(
            f"{option}: give the seconds for a move, above 0 and at most {_MOST_SECONDS},"
            f" or from 1 to {_MOST_ROLLOUTS:,} rollouts, as in 400r; not {quoted(think)}"
        )

    def __str__(self) -> str:
        return f"{self.seconds!r}s" if self.seconds else f"{self.rollouts}r"
