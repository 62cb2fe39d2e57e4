"""Playing one decision of a `Position` many times over, with real dice."""

from collections import Counter

from dreadfield.engine.jit.records import bytes_of
from dreadfield.engine.model.enums import Step
from dreadfield.engine.rules.flow.steps import play
from dreadfield.engine.rules.flow.turn import begin_phase


def at_start_of(table, phase):
    table.state.depth = 0
    begin_phase(table.state, phase)
    table.state.frames[0].step = Step.INITIATIVE  # A question to stop at.
    return table


def sample(table, choice, outcome, samples):
    """Play one choice again and again from one position, as one stream of dice runs on, and put the position back."""
    state, counts = table.state, Counter()
    state.script.on, state.log.on, state.log.seen, state.log.start = False, True, 0, 0
    live, dice = bytes_of(state), state.dice
    start = live.copy()
    for _ in range(samples):
        play(state, choice)
        counts[int(outcome())] += 1
        seed = dice.seed
        live[:] = start
        dice.seed = seed
    return counts
