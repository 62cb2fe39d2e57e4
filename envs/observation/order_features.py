"""Foresight about each order: where it would leave the unit, and the odds there."""

from typing import Annotated

import numpy as np

from dreadfield.engine.analysis.odds import melee_worth, worth
from dreadfield.engine.analysis.places import (
    NO_SHOT,
    Survey,
    aim_after,
    contact_point,
    course_end,
    crate_gap,
    destination,
    exposed_share,
    fire_dealt,
    fire_taken,
    gap_from,
    objective_gap,
    pace,
    prize_chance,
    take_survey,
    terror_at,
)
from dreadfield.engine.jit.compiler import Floats, rule
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import Length, Point, Record
from dreadfield.engine.model.enums import Ground, Step
from dreadfield.engine.model.state import MAX_OBJECTIVES, MAX_UNITS, Frame, Offer, Site, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.geometry import EIGHTH_TURN, bearing, dot, length
from dreadfield.engine.rules.core.kinds import points_left
from dreadfield.engine.rules.core.terrain import cover_at, in_sight, sites_of
from dreadfield.engine.rules.core.units import enemies_of, headcount, is_revealed, units_of
from dreadfield.engine.rules.flow.victory import contests, models_near, objective_worth
from dreadfield.engine.rules.movement.charge import charge_chances
from dreadfield.engine.rules.movement.orders import is_move, is_run
from dreadfield.engine.rules.psychology.panic import near_fleeing_friends
from dreadfield.envs.observation.columns import PROSPECT_WIDTH
from dreadfield.envs.observation.columns.foresight import ACTION_SCALE, Prospect
from dreadfield.envs.observation.units import BLOW, FOOT


class Sizing(Record):
    """Working memory: what does not depend on the order."""

    survey: Survey
    melee: Annotated[list[float], Length(MAX_UNITS)]
    threat: Annotated[list[float], Length(MAX_UNITS)]
    swings: Annotated[list[float], Length(MAX_OBJECTIVES)]
    claims: Annotated[list[float], Length(MAX_OBJECTIVES)]


_prospect_at = overlay_of(Prospect)


@rule
def _size_up(state: State, sizing: Sizing, unit: Unit) -> None:
    take_survey(state, sizing.survey, unit)
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            dealt, taken, margin = melee_worth(state, unit, enemy, 0.0)
            net = dealt - taken + 4 * margin
            gain = charge_chances(state, unit, enemy)[0] * (0.5 * worth(state, enemy) if enemy.broken else net + 8)
            threat = charge_chances(state, enemy, unit)[0] * (8 - net)
            sizing.melee[enemy.slot] = 0.0 if unit.is_vehicle else gain * BLOW
            sizing.threat[enemy.slot] = 0.0 if enemy.is_vehicle or enemy.broken or enemy.engaged else threat * BLOW
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        models, scale = headcount(state, unit), objective_worth(state, objective) / 40
        lead = models_near(state, unit.side, objective.at) - models_near(state, 1 - unit.side, objective.at)
        lead -= models if contests(state, unit, unit.at, objective.at) and not unit.hidden else 0
        sizing.swings[number] = scale * (np.sign(lead + models) - np.sign(lead))
        coming = lead + _coming(state, unit, unit.side, objective) - _coming(state, unit, 1 - unit.side, objective)
        sizing.claims[number] = scale * ((coming + models) / (abs(coming + models) + 2) - coming / (abs(coming) + 2))


@rule
def _coming(state: State, unit: Unit, side: int, objective: Site) -> float:
    """Half of the models that are within a run of an objective, and fewer from farther off."""
    models = 0.0
    for other in units_of(state, side):
        if is_revealed(other) and other.id != unit.id and not other.broken:
            beyond = objective_gap(state, other, other.at, objective)
            if beyond > 0:
                models += headcount(state, other) * max(0.0, 0.75 - beyond / (2 * pace(state, other) + 1))
    return models


