"""Setting up a position in mid-battle from plain data, for `Battle.from_position`. docs/battle.md lists the keys."""

import cmath
import math
from typing import Annotated, Any

from pydantic import Field

from dreadfield.engine.analysis.invariants import FLAWS, Flaw, flaw_in
from dreadfield.engine.deal.deal import set_down
from dreadfield.engine.inputs.errors import InputError, suggest
from dreadfield.engine.inputs.validation import Table, fold, one_of
from dreadfield.engine.jit.compiler import kernel
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Fate, Ground, Phase, Side, Step
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.casualties import remove
from dreadfield.engine.rules.core.action_points import allowance
from dreadfield.engine.rules.core.contact import engage
from dreadfield.engine.rules.core.kinds import drop_lost_traits
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.terrain import inside, overlap
from dreadfield.engine.rules.core.units import all_units
from dreadfield.engine.rules.movement.hiding import conceal
from dreadfield.engine.rules.movement.movement import vacate
from dreadfield.engine.rules.vehicles.crew import ready_crew
from dreadfield.engine.text.names import Names

CONDITIONS = (
    *("broken", "shaken", "cowed", "dazed", "raging", "overwatch", "hidden", "terror-tested"),
    *("ordered", "moved", "charged", "has-fired", "has-cast"),
)
_SNAP = 1.0
"""A unit that is to fight another is slid into contact from so many inches away."""
_TOUCHING = 1e-6

Count = Annotated[int, Field(ge=0, le=100)]
SideName = Annotated[str, one_of(*Side)]


class _Unit(Table):
    at: tuple[float, float] | None = None
    facing: float | None = None
    models: Count | None = None
    wounds_left: Annotated[list[Count], Field(max_length=100)] | None = None
    integrity: Annotated[int, Field(ge=0)] | None = None
    action_points: Count | None = None
    conditions: list[Annotated[str, one_of(*CONDITIONS)]] | None = None
    fighting: list[str] = Field(default_factory=list)


class _Position(Table):
    turn: Annotated[int, Field(ge=1)] = 1
    phase: Annotated[str, one_of(*Phase)] = "movement"
    first: SideName = "red"
    banked: dict[SideName, Annotated[int, Field(ge=0, le=100_000)]] = Field(default_factory=dict)
    units: dict[str, _Unit] = Field(default_factory=dict)


@kernel
def _ready(state: State) -> None:
    for unit in all_units(state):
        drop_lost_traits(unit)
        unit.ap = allowance(state, unit)
        if unit.is_vehicle:
            ready_crew(unit)


@kernel
def _put(state: State, number: int, at: Point, facing: Point) -> None:
    """SITE-2: a place within an empty building means inside it."""
    unit = state.units[number]
    vacate(state, unit)
    for site in range(state.site_starts[Ground.BUILDING], state.site_starts[Ground.BUILDING + 1]):
        if inside(state.sites[site], at) and state.sites[site].occupant == NOBODY and not unit.is_vehicle:
            at, unit.building, state.sites[site].occupant = state.sites[site].at, site, unit.id
    set_down(state, unit, at, facing)


@kernel
def _crowding(state: State, number: int) -> float:
    unit = state.units[number]
    return 0.0 if unit.building != NOWHERE else overlap(state, unit, unit.at, True)


@kernel
def _lock(state: State, number: int, enemy: int) -> None:
    engage(state, state.units[number], state.units[enemy])


@kernel
def _conceal(state: State, number: int, hidden: bool) -> None:
    conceal(state, state.units[number], hidden)


@kernel
def _take_off(state: State, number: int) -> None:
    """It fell before this position, so nobody panics at it now."""
    unit = state.units[number]
    general, unit.general = unit.general, False
    remove(state, unit, Fate.KILLED)
    unit.general, state.unsettled = general, False


def set_up(state: State, names: Names, data: Any) -> None:
    """Change a freshly dealt state, so that playing it on begins the position's phase."""
    position = _Position.read(data, "position")
    if position.turn > state.turns:
        raise InputError(f"position.turn: this battle has only {state.turns} turns")
    state.turn, state.first = position.turn, Side.labelled(position.first)
    for side, points in position.banked.items():
        state.banked[Side.labelled(side)] = points
    _Army(state, names, position.units).arrange()
    if (flaw := flaw_in(state)) not in (Flaw.NONE, Flaw.STACK):
        raise InputError(f"position: it is impossible: {FLAWS[Flaw(flaw)]}")
    state.unsettled = True  # A side may have nothing left.
    if position.phase == Phase.INITIATIVE.label:
        state.turn -= 1
    else:
        state.phase = Phase(Phase.labelled(position.phase) - 1)
        push(state, Step.NEXT_PHASE)


