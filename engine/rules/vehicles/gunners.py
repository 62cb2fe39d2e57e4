"""GUN-1 and GUN-3 to GUN-8: aiming, ranging, traversing and loading."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Critical, Role, Shell, Step
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verb_rows import FULL, HALF
from dreadfield.engine.model.verbs import FIRINGS, LOADINGS, Verb
from dreadfield.engine.rules.combat.shots import rate_of_fire
from dreadfield.engine.rules.core.geometry import bearing, turned_toward
from dreadfield.engine.rules.core.log import count, log_event, log_remark
from dreadfield.engine.rules.core.ranks import ranked_side
from dreadfield.engine.rules.core.stack import offer_compass, offer_unit, push
from dreadfield.engine.rules.core.terrain import nearest_seen_enemy
from dreadfield.engine.rules.core.units import enemies_of, is_revealed
from dreadfield.engine.rules.movement.movement import compass
from dreadfield.engine.rules.vehicles.commander import any_hidden, look, try_to_spot
from dreadfield.engine.rules.vehicles.crew import Duty, halves_for, mishap, skill_test
from dreadfield.engine.rules.vehicles.guns import (
    bears_on,
    can_lay_on,
    mans_a_gun,
    rounds_ready,
    turret_bearing,
    weapon_of,
)

IS_FIRING = Verb.marking(FIRINGS)
RATE_OF = Verb.column({verb: firing.rate for verb, firing in FIRINGS.items()})
SHELL_OF = Verb.column({verb: loading.shell for verb, loading in LOADINGS.items()})


@rule
def _has_a_gun(state: State, tank: Unit, role: int) -> bool:
    return mans_a_gun(tank, role)


@rule
def _take_aim(state: State, tank: Unit, role: int, verb: int) -> None:
    """GUN-1: a bonus for each half action spent."""
    tank.vehicle.crew[role].aim = halves_for(verb)
    count(state, RuleId.GUN_1)


@rule
def _can_fire(state: State, tank: Unit, role: int, verb: int) -> bool:
    """VEHICLE-1: only one of two half actions may be an attack."""
    if IS_FIRING[tank.vehicle.crew[role].last] or not rate_of_fire(weapon_of(state, tank, role), RATE_OF[verb]):
        return False
    if rounds_ready(state, tank, role):
        for enemy in enemies_of(state, tank):
            if can_lay_on(state, tank, role, enemy):
                return True
    return False


@rule
def _ask_for_target(state: State, tank: Unit, role: int, verb: int) -> None:
    state.attack.rate = RATE_OF[verb]
    push(state, Step.LAY_GUN, tank.id, NOBODY, role)


@rule
def _can_scan(state: State, tank: Unit, role: int) -> bool:
    return mans_a_gun(tank, role) and (any_hidden(state, tank, True) or any_hidden(state, tank, False))


@rule
def _can_find_range(state: State, tank: Unit, role: int) -> bool:
    """GUN-3: with an enemy in sight, and only if he can go on to aim or look."""
    crewman = tank.vehicle.crew[role]
    if crewman.has_ranged or not mans_a_gun(tank, role):
        return False
    return (crewman.last != Verb.AIM or _can_scan(state, tank, role)) and nearest_seen_enemy(state, tank) != NOBODY


@rule
def _find_range(state: State, tank: Unit, role: int) -> None:
    """GUN-3: free, once a turn, for +10 on the next attack. A mishap burns out the targeting systems."""
    crewman = tank.vehicle.crew[role]
    result = skill_test(state, tank, crewman, RuleId.GUN_3, crewman.tech_use, state.rules.ranging_modifier)
    crewman.has_ranged = crewman.ranging = True
    crewman.knows_range |= result > 0
    if mishap(state, result):
        tank.vehicle.guns[role].blinded = True
        log_event(state, RuleId.GUN_3, EventKind.CRITICAL, tank.id, NOBODY, Critical.TARGETING_DESTROYED)


@rule
def _scan_sights(state: State, tank: Unit, role: int) -> None:
    """GUN-4: spots hidden units in the weapon's arc."""
    result = look(state, tank, role, RuleId.GUN_4, state.rules.sights_modifier)
    for number in ranked_side(state, 1 - tank.side):
        if bears_on(tank, role, state.units[number].at):
            try_to_spot(state, tank, state.units[number], RuleId.GUN_4, result)


@rule
def _can_traverse(state: State, tank: Unit, role: int) -> bool:
    return mans_a_gun(tank, role) and not tank.vehicle.turret_locked


