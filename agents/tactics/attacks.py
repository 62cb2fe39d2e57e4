"""What a volley or a charge is worth, with the tests of nerve that follow from it."""

from dreadfield.agents.tactics.house_rules import failure_worth, harm_sets_off, moment_worth
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine.analysis.odds import (
    fire_worth,
    fires_fearsome,
    melee_worth,
    worth,
)
from dreadfield.engine.analysis.places import AIM
from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import Ground, Moment, Stat
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.melee import break_chance
from dreadfield.engine.rules.combat.shooting import aim_bonus
from dreadfield.engine.rules.combat.shots import fastest_rate, hit_chance
from dreadfield.engine.rules.combat.small_arms import volley_chance
from dreadfield.engine.rules.core.action_points import charge_range, next_charge_range
from dreadfield.engine.rules.core.modifiers import stop_supposing, suppose_charging
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import (
    among,
    body_of,
    enemies_of,
    gap,
    headcount,
    is_revealed,
    units_of,
    within,
)
from dreadfield.engine.rules.flow.victory import contests, objective_worth
from dreadfield.engine.rules.movement.charge import caught_chance, charge_chances
from dreadfield.engine.rules.psychology.fear import FEAR, TERROR, dread_of, fears_weapons, nerve_chance
from dreadfield.engine.rules.psychology.panic import can_panic, panic_chance


@rule
def ramp(value: float, low: float, high: float) -> float:
    """0 up to `low`, 1 from `high`, and a straight line between."""
    return min(1.0, max(0.0, (value - low) / (high - low)))


@rule
def on_objective(state: State, unit: Unit) -> bool:
    for objective in sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE):
        if contests(state, unit, unit.at, objective.at):
            return True
    return False


@rule
def _objective_at_stake(state: State, unit: Unit) -> float:
    best = 0.0
    for objective in sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE):
        if contests(state, unit, unit.at, objective.at):
            best = max(best, objective_worth(state, objective))
    return best


@rule
def rout_cost(state: State, mind: Mind, unit: Unit) -> float:
    """What a side loses when the unit breaks: its work, its objective, and the friends that may follow it."""
    if mind.supposing:
        return fresh_rout_cost(state, mind, unit)
    if not mind.routs_known[unit.id]:
        mind.routs[unit.id], mind.routs_known[unit.id] = fresh_rout_cost(state, mind, unit), True
    return mind.routs[unit.id]


@rule
def fresh_rout_cost(state: State, mind: Mind, unit: Unit) -> float:
    if unit.is_vehicle:
        return 0.05 * unit.points
    cost = worth(state, unit) * mind.weights.rout * ramp(mind.turns_left, -1.0, 2.0)
    cost -= moment_worth(state, mind, unit, Moment.BROKEN) + failure_worth(state, mind, unit)
    cost += _objective_at_stake(state, unit) * mind.weights.objective
    for friend in units_of(state, unit.side):
        near = within(friend, unit, state.rules.fleeing_friends_range) and friend.id != unit.id and is_revealed(friend)
        if near and mind.turns_left and can_panic(friend) and headcount(state, friend) <= headcount(state, unit):
            cost += mind.weights.cascade * panic_chance(state, friend) * worth(state, friend) * mind.weights.rout
    return cost


@rule
def harm_worth(state: State, mind: Mind, target: Unit, points: float) -> float:
    """Points shot off a target now, and PANIC-6 if they come to a quarter of it."""
    if target.broken:
        return 0.6 * points
    value = points * (mind.stakes + (mind.weights.threat if on_objective(state, target) else 0.0))
    if target.is_vehicle:
        return value * ramp(points * (mind.turns_left + 1) / max(1, target.points), -0.4, 0.8)
    if target.full_models > 1 and can_panic(target) and state.rules.panic_at_shooting and not target.losses_tested:
        share = (points / max(1, target.points) + target.losses[0]) / (headcount(state, target) + target.losses[0])
        tests = ramp(share, 0.3 * state.rules.panic_share, 1.7 * state.rules.panic_share + 0.01)
        if tests > 0:
            value += tests * panic_chance(state, target) * max(0.0, 1 - share) * rout_cost(state, mind, target)
    return value


@rule
def volley_worth(state: State, mind: Mind, unit: Unit, target: Unit) -> float:
    distance = gap(unit, target)
    points = fire_worth(state, unit, target, distance, aim_bonus(state, unit.ap))
    value = harm_worth(state, mind, target, points) + harm_sets_off(state, mind, target, points, unit, False)
    if fears_weapons(state, target) and fires_fearsome(state, unit, target, distance):
        value += 0.8 * (1 - nerve_chance(state, target, Stat.FEAR_TEST)) * rout_cost(state, mind, target)
    return value


