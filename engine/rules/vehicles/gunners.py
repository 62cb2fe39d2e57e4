"""GUN-1 and GUN-3 to GUN-8: aiming, ranging, traversing and loading."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Critical, Role, Shell
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.shots import rate_of_fire
from dreadfield.engine.rules.core.geometry import bearing, turned_toward
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.stack import offer, offer_compass, offer_unit
from dreadfield.engine.rules.core.terrain import nearest_seen_enemy
from dreadfield.engine.rules.core.units import enemies_of, is_revealed
from dreadfield.engine.rules.movement.movement import compass
from dreadfield.engine.rules.vehicles.commander import any_hidden, look, try_to_spot
from dreadfield.engine.rules.vehicles.crew import FULL, HALF, mishap, skill_test
from dreadfield.engine.rules.vehicles.guns import (
    bears_on,
    can_lay_on,
    mans_a_gun,
    rounds_ready,
    turret_bearing,
    weapon_of,
)


@rule
def offer_gunnery(state: State, tank: Unit, role: int) -> None:
    """VEHICLE-1: two half actions must differ, and only one may be an attack."""
    crewman = tank.vehicle.crew[role]
    before = state.offer_count
    if crewman.last != Verb.AIM:
        offer(state, Verb.AIM)
    if crewman.halves == FULL:
        offer(state, Verb.AIM_LONG)
    if (
        role != Role.COMMANDER
        and crewman.last != Verb.SCAN_SIGHTS
        and (any_hidden(state, tank, True) or any_hidden(state, tank, False))
    ):
        offer(state, Verb.SCAN_SIGHTS)
    if crewman.ranging:  # GUN-3 comes before aiming or looking, and before nothing else.
        return
    if (
        role != Role.COMMANDER
        and state.offer_count > before
        and not crewman.has_ranged
        and nearest_seen_enemy(state, tank) != NOBODY
    ):
        offer(state, Verb.FIND_RANGE)
    if not Verb.FIRE_SINGLE <= crewman.last <= Verb.FIRE_AUTO and rounds_ready(state, tank, role):
        _offer_attacks(state, tank, role)


@rule
def _offer_attacks(state: State, tank: Unit, role: int) -> None:
    for enemy in enemies_of(state, tank):
        if can_lay_on(state, tank, role, enemy):
            for rate in range(3):
                if rate_of_fire(weapon_of(state, tank, role), rate):  # type: ignore[arg-type]
                    offer(state, Verb.FIRE_SINGLE + rate)  # type: ignore[arg-type]
            return


@rule
def find_range(state: State, tank: Unit, role: int) -> None:
    """GUN-3: free, once a turn, for +10 on the next attack. A mishap burns out the targeting systems."""
    crewman = tank.vehicle.crew[role]
    result = skill_test(state, tank, crewman, RuleId.GUN_3, crewman.tech_use, state.rules.ranging_modifier)
    crewman.has_ranged = crewman.ranging = True
    crewman.knows_range |= result > 0
    if mishap(state, result):
        tank.vehicle.guns[role].blinded = True
        log_event(state, RuleId.GUN_3, EventKind.CRITICAL, tank.id, NOBODY, Critical.TARGETING_DESTROYED)


@rule
def scan_sights(state: State, tank: Unit, role: int) -> None:
    """GUN-4: spots hidden units in the weapon's arc."""
    result = look(state, tank, role, RuleId.GUN_4, state.rules.sights_modifier)
    for enemy in enemies_of(state, tank):
        if bears_on(tank, role, enemy.at):
            try_to_spot(state, tank, enemy, RuleId.GUN_4, result)


@rule
def offer_traverses(state: State, tank: Unit) -> None:
    gunner = tank.vehicle.crew[Role.GUNNER]
    if not tank.vehicle.turret_locked:
        if gunner.last != Verb.TRAVERSE:
            offer(state, Verb.TRAVERSE)
        if gunner.halves == FULL:
            offer(state, Verb.CHECK_SIX)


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
        gunner.halves = gunner.halves if result > 0 else 0
    else:
        rule_id = RuleId.GUN_6
        result = skill_test(state, tank, gunner, rule_id, gunner.operate, rules.check_six_modifier)
        turns = result > 0
        gunner.halves = HALF if result >= 5 else 0
    if mishap(state, result):
        vehicle.turret_locked = True
        log_event(state, rule_id, EventKind.CRITICAL, tank.id, NOBODY, Critical.TURRET_LOCKED)
    elif turns:
        vehicle.turret = wanted * tank.facing.conjugate()


@rule
def offer_loading(state: State, tank: Unit) -> None:
    vehicle = tank.vehicle
    if not mans_a_gun(tank, Role.GUNNER):
        return
    if vehicle.shell != Shell.NONE:
        offer(state, Verb.UNLOAD)
    elif vehicle.guns[Role.GUNNER].rounds > 0:
        for shell in range(Shell.NONE):
            if vehicle.shells[shell]:
                offer(state, Verb.LOAD_HE + shell)  # type: ignore[arg-type]


@rule
def begin_loading(state: State, tank: Unit, shell: Shell) -> None:
    """GUN-7 and GUN-8: three of the loader's turns, this one included. Loading no shell is unloading."""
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
