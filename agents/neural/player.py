"""A trained network as a player."""

import math

import numpy as np

from dreadfield.agents.neural.forward import consult, win_chance_at
from dreadfield.agents.neural.packing import Net, Packed
from dreadfield.agents.neural.weights import Weights
from dreadfield.agents.player import Player
from dreadfield.engine import Battle, Scenario
from dreadfield.engine.jit.compiler import FloatRows, Ints, kernel, rule
from dreadfield.engine.model.state import MAX_OFFERS, State, Stream
from dreadfield.engine.rules.core.dice import uniform
from dreadfield.envs.games import Game


@rule
def _ranks_above(net: Net, state: State, one: int, other: int) -> bool:
    """Of two that it likes as well, it takes the one with the lower index."""
    if net.logits[one] == net.logits[other]:
        return state.offers[one].index < state.offers[other].index
    return net.logits[one] > net.logits[other]


@rule
def _next_favourite(net: Net, state: State, after: int) -> int:
    """With -1 for `after`, the favourite of all."""
    best = -1
    for choice in range(state.offer_count):
        if (after < 0 or _ranks_above(net, state, after, choice)) and (
            best < 0 or _ranks_above(net, state, choice, best)
        ):
            best = choice
    return best


@rule
def _sample(net: Net, state: State, player_rng: Stream, temperature: float, among: int) -> int:
    """Each favourite in turn takes the place of the one held, by its share of the liking so far."""
    favourite = _next_favourite(net, state, -1)
    chosen, choice, total = favourite, favourite, 1.0
    for _ in range(1, min(among, state.offer_count) if temperature else 1):
        choice = _next_favourite(net, state, choice)
        liking = math.exp((net.logits[choice] - net.logits[favourite]) / temperature)
        total += liking
        if uniform(player_rng) * total < liking:
            chosen = choice
    return chosen


@kernel
def _decide(
    net: Net,
    weights: FloatRows,
    rows: FloatRows,
    inputs: FloatRows,
    games: list[Game],
    numbers: Ints,
    temperature: float,
    among: int,
    actions: Ints,
) -> None:
    for place in range(len(numbers)):
        game = games[numbers[place]]
        state = game.state
        consult(net, weights, rows, inputs[0], state)
        actions[place] = state.offers[
            _sample(net, state, game.seats[state.to_move].player_rng, temperature, among)
        ].index


class NeuralPlayer(Player):
    """At temperature 0 it takes its favourite move. Above, it takes others too, as often as it likes them.

    It takes only one `among` so many favourites.
    """

    batched = True

    def __init__(
        self, name: str, agent: Weights, seed: int | None = None, temperature: float = 0.0, among: int = MAX_OFFERS
    ) -> None:
        super().__init__(name, seed)
        self.agent, self.temperature, self.among, self._packed = agent, temperature, among, Packed(agent)

    def identity(self) -> str:
        """Equal only for two that play alike."""
        return f"{self.agent.digest()} {self.temperature} {self.among}"

    def observation_in(self, scenario: Scenario) -> str:
        return "foresight"

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        actions = np.empty(len(numbers), np.int64)
        _decide(*self._packed.workspace(scenario), games, numbers, float(self.temperature), self.among, actions)
        return actions

    def win_chance(self, battle: Battle) -> float:
        state, (net, weights, rows, inputs) = self._game_of(battle)[0].state, self._packed.workspace(battle.scenario)
        lead = 2 * battle.scores[self._mover(battle)] - sum(battle.scores.values())
        value = consult(net, weights, rows, inputs[0], state) + self.agent.margin * lead
        return float(win_chance_at(net, value, int(state.turns) - battle.turn + 1))
