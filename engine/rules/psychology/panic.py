"""PANIC: the eight things that make a unit test, and the cascade."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Arc, Harm, Stat, Trait
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.units import (
    all_units,
    arc_toward,
    has,
    has_footprint,
    headcount,
    unbreakable,
    units_of,
    within,
    within_from,
)
from dreadfield.engine.rules.psychology.flight import rout
from dreadfield.engine.rules.psychology.leadership import count_waiver, heedless, pass_chance, pass_leadership


@rule
def can_panic(unit: Unit) -> bool:
    """CHAR-3: if the unit does not panic, nor do its characters."""
    return not (heedless(unit) or unbreakable(unit) or unit.is_vehicle or has(unit, Trait.IMMUNE_TO_PANIC))


@rule
def panic_chance(state: State, unit: Unit) -> float:
    """The chance to fail a Panic test; 0 if it takes none."""
    return 1 - pass_chance(state, unit, Stat.PANIC_TEST) if can_panic(unit) else 0.0


@rule
def take_panic_test(state: State, unit: Unit, rule_id: RuleId, threat: int = NOBODY) -> None:
    if not can_panic(unit):
        count_waiver(state, unit)
    elif not pass_leadership(state, unit, rule_id, Stat.PANIC_TEST, threat):
        rout(state, unit, threat)


@rule
def near_fleeing_friends(state: State, unit: Unit, at: Point) -> bool:
    """PANIC-1: fleeing friends within 4" unnerve a unit that does not outnumber them all together."""
    fleeing = 0
    for friend in units_of(state, unit.side):
        if friend.broken and has_footprint(friend) and within_from(unit, at, friend, state.rules.fleeing_friends_range):
            fleeing += headcount(state, friend)
    return state.rules.panic_at_fleeing_friends and not unit.broken and fleeing >= headcount(state, unit)


@rule
def unnerve_friends(state: State, loser: Unit) -> None:
    """PANIC-2: friends within 12" of a unit that breaks from melee, or dies in it, test once all is settled."""
    for friend in units_of(state, loser.side):
        if has_footprint(friend) and friend.id != loser.id and within(friend, loser, state.rules.lost_melee_range):
            friend.unnerved |= state.rules.panic_at_lost_melee


@rule
def will_be_missed(state: State, unit: Unit) -> bool:
    """PANIC-2: nobody panics at the death of a lone model with fewer than five Wounds."""
    return unit.full_models > 1 or unit.wounds >= state.rules.lone_model_wounds


@rule
def outflanked(state: State, unit: Unit, charger: Unit) -> bool:
    """PANIC-3: in melee, and charged in the flank or rear by five or more models."""
    rules = state.rules
    from_behind = unit.engaged and arc_toward(unit, charger.at) != Arc.FRONT
    return rules.panic_at_flank_charge and from_behind and headcount(state, charger) >= rules.flank_charge_models


@rule
def mourn_the_caught(state: State) -> None:
    """PANIC-4: once all charges are done, units near friends that were run down test, unless they were more."""
    for caught in all_units(state):
        if caught.caught_with and state.rules.panic_at_caught_friends:
            for friend in units_of(state, caught.side):
                if has_footprint(friend) and _caught_nearby(state, friend) >= headcount(state, friend):
                    friend.panic_due, state.unsettled = RuleId.PANIC_4, True
    for caught in all_units(state):
        caught.caught_with = 0


@rule
def _caught_nearby(state: State, unit: Unit) -> int:
    """PANIC-4: as under PANIC-1, all the units run down within 4" count together."""
    models = 0
    for friend in units_of(state, unit.side):
        if friend.caught_with and within(unit, friend, state.rules.caught_friends_range):
            models += friend.caught_with
    return models


@rule
def panic_at_losses(state: State, unit: Unit) -> bool:
    """PANIC-6, PANIC-7 and PANIC-8: one test in a phase, at a quarter lost outside melee. True if it tests."""
    rules = state.rules
    shot = unit.losses[Harm.SHOT_OR_SPELL] if rules.panic_at_shooting else 0
    repelled = unit.losses[Harm.DEFENSIVE_FIRE] if rules.panic_at_defensive_fire else 0
    lost = shot + repelled + (unit.losses[Harm.MISCHANCE] if rules.panic_at_other_losses else 0)
    if lost == 0 or unit.losses_tested or lost < rules.panic_share * unit.began_with:
        return False
    unit.losses_tested = 1 << (Harm.SHOT_OR_SPELL if shot else Harm.DEFENSIVE_FIRE if repelled else Harm.MISCHANCE)
    if shot or repelled:
        take_panic_test(state, unit, RuleId.PANIC_6 if shot else RuleId.PANIC_7, unit.shot_by)
    else:
        take_panic_test(state, unit, RuleId.PANIC_8)
    return True
