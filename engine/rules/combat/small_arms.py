"""SHOOT-4: which gun each model on foot fires. The models of a unit that fire alike make up one *salvo*."""

from dreadfield.engine.jit.bits import bit_count
from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import NOBODY
from dreadfield.engine.model.event_kinds import Term
from dreadfield.engine.model.state import Kind, State, Unit, Weapon
from dreadfield.engine.rules.combat.estimates import shot_harm
from dreadfield.engine.rules.combat.shot_terms import log_shot
from dreadfield.engine.rules.combat.shots import (
    OUT_OF_RANGE,
    at_short_range,
    fastest_rate,
    range_band,
    shot_modifier,
    weapon_range,
)
from dreadfield.engine.rules.core.dice import target_number
from dreadfield.engine.rules.core.kinds import kind_at, kind_count, models_of, present, standing, unit_of
from dreadfield.engine.rules.core.modifiers import ballistic_skill
from dreadfield.engine.rules.core.terms import log_bonus
from dreadfield.engine.rules.core.units import body_of


@rule
def gun_range(state: State, member: Unit, foe: int = NOBODY) -> float:
    """The longest range of the guns that its living models can fire; below 0 if there are none."""
    reach = weapon_range(state, member, state.weapons[member.special_gun], foe) if present(member, 0) else -1.0
    for number in range(kind_count(member)):
        if present(member, number):
            kind = kind_at(member, number)
            reach = max(reach, weapon_range(state, kind, state.weapons[kind.gun], foe))
            reach = max(reach, weapon_range(state, kind, state.weapons[kind.second_gun], foe))
    return reach


@rule
def must_stand_to_fire(state: State, member: Unit) -> bool:
    """It began with a Move-or-fire gun."""
    weapons = state.weapons
    found = weapons[member.special_gun].move_or_fire
    for mount in member.vehicle.guns:
        found |= weapons[mount.weapon].move_or_fire
    for number in range(kind_count(member)):
        kind = kind_at(member, number)
        found |= weapons[kind.gun].move_or_fire | weapons[kind.second_gun].move_or_fire
    return found


@rule
def volley_chance(
    state: State, kind: Kind, weapon: Weapon, target: Unit, distance: float, aim: int, at_crew: bool = False
) -> int:
    """SHOOT-2: the number that such a model's shot must roll. SHOOT-3: Accurate rewards aiming."""
    short_range = at_short_range(state, kind, weapon, distance, target.id)
    modifier = shot_modifier(state, fastest_rate(weapon), short_range, target, at_crew) + aim
    if weapon.accurate and aim > 0:
        modifier += state.rules.accurate_bonus
    if body_of(state, unit_of(state, kind)).inspired:
        modifier += state.rules.inspired_bonus
    return target_number(state, ballistic_skill(state, kind, target.id), modifier)


@rare_rule
def log_volley(state: State, kind: Kind, weapon: Weapon, target: Unit, distance: float, aim: int) -> None:
    """The terms of `volley_chance`."""
    rules, inspired = state.rules, body_of(state, unit_of(state, kind)).inspired
    log_shot(
        state, kind, weapon, kind.ballistic_skill, target, at_short_range(state, kind, weapon, distance, target.id)
    )
    log_bonus(state, Term.AIM, aim)
    log_bonus(state, Term.ACCURATE, rules.accurate_bonus if weapon.accurate and aim > 0 else 0)
    log_bonus(state, Term.INSPIRED, rules.inspired_bonus if inspired else 0)


@rule
def gun_harm(state: State, kind: Kind, weapon: Weapon, target: Unit, distance: float, aim: int) -> float:
    """The models that one shot should fell, with the target in range."""
    needed = volley_chance(state, kind, weapon, target, distance, aim)
    return shot_harm(state, kind, weapon, fastest_rate(weapon), needed, target, distance)


@rule
def salvo_count(member: Unit) -> int:
    """The special weapon's comes first, and then one for each kind of model."""
    return kind_count(member) + 1


@rule
def salvo(state: State, member: Unit, place: int, target: Unit, distance: float, aim: int) -> tuple[int, int, int]:
    """The number of the kind that fires a salvo, that of its weapon, and its shots: none if it is out of range."""
    special = 0
    if place <= 1 and member.special_gun and _reaches(state, member, member.special_gun, target, distance):
        special = min(1, _upright(member, 0))
    if place == 0:
        return 0, member.special_gun + 0, special
    kind = kind_at(member, place - 1)
    gun = _better_gun(state, kind, target, distance, aim) if kind.second_gun else kind.gun
    shots = _upright(member, place - 1) - special if _reaches(state, kind, gun, target, distance) else 0
    return place - 1, gun + 0, shots


@rule
def _reaches(state: State, kind: Kind, gun: int, target: Unit, distance: float) -> bool:
    return range_band(weapon_range(state, kind, state.weapons[gun], target.id), distance) != OUT_OF_RANGE


@rule
def _upright(member: Unit, number: int) -> int:
    """PSI-STUN: the models of a kind that are not stunned."""
    return standing(member, number) - bit_count(member.stunned & models_of(member, number))


@rare_rule
def _better_gun(state: State, kind: Kind, target: Unit, distance: float, aim: int) -> int:
    """Of two that are as good, the first."""
    best, most = kind.gun, -1.0
    for gun in (kind.gun, kind.second_gun):
        if _reaches(state, kind, gun, target, distance):
            harm = gun_harm(state, kind, state.weapons[gun], target, distance, aim)
            if harm > most:
                best, most = gun, harm
    return best
