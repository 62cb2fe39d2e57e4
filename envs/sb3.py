"""A native stable-baselines3 `VecEnv`. Importing it imports torch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from dreadfield.engine.jit.compiler import FloatRows, Masks
from dreadfield.engine.model.enums import Side
from dreadfield.engine.scenario.loading import ScenarioLike
from dreadfield.envs.batch import Batch
from dreadfield.envs.rendering.frames import METADATA, check_render_mode, render


class DreadfieldVecEnv(VecEnv):
    """Takes the arguments of `Dreadfield-v0`. A finished game is dealt anew in the same step."""

    def __init__(
        self,
        num_envs: int = 64,
        scenario: ScenarioLike = "skirmish",
        opponent: Any = "tactician",
        seat: str = "random",
        shaping: float = 0.0,
        strict: bool = False,
        rules: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.batch = Batch(num_envs, scenario, opponent, seat, shaping, strict, rules)
        self.render_mode, self.layout = check_render_mode(render_mode), self.batch.layout
        super().__init__(num_envs, self.batch.observation_space, self.batch.action_space)
        self.metadata = dict(METADATA)
        self._report = self.batch.blank()
        self.seed()

    def seed(self, seed: int | None = None) -> Sequence[int]:
        """Streams come from (seed, index), so that runs 0 and 1 share none."""
        seeds = np.random.default_rng(seed).integers(1 << 63, size=self.num_envs)
        self.batch.seed(seeds)
        return [int(one) for one in seeds]

    def reset(self) -> FloatRows:
        self._report = self.batch.blank()
        self.batch.reset(self._report, np.ones(self.num_envs, np.bool_))
        return self._report.observations

    def look(self) -> FloatRows:
        """The observations of the games as they stand."""
        self._report = self.batch.blank()
        self.batch.look(self._report)
        return self._report.observations

    def step_async(self, actions: Any) -> None:
        self._actions = self.batch.check(actions)

    def step_wait(self) -> VecEnvStepReturn:
        self._report = report = self.batch.blank()
        self.batch.step(self._actions, report)
        rewards, ended = report.rewards.astype(np.float32), report.ended.copy()
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for number in np.flatnonzero(report.illegal):
            infos[number]["illegal"] = True
        for number in np.flatnonzero(ended):
            game = self.batch.games[number]
            infos[number] |= {
                "terminal_observation": report.observations[number].copy(),
                "episode": {"r": float(game.earned), "l": int(game.steps)},
                "TimeLimit.truncated": False,
            }
        if ended.any():
            self.batch.reset(report, ended)
        return report.observations, rewards, ended, infos

    def action_masks(self) -> Masks:
        return self._report.masks.copy()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        if method_name == "action_masks":
            return self.action_masks() if indices is None else self._report.masks[list(self._get_indices(indices))]
        raise AttributeError(f"the games of a batch have no method {method_name!r}")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"{attr_name!r} cannot be set on the games of a batch")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        return [render(self.batch.battle(n), Side(game.seat), "rgb_array") for n, game in enumerate(self.batch.games)]

    def close(self) -> None:
        """There is nothing to release."""
