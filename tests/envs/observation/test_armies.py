"""What v1 shows of a designer's own armies: kinds of model, wards, missions, triggers and powers."""

import json
from pathlib import Path

import generated
import gymnasium as gym
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from positions import unit

from dreadfield.agents import load_player
from dreadfield.engine import Battle, InputError, load_scenario
from dreadfield.envs import Layout, aec, observe
from dreadfield.evaluation.matches import match

V1 = "dreadfield.envs:Dreadfield-v1"
FROZEN = Path(__file__).parents[2] / "samples" / "layout-v1.json"
CULT = {
    "format": 2,
    "mission": {"kill_points": False, "score_from": 4},
    "objectives": [{"at": [24, 18], "worth": 70}],
    "traits": {
        "regrows": {"on": "failed-panic-test", "roll": "5+", "uses": 2, "effect": {"heal": "D3"}},
        "cursed": {"modifiers": {"leadership": -2}, "on": "turn-start", "roll": "4+", "effect": {"wounds": 1}},
        "banner": {"reach": "friends", "within": 6, "when": "in-melee", "grants": ["stubborn"]},
        "hunter": {"against": ["witch"], "rerolls": ["hit-ones"]},
    },
    "powers": {
        "curse": {"target": "enemy", "range": 36, "effect": {"applies": "cursed"}},
        "mend": {"target": "friend", "range": 18, "effect": {"heal": 2}},
    },
    "profiles": {
        "witch": {"based_on": "psychic", "psi_level": 3, "powers": ["fog", "mend", "curse"], "traits": ["regrows"]},
        "guard": {
            "based_on": "trooper",
            "models": 6,
            "traits": ["hunter"],
            "members": [{"name": "sergeant", "points": 15, "leadership": 9, "ward": "5+", "traits": ["banner"]}],
            "options": {"flamer": {"models": 2, "weapon": "flamer", "points": 5}},
        },
    },
    "red": [unit("Witch", "witch", [20, 8]), unit("Servant", "trooper", [30, 8])],
    "blue": [
        unit("Guard", "guard", [20, 26], take=["flamer"]),
        unit("Tank", "leman-russ", [8, 28]),
        unit("Other tank", "leman-russ", [40, 28]),
    ],
}
SCENARIO = load_scenario(CULT)
LAYOUT = Layout.of(SCENARIO, 1, "lean")


def seen(battle, side, row):
    """The columns of a row that are not 0."""
    cells = zip(LAYOUT.observation_names(), observe(battle, side, "lean")[0].tolist(), strict=True)
    return {name.removeprefix(f"{row}."): round(cell, 2) for name, cell in cells if cell and name.startswith(row)}


def witch_to_cast(seed=1, **units):
    battle = Battle.from_position(SCENARIO, {"phase": "psionics", "units": units}, seed)
    while battle.legal_actions()[0].unit != "Witch":
        battle.apply(0)
    return battle


def test_the_layout_of_v1_is_frozen():
    """A change here breaks every trained model: register a new version instead."""
    layout = Layout.of(SCENARIO, 1, "foresight")
    frozen = json.loads(FROZEN.read_text("utf-8"))
    assert {name: block.kind for name, block in layout.blocks.items()} == frozen["blocks"]
    assert list(layout.blocks) == list(frozen["blocks"])
    assert {block.kind: list(block.columns) for block in layout.blocks.values()} == frozen["columns"]
    assert layout.action_names() == [*Layout.of(SCENARIO).action_names(), "cast.power0", "cast.power1"]


def test_each_kind_of_model_has_a_row_until_it_is_gone():
    battle = witch_to_cast()
    gunners, sergeant = sorted(
        (seen(battle, "red", f"enemy0_member{n}") for n in (0, 1)), key=lambda row: row["leadership"]
    )
    assert (sergeant["models"], sergeant["leadership"], sergeant["ward"], sergeant["points"]) == (0.1, 0.9, 0.33, 0.15)
    assert (gunners["models"], gunners["gun.flame"], "ward" in gunners) == (0.2, 1, False)
    assert "gun.flame" not in seen(battle, "red", "enemy0.")
    last = witch_to_cast(Guard={"models": 1})
    assert [bool(seen(last, "blue", f"friend0_member{n}")) for n in (0, 1)].count(True) == 1


