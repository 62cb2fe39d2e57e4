"""A user's player that fails: one message, with its own frames, the seed and the position."""

import pickle
import re
import threading

import numpy as np
import pytest

from dreadfield.agents import Player, load_player
from dreadfield.agents.guard import MOVE_SECONDS, PlayerError, watched
from dreadfield.engine import Battle, InputError
from dreadfield.evaluation.matches import seeds_for

BOT = """
import sys, threading

released = threading.Event()

def think(battle):
    {body}

def policy(battle):
    return think(battle)
"""


@pytest.mark.parametrize("command", ["match {} random --games 2", "study {} --games 2"])
@pytest.mark.parametrize(
    ("body", "cause", "frame"),
    [
        ("return 1 / 0", "raised ZeroDivisionError: division by zero", "line 7, in think"),
        ("raise EOFError", "raised EOFError", "line 7, in think"),
        ("sys.exit(0)", "called exit(0)", "line 7, in think"),
        ("released.wait()", "has not moved in 0.2 seconds", "line 7, in think"),
        ("return 10**30", f"chose action {10**30}, which is not legal", "line 9, in policy"),
        ("return 'hold'", "returned 'hold'", "line 9, in policy"),
    ],
)
def test_a_failing_bot_gets_one_message(run, write_module, monkeypatch, command, body, cause, frame):
    monkeypatch.setenv(MOVE_SECONDS, "0.2" if "wait" in body else "")
    monkeypatch.setattr("dreadfield.evaluation.running.workers._SECONDS_TO_FINISH", 0)
    write_module("faulty", BOT.format(body=body))
    code, out, error = run(command.format("faulty:policy") + " --scenario mirror")
    __import__("faulty").released.set()
    message, *frames = error[error.index("dreadfield: ") :].splitlines()
    assert (code, out) == (2, "")
    assert f"faulty:policy {cause}" in message
    assert f"battle seed {seeds_for(2, 0)[0]}" in message
    assert frame in "".join(frames)
    assert all("faulty.py" in line for line in frames if line.startswith("  File"))
    position = Battle.load(re.search("saved in (.*)", message)[1])
    assert f"as {position.to_move} in turn {position.turn}" in message


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def policy(:\n", "SyntaxError"),
        ("import sys\nsys.exit('no model')\n", "exit('no model')"),
        ("policy = int('x')\n", "faulty.py:1"),
        ("class policy:\n    def __init__(self):\n        open('no-model.zip')\n", "faulty.py:3"),
    ],
)
def test_a_bot_that_cannot_be_loaded_says_where(run, write_module, source, cause):
    write_module("faulty", source)
    code, _, error = run("match faulty:policy random")
    assert code == 2
    assert cause in error


def test_a_program_still_catches_its_own_exception_and_is_told_the_seed():
    def opponent(battle):
        raise KeyError("mine")

    with pytest.raises(KeyError) as caught:
        load_player(opponent).choose(Battle(seed=5))
    assert "battle seed 5" in caught.value.__notes__[0]


def test_a_users_own_subclass_is_guarded_too():
    class Huge(Player):
        def decide(self, scenario, games, numbers):
            return [10**30 for _ in numbers]

    with pytest.raises(PlayerError, match=r"huge raised OverflowError.*battle seed 5") as caught:
        watched(lambda: Huge("huge").choose(Battle(seed=5)))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_hang_is_not_held_against_the_next_player():
    released, battle = threading.Event(), Battle(seed=5)
    with pytest.raises(PlayerError, match="has not moved"):
        watched(lambda: load_player(lambda _: released.wait()).choose(battle), 0.1)
    patient = load_player(lambda seen: released.wait(0.25) or seen.legal_actions()[0])
    assert watched(lambda: patient.choose(battle), np.inf) == battle.legal_actions()[0]
    released.set()


def test_a_wrong_limit_says_why(monkeypatch):
    monkeypatch.setenv(MOVE_SECONDS, "soon")
    with pytest.raises(InputError, match="number of seconds"):
        watched(list)
