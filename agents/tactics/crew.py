"""Judging what each member of a crew does."""

from collections.abc import Callable

from dreadfield.agents.tactics.attacks import harm_worth, ramp
from dreadfield.agents.tactics.driving import manoeuvre_worth, standing_worth
from dreadfield.agents.tactics.mind import NEVER, Mind
from dreadfield.engine.analysis.odds import worth
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.dispatch import dispatch
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import Rate, Role, Shell
from dreadfield.engine.model.state import Offer, State, Unit, Weapon
from dreadfield.engine.model.verb_rows import FULL
from dreadfield.engine.model.verbs import CREW_ACTIONS, FIRINGS, LOADINGS, MANOEUVRES, Verb
from dreadfield.engine.rules.combat.estimates import model_wounds, shot_worth
from dreadfield.engine.rules.combat.shots import can_target, fastest_rate
from dreadfield.engine.rules.core.geometry import EIGHTH_TURN, bearing, dot, turned_toward
from dreadfield.engine.rules.core.units import all_units, enemies_of, gap, has_footprint, is_revealed, within
from dreadfield.engine.rules.movement.movement import compass
from dreadfield.engine.rules.psychology.fear import dread_caused
from dreadfield.engine.rules.vehicles.gunners import RATE_OF, SHELL_OF
from dreadfield.engine.rules.vehicles.guns import can_lay_on, gun_chance, rounds_ready, turret_bearing, weapon_of

_GUN_A_TURN = 8.0
"""The points that a working gun is worth."""


@rule
def _round_worth(state: State, mind: Mind, tank: Unit, weapon: Weapon, rate: Rate, chance: int, target: Unit) -> float:
    """A blast also falls on whoever stands beside the target, friend or foe."""
    value = harm_worth(state, mind, target, shot_worth(state, tank, weapon, rate, chance, target, gap(tank, target)))
    for other in all_units(state):
        if (
            weapon.blast > 0
            and other.id != target.id
            and (is_revealed(other) or (has_footprint(other) and other.side == tank.side))
        ):
            covered = 1 - ramp(gap(other, target) + target.radius, weapon.blast - 2 * other.radius, weapon.blast)
            if covered > 0:
                points = covered * shot_worth(state, tank, weapon, rate, chance, other, 0.0) * mind.stakes
                value += -points if other.side == tank.side else points
    return value


@rule
def gun_worth(state: State, mind: Mind, tank: Unit, role: int, rate: Rate, target: Unit) -> float:
    chance = gun_chance(state, tank, role, rate, target, False)
    return _round_worth(state, mind, tank, weapon_of(state, tank, role), rate, chance, target)


@rule
def _best_shot(state: State, mind: Mind, tank: Unit, role: int, rate: Rate) -> float:
    best = 0.0
    for enemy in enemies_of(state, tank):
        if role != Role.DRIVER and rounds_ready(state, tank, role) and can_lay_on(state, tank, role, enemy):
            best = max(best, gun_worth(state, mind, tank, role, rate, enemy))
    return best


@rule
def _shell_worth(state: State, tank: Unit, shell: int) -> float:
    """GUN-7: a shell takes turns to load, so it is judged against every known enemy, in sight or not."""
    best, weapon = 0.0, state.weapons[tank.vehicle.shells[shell]]
    for enemy in enemies_of(state, tank):
        if is_revealed(enemy):
            best = max(best, shot_worth(state, tank, weapon, Rate.SINGLE, 70, enemy, 0.0))
    return best


@rule
def turret_worth(state: State, mind: Mind, tank: Unit, line: Point) -> float:
    """The best shot that the cannon would have along this bearing."""
    best = 0.0
    for enemy in enemies_of(state, tank):
        if is_revealed(enemy):
            ahead = dot(line, bearing(tank.at, enemy.at))
            if ahead >= EIGHTH_TURN and can_target(state, tank, enemy, 999.0):
                best = max(best, gun_worth(state, mind, tank, Role.GUNNER, Rate.SINGLE, enemy) + ahead)
    return best


