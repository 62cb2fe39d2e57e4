"""The recipe as a stable-baselines3 algorithm."""

import time
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.type_aliases import MaybeCallback
from stable_baselines3.common.utils import FloatSchedule, update_learning_rate
from stable_baselines3.common.vec_env import VecEnv

from dreadfield.agents.loading import CHAMPION
from dreadfield.agents.neural.network import Network, fresh_network
from dreadfield.agents.neural.saved import Agent, load_agent, save_agent
from dreadfield.engine import InputError
from dreadfield.training.guidance import RepeatableBuffer, guided_loss
from dreadfield.training.league import SELF, League
from dreadfield.training.policy import EntityPolicy
from dreadfield.training.recipe import IMITATION, PPO, SELF_PLAY, Pool, Progress, frozen, lesson_for
from dreadfield.training.settings import Settings

_ENDLESS = 1 << 62


class GuidedPPO(MaskablePPO):
    """MaskablePPO that first copies `tactician`, and at last also plays its past selves.

    Its defaults come from the league's `settings`, and MaskablePPO's own arguments override them. All its chance comes
    from the seed, the number of the rollout and the games, so a run that is resumed between rollouts is exact.
    """

    policy_aliases = {"EntityPolicy": EntityPolicy}
    policy: EntityPolicy
    rollout_buffer: RepeatableBuffer
    _stopping = False

    def __init__(
        self,
        policy: str | type[EntityPolicy],
        env: VecEnv | None,
        *,
        network: Network | None = None,
        seed: int | None = None,
        _init_setup_model: bool = True,
        **options: Any,
    ) -> None:
        """It starts from the weights of `network`, or else as the settings say."""
        if not _init_setup_model:  # `load` fills it in.
            super().__init__(policy, env, _init_setup_model=False, **options)  # type: ignore[arg-type]
            return
        league = _league_in(env)
        settings = league.settings if seed is None else league.settings.changed(seed=seed)
        network = network or _first_network(settings)
        options = _arguments_of(settings) | options
        options.setdefault("batch_size", max(2, options["n_steps"] * league.num_envs // settings.minibatches))
        options["policy_kwargs"] = {"layout": league.layout, "shape": network.shape} | options.get("policy_kwargs", {})
        _check_device(options["device"])
        with torch.random.fork_rng(devices=[]):
            super().__init__(policy, env, rollout_buffer_class=RepeatableBuffer, seed=settings.seed, **options)  # type: ignore[arg-type]
        self.policy.network.load_state_dict(network.state_dict())
        self.settings, self.progress, self.pool = settings, Progress(), Pool()
        self.length = settings.steps
        """The steps that the recipe is spread over. With none, it follows the clock."""

    @property
    def league(self) -> League:
        return _league_in(self.env)

    @property
    def done(self) -> float:
        """The share of the run that is behind it."""
        by_clock = self.progress.seconds / 60 / self.settings.minutes
        return min(1.0, self.num_timesteps / self.length if self.length else by_clock)

    @property
    def stage(self) -> str:
        if self.done < self.settings.imitation_share:
            return IMITATION
        return SELF_PLAY if self.league.has_self_play and self.done >= self.settings.self_play_from else PPO

    def to_agent(self) -> Agent:
        made = {"steps": self.num_timesteps, "seconds": round(self.progress.seconds, 1)}
        made_with = {"settings": self.settings.model_dump(mode="json")}
        return Agent(frozen(self.policy.network), self.settings.margin, made | made_with)

    def save_agent(self, folder: str | PathLike[str]) -> None:
        """As a player that every command takes. Unlike `save`, it writes no pickle, so it is safe to share."""
        save_agent(self.to_agent(), Path(folder))

    def stop(self) -> None:
        """End `learn` once the present rollout has been learnt from. A callback that returns False wastes it."""
        self._stopping = True

    def set_random_seed(self, seed: int | None = None) -> None:
        """The global generators are left alone, since nothing here draws from them."""
        if seed is not None:
            self.seed = seed
            if self.env is not None:
                self.env.seed(seed)

    def learn(  # type: ignore[override]
        self,
        total_timesteps: int | None = None,
        callback: MaybeCallback = None,
        log_interval: int = 1,
        tb_log_name: str = "GuidedPPO",
        reset_num_timesteps: bool = True,
        use_masking: bool = True,
        progress_bar: bool = False,
    ) -> Self:
        """Without `total_timesteps`, it learns until the `steps` or `minutes` of its settings are up."""
        if reset_num_timesteps and self.progress.rollouts:  # Like a run from a saved agent, this one does not imitate.
            self.settings, self.progress, self.pool = self.settings.changed(imitation=0), Progress(), Pool()
        behind = 0 if reset_num_timesteps else self.num_timesteps
        if total_timesteps is None:
            self.length, total_timesteps = self.settings.steps, (self.settings.steps or _ENDLESS) - behind
        else:
            self.length = max(self.settings.steps or 0, behind + total_timesteps)
        try:
            return super().learn(
                total_timesteps, callback, log_interval, tb_log_name, reset_num_timesteps, use_masking, progress_bar
            )
        finally:
            self._stopping = False

    def collect_rollouts(
        self,
        env: VecEnv,
        callback: BaseCallback,
        rollout_buffer: RolloutBuffer,
        n_rollout_steps: int,
        use_masking: bool = True,
    ) -> bool:
        if self._stopping or self.done == 1:
            return False
        self._began = time.perf_counter()
        self._prepare_rollout()
        if not super().collect_rollouts(env, callback, rollout_buffer, n_rollout_steps, use_masking):
            return False
        self._note_scores()
        return True

    def _prepare_rollout(self) -> None:
        """Doing it twice changes nothing, so a checkpoint may be taken before it or after."""
        league, pool, rollouts = self.league, self.pool, self.progress.rollouts
        chance = self.policy.chance = self.rollout_buffer.chance = np.random.default_rng([self.seed or 0, 2, rollouts])
        if league.has_self_play and self.stage != IMITATION:
            pool.admit(self.policy.network, self.done * self.settings.pool)
        if self.stage == SELF_PLAY:
            pool.draw(rollouts, chance)
        league.seat_rival(pool.rival.network if pool.rival else None)
        self._remaining = 1 - self.done
        self.lesson = lesson_for(self.settings, self.done, rollouts, FloatSchedule(self.learning_rate)(self._remaining))
        league.marks = [] if self.lesson.guidance else None

    def _note_scores(self) -> None:
        scores = self.league.take_scores()
        if SELF in scores:
            self.pool.note(scores[SELF])
        point = {f"score/{name}": round(score, 4) for name, score in scores.items()}
        self.progress.curve.append({"steps": self.num_timesteps} | point)
        for name, score in point.items():
            self.logger.record(name, score)

    def train(self) -> None:
        """Once the teacher's pull has faded, this is MaskablePPO's own update."""
        self.lr_schedule = FloatSchedule(self.lesson.learning_rate)
        self.logger.record("train/guidance", self.lesson.guidance)
        if self.league.marks:
            self._train_guided(torch.from_numpy(np.concatenate(self.league.marks)).to(self.device))
        else:
            super().train()
        self.league.marks = None
        self.progress.rollouts += 1
        self.progress.seconds += time.perf_counter() - self._began

    def _train_guided(self, marks: torch.Tensor) -> None:
        policy, lesson, clip_range = self.policy, self.lesson, FloatSchedule(self.clip_range)(self._remaining)
        policy.set_training_mode(True)
        update_learning_rate(policy.optimizer, lesson.learning_rate)
        self.logger.record("train/learning_rate", lesson.learning_rate)
        # Copying a teacher is far less noisy than learning from rewards, so it can take smaller steps, and more.
        size = self.batch_size if lesson.reinforces else max(2, (self.batch_size or len(marks)) // 4)
        losses = []
        for _ in range(self.n_epochs):
            for rows, samples in self.rollout_buffer.minibatches(size):
                parts = guided_loss(self, policy, lesson, clip_range, samples, marks.index_select(0, rows))
                policy.optimizer.zero_grad()
                parts["loss"].backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(policy.parameters(), self.max_grad_norm)
                policy.optimizer.step()
                losses.append({name: part.item() for name, part in parts.items()})
        for name in losses[0]:
            self.logger.record(f"train/{name}", float(np.mean([loss[name] for loss in losses])))


def _league_in(env: object) -> League:
    if not isinstance(league := getattr(env, "unwrapped", None), League):
        raise InputError("GuidedPPO learns in a League, which adds what its network reads: give it League(Settings())")
    return league


def _arguments_of(settings: Settings) -> dict[str, Any]:
    """The settings under MaskablePPO's names."""
    return {
        "learning_rate": settings.learning_rate,
        "n_steps": settings.rollout,
        "n_epochs": settings.epochs,
        "gamma": settings.gamma,
        "gae_lambda": settings.gae_lambda,
        "clip_range": settings.clip_range,
        "ent_coef": settings.entropy,
        "vf_coef": settings.value_weight,
        "max_grad_norm": 1.0,
        "device": settings.device,
    }


def _first_network(settings: Settings) -> Network:
    if settings.start_from:
        return load_agent(CHAMPION if settings.start_from == "champion" else Path(settings.start_from)).network
    return fresh_network(settings.shape, settings.seed)


def _check_device(device: str | torch.device) -> None:
    """Left to itself, stable-baselines3 falls back to the CPU and says nothing."""
    try:
        torch.zeros(1, device=None if device == "auto" else device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"device {device!r} cannot be used: {str(error).splitlines()[0]:.120}") from None
