"""Adding to the latest event what its sentence needs: the gun, the number needed, each bonus and the points scored.

A term and its amount follow the event's dice, in the same array. None of this changes the game.
"""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import Stat
from dreadfield.engine.model.event_kinds import Term
from dreadfield.engine.model.state import LOG_WINDOW, MAX_EVENT_DICE, NOTED_TERMS, Kind, State
from dreadfield.engine.rules.core.modifiers import amount_of, modifiers_of


@rule
def log_term(state: State, term: int, amount: int) -> None:
    """`term` is a Term, or `trait_term` of a trait."""
    if state.log.on:
        _append(state, term, amount)


@rule
def log_bonus(state: State, term: int, amount: int) -> None:
    if state.log.on and amount:
        _append(state, term, amount)


@rare_rule
def _append(state: State, term: int, amount: int) -> None:
    log = state.log
    if log.start < log.seen <= log.start + LOG_WINDOW:
        event = log.events[log.seen - log.start - 1]
        place = event.rolled + 0
        while place < MAX_EVENT_DICE and event.dice[place] != Term.END:
            place += 2
        if place + 2 < MAX_EVENT_DICE:
            event.dice[place], event.dice[place + 1], event.dice[place + 2] = (
                term,
                max(-127, min(127, amount)),
                Term.END,
            )
        elif place < MAX_EVENT_DICE:
            event.dice[place] = Term.NO_ROOM


@rule
def note_term(state: State, term: Term, amount: int) -> None:
    """Keep what one hit of an attack needed, for `log_noted`."""
    if state.log.on:
        _note(state, term - Term.DODGE, max(-127, min(127, amount)))


@rare_rule
def _note(state: State, place: int, amount: int) -> None:
    log = state.log
    again = (log.noted >> place) & 1
    log.least[place] = min(log.least[place], amount) if again else amount
    log.most[place] = max(log.most[place], amount) if again else amount
    log.noted |= 1 << place


@rule
def log_noted(state: State) -> None:
    """A term whose amount differed from hit to hit is given twice: its least, and its greatest."""
    log = state.log
    for place in range(NOTED_TERMS if log.on else 0):
        if (log.noted >> place) & 1:
            _append(state, Term.DODGE + place, log.least[place])
            if log.most[place] > log.least[place]:
                _append(state, Term.DODGE + place, log.most[place])
    log.noted = 0


@rule
def trait_term(trait: int) -> int:
    return -1 - trait


@rare_rule
def log_modifiers(state: State, kind: Kind, stat: Stat, foe: int, scale: int = 1) -> None:
    """Each part of `bonus`, under the name of its trait."""
    for modifier in modifiers_of(state, stat):
        log_bonus(state, trait_term(modifier.trait), scale * amount_of(state, modifier, kind, foe))


@rare_rule
def log_part(state: State, term: int, amount: int) -> None:
    """Name a bonus that has been counted in a crewman's DIFFICULTY."""
    log_bonus(state, term, amount)
    log_bonus(state, Term.DIFFICULTY, -amount)


@rare_rule
def log_points(state: State, side: int, points: float) -> None:
    """In hundredths, two digits to a term, the lowest first."""
    left = round(abs(points) * 100)
    while left:
        log_term(state, Term.RED_POINTS + side, left % 100 if points > 0 else -(left % 100))
        left //= 100


@rule
def log_loss(state: State, side: int, points: float) -> None:
    """CORE-10: a side has lost models worth so much."""
    if state.log.on and state.mission.kill_points:
        log_points(state, 1 - side, points)
