"""Each test spoils a fair game in one way, and `stress` must name that way first."""

import csv
import json
import re
from pathlib import Path

import pytest

from dreadfield.engine import load_scenario
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stress import Brief, stress
from dreadfield.evaluation.stress.claims.plays import Strategy
from dreadfield.evaluation.stress.pipeline import _standing
from dreadfield.evaluation.stress.verdicts import Verdict
from dreadfield.evaluation.sweep.sweep import Trial, sweep
from dreadfield.viewer import Replay

YARD = load_scenario(Path(__file__).parents[2] / "samples/yard.toml")


@pytest.fixture
def faults(tmp_path):
    def faults(scenario, games=600, **brief):
        with Workers(quiet=True) as workers:
            report = stress(workers, scenario, tmp_path, Brief(games=games, **brief))
        faults.report = report
        return [finding for finding in report["findings"] if finding["kind"] != "dead-option"]

    return faults


def named(finding):
    assert finding["bar"] < finding["low"] < finding["effect"] < finding["high"]
    return finding["kind"], finding["subject"]


def test_the_fair_game_has_no_fault(faults):
    assert faults(YARD, 2000) == []
    assert faults.report["verdict"] == "Nothing dominant found"


def test_too_few_games_is_an_answer(faults):
    assert faults(YARD, 32) == []
    assert faults.report["verdict"] == "Not enough games to tell"
    assert faults.report["smallest_visible"]["side"] > 0.2


def test_a_unit_at_half_price(faults):
    first = faults(YARD.changed({"guard.points": 5}), 300)[0]
    assert named(first) == ("unit", "guard")
    assert 8 <= first["fair_points"] <= 12
    assert "its price" in first["causes"][0]["with"]
    assert first["other_player"]["holds"]


def test_a_unit_a_fifth_too_cheap(faults):
    first = faults(YARD.changed({"guard.points": 8}), 2000)[0]
    assert named(first) == ("unit", "guard")
    assert 9 <= first["fair_points"] <= 11


def test_the_whole_budget_on_one_unit(faults):
    assert [named(each) for each in faults(YARD.changed({"guard.points": 7}), 300, unit="Guard")] == [("unit", "guard")]
    assert [row["unit"] for row in faults.report["prices"]] == ["guard"]


def test_a_free_gun_is_blamed_on_its_loadout_and_a_dear_unit_is_named_too(faults, tmp_path):
    pool = [{"profile": name, "models": [3, 10]} for name in ("trooper", "guard", "marksman")]
    changes = {"armies.pool": [*pool, pool[0] | {"weapon": "machine-gun"}], "marksman.points": 22}
    first, *rest = faults(YARD.changed(changes), 200)
    assert (*named(first), first["too"]) == ("unit", "trooper with machine-gun", "cheap")
    assert [(finding["subject"], finding["too"]) for finding in rest if "too" in finding] == [("marksman", "dear")]
    fair = {row["unit"]: row["fair"]["points"] for row in faults.report["prices"]}
    assert fair["trooper with machine-gun"] == first["fair_points"] > 1.2 * fair["trooper"]

    story = json.loads(
        re.search(r'application/json">(.*?)</script>', (tmp_path / first["example"]).read_text("utf-8"))[1]
    )
    moment, events = story["moment"], [event for step in story["steps"] for event in step.get("events", [])]
    assert events[moment["event"]]["unit"] == moment["unit"]
    assert "machine-gun" in next(unit for unit in story["start"]["units"] if unit["name"] == moment["unit"])["weapons"]
    assert moment["note"].startswith(first["sentence"])


def test_a_side_whose_pool_is_too_dear_is_cured_by_the_fair_prices_together(faults):
    red, blue = (
        {"profile": name, "models": [3, 12], "side": side} for name, side in (("trooper", "red"), ("guard", "blue"))
    )
    first = faults(YARD.changed({"armies.pool": [red, blue], "guard.points": 16}), 100)
    side = next(finding for finding in first if finding["kind"] == "side")
    assert (side["subject"], side["causes"][0]["with"], side["skipped"]) == ("red", "every price made fair", [])
    assert abs(faults.report["red_at_fair_prices"]["effect"]) < 0.15 < 0.3 < side["effect"]


def test_a_suspect_that_cannot_be_tried_is_named(faults, tmp_path):
    """Blue's rock stands where red's army would, were it turned about."""
    red, blue = ({"profile": "trooper", "models": models, "at": at} for models, at in ((12, [6, 4]), (4, [6, 18])))
    table = {"turns": 3, "table": [24, 22], "terrain": [{"kind": "rock", "at": [18, 18]}]}
    first = faults(load_scenario(table | {"red": [red], "blue": [blue]}), 100)[0]
    assert [suspect["with"] for suspect in first["skipped"]] == ["the same army on both sides"]
    assert "Not tried with the same army on both sides" in (tmp_path / "report.html").read_text("utf-8")


