"""SITE-2 and SITE-3: buildings and crates."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Door, Ground, Trait
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.action_points import ALL, spend
from dreadfield.engine.rules.core.chances import d6s_chance
from dreadfield.engine.rules.core.contact import disengage
from dreadfield.engine.rules.core.dice import pick_up_dice, roll
from dreadfield.engine.rules.core.geometry import HAIR, bearing, distance_to_box
from dreadfield.engine.rules.core.kinds import kind_at, kind_count, present
from dreadfield.engine.rules.core.log import log_event, log_test
from dreadfield.engine.rules.core.modifiers import move, strength
from dreadfield.engine.rules.core.terms import log_bonus, log_points, log_term
from dreadfield.engine.rules.core.terrain import doorstep
from dreadfield.engine.rules.core.units import has, party
from dreadfield.engine.rules.movement.hiding import hide, reveal
from dreadfield.engine.rules.movement.movement import arrive, draw_fire, put
from dreadfield.engine.rules.movement.pathfinding import plan_arrival


@rule
def can_loot(state: State, unit: Unit, number: int) -> bool:
    """SITE-3: a crate within 1" that nobody has opened."""
    crate = state.sites[number]
    near = distance_to_box(unit.at, crate.at, crate.half) <= unit.radius + state.rules.crate_range + HAIR
    return near and not crate.looted and unit.building == NOWHERE


@rule
def can_try_door(state: State, unit: Unit, number: int) -> bool:
    """SITE-2: a unit on foot that can reach the door may go in, or break it down if it is sealed."""
    building = state.sites[number]
    if unit.building != NOWHERE:
        return unit.building == number and building.door == Door.SEALED
    if building.door != Door.SEALED:
        occupant = state.units[max(0, building.occupant)]
        known_full = building.occupant != NOBODY and (occupant.side == unit.side or not occupant.hidden)
        if known_full or has(unit, Trait.MONSTER):
            return False
    return plan_arrival(state, unit, doorstep(building, unit.radius), move(state, unit))


@rule
def use_site(state: State, unit: Unit, number: int) -> None:
    site = state.sites[number]
    reveal(state, unit)
    if site.ground == Ground.CRATE:
        _loot(state, unit, number)
        return
    at_door = unit.building == number or (can_try_door(state, unit, number) and arrive(state, unit))
    spend(state, unit, ALL if site.door == Door.SEALED else state.rules.move_cost)
    if at_door and site.door == Door.SEALED:
        _batter(state, unit, number)
    elif at_door and site.occupant != NOBODY:
        reveal(state, state.units[site.occupant], RuleId.MOVE_5, unit.id)
    elif at_door:
        disengage(state, unit)
        put(state, unit, site.at, bearing(site.at, unit.at))
        unit.building, site.occupant = number, unit.id
        log_event(state, RuleId.SITE_2, EventKind.ENTERS, unit.id, NOBODY, number)
        hide(state, unit)
    draw_fire(state, unit)


@rule
def _loot(state: State, unit: Unit, number: int) -> None:
    """SITE-3: the unit spends its order to take what is there."""
    crate = state.sites[number]
    spend(state, unit, ALL)
    log_event(state, RuleId.SITE_3, EventKind.PRIZE if crate.prize else EventKind.EMPTY_CRATE, unit.id, NOBODY, number)
    if crate.prize:
        state.banked[unit.side] += state.rules.prize_worth
        log_points(state, unit.side, state.rules.prize_worth)
    crate.looted, crate.prize, crate.known[0], crate.known[1] = True, False, True, True


@rule
def battering_strength(state: State, unit: Unit) -> int:
    strongest = 0
    for member in party(state, unit):
        for number in range(kind_count(member) if member.host == unit.id else 0):
            if present(member, number):
                strongest = max(strongest, strength(state, kind_at(member, number)))
    return strongest


@rule
def batter_chance(state: State, unit: Unit) -> float:
    return d6s_chance(1, state.rules.door_strength - battering_strength(state, unit))


@rule
def _batter(state: State, unit: Unit, number: int) -> None:
    """SITE-2: a sealed door gives way to a D6 + Strength of 7 or more."""
    pick_up_dice(state)
    broken_down = roll(state, 6) + battering_strength(state, unit) >= state.rules.door_strength
    log_test(state, RuleId.SITE_2, EventKind.BATTERS, unit.id, NOBODY, number, broken_down)
    log_term(state, Term.NEEDED, state.rules.door_strength)
    log_bonus(state, Term.STRENGTH, battering_strength(state, unit))
    if broken_down:
        state.sites[number].door = Door.DESTROYED
