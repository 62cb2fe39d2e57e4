"""Raising the two armies: the listed units, then units drawn from factions or from the pool."""

import math

from dreadfield.engine.deal.army_lists import choose_list, draw_army
from dreadfield.engine.deal.plan import PSYCHIC_POINTS, Plan, Recruit, Span
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import copy_record
from dreadfield.engine.model.enums import NOBODY, Side
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.dice import below, between, uniform
from dreadfield.engine.rules.core.kinds import drop_lost_traits, full_cost, kind_of, number_kinds
from dreadfield.engine.rules.core.units import all_units, enemies_of, footprint, units_of
from dreadfield.engine.rules.movement.characters import may_join

TOLERANCE = 0.1
"""The share of its points by which a drawn army may be off, when no draw is exact."""
_DRAWS = 200
_TRIMS = 48
_EXACT = 0.75
"""An army that is off by less, as it can be when prices have fractions, is taken for exact."""


@rule
def drawn(state: State, span: Span) -> int:
    return between(state.dice, span.least, span.most)


@rule
def _enlist(state: State, plan: Plan, side: int, number: int) -> None:
    recruit, unit = plan.recruits[number], state.units[state.unit_starts[side + 1]]
    copy_record(unit, recruit.unit)
    unit.recruit, unit.models = number, drawn(state, recruit.models)
    unit.leadership, unit.psi_level = drawn(state, recruit.leadership), drawn(state, recruit.psi_level)
    unit.points += PSYCHIC_POINTS[unit.psi_level]
    state.unit_starts[side + 1] += 1


@rule
def _fits(recruit: Recruit, side: int, vehicle: bool, psychic: bool) -> bool:
    wanted = recruit.unit.is_vehicle == vehicle and (recruit.psi_level.most > 0) == psychic
    return wanted and (recruit.sides >> side) & 1 != 0


@rule
def _pool_weight(plan: Plan, side: int, vehicle: bool, psychic: bool) -> float:
    total = 0.0
    for recruit in plan.recruits[plan.recruit_starts[2] : plan.recruit_starts[3]]:
        total += recruit.weight * _fits(recruit, side, vehicle, psychic)
    return total


@rule
def _draw_unit(state: State, plan: Plan, side: int, vehicle: bool, psychic: bool, total: float) -> bool:
    """Enlist a vehicle, a psychic or one of the rest, by its share of their total weight. False if there is none."""
    lot = uniform(state.dice, 0.0, total)
    for number in range(plan.recruit_starts[2], plan.recruit_starts[3]):
        if _fits(plan.recruits[number], side, vehicle, psychic):
            lot -= plan.recruits[number].weight
            if lot <= 0:
                _enlist(state, plan, side, number)
                return True
    return False


@rule
def _resize(plan: Plan, unit: Unit, short: float) -> float:
    """Add or drop ordinary models to make up a shortfall in points. Returns what is still short."""
    span = plan.recruits[unit.recruit].models
    more = math.floor((2 * short + unit.points) / (2 * unit.points or 1.0))
    models = max(span.least, min(span.most, unit.models + more))
    short -= (models - unit.models) * unit.points
    unit.models = models
    return short


@rule
def _trim(state: State, plan: Plan, army: list[Unit]) -> float:
    """Resize squads until the army costs its points, if they can. Returns by how much it is off."""
    short, least, most = float(plan.points), 0.0, 0.0
    for unit in army:
        short -= full_cost(unit, unit.models)
        least += full_cost(unit, plan.recruits[unit.recruit].models.least)
        most += full_cost(unit, plan.recruits[unit.recruit].models.most)
    for trim in range(_TRIMS if least <= plan.points <= most else 0):
        if abs(short) < _EXACT:
            break
        nudge = between(state.dice, -30, 30) if trim < _TRIMS - 8 else 0  # Shakes it out of a near miss.
        short = _resize(plan, army[below(state.dice, len(army))], short + nudge) - nudge
        if abs(short) >= _EXACT:
            short = _resize(plan, army[below(state.dice, len(army))], short)
    return abs(short)


@rule
def _draw_army(
    state: State, plan: Plan, side: int, first: int, vehicle: bool, psychic: bool, weights: tuple[float, float, float]
) -> float:
    state.unit_starts[side + 1] = first
    units = drawn(state, plan.drawn_units)
    if vehicle and _draw_unit(state, plan, side, True, False, weights[0]):
        units -= 1
    if psychic and units and _draw_unit(state, plan, side, False, True, weights[1]):
        units -= 1
    for _ in range(units):
        _draw_unit(state, plan, side, False, False, weights[2])
    return _trim(state, plan, state.units[first : state.unit_starts[side + 1]])


