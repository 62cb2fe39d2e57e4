"""A native stable-baselines3 `VecEnv`. Importing it imports torch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from dreadfield.engine.jit.compiler import Ints, Masks
from dreadfield.engine.model.enums import Side
from dreadfield.engine.scenario.loading import ScenarioLike
from dreadfield.envs.batch import Batch
from dreadfield.envs.rendering.frames import METADATA, check_render_mode, render
from dreadfield.envs.settings import SETTINGS, HasBatch, check_options, ending, observation_space, packed


class DreadfieldVecEnv(HasBatch, VecEnv):
    """Takes the arguments of the single environment. A finished game is dealt anew in the same step."""

    def __init__(
        self,
        num_envs: int = 64,
        scenario: ScenarioLike | Sequence[ScenarioLike] = "skirmish",
        opponent: Any = "tactician",
        seat: str = "random",
        shaping: float = 0.0,
        strict: bool = False,
        rules: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        observation: str | None = None,
        mask_in_observation: bool = False,
        version: int | None = None,
    ) -> None:
        self.batch = Batch(num_envs, scenario, opponent, seat, shaping, strict, rules, observation, version)
        self.render_mode, self._with_mask = check_render_mode(render_mode), mask_in_observation
        super().__init__(num_envs, observation_space(self.batch, mask_in_observation), self.batch.action_space)
        self.metadata = dict(METADATA)
        self._report = self.batch.blank()
        self.seed()

    def seed(self, seed: int | None = None) -> Sequence[int]:
        """Streams come from (seed, index), so that runs 0 and 1 share none."""
        seeds = np.random.default_rng(seed).integers(1 << 63, size=self.num_envs)
        self.batch.seed(seeds)
        return [int(one) for one in seeds]

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        for each in options if isinstance(options, list) else [options]:
            check_options(each)

    def reset(self) -> Any:
        self._report = self.batch.blank()
        self.batch.reset(self._report, np.ones(self.num_envs, np.bool_))
        return self._seen()

    def look(self) -> Any:
        """The observations of the games as they stand."""
        self._report = self.batch.blank()
        self.batch.look(self._report)
        return self._seen()

    def _seen(self) -> Any:
        return packed(self._report.observations, self._report.masks, self._with_mask)

    def step_async(self, actions: Any) -> None:
        self._actions = self.batch.check(actions)

    def step_wait(self) -> VecEnvStepReturn:
        self._report = report = self.batch.blank()
        self.batch.step(self._actions, report)
        rewards, ended = report.rewards.astype(np.float32), report.ended
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for number in np.flatnonzero(report.illegal):
            infos[number]["illegal"] = True
        if len(numbers := np.flatnonzero(ended)):
            earned, steps = self.batch.column("earned"), self.batch.column("steps")
            for number in numbers:
                last = packed(report.observations[number].copy(), report.masks[number], self._with_mask)
                infos[number] |= ending(report.outcomes[number]) | {
                    "terminal_observation": last,
                    "episode": {"r": float(earned[number]), "l": int(steps[number])},
                    "TimeLimit.truncated": False,
                }
            self.batch.reset(report, ended)
        return self._seen(), rewards, ended, infos

    def action_masks(self) -> Masks:
        """1 for each action that is legal now."""
        return self._report.masks.copy()

    def advice(self, player: Any) -> Ints:
        """The action that a player would take now in each game."""
        return self.batch.advice(player)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        if method_name in ("action_masks", "advice"):
            answers = getattr(self, method_name)(*args, **kwargs)
            return answers if indices is None else answers[list(self._get_indices(indices))]
        if method_name == "set_opponent":
            self._require_all(method_name, indices)
            self.set_opponent(*args, **kwargs)
            return [None] * self.num_envs
        raise AttributeError(f"the games of a batch have no method {method_name!r}")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if attr_name not in SETTINGS:
            raise AttributeError(f"{attr_name!r} cannot be set on the games of a batch; {', '.join(SETTINGS)} can")
        self._require_all(attr_name, indices)
        setattr(self, attr_name, value)

    def _require_all(self, name: str, indices: VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise AttributeError(f"{name} holds for all the games of a batch; leave out indices")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        return [render(self.batch.battle(n), Side(game.seat), "rgb_array") for n, game in enumerate(self.batch.games)]

    def close(self) -> None:
        """There is nothing to release."""
