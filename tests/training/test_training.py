import shutil
import signal

import pytest
import torch
from stable_baselines3.common.callbacks import BaseCallback
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from dreadfield.agents import load_player
from dreadfield.agents.loading import CHAMPION
from dreadfield.agents.neural.saved import load_agent
from dreadfield.engine import InputError, load_scenario
from dreadfield.engine.scenario.loading import HELD_OUT
from dreadfield.evaluation.matches import match
from dreadfield.training import Settings, resume, train
from dreadfield.training.checkpoints import CHECKPOINT, load_checkpoint
from dreadfield.training.curve import curve_figure

TINY = Settings(
    scenario="combined-arms",
    other_scenarios={"terror-charge": 0.3},
    games=12,
    rollout=8,
    minibatches=2,
    steps=12 * 8 * 16,
    self_play_from=0.4,
    self_play=0.4,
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


class At(BaseCallback):
    """Does something in the middle of the rollout that follows so many others."""

    def __init__(self, rollouts, deed):
        super().__init__()
        self.rollouts, self.deed = rollouts, deed

    def _on_step(self):
        if self.num_timesteps == TINY.games * (TINY.rollout * self.rollouts + 3):
            self.deed()
        return True


def crash():
    raise MemoryError


def weights(folder):
    return torch.cat([parameter.flatten() for parameter in load_agent(folder).network.parameters()])


def test_a_run_leaves_its_agent_imitation_curve_and_log(whole):
    assert whole.steps == TINY.steps
    assert not torch.equal(weights(whole.folder), weights(whole.folder / "imitation"))
    assert (whole.folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    log = EventAccumulator(str(whole.folder / "tensorboard")).Reload()
    assert {"score/tactician", "train/teacher_kl", "train/approx_kl"} <= set(log.Tags()["scalars"])
    assert log.Scalars("train/value_loss")[-1].step == TINY.steps
    assert load_agent(whole.folder).training["settings"]["scenario"] == "combined-arms"


def test_a_run_that_crashed_resumes_exactly(whole, tmp_path):
    with pytest.raises(MemoryError):
        train(TINY.changed(checkpoint_seconds=0), tmp_path, At(9, crash))
    saved = load_checkpoint(tmp_path)
    assert (saved.progress.rollouts, saved.pool.rival is not None) == (9, True)
    load_agent(tmp_path)
    resume(tmp_path, checkpoint_seconds=60)
    assert torch.equal(weights(tmp_path), weights(whole.folder))


def test_a_run_on_worlds_deals_none_that_is_held_out_and_resumes_exactly(tmp_path):
    short = load_scenario("worlds", {"turns": 1}).resolved()
    settings = TINY.changed(scenario=short, other_scenarios={}, games=3, rollout=12, steps=3 * 12 * 8, self_play=0)
    train(settings, tmp_path / "whole")
    with pytest.raises(MemoryError):
        train(settings.changed(checkpoint_seconds=0), tmp_path / "cut", At(2, crash))
    (batch,) = load_checkpoint(tmp_path / "cut").league.batches
    assert batch.shelf.dealt > 9
    assert min(batch.scenario_of(game).world_number for game in batch.games) >= HELD_OUT.stop
    resume(tmp_path / "cut", checkpoint_seconds=60)
    assert torch.equal(weights(tmp_path / "cut"), weights(tmp_path / "whole"))


@pytest.fixture
def catchable_signals():
    usual = {number: signal.signal(number, signal.default_int_handler) for number in (signal.SIGINT, signal.SIGTERM)}
    yield
    assert {signal.signal(number, handler) for number, handler in usual.items()} == {signal.default_int_handler}


@pytest.mark.parametrize(("number", "rollouts"), [(signal.SIGINT, 0), (signal.SIGTERM, 2)])
def test_a_signal_loses_no_step(whole, tmp_path, catchable_signals, capfd, number, rollouts):
    def signal_twice():
        signal.raise_signal(number)
        signal.raise_signal(number)

    with pytest.raises(KeyboardInterrupt):
        train(TINY, tmp_path, At(rollouts, signal_twice))
    steps = (rollouts + 1) * TINY.games * TINY.rollout
    assert load_agent(tmp_path).training["steps"] == load_checkpoint(tmp_path).num_timesteps == steps
    assert f"All {steps:,} steps are kept" in capfd.readouterr().err
    resume(tmp_path)
    for part in ("", "imitation"):
        assert torch.equal(weights(tmp_path / part), weights(whole.folder / part))


def test_a_signal_repeated_later_stops_at_once(tmp_path, catchable_signals, monkeypatch):
    monkeypatch.setattr("dreadfield.training.interrupts._ECHO_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        train(TINY, tmp_path, At(1, lambda: [signal.raise_signal(signal.SIGINT) for _ in range(2)]))
    assert load_agent(tmp_path).training["steps"] == 0


def test_a_folder_takes_one_run_at_a_time(tmp_path):
    with pytest.raises(InputError, match="another run is training"):
        train(TINY, tmp_path, At(0, lambda: resume(tmp_path)))


def test_a_run_by_the_clock_ends_after_a_whole_rollout(tmp_path):
    assert train(TINY.changed(steps=None, minutes=1e-9), tmp_path).steps == TINY.games * TINY.rollout


def test_another_seed_gives_another_agent(whole, tmp_path):
    assert not torch.equal(weights(train(TINY.changed(seed=1), tmp_path).folder), weights(whole.folder))


def test_a_run_never_overwrites_another(whole):
    before = weights(whole.folder)
    with pytest.raises(InputError, match="--resume"):
        train(TINY, whole.folder)
    with pytest.raises(InputError, match="another seed"):
        resume(whole.folder, seed=5)
    assert torch.equal(weights(whole.folder), before)


def test_training_from_an_agent_starts_at_its_weights_on_any_scenario(whole, tmp_path):
    settings = TINY.changed(start_from=str(whole.folder), scenario="raid", steps=1, learning_rate=1e-4, unit_width=64)
    change = (weights(train(settings.changed(gate_games=0), tmp_path).folder) - weights(whole.folder)).abs().max()
    assert 0 < change < 1e-3


def test_adapting_keeps_the_agent_that_it_began_with_unless_the_new_is_better(tmp_path):
    ruinous = TINY.changed(start_from="champion", scenario="terror-charge", steps=200, learning_rate=1, gate_games=128)
    verdict = train(ruinous, tmp_path, At(1, lambda: assert_is_champion(tmp_path))).verdict
    assert (verdict.better, verdict.after < verdict.before) == (False, True)
    assert_is_champion(tmp_path)
    assert not torch.equal(weights(tmp_path / "latest"), weights(CHAMPION))


def assert_is_champion(folder):
    assert torch.equal(weights(folder), weights(CHAMPION))


def test_a_later_part_goes_on_from_the_first_and_replaces_it_once_it_is_better(tmp_path):
    later = {"steps": TINY.steps, "imitation": 1, "gate_games": 256, "imitation_learning_rate": 0.02}
    trained = train(TINY.changed(scenario="terror-charge", steps=1, opponents={"holder": 1}, then=later), tmp_path)
    assert trained.verdict.better
    assert torch.equal(weights(tmp_path), weights(tmp_path / "latest"))
    card, first = load_agent(tmp_path).training, load_agent(tmp_path / "part-1").training
    assert (card["steps"], card["earlier"]["settings"]) == (TINY.steps, first["settings"])
    assert card["cpu_hours"] > first["cpu_hours"]


def test_a_mistake_in_a_later_part_is_refused_before_the_first(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        train(TINY.changed(then={"scenario": "nowhere"}), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_the_curve_gives_each_further_scenario_a_panel():
    scores = {"score/tactician": 0.5, "score/self": 0.4} | {f"score/in Battle {n}": n / 12 for n in range(12)}
    main, *others = curve_figure([{"steps": steps} | scores for steps in (1, 2)]).axes
    assert [text.get_text() for text in main.get_legend().get_texts()] == ["against tactician", "against self"]
    assert [(axes.get_title(), axes.lines[0].get_ydata()[0]) for axes in others] == [
        (f"in Battle {n}", n / 12) for n in range(12)
    ]


def test_ppo_outgrows_the_imitation_where_the_teacher_is_wrong(tmp_path):
    settings = TINY.changed(
        scenario=AHEAD,
        other_scenarios={},
        games=64,
        steps=40_000,
        margin=0,
        self_play=0,
        learning_rate=0.01,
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
    before = load_checkpoint(tmp_path).num_timesteps
    assert resume(tmp_path, steps=before + 1).steps > before > 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("learning_rat = 0.1", "did you mean 'learning_rate'"),
        ("minutes = -1", "minutes"),
        ("[then]\nminutes = -1", "then.minutes"),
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
