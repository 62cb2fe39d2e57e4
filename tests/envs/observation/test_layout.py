"""What a trained model depends on: the names, their order, and the page that describes them."""

import itertools
import json
import re
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from dreadfield.engine import SCENARIOS, Battle, InputError, load_scenario
from dreadfield.envs import Layout, observe
from dreadfield.envs.reference import with_tables
from dreadfield.envs.versions import ABILITIES

ID, V1 = "dreadfield.envs:Dreadfield-v0", "dreadfield.envs:Dreadfield-v1"
TESTS = Path(__file__).parents[2]
FROZEN = json.loads((TESTS / "samples" / "layout-v0.json").read_text())
PAGES = {name: (TESTS.parent / "docs" / name).read_text("utf-8") for name in ("environment.md", "observations.md")}


def test_the_layout_of_v0_is_frozen():
    """A change here breaks every trained model: register a new version instead."""
    layout = Layout.of(load_scenario("skirmish"))
    rows = [
        f"{row}.{column}" for kind in ("unit", "place") for row in FROZEN[f"{kind}_rows"] for column in FROZEN[kind]
    ]
    assert layout.observation_names() == FROZEN["header"] + rows
    assert layout.action_names() == FROZEN["actions"]


@pytest.mark.parametrize("scenario", FROZEN["shapes"])
def test_a_built_in_scenario_keeps_its_shapes(scenario):
    env = gym.make(ID, scenario=scenario)
    assert [*env.observation_space.shape, env.action_space.n] == FROZEN["shapes"][scenario]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_names_say_what_the_battle_says(scenario):
    env, generator = gym.make(V1, scenario=scenario, opponent="random", seat="blue").unwrapped, np.random.default_rng(0)
    names, actions = env.layout.observation_names(), env.layout.action_names()
    observation, ended = env.reset(seed=1)[0], False
    while not ended:
        battle, seen = env.battle(), dict(zip(names, observation, strict=True))
        rosters = {"friend": [], "enemy": []}
        for unit in battle.units:
            rosters["friend" if unit.side == "blue" else "enemy"].append(unit)
        slots = {unit.name: f"{side}{n}" for side, roster in rosters.items() for n, unit in enumerate(roster)}
        assert seen[f"question.{battle.question}"] == 1
        assert seen["lead"] == pytest.approx((battle.scores["blue"] - battle.scores["red"]) / 200)
        for unit in (unit for unit in battle.units if unit.alive and not unit.hidden):
            assert seen[f"{slots[unit.name]}.y"] == pytest.approx(
                1 - 2 * unit.at[1] / battle.state.table.imag, abs=1e-6
            )
            assert seen[f"{slots[unit.name]}.broken"] == unit.broken
        for action in battle.legal_actions():
            verb, _, target = actions[action.index].partition(".")
            assert verb == (f"cast-{action.ability}" if action.ability in ABILITIES else action.verb)
            if target.startswith("site"):
                assert seen[f"{target}.kind.{action.target.split()[0]}"] == 1
            elif verb == "cast":
                assert target.startswith("power")
            else:
                assert target == slots.get(action.target, action.target or "")
            assert action.unit is None or seen[f"{slots[action.unit]}.is_actor"] == 1
        observation, _, ended, *_ = env.step(generator.choice(np.flatnonzero(env.action_masks())))


def named(battle, side, layout):
    return dict(zip(layout.observation_names(), observe(battle, side, layout=layout)[0].tolist(), strict=True))


@pytest.mark.parametrize("scenario", ["combined-arms", "raid"])
def test_each_observation_holds_the_one_before_and_full_holds_v0s(scenario):
    battle, generator = Battle(scenario, seed=1), np.random.default_rng(0)
    lean, full, foresight = (Layout.of(battle.scenario, 1, kind) for kind in ("lean", "full", "foresight"))
    assert len(set(foresight.observation_names())) == foresight.width
    assert lean.width < full.width < foresight.width
    assert not {"nerve", "fire_dealt", "melee_taken"} & set(lean.blocks["enemy"].columns)
    while not battle.over:
        if generator.random() < 0.1:
            for smaller, larger in ((lean, full), (Layout.of(battle.scenario), full), (full, foresight)):
                assert named(battle, battle.to_move, smaller).items() <= named(battle, battle.to_move, larger).items()
        battle.apply(generator.choice(battle.legal_indices()), log=False)


def test_foresight_is_all_that_the_champion_sees():
    from dreadfield.agents.neural.features import prospects_start, with_foresight

    envs, orders = gym.make_vec(V1, 8, observation="foresight", opponent="random", autoreset_mode="SameStep"), 0
    v0, layout, observations = Layout.of(envs.scenario), envs.layout, envs.reset(seed=1)[0]
    for _ in range(120):
        plain = np.stack(
            [observe(envs.battle(number), envs.battle(number).to_move, layout=v0)[0] for number in range(8)]
        )
        inputs, blocks = with_foresight(v0, envs.batch.games, np.arange(8), plain), layout.split(observations)
        standings = inputs[:, v0.width : prospects_start(v0)].reshape(8, 2 * v0.unit_slots, -1)
        assert np.array_equal(np.hstack([blocks["friend"], blocks["enemy"]])[..., -standings.shape[2] :], standings)
        assert np.array_equal(blocks["order"].reshape(8, -1), inputs[:, prospects_start(v0) :])
        orders += np.count_nonzero(blocks["order"][..., 0])
        observations = envs.step(envs.advice("rusher"))[0]
    assert orders > 1000


def test_split_gives_views_and_each_action_points_at_its_targets_row():
    envs = gym.make_vec(V1, 3, scenario=["raid", "skirmish"], opponent="random")
    layout, observations = envs.layout, envs.reset(seed=1)[0]
    names, blocks = layout.split(np.array(layout.observation_names())), layout.split(observations)
    assert (names["header"][0], names["enemy"][2, 0], names["site"][1, 0]) == (
        "turn",
        "enemy2.present",
        "site1.present",
    )
    assert all(view.shape == (3, *names[name].shape) for name, view in blocks.items())
    assert all(np.shares_memory(view, observations) for view in blocks.values() if view.size)
    assert sum(view.size for view in blocks.values()) == observations.size
    for name, (verb, block, row) in zip(layout.action_names(), layout.action_rows(), strict=True):
        assert name.partition(".")[0] == verb
        assert names[block][row, 0] == f"{name.partition('.')[2]}.present" if block else row is None
    with pytest.raises(InputError, match="columns"):
        layout.split(observations[:, 1:])


@pytest.mark.parametrize("name", PAGES)
def test_the_pages_tables_are_those_of_the_live_environment(name):
    assert with_tables(PAGES[name]) == PAGES[name], f"run python -m dreadfield.envs.reference docs/{name}"


@pytest.mark.parametrize(
    "example", re.findall(r"```python\n(.*?)```", PAGES["environment.md"], re.S), ids=itertools.count()
)
def test_the_pages_examples_run(example):
    exec(example, {})
