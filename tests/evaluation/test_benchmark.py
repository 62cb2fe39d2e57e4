"""Who may enter the benchmark, what it says that they see, and its learning curves."""

import csv
import json

import pytest

from dreadfield.agents import Policy
from dreadfield.engine import InputError, load_scenario
from dreadfield.envs.observation.layout import Layout
from dreadfield.evaluation.benchmark import benchmark
from dreadfield.evaluation.running.workers import Workers

MODULE = """
from dreadfield.agents import Bot, Policy

idle = Policy(lambda observations, masks: masks.argmax(1), "lean")
a0, a500, b0, b500 = idle, Bot("tactician"), Bot("random"), Bot("rusher")
"""


def first_legal(observations, masks):
    return masks.argmax(1)


def played(runs):
    with Workers(1, quiet=True) as workers:
        return benchmark(workers, runs, games=2)


def test_a_policy_plays_the_same_games_from_python_and_from_the_command(run, write_module):
    write_module("mine", MODULE)
    found = played(Policy(first_legal, "lean", name="idle"))
    assert [(each["run"], each["observation"]) for each in found["runs"]] == [("idle", "lean")]
    commanded = json.loads(run("benchmark mine:idle --games 2 --json")[1])
    assert (commanded["legs"], commanded["runs"][0]["run"]) == (found["legs"], "mine:idle")
    assert "curve" not in found


def test_results_say_what_each_player_sees(run, write_module):
    write_module("mine", MODULE)
    options = "--games 2 --scenario terror-charge --json"
    assert json.loads(run(f"match mine:idle instinct {options}")[1])["observations"] == ["lean", "foresight"]
    seen = json.loads(run(f"tournament mine:idle rusher {options}")[1])["observations"]
    assert seen == {"mine:idle": "lean", "rusher": "battle"}
    skirmish = load_scenario("skirmish")
    assert Policy(first_legal, layout=Layout.of(skirmish)).observation_in(skirmish) == "v0"


def test_each_point_of_a_curve_is_the_benchmark_of_the_runs_at_that_point(run, write_module, tmp_path):
    write_module("mine", MODULE)
    code, out, _ = run("benchmark mine:a{steps} mine:b{steps} --steps 500 --steps 0 --games 2 --out c")
    assert (code, "after 500 steps" in out) == (0, True)
    found, alone = json.loads((tmp_path / "c/benchmark.json").read_text()), played(["tactician", "rusher"])
    early, late = found["curve"]
    assert [each["run"] for each in early["runs"]] == ["mine:a0", "mine:b0"]
    assert late["legs"] == found["legs"] == alone["legs"] != early["legs"]
    rows = csv.DictReader((tmp_path / "c/curve.csv").read_text().splitlines())
    assert [(row["steps"], float(row["score"])) for row in rows] == [("0", early["score"]), ("500", alone["score"])]
    assert (tmp_path / "c/curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("runs", "cause"),
    [
        ([], "at least one run"),
        ([Policy(first_legal)] * 2, "twice"),
        ([{1: "random"}, {2: "rusher"}], "same numbers of steps"),
        (["random", {2: "rusher"}], "same numbers of steps"),
        ([{}], "same numbers of steps"),
        ([{"early": "random"}], "whole numbers"),
        ([7], "not a player"),
    ],
)
def test_bad_runs_are_refused(runs, cause):
    with pytest.raises(InputError, match=cause):
        played(runs)


@pytest.mark.parametrize("line", ["benchmark random --steps 5", "benchmark runs/{steps}"])
def test_a_curve_needs_both_the_steps_and_their_place(run, line):
    code, _, error = run(line)
    assert (code, "needs both --steps" in error) == (2, True)
