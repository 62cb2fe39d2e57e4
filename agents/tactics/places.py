"""What it is worth to a unit to end its move in each of the places that it might go to.

The work goes enemy by enemy, and for each through all the places. One that is too far off to matter is passed over.
"""

from dreadfield.agents.tactics.attacks import ramp, rout_cost
from dreadfield.agents.tactics.auras import weigh_auras
from dreadfield.agents.tactics.mind import Mind
from dreadfield.agents.tactics.sizing import best_fire, mobile_fire, our_charge, our_fire, their_charge
from dreadfield.engine.analysis.odds import worth
from dreadfield.engine.analysis.place_table import close_places, gap_bounds, look_at, place_at
from dreadfield.engine.analysis.places import (
    AIM,
    NO_SHOT,
    TO_HIT,
    crate_gap,
    dealt_steps,
    exposed_share,
    fire_taken,
    next_step,
    objective_gap,
    prize_chance,
    taken_steps,
    terror_at,
)
from dreadfield.engine.jit.compiler import rule, wide_rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import Ground, Moment
from dreadfield.engine.model.state import Site, State, Unit
from dreadfield.engine.rules.core.geometry import EIGHTH_TURN
from dreadfield.engine.rules.core.kinds import points_left
from dreadfield.engine.rules.core.terrain import in_sight, sites_of
from dreadfield.engine.rules.core.units import enemies_of, gap, has_footprint, is_revealed, units_of
from dreadfield.engine.rules.flow.victory import objectives_count
from dreadfield.engine.rules.house.moments import is_awaited
from dreadfield.engine.rules.psychology.panic import near_fleeing_friends, panic_chance

_HORIZON = 3.0
_DETOUR = 0.5
"""The turns that it takes to get an enemy into sight."""
_CLOSING = 2.0
"""The inches by which an enemy that has yet to move is taken to be nearer."""


@rule
def turns_of_use(mind: Mind, inches_short: float) -> float:
    """The later turns in which the unit could be at work, if it first has so far to go."""
    waiting = max(0.0, inches_short) / mind.survey.pace
    return max(0.0, min(mind.turns_left - waiting, _HORIZON / (1 + waiting / _HORIZON)))


@rule
def exposure(state: State, mind: Mind, unit: Unit) -> float:
    """The fire that it stands to take where it is."""
    fire = 0.0
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy) and in_sight(state, unit.at, enemy.at):
            fire += fire_taken(state, mind.survey, unit, enemy, gap(unit, enemy))
    return fire * exposed_share(state, unit.cover) * mind.stakes * mind.weights.exposure


@wide_rule
def _weigh_shot(mind: Mind, start: Point, shot: float, mobile: float, nearest: float, beyond: float) -> None:
    """A volley that is worth so much at these gaps."""
    places, reach, aside = mind.places, mind.reach, 1 - mind.weights.turret_on_target
    for place in range(places.count):
        gap, stays = places.gap[place], (places.x[place] == start.real) & (places.y[place] == start.imag)
        bears = (1.0 if places.ahead[place] >= EIGHTH_TURN else aside) * (1.0 if stays else mobile)
        possible = (places.seen[place] != 0) & (nearest <= gap) & (gap < beyond) & (gap <= reach)
        mind.shot[place] = max(mind.shot[place], bears * shot if possible else 0.0)


@rule
def _weigh_shots(state: State, mind: Mind, unit: Unit, enemy: Unit, nearest: float, farthest: float) -> None:
    while nearest <= min(farthest, mind.reach):
        beyond = next_step(dealt_steps(state, mind.survey, unit, enemy), nearest)
        shot = our_fire(state, mind, unit, enemy, nearest)
        if shot:
            look_at(state, mind.places, unit, enemy)
            _weigh_shot(mind, unit.at, shot, mobile_fire(state, mind, unit, enemy), nearest, beyond)
        nearest = beyond


