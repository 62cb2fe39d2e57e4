"""Training in two processes on this machine."""

import subprocess

import pytest
import torch
from stable_baselines3.common.callbacks import BaseCallback

from dreadfield.engine import InputError
from dreadfield.training import GuidedPPO, League, Settings, resume, train
from dreadfield.training.checkpoints import checkpoint_of, load_checkpoint, model_from
from dreadfield.training.team import Team

WIDTHS = {"unit_width": 8, "place_width": 4, "prospect_width": 8, "trunk_width": 16}
PAIR = Settings(
    scenario="terror-charge", games=4, rollout=8, minibatches=2, self_play=0, workers=2, steps=640, **WIDTHS
)
ROLLOUT = PAIR.workers * PAIR.games * PAIR.rollout


class Killer(BaseCallback):
    def __init__(self, processes):
        super().__init__()
        self.processes = processes

    def _on_step(self):
        if self.model.progress.rollouts == 3:
            self.processes[0].kill()
            self.processes[0].wait()
        return True


def test_two_processes_share_gradients_and_losing_one_loses_no_step(tmp_path, monkeypatch):
    processes, changed, start, average = [], [], subprocess.Popen, Team.average

    def watched(team, tensors):
        tensors = list(tensors)
        own = torch.cat([each.detach().flatten() for each in tensors])
        average(team, tensors)
        theirs = 2 * torch.cat([each.detach().flatten() for each in tensors]) - own
        if isinstance(tensors[0], torch.nn.Parameter):
            torch.testing.assert_close(theirs, own)  # The two have taken the same steps.
        else:
            changed.append(not torch.allclose(theirs, own) and bool(theirs.norm() > own.norm() / 100))

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", lambda *a, **k: processes.append(start(*a, **k)) or processes[-1])
        patch.setattr(Team, "average", watched)
        with pytest.raises(InputError, match=r"a worker was lost.*steps are kept.*--resume"):
            train(PAIR, tmp_path, Killer(processes))
    assert len(changed) >= 6
    assert all(changed)
    saved = load_checkpoint(tmp_path)
    assert (saved.progress.rollouts, saved.num_timesteps // ROLLOUT) == (3, 3)
    assert resume(tmp_path, workers=1).steps == PAIR.steps


def test_a_worker_that_cannot_start_is_reported_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", str(tmp_path / "nowhere"))
    with pytest.raises(InputError, match="ended as soon as it was started"):
        train(PAIR, tmp_path)


def test_each_worker_begins_with_the_leaders_weights_and_games_of_its_own():
    leader = GuidedPPO("EntityPolicy", League(PAIR))
    seen = [leader.league.reset().tobytes()]
    for rank in (1, 2):
        worker = model_from(checkpoint_of(leader))
        worker.join(Team(rank, 3))
        seen.append(worker.league.reset().tobytes())
        assert (worker.policy.parameters_to_vector() == leader.policy.parameters_to_vector()).all()
    assert len(set(seen)) == 3
