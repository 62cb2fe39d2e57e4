"""What it is worth to a unit to end its move in a place."""

from dreadfield.agents.tactics.attacks import TYPICAL_AIM, charge_worth, harm_worth, ramp, rout_cost
from dreadfield.agents.tactics.mind import BAND, BANDS, Foe, Mind
from dreadfield.engine.analysis.odds import fire_worth, worth
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import Ground
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.shooting import gun_range
from dreadfield.engine.rules.combat.shots import cover_modifier
from dreadfield.engine.rules.core.action_points import next_charge_range
from dreadfield.engine.rules.core.geometry import bearing, distance_to_box, dot, length
from dreadfield.engine.rules.core.modifiers import move
from dreadfield.engine.rules.core.terrain import cover_at, in_sight, sites_of
from dreadfield.engine.rules.core.units import enemies_of, gap, has_footprint, headcount, is_revealed, units_of
from dreadfield.engine.rules.psychology.fear import TERROR, dread_chance, dread_of
from dreadfield.engine.rules.psychology.panic import can_panic, panic_chance

NO_SHOT = -99
_UNKNOWN = -1.0
_TO_HIT = 55.0
"""A typical number to hit, against which aim and cover are reckoned."""
_HORIZON = 3.0


@rule
def _shelter(state: State, cover: int) -> float:
    return max(0.2, 1 + cover_modifier(state, cover) / _TO_HIT)


@rule
def size_up(state: State, mind: Mind, unit: Unit) -> None:
    """Work out once what does not depend on where the unit goes."""
    mind.pace = max(0.5, move(state, unit) * state.rules.run_moves)
    mind.reach = 48.0 if unit.is_vehicle else max(0.0, gun_range(state, unit))
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            foe, distance = mind.foes[enemy.slot], gap(unit, enemy)
            for band in range(BANDS):
                foe.our_fire[band] = foe.their_fire[band] = _UNKNOWN
            foe.charge_range = next_charge_range(state, enemy)
            foe.best_fire = _our_fire(state, mind, foe, unit, enemy, 0.74 * mind.reach)
            foe.our_charge = foe.their_charge = foe.terror = 0.0
            if mind.turns_left and not enemy.broken:
                foe.our_charge = max(0.0, charge_worth(state, mind, unit, enemy, 0.75 * mind.pace))
            if distance < foe.charge_range + mind.pace and not (enemy.broken or enemy.engaged):
                foe.their_charge = max(0.0, charge_worth(state, mind, enemy, unit, 0.75 * foe.charge_range))
            if mind.turns_left and dread_of(state, unit, enemy) == TERROR:
                foe.terror = (1 - dread_chance(state, unit, enemy)) * rout_cost(state, mind, unit)
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        mind.claims[number] = _claim(state, mind, unit, objective.at)


@rule
def _presence(state: State, mind: Mind, unit: Unit, objective: Point) -> float:
    """Its models at an objective, and a share of them if it could soon be there."""
    beyond = length(unit.at - objective) - unit.radius - state.rules.objective_range
    if beyond <= 1e-6:
        return float(headcount(state, unit))
    return headcount(state, unit) * mind.weights.rivals_nearby * (1 - ramp(beyond, 0.0, 3 * unit.move + 1))


@rule
def _claim(state: State, mind: Mind, unit: Unit, objective: Point) -> float:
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
    return state.rules.objective_worth * (with_it / (abs(with_it) + doubt) - without / (abs(without) + doubt))


@rule
def _our_fire(state: State, mind: Mind, foe: Foe, unit: Unit, enemy: Unit, distance: float) -> float:
    band = min(BANDS - 1, int(distance / BAND))
    if foe.our_fire[band] == _UNKNOWN:
        points = fire_worth(state, unit, enemy, (band + 1) * BAND, TYPICAL_AIM)
        foe.our_fire[band] = harm_worth(state, mind, enemy, points) if points > 0 else 0.0
    return foe.our_fire[band]


@rule
def _their_fire(state: State, mind: Mind, foe: Foe, unit: Unit, enemy: Unit, distance: float) -> float:
    """As it would be in the open."""
    band = min(BANDS - 1, int(distance / BAND))
    if foe.their_fire[band] == _UNKNOWN:
        points = fire_worth(state, enemy, unit, (band + 1) * BAND, TYPICAL_AIM) / _shelter(state, unit.cover)
        foe.their_fire[band] = points * mind.stakes
    return foe.their_fire[band]


@rule
def _turns_of_use(mind: Mind, inches_short: float) -> float:
    """The later turns in which the unit could be at work, if it first has so far to go."""
    waiting = max(0.0, inches_short) / mind.pace
    return max(0.0, min(mind.turns_left - waiting, _HORIZON / (1 + waiting / _HORIZON)))