@wide_rule
def _weigh_approach(mind: Mind, a_turn: float, reach: float) -> None:
    places, detour = mind.places, _DETOUR * mind.survey.pace
    for place in range(places.count):
        short = places.gap[place] - reach + (0.0 if places.seen[place] else detour)
        mind.prospect[place] = max(mind.prospect[place], a_turn * turns_of_use(mind, short))


@rule
def _weigh_prospect(state: State, mind: Mind, unit: Unit, enemy: Unit, a_turn: float, reach: float) -> None:
    """An attack that is worth so much a turn once the enemy is in reach, unless every place has a better one."""
    nearest, farthest = gap_bounds(mind.places, unit, enemy)
    if a_turn * turns_of_use(mind, nearest - reach) > mind.least_prospect:
        look_at(state, mind.places, unit, enemy)
        _weigh_approach(mind, a_turn, reach)
        least = a_turn * turns_of_use(mind, farthest - reach + _DETOUR * mind.survey.pace)
        mind.least_prospect = max(mind.least_prospect, least)


@wide_rule
def _weigh_volley(mind: Mind, volley: float, closing: float, nearest: float, beyond: float) -> None:
    """An enemy's, which is worth so much at these gaps."""
    places, weak_side, unseen = mind.places, mind.weights.front_armour, mind.weights.unseen_exposure
    for place in range(places.count):
        gap, ahead = max(0.0, places.gap[place] - closing), places.ahead[place]
        flank = 1.0 if ahead >= EIGHTH_TURN else 1 + weak_side * (1.0 if ahead >= -EIGHTH_TURN else 2.0)
        fire = volley * flank * (1.0 if places.seen[place] else unseen)
        mind.fire[place] += fire if (nearest <= gap) & (gap < beyond) else 0.0


@rule
def _weigh_fire(state: State, mind: Mind, unit: Unit, enemy: Unit, nearest: float, farthest: float) -> None:
    closing = 0.0 if enemy.ordered else _CLOSING
    nearest, farthest = max(0.0, nearest - closing), max(0.0, farthest - closing)
    while nearest <= farthest:
        beyond = next_step(taken_steps(state, mind.survey, unit, enemy), nearest)
        volley = fire_taken(state, mind.survey, unit, enemy, nearest)
        if volley:
            look_at(state, mind.places, unit, enemy)
            _weigh_volley(mind, volley, closing, nearest, beyond)
        nearest = beyond


@wide_rule
def _weigh_charge(mind: Mind, cost: float, reach: float, eagerness: float) -> None:
    places = mind.places
    for place in range(places.count):
        peril = cost * (1.0 if places.seen[place] else 0.3) * eagerness
        mind.peril[place] += peril if places.gap[place] <= reach else 0.0


@rule
def _weigh_terror(state: State, mind: Mind, unit: Unit, enemy: Unit) -> None:
    cost = mind.weights.terror * rout_cost(state, mind, unit)
    for place in range(mind.places.count):
        mind.peril[place] += cost * terror_at(state, mind.survey, unit, place_at(mind.places, place), enemy)


@rule
def _weigh_enemy(state: State, mind: Mind, unit: Unit, enemy: Unit) -> None:
    weights, rival = mind.weights, mind.survey.rivals[enemy.slot]
    nearest, farthest = gap_bounds(mind.places, unit, enemy)
    if not enemy.engaged:
        _weigh_shots(state, mind, unit, enemy, nearest, farthest)
    reach = 0.6 * mind.reach
    if turns_of_use(mind, nearest - reach):
        _weigh_prospect(state, mind, unit, enemy, best_fire(state, mind, unit, enemy) * weights.future_fire, reach)
    reach = 0.8 * mind.survey.charge_range
    if turns_of_use(mind, nearest - reach):
        _weigh_prospect(state, mind, unit, enemy, our_charge(state, mind, unit, enemy) * weights.future_charge, reach)
    if not (enemy.broken or enemy.engaged):
        _weigh_fire(state, mind, unit, enemy, nearest, farthest)
        if nearest <= rival.charge_range and (mind.turns_left or not enemy.ordered):
            cost = weights.being_charged * their_charge(state, mind, unit, enemy)
            look_at(state, mind.places, unit, enemy)
            _weigh_charge(mind, cost, rival.charge_range, 0.7 if enemy.ordered else 1.0)
    if rival.terror > 0 and mind.turns_left and nearest <= state.rules.terror_range + 1:
        _weigh_terror(state, mind, unit, enemy)


