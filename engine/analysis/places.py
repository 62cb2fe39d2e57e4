"""The facts about a place that a unit might move to. What they are worth is left to each bot and agent."""

import math
from typing import Annotated

from dreadfield.engine.analysis.odds import fire_worth
from dreadfield.engine.jit.bits import highest_bit, lowest_bit
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Flags, Length, Point, Record
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Ground, Role, Stat
from dreadfield.engine.model.state import MAX_UNITS, Kind, Offer, Site, State, Unit, Weapon
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.shooting import aim_bonus
from dreadfield.engine.rules.combat.shots import cover_modifier, weapon_range
from dreadfield.engine.rules.core.action_points import later_charge_range, next_charge_range
from dreadfield.engine.rules.core.geometry import HAIR, bearing, distance_to_box, dot, length, scaled
from dreadfield.engine.rules.core.kinds import kind_at, kind_count
from dreadfield.engine.rules.core.modifiers import bonus, move
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import enemies_of, is_revealed, party
from dreadfield.engine.rules.movement.mines import mines_below, next_minefield
from dreadfield.engine.rules.movement.movement import plan_move
from dreadfield.engine.rules.movement.orders import move_ordered
from dreadfield.engine.rules.movement.pathfinding import along, last_room
from dreadfield.engine.rules.psychology.fear import TERROR, dread_chance, dread_of, in_terror_range
from dreadfield.engine.rules.vehicles.driver import pace_of, plan_course
from dreadfield.engine.rules.vehicles.driving import tactical_speed
from dreadfield.engine.rules.vehicles.guns import weapon_of

AIM = 10
"""The aim assumed for an estimate of fire: that of a regular who has moved."""
TO_HIT = 55.0
"""A typical number to hit, against which aim and cover are reckoned."""
NO_SHOT = -99
BAND, BANDS = 3.0, 14
"""Firepower is worked out once for each band of so many inches."""
Bands = Annotated[int, Flags(BANDS)]
UNKNOWN = -1.0
_FLOOR_IT_DEGREES = 2
"""How well a driver is expected to do."""


class Rival(Record):
    """One enemy, as the unit to move sees it."""

    fire_dealt: Annotated[list[float], Length(BANDS)]
    fire_taken: Annotated[list[float], Length(BANDS)]
    dealt_steps: Bands
    taken_steps: Bands
    """The bands in which the fire is not as in the one before; none until they are asked for."""
    charge_range: float
    terror: float
    """The chance to fail the Terror test that it calls for; 0 if none."""


class Survey(Record):
    """Working memory for one decision: what does not depend on where the unit goes."""

    stride: float
    pace: float
    charge_range: float
    """The unit's own, next turn."""
    rivals: Annotated[list[Rival], Length(MAX_UNITS)]


@rule
def stride(state: State, unit: Unit) -> float:
    """The inches of one Move, or one Tactical Speed."""
    return tactical_speed(state, unit) if unit.is_vehicle else move(state, unit)


@rule
def pace(state: State, unit: Unit) -> float:
    """The inches that it covers in an ordinary turn of hurrying: a run, if it has the action points for one."""
    if unit.is_vehicle:
        return stride(state, unit) * pace_of(Verb.DRIVE_FAR)
    rules, points = state.rules, unit.action_points + bonus(state, unit, Stat.ACTION_POINTS)
    moves = rules.run_moves if points >= rules.run_cost else 1.0 if points >= rules.move_cost else 0.0
    return stride(state, unit) * moves


@rule
def aim_after(state: State, unit: Unit, spent: int) -> int:
    """SHOOT-1: its bonus to hit this turn once it has spent so many action points, or NO_SHOT."""
    left = unit.ap - spent
    return aim_bonus(state, left) if left >= state.rules.shoot_cost and not unit.has_fired else NO_SHOT


@rule
def destination(state: State, unit: Unit, order: Offer) -> tuple[Point, bool]:
    """Where a move would end as far as the side knows, and whether that is in mines."""
    goal, inches = move_ordered(state, unit, order.verb, order.target, move(state, unit))
    return route_end(state, unit, plan_move(state, unit, goal, inches))


