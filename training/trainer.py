"""Driving a run to its end, and what it leaves in its folder."""

import shutil
import sys
import time
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat
from tensorboard.compat.proto.event_pb2 import Event, SessionLog

from dreadfield.agents import load_player
from dreadfield.agents.neural.saved import load_agent, save_agent
from dreadfield.agents.neural.weights import CARD
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.inputs.safekeeping import claimed
from dreadfield.training.checkpoints import CHECKPOINT, checkpoint_in, checkpoint_of, load_checkpoint, save_checkpoint
from dreadfield.training.curve import draw_curve
from dreadfield.training.gate import Verdict, judge
from dreadfield.training.interrupts import deferred_signals
from dreadfield.training.league import League
from dreadfield.training.learner import GuidedPPO, first_agent
from dreadfield.training.policy import EntityPolicy
from dreadfield.training.recipe import IMITATION
from dreadfield.training.settings import Settings
from dreadfield.training.team import LostWorkerError
from dreadfield.training.workers import follow, launched_team, leading, own_threads

LATEST = "latest"
_LOCK, _CURVE, _LOG = ".lock", "curve.png", "tensorboard"
_STOPPING = "Saving once this rollout ends. Another Ctrl-C would drop all since the last checkpoint."


@dataclass(frozen=True)
class Trained:
    """What a run of training gives back."""

    folder: Path
    """`load_player` opens it."""
    scenario: Scenario
    steps: int
    seconds: float
    verdict: Verdict | None = None
    """Of a run from a saved agent. Unless it is `better`, the folder's agent is still that one."""


def train(settings: Settings, folder: str | PathLike[str], callback: BaseCallback | None = None) -> Trained:
    """A new run, in a folder that is new or empty. Under `torchrun`, only the first process touches the folder."""
    folder = Path(folder)
    if launched_team().rank:
        return _trained(follow(launched_team()), folder)
    _check_empty(folder)
    _check_later_parts(settings)
    with closing(League(settings)) as league:
        model = _begun(league)
        with _claimed(folder):
            _check_empty(folder)  # Another run may have come and gone while the rules compiled.
            if _is_gated(settings):
                save_agent(first_agent(settings), folder)
            return _finish(model, folder, callback)


def resume(folder: str | PathLike[str], callback: BaseCallback | None = None, **changes: Any) -> Trained:
    """Go on from the folder's last checkpoint. `changes` may give the run another length, device or team."""
    if launched_team().rank:
        return _trained(follow(launched_team()), Path(folder))
    folder = checkpoint_in(Path(folder)).parent
    with _claimed(folder):
        model = load_checkpoint(folder, **changes)
        with closing(model.league):
            return _finish(model, folder, callback)


def _check_later_parts(settings: Settings) -> None:
    """Now, and not when hours of training have gone before them."""
    while settings.then is not None:
        settings = settings.following()
        League(settings).close()


def _begun(league: League) -> GuidedPPO:
    model = GuidedPPO(EntityPolicy, league)
    league.reset()
    league.carry_on()
    return model


def _trained(model: GuidedPPO, folder: Path, verdict: Verdict | None = None) -> Trained:
    return Trained(folder, model.league.scenarios[0], model.num_timesteps, model.progress.seconds, verdict)


def _is_gated(settings: Settings) -> bool:
    return bool(settings.start_from and settings.gate_games)


def _check_empty(folder: Path) -> None:
    if folder.is_file() or (folder.is_dir() and any(path.name != _LOCK for path in folder.iterdir())):
        cure = (
            "resume it with --resume, or choose another"
            if (folder / CHECKPOINT).exists()
            else "choose a new or empty folder"
        )
        raise InputError(f"{folder} is in use already; {cure}")


def _claimed(folder: Path) -> AbstractContextManager[None]:
    return claimed(folder / _LOCK, f"another run is training in {folder}")


def _finish(model: GuidedPPO, folder: Path, callback: BaseCallback | None) -> Trained:
    if model.settings.then is not None and launched_team().size > 1:
        raise InputError("then: under torchrun, make each run by a command of its own, the later with --from")
    _learn(model, folder, callback)
    verdict = _gate(model, folder)
    if model.settings.then is None or model.done < 1:
        return _trained(model, folder, verdict)
    earlier = next(path for number in count(1) if not (path := folder / f"part-{number}").exists())
    save_agent(load_agent(folder), earlier)
    for name in (_CURVE, _LOG):
        shutil.move(folder / name, earlier)
    with closing(League(model.settings.following().changed(start_from=str(earlier)))) as league:
        return _finish(_begun(league), folder, callback)


