"""`Dreadfield-v0`."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import gymnasium
import numpy as np

from dreadfield.engine import Battle, InputError
from dreadfield.engine.jit.compiler import Floats, Mask
from dreadfield.engine.model.enums import Side
from dreadfield.engine.scenario.loading import ScenarioLike
from dreadfield.envs.batch import NOT_PLAYING, Batch
from dreadfield.envs.rendering.frames import METADATA, check_render_mode, render


def stream_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(1 << 63))


class DreadfieldEnv(gymnasium.Env[Floats, SupportsIndex]):
    """One battle against an opponent, who plays inside `step` and `reset`. See docs/environment.md."""

    metadata = METADATA

    def __init__(
        self,
        scenario: ScenarioLike = "skirmish",
        opponent: Any = "tactician",
        seat: str = "random",
        shaping: float = 0.0,
        strict: bool = False,
        rules: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        self._batch = Batch(1, scenario, opponent, seat, shaping, strict, rules)
        self.observation_space, self.action_space = self._batch.observation_space, self._batch.action_space
        self.layout = self._batch.layout
        self._mask: Mask | None = None
        self._playing = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self._mask is None:
            self._batch.seed(np.array([stream_seed(self.np_random)]))
        report = self._batch.blank()
        self._batch.reset(report, np.ones(1, np.bool_))
        self._mask, self._playing = report.masks[0], True
        return report.observations[0], {"action_mask": self._mask.copy(), "illegal": False}

    def step(self, action: SupportsIndex) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise InputError(NOT_PLAYING)
        report = self._batch.blank()
        self._batch.step(self._batch.check(action), report)
        self._mask, self._playing = report.masks[0], not report.ended[0]
        info = {"action_mask": self._mask.copy(), "illegal": bool(report.illegal[0])}
        return report.observations[0], float(report.rewards[0]), not self._playing, False, info

    def action_masks(self) -> Mask:
        if self._mask is None:
            raise InputError(NOT_PLAYING)
        return self._mask.copy()

    def battle(self) -> Battle:
        """A copy of the battle as it stands, with an empty log."""
        self.action_masks()
        return self._batch.battle(0)

    def render(self) -> Any:
        return render(self.battle(), Side(self._batch.games[0].seat), self.render_mode)
