import json
import random
import re
from pathlib import Path

import pytest

from dreadfield.engine import SCENARIOS, Battle, IllegalActionError, InputError
from dreadfield.engine.api.view import rules_of
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.text.house_rules import descriptions
from dreadfield.viewer import Replay
from dreadfield.viewer.story import after, board_of, rule_notes

SAMPLE = Path(__file__).parents[1] / "samples" / "replay-1.json"
PLAYERS = {"red": "random", "blue": "random"}


def random_game(scenario, seed):
    battle, choose, actions = Battle(scenario, seed), random.Random(seed).choice, []
    while not battle.over:
        actions.append(int(choose(battle.state.offers[: battle.state.offer_count]).index))
        battle.apply(actions[-1])
    return battle, actions


@pytest.mark.parametrize("scenario", ["raid", "ambush", "psychic-duel"])
def test_a_saved_replay_holds_every_event_and_ends_on_the_final_board(scenario, tmp_path):
    battle, actions = random_game(scenario, 3)
    Replay.record(scenario, 3, actions, PLAYERS).save(tmp_path / "game.json")
    story = Replay.load(tmp_path / "game.json").document
    board = story["start"]
    for step in story["steps"]:
        board = after(board, step)
    assert board == board_of(battle, None)
    assert {side: sum(parts.values()) for side, parts in board["tally"].items()} == battle.scores
    assert {side: parts["head_start"] for side, parts in board["tally"].items()} == story["start"]["scores"]
    assert [event["text"] for step in story["steps"] for event in step.get("events", [])] == [
        event.text for event in battle.events
    ]
    assert sum("action" in step for step in story["steps"]) == len(actions)


def test_recording_refuses_an_illegal_action_and_a_missing_player():
    with pytest.raises(IllegalActionError):
        Replay.record("tank-duel", 1, [0], PLAYERS)
    with pytest.raises(InputError, match="players must name"):
        Replay.record("tank-duel", 1, [], {"red": "random"})


def test_the_first_format_opens_without_running_the_rules(monkeypatch):
    monkeypatch.setattr("dreadfield.engine.text.log_reader.play", None)
    replay = Replay.load(SAMPLE)
    assert (replay.document["format"], replay.document["scenario"]) == (1, "Panic cascade")
    assert "failed a Panic test at fleeing friends" in replay.html()


def test_the_page_refers_to_nothing_outside_itself():
    page = Replay.load(SAMPLE).html()
    assert set(re.findall(r"https?://[^\s\"']+", page)) == {"http://www.w3.org/2000/svg"}
    assert "default-src 'none'" in page


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda story: story.update(format=2), "later release"),
        (lambda story: story.update(kind="dreadfield-battle"), "kind: expected 'dreadfield-replay'"),
        (lambda story: story.pop("steps"), "steps: is missing"),
        (lambda story: story["players"].pop("red"), "both red and blue"),
        (lambda story: story["start"].update(table=[1e9, 30]), "start.table"),
        (lambda story: story["start"]["units"][0].update(at=[float("nan"), 1]), r"start.units\[1\].at"),
        (lambda story: story["steps"][1].update(units={"Nobody": {}}), "not on the board"),
        (lambda story: story["steps"][1].update(units={"Horror": {"radius": "big"}}), r"steps\[2\].units.radius"),
        (lambda story: story["steps"][1].update(board={"sites": None}), r"steps\[2\].board.sites"),
    ],
)
def test_a_damaged_replay_is_refused_by_file_and_key(damage, cause, tmp_path):
    story = json.loads(SAMPLE.read_text())
    damage(story)
    (tmp_path / "bad.json").write_text(json.dumps(story))
    with pytest.raises(InputError, match=f"bad.json: .*{cause}"):
        Replay.load(tmp_path / "bad.json")


def test_a_cut_off_replay_is_refused(tmp_path):
    (tmp_path / "cut.json").write_text(SAMPLE.read_text()[:3000])
    with pytest.raises(InputError, match="cut off"):
        Replay.load(tmp_path / "cut.json")


def test_every_rule_that_an_event_cites_has_a_note():
    battles = [random_game(scenario, seed)[0] for scenario in SCENARIOS for seed in range(3)]
    house = {name for battle in battles for name in descriptions(battle.scenario)}
    cited = {event.rule for battle in battles for event in battle.events} - {None, *house}
    assert cited <= rule_notes().keys() <= {rule.code for rule in RuleId}
    assert not any("{" in note.format_map(rules_of(battles[0])) for note in rule_notes().values())