@rule
def _draw_best_army(state: State, plan: Plan, side: int) -> None:
    """Draw until an army costs exactly its points, and failing that take the nearest. PSI-1: one psychic a side.

    A side that comes nowhere near its points with a vehicle does without, and then without a psychic.
    """
    first, psychic = state.unit_starts[side + 1], uniform(state.dice) < plan.psychic_chance
    vehicle = uniform(state.dice) < plan.vehicle_chance
    for unit in units_of(state, side):
        psychic &= unit.psi_level == 0
    while _draw_nearest(state, plan, side, first, vehicle, psychic) > TOLERANCE * plan.points and (vehicle or psychic):
        vehicle, psychic = False, psychic and vehicle


@rule
def _draw_nearest(state: State, plan: Plan, side: int, first: int, vehicle: bool, psychic: bool) -> float:
    best, nearest = state.dice.seed, math.inf
    weights = (
        _pool_weight(plan, side, True, False),
        _pool_weight(plan, side, False, True),
        _pool_weight(plan, side, False, False),
    )
    for _ in range(_DRAWS):
        seed = state.dice.seed
        off = _draw_army(state, plan, side, first, vehicle, psychic, weights)
        if off < _EXACT:
            return off
        if off < nearest:
            best, nearest = seed, off
    state.dice.seed = best
    return _draw_army(state, plan, side, first, vehicle, psychic, weights)


@rule
def _enlist_from_list(state: State, plan: Plan, side: int, number: int) -> None:
    first = state.unit_starts[side + 1]
    for place in range(first, first + draw_army(state, plan, plan.army_lists[number], first)):
        recruit, models = state.units[place].recruit, state.units[place].models
        _enlist(state, plan, side, recruit)
        state.units[place].models = models


@rule
def _commission(state: State, plan: Plan, side: int) -> None:
    for unit in units_of(state, side):
        unit.id = unit.host = state.unit_starts[side] + unit.slot
        unit.side, unit.full_models = side, unit.models  # type: ignore[assignment]
        unit.radius = footprint(plan.recruits[unit.recruit].base_radius, unit.models)
        number_kinds(unit)
        for model in range(unit.models):
            unit.wounds_left[model] = kind_of(unit, model).wounds
        drop_lost_traits(unit)


@rule
def muster(state: State, plan: Plan) -> None:
    army_list = NOBODY
    for side in range(2):
        state.unit_starts[side + 1] = state.unit_starts[side]
        for number in range(plan.recruit_starts[side], plan.recruit_starts[side + 1]):
            _enlist(state, plan, side, number)
        if plan.points and side == Side.BLUE and plan.mirrored_armies:
            for twin in units_of(state, Side.RED)[plan.recruit_starts[1] :]:
                copy_record(state.units[state.unit_starts[2]], twin)
                state.unit_starts[2] += 1
        elif plan.army_list_starts[side + 1] > plan.army_list_starts[side]:
            army_list = choose_list(state, plan, side, army_list)
            _enlist_from_list(state, plan, side, army_list)
        elif plan.drawn_units.most:
            _draw_best_army(state, plan, side)
    for side in range(2):
        for slot, unit in enumerate(units_of(state, side)):
            unit.slot = slot
        _commission(state, plan, side)
    for unit in all_units(state):
        for enemy in enemies_of(state, unit):
            unit.hates |= (
                (plan.recruits[unit.recruit].hated_profiles >> plan.recruits[enemy.recruit].profile) & 1
            ) << enemy.slot


@rule
def squad_for(state: State, plan: Plan, character: Unit) -> int:
    """CHAR-1: the squad that a character starts in, if any."""
    recruit, roster = plan.recruits[character.recruit], units_of(state, character.side)
    if recruit.joined != NOBODY:
        return roster[recruit.joined].id
    if recruit.joins > 0 and uniform(state.dice) < recruit.joins:
        first = below(state.dice, len(roster))
        for step in range(len(roster)):
            squad = roster[(first + step) % len(roster)]
            if may_join(state, character, squad) and squad.move >= character.move - 1:
                return squad.id
    return NOBODY
