"""What it is worth to a unit to end its move in a place."""

from dreadfield.agents.tactics.attacks import charge_worth, harm_worth, ramp, rout_cost
from dreadfield.agents.tactics.house_rules import surroundings_worth
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine.analysis.odds import mobile_share, worth
from dreadfield.engine.analysis.places import (
    AIM,
    BANDS,
    NO_SHOT,
    TO_HIT,
    UNKNOWN,
    band_of,
    crate_gap,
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
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import Ground, Moment
from dreadfield.engine.model.state import Site, State, Unit
from dreadfield.engine.rules.combat.small_arms import gun_range, must_stand_to_fire
from dreadfield.engine.rules.core.geometry import EIGHTH_TURN, bearing, dot
from dreadfield.engine.rules.core.kinds import points_left
from dreadfield.engine.rules.core.terrain import cover_at, in_sight, sites_of
from dreadfield.engine.rules.core.units import enemies_of, gap, has_footprint, headcount, is_revealed, units_of
from dreadfield.engine.rules.flow.victory import objective_worth, objectives_count
from dreadfield.engine.rules.house.moments import is_awaited
from dreadfield.engine.rules.psychology.panic import near_fleeing_friends, panic_chance

_HORIZON = 3.0


@rule
def size_up(state: State, mind: Mind, unit: Unit) -> None:
    """Work out once what does not depend on where the unit goes."""
    survey, terrible = mind.survey, False
    encumbered = must_stand_to_fire(state, unit)
    take_survey(state, survey, unit)
    mind.reach = 48.0 if unit.is_vehicle else max(0.0, gun_range(state, unit))
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            foe, rival = mind.foes[enemy.slot], survey.rivals[enemy.slot]
            for band in range(BANDS):
                foe.our_fire[band] = UNKNOWN
            foe.best_fire = _our_fire(state, mind, unit, enemy, 0.74 * mind.reach)
            distance = min(gap(unit, enemy), mind.reach)
            foe.mobile_fire = mobile_share(state, unit, enemy, distance) if encumbered else 1.0
            foe.our_charge = foe.their_charge = 0.0
            if mind.turns_left and not enemy.broken and survey.charge_range > 0:
                foe.our_charge = max(0.0, charge_worth(state, mind, unit, enemy, 0.75 * survey.charge_range))
            if gap(unit, enemy) < rival.charge_range + survey.pace and not (enemy.broken or enemy.engaged):
                foe.their_charge = max(0.0, charge_worth(state, mind, enemy, unit, 0.75 * rival.charge_range))
            terrible |= rival.terror > 0
    mind.rout_cost = rout_cost(state, mind, unit) if terrible and mind.turns_left else 0.0
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        mind.claims[number] = _claim(state, mind, unit, objective)


@rule
def _presence(state: State, mind: Mind, unit: Unit, objective: Site) -> float:
    """Its models at an objective, and a share of them if it could soon be there."""
    beyond = objective_gap(state, unit, unit.at, objective)
    if beyond == 0:
        return float(headcount(state, unit))
    return headcount(state, unit) * mind.weights.rivals_nearby * (1 - ramp(beyond, 0.0, 1.5 * pace(state, unit) + 1))


@rule
def _claim(state: State, mind: Mind, unit: Unit, objective: Site) -> float:
    """CORE-10: the points a turn that the unit's models would swing at an objective."""
    friends = rivals = 0.0
    for friend in units_of(state, unit.side):
        if has_footprint(friend) and friend.id != unit.id and not friend.broken:
            friends += _presence(state, mind, friend, objective) * (1.0 if friend.ordered or friend.engaged else 0.6)
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy) and not enemy.broken:
            rivals += _presence(state, mind, enemy, objective)
    doubt, without = 0.7 + 0.25 * rivals, friends - rivals
    with_it = without + headcount(state, unit)
    return objective_worth(state, objective) * (with_it / (abs(with_it) + doubt) - without / (abs(without) + doubt))


@rule
def _our_fire(state: State, mind: Mind, unit: Unit, enemy: Unit, distance: float) -> float:
    foe, band = mind.foes[enemy.slot], band_of(distance)
    if foe.our_fire[band] == UNKNOWN:
        points = fire_dealt(state, mind.survey, unit, enemy, distance)
        foe.our_fire[band] = harm_worth(state, mind, enemy, points) if points > 0 else 0.0
    return foe.our_fire[band]


