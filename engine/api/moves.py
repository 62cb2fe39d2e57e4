"""Moves by their indices in the action space. The engine itself goes by a move's place among the offers."""

from dreadfield.engine.jit.compiler import kernel, rule
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.flow.steps import play
from dreadfield.engine.text.actions import key_of


@rule
def position_of(state: State, action: int) -> int:
    """Where an action index stands among the offers; -1 if it is not legal."""
    for choice in range(state.offer_count):
        if state.offers[choice].index == action:
            return choice
    return -1


@kernel
def find_choice(state: State, action: int) -> int:
    return position_of(state, action)


@kernel
def find_key(state: State, action: int) -> int:
    """The key of its `Action`; -1 if it is not legal."""
    choice = position_of(state, action)
    return key_of(state, choice) if choice >= 0 else -1


@kernel
def play_index(state: State, action: int) -> bool:
    """Returns whether it was legal, and so played."""
    choice = position_of(state, action)
    if choice >= 0:
        play(state, choice)
    return choice >= 0