def test_a_mind_attack_without_risk_and_with_double_damage(faults):
    """The attack harms one model, so it is a fault only in a game with single models that are worth it."""
    knights = {"profile": "trooper", "models": 3, "points": 30, "toughness": 17, "armour": 0, "weapon": "machine-gun"}
    army = [{"profile": "psychic", "points": 40, "toughness": 17}, knights, knights]
    lists = load_scenario({"turns": 4, "table": [20, 18], "zone": 5, "red": army, "blue": army})
    planted = {("unit", "psychic at 40 points"), ("option", "cast-attack")}
    before = faults(lists)
    assert not planted & {named(finding) for finding in before}
    after = faults(lists.changed({"psi_double_one_kills": False, "psi_collapse": 0, "psi_attack_dice": 6}))[:2]
    assert {named(finding) for finding in after} == planted
    assert [finding["causes"][0]["with"] for finding in after] == ["psi_attack_dice back at 3"] * 2


def test_a_doctrine_is_not_reported_again_in_other_words():
    same = Estimate(0.1, 0.01, 600)
    doctrines = Doctrine(never=("go-first",)), Doctrine(always=("go-second",))
    verdicts = [Verdict(Strategy.of(doctrine), same, 0.07, 0.13) for doctrine in doctrines]
    assert _standing(verdicts, {verdict.claim.subject: {} for verdict in verdicts}) == (verdicts[:1], [])


def test_a_lopsided_table(faults):
    first = faults(YARD.changed({"objectives": [{"at": [12, 19]}]}))[0]
    assert named(first) == ("side", "blue")
    assert first["causes"][0]["with"] == "objectives worth nothing"


def test_a_strategy_that_tactician_misses(faults):
    """It gives an applied trait a small fixed worth, so it misses that one should flee from such a charge."""
    traits = {
        "pouncing": {"on": "charge", "effect": {"applies": "savage"}},
        "savage": {"when": "charging", "modifiers": {"attacks": 3, "strength": 5, "initiative": 3}},
    }
    profiles = {name: {"traits": ["pouncing"], "move": 7, "strength": 0} for name in ("trooper", "guard", "marksman")}
    first = faults(YARD.changed({"traits": traits, "profiles": profiles}))[0]
    assert named(first) == ("strategy", "always flee")
    assert first["causes"][0]["with"] == "the trait pouncing switched off"


def test_a_trained_agent_finds_what_no_doctrine_can(faults, monkeypatch):
    """Whether to cast turns on the score, which `tactician` never looks at."""
    by_steps = property(lambda learner: min(1, learner.num_timesteps / 120_000))
    monkeypatch.setattr("dreadfield.training.learner.GuidedPPO.done", by_steps)  # Not by the clock.
    found = faults(load_scenario("risky-psionics"), 1000, learn=1)
    assert "exploit" in [finding["kind"] for finding in found]


def test_the_loophole_of_borrowed_courage_is_measured():
    scenario = load_scenario(Path(__file__).parents[3] / "examples/borrowed-courage.toml")
    with Workers(quiet=True) as workers:
        closed, opened = sweep(workers, scenario, "anyone_joins_unbreakable", [False, True], Trial())["points"]
    assert opened["change_low"] > 0 == closed["change"]


def test_the_report_keeps_a_users_names_as_text_and_links_replays(faults, tmp_path):
    name = "=1+1<script>x</script>"
    unit = {"profile": "trooper", "models": 8}
    sides = {"red": [unit | {"name": name, "ballistic_skill": 90}, unit], "blue": [unit, unit]}
    found = faults(load_scenario({"name": name, "turns": 3, "table": [24, 22], **sides}), 200)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script" not in page
    assert page.index("faults found") < page.index("Matchups") < page.index("Panic cascades")
    with (tmp_path / "findings.csv").open(encoding="utf-8") as sheet:
        assert f"'{name}" in [row["subject"] for row in csv.DictReader(sheet)]
    assert json.loads((tmp_path / "report.json").read_text("utf-8")) == faults.report
    for example in (finding["example"] for finding in found):
        assert f'href="{example}"' in page
        assert "<script>x" not in (tmp_path / example).read_text("utf-8")
        assert Replay.load((tmp_path / example).with_suffix(".json")).document["steps"]
