"""HOUSE-4: built-in traits that a unit holds only for now.

They are written into `Unit.traits` between steps, so that every rule reads them as it does any other, at no cost.
"""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import NOBODY, Trait, When
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.kinds import held_by_some
from dreadfield.engine.rules.core.log import count
from dreadfield.engine.rules.core.units import alive, all_units
from dreadfield.engine.rules.house.traits import holds_in_public, house_traits, may_feel, source_of

_FOR_FOOT, _FOR_VEHICLES = (
    sum(1 << trait for trait in Trait if trait.row.bearer in ("any", bearer)) for bearer in ("foot", "vehicle")
)
_FRENZY, _FLYING = 1 << Trait.FRENZY, 1 << Trait.FLYING


@rule
def review_grants(state: State) -> None:
    if state.lends_traits:
        _review(state)


@rule
def review_charging_grants(state: State) -> None:
    """For odds that suppose a charge, which only a grant that hangs on charging can change."""
    for trait in range(state.house_rule_count):
        if state.house_rules[trait].grants and state.house_rules[trait].when == When.CHARGING:
            _review(state)
            return


@rule
def grantable_to(unit: Unit) -> int:
    """FRENZY-6: Frenzy that is lost for good does not come back."""
    return (_FOR_VEHICLES if unit.is_vehicle else _FOR_FOOT) & ~(_FRENZY if unit.lost_frenzy else 0)


@rule
def _in_force(state: State, trait: int, unit: Unit) -> bool:
    reached = may_feel(unit, trait) and source_of(state, trait, unit, house_traits(unit)) != NOBODY
    return reached and holds_in_public(state, state.house_rules[trait].when, unit)


@rare_rule
def _review(state: State) -> None:
    for unit in all_units(state):
        if not alive(unit):
            continue
        own, granted = unit.traits & ~unit.granted, unit.applied.built_in
        for trait in range(state.house_rule_count):
            grants = state.house_rules[trait].grants
            if grants & ~granted and _in_force(state, trait, unit):
                granted |= grants
        partly_own = held_by_some(unit) & _FLYING  # CORE-3: the other models still need the grant.
        unit.granted = granted & grantable_to(unit) & (~own | partly_own)
        unit.traits = own | partly_own | unit.granted


@rare_rule
def count_standing_traits(state: State) -> None:
    """Modifiers and grants never fire. So each is counted once a turn, for each unit that it is in force on."""
    for trait in range(state.house_rule_count):
        house = state.house_rules[trait]
        if not (house.grants or house.modifies):
            continue
        for unit in all_units(state):
            if alive(unit) and _in_force(state, trait, unit):
                state.traits_fired[trait] += 1
                count(state, RuleId.HOUSE_4 if house.grants else RuleId.HOUSE_1)


@rule
def age_applied_traits(unit: Unit) -> None:
    """HOUSE-3: as a turn begins, those that were applied before the last one lapse."""
    unit.applied.built_in, unit.applied.house = unit.applied_next.built_in, unit.applied_next.house
    unit.applied_next.built_in = unit.applied_next.house = 0
