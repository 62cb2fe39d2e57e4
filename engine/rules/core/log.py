"""Counting and logging what the rules do."""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import NOBODY
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import LOG_WINDOW, MAX_EVENT_DICE, State


@rule
def count(state: State, rule_id: RuleId) -> None:
    state.fired[rule_id] += 1


@rule
def log_event(state: State, rule_id: RuleId, kind: EventKind, unit: int, other: int = NOBODY, value: int = 0) -> None:
    """Count a rule, and log it with the dice rolled since the last event."""
    state.fired[rule_id] += 1
    if state.log.on:
        _write(state, rule_id, kind, unit, other, value, -1)


@rule
def log_test(state: State, rule_id: RuleId, kind: EventKind, unit: int, other: int, target: int, passed: bool) -> None:
    state.fired[rule_id] += 1
    if state.log.on:
        _write(state, rule_id, kind, unit, other, target, 1 if passed else 0)


@rule
def log_aside(state: State, rule_id: RuleId, kind: EventKind, unit: int, value: int) -> None:
    """Log what happens in the middle of an attack, and leave the dice for the event that sums the attack up."""
    rolled = state.log.rolled
    log_event(state, rule_id, kind, unit, NOBODY, value)
    state.log.rolled = rolled


@rule
def log_remark(state: State, rule_id: RuleId, kind: EventKind, unit: int, other: int = NOBODY, value: int = 0) -> None:
    """Say more about a rule that has been counted already."""
    if state.log.on:
        _write(state, rule_id, kind, unit, other, value, -1)


@rare_rule
def log_secret(state: State, rule_id: RuleId, kind: EventKind, unit: int, value: int) -> None:
    """CORE-11: a remark that only the unit's own side may know."""
    log = state.log
    log_remark(state, rule_id, kind, unit, NOBODY, value)
    if log.on and log.start < log.seen <= log.start + LOG_WINDOW:
        log.events[log.seen - log.start - 1].only_for = state.units[unit].side


@rule
def log_wielder(state: State, wielder: int, weapon: int) -> None:
    """Who deals the wounds that follow, and with which weapon. Either may be NOBODY."""
    if state.log.on:
        state.log.wielder, state.log.weapon = wielder, weapon


@rule
def log_wounds(state: State, victim: int, amount: int) -> None:
    """Or a vehicle's lost integrity. No event tells who dealt them, and reports on units need to know."""
    if state.log.on:
        _add_wounds(state, victim, amount)


@rare_rule
def _add_wounds(state: State, victim: int, amount: int) -> None:
    log = state.log
    for wound in log.wounds[: log.wound_count]:
        if wound.attacker == log.wielder and wound.weapon == log.weapon and wound.victim == victim:
            wound.amount += amount
            return
    if log.wound_count < len(log.wounds):
        wound = log.wounds[log.wound_count]
        wound.attacker, wound.weapon, wound.victim, wound.amount = log.wielder, log.weapon, victim, amount
        log.wound_count += 1


@rare_rule
def _write(state: State, rule_id: RuleId, kind: EventKind, unit: int, other: int, value: int, passed: int) -> None:
    log = state.log
    if log.start <= log.seen < log.start + LOG_WINDOW:
        event = log.events[log.seen - log.start]
        event.rule, event.kind, event.turn = rule_id, kind, state.turn
        event.unit, event.other, event.value, event.passed = unit, other, value, passed
        event.only_for = NOBODY
        if other != NOBODY and state.units[other].hidden:
            event.only_for = state.units[other].side
        if unit != NOBODY and state.units[unit].hidden:
            event.only_for = state.units[unit].side
        event.rolled = log.rolled
        for die in range(log.rolled):
            event.dice[die] = log.dice[die]
        if log.rolled < MAX_EVENT_DICE:
            event.dice[log.rolled] = Term.END
    log.seen += 1
    log.rolled = 0
