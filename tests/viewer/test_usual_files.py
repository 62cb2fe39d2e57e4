import json
from pathlib import Path

from dreadfield.agents import load_player
from dreadfield.engine import load_scenario
from dreadfield.viewer.game import unfinished_beside

SAMPLE = Path(__file__).parents[1] / "samples" / "game-1.json"


def test_an_unfinished_game_of_the_first_release_is_pointed_to(tmp_path):
    game, old, new = json.loads(SAMPLE.read_text("utf-8")), tmp_path / "game-old.json", tmp_path / "game-new.json"
    old.write_text(json.dumps(game))
    (tmp_path / "game-damaged.json").write_text("[")
    asked = game["side"], load_player(game["opponent"])
    assert unfinished_beside(new, load_scenario("tank-duel"), *asked) == old
    assert unfinished_beside(new, load_scenario("skirmish"), *asked) is None
    game["battle"]["state"]["result"] = "red"
    old.write_text(json.dumps(game))
    assert unfinished_beside(new, load_scenario("tank-duel"), *asked) is None
