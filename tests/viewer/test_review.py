"""benchmarks/review.py makes the same checks on whole skirmishes, and measures the calibration."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient
from planted import BLUNDER, FLAG, flag_game
from positions import unit

from dreadfield.agents import load_player
from dreadfield.engine import Battle, InputError, load_scenario
from dreadfield.viewer import Replay
from dreadfield.viewer.review import Review
from dreadfield.viewer.review.chances import red_chance, red_luck
from dreadfield.viewer.review.report import _most_telling
from dreadfield.viewer.review.retrace import Decision, retrace
from dreadfield.viewer.review.verdicts import verdict_on

SAMPLES = Path(__file__).parents[1] / "samples"

pytestmark = pytest.mark.usefixtures("state_folder")


@pytest.fixture(scope="module")
def judge():
    return load_player("champion")


def test_a_planted_blunder_is_found_and_the_same_game_without_it_is_clean(run):
    flag_game().save("game.json")
    code, out, progress = run("review game.json --json --out review.html")
    report = json.loads(out)
    (mistake,) = report["mistakes"]
    assert (code, report["winner"], mistake["side"], mistake["grade"]) == (0, "blue", "red", "blunder")
    assert flag_game().document["steps"][mistake["decision"]]["action"] == BLUNDER
    assert min(mistake["low"], report["lost"]["red"]) > 0.9 > 0.1 > report["lost"]["blue"] + abs(report["luck"]["red"])
    assert report["chances"][mistake["decision"] - 1] > 0.5 > report["chances"][-1] == 0
    assert "Reviewing decision 1 of" in progress
    assert "connect-src 'none'" in Path("review.html").read_text("utf-8")
    assert "Run back" in run("review game.json")[1]
    assert Review(Replay.load("game.json")).finish() == report
    assert Review(flag_game(blunder=False)).finish()["mistakes"] == []


class Noise:
    """A judge to whom all orders are equal, but for `edge`, and every imagined game a matter of luck."""

    def __init__(self, edge=0.0):
        self.edge = edge

    def shortlist(self, battle, k):
        return list(range(k))

    def try_out(self, battle, indices, copies=16, depth=None, seed=0):
        return np.random.default_rng(seed).normal(0.5, 0.25, (copies, len(indices))) + self.edge * np.equal(indices, 3)


def test_noise_does_not_pass_for_a_mistake_and_a_real_gain_is_measured_truly():
    def verdicts(judge):
        return list(filter(None, (verdict_on(judge, None, 0, seed) for seed in range(600))))

    noise, real = verdicts(Noise()), verdicts(Noise(edge=0.2))
    assert len(noise) > 200, "one order of many nearly always looks better"
    assert abs(np.mean([verdict.gain for verdict in noise])) < 0.005
    assert sum(bool(verdict.grade) for verdict in noise) <= 6
    assert sum(verdict.better == 3 and bool(verdict.grade) for verdict in real) > 570
    assert np.mean([verdict.gain for verdict in real if verdict.better == 3]) == pytest.approx(0.2, abs=0.005)


def test_neither_hidden_facts_nor_the_dice_to_come_change_a_verdict(judge):
    lurkers = unit("Lurkers", "scout", [12, 30], models=5, hidden=True, spread=[20, 12])
    scenario = load_scenario(
        FLAG
        | {"turns": 1, "mission": {"first": "red", "score_from": 1}}
        | {"blue": [*FLAG["blue"], lurkers]}
        | {"terrain": [{"kind": "minefield", "at": [12, 22], "spread": [16, 6], "owner": "blue"}]}
    )
    battles = [Battle(scenario, seed) for seed in (1, 2, 3)]
    assert len({battle.unit("Lurkers").at for battle in battles}) == 3
    assert all(battle.view("red") == battles[0].view("red") for battle in battles)
    played = next(action.index for action in battles[0].legal_actions() if str(action) == BLUNDER)
    (verdict,) = {verdict_on(judge, battle, played, seed=5) for battle in battles}
    assert verdict.margin > 0
    assert verdict != verdict_on(judge, battles[0], played, seed=6)


def test_luck_follows_the_dice_and_sums_to_nothing(judge):
    """Red wins if its one shot kills."""
    duel = load_scenario(
        {
            "turns": 1,
            "head_start": -5,
            "mission": {"first": "red"},
            "red": [unit("Sniper", "scout", [12, 4], models=1)],
            "blue": [unit("Target", "trooper", [12, 30], models=1, weapon="none", move=0, toughness=5)],
        }
    )
    lucks = {"red": [], "blue": []}
    for seed in range(60):
        before = Battle(duel, seed)
        while before.question != "shoot":
            before.apply(before.legal_indices()[0], log=False)
        after, shot = before.copy(), before.legal_actions()[-1]
        after.apply(shot, log=False)
        lucks[after.winner].append(red_luck(judge, Decision(before, shot, after), red_chance(judge, after), seed))
    assert min(lucks["red"]) > 0 > max(lucks["blue"])
    assert abs(np.mean(lucks["red"] + lucks["blue"])) < 0.15 < np.mean(lucks["red"]) - np.mean(lucks["blue"]) - 0.7


def test_a_swing_is_told_by_an_event_that_went_the_lucky_sides_way():
    ours, theirs = {"kind": "flees", "unit": "Ours"}, {"kind": "loses", "unit": "Theirs"}
    failed, passed = ({"kind": "test", "unit": "Ours", "passed": result} for result in (False, True))
    assert _most_telling([failed, ours, theirs], {"Theirs"}) == 2
    assert _most_telling([failed, ours, passed], {"Theirs"}) == 2
    assert _most_telling([failed, ours, theirs], {"Ours"}) == 1


def test_random_gives_away_far_more_than_tactician():
    scenario = FLAG | {
        "turns": 3,
        "table": [24, 24],
        "head_start": 0,
        "red": [unit("Ours", "trooper", [12, 4], models=5)],
        "blue": [unit("Theirs", "trooper", [12, 20], models=5)],
    }
    lost = {"random": 0.0, "tactician": 0.0}
    for seed in range(4):
        names = dict(zip(("red", "blue"), list(lost)[:: (-1) ** seed], strict=True))
        battle, actions = Battle(scenario, seed), []
        while not battle.over:
            actions.append(load_player(names[battle.to_move], seed + len(actions)).choose(battle).index)
            battle.apply(actions[-1], log=False)
        for side, chance in Review(Replay.record(scenario, seed, actions, names)).finish()["lost"].items():
            lost[names[side]] += chance
    assert lost["random"] > max(1, 3 * lost["tactician"])


@pytest.mark.parametrize("scenario", ["raid", "ambush"])
def test_a_replay_is_retraced_to_its_very_end(scenario):
    battle, dice, actions = Battle(scenario, 2), random.Random(2), []
    while not battle.over:
        actions.append(dice.choice(battle.legal_indices()))
        battle.apply(actions[-1], log=False)
    replay = Replay.record(scenario, 2, actions, {"red": "a", "blue": "b"})
    assert [each.action.index for each in retrace(Replay(json.loads(replay.json()), 2))] == actions


def test_a_replay_of_the_first_release_is_reviewed_if_it_still_plays_the_same_and_otherwise_says_so(run):
    assert json.loads(run(f"review {SAMPLES / 'replay-1-reviewable.json'} --json")[1])["scenario"] == "Terror charge"
    code, out, error = run(f"review {SAMPLES / 'replay-1.json'} --json")
    assert (code, out) == (2, "")
    assert "cannot be reviewed: it is from an earlier release" in error
    assert "it is not over" in run(f"review {SAMPLES / 'game-1.json'}")[2]


def test_a_game_is_not_judged_under_other_rules_than_its_own():
    replay = flag_game()
    setup = replay.document.pop("setup")
    assert retrace(replay, load_scenario(setup))
    with pytest.raises(InputError, match="goes another way at decision"):
        retrace(replay, load_scenario(setup, {"run_moves": 1.5}))
    replay.document["setup"] = setup | {"include": ["secrets.toml"]}
    with pytest.raises(InputError, match=r"cannot be reviewed: .*may name no file"):
        retrace(replay)


def test_a_second_try_leaves_the_game_reviewed_alone_and_outlives_the_server(make_app, tmp_path):
    def client():
        return TestClient(make_app(FLAG, opponent="holder"), base_url="http://127.0.0.1")

    def play(table, choose):
        while not (game := web.get(f"{table}api/game").json())["view"]["over"]:
            web.post(f"{table}api/action", json={"index": choose(game)["index"]}).raise_for_status()
        return game

    web = client()
    review = f"/review/{web.get('/api/game').json()['id']}/"
    assert (web.get(review).status_code, web.get("/review/other/").status_code) == (409, 404)
    lost = play("/", lambda game: next((o for o in game["orders"] if o["label"] == "Run back"), game["orders"][0]))
    kept = json.loads((tmp_path / "game.json").read_text())
    while (report := web.get(f"{review}api/review").json())["reviewed"] < report["decisions"]:
        pass
    asked = {"decision": report["mistakes"][0]["decision"], "side": "red"}
    table = review + web.post(f"{review}api/retry", json=asked).json()["address"]
    web = client()
    second = play(table, lambda game: next((o for o in game["orders"] if o["verb"] == "move-to"), game["orders"][0]))
    assert (lost["view"]["winner"], second["view"]["winner"], second["opponent"]) == ("blue", "red", "holder")
    assert json.loads((tmp_path / "game.json").read_text()) == kept
    assert web.get(f"{table}review/{second['id']}/api/review").json()["winner"] == "red"
    for wrong in ({"decision": 0}, {"decision": 999}, {"side": "green"}):
        assert web.post(f"{review}api/retry", json=asked | wrong).status_code == 400
    assert web.get(f"{review}retry/0badf00d/").status_code == 404