@rule
def route_end(state: State, unit: Unit, way: float) -> tuple[Point, bool]:
    """The same for a move so far along the route that has been planned."""
    mines = next_minefield(state, unit, False)[0]
    gone = last_room(state, unit, min(way, mines), False)
    at = along(state.route, gone)[0] if gone > 0 else unit.at
    return at, mines < way or mines_below(state, unit, at, False) != NOWHERE


@rule
def course_end(state: State, tank: Unit, manoeuvre: int, course: int, target: int) -> tuple[Point, Point, bool]:
    """Where a manoeuvre would end, how the vehicle would face, and whether known mines lie on the way."""
    if manoeuvre == Verb.RAM:
        return contact_point(tank, state.units[target]), bearing(tank.at, state.units[target].at), False
    inches = pace_of(manoeuvre) * tactical_speed(state, tank)
    if manoeuvre == Verb.FLOOR_IT:
        inches += _FLOOR_IT_DEGREES * state.rules.floor_it_metres / state.rules.metres_per_inch
    plan_course(state, tank, manoeuvre, course, target, inches)
    at, heading, _ = along(state.route, min(inches, state.route.length))
    facing = tank.facing if course == Verb.REVERSE or state.route.length < 0.01 else heading
    return at, facing, next_minefield(state, tank, False)[0] < inches or mines_below(state, tank, at, False) != NOWHERE


@rule
def contact_point(unit: Unit, enemy: Unit) -> Point:
    """Where a straight charge or ram would leave it."""
    return enemy.at + scaled(bearing(enemy.at, unit.at), enemy.radius + unit.radius)


@rule
def gap_from(unit: Unit, at: Point, other: Unit) -> float:
    return max(0.0, length(other.at - at) - unit.radius - other.radius)


@rule
def _beyond(distance: float, reach: float) -> float:
    return distance - reach if distance > reach + HAIR else 0.0


@rule
def objective_gap(state: State, unit: Unit, at: Point, objective: Site) -> float:
    """CORE-10: how much farther it must go from there to contest an objective; 0 if it does."""
    return _beyond(length(at - objective.at), unit.radius + state.rules.objective_range)


@rule
def nearest_objective_gap(state: State, at: Point, radius: float) -> float:
    """At most 36", which it also is if there are none."""
    squared = math.inf
    for objective in sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE):
        squared = min(squared, dot(objective.at - at, objective.at - at))
    return min(36.0, _beyond(math.sqrt(squared), radius + state.rules.objective_range))


@rule
def crate_gap(state: State, unit: Unit, at: Point, crate: Site) -> float:
    """SITE-3: how much farther it must go from there to open a crate; 0 if it can."""
    return _beyond(distance_to_box(at, crate.at, crate.half), unit.radius + state.rules.crate_range)


@rule
def prize_chance(crate: Site, side: int) -> float:
    return 1.0 * crate.prize if crate.known[side] else 0.5


@rule
def exposed_share(state: State, cover: int) -> float:
    """About how much of the fire that it would take in the open a unit takes in such cover."""
    return max(0.2, 1 + cover_modifier(state, cover) / TO_HIT)


@rule
def take_survey(state: State, survey: Survey, unit: Unit) -> None:
    survey.stride, survey.pace = stride(state, unit), max(0.5, pace(state, unit))
    survey.charge_range = 0.0 if unit.is_vehicle else later_charge_range(state, unit)
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            rival = survey.rivals[enemy.slot]
            for band in range(BANDS):
                rival.fire_dealt[band] = rival.fire_taken[band] = UNKNOWN
            rival.dealt_steps = rival.taken_steps = 0
            rival.charge_range = 0.0 if enemy.is_vehicle else next_charge_range(state, enemy)
            rival.terror = 1 - dread_chance(state, unit, enemy) if dread_of(state, unit, enemy) == TERROR else 0.0


@rule
def band_of(distance: float) -> int:
    return min(BANDS - 1, int(max(0.0, distance) / BAND))