@rule
def _face_enemies(state: State, sizing: Sizing, row: Prospect, unit: Unit, at: Point, facing: Point) -> None:
    survey, nearest, cover = sizing.survey, 36.0, cover_at(state, at)
    row.cover, exposed = cover * 0.5, exposed_share(state, cover)
    for enemy in enemies_of(state, unit):
        if not is_revealed(enemy):
            continue
        distance, seen = gap_from(unit, at, enemy), in_sight(state, at, enemy.at)
        nearest, melee = min(nearest, distance), sizing.melee[enemy.slot]
        row.shot_later = max(row.shot_later, fire_dealt(state, survey, unit, enemy, distance - survey.stride) * BLOW)
        turns = max(0.0, distance - 0.8 * survey.charge_range) / survey.pace
        row.charge_pull = max(row.charge_pull, melee / (1 + turns + (0.0 if seen else 0.5)))
        fire = fire_taken(state, survey, unit, enemy, distance) * exposed * 0.5 * BLOW
        row.terror = max(row.terror, terror_at(state, survey, unit, at, enemy))
        if not seen:
            row.fire_screened += fire
            continue
        row.fire_taken += fire
        if unit.is_vehicle and dot(facing, bearing(at, enemy.at)) < EIGHTH_TURN:
            row.exposed_flank += fire + 0.1
        if not enemy.engaged:
            shot = fire_dealt(state, survey, unit, enemy, distance)
            row.shot = max(row.shot, shot * BLOW)
            row.shot_share = max(row.shot_share, shot / max(1.0, points_left(enemy)))
        row.charge_chance = max(row.charge_chance, melee if distance <= survey.charge_range else 0.0)
        if distance <= survey.rivals[enemy.slot].charge_range:
            row.charge_threat += max(0.0, sizing.threat[enemy.slot]) * (0.7 if enemy.ordered else 1.0)
    row.enemy_gap, row.shot_now = nearest * FOOT, row.shot * (1 - row.silent)


@rule
def _face_sites(state: State, sizing: Sizing, row: Prospect, unit: Unit, at: Point) -> None:
    inches = sizing.survey.pace
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        beyond = objective_gap(state, unit, at, objective)
        row.claim_pull = max(row.claim_pull, 2 * sizing.claims[number] / (1 + beyond / (2 * inches)))
        if beyond == 0:
            row.swing, row.claim = row.swing + sizing.swings[number], row.claim + sizing.claims[number]
    for crate in sites_of(state, Ground.CRATE, Ground.CRATE):
        prize, beyond = prize_chance(crate, unit.side) * state.rules.prize_worth / 40, crate_gap(state, unit, at, crate)
        row.crate_pull += prize * (1.0 if beyond == 0 else max(0.0, 0.6 - 0.3 * beyond / inches))


@rule
def _outcome(state: State, frame: Frame, unit: Unit, order: Offer) -> tuple[Point, Point, bool]:
    """Where the unit ends, how it faces, and whether known mines stop it."""
    verb = order.verb
    if verb == Verb.CHARGE or (frame.step == Step.STEER and frame.value == Verb.RAM):
        enemy = state.units[order.target]
        return contact_point(unit, enemy), bearing(unit.at, enemy.at), False
    if frame.step == Step.STEER:
        return course_end(state, unit, frame.value, verb, order.target)
    if is_move(verb):
        at, mined = destination(state, unit, order)
        return at, unit.facing, mined
    if verb == Verb.USE and state.sites[order.target].ground == Ground.BUILDING:
        return state.sites[order.target].at, unit.facing, False
    return state.units[order.target].at if verb == Verb.JOIN else unit.at, unit.facing, False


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
        spent = 0 if verb == Verb.HOLD else state.rules.move_cost
        busy = (
            is_run(verb)
            or verb == Verb.CHARGE
            or verb == Verb.OVERWATCH
            or verb == Verb.HIDE
            or (verb == Verb.USE and at == unit.at)
        )
        row.silent = not unit.is_vehicle and (busy or aim_after(state, unit, spent) == NO_SHOT)
        row.gone, row.fleeing_friends = length(at - unit.at) * FOOT, near_fleeing_friends(state, unit, at)
        _face_enemies(state, sizing, row, unit, at, facing)
        _face_sites(state, sizing, row, unit, at)
