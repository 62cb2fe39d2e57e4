"""What comes of a crew's actions, and why one is not on offer."""

from collections.abc import Iterator

from dreadfield.engine import Action
from dreadfield.engine.model.enums import Role, Shell
from dreadfield.engine.model.state import Unit
from dreadfield.engine.model.verb_rows import HALF, CrewAction
from dreadfield.engine.model.verbs import CREW_ACTIONS, FIRINGS, LOADINGS, MANOEUVRES, Verb
from dreadfield.engine.rules.combat.estimates import shot_worth
from dreadfield.engine.rules.combat.shots import rate_of_fire, weapon_range
from dreadfield.engine.rules.core.terrain import sees
from dreadfield.engine.rules.core.units import gap, within
from dreadfield.engine.rules.vehicles.driving import tactical_speed
from dreadfield.engine.rules.vehicles.guns import bears_on, can_lay_on, mans_a_gun, rounds_ready, weapon_of
from dreadfield.engine.text.explained import working_in
from dreadfield.engine.text.phrases import listed, titled
from dreadfield.viewer.orders.decision import Consequence, Decision, Told, warn
from dreadfield.viewer.orders.troops import expected_harm

_TURNS = (Verb.TRAVERSE, Verb.CHECK_SIX)
_IDLE = {
    Verb.OPEN_VOX: "The vox link is open already",
    Verb.FIND_RANGE: "It needs an enemy in sight and an aim still to take, and is tried once a turn",
    Verb.RAM: "It needs a clear, straight run-up to an enemy, of one to two Tactical Speeds",
    Verb.UNLOAD: "The cannon is empty",
    Verb.RELOAD: "The gun is full, or has no spare clip",
    **dict.fromkeys((Verb.SPOT_VEHICLES, Verb.SPOT_AMBUSH, Verb.SCAN_SIGHTS), "No such enemy is hidden"),
    **dict.fromkeys(_TURNS, "The turret is locked"),
}
"""Why an action is not on offer to a crewman who has the time for it."""


def acting(d: Decision) -> Role | None:
    """The crewman whose decision it is."""
    if d.question in ("crew", "lay-gun"):
        return Role(d.frame.value)
    roles = {"steer": Role.DRIVER, "jink": Role.DRIVER, "traverse": Role.GUNNER, "terrify": Role.COMMANDER}
    return roles.get(d.question or "")


def _gun(d: Decision, role: int) -> str:
    return d.names.weapons[weapon_of(d.state, d.unit, role).number]


def of_action(d: Decision, action: Action) -> Told:
    verb, tank = Verb.labelled(action.verb), d.unit
    if verb in FIRINGS:
        tried, events = d.tried(action)
        if tried.question == "lay-gun" and not any(event.kind in ("shoots", "sprays") for event in events):
            targets = dict.fromkeys(str(each.target) for each in tried.legal_actions())
            yield Consequence(f"{titled(_gun(d, d.frame.value))} at {listed(targets, 'or')}: you pick next")
        else:
            yield from of_firing(d, action)
    elif verb in MANOEUVRES and verb != Verb.RAM:
        speeds, penalty = MANOEUVRES[verb].speeds, d.rules.moving_fire_penalty
        inches = f'{"Over" if verb == Verb.FLOOR_IT else "Up to"} {speeds * tactical_speed(d.state, tank):g}"'
        yield Consequence(f"{inches}, for {speeds * penalty}{' or worse' * bool(verb.row.test)} on its own shots")
    elif verb == Verb.RAM:
        tried, events = d.tried(action)
        rammed = [str(event.other) for event in events if event.kind == "rams"]
        yield Consequence(f"At {listed(rammed or [str(each.target) for each in tried.legal_actions()], 'or')}")
    elif verb in _TURNS:
        yield from _risks_of_turning(d, verb, tank.vehicle.crew[Role.GUNNER].halves - HALF)
    elif verb in LOADINGS:
        yield Consequence("Until it is done the loader does nothing else, and turning the turret spoils his work")
    elif verb in (Verb.AIM, Verb.AIM_LONG):
        gun = "cannon" if d.frame.value == Role.GUNNER else _gun(d, d.frame.value)
        yield Consequence(f"For the {gun}, if firing is his very next action")
    if tank.vehicle.crew[d.frame.value].aim and verb not in (*FIRINGS, Verb.HOLD, Verb.FIND_RANGE, Verb.AIM_LONG):
        yield warn("He loses the aim that he holds")


def _risks_of_turning(d: Decision, verb: int, halves_left: int) -> Told:
    if verb == Verb.TRAVERSE and halves_left >= HALF:
        yield warn("If the test fails it still turns, but takes a full action, so he cannot fire this turn")
    else:
        yield warn("If the test fails it does not turn, and the action is lost")
    if d.unit.vehicle.loading:
        yield warn("The shell being loaded is spoilt, and the loader must begin again")


