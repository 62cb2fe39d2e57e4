"""Kept games are used again only where all that decided them is the same."""

import importlib
import pickle
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from dreadfield.agents.loading import CHAMPION
from dreadfield.agents.neural.saved import load_agent, save_agent
from dreadfield.engine import import_time, load_scenario
from dreadfield.evaluation.matches import shared_match
from dreadfield.evaluation.running import kept, sources
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games
from dreadfield.evaluation.running.parcels import pack_job, pack_player, run_packed
from dreadfield.evaluation.running.workers import Workers

BOT = """
import os, pathlib, helper

model = int(pathlib.Path("model.txt").read_text())

def policy(battle):
    import late
    actions = battle.legal_actions()
    return actions[(helper.PICK + model + late.PICK + int(os.environ["PICK"])) % len(actions)]
"""
MATCH = "match mybot:policy random --scenario terror-charge --games 24 --json"
PARTS = 3


@pytest.fixture
def parts(monkeypatch, tmp_path):
    """The parts that were played. Ctrl-C comes once there are `parts.limit` of them."""

    class Parts(list):
        limit = None

    played, play, enter = Parts(), Games.run, Workers.__enter__

    def tiring(job):
        if len(played) == played.limit:
            raise KeyboardInterrupt
        played.append(job)
        return play(job)

    def enter_here(workers):
        workers.folder = tmp_path / "unfinished"
        return enter(workers)

    monkeypatch.setattr(Games, "run", tiring)
    monkeypatch.setattr(Workers, "__enter__", enter_here)
    return played


@pytest.fixture
def rerun(run, parts, write_module, monkeypatch):
    """Runs a command as a new process would, with `mybot` at hand."""
    for name, source in {"mybot": BOT, "helper": "PICK = 0", "late": "PICK = 0"}.items():
        write_module(name, source)
    Path("model.txt").write_text("0")
    monkeypatch.setenv("PICK", "0")
    monkeypatch.setattr(kept, "CHECKED_GAMES", 8)

    def rerun(line=MATCH, limit=None):
        write_module.forget()
        monkeypatch.setattr(import_time, "NANOSECONDS", time.time_ns())
        for name, blank in {"stamps": {}, "_modules": 0, "_manifest": (0, "{}")}.items():
            monkeypatch.setattr(sources.USERS_FILES, name, blank)
        parts.clear()
        parts.limit = limit
        return run(line)

    return rerun


def test_an_unchanged_bot_goes_on_and_says_so(rerun, parts):
    expected = rerun()[1]
    assert rerun(limit=2) == (130, "", "Interrupted. 16 games are kept: run the same command to go on.\n")
    code, out, error = rerun()
    assert (code, out, len(parts)) == (0, expected, 2)  # One to check the bot, and the one that was left.
    assert "--fresh" in error
    assert "8 of the 24 games" in error


@pytest.mark.parametrize("file", ["mybot.py", "helper.py", "late.py", "model.txt"])
def test_an_edit_shows_even_if_it_changes_no_move(rerun, parts, file):
    rerun(limit=2)
    Path(file).write_text(Path(file).read_text() + "\n")
    assert f"{file} has changed" in rerun()[2]
    assert len(parts) == PARTS


def test_an_edit_in_mid_run_is_not_taken_for_the_code_that_played(rerun, parts, write_module):
    write_module("late", "import pathlib\npathlib.Path('helper.py').write_text('PICK = 0 + 0')\nPICK = 0")
    rerun(limit=2)
    assert "helper.py has changed" in rerun()[2]
    assert len(parts) == PARTS


def test_a_change_outside_any_file_shows_in_the_moves(rerun, parts, monkeypatch):
    rerun(limit=2)
    monkeypatch.setenv("PICK", "-1")
    assert "moves differently" in rerun()[2]
    assert len(parts) == PARTS


