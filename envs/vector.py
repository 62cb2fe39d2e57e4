"""The native Gymnasium `VectorEnv` behind `gym.make_vec`."""

import math
import operator
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from dreadfield.engine import Battle, InputError
from dreadfield.engine.inputs.errors import quoted, suggest
from dreadfield.engine.jit.compiler import Doubles, Ints, Masks
from dreadfield.engine.model.enums import Result, Side
from dreadfield.engine.scenario.loading import ScenarioLike
from dreadfield.envs.arguments import checked_count
from dreadfield.envs.batch import NOT_PLAYING, Batch
from dreadfield.envs.rendering.frames import METADATA, check_render_mode, render
from dreadfield.envs.report import Report
from dreadfield.envs.settings import WINNERS, HasBatch, check_options, observation_space, packed
from dreadfield.envs.single import stream_seed
from dreadfield.envs.stepping import Flags

Seeds = int | Sequence[int | None] | None

_MAX_THREADS = 256
_PART = 64
"""Games stepped together: few enough that their state stays in the processor's cache from move to observation."""


class DreadfieldVectorEnv(HasBatch, VectorEnv[Any, Any, Any]):
    """Step for step the same as `SyncVectorEnv` over the single environment, whatever the number of threads."""

    def __init__(
        self,
        num_envs: int = 1,
        scenario: ScenarioLike | Sequence[ScenarioLike] = "skirmish",
        opponent: Any = "tactician",
        seat: str = "random",
        shaping: float = 0.0,
        strict: bool = False,
        rules: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        threads: int = 1,
        observation: str | None = None,
        mask_in_observation: bool = False,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        version: int | None = None,
    ) -> None:
        self._threads = checked_count("threads", threads, _MAX_THREADS)
        self._pool: ThreadPoolExecutor | None = None
        self.autoreset_mode, self._with_mask = _checked_mode(autoreset_mode), mask_in_observation
        self.batch = Batch(num_envs, scenario, opponent, seat, shaping, strict, rules, observation, version)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.num_envs, self.render_mode = num_envs, check_render_mode(render_mode)
        self.single_observation_space = observation_space(self.batch, mask_in_observation)
        self.single_action_space = self.batch.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._masks: Masks | None = None
        self._every = np.ones(num_envs, np.bool_)
        self._seeded_from: np.random.Generator | None = None

    def reset(self, *, seed: Seeds = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        check_options(options, ["reset_mask"])
        count, seeds = self.num_envs, self._seed_each(seed)
        chosen = np.array((options or {}).get("reset_mask", np.ones(count)), np.bool_)
        if len(seeds) != count or chosen.shape != (count,) or (self._masks is None and not chosen.all()):
            raise InputError(f"seeds and reset_mask need {count} entries, and the first reset is of every environment")
        streams, report = np.full(count, -1), self.batch.blank()
        if not chosen.all():
            self.batch.check_playing()
            self.batch.look(report)
        for number in np.flatnonzero(chosen).tolist():
            if seeds[number] is not None:
                streams[number] = stream_seed(seeding.np_random(seeds[number])[0])
            elif self.np_random is not self._seeded_from:
                streams[number] = stream_seed(self.np_random)
        super().reset(seed=seed if isinstance(seed, int) else None)
        self._seeded_from = self.np_random
        self.batch.seed(streams)
        self.batch.reset(report, chosen)
        return self._told(report)

    def _seed_each(self, seed: Seeds) -> Sequence[int | None]:
        if isinstance(seed, Sequence):
            return seed
        return [None if seed is None else operator.index(seed) + number for number in range(self.num_envs)]

    def step(self, actions: Any) -> tuple[Any, Doubles, Flags, Flags, dict[str, Any]]:
        report, indices = self.batch.blank(), self.batch.check(actions)
        if self.autoreset_mode is AutoresetMode.DISABLED:
            self._refuse_finished_games()
        self._step_all(indices, report)
        rewards, ended, final = report.rewards, report.ended, {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and np.count_nonzero(ended):
            final = self._final(report, ended)
            self.batch.reset(report, ended)
            report.outcomes["illegal"] &= ~ended
        observations, info = self._told(report)
        if not final and self.batch.layout.version and np.count_nonzero(ended):
            final = self._endings(report, ended)
        return observations, rewards, ended, np.zeros(self.num_envs, np.bool_), info | final

    def _refuse_finished_games(self) -> None:
        if len(finished := np.flatnonzero(self.batch.column("state")["result"] != Result.UNDECIDED)):
            raise InputError(f"environment {finished[0]} is over; reset it with options={{'reset_mask': terminated}}")

    def _step_all(self, actions: Ints, report: Report) -> None:
        size = math.ceil(self.num_envs / self._threads) if self.batch.in_one_go else _PART
        if size >= self.num_envs:
            return self.batch.step(actions, report)
        parts = deque(slice(start, start + size) for start in range(0, self.num_envs, size))
        helpers = []
        if self._threads > 1:
            self._pool = self._pool or ThreadPoolExecutor(self._threads)
            helpers = [self._pool.submit(self._step_parts, parts, actions, report) for _ in range(self._threads - 1)]
        try:
            self._step_parts(parts, actions, report)
        finally:
            for failure in [helper.exception() for helper in helpers]:  # All must stop before any error is raised.
                if failure:
                    raise failure
        return None

    def _step_parts(self, parts: deque[slice], actions: Ints, report: Report) -> None:
        while True:
            try:
                part = parts.popleft()
            except IndexError:
                return
            self.batch.step(actions, report, part)

    def _told(self, report: Report) -> tuple[Any, dict[str, Any]]:
        self._masks, every = report.masks, self._every
        info = {"action_mask": report.masks.copy(), "illegal": report.illegal}
        info["_action_mask"], info["_illegal"] = every.copy(), every.copy()
        if self.batch.layout.version:
            info["to_move"], info["_to_move"] = report.outcomes["to_move"].copy(), every.copy()
        return packed(report.observations, report.masks, self._with_mask), info

    def _endings(self, report: Report, ended: Flags) -> dict[str, Any]:
        told = report.outcomes
        scores = {"red": told["red"].copy(), "blue": told["blue"].copy(), "_red": ended.copy(), "_blue": ended.copy()}
        return {"scores": scores, "winner": WINNERS[told["result"]], "_scores": ended.copy(), "_winner": ended.copy()}

    def _final(self, report: Report, ended: Flags) -> dict[str, Any]:
        """The last observations and infos of the games that are about to be dealt anew."""
        observations, masks = np.full(self.num_envs, None), np.zeros(report.masks.shape, np.int8)
        for number in np.flatnonzero(ended).tolist():
            masks[number] = report.masks[number]
            observations[number] = packed(report.observations[number].copy(), masks[number], self._with_mask)
        info = _flagged({"action_mask": masks, "illegal": report.illegal & ended}, ended)
        if self.batch.layout.version:
            info |= _flagged({"to_move": report.outcomes["to_move"] * ended}, ended) | self._endings(report, ended)
        return _flagged({"final_obs": observations, "final_info": info}, ended)

    def action_masks(self) -> Masks:
        """1 for each action that is legal now."""
        if self._masks is None:
            raise InputError(NOT_PLAYING)
        return self._masks.copy()

    def advice(self, player: Any) -> Ints:
        """The action that a player would take now in each game; 0 in one that is over."""
        return self.batch.advice(player)

    def battle(self, number: int) -> Battle:
        """A copy of one game's battle as it stands, with an empty log."""
        self.action_masks()
        return self.batch.battle(number)

    def render(self) -> tuple[Any, ...]:
        seats = self.batch.column("seat")
        return tuple(render(self.battle(number), Side(seat), self.render_mode) for number, seat in enumerate(seats))

    def close_extras(self, **_: Any) -> None:
        if self._pool:
            self._pool.shutdown()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_pool": None}


def _flagged(info: dict[str, Any], present: Flags) -> dict[str, Any]:
    """Gymnasium's convention: beside each key, `_key` says which environments have it."""
    return info | {f"_{key}": present.copy() for key in info}


def _checked_mode(mode: Any) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = [known.value for known in AutoresetMode]
        raise InputError(f"there is no autoreset_mode {quoted(mode)}; {suggest(str(mode), names)}") from None
