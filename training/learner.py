"""The recipe as a stable-baselines3 algorithm."""

import time
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.type_aliases import MaybeCallback
from stable_baselines3.common.utils import FloatSchedule, explained_variance, update_learning_rate
from stable_baselines3.common.vec_env import VecEnv

from dreadfield.agents.loading import CHAMPION
from dreadfield.agents.neural.network import Network, fresh_network
from dreadfield.agents.neural.saved import Agent, load_agent, save_agent
from dreadfield.engine import InputError
from dreadfield.training.buffer import RowBuffer
from dreadfield.training.guidance import GuidedLoss
from dreadfield.training.league import SELF, League
from dreadfield.training.policy import EntityPolicy
from dreadfield.training.recipe import IMITATION, PPO, SELF_PLAY, Pool, Progress, frozen, lesson_for
from dreadfield.training.settings import Settings
from dreadfield.training.soap import Soap
from dreadfield.training.team import Team

_ENDLESS = 1 << 62


class GuidedPPO(MaskablePPO):
    """MaskablePPO that first copies `tactician`, and at last also plays its past selves.

    Its defaults come from the league's `settings`, and MaskablePPO's own arguments override them. All its chance comes
    from the seed, the number of the rollout and the games, so a run that is resumed between rollouts is exact.
    """

    policy_aliases = {"EntityPolicy": EntityPolicy}
    policy: EntityPolicy
    rollout_buffer: RowBuffer
    team = Team()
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
        first = Agent(network) if network else first_agent(settings)
        network = first.network
        options = _arguments_of(settings) | options
        options.setdefault("batch_size", max(2, options["n_steps"] * league.num_envs // settings.minibatches))
        ours: dict[str, Any] = {"layout": league.layout, "shape": network.shape, "forecasts": settings.forecast > 0}
        if settings.optimizer == "soap" and "optimizer_kwargs" not in options.get("policy_kwargs", {}):
            ours["optimizer_class"] = Soap
        options["policy_kwargs"] = ours | options.get("policy_kwargs", {})
        _check_device(options["device"])
        with torch.random.fork_rng(devices=[]):
            super().__init__(policy, env, rollout_buffer_class=RowBuffer, seed=settings.seed, **options)  # type: ignore[arg-type]
        self.policy.network.load_state_dict(network.state_dict())
        if not network.effect_out.bias.any():
            self.policy.network.begin_casting()
        self.settings, self.progress, self.pool = settings, Progress(earlier=first.training or None), Pool()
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
        made["cpu_hours"] = round(self.progress.cpu_hours, 4)
        # Only one generation back, or a long descent would outgrow the size that a card may have.
        earlier = {key: fact for key, fact in (self.progress.earlier or {}).items() if key != "earlier"}
        made_with = {"settings": self.settings.model_dump(mode="json"), "earlier": earlier or None}
        return Agent(frozen(self.policy.network), self.settings.margin, made | made_with)

    def save_agent(self, folder: str | PathLike[str]) -> None:
        """As a player that every command takes. Unlike `save`, it writes no pickle, so it is safe to share."""
        save_agent(self.to_agent(), Path(folder))

    def stop(self) -> None:
        """End `learn` once the present rollout has been learnt from. A callback that returns False wastes it."""
        self._stopping = True

    def join(self, team: Team) -> None:
        """Learn as one of several processes that begin alike. All but the leader deal games of their own."""
        self.team = team
        if team.rank:
            entropy = np.random.default_rng([self.seed or 0, 4, self.progress.rollouts, team.rank])
            self.league.seed(int(entropy.integers(1 << 62)))
            self.league.carry_on(False)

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
            self.progress = Progress(earlier=self.to_agent().training)
            self.settings, self.pool = self.settings.changed(imitation=0), Pool()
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
        if self.team.greatest(self._stopping) or self.done == 1:
            return False
        self._began = time.perf_counter(), time.process_time()
        self._prepare_rollout()
        compiled = use_masking and self.device.type == "cpu" and not self.policy.shape.blind
        self.policy.explorer = self.league.explorer(self.policy.network) if compiled else None
        try:
            whole = super().collect_rollouts(env, callback, rollout_buffer, n_rollout_steps, use_masking)
        finally:
            self.policy.explorer = None
        if self.team.greatest(not whole):
            return False
        self.num_timesteps += (self.team.size - 1) * n_rollout_steps * env.num_envs
        self._note_scores()
        return True

    def _prepare_rollout(self) -> None:
        """Doing it twice changes nothing, so a checkpoint may be taken before it or after."""
        league, pool, rollouts = self.league, self.pool, self.progress.rollouts
        chance = self.policy.chance = np.random.default_rng([self.seed or 0, 2, rollouts, self.team.rank])
        self.rollout_buffer.policy, self.rollout_buffer.policy_lambda = self.policy, self.settings.policy_lambda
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
        """With no pull, no forecasts, Adam and an `update_share` of 1, this is MaskablePPO's own update."""
        self.policy.set_training_mode(True)
        update_learning_rate(self.policy.optimizer, self.lesson.learning_rate)
        loss, buffer = self._loss(), self.rollout_buffer
        updates = list(self._updates(loss))
        self.team.average(self.policy.parameters())  # Unlike processors would otherwise drift apart.
        figures = {name: float(np.mean([parts[name] for parts in updates])) for name in updates[0]}
        figures |= {"learning_rate": self.lesson.learning_rate, "guidance": self.lesson.guidance}
        figures["explained_variance"] = explained_variance(buffer.values.ravel(), buffer.returns.ravel())
        for name, figure in (figures | {"clip_range": loss.clip_range}).items():
            self.logger.record(f"train/{name}", float(figure))
        self.league.marks = None
        self.progress.rollouts += 1
        self.progress.seconds += self.team.greatest(time.perf_counter() - self._began[0])
        self.progress.cpu_seconds += self.team.total(time.process_time() - self._began[1])

    def _loss(self) -> GuidedLoss:
        marks = torch.from_numpy(np.concatenate(self.league.marks)).to(self.device) if self.league.marks else None
        clip_range_vf = None if self.clip_range_vf is None else FloatSchedule(self.clip_range_vf)(self._remaining)
        clip_range = FloatSchedule(self.clip_range)(self._remaining)
        return GuidedLoss(self, self.policy, self.lesson, clip_range, clip_range_vf, marks, self.settings.forecast)

    def _updates(self, loss: GuidedLoss) -> Iterator[dict[str, float]]:
        """Learn from each minibatch in turn, and yield its figures."""
        policy, size = self.policy, self.batch_size or self.n_steps * self.n_envs
        # Copying a teacher is far less noisy than learning from rewards, so it can take smaller steps, and more.
        size, share = (size, self.settings.update_share) if self.lesson.reinforces else (max(2, size // 4), 1.0)
        for _ in range(self.n_epochs):
            for batch in self.rollout_buffer.minibatches(size, share, self.normalize_advantage):
                parts = loss.of(batch)
                yield (figures := {name: part.item() for name, part in parts.items()})
                if (
                    self.target_kl is not None
                    and self.team.greatest(figures.get("approx_kl", 0)) > 1.5 * self.target_kl
                ):
                    return
                policy.optimizer.zero_grad(set_to_none=False)
                parts["loss"].backward()  # type: ignore[no-untyped-call]
                self.team.average(each.grad for each in policy.parameters() if each.grad is not None)
                torch.nn.utils.clip_grad_norm_(policy.parameters(), self.max_grad_norm, foreach=True)
                policy.optimizer.step()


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


def first_agent(settings: Settings) -> Agent:
    if settings.start_from:
        return load_agent(CHAMPION if settings.start_from == "champion" else Path(settings.start_from))
    return Agent(fresh_network(settings.shape, settings.seed))


def _check_device(device: str | torch.device) -> None:
    """Left to itself, stable-baselines3 falls back to the CPU and says nothing."""
    try:
        torch.zeros(1, device=None if device == "auto" else device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"device {device!r} cannot be used: {str(error).splitlines()[0]:.120}") from None
