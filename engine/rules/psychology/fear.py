"""FEAR and TERROR."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Ground, Stat, Step, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.action_points import shake
from dreadfield.engine.rules.core.geometry import length
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.ranks import nearer, ranked_side
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.terrain import screened
from dreadfield.engine.rules.core.units import (
    among,
    enemies_of,
    has,
    has_footprint,
    headcount,
    is_revealed,
    party,
    unbreakable,
    within_from,
)
from dreadfield.engine.rules.psychology.flight import rout
from dreadfield.engine.rules.psychology.leadership import (
    count_waiver,
    gets_second_try,
    heedless,
    pass_chance,
    pass_leadership,
)
from dreadfield.engine.rules.vehicles.crew import crew_keeps_nerve, crew_nerve, crew_nerve_chance

NO_DREAD, FEAR, TERROR = 0, 1, 2


@rule
def own_dread(state: State, member: Unit) -> int:
    """TERROR-1: a cause of Terror also causes Fear."""
    if has(member, Trait.TERROR):
        return TERROR if state.rules.terror else FEAR
    return FEAR if has(member, Trait.FEAR) else NO_DREAD


@rule
def dread_caused(state: State, unit: Unit) -> int:
    """CHAR-1: a character's Fear or Terror counts against its squad's enemies."""
    worst = own_dread(state, unit)
    if unit.characters:
        for member in party(state, unit):
            if member.host == unit.id:
                worst = max(worst, own_dread(state, member))
    return worst


@rule
def dread_of(state: State, unit: Unit, cause: Unit) -> int:
    """The test that an enemy calls for in this unit, if any."""
    dread = dread_caused(state, cause)
    if dread == NO_DREAD or heedless(unit) or unbreakable(unit) or among(unit.unafraid_of, cause) or cause.asleep:
        return NO_DREAD
    own = own_dread(state, unit)
    if own >= dread:  # TERROR-1 and FEAR-4
        return NO_DREAD
    if dread == TERROR and not (own == FEAR or unit.terror_tested or has(unit, Trait.IMMUNE_TO_TERROR)):
        return TERROR
    return FEAR if state.rules.fear and not has(unit, Trait.IMMUNE_TO_FEAR) else NO_DREAD


@rule
def nerve_chance(state: State, unit: Unit, test: Stat, cause: int = NOBODY) -> float:
    """The chance to pass a Fear or Terror test: on Leadership, or VEHICLE-7 for a crew."""
    if unit.is_vehicle:
        return crew_nerve_chance(crew_nerve(state, unit, test, cause), gets_second_try(state, unit, test, cause))
    return pass_chance(state, unit, test, 0, cause)


@rule
def dread_chance(state: State, unit: Unit, cause: Unit) -> float:
    """The chance to pass the test that an enemy calls for; 1 if it calls for none."""
    dread = dread_of(state, unit, cause)
    if dread == NO_DREAD:
        return 1.0
    return nerve_chance(state, unit, Stat.TERROR_TEST if dread == TERROR else Stat.FEAR_TEST, cause.id)


@rule
def face_dread(state: State, unit: Unit, cause: Unit, fear_rule: RuleId) -> None:
    """FEAR-1, FEAR-2 and TERROR-2: one test, on charging or on being charged."""
    if dread_caused(state, cause) == NO_DREAD:
        return
    dread, own = dread_of(state, unit, cause), own_dread(state, unit)
    if own != NO_DREAD:
        count(state, RuleId.TERROR_1 if own == TERROR else RuleId.FEAR_4)
    elif dread == NO_DREAD:
        count_waiver(state, unit)
    elif unit.terror_tested and dread_caused(state, cause) == TERROR:
        count(state, RuleId.TERROR_4)
    if dread != NO_DREAD:
        _test(state, unit, cause, RuleId.TERROR_2 if dread == TERROR else fear_rule)


@rule
def in_terror_range(state: State, unit: Unit, at: Point, cause: Unit) -> bool:
    """TERROR-3: standing there it is within 8", and no rock or building lies between."""
    near = within_from(unit, at, cause, state.rules.terror_range)
    return near and not screened(state, at, cause.at, Ground.BUILDING)


