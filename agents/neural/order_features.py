"""What an agent works out about each order: where it would leave the unit, and the odds there.

Units are as in envs/observation/columns.py.
"""

from typing import Annotated

import numpy as np

from dreadfield.agents.tactics.orders import destination
from dreadfield.engine.analysis.odds import fire_worth, melee_worth, worth
from dreadfield.engine.jit.compiler import Floats, rule
from dreadfield.engine.jit.overlay import Column, overlay_of
from dreadfield.engine.jit.records import Length, Point, Record
from dreadfield.engine.model.enums import Ground, Step
from dreadfield.engine.model.state import MAX_OBJECTIVES, MAX_UNITS, Frame, Offer, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.action_points import next_charge_range
from dreadfield.engine.rules.core.geometry import bearing, distance_to_box, dot, length, scaled
from dreadfield.engine.rules.core.terrain import cover_at, in_sight, sites_of
from dreadfield.engine.rules.core.units import enemies_of, gap, has_footprint, headcount, is_revealed, units_of
from dreadfield.engine.rules.flow.victory import contests, models_near
from dreadfield.engine.rules.movement.charge import charge_chances
from dreadfield.engine.rules.movement.orders import is_move, is_run
from dreadfield.engine.rules.movement.pathfinding import along
from dreadfield.engine.rules.psychology.fear import TERROR, dread_chance, dread_of
from dreadfield.engine.rules.vehicles.driver import pace_of, plan_course
from dreadfield.engine.rules.vehicles.driving import tactical_speed
from dreadfield.envs.observation.columns import column_names
from dreadfield.envs.observation.units import AIM, BLOW, FOOT

ACTION_SCALE = 256
_BAND, _BANDS = 3.0, 14


class Prospect(Record):
    """One legal order, or one course for a vehicle."""

    action: Column
    """Its index plus one, in 256ths; 0 in a row that is not used."""
    stays: Column
    silent: Column
    """The unit will not shoot this turn."""
    charges: Column
    gone: Column
    cover: Column
    mined: Column
    shot: Column
    """The best volley from there at an enemy in sight."""
    shot_now: Column
    """The same, if it may shoot this turn."""
    shot_share: Column
    """The greatest share of an enemy that a volley would take."""
    shot_later: Column
    """The best volley after one more Move, sight aside."""
    fire_taken: Column
    fire_screened: Column
    """The fire of the enemies that would not see it."""
    exposed_flank: Column
    """The fire taken from outside its front arc."""
    charge_threat: Column
    """What an enemy in charge range would gain from a round of melee."""
    charge_chance: Column
    """What it would gain itself, among those it could charge from there."""
    charge_pull: Column
    """The same among all enemies, fading with the turns to reach them."""
    terror: Column
    """The chance to fail a Terror test there."""
    enemy_gap: Column
    fleeing_friends: Column
    swing: Column
    """The points a turn, in forties, that its models would swing at an objective there."""
    claim: Column
    """The same, reckoning that nearby units may yet arrive."""
    claim_pull: Column
    """The same among all objectives, fading with the turns to reach them."""
    crate_pull: Column


class Sizing(Record):
    """Working memory: what does not depend on the order."""

    dealt: Annotated[list[float], Length(MAX_UNITS * _BANDS)]
    taken: Annotated[list[float], Length(MAX_UNITS * _BANDS)]
    melee: Annotated[list[float], Length(MAX_UNITS)]
    threat: Annotated[list[float], Length(MAX_UNITS)]
    terror: Annotated[list[float], Length(MAX_UNITS)]
    charge_range: Annotated[list[float], Length(MAX_UNITS)]
    swings: Annotated[list[float], Length(MAX_OBJECTIVES)]
    claims: Annotated[list[float], Length(MAX_OBJECTIVES)]


PROSPECT_COLUMNS = tuple(column_names(Prospect))
PROSPECT_WIDTH = len(PROSPECT_COLUMNS)
_prospect_at = overlay_of(Prospect)


