"""What a player at the table would work out: the points that an attack should be worth.

These are quick estimates, for observations and bots. The exact chances that they start from live beside the rules.
"""

import math

import numpy as np

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import Rate, Role, Stat, Trait
from dreadfield.engine.model.state import State, Unit, Weapon
from dreadfield.engine.rules.combat.blasts import dodge_chance, shelter_from
from dreadfield.engine.rules.combat.damage import damage_bonus
from dreadfield.engine.rules.combat.duels import can_parry
from dreadfield.engine.rules.combat.shooting import volley_chance
from dreadfield.engine.rules.combat.shots import (
    fastest_rate,
    hit_chance,
    mean_hits,
    weapon_range,
)
from dreadfield.engine.rules.core.chances import TOP, at_least
from dreadfield.engine.rules.core.modifiers import (
    armour,
    attacks,
    bonus,
    may_reroll,
    stop_supposing,
    suppose_charging,
    toughness,
    weapon_skill,
)
from dreadfield.engine.rules.core.units import BASE, arc_toward, has, headcount, party
from dreadfield.engine.rules.psionics.casting import COLLAPSE, DEATH, SUCCESS, psi_outcome
from dreadfield.engine.rules.vehicles.damage import plating
from dreadfield.engine.rules.vehicles.guns import gun_chance_from, rounds_ready, weapon_of

# Each table is counted in whole numbers or rounded: a last bit that varied by processor would change the bots' games.
_D10S = at_least(10)
_EXCESS = np.cumsum(_D10S[:, ::-1], axis=1)[:, ::-1] - _D10S
"""By how much so many D10s exceed a number, on average."""
_HAND = np.array([5 - sum(face**dice for face in range(5)) / 6**dice for dice in range(32)])
"""MELEE-1: what so many attack dice add to the margin on average. Further sixes and own ones nearly cancel."""
_DUEL_SPREAD = 2.6
_EDGES = np.arange(-48, 49) / 4
_WINS = np.array([math.erfc(-edge / _DUEL_SPREAD / 2**0.5) / 2 for edge in _EDGES])
_MARGIN = _EDGES + _DUEL_SPREAD * np.exp(-((_EDGES / _DUEL_SPREAD) ** 2) / 2) / (2 * np.pi) ** 0.5 / _WINS
_WINS, _MARGIN = _WINS.round(9), _MARGIN.round(9)
_SPRAY_SLOPE = 0.009
"""About how far a Spray spreads to each side, for each degree of its cone and each inch of its length."""
_CRITICALS = 16
"""About how much damage past its integrity finishes a vehicle."""


