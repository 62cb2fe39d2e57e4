"""The algorithm and the policy, used as any other of stable-baselines3's."""

import ast
import csv
import random
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.callbacks import BaseCallback, CheckpointCallback
from stable_baselines3.common.logger import Logger, configure

from dreadfield.agents import load_player
from dreadfield.agents.neural.groups import Groups
from dreadfield.agents.neural.rows import Table
from dreadfield.engine import Battle, InputError
from dreadfield.envs.observation.columns import HEADER_WIDTH
from dreadfield.envs.sb3 import DreadfieldVecEnv
from dreadfield.training import EntityPolicy, GuidedPPO, League, Settings, learner
from dreadfield.training.forecasts import TOTALS, changes_ahead
from dreadfield.training.soap import Soap

WIDTHS = {"unit_width": 8, "place_width": 4, "prospect_width": 8, "trunk_width": 16}
SMALL = Settings(scenario="terror-charge", games=8, rollout=8, minibatches=2, self_play=0.3, threads=1, **WIDTHS)
ROLLOUT = SMALL.games * SMALL.rollout


def quiet(settings=SMALL, **options):
    model = GuidedPPO("EntityPolicy", League(settings), **options)
    model.set_logger(Logger(None, []))
    return model


def weights(model):
    return model.policy.parameters_to_vector()


class Watcher(BaseCallback):
    def __init__(self):
        super().__init__()
        self.stages, self.episodes = [], []

    def _on_rollout_start(self):
        self.stages.append(self.model.stage)

    def _on_step(self):
        self.episodes += [info["episode"] for info in self.locals["infos"] if "episode" in info]
        return True


def test_learn_goes_through_the_recipe_with_callbacks_and_the_logger(tmp_path):
    model, watcher = quiet(SMALL.changed(self_play_from=0.5)), Watcher()
    model.set_logger(configure(str(tmp_path), ["csv"]))
    assert model.learn(8 * ROLLOUT, watcher) is model
    model.logger.close()
    assert watcher.stages == ["imitation"] * 2 + ["ppo"] * 2 + ["self-play"] * 4
    assert (watcher.n_calls, model.num_timesteps) == (8 * SMALL.rollout, 8 * ROLLOUT)
    rows = list(csv.DictReader((tmp_path / "progress.csv").read_text().splitlines()))
    assert [bool(row["train/teacher_kl"]) for row in rows] == [False] + [True] * 3 + [False] * 4
    assert [bool(row["train/approx_kl"]) for row in rows] == [False] * 3 + [True] * 5
    assert float(rows[-1]["rollout/ep_rew_mean"]) == pytest.approx(np.mean([e["r"] for e in watcher.episodes[-100:]]))
    assert rows[-1]["score/self"]