@rule
def _size_up(state: State, sizing: Sizing, unit: Unit) -> None:
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            for band in range(enemy.slot * _BANDS, (enemy.slot + 1) * _BANDS):
                sizing.dealt[band] = sizing.taken[band] = -1.0
            dealt, taken, margin = melee_worth(state, unit, enemy, 0.0)
            net, dares, dared = (
                dealt - taken + 4 * margin,
                charge_chances(state, unit, enemy)[0],
                charge_chances(state, enemy, unit)[0],
            )
            sizing.charge_range[enemy.slot] = next_charge_range(state, enemy)
            sizing.melee[enemy.slot] = (
                0.0 if unit.is_vehicle else dares * (0.5 * worth(state, enemy) if enemy.broken else net + 8) * BLOW
            )
            sizing.threat[enemy.slot] = (
                0.0 if enemy.is_vehicle or enemy.broken or enemy.engaged else dared * (8 - net) * BLOW
            )
            sizing.terror[enemy.slot] = (
                1 - dread_chance(state, unit, enemy) if dread_of(state, unit, enemy) == TERROR else 0.0
            )
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        models, scale = headcount(state, unit), state.rules.objective_worth / 40
        lead = models_near(state, unit.side, objective.at) - models_near(state, 1 - unit.side, objective.at)
        lead -= models if contests(state, unit, unit.at, objective.at) and not unit.hidden else 0
        sizing.swings[number] = scale * (np.sign(lead + models) - np.sign(lead))
        coming = (
            lead + _coming(state, unit, unit.side, objective.at) - _coming(state, unit, 1 - unit.side, objective.at)
        )
        sizing.claims[number] = scale * ((coming + models) / (abs(coming + models) + 2) - coming / (abs(coming) + 2))


@rule
def _coming(state: State, unit: Unit, side: int, objective: Point) -> float:
    """Half of the models that are within a run of an objective, and fewer from farther off."""
    models = 0.0
    for other in units_of(state, side):
        beyond = length(other.at - objective) - other.radius - state.rules.objective_range
        if is_revealed(other) and other.id != unit.id and not other.broken and beyond > 1e-6:
            models += headcount(state, other) * max(0.0, 0.75 - beyond / (4 * other.move + 1))
    return models


@rule
def _dealt(state: State, sizing: Sizing, unit: Unit, enemy: Unit, distance: float) -> float:
    band = min(_BANDS - 1, int(max(0.0, distance) / _BAND))
    if sizing.dealt[enemy.slot * _BANDS + band] < 0:
        sizing.dealt[enemy.slot * _BANDS + band] = fire_worth(state, unit, enemy, (band + 1) * _BAND, AIM) * BLOW
    return sizing.dealt[enemy.slot * _BANDS + band]


@rule
def _taken(state: State, sizing: Sizing, unit: Unit, enemy: Unit, distance: float) -> float:
    """As it would be in the open."""
    band = min(_BANDS - 1, int(distance / _BAND))
    if sizing.taken[enemy.slot * _BANDS + band] < 0:
        sizing.taken[enemy.slot * _BANDS + band] = (
            fire_worth(state, enemy, unit, (band + 1) * _BAND, AIM + 10 * unit.cover) * BLOW
        )
    return sizing.taken[enemy.slot * _BANDS + band]


@rule
def _face_enemies(state: State, sizing: Sizing, row: Prospect, unit: Unit, at: Point, facing: Point) -> None:
    pace, nearest, shelter = max(1.0, unit.move * state.rules.run_moves), 36.0, 1 - 0.36 * row.cover
    for enemy in enemies_of(state, unit):
        if not is_revealed(enemy):
            continue
        distance, seen = max(0.0, length(enemy.at - at) - unit.radius - enemy.radius), in_sight(state, at, enemy.at)
        nearest, melee = min(nearest, distance), sizing.melee[enemy.slot]
        row.shot_later = max(row.shot_later, _dealt(state, sizing, unit, enemy, distance - unit.move))
        row.charge_pull = max(row.charge_pull, melee / (1 + max(0.0, distance / pace - 0.8) + (0.0 if seen else 0.5)))
        fire = 0.0 if enemy.broken or enemy.engaged else _taken(state, sizing, unit, enemy, distance) * shelter * 0.5
        row.terror = max(row.terror, sizing.terror[enemy.slot] if distance <= state.rules.terror_range else 0.0)
        if not seen:
            row.fire_screened += fire
            continue
        row.fire_taken += fire
        if unit.is_vehicle and dot(facing, bearing(at, enemy.at)) < 0.7:
            row.exposed_flank += fire + 0.1
        if not enemy.engaged:
            shot = _dealt(state, sizing, unit, enemy, distance)
            row.shot, row.shot_share = (
                max(row.shot, shot),
                max(row.shot_share, shot / (BLOW * max(1, enemy.points * enemy.models))),
            )
        row.charge_chance = max(row.charge_chance, melee if distance <= pace else 0.0)
        if distance <= sizing.charge_range[enemy.slot]:
            row.charge_threat += max(0.0, sizing.threat[enemy.slot]) * (0.7 if enemy.ordered else 1.0)
    row.enemy_gap, row.shot_now = nearest * FOOT, row.shot * (1 - row.silent)


