"""Both sides of a battle as a PettingZoo environment."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from dreadfield.engine import Battle, IllegalActionError, InputError
from dreadfield.engine.api.battle import side_named
from dreadfield.engine.jit.records import new_array
from dreadfield.engine.model.enums import Result, Side
from dreadfield.engine.scenario.loading import ScenarioLike, load_scenario
from dreadfield.envs.batch import NOT_PLAYING, REDEALS, TRAINING_SEEDS, as_indices
from dreadfield.envs.games import Game, move, play_actions, start_games
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.observe import Layout, blank_observations, observe
from dreadfield.envs.rendering.frames import METADATA, check_render_mode, render


class DreadfieldAECEnv(AECEnv):  # type: ignore[misc]
    """The agents are "red" and "blue". One may act several times running. See docs/environment.md."""

    metadata = METADATA | {"name": "dreadfield_v0", "is_parallelizable": False}

    def __init__(
        self,
        scenario: ScenarioLike = "skirmish",
        strict: bool = False,
        rules: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.scenario, self.render_mode = load_scenario(scenario, rules), check_render_mode(render_mode)
        self.layout, self.possible_agents = Layout.of(self.scenario), [side.label for side in Side]
        self.agents: list[str] = []
        actions = len(self.layout.action_names())
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-BOUND, BOUND, (self.layout.width,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._strict, self._games, self._dealt = strict, new_array(Game, 1), False
        self._seeds = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds = seeding.np_random(seed)[0]
        for _ in range(REDEALS):
            seeds = self._seeds.integers(TRAINING_SEEDS, size=1) | TRAINING_SEEDS
            start_games(self._games, self.scenario.plan, seeds, np.zeros(1, np.int64))
            if self._games[0].state.result == Result.UNDECIDED:
                break
        else:
            raise InputError(f"in {self.scenario.name!r} the battle ends before either side has any choice to make")
        self.agents, self._dealt = list(self.possible_agents), True
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: {"illegal": False} for agent in self.agents}
        self.agent_selection = Side(self._games[0].state.to_move).label

    def observe(self, agent: str) -> dict[str, Any]:
        """A side that is not being asked sees no question, and its mask has only "hold"."""
        (observation,), (mask,) = blank_observations(self.scenario, 1)
        observe(self._game().state, self.scenario.plan, int(side_named(agent)), observation, mask)
        return {"observation": observation, "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise InputError(NOT_PLAYING)
        agent, game = self.agent_selection, self._game()
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        indices = as_indices(action, 1)
        if illegal := play_actions(self._games, np.zeros(1, np.int64), indices) >= 0:
            if self._strict:
                raise IllegalActionError(f"action {indices[0]} is not legal now, for {agent}")
            move(game, 0)
        self.infos[agent], self._cumulative_rewards[agent] = {"illegal": illegal}, 0.0
        result = Result(game.state.result)
        if result == Result.UNDECIDED:
            self.agent_selection = Side(game.state.to_move).label
            return
        self.terminations = dict.fromkeys(self.agents, True)
        if result != Result.DRAW:
            self.rewards = {side: 1.0 if side == result.label else -1.0 for side in self.agents}
        self._accumulate_rewards()

    def _game(self) -> Game:
        if not self._dealt:
            raise InputError(NOT_PLAYING)
        return self._games[0]

    def battle(self) -> Battle:
        """A copy of the battle as it stands, with an empty log."""
        return Battle.of(self.scenario, self._game().state, int(self._game().seed)).copy()

    def render(self) -> Any:
        """What the selected agent knows."""
        return render(self.battle(), side_named(self.agent_selection), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


env = DreadfieldAECEnv
"""PettingZoo's usual name for a module's environment."""
