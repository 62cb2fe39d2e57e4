"""Reading the kernel's log."""

import threading
from operator import itemgetter
from typing import Any

import numpy as np

from dreadfield.engine.jit.compiler import kernel
from dreadfield.engine.jit.records import Named, copy_record, dtype_of, fields_of, new
from dreadfield.engine.model.access import field, field_names
from dreadfield.engine.model.enums import CREW, NOBODY, PLACES, Arc, Critical, Place, Role, Shell, Side, Stat
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import LOG_WINDOW, MAX_WEAPONS, State
from dreadfield.engine.model.state import Event as Entry
from dreadfield.engine.model.verbs import VERBS, Verb, ability_name
from dreadfield.engine.rules.flow.steps import play
from dreadfield.engine.text.events import Event, deferred
from dreadfield.engine.text.names import Names
from dreadfield.engine.text.phrases import figure
from dreadfield.engine.text.terms import read_terms
from dreadfield.engine.text.wording import sentence

_VALUE_NAMES: dict[EventKind, type[Named]] = {
    EventKind.INITIATIVE: Side,
    EventKind.GOES_FIRST: Side,
    EventKind.VICTORY: Side,
    EventKind.CONTACT: Arc,
    EventKind.CRITICAL: Critical,
    EventKind.CREWMAN_KILLED: Role,
    EventKind.JAMS: Role,
    EventKind.LOADED: Shell,
    EventKind.REPAIRED: Place,
    EventKind.MUST_TEST: Stat,
}
_ABOUT_A_TRAIT = {EventKind.TRAIT_FIRES, EventKind.TRAIT_FAILS, EventKind.TRAIT_REROLLS, EventKind.GAINS}
_FIRINGS = {EventKind.TRAIT_FIRES, EventKind.TRAIT_REROLLS, EventKind.POWER_WORKS}
"""They are logged under the name of the trait or power, in place of a rule's id."""
_ABOUT_A_SITE = {
    *(EventKind.SCANS, EventKind.ENTERS, EventKind.BATTERS, EventKind.PRIZE, EventKind.EMPTY_CRATE),
    *(EventKind.SCAN_PRIZE, EventKind.SCAN_EMPTY, EventKind.SCAN_NOTHING),
    *(EventKind.DOOR_DESTROYED, EventKind.DOOR_OPENS, EventKind.DOOR_SEALED),
}
_ONE_DIE = {
    EventKind.OPPOSED_TEST,
    EventKind.CONCUSSION,
    EventKind.FURY,
    EventKind.HEALED,
    EventKind.UNHEALED,
    EventKind.PAST_HELP,
    EventKind.EMPOWERED,
    EventKind.TRAIT_FIRES,
    EventKind.TRAIT_FAILS,
}
_ALL_DICE = {
    *(
        EventKind.TEST,
        EventKind.REROLLED_TEST,
        EventKind.SKILL_TEST,
        EventKind.CREW_NERVE,
        EventKind.INITIATIVE,
        EventKind.PSI_ROLL,
        EventKind.BATTERS,
    ),
    *(
        EventKind.SHOOTS,
        EventKind.BLASTED,
        EventKind.DAMAGE,
        EventKind.BURNS,
        EventKind.DUEL,
        EventKind.VEHICLE_HIT,
        EventKind.PSI_DAMAGE,
    ),
    *(
        EventKind.FLEES,
        EventKind.WANDERS,
        EventKind.DITHERS,
        EventKind.STOPS_FIGHTING,
        EventKind.SLEEPS,
        EventKind.OUT_OF_CONTROL,
        EventKind.MENDED,
        EventKind.STRUCK_DOWN,
    ),
}
_KINDS, _SIDES = list(EventKind), {NOBODY: None} | {int(side): side.label for side in Side}
_LABELS = [kind.label for kind in EventKind]
_CODES = {int(rule): None if rule == RuleId.NONE else rule.code for rule in RuleId}
_in_order = itemgetter(*map(field_names(Entry).index, fields_of(Entry)))
_ENTRY = dtype_of(Entry)


class _Spare(threading.local):
    """Where each thread keeps the state from before a move."""

    def __init__(self) -> None:
        self.state = new(State)


_SPARE = _Spare()


