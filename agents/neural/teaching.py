"""The kernels of training. They are here so that compiling them does not import torch."""

import math

from dreadfield.agents.neural.forward import favourite_of, score_offers, value_of
from dreadfield.agents.neural.packing import Net
from dreadfield.agents.tactics.judge import pick
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine.jit.compiler import Doubles, FloatRows, Floats, Ints, kernel, rule
from dreadfield.engine.rules.flow.victory import score
from dreadfield.envs.games import Game, outcome, over

UNMARKED = -1e6


@kernel
def mark_actions(games: list[Game], mind: Mind, marks: FloatRows) -> None:
    for number in range(len(games)):
        state = games[number].state
        pick(state, mind, games[number].seats[0].player_rng)
        for action in range(marks.shape[1]):
            marks[number, action] = UNMARKED
        for choice in range(state.offer_count):
            marks[number, state.offers[choice].index] = max(UNMARKED / 2, mind.marks[choice])


@kernel
def close_books(games: list[Game], margin: float, rewards: Doubles, scores: Doubles) -> None:
    """The environment's shaping takes the lead back at the end. Here the learner keeps it."""
    for number in range(len(games)):
        game = games[number]
        if over(game):
            lead = margin * (score(game.state, game.seat) - score(game.state, 1 - game.seat))
            rewards[number] += lead
            game.earned += lead
            scores[number] = (1 + outcome(game.state, game.seat)) / 2


@rule
def _drawn(net: Net, offers: int, lot: float) -> tuple[int, float]:
    """An offer, and the log of its chance."""
    favourite, total, running = favourite_of(net, offers), 0.0, 0.0
    highest = net.logits[favourite]
    for choice in range(offers):
        total += math.exp(net.logits[choice] - highest)
    for choice in range(offers):
        running += math.exp(net.logits[choice] - highest)
        if running > lot * total:
            return choice, net.logits[choice] - highest - math.log(total)
    return favourite, -math.log(total)


@kernel
def explore(
    net: Net,
    weights: FloatRows,
    rows: FloatRows,
    games: list[Game],
    inputs: FloatRows,
    width: int,
    lots: Doubles,
    actions: Ints,
    values: Floats,
    log_chances: Floats,
) -> None:
    """Draw each game's action by its lot, from 0 to 1, as often as the network likes it. `width` omits the effects."""
    for number in range(len(games)):
        state, cells = games[number].state, inputs[number][:width]
        values[number] = value_of(net, weights, rows, cells)
        score_offers(net, weights, rows, cells, state)
        choice, log_chance = _drawn(net, state.offer_count, lots[number])
        actions[number], log_chances[number] = state.offers[choice].index, log_chance
