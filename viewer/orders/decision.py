"""The decision before a player, as the words for its answers need it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dreadfield.engine import Action, Battle, Event
from dreadfield.engine.api.view import rules_of
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.state import Site, Unit
from dreadfield.engine.rules.combat.shooting import volley_reach
from dreadfield.engine.rules.core.action_points import next_charge_range
from dreadfield.engine.rules.core.units import enemies_of, is_revealed
from dreadfield.engine.rules.psychology.fear import TERROR, dread_of
from dreadfield.viewer.orders.rehearsal import as_known, rehearsal


class Consequence(NamedTuple):
    text: str
    warning: bool = False


Told = Iterator[Consequence]


def warn(text: str) -> Consequence:
    return Consequence(text, True)


class Decision:
    """It holds nothing that the side to move may not know."""

    def __init__(self, battle: Battle) -> None:
        self.stage, self.state, self.names = rehearsal(battle), as_known(battle), battle.names
        self.question, self.rules = battle.question, self.state.rules
        self.frame = self.state.frames[self.state.depth - 1]
        self.unit, self.other = (self.state.units[max(0, number)] for number in (self.frame.unit, self.frame.other))
        self.enemies = [enemy for enemy in enemies_of(self.state, self.unit) if is_revealed(enemy)]
        self.blanks = rules_of(battle)
        self.foe = Side(1 - self.state.to_move).label

    @cached_property
    def charge_ranges(self) -> list[tuple[Unit, float]]:
        """Of the enemies that are free to charge, at their next orders."""
        free = (each for each in self.enemies if not (each.broken or each.engaged or each.is_vehicle or each.asleep))
        return [(enemy, next_charge_range(self.state, enemy)) for enemy in free]

    @cached_property
    def gun_ranges(self) -> list[tuple[Unit, float]]:
        """The unit's own against each enemy, once it has moved."""
        moved, self.unit.moved = self.unit.moved, True
        ranges = [(enemy, volley_reach(self.state, self.unit, False, enemy.id)) for enemy in self.enemies]
        self.unit.moved = moved
        return ranges

    @cached_property
    def terrors(self) -> list[Unit]:
        return [enemy for enemy in self.enemies if dread_of(self.state, self.unit, enemy) == TERROR]

    def name(self, unit: Unit) -> str:
        return self.names.units[unit.id]

    def named(self, name: str | None) -> Unit:
        return self.state.units[self.names.units.index(name)]

    def site(self, name: str | None) -> Site:
        return self.state.sites[self.names.sites.index(name)]

    def tried(self, action: Action) -> tuple[Battle, list[Event]]:
        battle = self.stage.copy()
        return battle, list(battle.apply(action.index))
