"""The pieces that many sentences share."""

import re
from collections.abc import Iterable

from dreadfield.engine.text.events import Event


def counted(number: int, thing: str) -> str:
    return f"{number or 'no'} {thing}{'' if number == 1 else 's'}"


def faces(dice: tuple[int, ...]) -> str:
    return ", ".join(map(str, dice))


def summed(dice: tuple[int, ...], total: int | None = None) -> str:
    """Such as "3 + 4 = 7"; with a total that the dice do not make, "3 + 4, modified to 9"."""
    added = " + ".join(map(str, dice)) or "no dice"
    if total is not None and total != sum(dice):
        return f"{added}, modified to {total}"
    return f"{added} = {sum(dice)}" if len(dice) > 1 else added


def aside(e: Event) -> str:
    return f" (rolled {faces(e.dice)})" if e.dice else ""


def figure(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def in_points(points: float) -> str:
    return f"{figure(points)} point{'' if points == 1 else 's'}"


def listed(items: Iterable[str], word: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {word} {last}" if first else last


def titled(name: str) -> str:
    """A name from a file, such as "dance-of-bones", to begin a line."""
    return re.sub(r" (he|ap|hei)$", lambda shell: shell[0].upper(), name.replace("-", " ").capitalize())
