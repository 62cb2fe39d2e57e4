"""Playing a recorded game again with the log on, to see what its result does not tell."""

from typing import Annotated

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Large, Length, Record, copy_record
from dreadfield.engine.model.state import LOG_WINDOW, Event, State
from dreadfield.engine.rules.flow.steps import play

_MOST_EVENTS = 4096
"""Of one action. A melee of two full armies has about half as many."""


class Watcher(Record):
    state: State
    before: State
    count: Large
    events: Annotated[list[Event], Length(_MOST_EVENTS)]


@rule
def play_watched(watcher: Watcher, choice: int) -> None:
    """Play a choice and keep its events. The log is a small window, so a long action is played until all is seen."""
    state, log = watcher.state, watcher.state.log
    log.on, log.start, log.seen, log.wound_count, watcher.count = True, 0, 0, 0, 0
    copy_record(watcher.before, state)
    while True:
        play(state, choice)
        for event in log.events[: min(LOG_WINDOW, log.seen - log.start)]:
            copy_record(watcher.events[watcher.count], event)
            watcher.count += 1
        if watcher.count >= min(log.seen, _MOST_EVENTS):
            return
        watcher.before.log.start = watcher.count
        copy_record(state, watcher.before)
