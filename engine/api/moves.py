"""Moves by their indices in the action space. The engine itself goes by a move's place among the offers."""

from dreadfield.engine.jit.compiler import Ints, kernel, rule
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.flow.steps import play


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
def play_index(state: State, action: int) -> bool:
    """Returns whether it was legal, and so played."""
    choice = position_of(state, action)
    if choice >= 0:
        play(state, choice)
    return choice >= 0


@kernel
def list_indices(state: State, indices: Ints) -> int:
    """Put the legal indices at the front of `indices`, in order, and return how many."""
    for count in range(state.offer_count):
        index, place = state.offers[count].index, count
        while place and indices[place - 1] > index:
            indices[place] = indices[place - 1]
            place -= 1
        indices[place] = index
    return state.offer_count
