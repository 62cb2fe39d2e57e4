"""The terms that the rules add to an event, and how each sum of them reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.event_kinds import Term
from dreadfield.engine.text.names import Names
from dreadfield.engine.text.phrases import in_points

_TERMS = list(Term)
Sum = dict[str, int]
"""Amounts, by the words that they go into."""


@dataclass
class Terms:
    weapon: str | None = None
    needed: int | None = None
    wiped_out: bool = False
    points: dict[str, float] = field(default_factory=dict)
    """By side."""
    noted: dict[Term, list[int]] = field(default_factory=dict)
    """What the hits of an attack needed: one amount, or the least and the greatest."""
    sums: list[Sum] = field(default_factory=list)
    """What made up a number; if two were compared, that of the event's unit, or red's, comes first."""

    def working(self, place: int = 0, total: int | None = None) -> str:
        """Such as "Leadership 7, -2 margin of defeat". Only a limit on modifiers keeps a sum from its `total`."""
        parts = self.sums[place] if place < len(self.sums) else {}
        if parts and total is not None:
            parts = parts | {Term.LIMIT.row: total - sum(parts.values())}
        return ", ".join(words.format(amount) for words, amount in parts.items() if amount or words[0] != "{")


def read_terms(tail: Sequence[int], names: Names) -> Terms:
    """From what follows an entry's dice."""
    terms, scale = Terms(sums=[{}]), [0.01, 0.01]
    for place in range(0, len(tail), 2):
        term = _TERMS[tail[place]] if tail[place] >= 0 else None
        if term == Term.END:
            break
        if term == Term.NO_ROOM:
            terms.sums, terms.noted = [], {}
            break
        amount = tail[place + 1]
        if term is None or term.row:
            words = term.row if term else "{:+} " + names.traits[-1 - tail[place]].replace("{", "{{").replace("}", "}}")
            terms.sums[-1][words] = terms.sums[-1].get(words, 0) + amount
        elif term == Term.AGAINST:
            terms.sums.append({})
        elif term == Term.WEAPON:
            terms.weapon = names.weapons[amount]
        elif term == Term.NEEDED:
            terms.needed = amount
        elif Term.DODGE <= term <= Term.TOUGHNESS:
            terms.noted.setdefault(term, []).append(amount)
        elif term == Term.WIPED_OUT:
            terms.wiped_out = True
        else:
            side = Side(term - Term.RED_POINTS)
            terms.points[side.label] = round(terms.points.get(side.label, 0) + amount * scale[side], 2)
            scale[side] *= 100
    return terms


def scoring(terms: Terms) -> str:
    """What follows the sentence of an event that changed a score."""
    changes = (
        f" {side.title()} {'scored' if p > 0 else 'lost'} {in_points(abs(p))}." for side, p in terms.points.items()
    )
    return "".join(changes)