def test_the_mission_and_every_vehicle_are_shown():
    battle = witch_to_cast(**{"Other tank": {"integrity": 11}})
    assert (seen(battle, "red", "kill_points"), seen(battle, "red", "objectives_wait")) == (
        {},
        {"objectives_wait": 0.6},
    )
    assert seen(battle, "red", "site0")["worth"] == 0.7
    whole, battered = (seen(battle, "red", f"enemy_vehicle{n}") for n in (0, 1))
    assert (whole["vehicle.integrity"], whole["slot"], battered["slot"]) == (1, 0.1, 0.2)
    assert battered["vehicle.integrity"] == round(11 / battle.unit("Tank").vehicle["full_integrity"], 2)


def test_traits_are_described_by_what_they_do():
    battle = witch_to_cast()
    trigger = {"present": 1, "uses": 0.67, "on.failed": 1, "on.panic-test": 1, "chance": 0.33, "heal": 0.67}
    assert seen(battle, "red", "friend0_rule2") == seen(battle, "blue", "enemy0_rule2") == trigger
    banner = {"present": 1, "reaches_friends": 1, "within": 0.5, "when.in-melee": 1, "grants.stubborn": 1}
    hunter = {"present": 1, "against_some": 1, "against_actor": 1, "reroll.hit-ones": 1}
    assert [seen(battle, "red", f"enemy0_rule{n}") for n in range(3)] == [banner, hunter, {}]
    assert {name for name in seen(battle, "blue", "enemy0") if name.startswith("knows")} == {"knows.fog"}


CURSE = {"present": 1, "target.enemy": 1, "inches": 1, "chance": 1, "applies": 1}
CURSE |= {"modifier.leadership": -0.67, "later_wounds": 0.17}


def test_a_power_is_cast_by_its_slot_and_described_by_its_effect():
    cursed = 0
    for seed in range(6):
        battle = witch_to_cast(seed)
        (curse,) = (action for action in battle.legal_actions() if action.ability == "curse")
        verb, block, row = LAYOUT.action_rows()[curse.index]
        assert (verb, seen(battle, "red", f"{block}{row}"), seen(battle, "red", "spell")) == ("cast", CURSE, {})
        assert seen(battle, "blue", f"enemy0_rule{row}") == CURSE
        battle.apply(curse)
        assert (battle.question, seen(battle, "red", "spell")) == ("aim-spell", CURSE)
        battle.apply(next(action for action in battle.legal_actions() if action.target == "Guard"))
        if "cursed" in battle.unit("Guard").traits:
            applied = seen(battle, "red", "enemy0_rule2")
            assert (applied["applied"], applied["modifier.leadership"], applied["on.turn-start"]) == (1, -0.67, 1)
            cursed += 1
    assert cursed


def test_v0_refuses_a_scenarios_own_powers_and_names_v1():
    for make in (lambda: gym.make("dreadfield.envs:Dreadfield-v0", scenario=SCENARIO), lambda: aec.env(SCENARIO)):
        with pytest.raises(
            InputError, match="powers of its own, which Dreadfield-v0 cannot express; use Dreadfield-v1"
        ):
            make()


def test_an_old_agent_plays_it_and_trains_on_it():
    from dreadfield.training import Settings
    from dreadfield.training.league import League

    assert match(SCENARIO, load_player("champion"), load_player("champion"), 2, 0).score == 0.5
    league = League(Settings(games=8, threads=1), [SCENARIO])
    league.reset()
    league.marks = []
    for _ in range(30):
        league.step(league.action_masks().argmax(1))
    assert {marks.shape[1] for marks in league.marks} == {LAYOUT.actions}


@settings(
    max_examples=10, deadline=None, derandomize=True, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
@given(document=generated.scenarios())
def test_generated_scenarios_share_one_pair_of_spaces_with_exact_masks(document):
    scenarios, generator = [generated.loaded(document), SCENARIO], np.random.default_rng(0)
    envs = gym.make_vec(
        V1, 4, scenario=scenarios, opponent=None, observation="foresight", autoreset_mode="SameStep", strict=True
    )
    observations, info = envs.reset(seed=0)
    for step in range(60):
        assert np.abs(observations).max() <= 5
        battle = envs.battle(step % 4)
        assert list(np.flatnonzero(info["action_mask"][step % 4])) == battle.legal_indices()
        assert np.array_equal(observations[step % 4], observe(battle, battle.to_move, "foresight")[0])
        observations, *_, info = envs.step(
            (info["action_mask"] * (1 + generator.random((4, envs.layout.actions)))).argmax(1)
        )