def test_the_manuals_example_trains_a_player(request, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (request.config.rootpath / "docs/training.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    assert "New best mean reward" in capsys.readouterr().out
    assert load_player("my-agent").agent.training["steps"] == 1024
    assert any((tmp_path / "logs/GuidedPPO_1").iterdir())


def test_an_episodes_figures_are_the_sum_of_its_steps():
    league, totals, lengths, checked = League(SMALL), np.zeros(SMALL.games), np.zeros(SMALL.games), 0
    league.reset()
    while checked < 20:
        _, rewards, ended, infos = league.step(league.action_masks().argmax(1))
        totals, lengths = totals + rewards, lengths + 1
        for game in np.flatnonzero(ended):
            assert infos[game]["episode"] == {"r": pytest.approx(totals[game], abs=1e-5), "l": lengths[game]}
            totals[game], lengths[game], checked = 0, 0, checked + 1


def test_the_stock_callbacks_save_models_that_load_and_learn_on(tmp_path):
    judge = MaskableEvalCallback(League(SMALL.changed(seed=1)), n_eval_episodes=8, eval_freq=8, verbose=0)
    model = quiet().learn(2 * ROLLOUT, [judge, CheckpointCallback(16, str(tmp_path), "model")])
    assert np.isfinite(judge.best_mean_reward)
    model.save(tmp_path / "last")
    league = League(SMALL)
    observations, masks = league.reset(), league.action_masks()
    actions = GuidedPPO.load(tmp_path / "last").predict(observations, action_masks=masks, deterministic=True)[0]
    assert (actions == model.predict(observations, action_masks=masks, deterministic=True)[0]).all()
    assert masks[np.arange(len(masks)), actions].all()

    loaded = GuidedPPO.load(tmp_path / f"model_{2 * ROLLOUT}_steps", league)
    loaded.set_logger(Logger(None, []))
    before = weights(loaded)
    assert loaded.learn(ROLLOUT, reset_num_timesteps=False).num_timesteps == 3 * ROLLOUT
    assert (weights(loaded) != before).any()


def test_learning_in_parts_is_the_same_as_at_once_and_leaves_the_global_generators_alone():
    def generators():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    settings, before = SMALL.changed(steps=8 * ROLLOUT), generators()
    parts = quiet(settings).learn(3 * ROLLOUT).learn(reset_num_timesteps=False)
    assert (weights(parts) == weights(quiet(settings).learn())).all()
    assert generators() == before


def test_a_second_learn_does_not_go_back_to_imitation():
    watcher = Watcher()
    quiet().learn(ROLLOUT).learn(2 * ROLLOUT, watcher)
    assert watcher.stages == ["ppo", "ppo"]


def test_a_callback_can_end_it():
    assert quiet().learn(8 * ROLLOUT, lambda *_: False).num_timesteps == SMALL.games


def test_maskable_ppos_arguments_override_the_settings():
    model = quiet(SMALL.changed(imitation=0), n_steps=4, learning_rate=0.0)
    before = weights(model)
    assert model.learn(1).num_timesteps == 4 * SMALL.games
    assert (weights(model) == before).all()
    assert (weights(quiet(seed=1)) != before).any()


class Recorder(BaseCallback):
    """Keeps each step in one of SB3's own buffers."""

    def __init__(self, buffer, league):
        super().__init__()
        league.carry_on()
        self.buffer, self.seen, self.starts = buffer, league.reset(), np.ones(league.num_envs)
        league.carry_on()

    def _on_step(self):
        now = self.locals
        step = now["actions"], now["rewards"], self.starts, now["values"], now["log_probs"]
        self.buffer.add(self.seen, *step, action_masks=now["action_masks"])
        self.seen, self.starts = now["new_obs"], now["dones"]
        return True


def test_the_update_without_its_pull_is_maskable_ppos():
    settings = SMALL.changed(scenario="factions", imitation=0, minibatches=1, epochs=3, learning_rate=0.05, entropy=0.1)
    ours = quiet(settings.changed(clip_range=0.02, update_share=1, optimizer="adam", forecast=0), clip_range_vf=0.01)
    names = "n_steps batch_size n_epochs gamma gae_lambda clip_range clip_range_vf ent_coef vf_coef max_grad_norm"
    options = {name: getattr(ours, name) for name in ["policy_kwargs", *names.split()]}
    stock = MaskablePPO(EntityPolicy, ours.league, learning_rate=0.05 / 8, **options)
    stock.policy.load_state_dict(ours.policy.state_dict())
    stock.set_logger(Logger(None, []))
    ours.league.reset()
    before, recorder = weights(ours), Recorder(stock.rollout_buffer, ours.league)
    ours.learn(ROLLOUT, recorder)
    with torch.no_grad():
        last_values = stock.policy.predict_values(torch.from_numpy(recorder.seen))
    stock.rollout_buffer.compute_returns_and_advantage(last_values, recorder.starts)
    stock.train()
    assert ours.logger.name_to_value["train/clip_fraction"] > 0
    assert np.abs(weights(ours) - weights(stock)).mean() < np.abs(before - weights(stock)).mean() / 100


def test_a_share_of_the_steps_gives_the_means_of_all_and_prefers_the_surprises():
    buffer = quiet(SMALL.changed(games=32, imitation=0)).learn(1).rollout_buffer
    draws = [next(buffer.minibatches(None, 0.3, False)) for _ in range(400)]
    assert np.mean([len(batch.steps) for batch in draws]) == pytest.approx(0.3 * buffer.advantages.size, rel=0.03)
    for name in ("advantages", "returns", "values"):
        means = [batch.mean(getattr(batch, name)).item() for batch in draws]
        assert np.mean(means) == pytest.approx(getattr(buffer, name).mean(), abs=4 * np.std(means) / 20)
    assert np.mean([batch.advantages.abs().mean() for batch in draws]) > 1.1 * abs(buffer.advantages).mean()
    for step, header in zip(draws[0].steps, draws[0].rows.header, strict=True):
        assert (buffer.rows[step // 32].header[step % 32] == header).all()


def test_forecasts_are_of_the_same_battle_and_are_learnt():
    header, starts = np.zeros((4, 2, HEADER_WIDTH), np.float32), np.zeros((4, 2))
    header[..., TOTALS[0]], starts[3, 1] = [[0, 0], [0, 0], [3, -3], [0, 9]], 1
    changes = changes_ahead([SimpleNamespace(header=each) for each in header], starts).reshape(4, 2, -1)[..., 0]
    np.testing.assert_allclose(changes * (6**0.5 + 0.01), [[3, -3], [0, np.nan], [np.nan] * 2, [np.nan] * 2], 1e-5)
    assert quiet(SMALL.changed(scenario="skirmish")).learn(2 * ROLLOUT).policy.forecast.weight.any()


def test_soap_fits_correlated_columns_sooner_than_adam():
    chance = torch.Generator().manual_seed(0)
    inputs = torch.randn(256, 1, generator=chance) + 0.05 * torch.randn(256, 24, generator=chance)
    inputs[:, 0] = 0  # A column that is never lit.
    wanted = inputs @ torch.randn(24, 6, generator=chance)

    def error_left(optimizer_class):
        weight = torch.zeros(6, 24, requires_grad=True)
        optimizer = optimizer_class([weight], lr=0.3)
        for _ in range(300):
            optimizer.zero_grad()
            (error := (inputs @ weight.T - wanted).square().mean()).backward()
            optimizer.step()
        return error.item()

    assert error_left(Soap) < error_left(torch.optim.Adam) / 10


def test_the_compiled_network_explores_as_torchs_would():
    model = quiet(SMALL.changed(scenario="factions", start_from="champion"))
    league, policy, inputs = model.league, model.policy, model.league.reset()
    policy.explorer = league.explorer(policy.network)
    for _ in range(30):
        actions, values, logs = policy(torch.from_numpy(inputs), action_masks=league.action_masks())
        wanted = policy.evaluate_actions(torch.from_numpy(inputs), actions, league.action_masks())
        assert torch.allclose(values, wanted[0], atol=1e-4)
        assert torch.allclose(logs, wanted[1], atol=1e-3)
        inputs = league.step(actions.numpy())[0]
    drawn = np.array([policy.explorer(inputs, np.full(league.num_envs, lot))[0] for lot in np.arange(0.005, 1, 0.01)])
    chances = policy.get_distribution(torch.from_numpy(inputs), league.action_masks()).distribution.probs.detach()
    shares = (drawn[..., None] == np.arange(league.layout.actions)).mean(0)
    assert np.abs(shares - chances.numpy()).max() < 0.011


def test_the_gradients_that_are_spelt_out_are_right():
    counts, chance = np.array([2, 0, 3]), np.random.default_rng(0)
    groups = Groups(Table(np.zeros((5, 1)), np.array([0, 2, 0, 1, 3]), counts), torch.device("cpu"))
    by_position, by_row, shares = (torch.tensor(chance.random(size)) for size in ((3, 4), (5, 4), (5, 2)))
    assert torch.autograd.gradcheck(
        lambda a, b: groups.pool(groups.spread(a) * b, shares), (by_position.requires_grad_(), by_row.requires_grad_())
    )


def test_a_player_that_looks_ahead_can_be_the_opponent():
    model = quiet(SMALL.changed(opponents={"champion": 1}, self_play=0, games=2, rollout=2, minibatches=1)).learn(1)
    assert [batch.opponent.name for batch in model.league.batches] == ["champion"]
    with pytest.raises(InputError, match="no agent's folder"):
        League(SMALL.changed(opponents={"./os:getcwd": 1}))


def test_the_policy_learns_under_stock_maskable_ppo_and_saves_itself(tmp_path):
    league = League(SMALL)
    model = MaskablePPO(EntityPolicy, league, n_steps=8, n_epochs=1, policy_kwargs={"layout": league.layout})
    model.set_logger(Logger(None, []))
    before = weights(model)
    assert (weights(model.learn(ROLLOUT)) != before).any()
    model.policy.save(tmp_path / "policy")
    assert (EntityPolicy.load(tmp_path / "policy").parameters_to_vector() == weights(model)).all()


def test_a_model_is_a_player_on_any_scenario(tmp_path):
    model, battle = quiet().learn(ROLLOUT), Battle("raid", 1)
    model.save_agent(tmp_path)
    assert load_player(model).choose(battle) == load_player(tmp_path).choose(battle)


def test_another_environment_is_refused_with_the_cure():
    with pytest.raises(InputError, match="League"):
        GuidedPPO("EntityPolicy", DreadfieldVecEnv(2))


def test_no_private_field_of_stable_baselines3_is_touched():
    theirs = {name for name in dir(MaskablePPO("MlpPolicy", DreadfieldVecEnv(2), n_steps=2)) if name[0] == "_"}
    nodes = [n for path in Path(learner.__file__).parent.glob("*.py") for n in ast.walk(ast.parse(path.read_bytes()))]
    used = {getattr(node, "attr", getattr(node, "name", "")) for node in nodes}
    assert used & theirs <= {"__init__", "__slots__"}
