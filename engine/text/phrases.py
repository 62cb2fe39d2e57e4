"""The pieces that many of the log's sentences share."""

from dreadfield.engine.text.events import Event
from dreadfield.engine.text.terms import Terms


def counted(number: int, thing: str) -> str:
    return f"{number or 'no'} {thing}{'' if number == 1 else 's'}"


def listed(dice: tuple[int, ...]) -> str:
    return ", ".join(map(str, dice))


def summed(dice: tuple[int, ...], total: int | None = None) -> str:
    """Such as "3 + 4 = 7"; with a total that the dice do not make, "3 + 4, modified to 9"."""
    added = " + ".join(map(str, dice)) or "no dice"
    if total is not None and total != sum(dice):
        return f"{added}, modified to {total}"
    return f"{added} = {sum(dice)}" if len(dice) > 1 else added


def aside(e: Event, what: str = "rolled") -> str:
    return f" ({what} {listed(e.dice)})" if e.dice else ""


def figure(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def in_points(points: float) -> str:
    return f"{figure(points)} point{'' if points == 1 else 's'}"


def scoring(terms: Terms) -> str:
    """What follows the sentence of an event that changed a score."""
    changes = (
        f" {side.title()} {'scored' if p > 0 else 'lost'} {in_points(abs(p))}." for side, p in terms.points.items()
    )
    return "".join(changes)
