"""What a player at the table would work out: the points that an attack should be worth.

These are quick estimates, for observations and bots. The exact chances that they start from live beside the rules.
"""

import math

import numpy as np

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import Role, Stat
from dreadfield.engine.model.state import Kind, State, Unit
from dreadfield.engine.rules.combat.damage import is_feared
from dreadfield.engine.rules.combat.duels import can_parry
from dreadfield.engine.rules.combat.estimates import model_wounds, shot_worth, wounds_a_hit
from dreadfield.engine.rules.combat.pairing import gang_limit
from dreadfield.engine.rules.combat.shots import (
    fastest_rate,
    weapon_range,
)
from dreadfield.engine.rules.combat.small_arms import gun_harm, salvo, salvo_count
from dreadfield.engine.rules.core.kinds import exposed_kind, kind_at, kind_count, points_left, standing, unit_of
from dreadfield.engine.rules.core.modifiers import (
    attacks,
    bonus,
    stop_supposing,
    suppose_charging,
    weapon_skill,
)
from dreadfield.engine.rules.core.units import headcount, party
from dreadfield.engine.rules.vehicles.guns import gun_chance_from, rounds_ready, weapon_of

# Each table is counted in whole numbers or rounded: a last bit that varied by processor would change the bots' games.
_HAND = np.array([5 - sum(face**dice for face in range(5)) / 6**dice for dice in range(32)])
"""MELEE-1: what so many attack dice add to the margin on average. Further sixes and own ones nearly cancel."""
_DUEL_SPREAD = 2.6
_EDGES = np.arange(-48, 49) / 4
_WINS = np.array([math.erfc(-edge / _DUEL_SPREAD / 2**0.5) / 2 for edge in _EDGES])
_MARGIN = _EDGES + _DUEL_SPREAD * np.exp(-((_EDGES / _DUEL_SPREAD) ** 2) / 2) / (2 * np.pi) ** 0.5 / _WINS
_WINS, _MARGIN = _WINS.round(9), _MARGIN.round(9)


@rule
def worth(state: State, unit: Unit) -> float:
    """The points that the enemy would score by destroying it, characters and all."""
    points = points_left(unit)
    if unit.characters:
        for member in party(state, unit):
            points += member.points if member.host == unit.id and member.id != unit.id else 0
    return points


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
            for place in range(salvo_count(member) if member.host == unit.id else 0):
                number, gun, shots = salvo(state, member, place, target, distance, aim)
                if shots:
                    points += shots * gun_harm(
                        state, kind_at(member, number), state.weapons[gun], target, distance, aim
                    )
        points *= exposed_kind(target).points
    return min(points, worth(state, target)) if points else 0.0


@rule
def fires_fearsome(state: State, unit: Unit, target: Unit, distance: float) -> bool:
    """FEAR-3: its volley would include a weapon that the target fears."""
    for member in party(state, unit):
        for place in range(salvo_count(member) if member.host == unit.id else 0):
            _, gun, shots = salvo(state, member, place, target, distance, 0)
            if shots and is_feared(target, state.weapons[gun]):
                return True
    return False


@rule
def mobile_share(state: State, unit: Unit, target: Unit, distance: float) -> float:
    """SHOOT-3: the share of its fire that a unit which has yet to move would keep if it did."""
    still, moved, unit.moved = fire_worth(state, unit, target, distance, 0), unit.moved, True
    moving, unit.moved = fire_worth(state, unit, target, distance, 0), moved
    return moving / still if still > 0 else 1.0


@rule
def _prowess(state: State, member: Kind, foe: int) -> float:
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
def _duels(state: State, ours: Kind, theirs: Kind, edge: float, pairs: int, spare: int) -> tuple[float, float]:
    """Wounds dealt and taken. `spare` models gang up: ours above 0, theirs below."""
    our_hit = wounds_a_hit(state, ours, state.weapons[ours.blade], theirs)
    their_hit = wounds_a_hit(state, theirs, state.weapons[theirs.blade], ours)
    unit, enemy = unit_of(state, ours), unit_of(state, theirs)
    our_wounds, their_wounds = model_wounds(unit), model_wounds(enemy)
    edge += _prowess(state, ours, theirs.id) - _prowess(state, theirs, ours.id)
    dealt, taken = pairs * _duel_wounds(edge, our_hit, their_wounds), pairs * _duel_wounds(-edge, their_hit, our_wounds)
    if spare:
        limit = gang_limit(state, enemy if spare > 0 else unit)
        more = min(abs(spare), pairs * (limit - 1))
        edge += math.copysign(0.7 + 0.7 * max(1.0, more / pairs) + 0.4, spare)
        dealt += more * _duel_wounds(edge, our_hit, their_wounds)
        taken += more * _duel_wounds(-edge, their_hit, our_wounds)
    return min(dealt, enemy.models * their_wounds), min(taken, unit.models * our_wounds)


@rule
def _squad_duels(state: State, unit: Unit, enemy: Unit, edge: float) -> tuple[float, float]:
    """As if each side were all of its next kind to fall, put right for the other kinds by their share of the models."""
    ours, theirs = exposed_kind(unit), exposed_kind(enemy)
    pairs, spare = max(1, min(unit.models, enemy.models)), unit.models - enemy.models
    plain = _duels(state, ours, theirs, edge, pairs, spare)
    dealt, taken = plain
    for side in range(2 if unit.other_count or enemy.other_count else 0):
        squad = enemy if side else unit
        for number in range(kind_count(squad)):
            kind, share = kind_at(squad, number), standing(squad, number) / max(1, squad.models)
            if share and kind.first_model != exposed_kind(squad).first_model:
                mixed = _duels(state, ours if side else kind, kind if side else theirs, edge, pairs, spare)
                dealt, taken = dealt + share * (mixed[0] - plain[0]), taken + share * (mixed[1] - plain[1])
    return max(0.0, dealt), max(0.0, taken)


@rule
def melee_worth(state: State, unit: Unit, enemy: Unit, edge: float) -> tuple[float, float, float]:
    """MELEE-1 and MELEE-3: points dealt, points lost and the margin of one round, with this edge in combat scores."""
    if unit.is_vehicle or enemy.is_vehicle:
        return _hacking(state, unit, enemy), _hacking(state, enemy, unit), 0.0
    engaged = unit.engaged, enemy.engaged
    unit.engaged = enemy.engaged = True  # For the traits that hold in melee.
    dealt, taken = _squad_duels(state, unit, enemy, edge)
    if unit.characters:
        for member in party(state, unit):
            if member.host == unit.id and member.id != unit.id:
                dealt += _duels(state, member, exposed_kind(enemy), edge, 1, 0)[0]
    if enemy.characters:
        for member in party(state, enemy):
            if member.host == enemy.id and member.id != enemy.id:
                taken += _duels(state, member, exposed_kind(unit), -edge, 1, 0)[0]
    unit.engaged, enemy.engaged = engaged
    numbers = max(-1, min(1, headcount(state, unit) - headcount(state, enemy))) * state.rules.outnumber_bonus
    return dealt * wound_worth(enemy), taken * wound_worth(unit), dealt - taken + numbers


@rule
def wound_worth(unit: Unit) -> float:
    """The points of the next wound that it loses."""
    return exposed_kind(unit).points / model_wounds(unit)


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
            for number in range(kind_count(member)):
                kind = kind_at(member, number)
                blows = standing(member, number) * attacks(state, kind, tank.id)
                damage += blows * wounds_a_hit(state, kind, state.weapons[kind.blade], tank)
    return min(1.0, damage / model_wounds(tank)) * tank.points
