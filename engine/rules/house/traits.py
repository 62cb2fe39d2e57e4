"""HOUSE-1: who bears a scenario's own trait, and on whom it is in force."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import unhandled
from dreadfield.engine.model.enums import NOBODY, Cover, Reach, When
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.geometry import length
from dreadfield.engine.rules.core.kinds import kind_at, kind_count, kind_of, standing
from dreadfield.engine.rules.core.ranks import nearer
from dreadfield.engine.rules.core.units import (
    alive,
    among,
    body_of,
    enemies_of,
    headcount,
    units_of,
    within,
)


@rule
def house_traits(unit: Unit) -> int:
    """Those of its living models, or of all once none is left, and those that effects have applied to it."""
    if not unit.other_count:
        return unit.house_traits | unit.applied.house
    traits = unit.applied.house
    for number in range(kind_count(unit)):
        if unit.models == 0 or standing(unit, number):
            traits |= kind_at(unit, number).house_traits
    return traits


@rule
def bears(unit: Unit, trait: int) -> bool:
    return (unit.may_bear >> trait) & 1 != 0 and (house_traits(unit) >> trait) & 1 != 0


@rule
def may_feel(unit: Unit, trait: int) -> bool:
    """If not, no bearer of the trait can reach it."""
    return ((unit.may_feel | unit.applied.house) >> trait) & 1 != 0


@rule
def has_uses_left(state: State, bearer: Unit, trait: int) -> bool:
    uses = state.house_rules[trait].uses
    return uses == 0 or bearer.used[trait] < uses


@rule
def holds(state: State, when: When, unit: Unit) -> bool:
    body = body_of(state, unit)
    if when == When.ALWAYS:
        return True
    if when == When.CHARGING:
        return body.charged
    if when == When.IN_MELEE:
        return body.engaged
    if when == When.IN_COVER or when == When.IN_THE_OPEN:
        return (body.cover != Cover.NONE) == (when == When.IN_COVER)
    if when == When.STATIONARY:
        return not body.moved
    if when == When.SHAKEN:
        return unit.shaken
    if when == When.BROKEN:
        return body.broken
    if when == When.BELOW_HALF:
        return 2 * body.models < body.full_models
    if when == When.GENERAL_ALIVE:
        return _general_alive(state, unit.side)
    if when == When.OUTNUMBERED:
        return body.engaged and _outnumbered(state, body)
    if when == When.WOUNDED:
        return wounds_missing(unit) > 0
    unhandled(when)
    return False


@rule
def holds_in_public(state: State, when: When, unit: Unit) -> bool:
    """For grants and effects, which the enemy sees. CORE-11: a hidden unit counts as in cover, wherever it is."""
    if unit.hidden and (when == When.IN_COVER or when == When.IN_THE_OPEN):
        return when == When.IN_COVER
    return holds(state, when, unit)


@rule
def _general_alive(state: State, side: int) -> bool:
    for friend in units_of(state, side):
        if friend.general and friend.models > 0:
            return True
    return False


@rule
def _outnumbered(state: State, unit: Unit) -> bool:
    """The enemies that it touches have more models than all of its side who touch them."""
    lead, friends = 0, 0
    for enemy in enemies_of(state, unit):
        if among(unit.contacts, enemy) and enemy.engaged:
            lead, friends = lead + headcount(state, enemy), friends | enemy.contacts
    for friend in units_of(state, unit.side):
        if among(friends, friend) and friend.engaged:
            lead -= headcount(state, friend)
    return lead > 0


@rule
def wounds_missing(member: Unit) -> int:
    """Those that its living models have lost, or a vehicle's integrity."""
    if member.is_vehicle:
        return member.vehicle.full_integrity - member.vehicle.integrity
    missing = 0
    for model in range(member.full_models):
        if member.wounds_left[model]:
            missing += max(0, kind_of(member, model).wounds - member.wounds_left[model])
    return missing


@rule
def in_reach(state: State, source: Unit, unit: Unit, inches: float) -> bool:
    """CORE-11: nothing reaches into hiding or out of it, since that would betray the place."""
    centre, body = body_of(state, source), body_of(state, unit)
    touching = centre.side != body.side and among(centre.contacts, body)  # SITE-2: perhaps only at a door.
    return centre.id == body.id or touching or (not (source.hidden or unit.hidden) and within(centre, body, inches))


@rule
def side_reached(reach: Reach, side: int) -> int:
    return 1 - side if reach == Reach.ENEMIES else side


@rule
def source_of(state: State, trait: int, unit: Unit, own_traits: int, spent: bool = False) -> int:
    """The bearer whose trait reaches a unit, whatever its `when`: the unit itself, or else the nearest, or NOBODY.

    With `spent`, a bearer that has no uses left does not count.
    """
    house = state.house_rules[trait]
    own = house.reach != Reach.ENEMIES and (own_traits >> trait) & 1 != 0
    if own and (not spent or has_uses_left(state, unit, trait)):
        return unit.id
    nearest, least = NOBODY, 1e9
    if house.reach != Reach.SELF:
        for bearer in units_of(state, side_reached(house.reach, unit.side)):
            if bears(bearer, trait) and alive(bearer) and in_reach(state, bearer, unit, house.within):
                distance = length(bearer.at - unit.at)
                if nearer(state, bearer, distance, nearest, least) and (
                    not spent or has_uses_left(state, bearer, trait)
                ):
                    nearest, least = bearer.id, distance
    return nearest


@rule
def is_quarry(state: State, trait: int, foe: Unit) -> bool:
    """HOUSE-1: the trait's `against` names this unit's profile, or a trait that it has."""
    against = state.house_rules[trait].against
    return ((foe.quarry_of >> trait) & 1) | (foe.traits & against.built_in) | (house_traits(foe) & against.house) != 0


@rule
def tells_against(state: State, trait: int, unit: Unit, foe: int) -> bool:
    """With no one opponent, as in a Break test, any enemy in contact will do."""
    if not state.house_rules[trait].limited:
        return True
    if foe != NOBODY:
        return state.units[foe].side != unit.side and is_quarry(state, trait, state.units[foe])
    for enemy in enemies_of(state, unit):
        if among(body_of(state, unit).contacts, enemy) and is_quarry(state, trait, enemy):
            return True
    return False
