"""Reading the kernel's log."""

from dataclasses import dataclass, replace

from dreadfield.engine.jit.records import Named, copy_record, new
from dreadfield.engine.model.enums import CREW, NOBODY, PLACES, Arc, Critical, Place, Role, Shell, Side
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import LOG_WINDOW, State
from dreadfield.engine.model.state import Event as Entry
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.flow.steps import play
from dreadfield.engine.text.names import Names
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
}
_ABOUT_A_SITE = {
    *(EventKind.SCANS, EventKind.ENTERS, EventKind.BATTERS, EventKind.PRIZE, EventKind.EMPTY_CRATE),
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
    ),
}


@dataclass(frozen=True, slots=True)
class Event:
    rule: str | None
    """The id of the rule, such as "TERROR-3"."""
    kind: str
    turn: int
    unit: str | None
    other: str | None
    value: int
    """A quantity: a test's target number, or so many inches, models or wounds. 0 if there is none."""
    dice: tuple[int, ...]
    passed: bool | None
    """None unless it was a test."""
    only_for: str | None
    """The side whose hidden unit it concerns, if the other may not know of it."""
    text: str
    about: tuple[str, ...] = ()
    """Whatever else it names, such as ("objective 1", "red") or ("gunner", "aim")."""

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
    kind = EventKind(entry.kind)
    value, about = _unpack(kind, int(entry.value), names)
    event = Event(
        rule=RuleId(entry.rule).code if entry.rule != RuleId.NONE else None,
        kind=kind.label,
        turn=int(entry.turn),
        unit=None if entry.unit == NOBODY else names.units[entry.unit],
        other=None if entry.other == NOBODY else names.units[entry.other],
        value=value,
        dice=_own_dice(kind, value, tuple(int(die) for die in entry.dice[: entry.rolled])),
        passed=None if entry.passed < 0 else bool(entry.passed),
        only_for=None if entry.only_for == NOBODY else Side(entry.only_for).label,
        text="",
        about=about,
    )
    return replace(event, text=sentence(event))


def _unpack(kind: EventKind, value: int, names: Names) -> tuple[int, tuple[str, ...]]:
    """Split the kernel's one number into a quantity and names, since enums may be renumbered."""
    if kind in _VALUE_NAMES:
        return 0, (_VALUE_NAMES[kind](value).label,)
    if kind in _ABOUT_A_SITE:
        return 0, (names.sites[value],)
    if kind == EventKind.OBJECTIVE:
        return 0, (names.sites[value // 2], Side(value % 2).label)
    if kind == EventKind.CASTS:
        return 0, (Verb(value).label.removeprefix("cast-"),)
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
