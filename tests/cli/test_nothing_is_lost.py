"""No command overwrites a user's file without a backup, or mangles a name on its way into one."""

import io
import sys
from pathlib import Path

import pytest

from dreadfield.engine import load_scenario

PLAY = "play --scenario terror-charge --opponent holder --port 0 --no-browser --save"
REPLAY = Path(__file__).parents[1] / "samples" / "replay-1.json"


@pytest.fixture
def while_serving(monkeypatch):
    """What to do in place of serving, once each."""
    deeds = []
    monkeypatch.setattr("dreadfield.viewer.server.serve", lambda *_: deeds and deeds.pop()())
    return deeds


@pytest.mark.parametrize("second", ["game.json", "saves/../game.json --new"])
def test_one_server_at_a_time_uses_a_saved_game(run, while_serving, tmp_path, second):
    def start_another():
        saved = (tmp_path / "game.json").read_bytes()
        code, _, error = run(f"{PLAY} {second}")
        assert (code, (tmp_path / "game.json").read_bytes()) == (2, saved)
        assert "another `dreadfield play` is using this game" in error
        assert run(f"{PLAY} other.json")[0] == 0

    while_serving.append(start_another)
    assert (run(f"{PLAY} game.json")[0], while_serving) == (0, [])
    assert "Resuming" in run(f"{PLAY} game.json")[2]


def test_new_backs_up_every_game_even_a_damaged_one(run, while_serving, tmp_path):
    run(f"{PLAY} game.json --new")
    first = (tmp_path / "game.json").read_bytes()
    assert "game.json.1.bak" in run(f"{PLAY} game.json --new")[2]
    (tmp_path / "game.json").write_bytes(first[:500])
    assert run(f"{PLAY} game.json --new")[0] == 0
    assert [path.read_bytes() for path in sorted(tmp_path.glob("*.bak"))] == [first, first[:500]]
    assert "Resuming" in run(f"{PLAY} game.json.1.bak")[2]


@pytest.mark.parametrize("content", [b"My thesis", REPLAY.read_bytes()], ids=["text", "replay"])
def test_new_refuses_a_file_that_is_no_game(run, while_serving, tmp_path, content):
    (tmp_path / "mine").write_bytes(content)
    code, _, error = run(f"{PLAY} mine --new")
    assert (code, "no saved game" in error, (tmp_path / "mine").read_bytes()) == (2, True, content)


def test_an_output_backs_up_the_file_that_it_replaces_unless_it_is_the_same(run, tmp_path):
    (tmp_path / "replay.json").write_bytes(REPLAY.read_bytes())
    (tmp_path / "index.html").write_text("My home page")
    for _ in range(2):
        assert run("replay replay.json --out index.html")[0] == 0
    assert {path.name: path.read_text() for path in tmp_path.glob("*.bak")} == {"index.html.1.bak": "My home page"}


@pytest.mark.parametrize("name", ["Łódź", "Café"])
def test_output_redirected_under_cp1252_is_a_file_that_loads(run, tmp_path, monkeypatch, name):
    armies = '[[red]]\nprofile = "trooper"\n[[blue]]\nprofile = "trooper"\n'
    (tmp_path / "mine.toml").write_text(f'name = "{name}"\n{armies}', "utf-8")
    with (tmp_path / "copy.toml").open("w", encoding="cp1252", newline="\r\n") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        assert run("check mine.toml")[0] == 0
    assert load_scenario(tmp_path / "copy.toml").name == name


def test_a_terminal_keeps_its_encoding_and_escapes_what_it_lacks(run, monkeypatch):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal := io.TextIOWrapper(Terminal(), "cp1252", write_through=True))
        assert run("check Łódź.toml")[0] == 2
    assert b"\\u0141\xf3d\\u017a" in terminal.buffer.getvalue()
