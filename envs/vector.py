"""The native Gymnasium `VectorEnv` behind `gym.make_vec`."""

import operator
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from dreadfield.engine import InputError
from dreadfield.engine.jit.compiler import Doubles, FloatRows, Ints, Masks
from dreadfield.engine.model.enums import Side
from dreadfield.engine.scenario.loading import ScenarioLike
from dreadfield.envs.batch import NOT_PLAYING, Batch, Flags, Report, checked_count
from dreadfield.envs.rendering.frames import METADATA, check_render_mode, render
from dreadfield.envs.single import stream_seed

Seeds = int | Sequence[int | None] | None

_MAX_THREADS = 256
_PART = 64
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
        self._threads = checked_count("threads", threads, _MAX_THREADS)
        self._pool = ThreadPoolExecutor(threads)  # It starts no thread until it is given work.
        self._batch = batch = Batch(num_envs, scenario, opponent, seat, shaping, strict, rules)
        self.metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs, self.render_mode, self.layout = num_envs, check_render_mode(render_mode), batch.layout
        self.single_observation_space, self.single_action_space = batch.observation_space, batch.action_space
        self.observation_space = batch_space(batch.observation_space, num_envs)
        self.action_space = batch_space(batch.action_space, num_envs)
        self._parts = [slice(start, start + _PART) for start in range(0, num_envs, _PART)]
        self._masks: Masks | None = None

    def reset(self, *, seed: Seeds = None, options: dict[str, Any] | None = None) -> tuple[FloatRows, dict[str, Any]]:
        count, fresh = self.num_envs, self._masks is None
        seeds = self._seed_each(seed)
        chosen = np.array((options or {}).get("reset_mask", np.ones(count)), np.bool_)
        if len(seeds) != count or chosen.shape != (count,) or (fresh and not chosen.all()):
            raise InputError(f"seeds and reset_mask need {count} entries, and the first reset is of every environment")
        streams = np.full(count, -1)
        for number in np.flatnonzero(chosen).tolist():
            if fresh or seeds[number] is not None:
                streams[number] = stream_seed(seeding.np_random(seeds[number])[0])
        super().reset(seed=seed if isinstance(seed, int) else None)
        self._batch.seed(streams)
        report = self._batch.blank()
        if not chosen.all():
            self._batch.look(report)
        self._batch.reset(report, chosen)
        return report.observations, self._info(report)

    def _seed_each(self, seed: Seeds) -> Sequence[int | None]:
        if isinstance(seed, Sequence):
            return seed
        return [None if seed is None else operator.index(seed) + number for number in range(self.num_envs)]

    def step(self, actions: Any) -> tuple[FloatRows, Doubles, Flags, Flags, dict[str, Any]]:
        self._require_reset()
        report, indices, parts = self._batch.blank(), self._batch.check(actions), deque(self._parts)
        helpers = [self._pool.submit(self._step_parts, parts, indices, report) for _ in range(self._threads - 1)]
        try:
            self._step_parts(parts, indices, report)
        finally:
            for helper in helpers:
                helper.result()
        return report.observations, report.rewards, report.ended, np.zeros(self.num_envs, np.bool_), self._info(report)

    def _step_parts(self, parts: deque[slice], actions: Ints, report: Report) -> None:
        while True:
            try:
                part = parts.popleft()
            except IndexError:
                return
            self._batch.step(actions, report, part)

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
            raise InputError(NOT_PLAYING)
        return self._masks

    def action_masks(self) -> Masks:
        return self._require_reset().copy()

    def render(self) -> tuple[Any, ...]:
        self._require_reset()
        return tuple(
            render(self._batch.battle(n), Side(game.seat), self.render_mode) for n, game in enumerate(self._batch.games)
        )

    def close_extras(self, **_: Any) -> None:
        self._pool.shutdown()
