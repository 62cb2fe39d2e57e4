import json
import re
import shutil
import sys
import threading
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from positions import unit

from dreadfield.agents import Bot, load_player
from dreadfield.engine import Battle, InputError
from dreadfield.viewer import Replay
from dreadfield.viewer.game import Game
from dreadfield.viewer.http_api import play_app
from dreadfield.viewer.server import listen

ROOT = Path(__file__).parents[2]


def client_of(app):
    return TestClient(app, base_url="http://127.0.0.1:8765")


def take(client, game, place=0):
    response = client.post("/api/action", json={"index": game["orders"][place]["index"], "ticket": game["ticket"]})
    assert response.status_code == 200, response.text
    return response.json()


def holder(battle):
    return battle.legal_actions()[0]


def test_the_documented_example_plays_a_whole_game(make_app, serve, capsys):
    example = re.search(r"```python\n(import json.*?)```", (ROOT / "docs" / "play.md").read_text(), re.DOTALL)[1]
    exec(example.replace("http://127.0.0.1:8765", serve(make_app())), {})
    assert re.fullmatch(r"(red|blue|None) \{'red': \d+, 'blue': \d+\}\n", capsys.readouterr().out)


def test_a_restart_resumes_the_game_and_its_replay_is_whole(make_app, tmp_path):
    client = client_of(make_app(side="blue"))
    game = take(client, take(client, client.get("/api/game").json()))
    story = client.get("/api/story").json()
    assert client.get("/api/replay.json").status_code == 409

    client = client_of(make_app(scenario="raid"))
    assert (client.get("/api/game").json(), client.get("/api/story").json()) == (game, story)
    while not game["view"]["over"]:
        game = take(client, game)
    (tmp_path / "replay.json").write_text(client.get("/api/replay.json").text)
    replay = Replay.load(tmp_path / "replay.json")
    told = [event["text"] for step in replay.document["steps"] for event in step.get("events", [])]
    assert told == [event["text"] for event in game["view"]["events"]]
    assert client.get("/api/replay.html").text == replay.html()
    assert client.get("/api/hint").status_code == 409


def test_a_game_in_the_first_format_goes_on(make_app, tmp_path):
    shutil.copy(ROOT / "tests" / "samples" / "game-1.json", tmp_path / "game.json")
    client = client_of(make_app())
    game = client.get("/api/game").json()
    assert (game["view"]["scenario"], game["view"]["turn"], game["opponent"]) == ("Tank duel", 1, "holder")
    story = client.get("/api/story").json()["story"]
    assert story["briefing"]["goals"]
    assert story["steps"][-1]["board"]["tally"]["red"]["kills"] == 0
    assert take(client, game)["ticket"] != game["ticket"]


def test_a_begun_order_can_be_cancelled_even_after_a_restart_until_dice_are_rolled(make_app):
    def give(game, verb):
        return take(client, game, [order["verb"] for order in game["orders"]].index(verb))

    client = client_of(make_app("tank-duel"))
    first, story = client.get("/api/game").json(), client.get("/api/story").json()
    driving = give(first, "drive")
    assert (first["can_cancel"], driving["can_cancel"]) == (False, True)

    client = client_of(make_app())
    assert client.get("/api/game").json() == driving
    assert client.post("/api/cancel", json={"ticket": driving["ticket"]}).json() == first
    assert client.get("/api/story").json() == story
    evading = give(first, "evade")
    assert client.post("/api/action", json={"index": 0, "ticket": driving["ticket"]}).status_code == 409
    assert not give(evading, "hold")["can_cancel"]
    assert client.post("/api/cancel", json={}).status_code == 409


@pytest.mark.rule("CORE-11")
def test_nothing_sent_depends_on_hidden_facts(make_app):
    def everything_sent(lurkers, prize, mines):
        # Near, the lurkers have a target and so are asked to shoot; far off, they are not.
        scenario = {
            "turns": 2,
            "red": [unit("Scouts", "trooper", [5, 3], models=5)],
            "blue": [unit("Lurkers", "trooper", lurkers, models=4, hidden=True), unit("Bait", "officer", [40, 30])],
            "terrain": [
                {"kind": "crate", "at": [20, 20], "prize": prize},
                *({"kind": "minefield", "at": at, "size": [2, 2], "owner": "blue"} for at in mines),
            ],
        }
        client, sent = client_of(make_app(scenario, opponent=holder, file=f"{prize}.json")), []
        game = client.get("/api/game").json()
        while not game["view"]["over"]:
            sent += [game, client.get("/api/story").json(), client.get("/api/hint").json()]
            game = take(client, game)
        return json.dumps([*sent, game, client.get("/api/story").json()]).replace(game["id"], "")

    assert everything_sent([5, 15], True, [[10, 3]]) == everything_sent([45, 33], False, [])


def test_a_hint_is_legal_and_changes_nothing(make_app):
    client = client_of(make_app())
    game, hint = client.get("/api/game").json(), client.get("/api/hint").json()
    assert hint["action"] in game["view"]["legal_actions"]
    assert 0 < hint["win_chance"] < 1
    assert client.get("/api/game").json() == game


