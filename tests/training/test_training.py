import shutil

import pytest
import torch

from dreadfield.agents import load_player
from dreadfield.agents.neural.saved import load_agent
from dreadfield.engine import InputError, load_scenario
from dreadfield.evaluation.matches import match
from dreadfield.training import Settings, resume, train
from dreadfield.training.checkpoints import CHECKPOINT, load_checkpoint
from dreadfield.training.run import Run

TINY = Settings(
    scenario="combined-arms",
    other_scenarios={"terror-charge": 0.3},
    games=12,
    rollout=8,
    minibatches=2,
    steps=12 * 8 * 16,
    self_play_from=0.4,
    self_play=0.4,
    checkpoint_seconds=0,
    threads=1,
    unit_width=8,
    place_width=4,
    prospect_width=8,
    trunk_width=16,
)

# One decision, which `tactician` gets wrong: well ahead in the last turn, casting can only lose the game.
AHEAD = {
    "turns": 1,
    "head_start": 5,
    "rules": {"psi_collapse": 7, "psi_block": False},
    "red": [{"profile": "psychic", "points": 10, "psi_level": 1, "move": 0, "weapon": "none", "at": [10, 10]}],
    "blue": [{"profile": "trooper", "points": 90, "move": 0, "weapon": "none", "at": [10, 18]}],
}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return train(TINY, tmp_path_factory.mktemp("whole"))


def weights(folder):
    return torch.cat([parameter.flatten() for parameter in load_agent(folder).network.parameters()])


def test_a_run_leaves_its_agent_imitation_curve_and_log(whole):
    assert whole.steps == TINY.steps
    assert not torch.equal(weights(whole.folder), weights(whole.folder / "imitation"))
    assert (whole.folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert any((whole.folder / "tensorboard").iterdir())
    assert load_agent(whole.folder).training["settings"]["scenario"] == "combined-arms"


@pytest.mark.parametrize("rollouts", [0, 2, 10])
def test_an_interrupted_run_resumes_exactly(whole, tmp_path, monkeypatch, rollouts):
    advance = Run.advance

    def interrupted(run):
        point = advance(run)
        if run.progress.rollouts > rollouts:
            raise KeyboardInterrupt
        return point

    with monkeypatch.context() as patch:
        patch.setattr(Run, "advance", interrupted)
        with pytest.raises(KeyboardInterrupt):
            train(TINY, tmp_path)
    saved = load_checkpoint(tmp_path)
    assert (saved.progress.rollouts, saved.progress.rival >= 0) == (rollouts, rollouts == 10)
    resume(tmp_path)
    assert torch.equal(weights(tmp_path), weights(whole.folder))


def test_another_seed_gives_another_agent(whole, tmp_path):
    assert not torch.equal(
        weights(train(TINY.changed(seed=1, checkpoint_seconds=60), tmp_path).folder), weights(whole.folder)
    )


def test_a_run_never_overwrites_another(whole):
    before = weights(whole.folder)
    with pytest.raises(InputError, match="--resume"):
        train(TINY, whole.folder)
    with pytest.raises(InputError, match="another seed"):
        resume(whole.folder, seed=5)
    assert torch.equal(weights(whole.folder), before)


def test_training_from_an_agent_starts_at_its_weights_on_any_scenario(whole, tmp_path):
    settings = TINY.changed(start_from=str(whole.folder), scenario="raid", steps=1, learning_rate=1e-4, unit_width=64)
    change = (weights(train(settings, tmp_path).folder) - weights(whole.folder)).abs().max()
    assert 0 < change < 1e-3


def test_ppo_outgrows_the_imitation_where_the_teacher_is_wrong(tmp_path):
    settings = TINY.changed(
        scenario=AHEAD,
        other_scenarios={},
        games=64,
        steps=40_000,
        margin=0,
        self_play=0,
        learning_rate=0.01,
        checkpoint_seconds=60,
    )
    train(settings, tmp_path)
    copied, trained = (
        match(load_scenario(AHEAD), load_player(path), load_player("tactician"), 400, 1)
        for path in (tmp_path / "imitation", tmp_path)
    )
    assert trained.low > max(0.5, copied.high)


@pytest.mark.parametrize("damage", [lambda raw: raw[:-100], lambda raw: raw[:-4] + b"oops", lambda raw: b""])
def test_a_damaged_checkpoint_is_refused(whole, tmp_path, damage):
    (tmp_path / CHECKPOINT).write_bytes(damage((whole.folder / CHECKPOINT).read_bytes()))
    with pytest.raises(InputError, match="cannot resume"):
        resume(tmp_path)


def test_the_sample_checkpoint_of_format_1_resumes(request, tmp_path):
    shutil.copy(request.config.rootpath / "tests/samples/checkpoint-1.safetensors", tmp_path / CHECKPOINT)
    before = load_checkpoint(tmp_path).progress.steps
    assert resume(tmp_path, steps=before + 1).steps > before > 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("learning_rat = 0.1", "did you mean 'learning_rate'"),
        ("minutes = -1", "minutes"),
        ('opponents = {"os:getcwd" = 1}', "unknown"),
    ],
)
def test_wrong_settings_name_the_file_and_the_key(tmp_path, text, cause):
    (tmp_path / "run.toml").write_text(text)
    with pytest.raises(InputError, match=f"run.toml.*{cause}"):
        Settings.load(tmp_path / "run.toml")


def test_a_device_that_is_not_there_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match="device 'cuda:99'"):
        train(TINY.changed(device="cuda:99"), tmp_path / "run")
    assert not (tmp_path / "run").exists()