def _learn(model: GuidedPPO, folder: Path, callback: BaseCallback | None) -> None:
    with deferred_signals(model.stop, _STOPPING) as received:
        keeper = _Keeper(folder)
        keeper.keep(model)
        try:
            with ExitStack() as stack:
                model.join(team := stack.enter_context(leading(model.settings.workers)))
                if team.size > 1:
                    team.from_leader(checkpoint_of(model))
                stack.enter_context(own_threads(model))
                model.set_logger(stack.enter_context(closing(_logger(folder / _LOG, model.num_timesteps))))
                callbacks = [keeper, _Bar(stack.enter_context(_progress_bar())), *([callback] if callback else [])]
                model.learn(callback=callbacks, reset_num_timesteps=False)
                model.logger.dump(model.num_timesteps)  # `learn` writes each update's figures with the next rollout's.
        except LostWorkerError as error:
            keeper.keep(model)
            raise LostWorkerError(f"{error}. {_kept(model, folder)}, with any number of workers") from error
        draw_curve(model.progress.curve, folder / _CURVE)
        if received:
            print(f"Stopped. {_kept(model, folder)}.", file=sys.stderr)


def _kept(model: GuidedPPO, folder: Path) -> str:
    return f"All {model.num_timesteps:,} steps are kept in {folder}; --resume goes on"


def _gate(model: GuidedPPO, folder: Path) -> Verdict | None:
    """The folder's agent gives way to the latest only if that proves better."""
    if not _is_gated(model.settings):
        return None
    settings, league, players = model.settings, model.league, (load_player(folder), load_player(model))
    if players[0].identity() == players[1].identity():  # type: ignore[attr-defined]
        return None
    print("Playing the new agent and the old on the same battles.", file=sys.stderr)
    verdict = judge(
        league.scenarios[0], *players, league.chief_opponent, settings.gate_games, settings.margin, settings.seed
    )
    if verdict.better:
        model.save_agent(folder)
    return verdict


def _logger(folder: Path, steps: int) -> Logger:
    board = TensorBoardOutputFormat(str(folder))
    # This tells TensorBoard to forget what a killed run logged after its last checkpoint.
    assert board.writer.file_writer
    board.writer.file_writer.add_event(Event(session_log=SessionLog(status=SessionLog.START)), steps + 1)
    return Logger(str(folder), [board])


class _Keeper(BaseCallback):
    """Saves between rollouts, where a checkpoint resumes exactly."""

    model: GuidedPPO

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder, self._was_imitating = folder, False

    def keep(self, model: GuidedPPO) -> None:
        save_checkpoint(model, self._folder)
        on_trial = _is_gated(model.settings) and (self._folder / CARD).exists()
        model.save_agent(self._folder / LATEST if on_trial else self._folder)
        self._kept = time.monotonic()

    def _keep_imitation(self) -> None:
        imitating = self.model.stage == IMITATION and self.model.done < 1
        if self._was_imitating and not imitating:
            self.model.save_agent(self._folder / "imitation")
        self._was_imitating = imitating

    def _on_rollout_start(self) -> None:
        self._keep_imitation()
        if time.monotonic() - self._kept >= self.model.settings.checkpoint_seconds:
            self.keep(self.model)

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        self._keep_imitation()
        self.keep(self.model)


def _progress_bar() -> Progress:
    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[note]}"), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True), refresh_per_second=1, redirect_stdout=False)


class _Bar(BaseCallback):
    model: GuidedPPO

    def __init__(self, bar: Progress) -> None:
        super().__init__()
        self._bar, self._task = bar, bar.add_task("", total=1, note="")

    def _on_step(self) -> bool:
        return True

    def _show(self) -> None:
        model = self.model
        self._bar.update(
            self._task, description=model.stage, completed=model.done, note=f"{model.num_timesteps:,} steps"
        )

    _on_rollout_start = _on_training_end = _show
