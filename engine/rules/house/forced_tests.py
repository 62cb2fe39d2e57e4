"""HOUSE-3: the tests that an effect calls for: who takes each, and what follows."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.dispatch import dispatch
from dreadfield.engine.model.enums import NOBODY, TESTS, Stat, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.action_points import shake
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.units import (
    body_of,
    has,
    unbreakable,
)
from dreadfield.engine.rules.psychology.fear import TERROR, fears_weapons, own_dread
from dreadfield.engine.rules.psychology.flight import big_enough_to_rally, rally, rout
from dreadfield.engine.rules.psychology.leadership import heedless, pass_leadership
from dreadfield.engine.rules.psychology.panic import can_panic
from dreadfield.engine.rules.vehicles.crew import crew_keeps_nerve


@rule
def _can_break(state: State, unit: Unit) -> bool:
    body = body_of(state, unit)
    return not (body.broken or body.asleep or body.is_vehicle or unbreakable(body))


@rule
def _can_rally(state: State, unit: Unit) -> bool:
    body = body_of(state, unit)
    return body.broken and not body.asleep and big_enough_to_rally(state, body)


@rule
def _can_fear(state: State, unit: Unit) -> bool:
    return fears_weapons(state, body_of(state, unit))


@rule
def _can_be_terrified(state: State, unit: Unit) -> bool:
    body = body_of(state, unit)
    immune = unbreakable(body) or has(body, Trait.IMMUNE_TO_TERROR) or own_dread(state, body) == TERROR
    return state.rules.terror and not (immune or heedless(body))


@rule
def _can_panic(state: State, unit: Unit) -> bool:
    return can_panic(body_of(state, unit))


@rule
def _can_be_dazed(state: State, unit: Unit) -> bool:
    return state.rules.stupidity and not (unit.dazed or unit.asleep or unit.is_vehicle or body_of(state, unit).broken)


@rule
def _can_be_calmed(state: State, unit: Unit) -> bool:
    return unit.raging


_TAKERS = {
    Stat.BREAK_TEST: _can_break,
    Stat.RALLY_TEST: _can_rally,
    Stat.FEAR_TEST: _can_fear,
    Stat.TERROR_TEST: _can_be_terrified,
    Stat.PANIC_TEST: _can_panic,
    Stat.STUPIDITY_TEST: _can_be_dazed,
    Stat.RESTRAINT_TEST: _can_be_calmed,
}


@dispatch(_TAKERS, TESTS)
def takes_test(state: State, unit: Unit, test: int) -> bool:
    """Whoever is spared a kind of test is spared this one too."""
    raise NotImplementedError


@rule
def _passes(state: State, unit: Unit, cause: int, test: int) -> bool:
    log_event(state, RuleId.HOUSE_3, EventKind.MUST_TEST, unit.id, NOBODY, test)
    if unit.is_vehicle:
        return crew_keeps_nerve(state, unit, RuleId.HOUSE_3, test, cause)  # type: ignore[arg-type]
    return pass_leadership(state, unit, RuleId.HOUSE_3, test, cause)  # type: ignore[arg-type]


@rule
def _test_or_flee(state: State, unit: Unit, cause: int, test: int) -> None:
    """VEHICLE-7: a crew is Shaken instead."""
    body = body_of(state, unit)
    if _passes(state, body, cause, test):
        return
    if body.is_vehicle:
        shake(state, body)
        log_event(state, RuleId.VEHICLE_7, EventKind.SHAKEN, body.id)
    else:
        body.terrified = test == Stat.TERROR_TEST
        rout(state, body, cause)


@rule
def _test_to_rally(state: State, unit: Unit, cause: int, test: int) -> None:
    if _passes(state, body_of(state, unit), cause, test):
        rally(state, body_of(state, unit))


@rule
def _test_or_be_dazed(state: State, unit: Unit, cause: int, test: int) -> None:
    if not _passes(state, unit, cause, test):
        unit.dazed, unit.raging, unit.overwatch = True, False, False


@rule
def _test_to_calm(state: State, unit: Unit, cause: int, test: int) -> None:
    unit.raging = not _passes(state, unit, cause, test)


_OUTCOMES = {
    **dict.fromkeys((Stat.BREAK_TEST, Stat.FEAR_TEST, Stat.TERROR_TEST, Stat.PANIC_TEST), _test_or_flee),
    Stat.RALLY_TEST: _test_to_rally,
    Stat.STUPIDITY_TEST: _test_or_be_dazed,
    Stat.RESTRAINT_TEST: _test_to_calm,
}


@dispatch(_OUTCOMES, TESTS)
def take_test(state: State, unit: Unit, cause: int, test: int) -> None:
    raise NotImplementedError