@rule
def sniping_worth(state: State, mind: Mind, unit: Unit, tank: Unit) -> float:
    """TANK-3: shooting at the man in the hatch, who is worth his gun for the turns left."""
    gun = state.weapons[unit.gun]
    needed = volley_chance(state, unit, gun, tank, gap(unit, tank), AIM, True)
    chance = hit_chance(state, unit, gun, fastest_rate(gun), needed, 1, tank.id)
    return min(1.0, 0.4 * chance * unit.models) * 0.025 * tank.points * mind.turns_left


@rule
def _breaks(state: State, unit: Unit, margin: float) -> float:
    """MELEE-3: the chance to lose a round that should be lost by this margin, and then to fail the Break test."""
    loses = ramp(margin, -2.5, 3.0)
    return loses * break_chance(state, unit, int(max(1.0, margin + 0.8))) if loses else 0.0


@rare_rule
def _melee_sets_off(state: State, mind: Mind, unit: Unit, enemy: Unit, dealt: float, margin: float) -> float:
    """HOUSE-2: what the triggers that its blows and its victory bring about are worth to `unit`."""
    winning = ramp(margin, -2.5, 3.0) * moment_worth(state, mind, unit, Moment.WON_MELEE, enemy.id)
    return winning + harm_sets_off(state, mind, enemy, dealt, unit, True)


@rule
def fight_worth(state: State, mind: Mind, unit: Unit, enemy: Unit, edge: float) -> float:
    """A round of melee, to `unit`."""
    dealt, lost, margin = melee_worth(state, unit, enemy, edge)
    if enemy.is_vehicle:
        return harm_worth(state, mind, enemy, dealt) + harm_sets_off(state, mind, enemy, dealt, unit, True)
    if enemy.engaged and not among(enemy.contacts, unit):  # Friends already hold its attention.
        dealt, lost, margin = 1.2 * dealt, 0.5 * lost, margin + 2
    value = (dealt - lost) * mind.stakes
    if state.house_rule_count:
        value += _melee_sets_off(state, mind, unit, enemy, dealt, margin)
        value -= _melee_sets_off(state, mind, enemy, unit, lost, -margin)
    theirs, ours = _breaks(state, enemy, margin), _breaks(state, unit, -margin)
    if theirs > 0:
        value += theirs * rout_cost(state, mind, enemy) * (1 - ramp(dealt / max(1.0, worth(state, enemy)), 0.0, 1.0))
    if ours > 0:
        value -= ours * rout_cost(state, mind, unit) * (1 - ramp(lost / max(1.0, worth(state, unit)), 0.0, 1.0))
    return value


@rule
def charge_worth(state: State, mind: Mind, unit: Unit, enemy: Unit, distance: float) -> float:
    """MOVE-2: a charge, through both sides' tests for Fear and Terror, to the first round."""
    if unit.is_vehicle:
        return 0.0
    run_down = caught_chance(state, enemy, next_charge_range(state, unit) - distance) * worth(state, enemy)
    if enemy.broken:
        return run_down * 0.8
    edge, dread = float(state.rules.charge_bonus), dread_of(state, enemy, unit)
    dares, dared = charge_chances(state, unit, enemy)
    flinches = 1 - dared
    flees = dread == TERROR or (dread == FEAR and headcount(state, unit) > headcount(state, enemy))
    mind.supposing = state.house_rule_count > 0 or body_of(state, unit).hidden
    before = suppose_charging(state, unit)
    value = fight_worth(state, mind, unit, enemy, edge + (0.0 if flees else flinches * (enemy.weapon_skill // 2)))
    value += moment_worth(state, mind, unit, Moment.CHARGE, enemy.id)
    stop_supposing(state, unit, before)
    mind.supposing = False
    if flees and not enemy.is_vehicle:
        value += flinches * (run_down + rout_cost(state, mind, enemy) - value)
    if not (enemy.engaged or enemy.is_vehicle):
        value += mind.weights.tie_down * fire_worth(state, enemy, unit, 6.0, AIM)
    if dread_of(state, unit, enemy) == TERROR:
        return dares * value - (1 - dares) * rout_cost(state, mind, unit)
    return dares * value


@rule
def flight_worth(state: State, mind: Mind, unit: Unit, charger: Unit) -> float:
    caught = caught_chance(state, unit, charge_range(state, charger) - gap(unit, charger))
    return -mind.weights.flight * (caught * worth(state, unit) * mind.stakes + rout_cost(state, mind, unit))


@rule
def best_volley(state: State, unit: Unit, reach: float) -> float:
    """The most points that it could shoot off any enemy this turn, were the enemy in sight."""
    best = 0.0
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            best = max(best, fire_worth(state, unit, enemy, max(0.0, gap(unit, enemy) - reach), AIM))
    return best
