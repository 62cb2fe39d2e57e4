"""A trained network as a player."""

import math

import numpy as np
import torch

from dreadfield.agents.neural.features import with_foresight
from dreadfield.agents.neural.network import ILLEGAL, log_chances
from dreadfield.agents.neural.saved import Agent
from dreadfield.agents.player import Player
from dreadfield.engine import Battle, Scenario
from dreadfield.engine.jit.compiler import Doubles, Ints, kernel
from dreadfield.engine.rules.core.dice import uniform
from dreadfield.envs.games import Game
from dreadfield.envs.observation.layout import Layout
from dreadfield.envs.observation.observer import usual_observer

_TYPICAL_MARGIN = 220.0


@kernel
def _draw_uniforms(games: list[Game], numbers: Ints, uniforms: Doubles) -> None:
    for place in range(len(numbers)):
        game = games[numbers[place]]
        uniforms[place] = uniform(game.seats[game.state.to_move].player_rng)


class NeuralPlayer(Player):
    """At temperature 0 it takes its favourite move. Above, it takes others too, as often as it likes them.

    With a `shortlist`, it takes only one of so many favourites.
    """

    batched = True

    def __init__(
        self, name: str, agent: Agent, seed: int | None = None, temperature: float = 0.0, shortlist: int | None = None
    ) -> None:
        super().__init__(name, seed)
        self.agent, self.temperature, self.shortlist = agent, temperature, shortlist

    @torch.inference_mode()
    def _think(self, scenario: Scenario, games: list[Game], numbers: Ints) -> tuple[torch.Tensor, torch.Tensor]:
        observations, masks = usual_observer(scenario, 0).movers(games, numbers)
        layout = Layout.of(scenario)
        logits, values = self.agent.network(
            torch.from_numpy(with_foresight(layout, games, numbers, observations)), layout
        )
        # Weights from a stranger's file may be finite and still overflow.
        logits = (logits / (self.temperature or 1)).nan_to_num().clamp(-1e6, 1e6)
        return log_chances(logits, torch.from_numpy(masks)), values.nan_to_num()

    def observation_in(self, scenario: Scenario) -> str:
        return "foresight"

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        logs = self._think(scenario, games, numbers)[0]
        if self.temperature and self.shortlist:
            logs = logs.scatter(1, logs.argsort(descending=True, stable=True)[:, self.shortlist :], ILLEGAL)
        liking = logs.numpy()
        if self.temperature:
            uniforms, running = np.empty(len(numbers)), np.exp(liking).cumsum(1, np.float64)
            _draw_uniforms(games, numbers, uniforms)
            liking = running > uniforms[:, None] * running[:, -1:]
        return usual_observer(scenario, 0).to_engine(liking.argmax(1))

    def win_chance(self, battle: Battle) -> float:
        value = float(self._think(battle.scenario, self._game_of(battle), np.zeros(1, np.int64))[1])
        lead = 2 * battle.scores[self._mover(battle)] - sum(battle.scores.values())
        return (1 + math.tanh((value + self.agent.margin * lead) / (1 + self.agent.margin * _TYPICAL_MARGIN))) / 2
