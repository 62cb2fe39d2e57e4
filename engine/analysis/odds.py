"""What a player at the table would work out: chances to pass, and the points an attack should be worth.

The chances are exact. The worth of an attack is a quick estimate, for observations and bots.
"""

import math

import numpy as np

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import Rate, Role, Stat, Trait
from dreadfield.engine.model.state import State, Unit, Weapon
from dreadfield.engine.rules.combat.damage import damage_bonus
from dreadfield.engine.rules.combat.shots import fastest_rate, rate_of_fire, shot_modifier, weapon_range
from dreadfield.engine.rules.core.modifiers import (
    agility,
    armour,
    attacks,
    ballistic_skill,
    bonus,
    toughness,
    weapon_skill,
)
from dreadfield.engine.rules.core.units import BASE, arc_toward, has, headcount, party
from dreadfield.engine.rules.psionics.casting import COLLAPSE, DEATH, SUCCESS, psi_outcome
from dreadfield.engine.rules.psychology.fear import NO_DREAD, TERROR, dread_of
from dreadfield.engine.rules.psychology.leadership import gets_second_try, leadership
from dreadfield.engine.rules.vehicles.crew import crew_nerve
from dreadfield.engine.rules.vehicles.damage import plating
from dreadfield.engine.rules.vehicles.guns import rounds_ready, weapon_of

_TOP = 101


def _at_least(dice: int, sides: int) -> np.ndarray[tuple[int], np.dtype[np.float64]]:
    ways = np.ones(1, np.int64)
    for _ in range(dice):
        ways = np.convolve(ways, [0, *[1] * sides])
    return np.cumsum(np.pad(ways, (0, _TOP + 1 - len(ways)))[::-1])[::-1] / int(ways.sum())


# Each table is counted in whole numbers or rounded: a last bit that varied by processor would change the bots' games.
_D10S = np.array([_at_least(dice, 10) for dice in range(11)])
_D6S = np.array([_at_least(dice, 6) for dice in range(11)])
_EXCESS = np.cumsum(_D10S[:, ::-1], axis=1)[:, ::-1] - _D10S
"""By how much so many D10s exceed a number, on average."""
_HAND = np.array([5 - sum(face**dice for face in range(5)) / 6**dice for dice in range(32)])
"""MELEE-1: what so many attack dice add to the margin on average. Further sixes and own ones nearly cancel."""
_DUEL_SPREAD = 2.6
_EDGES = np.arange(-48, 49) / 4
_WINS = np.array([math.erfc(-edge / _DUEL_SPREAD / 2**0.5) / 2 for edge in _EDGES])
_MARGIN = _EDGES + _DUEL_SPREAD * np.exp(-((_EDGES / _DUEL_SPREAD) ** 2) / 2) / (2 * np.pi) ** 0.5 / _WINS
_WINS, _MARGIN = _WINS.round(9), _MARGIN.round(9)
_CRITICALS = 16
"""About how much damage past its integrity finishes a vehicle."""


@rule
def d100_chance(target: int) -> float:
    return min(99, max(1, target)) / 100


@rule
def d6s_chance(dice: int, least: int) -> float:
    return float(_D6S[dice, min(_TOP, max(0, least))])


@rule
def nerve_chance(state: State, unit: Unit, test: Stat, margin: int = 0) -> float:
    """LD-1 and VEHICLE-7: the chance to pass a test, with any re-roll."""
    if unit.is_vehicle:
        return d100_chance(crew_nerve(state, unit))
    fails = d6s_chance(2, leadership(state, unit, test, margin) + 1)
    return 1 - (fails * fails if gets_second_try(state, unit, test) else fails)


@rule
def dread_chance(state: State, unit: Unit, cause: Unit) -> float:
    """The chance to keep its nerve on charging an enemy or being charged; 1 if it need not test."""
    dread = dread_of(state, unit, cause)
    if dread == NO_DREAD:
        return 1.0
    return nerve_chance(state, unit, Stat.TERROR_TEST if dread == TERROR else Stat.FEAR_TEST)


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
    extra = damage_bonus(state, wielder, weapon) + (2 if weapon.tearing else 0) + weapon.dice * weapon.proven // 5
    if victim.is_vehicle:
        needed = max(0, plating(state, victim, arc_toward(victim, wielder.at)) - weapon.penetration) - extra
        return float(_EXCESS[weapon.dice, min(_TOP, max(0, needed))]) + max(0, -needed)
    needed, step, wounds = max(0, armour(state, victim) - weapon.penetration) - extra, toughness(state, victim), 0.0
    for wound in range(1, min(6, model_wounds(victim)) + 1):
        wounds += _D10S[weapon.dice, min(_TOP, max(0, needed + wound * step))]
    return wounds