class _Army:
    """The units that a position names, by their numbers."""

    def __init__(self, state: State, names: Names, units: dict[str, _Unit]) -> None:
        self._state, self._names = state, names.units
        self._given = {self._number(name, "position.units"): given for name, given in units.items()}

    def _number(self, name: str, where: str) -> int:
        folded = [fold(known) for known in self._names]
        if fold(name) not in folded:
            raise InputError(f"{where}: there is no unit called {name!r:.80}; {suggest(name, self._names)}")
        return folded.index(fold(name))

    def _mistake(self, number: int, key: str, cause: str) -> InputError:
        return InputError(f"position.units.{self._names[number]}.{key}: {cause}")

    def arrange(self) -> None:
        state, units = self._state, self._state.units
        for number in sorted(self._given, key=lambda number: bool(units[number].host == number)):  # Characters first.
            self._wound(number, units[number], self._given[number])
        present = {number: given for number, given in self._given.items() if units[number].host != NOBODY}
        for number, given in present.items():
            self._place(number, units[number], given)
        for number, given in present.items():
            for enemy in given.fighting:
                self._fight(number, self._number(enemy, f"position.units.{self._names[number]}.fighting"))
            self._set_conditions(number, units[number], given.conditions)
        _ready(state)
        for number, given in present.items():
            if given.at and _crowding(state, number) > 1e-4:
                raise self._mistake(number, "at", "there it would overlap a unit, a wall or the table's edge")
            if given.action_points is not None:
                units[number].ap = given.action_points

    def _wound(self, number: int, unit: Unit, given: _Unit) -> None:
        """CORE-9: ordinary models fall first, and they have the highest numbers."""
        full = [int(wounds) for wounds in unit.wounds_left[: unit.full_models]]
        key, left = (
            ("models", full[: given.models]) if given.wounds_left is None else ("wounds_left", given.wounds_left)
        )
        if max(len(left), given.models or 0) > len(full) or any(map(int.__gt__, left, full)):
            raise self._mistake(number, key, f"it began with only {len(full)} model(s), whose wounds were {full}")
        unit.wounds_left[: len(full)], unit.models = left + [0] * (len(full) - len(left)), sum(map(bool, left))
        if given.models not in (None, unit.models):
            raise self._mistake(number, "models", f"wounds_left has {unit.models} living")
        if given.integrity is not None:
            if given.integrity > unit.vehicle.full_integrity or not unit.is_vehicle:
                raise self._mistake(number, "integrity", f"it began with {unit.vehicle.full_integrity}")
            unit.vehicle.integrity = given.integrity
        if not unit.models:
            if unit.characters:
                raise self._mistake(number, key, "a character is still in it; give that 0 models too")
            _take_off(self._state, number)

    def _place(self, number: int, unit: Unit, given: _Unit) -> None:
        if given.at is None and given.facing is None:
            return
        if unit.host != number:
            raise self._mistake(number, "at", f"it has joined {self._names[unit.host]}; place that")
        facing = unit.facing if given.facing is None else cmath.rect(1, math.radians(given.facing))
        _put(self._state, number, unit.at if given.at is None else complex(*given.at), facing)

    def _fight(self, number: int, other: int) -> None:
        unit, enemy = self._state.units[number], self._state.units[other]
        if enemy.side == unit.side or unit.host != number or enemy.host != other:
            raise self._mistake(number, "fighting", "both must be on the table, on opposite sides, and in no squad")
        apart, touching = abs(unit.at - enemy.at), unit.radius + enemy.radius
        if abs(apart - touching) > (_TOUCHING if unit.contacts else _SNAP) or not apart:
            cure = f'put their centres {touching:.2f}" apart, not {apart:.2f}"'
            raise self._mistake(number, "fighting", f"it does not touch {self._names[other]}; {cure}")
        _put(self._state, number, enemy.at + (unit.at - enemy.at) * touching / apart, unit.facing)
        _lock(self._state, number, other)
        for fighter in (number, other):
            _conceal(self._state, fighter, False)

    def _set_conditions(self, number: int, unit: Unit, conditions: list[str] | None) -> None:
        if conditions is not None:
            for name in set(conditions) - {"hidden"}:
                setattr(unit, name.replace("-", "_"), True)
            if unit.host == number:
                _conceal(self._state, number, "hidden" in conditions)
