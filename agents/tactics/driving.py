"""Judging where a vehicle is driven."""

from dreadfield.agents.tactics.attacks import harm_worth
from dreadfield.agents.tactics.mind import NEVER, Mind
from dreadfield.agents.tactics.places import exposure, place_worth, weigh_places
from dreadfield.agents.tactics.sizing import size_up
from dreadfield.engine.analysis.odds import fire_worth
from dreadfield.engine.analysis.place_table import FIRST_OFFER, HERE, add_place, begin_places
from dreadfield.engine.analysis.places import AIM, course_end
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import Arc, Ground
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.blasts import dodge_chance
from dreadfield.engine.rules.combat.estimates import model_wounds, unwarded
from dreadfield.engine.rules.core.chances import d100_chance
from dreadfield.engine.rules.core.kinds import points_left
from dreadfield.engine.rules.core.units import enemies_of, gap, is_revealed
from dreadfield.engine.rules.vehicles.crew import mishap_chance
from dreadfield.engine.rules.vehicles.damage import plating
from dreadfield.engine.rules.vehicles.driver import pace_of
from dreadfield.engine.rules.vehicles.driving import manoeuvre_target
from dreadfield.engine.rules.vehicles.ramming import plan_ram

_EVASIVE_DEGREES = 3
"""How well a driver is expected to evade."""


@rule
def _blow_worth(state: State, mind: Mind, tank: Unit, enemy: Unit) -> float:
    hits = d100_chance(manoeuvre_target(state, tank, state.rules.ram_modifier))
    blow = plating(state, tank, Arc.FRONT) + 5.5
    if enemy.is_vehicle:
        return -0.1 * tank.points
    killed = min(1.0, blow / max(1, enemy.toughness * model_wounds(enemy))) * (1 - dodge_chance(state, enemy))
    killed *= unwarded(enemy)
    return hits * harm_worth(
        state, mind, enemy, killed * points_left(enemy) * min(1.0, (tank.radius + 0.5) / enemy.radius)
    )


@rule
def _plot(state: State, mind: Mind, tank: Unit, manoeuvre: int, course: int, target: int) -> None:
    """Add the end of a course to `mind.places`."""
    at, facing, mined = course_end(state, tank, manoeuvre, course, target)
    add_place(mind.places, at, facing, mined)


@rule
def _aim_after(state: State, manoeuvre: int) -> int:
    rules = state.rules
    aim = AIM + pace_of(manoeuvre) * rules.moving_fire_penalty
    if manoeuvre == Verb.EVADE:
        return aim + _EVASIVE_DEGREES * rules.evasion_per_degree
    return aim + rules.floor_it_penalty if manoeuvre == Verb.FLOOR_IT else aim


@rule
def _evasion_worth(state: State, mind: Mind, tank: Unit, manoeuvre: int) -> float:
    return 0.35 * exposure(state, mind, tank) - 2 if manoeuvre == Verb.EVADE or manoeuvre == Verb.FLOOR_IT else 0.0


@rule
def _course_worth(state: State, mind: Mind, tank: Unit, manoeuvre: int, place: int, evasion: float) -> float:
    safety = evasion - (0.1 * tank.points if mind.places.mined[place] else 0.0)
    return place_worth(state, mind, tank, place, _aim_after(state, manoeuvre)) + safety - 0.2


@rule
def _ram_worth(state: State, mind: Mind, tank: Unit, place: int, enemy: Unit) -> float:
    return place_worth(state, mind, tank, place, _aim_after(state, Verb.RAM)) + _blow_worth(state, mind, tank, enemy)


@rule
def judge_courses(state: State, mind: Mind, tank: Unit, manoeuvre: int) -> None:
    size_up(state, mind, tank)
    begin_places(mind.places, tank)
    for course in state.offers[: state.offer_count]:
        _plot(state, mind, tank, manoeuvre, course.verb, course.target)
    weigh_places(state, mind, tank)
    evasion = _evasion_worth(state, mind, tank, manoeuvre)
    for choice in range(state.offer_count):
        place = FIRST_OFFER + choice
        if manoeuvre == Verb.RAM:
            mind.marks[choice] = _ram_worth(state, mind, tank, place, state.units[state.offers[choice].target])
        else:
            mind.marks[choice] = _course_worth(state, mind, tank, manoeuvre, place, evasion)


@rule
def standing_worth(state: State, mind: Mind, tank: Unit) -> float:
    """The place where it is. This also sizes it up for `manoeuvre_worth`."""
    size_up(state, mind, tank)
    begin_places(mind.places, tank)
    weigh_places(state, mind, tank)
    return place_worth(state, mind, tank, HERE, AIM)


@rule
def _best_ram(state: State, mind: Mind, tank: Unit) -> float:
    best = NEVER
    for enemy in enemies_of(state, tank):
        if plan_ram(state, tank, enemy):
            begin_places(mind.places, tank)
            _plot(state, mind, tank, Verb.RAM, Verb.PICK_ENEMY, enemy.id)
            weigh_places(state, mind, tank)
            best = max(best, _ram_worth(state, mind, tank, FIRST_OFFER, enemy))
    return best


@rule
def _best_course(state: State, mind: Mind, tank: Unit, manoeuvre: int) -> float:
    begin_places(mind.places, tank)
    for enemy in enemies_of(state, tank):
        if is_revealed(enemy):
            _plot(state, mind, tank, manoeuvre, Verb.PICK_ENEMY, enemy.id)
    _plot(state, mind, tank, manoeuvre, Verb.HOLD, 0)
    for direction in range(8):
        _plot(state, mind, tank, manoeuvre, Verb.MOVE, direction)
    for number in range(state.site_starts[Ground.OBJECTIVE], state.site_starts[Ground.OBJECTIVE + 1]):
        _plot(state, mind, tank, manoeuvre, Verb.PICK_SITE, number)
    weigh_places(state, mind, tank)
    best, evasion = NEVER, _evasion_worth(state, mind, tank, manoeuvre)
    for place in range(FIRST_OFFER, mind.places.count):
        best = max(best, _course_worth(state, mind, tank, manoeuvre, place, evasion))
    return best


@rule
def manoeuvre_worth(state: State, mind: Mind, tank: Unit, role: int, standing: float, manoeuvre: int) -> float:
    best = _best_ram(state, mind, tank) if manoeuvre == Verb.RAM else _best_course(state, mind, tank, manoeuvre)
    return best - standing


@rule
def jink_worth(state: State, tank: Unit, attacker: Unit) -> float:
    """DRIVE-4: worth it against a real threat; the one reaction is kept from small arms."""
    target = manoeuvre_target(state, tank, state.rules.jink_modifier)
    mishap = mishap_chance(state, target)
    return d100_chance(target) * fire_worth(state, attacker, tank, gap(tank, attacker), 10) - 20 * mishap - 1