@rule
def _gun_steps(state: State, wielder: Kind, weapon: Weapon, foe: int) -> int:
    """SHOOT-2: a gun's fire changes past half its range and past the whole. A Spray's changes all the way."""
    reach = weapon_range(state, wielder, weapon, foe) + HAIR
    if reach < 0:
        return 0
    beyond = 1 << band_of(reach)
    return 2 * beyond - 1 if weapon.spray else beyond | 1 << band_of(reach / 2)


@rule
def _fire_steps(state: State, unit: Unit, target: Unit) -> int:
    steps, weapons = 1, state.weapons
    for role in range(Role.DRIVER if unit.is_vehicle else 0):
        steps |= _gun_steps(state, unit, weapon_of(state, unit, role), NOBODY)
    for member in party(state, unit):
        if member.host == unit.id:
            steps |= _gun_steps(state, member, weapons[member.special_gun], target.id)
            for number in range(kind_count(member)):
                kind = kind_at(member, number)
                steps |= _gun_steps(state, kind, weapons[kind.gun], target.id)
                steps |= _gun_steps(state, kind, weapons[kind.second_gun], target.id)
    return steps


@rule
def dealt_steps(state: State, survey: Survey, unit: Unit, enemy: Unit) -> int:
    rival = survey.rivals[enemy.slot]
    if not rival.dealt_steps:
        rival.dealt_steps = _fire_steps(state, unit, enemy)
    return rival.dealt_steps


@rule
def taken_steps(state: State, survey: Survey, unit: Unit, enemy: Unit) -> int:
    rival = survey.rivals[enemy.slot]
    if not rival.taken_steps:
        rival.taken_steps = _fire_steps(state, enemy, unit)
    return rival.taken_steps


@rule
def last_step(steps: int, distance: float) -> int:
    """The first of the bands in which the fire is just as at this distance."""
    return highest_bit(steps & ((2 << band_of(distance)) - 1))


@rule
def next_step(steps: int, distance: float) -> float:
    """The least distance beyond this one at which the fire may be different."""
    later = steps & -(2 << band_of(distance))
    return lowest_bit(later) * BAND if later else math.inf


@rule
def fire_dealt(state: State, survey: Survey, unit: Unit, enemy: Unit, distance: float) -> float:
    """The points that it should shoot off an enemy from so far away, sight aside."""
    rival, band = survey.rivals[enemy.slot], band_of(distance)
    if rival.fire_dealt[band] == UNKNOWN:
        step = last_step(dealt_steps(state, survey, unit, enemy), distance)
        if rival.fire_dealt[step] == UNKNOWN:
            rival.fire_dealt[step] = fire_worth(state, unit, enemy, (band + 1) * BAND, AIM)
        rival.fire_dealt[band] = rival.fire_dealt[step]
    return rival.fire_dealt[band]


@rule
def fire_taken(state: State, survey: Survey, unit: Unit, enemy: Unit, distance: float) -> float:
    """The points that the enemy should shoot off it in the open. One that is Broken or in melee shoots none."""
    if enemy.broken or enemy.engaged:
        return 0.0
    rival, band = survey.rivals[enemy.slot], band_of(distance)
    if rival.fire_taken[band] == UNKNOWN:
        step = last_step(taken_steps(state, survey, unit, enemy), distance)
        if rival.fire_taken[step] == UNKNOWN:
            aim = AIM - cover_modifier(state, unit.cover)
            rival.fire_taken[step] = fire_worth(state, enemy, unit, (band + 1) * BAND, aim)
        rival.fire_taken[band] = rival.fire_taken[step]
    return rival.fire_taken[band]


@rule
def terror_at(state: State, survey: Survey, unit: Unit, at: Point, enemy: Unit) -> float:
    """TERROR-3: the chance to fail a test for this enemy, on starting a turn there."""
    fails = survey.rivals[enemy.slot].terror
    return fails if fails > 0 and in_terror_range(state, unit, at, enemy) else 0.0
