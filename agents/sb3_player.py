"""A user's own stable-baselines3 model as a player."""

import inspect
from typing import Any

import numpy as np

from dreadfield.agents.player import Player
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.envs.games import Game
from dreadfield.envs.observation.observe import blank_observations, observe_movers


class StockPlayer(Player):
    """Plays the likeliest action of anything with SB3's `predict`, and gives it the mask if it takes one.

    An illegal choice becomes the same substitute as in the environment, so an unmasked model plays as it trained.
    """

    def __init__(self, name: str, model: Any, seed: int | None = None) -> None:
        super().__init__(name, seed)
        self.model, self._masked = model, "action_masks" in inspect.signature(model.predict).parameters

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        observations, masks = blank_observations(scenario, len(numbers))
        self._check_fit(scenario, observations.shape[1:], masks.shape[1])
        observe_movers(games, scenario.plan, numbers, observations, masks)
        masking = {"action_masks": masks} if self._masked else {}
        chosen = np.asarray(self.model.predict(observations, deterministic=True, **masking)[0])
        if chosen.dtype.kind not in "iu" or chosen.shape != numbers.shape:
            raise InputError(f"{self.name} must predict one whole number for each observation")
        legal = (masks * (np.arange(masks.shape[1]) == chosen[:, None])).any(axis=1)
        substitutes = np.asarray(games)["state"]["offers"]["index"][numbers, 0]
        return np.where(legal, chosen.astype(np.int64), substitutes)

    def _check_fit(self, scenario: Scenario, shape: tuple[int, ...], actions: int) -> None:
        own_shape = getattr(getattr(self.model, "observation_space", None), "shape", shape)
        own_actions = getattr(getattr(self.model, "action_space", None), "n", actions)
        if (own_shape, own_actions) != (shape, actions):
            raise InputError(
                f"{self.name} takes observations of shape {own_shape} and has {own_actions} actions, but"
                f" {scenario.name!r} has {shape} and {actions}; play it on the scenario that it trained on"
            )
