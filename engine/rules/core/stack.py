"""The stack of pending steps, and the list of legal answers to the question on top of it."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Step
from dreadfield.engine.model.state import MAX_FRAMES, State, Unit
from dreadfield.engine.model.verbs import Verb


@rule
def push(state: State, step: Step, unit: int = NOBODY, other: int = NOBODY, value: int = 0) -> None:
    """The step pushed last runs first."""
    frame = state.frames[state.depth]
    frame.step, frame.unit, frame.other, frame.value = step, unit, other, value
    state.depth = min(state.depth + 1, MAX_FRAMES - 1)  # Only a forged save could fill the stack.


@rule
def push_beneath(state: State, step: Step, unit: int) -> None:
    """The step runs after the one that is now on top."""
    top = state.frames[max(0, state.depth - 1)]
    push(state, top.step, top.unit, top.other, top.value)
    top.step, top.unit, top.other, top.value = step, unit, NOBODY, 0


@rule
def offer(state: State, verb: Verb, target: int = 0) -> None:
    legal = state.offers[state.offer_count]
    legal.verb, legal.target, legal.index = verb, target, state.action_starts[verb] + target
    state.offer_count += 1


@rule
def offer_unit(state: State, verb: Verb, unit: Unit) -> None:
    legal = state.offers[state.offer_count]
    legal.verb, legal.target, legal.index = verb, unit.id, state.action_starts[verb] + unit.slot
    state.offer_count += 1


@rule
def offer_power(state: State, power: int, slot: int) -> None:
    offer(state, Verb.CAST, slot)
    state.offers[state.offer_count - 1].target = power


@rule
def offer_compass(state: State, verb: Verb) -> None:
    first, start = state.offer_count, state.action_starts[verb]
    for direction in range(8):
        legal = state.offers[first + direction]
        legal.verb, legal.target, legal.index = verb, direction, start + direction
    state.offer_count += 8
