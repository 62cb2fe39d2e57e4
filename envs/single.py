"""`Dreadfield-v0` and `Dreadfield-v1`."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy as np

from dreadfield.engine import Battle, InputError
from dreadfield.engine.jit.compiler import Mask
from dreadfield.engine.model.enums import Side
from dreadfield.engine.scenario.loading import ScenarioLike
from dreadfield.envs.batch import NOT_PLAYING, Batch
from dreadfield.envs.rendering.frames import METADATA, check_render_mode, render
from dreadfield.envs.report import Report
from dreadfield.envs.settings import (
    HasBatch,
    check_options,
    ending,
    observation_space,
    packed,
    take_settings_from_wrappers,
)


def stream_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(1 << 63))


class DreadfieldEnv(HasBatch, gymnasium.Env[Any, SupportsIndex]):
    """One battle against an opponent, who plays inside `step` and `reset`. See docs/environment.md."""

    metadata = METADATA

    def __init__(
        self,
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
        self.render_mode, self._with_mask = check_render_mode(render_mode), mask_in_observation
        self.batch = Batch(1, scenario, opponent, seat, shaping, strict, rules, observation, version)
        self.observation_space = observation_space(self.batch, mask_in_observation)
        self.action_space = self.batch.action_space
        self._mask: Mask | None = None
        self._seeded_from: np.random.Generator | None = None
        self._playing = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        check_options(options)
        take_settings_from_wrappers(self)
        super().reset(seed=seed)
        if self.np_random is not self._seeded_from:
            self._seeded_from = self.np_random
            self.batch.seed(np.array([stream_seed(self.np_random)]))
        report = self.batch.blank()
        self.batch.reset(report, np.ones(1, np.bool_))
        return self._told(report)

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise InputError(NOT_PLAYING)
        report = self.batch.blank()
        self.batch.step(self.batch.check(action), report)
        observation, info = self._told(report)
        return observation, float(report.outcomes["reward"][0]), not self._playing, False, info

    def _told(self, report: Report) -> tuple[Any, dict[str, Any]]:
        told = report.outcomes[0]
        self._mask, self._playing = report.masks[0], not told["ended"]
        info = {"action_mask": self._mask.copy(), "illegal": bool(told["illegal"])}
        if self.batch.layout.version:
            info["to_move"] = int(told["to_move"])
            if not self._playing:
                info |= ending(told)
        return packed(report.observations[0], self._mask, self._with_mask), info

    def action_masks(self) -> Mask:
        """1 for each action that is legal now."""
        if self._mask is None:
            raise InputError(NOT_PLAYING)
        return self._mask.copy()

    def advice(self, player: Any) -> int:
        """The action that a player would take now."""
        return int(self.batch.advice(player)[0])

    def battle(self) -> Battle:
        """A copy of the battle as it stands, with an empty log."""
        self.action_masks()
        return self.batch.battle(0)

    def render(self) -> Any:
        return render(self.battle(), Side(self.batch.games[0].seat), self.render_mode)