@rule
def psi_chances(state: State, modifier: int, to_beat: int) -> tuple[float, float, float]:
    """PSI-3 and PSI-4: the chances of success, collapse and death."""
    success = collapse = death = 0
    for total in range(2, 13):
        ways, outcome = 6 - abs(total - 7), psi_outcome(state, total // 2, total - total // 2, modifier, to_beat)
        success += ways * (outcome == SUCCESS)
        collapse += ways * (outcome == COLLAPSE)
        death += ways * (outcome == DEATH)
    return success / 36, collapse / 36, death / 36


@rule
def worth(state: State, unit: Unit) -> float:
    """The points that the enemy would score by destroying it, characters and all."""
    points = unit.points * unit.models
    if unit.characters:
        for member in party(state, unit):
            points += member.points if member.host == unit.id and member.id != unit.id else 0
    return float(points)


@rule
def model_wounds(unit: Unit) -> int:
    """The wounds that the next model to be hit can take."""
    if unit.is_vehicle:
        return unit.vehicle.integrity + max(1, _CRITICALS - 2 * unit.vehicle.critical)
    return max(1, unit.wounds_left[0]) if unit.full_models == 1 else unit.wounds


@rule
def wounds_a_hit(state: State, wielder: Unit, weapon: Weapon, victim: Unit) -> float:
    """CORE-9: wounds, or integrity, that one hit takes on average."""
    extra = damage_bonus(state, wielder, weapon, victim.id)
    extra += (2 if weapon.tearing else 0) + weapon.dice * weapon.proven // 5
    if victim.is_vehicle:
        needed = max(0, plating(state, victim, arc_toward(victim, wielder.at), wielder.id) - weapon.penetration) - extra
        wounds, step = float(_EXCESS[weapon.dice, min(TOP, max(0, needed))]) + max(0, -needed), 1
    else:
        needed = max(0, armour(state, victim, wielder.id) - weapon.penetration) - extra
        wounds, step = 0.0, toughness(state, victim, wielder.id)
        for wound in range(1, min(6, model_wounds(victim)) + 1):
            wounds += _D10S[weapon.dice, min(TOP, max(0, needed + wound * step))]
    if may_reroll(state, wielder, Stat.DAMAGE, victim.id):
        wounds *= 2 - _D10S[weapon.dice, min(TOP, max(0, needed + step))]
    return wounds


@rule
def _hits_a_shot(
    state: State, wielder: Unit, weapon: Weapon, rate: Rate, needed: int, target: Unit, distance: float
) -> float:
    if weapon.spray:
        hits = 1.0
        share = (_SPRAY_SLOPE * state.rules.spray_degrees * (distance + target.radius) + BASE) / target.radius
    elif weapon.blast > 0:
        strays = (1 - hit_chance(state, wielder, weapon, rate, needed, 1, target.id)) * min(0.5, weapon.blast / 30)
        hits = mean_hits(state, wielder, weapon, rate, needed, target.id) + strays
        share = ((weapon.blast + BASE) / target.radius) ** 2
    else:
        return mean_hits(state, wielder, weapon, rate, needed, target.id)
    if target.is_vehicle:
        return hits
    dodges = dodge_chance(state, target, shelter_from(state, target, weapon))
    return hits * max(1.0, min(1.0, share) * target.models) * (1 - dodges)


@rule
def shot_worth(
    state: State, wielder: Unit, weapon: Weapon, rate: Rate, chance: int, target: Unit, distance: float
) -> float:
    """The points that one shot should take off a target, counting wounds as a share of the model."""
    wounds = wounds_a_hit(state, wielder, weapon, target)
    if wounds == 0:
        return 0.0
    return (
        _hits_a_shot(state, wielder, weapon, rate, chance, target, distance)
        * min(1.0, wounds / model_wounds(target))
        * target.points
    )


@rule
def _gun_worth(state: State, member: Unit, weapon: Weapon, target: Unit, distance: float, aim: int) -> float:
    if distance > weapon_range(state, member, weapon):
        return 0.0
    needed = volley_chance(state, member, weapon, target, distance, aim)
    return shot_worth(state, member, weapon, fastest_rate(weapon), needed, target, distance)


@rule
def _mount_worth(state: State, tank: Unit, role: int, target: Unit, distance: float, aim: int) -> float:
    weapon = weapon_of(state, tank, role)
    if distance > weapon_range(state, tank, weapon):
        return 0.0
    needed = gun_chance_from(state, tank, role, fastest_rate(weapon), target, distance, aim, False)
    return shot_worth(state, tank, weapon, fastest_rate(weapon), needed, target, distance)


@rule
def fire_worth(state: State, unit: Unit, target: Unit, distance: float, aim: int) -> float:
    """SHOOT-1: the points that all its guns should take off a target in sight, so far away, with this aim."""
    points = 0.0
    if unit.is_vehicle:
        for role in range(Role.DRIVER):
            if unit.vehicle.crew[role].wounds and rounds_ready(state, unit, role):
                points += _mount_worth(state, unit, role, target, distance, aim)
    else:
        for member in party(state, unit):
            if member.host == unit.id and (member.gun or member.special_gun):
                special = _gun_worth(state, member, state.weapons[member.special_gun], target, distance, aim)
                common = _gun_worth(state, member, state.weapons[member.gun], target, distance, aim)
                points += special + (member.models - (special > 0)) * common
    return min(points, worth(state, target)) if points else 0.0


@rule
def _prowess(state: State, member: Unit, foe: int) -> float:
    parry = 0.6 if can_parry(state, member) else 0.0
    skill = weapon_skill(state, member, foe) + bonus(state, member, Stat.COMBAT_SCORE, foe)
    return skill + float(_HAND[min(31, attacks(state, member, foe))]) + parry


@rule
def _duel_wounds(edge: float, a_hit: float, wounds: int) -> float:
    """What one side of a duel deals: the margin's hits, fading as they pass the wounds that the model has."""
    index = int(min(96.0, max(0.0, 4 * edge + 48.5)))
    dealt = float(_MARGIN[index]) * a_hit
    return float(_WINS[index]) * dealt * wounds / math.sqrt(wounds * wounds + dealt * dealt)


@rule
def _duels(state: State, ours: Unit, theirs: Unit, edge: float, pairs: int, spare: int) -> tuple[float, float]:
    """Wounds dealt and taken. `spare` models gang up: ours above 0, theirs below."""
    our_hit = wounds_a_hit(state, ours, state.weapons[ours.blade], theirs)
    their_hit = wounds_a_hit(state, theirs, state.weapons[theirs.blade], ours)
    our_wounds, their_wounds = model_wounds(ours), model_wounds(theirs)
    edge += _prowess(state, ours, theirs.id) - _prowess(state, theirs, ours.id)
    dealt, taken = pairs * _duel_wounds(edge, our_hit, their_wounds), pairs * _duel_wounds(-edge, their_hit, our_wounds)
    if spare:
        limit = (
            state.rules.monster_gang_limit
            if has(theirs if spare > 0 else ours, Trait.MONSTER)
            else state.rules.gang_limit
        )
        more = min(abs(spare), pairs * (limit - 1))
        edge += math.copysign(0.7 + 0.7 * max(1.0, more / pairs) + 0.4, spare)
        dealt += more * _duel_wounds(edge, our_hit, their_wounds)
        taken += more * _duel_wounds(-edge, their_hit, our_wounds)
    return min(dealt, theirs.models * their_wounds), min(taken, ours.models * our_wounds)


@rule
def melee_worth(state: State, unit: Unit, enemy: Unit, edge: float) -> tuple[float, float, float]:
    """MELEE-1 and MELEE-3: points dealt, points lost and the margin of one round, with this edge in combat scores."""
    if unit.is_vehicle or enemy.is_vehicle:
        return _hacking(state, unit, enemy), _hacking(state, enemy, unit), 0.0
    engaged = unit.engaged, enemy.engaged
    unit.engaged = enemy.engaged = True  # For the traits that hold in melee.
    dealt, taken = _duels(state, unit, enemy, edge, max(1, min(unit.models, enemy.models)), unit.models - enemy.models)
    if unit.characters:
        for member in party(state, unit):
            if member.host == unit.id and member.id != unit.id:
                dealt += _duels(state, member, enemy, edge, 1, 0)[0]
    if enemy.characters:
        for member in party(state, enemy):
            if member.host == enemy.id and member.id != enemy.id:
                taken += _duels(state, member, unit, -edge, 1, 0)[0]
    unit.engaged, enemy.engaged = engaged
    numbers = max(-1, min(1, headcount(state, unit) - headcount(state, enemy))) * state.rules.outnumber_bonus
    return dealt * enemy.points / model_wounds(enemy), taken * unit.points / model_wounds(unit), dealt - taken + numbers


@rule
def charge_round(state: State, unit: Unit, enemy: Unit) -> tuple[float, float, float]:
    """The `melee_worth` of the first round, if it charged."""
    before = suppose_charging(state, unit)
    outcome = melee_worth(state, unit, enemy, state.rules.charge_bonus)
    stop_supposing(state, unit, before)
    return outcome


@rule
def _hacking(state: State, unit: Unit, tank: Unit) -> float:
    """MELEE-5: each Attack hits."""
    damage = 0.0
    for member in party(state, unit):
        if member.host == unit.id and tank.is_vehicle and not unit.is_vehicle:
            blows = member.models * attacks(state, member, tank.id)
            damage += blows * wounds_a_hit(state, member, state.weapons[member.blade], tank)
    return min(1.0, damage / model_wounds(tank)) * tank.points
