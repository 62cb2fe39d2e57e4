"""Reading the kernel's log."""

from dataclasses import dataclass, replace

from dreadfield.engine.names import Names
from dreadfield.engine.records import Named, copy_record, new
from dreadfield.engine.rule_ids import RuleId
from dreadfield.engine.rules.steps import play
from dreadfield.engine.says import Say
from dreadfield.engine.state import LOG_WINDOW, State
from dreadfield.engine.state import Event as Entry
from dreadfield.engine.terms import CREW, NOBODY, PLACES, Arc, Critical, Place, Role, Shell, Side
from dreadfield.engine.verbs import Verb
from dreadfield.engine.wording import sentence

_VALUE_NAMES: dict[Say, type[Named]] = {
    Say.INITIATIVE: Side,
    Say.GOES_FIRST: Side,
    Say.VICTORY: Side,
    Say.CONTACT: Arc,
    Say.CRITICAL: Critical,
    Say.CREWMAN_KILLED: Role,
    Say.JAMS: Role,
    Say.LOADED: Shell,
    Say.REPAIRED: Place,
}
_ABOUT_A_SITE = {
    *(Say.SCANS, Say.ENTERS, Say.BATTERS, Say.PRIZE, Say.EMPTY_CRATE),
    *(Say.DOOR_DESTROYED, Say.DOOR_OPENS, Say.DOOR_SEALED),
}
_ONE_DIE = {Say.OPPOSED_TEST, Say.CONCUSSION, Say.FURY, Say.HEALED, Say.UNHEALED, Say.PAST_HELP, Say.EMPOWERED}
_ALL_DICE = {
    *(Say.TEST, Say.REROLLED_TEST, Say.SKILL_TEST, Say.CREW_NERVE, Say.INITIATIVE, Say.PSI_ROLL, Say.BATTERS),
    *(Say.SHOOTS, Say.BLASTED, Say.DAMAGE, Say.BURNS, Say.DUEL, Say.VEHICLE_HIT, Say.PSI_DAMAGE),
    *(Say.FLEES, Say.WANDERS, Say.DITHERS, Say.STOPS_FIGHTING, Say.SLEEPS, Say.OUT_OF_CONTROL),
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
    say = Say(entry.say)
    value, about = _unpack(say, int(entry.value), names)
    event = Event(
        rule=RuleId(entry.rule).code if entry.rule != RuleId.NONE else None,
        kind=say.label,
        turn=int(entry.turn),
        unit=None if entry.unit == NOBODY else names.units[entry.unit],
        other=None if entry.other == NOBODY else names.units[entry.other],
        value=value,
        dice=_own_dice(say, value, tuple(int(die) for die in entry.dice[: entry.rolled])),
        passed=None if entry.passed < 0 else bool(entry.passed),
        only_for=None if entry.only_for == NOBODY else Side(entry.only_for).label,
        text="",
        about=about,
    )
    return replace(event, text=sentence(event))


def _unpack(say: Say, value: int, names: Names) -> tuple[int, tuple[str, ...]]:
    """Split the kernel's one number into a quantity and names, since enums may be renumbered."""
    if say in _VALUE_NAMES:
        return 0, (_VALUE_NAMES[say](value).label,)
    if say in _ABOUT_A_SITE:
        return 0, (names.sites[value],)
    if say == Say.OBJECTIVE:
        return 0, (names.sites[value // 2], Side(value % 2).label)
    if say == Say.CASTS:
        return 0, (Verb(value).label.removeprefix("cast-"),)
    if say == Say.CREW_ACTS:
        return 0, (Role(value % CREW).label, Verb(value // CREW).label)
    if say == Say.VEHICLE_HIT:
        return value // PLACES, (Place(value % PLACES).label,)
    return 0 if say == Say.DRAW else value, ()


def _own_dice(say: Say, value: int, dice: tuple[int, ...]) -> tuple[int, ...]:
    """The kernel logs every die since the last event. CORE-11: those may be a hidden unit's, dodging a blast."""
    if say == Say.SCATTERS:  # The dice that add up to the distance, then one for the direction.
        return next((dice[start:] for start in range(len(dice)) if sum(dice[start:-1]) == value), ())
    return dice if say in _ALL_DICE else dice[-1:] if say in _ONE_DIE else ()
