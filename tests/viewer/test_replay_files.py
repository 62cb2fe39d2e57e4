"""What replays are made from, and what they are called."""

import json
from pathlib import Path

import pytest
import tomli_w
from positions import unit

from dreadfield.agents import load_player
from dreadfield.engine import Battle, InputError
from dreadfield.evaluation.output.replays import _titles
from dreadfield.evaluation.running.contenders import Contender, Loaded
from dreadfield.viewer import Replay
from dreadfield.viewer.game import Game

SAMPLES = Path(__file__).parents[1] / "samples"
LURKING = {
    "turns": 1,
    "red": [unit("Squad", "trooper", [8, 3])],
    "blue": [unit("Lurkers", "scout", [30, 30], hidden=True), unit("Horror", "horror", [12, 27])],
}


def lurkers_in(replay):
    return next(unit for unit in replay.document["start"]["units"] if unit["name"] == "Lurkers")


def test_the_file_that_play_keeps_opens_and_shows_hidden_units_only_once_the_game_is_over(tmp_path):
    game = Game.begin(Battle(LURKING, 1), "red", load_player("holder"))
    game.save(path := tmp_path / "game.json")
    assert lurkers_in(Replay.load(path))["at"] is None
    while not game.battle.over:
        game = game.after(game.battle.legal_indices()[0])
    game.save(path)
    assert lurkers_in(Replay.load(path))["at"] == [30, 30]
    assert Replay.load(path).document == json.loads(game.replay().json())


def test_so_does_a_game_of_the_first_release(run):
    assert run(f"replay {SAMPLES / 'game-1.json'} --out game.html")[0] == 0
    assert "Tank duel" in Path("game.html").read_text("utf-8")


@pytest.mark.parametrize("key", ["battle", "seen"])
def test_a_damaged_game_is_refused_by_key(key, tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps(json.loads((SAMPLES / "game-1.json").read_text()) | {key: 7}))
    with pytest.raises(InputError, match=f"bad.json: {key}: expected an object"):
        Replay.load(tmp_path / "bad.json")


def test_equal_bots_save_no_game_twice_and_a_scenario_with_no_name_takes_its_files(run):
    Path("night-raid.toml").write_text(tomli_w.dumps(LURKING))
    assert run("match tactician tactician --scenario night-raid.toml --games 6 --workers 1 --replays games")[0] == 0
    saved = [Replay.load(file).document for file in Path("games").glob("*.json")]
    assert len(saved) == len({replay["seed"] for replay in saved}) == 3
    assert {replay["scenario"] for replay in saved} == {"night-raid"}
    assert Replay.record("night-raid.toml", 1, [], {"red": "a", "blue": "b"}).document["scenario"] == "night-raid"


@pytest.mark.parametrize(
    ("sources", "titles"),
    [
        (["runs/a/best", "tactician"], ["best", "tactician"]),
        (["runs/a/best", "runs/b/best"], [str(Path("a/best")), str(Path("b/best"))]),
        (["runs/a/best", "runs/a/best"], ["best", "best"]),
        (["x" * 90 + "1", "x" * 90 + "2"], [f"{'x' * 20}…{'x' * 20}{n}" for n in (1, 2)]),
    ],
)
def test_players_with_like_names_stay_distinct(sources, titles):
    assert _titles(*(Contender(source, loaded=Loaded(None, source)) for source in sources)) == titles