@rule
def _ask_for_bearing(state: State, tank: Unit, role: int, verb: int) -> None:
    push(state, Step.TRAVERSE, tank.id, NOBODY, verb)


@rule
def offer_bearings(state: State, tank: Unit) -> None:
    offer_compass(state, Verb.MOVE)
    for enemy in enemies_of(state, tank):
        if is_revealed(enemy):
            offer_unit(state, Verb.PICK_ENEMY, enemy)


@rule
def traverse(state: State, tank: Unit, action: int, verb: Verb, target: int) -> None:
    """GUN-5: up to 90°, taking a full action on a failure. GUN-6: up to 180°, only on a success."""
    rules, vehicle = state.rules, tank.vehicle
    gunner = vehicle.crew[Role.GUNNER]
    wanted = compass(tank.side, target) if verb == Verb.MOVE else bearing(tank.at, state.units[target].at)
    if vehicle.loading:
        vehicle.loading = 0
        log_event(state, RuleId.GUN_7, EventKind.LOADING_SPOILT, tank.id)
    if action == Verb.TRAVERSE:
        rule_id, wanted = RuleId.GUN_5, turned_toward(turret_bearing(tank), wanted)
        result = skill_test(state, tank, gunner, rule_id, gunner.operate, rules.traverse_modifier)
        turns = result > 0 or gunner.halves >= HALF
        spent = HALF if result > 0 else HALF + gunner.halves
        gunner.halves = gunner.halves if result > 0 else 0
    else:
        rule_id = RuleId.GUN_6
        result = skill_test(state, tank, gunner, rule_id, gunner.operate, rules.check_six_modifier)
        turns = result > 0
        gunner.halves = HALF if result >= 5 else 0
        spent = FULL - gunner.halves
    if mishap(state, result):
        vehicle.turret_locked = True
        log_event(state, rule_id, EventKind.CRITICAL, tank.id, NOBODY, Critical.TURRET_LOCKED)
    elif turns:
        vehicle.turret = wanted * tank.facing.conjugate()
        log_remark(state, rule_id, EventKind.TURRET_TURNS, tank.id, NOBODY, spent)
    else:
        log_remark(state, rule_id, EventKind.TURRET_STAYS, tank.id, NOBODY, spent)


@rule
def _can_load(state: State, tank: Unit, role: int, verb: int) -> bool:
    vehicle = tank.vehicle
    empty = mans_a_gun(tank, Role.GUNNER) and vehicle.shell == Shell.NONE
    return empty and vehicle.guns[Role.GUNNER].rounds > 0 and vehicle.shells[SHELL_OF[verb]] != 0


@rule
def _can_unload(state: State, tank: Unit) -> bool:
    return mans_a_gun(tank, Role.GUNNER) and tank.vehicle.shell != Shell.NONE


@rule
def _begin_loading(state: State, tank: Unit, role: int, verb: int) -> None:
    """GUN-7 and GUN-8: three of the loader's turns, this one included. Loading no shell is unloading."""
    shell = SHELL_OF[verb]
    count(state, RuleId.GUN_8 if shell == Shell.NONE else RuleId.GUN_7)
    tank.vehicle.next_shell, tank.vehicle.loading = shell, state.rules.loading_turns
    go_on_loading(state, tank)


@rule
def go_on_loading(state: State, tank: Unit) -> None:
    vehicle = tank.vehicle
    vehicle.loading -= 1
    if vehicle.loading == 0:
        vehicle.shell = vehicle.next_shell
        if vehicle.shell == Shell.NONE:
            vehicle.guns[Role.GUNNER].rounds += 1
            log_event(state, RuleId.GUN_8, EventKind.UNLOADED, tank.id)
        else:
            vehicle.guns[Role.GUNNER].rounds -= 1
            log_event(state, RuleId.GUN_7, EventKind.LOADED, tank.id, NOBODY, vehicle.shell)


GUNNERY = {
    Verb.AIM: Duty(_has_a_gun, _take_aim),
    Verb.AIM_LONG: Duty(_has_a_gun, _take_aim),
    Verb.SCAN_SIGHTS: Duty(_can_scan, _scan_sights),
    Verb.FIND_RANGE: Duty(_can_find_range, _find_range),
    **dict.fromkeys(FIRINGS, Duty(_can_fire, _ask_for_target)),
    Verb.TRAVERSE: Duty(_can_traverse, _ask_for_bearing),
    Verb.CHECK_SIX: Duty(_can_traverse, _ask_for_bearing),
}
LOADING = {verb: Duty(_can_unload if verb == Verb.UNLOAD else _can_load, _begin_loading) for verb in LOADINGS}