@rule
def nearby_terror(state: State, unit: Unit) -> int:
    """TERROR-3: the nearest cause of Terror in range."""
    nearest, least = NOBODY, 1e9
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy) and dread_of(state, unit, enemy) == TERROR:
            distance = length(enemy.at - unit.at)
            if nearer(state, enemy, distance, nearest, least) and in_terror_range(state, unit, unit.at, enemy):
                nearest, least = enemy.id, distance
    return nearest


@rule
def face_nearby_terror(state: State, unit: Unit) -> None:
    """TERROR-3: test for the cause that the unit began the turn near, wherever that is by now."""
    if unit.dreads != NOBODY and not among(unit.unafraid_of, state.units[unit.dreads]):
        if heedless(unit):
            count_waiver(state, unit)
        else:
            _test(state, unit, state.units[unit.dreads], RuleId.TERROR_3)


@rule
def fears_weapons(state: State, unit: Unit) -> bool:
    immune = unbreakable(unit) or has(unit, Trait.IMMUNE_TO_FEAR) or own_dread(state, unit) == TERROR
    return state.rules.fear and not immune and not heedless(unit)


@rule
def face_fearsome_weapon(state: State, unit: Unit) -> None:
    """FEAR-3: struck by a weapon that it fears, a unit tests, once a phase."""
    wielder, unit.struck_by = state.units[unit.struck_by], NOBODY
    terrified_out_of_it = wielder.side != unit.side and among(unit.unafraid_of, wielder)
    if fears_weapons(state, unit) and not unit.fear_tested and not terrified_out_of_it:
        unit.fear_tested = True
        _test(state, unit, wielder, RuleId.FEAR_3)


@rule
def _test(state: State, unit: Unit, cause: Unit, rule_id: RuleId) -> None:
    """TERROR-4: one Terror test a battle. COMMAND-2: a failure waits on any commander who may Terrify."""
    terror = rule_id == RuleId.TERROR_2 or rule_id == RuleId.TERROR_3
    test = Stat.TERROR_TEST if terror else Stat.FEAR_TEST
    if unit.is_vehicle:
        passed = crew_keeps_nerve(state, unit, rule_id, test, cause.id)
    else:
        passed = pass_leadership(state, unit, rule_id, test, cause.id)
    if terror and (passed or not state.rules.terror_retest_after_failure):
        for member in party(state, unit):
            member.terror_tested |= member.host == unit.id
    if not passed:
        push(state, Step.LOSE_NERVE, unit.id, cause.id, rule_id)
        for number in ranked_side(state, unit.side):
            if state.units[number].is_vehicle and cause.side != unit.side:
                push(state, Step.TERRIFY, number, cause.id, unit.id)


@rule
def lose_nerve(state: State, unit: Unit, cause: Unit, failed: int) -> None:
    """What follows a failed test: FEAR-1, FEAR-2, FEAR-3, TERROR-5, or VEHICLE-7 for a crew."""
    if not has_footprint(unit) or unit.broken or (cause.side != unit.side and among(unit.unafraid_of, cause)):
        return
    if unit.is_vehicle:
        shake(state, unit)
        log_event(state, RuleId.VEHICLE_7, EventKind.SHAKEN, unit.id)
    elif failed == RuleId.FEAR_2:
        unit.charged = False
        log_event(state, RuleId.FEAR_2, EventKind.BALKS, unit.id, cause.id)
    elif failed == RuleId.FEAR_1 and headcount(state, cause) <= headcount(state, unit):
        unit.cowed = True
        log_event(state, RuleId.FEAR_1, EventKind.COWED, unit.id, cause.id)
    else:
        if failed == RuleId.TERROR_2 or failed == RuleId.TERROR_3:
            unit.terrified = True
            count(state, RuleId.TERROR_5)
        rout(state, unit, cause.id, failed == RuleId.FEAR_1)
