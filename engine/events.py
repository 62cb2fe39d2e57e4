"""Reading the kernel's log."""

from dataclasses import dataclass

from dreadfield.engine.names import Names
from dreadfield.engine.records import copy_record, new
from dreadfield.engine.rule_ids import RuleId
from dreadfield.engine.rules.steps import play
from dreadfield.engine.says import Say
from dreadfield.engine.state import LOG_WINDOW, State
from dreadfield.engine.state import Event as Entry
from dreadfield.engine.terms import NOBODY, Side
from dreadfield.engine.wording import sentence


@dataclass(frozen=True, slots=True)
class Event:
    rule: str | None
    """The id of the rule, such as "TERROR-3"."""
    kind: str
    turn: int
    unit: str | None
    other: str | None
    value: int
    dice: tuple[int, ...]
    passed: bool | None
    """None unless it was a test."""
    only_for: str | None
    """The side whose hidden unit it concerns, if the other may not know of it."""
    text: str

    def __str__(self) -> str:
        return self.text


def play_logged(state: State, names: Names, choice: int) -> list[Event]:
    """Play a choice and return its events. The log is a small window, so a long action is played again for more."""
    before, events = new(State), list[Event]()
    state.log.on, state.log.seen = True, 0
    copy_record(before, state)
    while True:
        state.log.start = len(events)
        play(state, choice)
        events += read_log(state, names)
        if len(events) == state.log.seen:
            state.log.on = False
            return events
        copy_record(state, before)


def read_log(state: State, names: Names) -> list[Event]:
    log = state.log
    return [_read(entry, names) for entry in log.events[: min(LOG_WINDOW, log.seen - log.start)]]


def _read(entry: Entry, names: Names) -> Event:
    return Event(
        rule=RuleId(entry.rule).code if entry.rule != RuleId.NONE else None,
        kind=Say(entry.say).label,
        turn=int(entry.turn),
        unit=None if entry.unit == NOBODY else names.units[entry.unit],
        other=None if entry.other == NOBODY else names.units[entry.other],
        value=int(entry.value),
        dice=tuple(int(die) for die in entry.dice[: entry.rolled]),
        passed=None if entry.passed < 0 else bool(entry.passed),
        only_for=None if entry.only_for == NOBODY else Side(entry.only_for).label,
        text=sentence(entry, names),
    )