@rule
def traverse_worth(state: State, mind: Mind, tank: Unit, action: int, choice: Offer) -> float:
    line = (
        compass(tank.side, choice.target)
        if choice.verb == Verb.MOVE
        else bearing(tank.at, state.units[choice.target].at)
    )
    return turret_worth(
        state, mind, tank, turned_toward(turret_bearing(tank), line) if action == Verb.TRAVERSE else line
    )


@rule
def _turning_gain(state: State, mind: Mind, tank: Unit, action: int) -> float:
    best = 0.0
    for enemy in enemies_of(state, tank):
        if is_revealed(enemy):
            line = bearing(tank.at, enemy.at)
            best = max(
                best,
                turret_worth(
                    state, mind, tank, turned_toward(turret_bearing(tank), line) if action == Verb.TRAVERSE else line
                ),
            )
    return best


@rule
def _lookout_worth(state: State, tank: Unit, vehicles: bool) -> float:
    gain = 0.0
    for enemy in enemies_of(state, tank):
        if enemy.hidden and has_footprint(enemy) and enemy.is_vehicle == vehicles:
            gain += 0.06 * worth(state, enemy)
    return gain


@rule
def _later(mind: Mind) -> int:
    """1 if there is a turn to come."""
    return min(1, mind.turns_left)


@rule
def _firing_worth(state: State, mind: Mind, tank: Unit, role: int, now: float, verb: int) -> float:
    saved = 0.25 * _shell_worth(state, tank, tank.vehicle.shell) * _later(mind) if role == Role.GUNNER else 0.0
    return _best_shot(state, mind, tank, role, RATE_OF[verb]) - saved - 0.01


@rule
def _ranging_worth(state: State, mind: Mind, tank: Unit, role: int, shot: float) -> float:
    """Find the range, aim and fire, in that order."""
    crewman = tank.vehicle.crew[role]
    return 1.25 * shot if crewman.halves == FULL and not crewman.knows_range and not crewman.aim else NEVER


@rule
def _aim_worth(state: State, mind: Mind, tank: Unit, role: int, shot: float) -> float:
    crewman = tank.vehicle.crew[role]
    return -0.1 if crewman.aim else 1.15 * shot if crewman.halves == FULL else 0.1 * _later(mind)


@rule
def _long_aim_worth(state: State, mind: Mind, tank: Unit, role: int) -> float:
    """With nothing to shoot at, hold an aim for next turn."""
    return 0.2 * _later(mind) if tank.vehicle.crew[role].aim < FULL else -0.1


@rule
def _sights_worth(state: State, mind: Mind, tank: Unit) -> float:
    return 0.5 * (_lookout_worth(state, tank, False) + _lookout_worth(state, tank, True)) * _later(mind)


@rule
def _turning_worth(state: State, mind: Mind, tank: Unit, role: int, now: float, verb: int) -> float:
    if tank.vehicle.loading or tank.vehicle.shell == Shell.NONE:
        return -1.0
    in_time = 0.6 if verb == Verb.TRAVERSE and tank.vehicle.crew[role].halves == FULL else 0.3 * _later(mind)
    gain = _turning_gain(state, mind, tank, verb)
    return in_time * gain - 0.3 * turret_worth(state, mind, tank, turret_bearing(tank)) - 1


@rule
def _loading_worth(state: State, mind: Mind, tank: Unit, role: int, now: float, verb: int) -> float:
    if SHELL_OF[verb] == Shell.NONE:
        return -1.0
    in_time = mind.turns_left >= state.rules.loading_turns and tank.vehicle.crew[Role.GUNNER].wounds > 0
    return in_time * _shell_worth(state, tank, SHELL_OF[verb]) * mind.stakes / state.rules.loading_turns