@rule
def _turns_of_use(mind: Mind, inches_short: float) -> float:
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


@rule
def _fighting(state: State, mind: Mind, unit: Unit, at: Point, facing: Point, aim: int, cover: int) -> float:
    weights, survey = mind.weights, mind.survey
    shot = prospect = fire = peril = 0.0
    for enemy in enemies_of(state, unit):
        if not is_revealed(enemy):
            continue
        foe, distance = mind.foes[enemy.slot], gap_from(unit, at, enemy)
        seen = in_sight(state, at, enemy.at)
        ahead = dot(facing, bearing(at, enemy.at)) if unit.is_vehicle else 1.0
        if seen and not enemy.engaged and distance <= mind.reach:
            bears = 1.0 if ahead >= EIGHTH_TURN else 1 - weights.turret_on_target
            bears *= 1.0 if at == unit.at else foe.mobile_fire
            shot = max(shot, bears * _our_fire(state, mind, unit, enemy, distance))
        detour = 0.0 if seen else 0.5 * survey.pace
        shooting = foe.best_fire * weights.future_fire * _turns_of_use(mind, distance - 0.6 * mind.reach + detour)
        short = distance - 0.8 * survey.charge_range + detour
        charging = foe.our_charge * weights.future_charge * _turns_of_use(mind, short)
        prospect = max(prospect, shooting, charging)
        if not (enemy.broken or enemy.engaged):
            theirs = fire_taken(state, survey, unit, enemy, distance - (0.0 if enemy.ordered else 2.0))
            flank = 1.0 if ahead >= EIGHTH_TURN else 1 + weights.front_armour * (1.0 if ahead >= -EIGHTH_TURN else 2.0)
            fire += theirs * flank * (1.0 if seen else weights.unseen_exposure)
            if distance <= survey.rivals[enemy.slot].charge_range and (mind.turns_left or not enemy.ordered):
                peril += (
                    weights.being_charged * foe.their_charge * (1.0 if seen else 0.3) * (0.7 if enemy.ordered else 1.0)
                )
        peril += weights.terror * mind.rout_cost * terror_at(state, survey, unit, at, enemy)
    now = 0.0 if aim == NO_SHOT else shot * (1 + (aim - AIM) / TO_HIT)
    fire *= exposed_share(state, cover) * mind.stakes * weights.exposure
    return now + prospect - min(fire, worth(state, unit)) - peril


@rule
def scoring_worth(state: State, mind: Mind, unit: Unit, at: Point) -> float:
    weights, best = mind.weights, 0.0
    waiting = max(0, state.mission.score_from - state.turn - 1) * mind.survey.pace  # As if it were so much farther.
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        beyond = objective_gap(state, unit, at, objective)
        turns = weights.future_objective * _turns_of_use(mind, max(waiting, beyond + (0.0 if beyond == 0 else 1.0)))
        now = weights.objective if beyond == 0 and objectives_count(state) else 0.0
        best = max(best, mind.claims[number] * (turns + now))
    for crate in sites_of(state, Ground.CRATE, Ground.CRATE):
        if not (crate.looted or unit.is_vehicle) and mind.turns_left:
            beyond = crate_gap(state, unit, at, crate)
            soon = 1.0 if beyond == 0 else 0.6 * (1 - ramp(beyond, 0.0, 2 * mind.survey.pace))
            best += weights.crate * prize_chance(crate, unit.side) * state.rules.prize_worth * soon
    return best


@rule
def _contagion(state: State, mind: Mind, unit: Unit, at: Point) -> float:
    """PANIC-1: the cost of standing beside friends that flee."""
    if mind.turns_left and near_fleeing_friends(state, unit, at):
        return mind.weights.cascade * panic_chance(state, unit) * mind.weights.rout * worth(state, unit)
    return 0.0


@rule
def place_worth(state: State, mind: Mind, unit: Unit, at: Point, facing: Point, aim: int) -> float:
    """`size_up` must have been called. `aim` is its bonus to hit from there this turn, or NO_SHOT."""
    cover = cover_at(state, at)
    comfort = mind.weights.cover * cover * points_left(unit) * min(1, mind.turns_left)
    fighting = _fighting(state, mind, unit, at, facing, aim, cover)
    if mind.turns_left and is_awaited(state, Moment.TURN_START):
        fighting += surroundings_worth(state, mind, unit, at)
    return fighting + scoring_worth(state, mind, unit, at) + comfort - _contagion(state, mind, unit, at)