def of_firing(d: Decision, action: Action) -> Told:
    events, role = d.tried(action)[1], d.frame.value
    shot = next(event for event in events if event.kind in ("shoots", "sprays"))
    target, weapon = d.named(shot.other), weapon_of(d.state, d.unit, role)
    yield Consequence(f"{titled(shot.about[0])} at {shot.other}: {working_in(shot) or 'needs no roll to hit'}")
    if action.verb != "pick-enemy":
        rate = FIRINGS[Verb.labelled(action.verb)].rate if d.question == "crew" else d.state.attack.rate
        points = shot_worth(d.state, d.unit, weapon, rate, shot.value, target, gap(d.unit, target))
        yield expected_harm(points)
    if role == Role.COMMANDER:
        yield warn("His hatch stays open until his next turn, so he can be shot at")


def of_traversing(d: Decision, action: Action) -> Told:
    tank, before = d.unit, d.unit.vehicle.turret
    tank.vehicle.turret = d.tried(action)[0].state.units[tank.id].vehicle.turret
    targets = [d.name(enemy) for enemy in d.enemies if can_lay_on(d.state, tank, Role.GUNNER, enemy)]
    tank.vehicle.turret = before
    yield Consequence(f"The cannon then bears on {listed(targets)}" if targets else "The cannon then has no target")


def situation(d: Decision) -> Iterator[str]:
    if d.question == "steer":
        turns = "once" if d.frame.value in (Verb.FLOOR_IT, Verb.RAM) else "at a time"
        yield f"{Verb(d.frame.value).row.label}. It turns up to 90° {turns}, and only after going its own length."
    elif d.question == "lay-gun":
        yield f"{next(row.label for row in FIRINGS.values() if row.rate == d.state.attack.rate)}."
    elif d.question == "traverse":
        risks = _risks_of_turning(d, d.frame.value, d.unit.vehicle.crew[Role.GUNNER].halves)
        yield from (f"{risk.text}." for risk in risks)


def missing(d: Decision, offered: set[str]) -> Iterator[tuple[str, str]]:
    role = Role(d.frame.value)
    for verb, action in CREW_ACTIONS.items():
        if role in action.roles and verb.label not in offered and _is_fitted(d, role, verb):
            yield action.label, _why_not(d, role, verb, action)


def _is_fitted(d: Decision, role: Role, verb: Verb) -> bool:
    """What this vehicle could never do needs no excuse."""
    if verb in FIRINGS:
        return rate_of_fire(weapon_of(d.state, d.unit, role), FIRINGS[verb].rate) > 0
    shell = LOADINGS[verb].shell if verb in LOADINGS else Shell.NONE
    return shell == Shell.NONE or d.unit.vehicle.shells[shell] != 0


def _why_not(d: Decision, role: Role, verb: Verb, action: CrewAction) -> str:
    tank, crewman = d.unit, d.unit.vehicle.crew[role]
    at_a_gun = verb in FIRINGS or verb in _TURNS or action.after_ranging or verb == Verb.FIND_RANGE
    if at_a_gun and not mans_a_gun(tank, role):
        return "He has no gun"
    if verb in FIRINGS and (fault := _why_no_shot(d, tank, role)):
        return fault
    if verb in MANOEUVRES and tactical_speed(d.state, tank) <= 0:
        return "Troops are upon it, and strike first" if tank.contacts & ~tank.fought else "Damage has stopped it"
    if verb in LOADINGS and verb != Verb.UNLOAD and tank.vehicle.shell != Shell.NONE:
        return "A shell is in the cannon already"
    if verb not in (*_IDLE, *FIRINGS, *LOADINGS, *MANOEUVRES) and len(action.roles) > 1 and not action.after_ranging:
        return "Nothing needs it"
    if crewman.ranging and not action.after_ranging:
        return "After the rangefinder he must aim, or search through the sights"
    if action.halves > crewman.halves:
        return "It takes a full action, and he has half of one left"
    if verb == crewman.last or (verb in FIRINGS and crewman.last in FIRINGS):
        return "His two half actions must differ, and only one may be an attack"
    return _IDLE.get(verb, "No shell is left for it" if verb in LOADINGS else "Nothing needs it")


def _why_no_shot(d: Decision, tank: Unit, role: Role) -> str | None:
    gun, reach = tank.vehicle.guns[role], weapon_range(d.state, tank, weapon_of(d.state, tank, role))
    if gun.jammed or gun.disabled:
        return f"The gun is {'jammed' if gun.jammed else 'disabled'}"
    if not rounds_ready(d.state, tank, role):
        return "The cannon has no shell in it" if role == Role.GUNNER else "The gun is out of ammunition"
    if any(can_lay_on(d.state, tank, role, enemy) for enemy in d.enemies):
        return None
    if reach < 0:
        return "The gun cannot be fired after moving"
    if not (seen := [enemy for enemy in d.enemies if sees(d.state, tank, enemy)]):
        return "No enemy is in sight"
    if not (near := [enemy for enemy in seen if within(tank, enemy, reach)]):
        return f'No enemy in sight is within its range of {reach:g}"'
    if not any(bears_on(tank, role, enemy.at) for enemy in near):
        return f"No enemy is in its arc: turn the {'turret' if role == Role.GUNNER else 'hull'}"
    return "The enemies in its arc are in melee, or screened by their friends"