@rule
def _hits_a_shot(state: State, weapon: Weapon, rate: Rate, chance: int, target: Unit, distance: float) -> float:
    hits = d100_chance(chance)
    if weapon.spray or weapon.blast > 0:
        if weapon.spray:
            hits, share = 1.0, (0.27 * (distance + target.radius) + BASE) / target.radius
        else:
            hits, share = hits + (1 - hits) * min(0.5, weapon.blast / 30), ((weapon.blast + BASE) / target.radius) ** 2
        if target.is_vehicle:
            return hits
        return hits * max(1.0, min(1.0, share) * target.models) * (1 - d100_chance(agility(state, target)))
    for further in range(1, rate_of_fire(weapon, rate)):
        hits += max(0, min(99, chance - further * (20 if rate == Rate.SEMI_AUTO else 10))) / 100
    return 2 * hits if weapon.storm else hits


@rule
def shot_worth(
    state: State, wielder: Unit, weapon: Weapon, rate: Rate, chance: int, target: Unit, distance: float
) -> float:
    """The points that one shot should take off a target, counting wounds as a share of the model."""
    wounds = wounds_a_hit(state, wielder, weapon, target)
    if wounds == 0:
        return 0.0
    return (
        _hits_a_shot(state, weapon, rate, chance, target, distance)
        * min(1.0, wounds / model_wounds(target))
        * target.points
    )


@rule
def _gun_worth(state: State, wielder: Unit, weapon: Weapon, skill: int, target: Unit, distance: float) -> float:
    reach, rate = weapon_range(state, wielder, weapon), fastest_rate(weapon)
    if distance > reach:
        return 0.0
    chance = skill + shot_modifier(state, rate, 2 * distance <= reach, target, False)
    return shot_worth(state, wielder, weapon, rate, chance, target, distance)


@rule
def fire_worth(state: State, unit: Unit, target: Unit, distance: float, aim: int) -> float:
    """SHOOT-1: the points that all its guns should take off a target in sight, so far away, with this aim."""
    points = 0.0
    if unit.is_vehicle:
        for role in range(Role.DRIVER):
            crewman = unit.vehicle.crew[role]
            if crewman.wounds and rounds_ready(state, unit, role):
                points += _gun_worth(
                    state, unit, weapon_of(state, unit, role), crewman.ballistic_skill + aim, target, distance
                )
    else:
        for member in party(state, unit):
            if member.host == unit.id and (member.gun or member.special_gun):
                skill = ballistic_skill(state, member) + aim
                special = _gun_worth(state, member, state.weapons[member.special_gun], skill, target, distance)
                points += special + (member.models - (special > 0)) * _gun_worth(
                    state, member, state.weapons[member.gun], skill, target, distance
                )
    return min(points, worth(state, target)) if points else 0.0


@rule
def _prowess(state: State, member: Unit, gang: int) -> float:
    parry = 0.6 if state.weapons[member.blade].parries and not member.raging else 0.0
    skill = weapon_skill(state, member) + bonus(state, member, Stat.COMBAT_SCORE) + gang
    return skill + float(_HAND[min(31, attacks(state, member) + gang)]) + parry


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
    edge += _prowess(state, ours, 0) - _prowess(state, theirs, 0)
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
    dealt, taken = _duels(state, unit, enemy, edge, max(1, min(unit.models, enemy.models)), unit.models - enemy.models)
    if unit.characters:
        for member in party(state, unit):
            if member.host == unit.id and member.id != unit.id:
                dealt += _duels(state, member, enemy, edge, 1, 0)[0]
    if enemy.characters:
        for member in party(state, enemy):
            if member.host == enemy.id and member.id != enemy.id:
                taken += _duels(state, member, unit, -edge, 1, 0)[0]
    numbers = max(-1, min(1, headcount(state, unit) - headcount(state, enemy))) * state.rules.outnumber_bonus
    return dealt * enemy.points / model_wounds(enemy), taken * unit.points / model_wounds(unit), dealt - taken + numbers


@rule
def _hacking(state: State, unit: Unit, tank: Unit) -> float:
    """MELEE-5: each Attack hits."""
    damage = 0.0
    for member in party(state, unit):
        if member.host == unit.id and tank.is_vehicle and not unit.is_vehicle:
            damage += (
                member.models * attacks(state, member) * wounds_a_hit(state, member, state.weapons[member.blade], tank)
            )
    return min(1.0, damage / model_wounds(tank)) * tank.points
