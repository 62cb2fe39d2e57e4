"""The harm that a hit or a shot should do. SHOOT-4 picks a model's gun by it, and odds and bots build on it."""

import math

import numpy as np

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import Rate, Stat
from dreadfield.engine.model.state import Kind, State, Unit, Weapon
from dreadfield.engine.rules.combat.blasts import dodge_chance, shelter_from
from dreadfield.engine.rules.combat.damage import damage_bonus
from dreadfield.engine.rules.combat.shots import hit_chance, mean_hits
from dreadfield.engine.rules.core.chances import TOP, at_least
from dreadfield.engine.rules.core.kinds import exposed_kind, unit_of
from dreadfield.engine.rules.core.modifiers import armour, may_reroll, toughness
from dreadfield.engine.rules.core.units import BASE, arc_toward
from dreadfield.engine.rules.vehicles.damage import plating

_MOST_WOUNDS, _MOST_WARDS = 6, 12
"""No more of one hit's wounds, or of its rolls for a ward, are reckoned with."""
_SPRAY_SLOPE = 0.009
"""About how far a Spray spreads to each side, for each degree of its cone and each inch of its length."""
_CRITICALS = 16
"""About how much damage past its integrity finishes a vehicle."""


def _tells(ward: int, earlier: int, wounds: int) -> float:
    """The chance that a wound gets past a ward, and that so many before it have not yet felled the model."""
    fails, holds = max(0, ward - 1), 7 - ward
    ways = sum(math.comb(earlier, n) * fails**n * holds ** (earlier - n) for n in range(min(wounds, earlier + 1)))
    return float(ways * fails / 6 ** (earlier + 1))


# Each table is counted in whole numbers: a last bit that varied by processor would change the bots' games.
_DICE = np.array([at_least(max(1, sides)) for sides in range(11)])
"""By sides, dice and total: the chance of that total or more."""
_EXCESS = np.cumsum(_DICE[:, :, ::-1], axis=2)[:, :, ::-1] - _DICE
"""By how much the dice exceed that total, on average."""
_TELLS = np.fromfunction(np.vectorize(lambda *at: _tells(*map(int, at))), (7, _MOST_WARDS, _MOST_WOUNDS + 1))


@rule
def unwarded(kind: Kind) -> float:
    """CORE-9: the chance that its ward, if it has one, fails to cancel a wound."""
    return (kind.ward - 1) / 6 if kind.ward else 1.0


@rule
def model_wounds(unit: Unit) -> int:
    """The wounds that the next model to be hit can take."""
    return _wounds_of(unit, exposed_kind(unit))


@rule
def _wounds_of(unit: Unit, kind: Kind) -> int:
    if unit.is_vehicle:
        return unit.vehicle.integrity + max(1, _CRITICALS - 2 * unit.vehicle.critical)
    return max(1, unit.wounds_left[0]) if unit.full_models == 1 else kind.wounds


@rule
def _rolls(weapon: Weapon, least: int) -> float:
    return float(_DICE[weapon.sides, weapon.dice, min(TOP, max(0, least))])


@rule
def wounds_a_hit(state: State, wielder: Kind, weapon: Weapon, victim: Kind) -> float:
    """CORE-9: wounds, or integrity, that one hit takes on average."""
    unit, extra = unit_of(state, victim), damage_bonus(state, wielder, weapon, victim.id)
    if weapon.tearing or weapon.proven:
        extra += weapon.tearing * (weapon.sides // 4) + weapon.dice * weapon.proven // 5
    if unit.is_vehicle:
        plate = plating(state, unit, arc_toward(unit, unit_of(state, wielder).at), wielder.id)
        needed, step = max(0, plate - weapon.penetration) - extra, 1
        wounds = float(_EXCESS[weapon.sides, weapon.dice, min(TOP, max(0, needed))]) + max(0, -needed)
        wounds *= unwarded(victim)
    else:
        needed = max(0, armour(state, victim, wielder.id) - weapon.penetration) - extra
        wounds, step, most = 0.0, toughness(state, victim, wielder.id), min(_MOST_WOUNDS, _wounds_of(unit, victim))
        if victim.ward:
            wounds = _warded_wounds(weapon, victim.ward, needed, step, most)
        else:
            for wound in range(1, most + 1):
                wounds += _rolls(weapon, needed + wound * step)
    if may_reroll(state, wielder, Stat.DAMAGE, victim.id):
        wounds *= 2 - _rolls(weapon, needed + step)
    return wounds


@rare_rule
def _warded_wounds(weapon: Weapon, ward: int, needed: int, step: int, most: int) -> float:
    wounds = 0.0
    for earlier in range(_MOST_WARDS):
        wounds += _rolls(weapon, needed + (earlier + 1) * step) * _TELLS[ward, earlier, most]
    return wounds


@rule
def _hits_a_shot(
    state: State, wielder: Kind, weapon: Weapon, rate: Rate, needed: int, target: Unit, distance: float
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
def shot_harm(
    state: State, wielder: Kind, weapon: Weapon, rate: Rate, needed: int, target: Unit, distance: float
) -> float:
    """The models that one shot should take off a target, counting wounds as a share of the model."""
    victim = exposed_kind(target)
    wounds = wounds_a_hit(state, wielder, weapon, victim)
    if wounds == 0:
        return 0.0
    hits = _hits_a_shot(state, wielder, weapon, rate, needed, target, distance)
    return hits * min(1.0, wounds / _wounds_of(target, victim))


@rule
def shot_worth(
    state: State, wielder: Kind, weapon: Weapon, rate: Rate, needed: int, target: Unit, distance: float
) -> float:
    """The same in points."""
    return shot_harm(state, wielder, weapon, rate, needed, target, distance) * exposed_kind(target).points