def test_an_answer_sent_twice_is_taken_once(make_app):
    client = client_of(make_app())
    first = client.get("/api/game").json()
    second = take(client, first)
    assert client.post("/api/action", json={"index": 0, "ticket": first["ticket"]}).status_code == 409
    assert client.get("/api/game").json() == second


@pytest.mark.parametrize(
    ("route", "sent", "status", "cause"),
    [
        ("action", {"json": {"index": 9999}}, 400, "not legal"),
        ("action", {"json": {"index": True}}, 400, "index"),
        ("action", {"json": {"indx": 0}}, 400, "did you mean 'index'"),
        ("action", {"content": "{", "headers": {"content-type": "application/json"}}, 400, "JSON object"),
        ("action", {"content": '{"index": 0}', "headers": {"content-type": "text/plain"}}, 415, "application/json"),
        ("action", {"json": {"ticket": "x" * 9000}}, 413, "at most"),
        ("game", {"json": {"opponent": "this:s"}}, 400, "not a built-in player"),
        ("game", {"json": {"scenario": "engine/scenario/built_in/raid.toml"}}, 400, "not built in"),
        ("game", {"json": {"side": "green"}}, 400, "side"),
        ("game", {"json": {"seed": -1}}, 400, "seed"),
        ("game", {"json": {}, "headers": {"origin": "http://example.com"}}, 403, "other sites"),
        ("game", {"json": {}, "headers": {"origin": "http://127.0.0.1:9999"}}, 403, "other sites"),
        ("game", {"json": {}, "headers": {"sec-fetch-site": "cross-site"}}, 403, "other sites"),
        ("game", {"json": {}, "headers": {"host": "example.com:8765"}}, 403, "localhost"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(make_app, tmp_path, route, sent, status, cause):
    client = client_of(make_app("tank-duel"))
    saved = (tmp_path / "game.json").read_bytes()
    response = client.post(f"/api/{route}", **sent)
    assert response.status_code == status
    assert cause in response.json()["error"]
    assert (tmp_path / "game.json").read_bytes() == saved


FAULTS = {
    "raised ZeroDivisionError": lambda: 1 / 0,
    "called exit": sys.exit,
    "not legal": lambda: 9999,
    "has not moved": lambda: threading.Event().wait(2),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_player_that_fails_is_named_and_loses_the_person_nothing(tmp_path, monkeypatch, capsys, cause):
    def fickle(battle):
        return FAULTS[cause]() if failing else holder(battle)

    failing, player = False, load_player(fickle)
    client = client_of(play_app(Game.begin(Battle("terror-charge", 1), "red", player), tmp_path / "game.json", player))
    game = client.get("/api/game").json()
    failing = True
    monkeypatch.setenv("DREADFIELD_MOVE_SECONDS", "0.1" if cause == "has not moved" else "30")
    while (response := client.post("/api/action", json={"index": game["orders"][0]["index"]})).is_success:
        game = response.json()
    for refusal in (response, client.get("/api/hint")):
        assert refusal.status_code == 400
        assert re.match(f"fickle .*{cause}", refusal.json()["error"])
    assert capsys.readouterr().err.count("in fickle") == 2
    assert client.get("/api/game").json() == game
    failing = False
    monkeypatch.delenv("DREADFIELD_MOVE_SECONDS")
    assert take(client, game)["ticket"] != game["ticket"]


def test_any_other_fault_is_json_too(make_app, monkeypatch):
    monkeypatch.setattr(Bot, "win_chance", lambda *_: {}["odds"])
    response = TestClient(make_app(), "http://127.0.0.1:8765", raise_server_exceptions=False).get("/api/hint")
    assert response.status_code == 500
    assert "KeyError('odds')" in response.json()["error"]


def test_a_new_game_backs_up_an_unfinished_one_and_only_that(make_app, tmp_path):
    client = client_of(make_app())
    saved, game = (tmp_path / "game.json").read_bytes(), client.post("/api/game", json={"seed": 2}).json()
    while not game["view"]["over"]:
        game = take(client, game)
    assert client.post("/api/game", json={}).is_success
    assert [path.read_bytes() for path in tmp_path.glob("*.bak")] == [saved]


def test_a_file_cannot_name_code_to_import(make_app, tmp_path):
    make_app()
    path = tmp_path / "game.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"opponent": "this:s"}))
    with pytest.raises(InputError, match=r"game.json: opponent: 'this:s' is not a built-in player"):
        Game.load(path, load_player("random"))


def test_a_file_that_is_no_game_is_not_overwritten(make_app, tmp_path):
    (tmp_path / "game.json").write_text("{}")
    with pytest.raises(InputError, match="kind: expected 'dreadfield-game'"):
        make_app()
    assert (tmp_path / "game.json").read_text() == "{}"


def test_a_busy_port_is_named():
    with listen(0) as taken, pytest.raises(InputError, match="in use; choose another with --port"):
        listen(taken.getsockname()[1])
