"""What a trained model depends on: the names, their order, and the page that describes them."""

import json
import re
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from dreadfield.engine import SCENARIOS, load_scenario
from dreadfield.engine.model.enums import QUESTIONS, Ground, Role, Shell
from dreadfield.engine.model.verbs import Verb
from dreadfield.envs.observation import columns
from dreadfield.envs.observation.observe import Layout
from dreadfield.envs.reference import with_tables

ID = "dreadfield.envs:Dreadfield-v0"
TESTS = Path(__file__).parents[2]
FROZEN = json.loads((TESTS / "samples" / "layout-v0.json").read_text())
PAGE = (TESTS.parent / "docs" / "environment.md").read_text("utf-8")


def labels(members):
    return tuple(member.label for member in members)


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


def test_the_one_hot_columns_follow_the_engines_enumerations():
    assert labels(QUESTIONS) == columns.QUESTIONS
    assert tuple(label[5:] for label in labels(Verb) if label.startswith("cast-")) == columns.ABILITIES
    assert labels(verb for verb in Verb if Verb.DRIVE <= verb <= Verb.RAM) == columns.MANOEUVRES
    assert labels(Role)[: len(columns.ROLES)] == columns.ROLES
    assert labels(shell for shell in Shell if shell != Shell.NONE) == columns.SHELLS
    assert (*labels(Ground), "direction") == columns.GROUNDS


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_names_say_what_the_battle_says(scenario):
    env, generator = gym.make(ID, scenario=scenario, opponent="random", seat="blue").unwrapped, np.random.default_rng(0)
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
            assert verb == (f"cast-{action.ability}" if action.ability else action.verb)
            if target.startswith("site"):
                assert seen[f"{target}.kind.{action.target.split()[0]}"] == 1
            else:
                assert target == slots.get(action.target, action.target or "")
            assert action.unit is None or seen[f"{slots[action.unit]}.is_actor"] == 1
        observation, _, ended, *_ = env.step(generator.choice(np.flatnonzero(env.action_masks())))


def test_the_pages_tables_are_those_of_the_live_environment():
    assert with_tables(PAGE) == PAGE, "run python -m dreadfield.envs.reference docs/environment.md"


@pytest.mark.parametrize("example", re.findall(r"```python\n(.*?)```", PAGE, re.S), ids=range(5))
def test_the_pages_examples_run(example):
    exec(example, {})