@pytest.mark.parametrize(
    "line",
    [
        "match rusher random --scenario terror-charge --games 400",
        "tournament rusher random holder --scenario terror-charge --games 4",
        "benchmark random --games 2",
        "sweep terror-charge --vary terror=true,false --games 200",
        "compare terror-charge risky-psionics --games 200",
        "study tactician --scenario terror-charge --games 20",
        "stress terror-charge --games 32",
    ],
)
def test_every_command_keeps_its_games_and_can_start_afresh(rerun, parts, line):
    line += " --workers 1"
    rerun(line, limit=1)
    first = parts[0].key()
    assert "Going on" in rerun(line, limit=0)[2]
    code, _, error = rerun(f"{line} --fresh", limit=1)
    assert (code, parts[0].key()) == (130, first)
    assert "Going on" not in error
    assert "without --fresh" in error


def test_an_agent_is_known_by_its_weights_as_they_were_loaded(tmp_path):
    folder, twin = (shutil.copytree(CHAMPION, tmp_path / name) for name in ("agent", "twin"))
    old, agent = Contender(str(folder)), load_agent(folder)
    next(agent.network.parameters()).data += 1
    save_agent(agent, folder)
    assert old.bound_by(old.doctrine).identity == Contender(str(twin)).identity != Contender(str(folder)).identity


def test_games_are_never_shared_between_ways_of_thinking():
    def key(source, think=None):
        return Games(load_scenario("mirror"), Contender(source, think=think), Contender("random"), np.arange(2)).key()

    folder = str(CHAMPION)
    keys = [key(name, think) for name in ("master", folder) for think in (None, 0.1, 0.2, "10r", "20r")]
    keys += [key(f"{folder}@{level}") for level in ("easy", "champion", "master")]
    assert len(set(keys)) == len(keys)
    assert key("master", "0.10") == key("master", 0.1)
    assert key("champion", 0.1) == key("champion")
    assert key(f"{folder}@instinct", 0.1) == key(folder)


def test_a_node_is_sent_the_thinking_with_the_player():
    master = Contender("master", think="7r")
    job = Games(load_scenario("terror-charge"), master, Contender("random"), np.arange(2))
    assert pickle.loads(pack_player(master)).player.thinking.rollouts == 7
    assert (run_packed(pack_job(job), pack_player(master), None, 30)["score"] == job.run()["score"]).all()


def test_our_digest_covers_deep_data_files_and_is_void_after_an_edit(tmp_path, monkeypatch):
    def digest_at_start():
        monkeypatch.setattr(import_time, "NANOSECONDS", time.time_ns())
        monkeypatch.setattr(sources, "_our_code", sources.cache(uncached))
        return sources.code_digest()

    assert Path(importlib.import_module(Games.__module__).__file__) in sources._our_code()[1]
    assert CHAMPION / "weights.safetensors" in sources._our_code()[1]
    uncached, table = sources._our_code.__wrapped__, tmp_path / "a/b/c/prices.toml"
    table.parent.mkdir(parents=True)
    table.write_bytes(b"points = 1\n")
    monkeypatch.setattr(sources, "_our_folders", lambda: {"engine": tmp_path})
    first = digest_at_start()
    table.write_bytes(b"points = 22\n")
    assert sources.code_digest() is None
    assert digest_at_start() not in (first, None)
    table.write_bytes(b"points = 1\r\n")
    assert digest_at_start() == first
    monkeypatch.setattr(import_time, "NANOSECONDS", 0)  # An edit between the import and the first digest.
    assert uncached()[1][table] != sources.stamp_of(table)


def test_a_folder_that_cannot_be_written_costs_no_result(tmp_path, capsys):
    workers = Workers(1)
    (tmp_path / "file").touch()
    workers.folder = tmp_path / "file/unfinished"
    with workers:
        assert shared_match(workers, load_scenario("mirror"), Contender("random"), Contender("random"), 2, 0).games == 2
    assert "cannot be kept" in capsys.readouterr().err
