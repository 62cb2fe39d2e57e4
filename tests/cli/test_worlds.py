"""`worlds` in matches and on the command line."""

import json
from pathlib import Path

import pytest

from dreadfield.agents import Policy, load_player
from dreadfield.engine import Battle, load_scenario
from dreadfield.evaluation.matches import match, seeds_for
from dreadfield.evaluation.running.arena import play_pairs, scores_of
from dreadfield.viewer.replay import Replay


def test_the_games_of_a_pair_share_a_world_and_a_policy_sees_one_layout():
    widths, bot = set(), load_player("tactician")
    policy = Policy(lambda observations, masks: widths.add(observations.shape[1]) or masks.argmax(1), "lean")
    worlds, seeds = load_scenario("worlds"), seeds_for(6, 1).tolist()
    (games,) = play_pairs(worlds, policy, bot, seeds)
    assert len(widths) == 1
    for pair, seed in enumerate(seeds):
        (alone,) = play_pairs(load_scenario(f"world-{seed}"), policy, bot, [seed])
        assert [game.decisions for game in alone] == [game.decisions for game in games[2 * pair : 2 * pair + 2]]
    assert match(worlds, policy, bot, 6, 1).score == scores_of(games).mean()


def test_a_replay_holds_its_world(run):
    assert run("match rusher holder --scenario worlds --games 4 --workers 1 --replays out")[0] == 0
    for game, seed in zip((1, 3), seeds_for(4, 0).tolist(), strict=True):
        assert Replay.load(f"out/game-{game}.json").document["setup"] == Battle("worlds", seed).scenario.resolved()


def test_a_tournament_counts_habits_in_each_pairs_own_world(run):
    code, out, _ = run("tournament rusher tactician --scenario worlds --games 12 --workers 1 --json")
    assert code == 0
    assert json.loads(out)["habits"]["rusher"]["charges"] > 0


def test_a_match_by_world_scores_each_of_the_first_worlds(run):
    result = json.loads(run("match rusher tactician --scenario worlds --by-world 3 --games 60 --workers 1 --json")[1])
    assert [(each["world"], each["games"]) for each in result["worlds"]] == [(0, 20), (1, 20), (2, 20)]
    assert (result["games"], result["score"]) == (60, pytest.approx(sum(w["score"] for w in result["worlds"]) / 3))
    first = match(load_scenario("world-0"), load_player("rusher"), load_player("tactician"), 20, 0)
    assert (result["worlds"][0]["score"], result["worlds"][0]["red_score"]) == (first.score, first.red_score)


def test_new_check_and_roster_agree_on_a_world(run):
    assert run("new mine --world 9")[0] == 0
    assert len(Path("mine/scenario.toml").read_text().splitlines()) < 500
    for command in ("check", "roster"):
        assert run(f"{command} mine/scenario.toml --seed 9") == run(f"{command} worlds --seed 9")


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("stress worlds --out out", "such as world-7"),
        ("balance world-7 --out out", "new DIR --world 7"),
        ("study tactician --scenario worlds", "such as world-7"),
        ("balance worlds --out out", "such as world-7"),
        ("compare worlds raid", "such as world-7"),
        ("sweep worlds --vary terror_range=4,8", "such as world-7"),
        ("odds trooper horror --scenario worlds", "such as world-7"),
        ("match rusher holder --by-world 2", "play worlds"),
        ("match rusher holder --scenario worlds --by-world 3 --games 20", "play 24"),
        ("match rusher holder --scenario worlds --by-world 3 --until-clear", "--scenario world-7"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_cure(run, line, cure):
    code, out, error = run(line)
    assert (code, out, cure in error, Path("out").exists()) == (2, "", True, False), error
