"""`dreadfield serve`."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from fastapi.testclient import TestClient

from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.saves import battle_to_data
from dreadfield.viewer.move_api import MAX_BODY, move_app
from dreadfield.viewer.orders import orders_for
from dreadfield.viewer.server import is_loopback, listen

HERE = "http://127.0.0.1:8766"


@pytest.fixture(scope="module")
def client():
    with TestClient(move_app(), HERE) as client:
        yield client


def post(client, route, **body):
    response = client.post(f"/api/{route}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def as_json(value):
    return json.loads(json.dumps(value))


def test_a_game_by_request_is_the_game_that_a_battle_plays(client, request, tmp_path):
    scenario = load_scenario(request.config.rootpath / "examples/house-rules.toml").changed({"turns": 1})
    battle, game = Battle(scenario, 7), post(client, "new", scenario=scenario.resolved(), seed=7)
    while not battle.over:
        assert (game["to_move"], game["orders"]) == (battle.to_move, as_json(orders_for(battle)))
        assert game["view"] == as_json(battle.view(battle.to_move))
        choice = {"player": "tactician"} if battle.to_move == "red" else {"index": game["orders"][-1]["index"]}
        game = post(client, "move", battle=game["battle"], **choice)
        assert [event["text"] for event in game["events"]] == list(map(str, battle.apply(game["action"]["index"])))
    assert (game["over"], game["to_move"], game["orders"]) == (True, None, [])
    (tmp_path / "battle.json").write_text(json.dumps(game["battle"]))
    assert battle_to_data(Battle.load(tmp_path / "battle.json")) == battle_to_data(battle)
    for choice in ({"index": 0}, {"player": "random"}):
        assert "over" in client.post("/api/move", json={"battle": game["battle"], **choice}).json()["error"]


def test_an_answer_depends_on_its_request_alone(client):
    battle = post(client, "new", seed=1)["battle"]
    battle = post(client, "move", battle=battle, player="random")["battle"]

    def moved(seed):
        return post(client, "move", battle=battle, player="random", seed=seed)

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(moved, [*range(6)] * 2))
    assert answers[:6] == answers[6:]
    assert len({answer["action"]["index"] for answer in answers}) > 1


def test_a_saved_file_is_taken_with_its_checksum(client, request):
    saved = json.loads((request.config.rootpath / "tests/samples/battle-1.json").read_text())
    assert post(client, "move", battle=saved, player="rusher")["action"]
    changed = client.post("/api/move", json={"battle": saved | {"seed": saved["seed"] + 1}, "player": "rusher"})
    assert "checksum" in changed.json()["error"]


def test_a_side_is_given_only_its_own_view_and_orders(client):
    red, blue = (post(client, "new", scenario="raid", seed=2, side=side) for side in ("red", "blue"))
    assert [bool(game["orders"]) for game in (red, blue)] == [red["to_move"] == side for side in ("red", "blue")]
    places = [next(unit["at"] for unit in game["view"]["units"] if unit["name"] == "Snipers") for game in (red, blue)]
    assert places[0] is None
    assert places[1] is not None


def test_a_new_seed_survives_javascript(client):
    assert post(client, "new")["battle"]["seed"] < 2**53


def test_openapi_describes_the_bodies(client):
    document = client.get("/openapi.json").json()
    new = {"scenario": "tank-duel", "seed": 1}
    move = {"battle": post(client, "new", **new)["battle"], "player": "tactician"}
    for route, body in (("new", new), ("move", move)):
        described = document["paths"][f"/api/{route}"]["post"]
        takes, gives = (
            jsonschema.Draft202012Validator(part["content"]["application/json"]["schema"] | document)
            for part in (described["requestBody"], described["responses"]["200"])
        )
        takes.validate(body)
        assert not takes.is_valid(body | {"seed": "one"})
        gives.validate(answer := post(client, route, **body))
        assert set(answer) == set(document["components"]["schemas"]["Answer"]["properties"])
        assert set(answer["orders"][0]) == set(document["components"]["schemas"]["Order"]["properties"])


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("new", {"scenario": "skirmsh"}, "did you mean 'skirmish'"),
        ("new", {"scenario": "examples/house-rules.toml"}, "not built in"),
        ("new", {"scenario": [1]}, "not built in"),
        ("new", {"scenario": {"red": [{"profile": "troper"}], "blue": [{"profile": "trooper"}]}}, "'trooper'"),
        ("new", {"seed": -1}, "seed"),
        ("new", {"seed": True}, "seed"),
        ("new", {"side": "green"}, "side"),
        ("new", {"sed": 1}, "did you mean 'seed'"),
        ("move", {}, "either"),
        ("move", {"index": 0, "player": "random"}, "either"),
        ("move", {"index": 10**30}, "not legal"),
        ("move", {"player": "os:getcwd"}, "not built in"),
        ("move", {"player": "tests/samples/agent-1"}, "not built in"),
        ("move", {"battle": {}, "index": 0}, "not a saved battle"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(client, route, body, cause):
    battle = {"battle": battle_to_data(Battle("terror-charge", 1))} if route == "move" else {}
    response = client.post(f"/api/{route}", json=battle | body)
    assert response.status_code == 400
    assert cause in response.json()["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://other.invalid"}, 403),
        ({"Host": "other.invalid"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Length": str(MAX_BODY + 1)}, 413),
    ],
)
def test_it_refuses_what_play_does(client, headers, status):
    assert client.post("/api/new", json={}, headers=headers).status_code == status


def test_told_to_serve_other_computers_it_answers_to_any_name_but_no_other_site():
    client = TestClient(move_app(any_host=True), "http://games.invalid")
    assert client.get("/api/choices").status_code == 200
    assert client.get("/api/choices", headers={"Origin": "http://other.invalid"}).status_code == 403


def test_it_listens_on_loopback_and_sends_without_delay():
    with listen(0) as listener:
        assert is_loopback(listener)
        assert listener.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_port_in_use_is_named(run):
    with listen(0) as listener:
        code, _, error = run(f"serve --port {listener.getsockname()[1]}")
    assert (code, "--port" in error) == (2, True)


def test_the_example_in_the_manual_runs(serve, request, capsys):
    example = re.search(r"```python\n(.*?)```", (request.config.rootpath / "docs/serve.md").read_text("utf-8"), re.S)[1]
    exec(example.replace(HERE, serve(move_app())), {})
    assert "'red':" in capsys.readouterr().out
