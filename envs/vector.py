"""The native Gymnasium `VectorEnv` behind `gym.make_vec`."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from dreadfield.engine import InputError
from dreadfield.engine.compiler import Doubles, FloatRows, Masks
from dreadfield.engine.scenario import ScenarioLike
from dreadfield.engine.terms import Side
from dreadfield.envs.batch import Batch, Flags, Report
from dreadfield.envs.frames import METADATA, check_render_mode, render
from dreadfield.envs.single import stream_seed

_PART = 128
"""Games stepped together: few enough that their state stays in the processor's cache from move to observation."""


class DreadfieldVectorEnv(VectorEnv[FloatRows, Any, Any]):
    """Step for step the same as `SyncVectorEnv` over the single environment, whatever the number of threads."""

    def __init__(
        self,
        num_envs: int = 1,
        scenario: ScenarioLike = "skirmish",
        opponent: Any = "tactician",
        seat: str = "random",
        shaping: float = 0.0,
        strict: bool = False,
        rules: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        threads: int = 1,
    ) -> None:
        self._pool = ThreadPoolExecutor(threads) if threads > 1 else None
        self._batch = batch = Batch(num_envs, scenario, opponent, seat, shaping, strict, rules)
        self.metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs, self.render_mode, self.layout = num_envs, check_render_mode(render_mode), batch.layout
        self.single_observation_space, self.single_action_space = batch.observation_space, batch.action_space
        self.observation_space = batch_space(batch.observation_space, num_envs)
        self.action_space = batch_space(batch.action_space, num_envs)
        self._parts = [slice(start, start + _PART) for start in range(0, num_envs, _PART)]
        self._masks: Masks | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[FloatRows, dict[str, Any]]:
        count, fresh = self.num_envs, self._masks is None
        seeds = (
            [seed] * count if seed is None else seed if isinstance(seed, Sequence) else [seed + n for n in range(count)]
        )
        chosen = np.array((options or {}).get("reset_mask", np.ones(count)), np.bool_)
        if len(seeds) != count or chosen.shape != (count,) or (fresh and not chosen.all()):
            raise InputError(f"seeds and reset_mask need {count} entries, and the first reset is of every environment")
        super().reset(seed=seed if isinstance(seed, int) else None)
        anew = [wanted and (fresh or one is not None) for wanted, one in zip(chosen, seeds, strict=True)]
        self._batch.seed(
            np.array(
                [stream_seed(seeding.np_random(one)[0]) if new else -1 for new, one in zip(anew, seeds, strict=True)]
            )
        )
        report = self._batch.blank()
        if not chosen.all():
            self._batch.look(report)
        self._batch.reset(report, chosen)
        return report.observations, self._info(report)

    def step(self, actions: Any) -> tuple[FloatRows, Doubles, Flags, Flags, dict[str, Any]]:
        self._require_reset()
        report = self._batch.blank()
        list(
            (self._pool.map if self._pool else map)(
                partial(self._batch.step, self._batch.check(actions), report), self._parts
            )
        )
        return report.observations, report.rewards, report.ended, np.zeros(self.num_envs, np.bool_), self._info(report)

    def _info(self, report: Report) -> dict[str, Any]:
        self._masks, everyone = report.masks, np.ones(self.num_envs, np.bool_)
        return {
            "action_mask": report.masks.copy(),
            "_action_mask": everyone,
            "illegal": report.illegal,
            "_illegal": everyone.copy(),
        }

    def _require_reset(self) -> Masks:
        if self._masks is None:
            raise InputError("no battle is in progress; call reset()")
        return self._masks

    def action_masks(self) -> Masks:
        return self._require_reset().copy()

    def render(self) -> tuple[Any, ...]:
        self._require_reset()
        return tuple(
            render(self._batch.battle(n), Side(game.seat), self.render_mode) for n, game in enumerate(self._batch.games)
        )

    def close_extras(self, **_: Any) -> None:
        if self._pool:
            self._pool.shutdown()
