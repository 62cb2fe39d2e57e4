"""Drawing each new battle's scenario and opponent."""

import math
from collections.abc import Collection, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from dreadfield.engine.inputs.errors import InputError, quoted
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Large, Record, new_array
from dreadfield.engine.model.state import Stream
from dreadfield.engine.rules.core.dice import uniform

T = TypeVar("T")
MAX_MEMBERS = 1024


class Ticket(Record):
    slot: Large
    nobody: bool
    """Its member is None."""
    up_to: float
    """Its chance, with those of the tickets before it."""


class Pool(Generic[T]):
    """A game knows its member by slot, and keeps it to its end even if the pool is filled anew meanwhile."""

    def __init__(self, what: str) -> None:
        self._what = what
        self.slots: dict[int, T] = {}
        self.weighted: list[tuple[T, float]] = []
        self.tickets = new_array(Ticket, 0)

    def fill(self, weighted: Sequence[tuple[T, Any]], in_use: Collection[int]) -> None:
        for _, weight in weighted:
            if not isinstance(weight, int | float | np.integer | np.floating) or not 0 <= weight < math.inf:
                raise InputError(f"the weight of each of the {self._what} is a number from 0 up, not {quoted(weight)}")
        drawn = [(member, float(weight)) for member, weight in weighted if weight]
        if not 1 <= len(drawn) <= MAX_MEMBERS:
            raise InputError(f"there must be from 1 to {MAX_MEMBERS:,} {self._what} to draw from, not {len(drawn):,}")
        slots = {slot: member for slot, member in self.slots.items() if slot in in_use}
        tickets, totals = new_array(Ticket, len(drawn)), np.cumsum([weight for _, weight in drawn])
        for ticket, (member, _), up_to in zip(tickets, drawn, totals / totals[-1], strict=True):
            kept = (slot for slot, other in slots.items() if other is member)
            slot = next(kept, next(slot for slot in range(len(slots) + 1) if slot not in slots))
            slots[slot], ticket.slot, ticket.nobody, ticket.up_to = member, slot, member is None, up_to
        self.slots, self.weighted, self.tickets = slots, drawn, tickets


@rule
def draw(tickets: list[Ticket], stream: Stream) -> Ticket:
    chance, number = uniform(stream), 0
    while number < len(tickets) - 1 and chance >= tickets[number].up_to:
        number += 1
    return tickets[number]
