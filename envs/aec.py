"""Both sides of a battle as a PettingZoo environment."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from dreadfield.engine import Battle, InputError
from dreadfield.engine.api.battle import side_named
from dreadfield.engine.model.enums import Result, Side
from dreadfield.engine.scenario.loading import ScenarioLike
from dreadfield.envs.batch import NOT_PLAYING, Batch
from dreadfield.envs.observation.observer import observe
from dreadfield.envs.rendering.frames import METADATA, check_render_mode, render
from dreadfield.envs.settings import Setting, observation_space, unknown_option
from dreadfield.envs.stepping import TRAINING_SEEDS


class DreadfieldAECEnv(AECEnv):  # type: ignore[misc]
    """The agents are "red" and "blue". One may act several times running. See docs/environment.md."""

    metadata = METADATA | {"name": "dreadfield_v0", "is_parallelizable": False}
    scenario, rules, strict = Setting(), Setting(), Setting()

    def __init__(
        self,
        scenario: ScenarioLike | Sequence[ScenarioLike] = "skirmish",
        strict: bool = False,
        rules: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        observation: str | None = None,
        version: int | None = None,
    ) -> None:
        super().__init__()
        self.batch = Batch(1, scenario, None, "red", 0.0, strict, rules, observation, version)
        self.layout, self.render_mode = self.batch.layout, check_render_mode(render_mode)
        self.metadata = self.metadata | {"name": f"dreadfield_v{self.layout.version}"}
        self.possible_agents = [side.label for side in Side]
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.Discrete(self.batch.actions) for agent in self.possible_agents}
        self.observation_spaces = {agent: observation_space(self.batch, True) for agent in self.possible_agents}
        self.np_random = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        # PettingZoo's own check passes {"options": 1}, to see that an unknown option does not raise.
        if cause := unknown_option(options, ["options"]):
            warnings.warn(cause, stacklevel=2)
        if seed is not None:
            self.np_random = seeding.np_random(seed)[0]
        battle_seed = self.np_random.integers(TRAINING_SEEDS, size=1)
        self.batch.seed(battle_seed)
        self._report = self.batch.blank()
        self.batch.reset(self._report, np.ones(1, np.bool_), int(battle_seed[0]))
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: {"illegal": False} for agent in self.agents}
        self.agent_selection = Side(self.batch.column("seat")[0]).label

    def observe(self, agent: str) -> dict[str, Any]:
        """A side that is not being asked sees no question, and its mask has only "hold"."""
        if self.agents and agent == self.agent_selection and not self._report.ended[0]:
            observation, mask = self._report.observations[0].copy(), self._report.masks[0].copy()
        else:
            observation, mask = observe(self.battle(), agent, layout=self.layout)
        return {"observation": observation, "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise InputError(NOT_PLAYING)
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        actions, report = self.batch.check(action), self.batch.blank()
        self.batch.step(actions, report)
        self._report = report
        self.infos[agent], self._cumulative_rewards[agent] = {"illegal": bool(report.illegal[0])}, 0.0
        if not report.ended[0]:
            self.agent_selection = Side(self.batch.column("seat")[0]).label
            return
        self.terminations = dict.fromkeys(self.agents, True)
        if (result := Result(self.batch.games[0].state.result)) != Result.DRAW:
            self.rewards = {side: 1.0 if side == result.label else -1.0 for side in self.agents}
        self._accumulate_rewards()

    def battle(self) -> Battle:
        """A copy of the battle as it stands, with an empty log."""
        self.batch.check_playing()
        return self.batch.battle(0)

    def render(self) -> Any:
        """What the selected agent knows."""
        return render(self.battle(), side_named(self.agent_selection), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


env = DreadfieldAECEnv
"""PettingZoo's usual name for a module's environment."""