@rule
def _fire_fighting_worth(state: State, mind: Mind, tank: Unit) -> float:
    return 0.1 * tank.points * ramp(5.5 * mind.turns_left / model_wounds(tank), 0.0, 1.0)


@rule
def _unjamming_worth(state: State, mind: Mind) -> float:
    return _GUN_A_TURN * mind.turns_left


@rule
def _reloading_worth(state: State, mind: Mind, tank: Unit, role: int) -> float:
    return _GUN_A_TURN * mind.turns_left if tank.vehicle.guns[role].rounds == 0 else -1.0


@rule
def _repair_worth(state: State, mind: Mind, tank: Unit, role: int, now: float, verb: int) -> float:
    return (0.7 if verb == Verb.REPAIR_MOTIVE else 2.0) * mind.turns_left


@rule
def _spotting_worth(state: State, mind: Mind, tank: Unit, role: int, now: float, verb: int) -> float:
    return _lookout_worth(state, tank, verb == Verb.SPOT_VEHICLES) * (0.6 if verb == Verb.SPOT_AMBUSH else 1.0)


@rule
def _mine_hunting_worth(state: State) -> float:
    return 1.0 if state.turn <= 2 else -1.0


@rule
def _vox_worth(state: State, mind: Mind, tank: Unit) -> float:
    for enemy in enemies_of(state, tank):
        if is_revealed(enemy) and dread_caused(state, enemy) and within(tank, enemy, 24.0):
            return 2.0 * _later(mind)
    return 0.3 * _later(mind)


@rule
def _inspiring_worth(state: State, mind: Mind, tank: Unit) -> float:
    return 2.5 + (2.0 if tank.vehicle.vox else 0.0)


@rule
def _tapping_worth() -> float:
    return 0.5


_WORTHS: dict[Verb, Callable[..., float]] = {
    Verb.INSPIRE: _inspiring_worth,
    Verb.OPEN_VOX: _vox_worth,
    Verb.TAP_COMMS: _tapping_worth,
    Verb.SPOT_VEHICLES: _spotting_worth,
    Verb.SPOT_AMBUSH: _spotting_worth,
    Verb.SPOT_MINES: _mine_hunting_worth,
    **dict.fromkeys(MANOEUVRES, manoeuvre_worth),
    Verb.AIM: _aim_worth,
    Verb.AIM_LONG: _long_aim_worth,
    **dict.fromkeys(FIRINGS, _firing_worth),
    Verb.FIND_RANGE: _ranging_worth,
    Verb.SCAN_SIGHTS: _sights_worth,
    Verb.TRAVERSE: _turning_worth,
    Verb.CHECK_SIX: _turning_worth,
    **dict.fromkeys(LOADINGS, _loading_worth),
    Verb.RELOAD: _reloading_worth,
    Verb.CLEAR_JAM: _unjamming_worth,
    Verb.FIGHT_FIRE: _fire_fighting_worth,
    Verb.REPAIR_MOTIVE: _repair_worth,
    Verb.REPAIR_TURRET: _repair_worth,
    Verb.REPAIR_WEAPON: _repair_worth,
}


@dispatch(_WORTHS, CREW_ACTIONS)
def _action_worth(state: State, mind: Mind, tank: Unit, role: int, now: float, verb: int) -> float:
    """`now` is what the man has without it: the driver the worth of his place, and the others their best shot."""
    raise NotImplementedError


@rule
def judge_crew(state: State, mind: Mind, tank: Unit, role: int) -> None:
    if role == Role.DRIVER:
        now = standing_worth(state, mind, tank)
    else:
        now = _best_shot(state, mind, tank, role, fastest_rate(weapon_of(state, tank, role)))
    for choice in range(state.offer_count):
        verb = state.offers[choice].verb
        mind.marks[choice] = 0.0 if verb == Verb.HOLD else _action_worth(state, mind, tank, role, now, verb)
