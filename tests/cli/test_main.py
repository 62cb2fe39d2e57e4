"""The commands that have no test file of their own, through the same entry point as the installed one."""

import json
import tomllib

import pytest

from dreadfield.engine import load_scenario
from dreadfield.engine.model.rule_ids import DEFINITIONS, RULE_IDS


def test_every_rule_but_the_definitions_fires_in_skirmish_or_factions(run):
    def idle(options):
        fired = json.loads(run(f"rules {options} --json")[1])["fired"]
        return {code for code, count in fired.items() if not count}, list(fired)

    never, listed = idle("--games 2000")
    assert listed == [rule.code for rule in RULE_IDS]
    house = {code for code in listed if code.startswith("HOUSE")}
    # PANIC-7 comes about once in a thousand games, so a run may well miss it. Scripted dice test it.
    assert never <= {rule.code for rule in DEFINITIONS} | house | {"PANIC-7"}
    assert not house & idle("--games 20 --scenario factions")[0]


def test_a_rule_is_changed_from_the_command_line(run):
    counts = [json.loads(run(f"rules --games 40 --json --rule terror={on}")[1])["fired"] for on in ("true", "False")]
    assert counts[0]["TERROR-3"] > 0 == counts[1]["TERROR-3"]


def test_check_prints_a_scenario_that_loads_the_same(run):
    expected = load_scenario("raid", {"terror_range": 5}).resolved()
    assert json.loads(run("check raid --rule terror_range=5 --json")[1]) == expected
    assert load_scenario(tomllib.loads(run("check raid --rule terror_range=5")[1])).resolved() == expected


def test_train_saves_an_agent_that_match_and_study_play(run, tmp_path):
    (tmp_path / "small.toml").write_text("games = 8\nrollout = 8\nthreads = 1\n")
    code, out, _ = run("train --out agent --settings small.toml --scenario risky-psionics --steps 128 --games 4 --json")
    report = json.loads(out)
    assert (code, report["steps"], set(report["scores"])) == (0, 128, {"random", "holder", "rusher", "tactician"})
    assert json.loads(run("train --out agent --resume --steps 192 --games 2 --json")[1])["steps"] == 192
    match = json.loads(run("match agent random --games 4 --json")[1])
    assert match["low"] <= match["score"] <= match["high"]
    found = json.loads(run("study agent --scenario risky-psionics --games 8 --rollouts 2 --json --chart c.png")[1])
    assert {"score", "always", "never", "regret"} <= set(found)
    assert (tmp_path / "c.png").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check wrong.toml", "wrong.toml: red[1].profile: there is no profile 'troper'; did you mean 'trooper'?"),
        ("check missing.toml", "missing.toml"),
        ("rules --rule teror_range=3", "did you mean 'terror_range'"),
        ("rules --rule terror_range", "NAME=VALUE"),
        ("rules --rule terror_range=nan", "terror_range"),
        ("rules --games many", "--games"),
        ("match tactician rushr", "did you mean 'rusher'"),
        ("match random random --games 3", "even"),
        ("train --out a --minutes 1 --steps 5", "not both"),
        ("train --out a --minutes 0", "minutes"),
        ("train --out a --resume", "no checkpoint"),
        ("train --out a --from nobody", "nobody"),
        ("train --out wrong.toml", "in use"),
        ("study tactician --risk teror", "did you mean 'terror'"),
    ],
)
def test_bad_input_exits_2_with_one_line(run, tmp_path, line, cause):
    (tmp_path / "wrong.toml").write_text('[[red]]\nprofile = "troper"\n[[blue]]\nprofile = "trooper"\n')
    code, out, error = run(line)
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error