@kernel
def _play_logging(state: State, before: State, choice: int, start: int) -> int:
    """Returns how many events there were. The log has those from `start` on; if that is not 0, this is a replay."""
    if start:
        copy_record(state, before)
    else:
        copy_record(before, state)
    state.log.on, state.log.start, state.log.seen = True, start, 0
    play(state, choice)
    state.log.on = False
    return state.log.seen


def play_logged(state: State, names: Names, choice: int) -> list[Event]:
    """Play a choice and return its events. The log is a small window, so a long action is played again for more."""
    before, events = _SPARE.state, list[Event]()
    while (left := _play_logging(state, before, choice, len(events)) - len(events)) > LOG_WINDOW:
        events += _events(state, names, LOG_WINDOW)
    return events + _events(state, names, left)


def read_log(state: State, names: Names) -> list[Event]:
    return _events(state, names, min(LOG_WINDOW, state.log.seen - state.log.start))


def _events(state: State, names: Names, count: int) -> list[Event]:
    entries = field(field(state, "log"), "events")[:count].tobytes()
    return [deferred(_read_at, names, entries, start) for start in range(0, len(entries), _ENTRY.itemsize)]


def _read_at(names: Names, entries: bytes, start: int) -> Event:
    return _read(names, *_in_order(np.frombuffer(entries, _ENTRY, 1, start).item()))


def _read(names: Names, rule: int, number: int, turn: int, unit: int, other: int, packed: int, *rest: Any) -> Event:
    """Takes the fields of an entry in the order in which they are declared."""
    kind, (passed, only_for, rolled, dice) = _KINDS[number], rest
    (value, about), terms = _unpack(kind, unit, packed, names), read_terms(dice[rolled:].tolist(), names)
    if kind == EventKind.LEAVES_TABLE:  # The state does not keep what had been killed apart from what then fled.
        about = tuple(map(figure, terms.points.values()))
    elif kind in (EventKind.SHOOTS, EventKind.SPRAYS):
        about = (terms.weapon or "gun",)
    event = Event(
        rule=about[0] if kind in _FIRINGS else _CODES[rule],
        kind=_LABELS[number],
        turn=turn,
        unit=None if unit == NOBODY else names.units[unit],
        other=None if other == NOBODY else names.units[other],
        value=value,
        dice=_own_dice(kind, value, tuple(dice[:rolled].tolist())) if rolled else (),
        passed=None if passed < 0 else bool(passed),
        only_for=_SIDES[only_for],
        text="",
        about=about,
    )
    object.__setattr__(event, "text", sentence(event, terms))  # Its words come from the rest of it.
    return event


def _unpack(kind: EventKind, unit: int, value: int, names: Names) -> tuple[int, tuple[str, ...]]:
    """Split the kernel's one number into a quantity and names, since enums may be renumbered."""
    if kind in _VALUE_NAMES:
        return 0, (_VALUE_NAMES[kind](value).label,)
    if kind in _ABOUT_A_SITE:
        return 0, (names.sites[value],)
    if kind == EventKind.OBJECTIVE:
        return 0, (names.sites[value // 2], Side(value % 2).label)
    if kind == EventKind.CASTS:
        power, verb = divmod(value, VERBS)
        return 0, (names.powers[power] if verb == Verb.CAST else ability_name(Verb(verb)),)
    if kind in _ABOUT_A_TRAIT:
        return 0, (names.traits[value],)
    if kind == EventKind.POWER_WORKS:
        return 0, (names.powers[value],)
    if kind == EventKind.MEMBER_FALLS:
        return 0, (names.kinds[unit][value],)
    if kind == EventKind.TAKES_AIM:
        return 0, (names.kinds[unit][value // MAX_WEAPONS], names.weapons[value % MAX_WEAPONS])
    if kind == EventKind.CREW_ACTS:
        return 0, (Role(value % CREW).label, Verb(value // CREW).label)
    if kind == EventKind.VEHICLE_HIT:
        return value // PLACES, (Place(value % PLACES).label,)
    return 0 if kind == EventKind.DRAW else value, ()


def _own_dice(kind: EventKind, value: int, dice: tuple[int, ...]) -> tuple[int, ...]:
    """The kernel logs every die since the last event. CORE-11: those may be a hidden unit's, dodging a blast."""
    if kind == EventKind.SCATTERS:  # The dice that add up to the distance, then one for the direction.
        return next((dice[start:] for start in range(len(dice)) if sum(dice[start:-1]) == value), ())
    return dice if kind in _ALL_DICE else dice[-1:] if kind in _ONE_DIE else ()