@wide_rule
def _weigh_objective(state: State, mind: Mind, unit: Unit, objective: Site, claim: float) -> None:
    waiting = max(0, state.mission.score_from - state.turn - 1) * mind.survey.pace  # As if it were so much farther.
    now, later = mind.weights.objective if objectives_count(state) else 0.0, mind.weights.future_objective
    for place in range(mind.places.count):
        beyond = objective_gap(state, unit, place_at(mind.places, place), objective)
        turns = later * turns_of_use(mind, max(waiting, beyond + (0.0 if beyond == 0 else 1.0)))
        mind.scoring[place] = max(mind.scoring[place], claim * (turns + (now if beyond == 0 else 0.0)))


@wide_rule
def _weigh_crate(state: State, mind: Mind, unit: Unit, crate: Site) -> None:
    prize, far = mind.weights.crate * prize_chance(crate, unit.side) * state.rules.prize_worth, 2 * mind.survey.pace
    for place in range(mind.places.count):
        beyond = crate_gap(state, unit, place_at(mind.places, place), crate)
        mind.scoring[place] += prize * (1.0 if beyond == 0 else 0.6 * (1 - ramp(beyond, 0.0, far)))


@rule
def _contagion(state: State, mind: Mind, unit: Unit) -> float:
    """PANIC-1: the cost of standing beside friends that flee; 0 if none do."""
    for friend in units_of(state, unit.side):
        if friend.broken and has_footprint(friend) and mind.turns_left:
            return mind.weights.cascade * panic_chance(state, unit) * mind.weights.rout * worth(state, unit)
    return 0.0


@rule
def weigh_places(state: State, mind: Mind, unit: Unit) -> None:
    """Fill the columns for those in `mind.places`. `size_up` must have been called."""
    close_places(state, mind.places, unit)
    for place in range(mind.places.count):
        mind.shot[place] = mind.prospect[place] = mind.fire[place] = mind.peril[place] = 0.0
        mind.auras[place] = mind.scoring[place] = 0.0
    mind.least_prospect, mind.contagion = 0.0, _contagion(state, mind, unit)
    mind.own_points, mind.own_worth = points_left(unit), worth(state, unit)
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            _weigh_enemy(state, mind, unit, enemy)
    if mind.turns_left and is_awaited(state, Moment.TURN_START):
        weigh_auras(state, mind, unit)
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        _weigh_objective(state, mind, unit, objective, mind.claims[number].worth)
    for crate in sites_of(state, Ground.CRATE, Ground.CRATE):
        if not (crate.looted or unit.is_vehicle) and mind.turns_left:
            _weigh_crate(state, mind, unit, crate)


@rule
def place_worth(state: State, mind: Mind, unit: Unit, place: int, aim: int) -> float:
    """`weigh_places` must have been called. `aim` is its bonus to hit from there this turn, or NO_SHOT."""
    weights, at, cover = mind.weights, place_at(mind.places, place), mind.places.cover[place]
    now = 0.0 if aim == NO_SHOT else mind.shot[place] * (1 + (aim - AIM) / TO_HIT)
    fire = mind.fire[place] * (exposed_share(state, cover) * mind.stakes * weights.exposure)
    fighting = now + mind.prospect[place] - min(fire, mind.own_worth) - mind.peril[place] + mind.auras[place]
    comfort = weights.cover * cover * mind.own_points * min(1, mind.turns_left)
    contagion = mind.contagion if mind.contagion and near_fleeing_friends(state, unit, at) else 0.0
    return fighting + mind.scoring[place] + comfort - contagion
