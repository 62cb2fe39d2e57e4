"""Foresight about each order: where it would leave the unit, and the odds there."""

from typing import Annotated

import numpy as np

from dreadfield.engine.analysis.destinations import Lines, place_orders
from dreadfield.engine.analysis.odds import melee_worth, worth
from dreadfield.engine.analysis.place_table import (
    FIRST_OFFER,
    Places,
    add_place,
    begin_places,
    close_places,
    look_at,
    place_at,
    set_place,
)
from dreadfield.engine.analysis.places import (
    NO_SHOT,
    Survey,
    aim_after,
    course_end,
    crate_gap,
    exposed_share,
    fire_dealt,
    fire_taken,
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
from dreadfield.engine.model.state import MAX_OBJECTIVES, MAX_UNITS, Offer, Site, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.geometry import EIGHTH_TURN, length
from dreadfield.engine.rules.core.kinds import points_left
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import enemies_of, headcount, is_revealed, units_of
from dreadfield.engine.rules.flow.victory import contests, models_near, objective_worth
from dreadfield.engine.rules.movement.charge import charge_chances
from dreadfield.engine.rules.movement.orders import is_run
from dreadfield.engine.rules.psychology.panic import near_fleeing_friends
from dreadfield.envs.observation.columns import PROSPECT_WIDTH
from dreadfield.envs.observation.columns.foresight import ACTION_SCALE, Prospect
from dreadfield.envs.observation.unit_features import Ranges
from dreadfield.envs.observation.units import BLOW, FOOT


class Sizing(Record):
    """Working memory: where the orders end, and what does not depend on the order."""

    ranges: Ranges
    survey: Survey
    places: Places
    lines: Lines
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
def _face_enemy(state: State, sizing: Sizing, row: Prospect, unit: Unit, place: int, enemy: Unit) -> None:
    survey, places, melee = sizing.survey, sizing.places, sizing.melee[enemy.slot]
    distance, seen, exposed = places.gap[place], places.seen[place], exposed_share(state, places.cover[place])
    row.enemy_gap = min(row.enemy_gap, distance * FOOT)
    row.shot_later = max(row.shot_later, fire_dealt(state, survey, unit, enemy, distance - survey.stride) * BLOW)
    turns = max(0.0, distance - 0.8 * survey.charge_range) / survey.pace
    row.charge_pull = max(row.charge_pull, melee / (1 + turns + (0.0 if seen else 0.5)))
    fire = fire_taken(state, survey, unit, enemy, distance) * exposed * 0.5 * BLOW
    row.terror = max(row.terror, terror_at(state, survey, unit, place_at(places, place), enemy))
    if not seen:
        row.fire_screened += fire
        return
    row.fire_taken += fire
    if places.ahead[place] < EIGHTH_TURN:
        row.exposed_flank += fire + 0.1
    if not enemy.engaged:
        shot = fire_dealt(state, survey, unit, enemy, distance)
        row.shot = max(row.shot, shot * BLOW)
        row.shot_share = max(row.shot_share, shot / max(1.0, points_left(enemy)))
        row.shot_now = row.shot * (1 - row.silent)
    row.charge_chance = max(row.charge_chance, melee if distance <= survey.charge_range else 0.0)
    if distance <= survey.rivals[enemy.slot].charge_range:
        row.charge_threat += max(0.0, sizing.threat[enemy.slot]) * (0.7 if enemy.ordered else 1.0)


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
def _list_courses(state: State, places: Places, tank: Unit, manoeuvre: int) -> None:
    begin_places(places, tank)
    for course in state.offers[: state.offer_count]:
        at, facing, mined = course_end(state, tank, manoeuvre, course.verb, course.target)
        add_place(places, at, facing, mined)


@rule
def _list_orders(state: State, sizing: Sizing, unit: Unit) -> None:
    place_orders(state, sizing.places, sizing.lines, unit)
    for choice, order in enumerate(state.offers[: state.offer_count]):
        if order.verb == Verb.USE and state.sites[order.target].ground == Ground.BUILDING:
            set_place(sizing.places, FIRST_OFFER + choice, state.sites[order.target].at)
        elif order.verb == Verb.JOIN:
            set_place(sizing.places, FIRST_OFFER + choice, state.units[order.target].at)


@rule
def _describe_order(state: State, sizing: Sizing, row: Prospect, unit: Unit, order: Offer, place: int) -> None:
    verb, at = order.verb, place_at(sizing.places, place)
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
    row.mined, row.cover, row.enemy_gap = sizing.places.mined[place], sizing.places.cover[place] * 0.5, 36 * FOOT
    _face_sites(state, sizing, row, unit, at)


@rule
def fill_prospects(state: State, sizing: Sizing, cells: Floats, start: int) -> None:
    frame = state.frames[state.depth - 1]
    if frame.step != Step.ORDER and frame.step != Step.STEER:
        return
    unit, orders = state.units[frame.unit], min(state.offer_count, (len(cells) - start) // PROSPECT_WIDTH)
    _size_up(state, sizing, unit)
    if frame.step == Step.STEER:
        _list_courses(state, sizing.places, unit, frame.value)
    else:
        _list_orders(state, sizing, unit)
    close_places(state, sizing.places, unit)
    for choice in range(orders):
        row = _prospect_at(cells, start + choice * PROSPECT_WIDTH)
        _describe_order(state, sizing, row, unit, state.offers[choice], FIRST_OFFER + choice)
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            look_at(state, sizing.places, unit, enemy)
            for choice in range(orders):
                row = _prospect_at(cells, start + choice * PROSPECT_WIDTH)
                _face_enemy(state, sizing, row, unit, FIRST_OFFER + choice, enemy)