@rule
def _survey(state: State, sizing: Sizing, row: Prospect, unit: Unit, at: Point) -> None:
    pace = max(1.0, unit.move * state.rules.run_moves)
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        beyond = length(at - objective.at) - unit.radius - state.rules.objective_range
        row.claim_pull = max(row.claim_pull, 2 * sizing.claims[number] / (1 + max(0.0, beyond) / (2 * pace)))
        if beyond <= 1e-6:
            row.swing, row.claim = row.swing + sizing.swings[number], row.claim + sizing.claims[number]
    for crate in sites_of(state, Ground.CRATE, Ground.CRATE):
        odds = 1.0 * crate.prize if crate.known[unit.side] else 0.5
        beyond = distance_to_box(at, crate.at, crate.half) - unit.radius - state.rules.crate_range
        row.crate_pull += (
            odds * state.rules.prize_worth / 40 * (1.0 if beyond <= 0 else max(0.0, 0.6 - 0.3 * beyond / pace))
        )
    for friend in units_of(state, unit.side):
        if friend.broken and has_footprint(friend):
            near = length(friend.at - at) - friend.radius - unit.radius <= state.rules.fleeing_friends_range
            row.fleeing_friends += near and headcount(state, friend) >= headcount(state, unit)


@rule
def _outcome(state: State, frame: Frame, unit: Unit, order: Offer) -> tuple[Point, Point, bool]:
    """Where the unit ends, how it faces, and whether known mines stop it."""
    verb = order.verb
    if verb == Verb.CHARGE or (frame.step == Step.STEER and frame.value == Verb.RAM):
        enemy = state.units[order.target]
        return unit.at + scaled(bearing(unit.at, enemy.at), gap(unit, enemy)), bearing(unit.at, enemy.at), False
    if frame.step == Step.STEER:
        inches = pace_of(frame.value) * tactical_speed(state, unit) + (5.0 if frame.value == Verb.FLOOR_IT else 0.0)
        plan_course(state, unit, frame.value, verb, order.target, inches)
        at, heading, _ = along(state.route, min(inches, state.route.length))
        return at, unit.facing if verb == Verb.REVERSE or at == unit.at else heading, False
    if is_move(verb):
        at, mined = destination(state, unit, order)
        return at, unit.facing, mined
    enters = verb == Verb.USE and state.sites[order.target].ground == Ground.BUILDING
    return (
        state.sites[order.target].at if enters else state.units[order.target].at if verb == Verb.JOIN else unit.at,
        unit.facing,
        False,
    )


@rule
def fill_prospects(state: State, sizing: Sizing, cells: Floats, start: int) -> None:
    frame = state.frames[state.depth - 1]
    if frame.step != Step.ORDER and frame.step != Step.STEER:
        return
    unit = state.units[frame.unit]
    _size_up(state, sizing, unit)
    for order in state.offers[: min(state.offer_count, (len(cells) - start) // PROSPECT_WIDTH)]:
        row, start, verb = _prospect_at(cells, start), start + PROSPECT_WIDTH, order.verb
        at, facing, row.mined = _outcome(state, frame, unit, order)
        row.action, row.stays, row.charges = (order.index + 1) / ACTION_SCALE, verb == Verb.HOLD, verb == Verb.CHARGE
        spent = state.rules.shoot_cost + (0 if verb == Verb.HOLD else state.rules.move_cost)
        busy = (
            is_run(verb)
            or verb == Verb.CHARGE
            or verb == Verb.OVERWATCH
            or verb == Verb.HIDE
            or (verb == Verb.USE and at == unit.at)
        )
        row.silent = not unit.is_vehicle and (busy or unit.ap < spent or unit.has_fired)
        row.gone, row.cover = length(at - unit.at) * FOOT, cover_at(state, at) * 0.5
        _face_enemies(state, sizing, row, unit, at, facing)
        _survey(state, sizing, row, unit, at)
