"""A round of rollouts: one redrawn world, in which each candidate is played on and then valued by the network."""

from typing import Annotated

from dreadfield.agents.neural.forward import consult, favourite_of, look, value_of, win_chance_at
from dreadfield.agents.neural.packing import Net
from dreadfield.agents.search import play_with_luck
from dreadfield.agents.tactics.judge import pick
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine.analysis.redraw import redraw
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import FloatRows, Floats, rule, shared_kernel
from dreadfield.engine.jit.records import Bits, Large, Length, Record, copy_record
from dreadfield.engine.model.enums import Phase, Result, Side
from dreadfield.engine.model.state import State, Stream
from dreadfield.engine.rules.core.dice import random_bits
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.engine.rules.flow.victory import score
from dreadfield.envs.games import outcome

MAX_CANDIDATES = 16
PHASES = len(Phase)
"""In a turn."""
ENDLESS = 1 << 30


class Candidate(Record):
    choice: int
    """Its place among the offers, or RESUME to value the position as it is."""
    prior: float
    live: bool
    value: float
    """Where its latest rollout ended, in the network's terms, with the points already won."""
    turns_left: int
    """There, counting the turn in play; 0 if the battle ended."""
    chance: float
    """Of winning from there."""


class Trial(Record):
    """A rollout ends at the first decision of `side` that lies past any of its three limits."""

    side: Side
    phases: Large
    steps: Large
    """Decisions of both sides."""
    depth: Large
    """Further decisions of `side`."""
    by_instinct: bool
    """The network plays on for `side`. Unlike `tactician`, it takes a risk when behind and spares itself when ahead."""
    count: int
    candidates: Annotated[list[Candidate], Length(MAX_CANDIDATES)]
    upcoming: int
    """The candidate whose turn it is, in a round that has been begun."""
    steps_played: Bits
    rollouts_played: Bits
    lucks: Stream
    luck: Bits
    mind: Mind
    world: State
    future: State


@rule
def lead_of(state: State, side: int) -> float:
    return score(state, side) - score(state, 1 - side)


@rule
def _play_on(net: Net, weights: FloatRows, rows: FloatRows, cells: Floats, trial: Trial, choice: int) -> None:
    """`tactician` plays the enemy, and as a rule this side too."""
    state, steps, depth = trial.future, 0, 0
    copy_record(state, trial.world)
    horizon = state.turn * PHASES + state.phase + trial.phases
    if choice != RESUME:
        play_with_luck(state, choice, trial.luck)
    while state.result == Result.UNDECIDED:
        if state.to_move == trial.side:
            if depth >= trial.depth or steps >= trial.steps or state.turn * PHASES + state.phase >= horizon:
                break
            depth += 1
        if trial.by_instinct and state.to_move == trial.side:
            consult(net, weights, rows, cells, state)
            choice = favourite_of(net, state.offer_count)
        else:
            choice = pick(state, trial.mind, trial.lucks)
        play_with_luck(state, choice, trial.luck)
        steps += 1
    trial.steps_played += steps
    trial.rollouts_played += 1


@rule
def _value_leaves(net: Net, weights: FloatRows, rows: FloatRows, leaves: FloatRows, trial: Trial) -> None:
    """All together, while the weights are in the processor's cache."""
    for place in range(trial.count):
        candidate = trial.candidates[place]
        if candidate.live and candidate.turns_left:
            candidate.value += value_of(net, weights, rows, leaves[place])
            candidate.chance = win_chance_at(net, candidate.value, candidate.turns_left)


@shared_kernel
def play_round(
    net: Net, weights: FloatRows, rows: FloatRows, leaves: FloatRows, state: State, plan: Plan, trial: Trial, pause: int
) -> bool:
    """Returns whether the round is complete. Once `steps_played` has reached `pause` it stops, to be called again."""
    if trial.upcoming == 0:
        trial.luck = random_bits(trial.lucks)
        copy_record(trial.world, state)
        redraw(trial.world, plan, trial.side, trial.luck)
    for place in range(trial.upcoming, trial.count):
        candidate, leaf = trial.candidates[place], trial.future
        if not candidate.live:
            continue
        _play_on(net, weights, rows, leaves[place], trial, candidate.choice)
        candidate.value = net.margin * lead_of(leaf, trial.side)
        if leaf.result == Result.UNDECIDED:
            candidate.turns_left = leaf.turns - leaf.turn + 1
            look(net, leaf, leaves[place], False)
        else:
            candidate.turns_left, candidate.chance = 0, (1 + outcome(leaf, trial.side)) / 2
            candidate.value += outcome(leaf, trial.side)
        if trial.steps_played >= pause:
            trial.upcoming = place + 1
            return False
    _value_leaves(net, weights, rows, leaves, trial)
    trial.upcoming = 0
    return True
