"""HOUSE-3: what a trait or a power does to the units that it falls on."""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, NOBODY, Harm, Place, When
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import NONE, Amount, Effect, State, Unit
from dreadfield.engine.rules.combat.damage import begin_attack, fall, next_victim, wound
from dreadfield.engine.rules.core.action_points import shake
from dreadfield.engine.rules.core.dice import pick_up_dice, roll_sum
from dreadfield.engine.rules.core.kinds import kind_of, weakest_model
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.ranks import ranked_party, ranked_side
from dreadfield.engine.rules.core.units import (
    alive,
    among,
    body_of,
    has_footprint,
    headcount,
    units_of,
)
from dreadfield.engine.rules.house.forced_tests import take_test, takes_test
from dreadfield.engine.rules.house.moments import TAKEN_ALONE
from dreadfield.engine.rules.house.traits import holds_in_public, in_reach
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.vehicles.damage import damage_vehicle


@rule
def units_affected(state: State, centre: Unit, side: int, inches: float, when: When) -> int:
    """The slots of a side's footprints within reach. They are all picked before any is touched."""
    slots = 0
    for unit in units_of(state, side):
        if has_footprint(unit) and in_reach(state, centre, unit, inches) and holds_in_public(state, when, unit):
            slots |= 1 << unit.slot
    return slots


@rule
def apply_to_all(state: State, effect: Effect, source: Unit, side: int, slots: int) -> None:
    for number in ranked_side(state, side):
        if among(slots, state.units[number]):
            apply_effect(state, effect, source, state.units[number], True)


@rare_rule
def apply_effect(state: State, effect: Effect, source: Unit, unit: Unit, with_characters: bool) -> None:
    """HOUSE-3: each part in turn, with dice of its own for each unit."""
    if not alive(unit):
        return
    with_characters &= has_footprint(unit)
    begin_attack(state, source.id, unit.id, Harm.SHOT_OR_SPELL)
    if _is_given(effect.heal):
        _heal(state, unit, with_characters, _rolled(state, effect.heal))
    if _is_given(effect.wounds):
        _wound(state, unit, with_characters, _rolled(state, effect.wounds))
    if _is_given(effect.lose_models):
        _remove_models(state, unit, with_characters, _rolled(state, effect.lose_models))
    body = body_of(state, unit)
    if (headcount(state, unit) if with_characters else unit.models) == 0:
        return
    if effect.shaken:
        shake(state, body)
        log_event(state, RuleId.HOUSE_3, EventKind.RATTLED, body.id)
    if effect.applies != NONE:
        _apply_trait(state, unit, with_characters, effect.applies)
    if effect.test != NONE:
        _call_for_test(state, unit, with_characters, source.id if source.side != unit.side else NOBODY, effect.test)


@rule
def _call_for_test(state: State, unit: Unit, with_characters: bool, cause: int, test: int) -> None:
    for number in ranked_party(state, unit):
        member = state.units[number]
        own_test = with_characters and TAKEN_ALONE[test] and member.host == unit.id and member.models > 0
        if (member.id == unit.id or own_test) and takes_test(state, member, test):
            take_test(state, member, cause, test)


@rule
def _is_given(amount: Amount) -> bool:
    return amount.dice + amount.bonus > 0


@rule
def mean(amount: Amount) -> float:
    return amount.dice * (amount.sides + 1) / 2 + amount.bonus


@rule
def _rolled(state: State, amount: Amount) -> int:
    pick_up_dice(state)
    return roll_sum(state, amount.dice, amount.sides) + amount.bonus


@rule
def _heal(state: State, unit: Unit, with_characters: bool, wounds: int) -> None:
    """The senior first. No fallen model returns. A vehicle regains integrity."""
    left = wounds
    if unit.is_vehicle:
        left -= min(left, unit.vehicle.full_integrity - unit.vehicle.integrity)
        unit.vehicle.integrity += wounds - left
    for number in ranked_party(state, unit):
        member = state.units[number]
        if not member.is_vehicle and (member.id == unit.id or (with_characters and member.host == unit.id)):
            for model in range(member.full_models):
                if member.wounds_left[model]:
                    healed = max(0, min(left, kind_of(member, model).wounds - member.wounds_left[model]))
                    member.wounds_left[model] += healed
                    left -= healed
    if left < wounds:
        log_event(state, RuleId.HOUSE_3, EventKind.MENDED, unit.id, NOBODY, wounds - left)


@rule
def _wound(state: State, unit: Unit, with_characters: bool, wounds: int) -> None:
    """One at a time, so that none is wasted on a model that has fallen. A vehicle takes them on the hull."""
    if unit.is_vehicle:
        damage_vehicle(state, unit, wounds, Place.HULL)
        return
    lost = 0
    for _ in range(wounds):
        victim = next_victim(state, unit) if with_characters else unit
        if victim.models:
            lost += wound(state, victim, weakest_model(victim), 1)
    log_event(state, RuleId.HOUSE_3, EventKind.DAMAGE, unit.id, NOBODY, lost)


@rule
def _remove_models(state: State, unit: Unit, with_characters: bool, models: int) -> None:
    reveal(state, unit)
    lost = 0
    for _ in range(models):
        victim = next_victim(state, unit) if with_characters else unit
        if victim.models:
            fall(state, victim, weakest_model(victim))
            lost += 1
    log_event(state, RuleId.HOUSE_3, EventKind.STRUCK_DOWN, unit.id, NOBODY, lost)


@rule
def _apply_trait(state: State, unit: Unit, with_characters: bool, trait: int) -> None:
    built_in = 1 << trait if trait < FIRST_HOUSE_TRAIT else 0
    house = 0 if built_in else 1 << (trait - FIRST_HOUSE_TRAIT)
    for member in units_of(state, unit.side):
        if member.id == unit.id or (with_characters and member.host == unit.id):
            member.applied.built_in |= built_in
            member.applied.house |= house
            member.applied_next.built_in |= built_in
            member.applied_next.house |= house
    log_event(state, RuleId.HOUSE_3, EventKind.GAINS, unit.id, NOBODY, trait)
