"""Which of a scenario's own traits can matter to each unit, so that the rules need not look for the rest."""

from dreadfield.engine.jit.compiler import rule, shared_kernel
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, Reach, Stat
from dreadfield.engine.model.state import Effect, State
from dreadfield.engine.rules.core.kinds import kind_at, kind_count
from dreadfield.engine.rules.core.units import all_units
from dreadfield.engine.rules.house.traits import side_reached

_STATS = len(Stat)


@rule
def _applied_by(effect: Effect) -> int:
    return 1 << (effect.applies - FIRST_HOUSE_TRAIT) if effect.applies >= FIRST_HOUSE_TRAIT else 0


@shared_kernel
def note_reaches(state: State) -> None:
    """A trait that some effect applies may come to anybody."""
    if not state.house_rule_count:
        return
    applied = 0
    for house in state.house_rules[: state.house_rule_count]:
        applied |= _applied_by(house.effect)
    for power in state.powers[: state.power_count]:
        applied |= _applied_by(power.effect)
    for unit in all_units(state):
        unit.may_feel = unit.house_stats = 0
        for number in range(kind_count(unit)):
            unit.may_feel |= kind_at(unit, number).house_traits
        unit.may_bear = unit.may_feel | applied | unit.applied.house | unit.applied_next.house
    for trait in range(state.house_rule_count):
        reach, sides = state.house_rules[trait].reach, 0
        for bearer in all_units(state):
            sides |= (reach != Reach.SELF and (bearer.may_bear >> trait) & 1 != 0) << side_reached(reach, bearer.side)
        for unit in all_units(state):
            unit.may_feel |= ((sides >> unit.side) & 1) << trait
    for modifier in state.modifiers[: state.modifier_starts[_STATS]]:
        for unit in state.units[: state.unit_starts[2] if modifier.trait >= FIRST_HOUSE_TRAIT else 0]:
            unit.house_stats |= (
                ((unit.may_feel | unit.may_bear) >> (modifier.trait - FIRST_HOUSE_TRAIT)) & 1
            ) << modifier.stat