@rule
def exposure(state: State, mind: Mind, unit: Unit) -> float:
    """The fire that it stands to take where it is."""
    fire = 0.0
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy) and not (enemy.broken or enemy.engaged) and in_sight(state, unit.at, enemy.at):
            fire += _their_fire(state, mind, mind.foes[enemy.slot], unit, enemy, gap(unit, enemy))
    return fire * _shelter(state, unit.cover) * mind.weights.exposure


@rule
def _fighting(state: State, mind: Mind, unit: Unit, at: Point, facing: Point, aim: int, cover: int) -> float:
    weights = mind.weights
    shot = prospect = fire = peril = 0.0
    for enemy in enemies_of(state, unit):
        if not is_revealed(enemy):
            continue
        foe, distance = mind.foes[enemy.slot], max(0.0, length(enemy.at - at) - unit.radius - enemy.radius)
        seen = in_sight(state, at, enemy.at)
        ahead = dot(facing, bearing(at, enemy.at)) if unit.is_vehicle else 1.0
        if seen and not enemy.engaged and distance <= mind.reach:
            bears = 1.0 if ahead > 0.7 else 1 - weights.turret_on_target
            shot = max(shot, bears * _our_fire(state, mind, foe, unit, enemy, distance))
        detour = 0.0 if seen else 0.5 * mind.pace
        shooting = foe.best_fire * weights.future_fire * _turns_of_use(mind, distance - 0.6 * mind.reach + detour)
        charging = foe.our_charge * weights.future_charge * _turns_of_use(mind, distance - 0.8 * mind.pace + detour)
        prospect = max(prospect, shooting, charging)
        if not (enemy.broken or enemy.engaged):
            theirs = _their_fire(state, mind, foe, unit, enemy, max(0.0, distance - (0.0 if enemy.ordered else 2.0)))
            flank = 1.0 if ahead > 0.7 else 1 + weights.front_armour * (1.0 if ahead > -0.7 else 2.0)
            fire += theirs * flank * (1.0 if seen else weights.unseen_exposure)
            if distance <= foe.charge_range and (mind.turns_left or not enemy.ordered):
                peril += (
                    weights.being_charged * foe.their_charge * (1.0 if seen else 0.3) * (0.7 if enemy.ordered else 1.0)
                )
        if distance <= state.rules.terror_range:
            peril += weights.terror * foe.terror
    now = 0.0 if aim == NO_SHOT else shot * (1 + (aim - TYPICAL_AIM) / _TO_HIT)
    return now + prospect - min(fire * _shelter(state, cover) * weights.exposure, worth(state, unit)) - peril


@rule
def scoring_worth(state: State, mind: Mind, unit: Unit, at: Point) -> float:
    weights, best = mind.weights, 0.0
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        beyond = length(at - objective.at) - unit.radius - state.rules.objective_range
        turns = weights.future_objective * _turns_of_use(mind, beyond + (0.0 if beyond <= 0 else 1.0))
        best = max(best, mind.claims[number] * (turns + (weights.objective if beyond <= 0 and state.turn > 1 else 0.0)))
    for crate in sites_of(state, Ground.CRATE, Ground.CRATE):
        if not (crate.looted or unit.is_vehicle) and mind.turns_left:
            odds = 1.0 * crate.prize if crate.known[unit.side] else 0.5
            beyond = max(0.0, distance_to_box(at, crate.at, crate.half) - unit.radius - state.rules.crate_range)
            best += (
                weights.crate
                * odds
                * state.rules.prize_worth
                * (1.0 if beyond == 0 else 0.6 * (1 - ramp(beyond, 0.0, 2 * mind.pace)))
            )
    return best


@rule
def _contagion(state: State, mind: Mind, unit: Unit, at: Point) -> float:
    """PANIC-1: the cost of standing beside friends that flee."""
    for friend in units_of(state, unit.side):
        if friend.broken and has_footprint(friend) and mind.turns_left and can_panic(unit):
            near = length(friend.at - at) - friend.radius - unit.radius <= state.rules.fleeing_friends_range
            if near and headcount(state, friend) >= headcount(state, unit):
                return mind.weights.cascade * panic_chance(state, unit) * mind.weights.rout * worth(state, unit)
    return 0.0


@rule
def place_worth(state: State, mind: Mind, unit: Unit, at: Point, facing: Point, aim: int) -> float:
    """`size_up` must have been called. `aim` is its bonus to hit from there this turn, or NO_SHOT."""
    cover = cover_at(state, at)
    comfort = mind.weights.cover * cover * unit.points * unit.models * min(1, mind.turns_left)
    fighting = _fighting(state, mind, unit, at, facing, aim, cover)
    return fighting + scoring_worth(state, mind, unit, at) + comfort - _contagion(state, mind, unit, at)
