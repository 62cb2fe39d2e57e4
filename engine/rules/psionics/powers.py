"""HOUSE-5: a scenario's own powers. They are declared, rolled for and blocked as any ability is."""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import NOBODY, Reach, Target, When
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Power, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.stack import offer_power, offer_unit
from dreadfield.engine.rules.core.terrain import sees
from dreadfield.engine.rules.core.units import alive, body_of, is_revealed, units_of
from dreadfield.engine.rules.house.effects import apply_effect, apply_to_all, units_affected
from dreadfield.engine.rules.house.traits import side_reached
from dreadfield.engine.rules.psionics.reach import in_range


@rule
def power_reaches(state: State, psychic: Unit, power: Power, unit: Unit) -> bool:
    """HOUSE-5: an enemy must be in sight, and is struck as a whole. A friend may be a character in a squad."""
    if power.target == Target.SELF:
        return unit.id == psychic.id
    if not alive(unit) or (unit.side == psychic.side) != (power.target == Target.FRIEND):
        return False
    known = power.target == Target.FRIEND or (is_revealed(unit) and sees(state, body_of(state, psychic), unit))
    return known and in_range(state, psychic, unit, power.inches)


@rule
def candidates(state: State, psychic: Unit, power: Power) -> list[Unit]:
    return units_of(state, 1 - psychic.side if power.target == Target.ENEMY else psychic.side)


@rare_rule
def offer_powers(state: State, psychic: Unit) -> None:
    for slot in range(psychic.power_count):
        power = state.powers[psychic.powers[slot]]
        for unit in candidates(state, psychic, power):
            if power_reaches(state, psychic, power, unit):
                offer_power(state, psychic.powers[slot], slot)
                break


@rare_rule
def offer_power_targets(state: State, psychic: Unit) -> None:
    power = state.powers[state.spell.power]
    for unit in candidates(state, psychic, power):
        if power_reaches(state, psychic, power, unit):
            offer_unit(state, Verb.PICK_ENEMY if power.target == Target.ENEMY else Verb.PICK_FRIEND, unit)


@rule
def area_of_effect(state: State, psychic: Unit, power: Power, target: Unit) -> int:
    """For a power with a reach, the slots of the caster's friends or enemies that are near enough to its target."""
    return units_affected(state, target, side_reached(power.reach, psychic.side), power.within, When.ALWAYS)


@rare_rule
def work_power(state: State, psychic: Unit, target: Unit) -> None:
    number = state.spell.power
    power = state.powers[number]
    state.powers_fired[number] += 1
    log_event(state, RuleId.HOUSE_5, EventKind.POWER_WORKS, psychic.id, NOBODY, number)
    if power.reach == Reach.SELF:
        apply_effect(state, power.effect, psychic, target, power.target != Target.SELF)
    else:
        slots = area_of_effect(state, psychic, power, target)
        apply_to_all(state, power.effect, psychic, side_reached(power.reach, psychic.side), slots)
