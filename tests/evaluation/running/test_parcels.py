"""What a cluster's node makes of the players that it is sent."""

import pickle
import re
import shutil

import numpy as np
import pytest

from dreadfield.agents.guard import PlayerError
from dreadfield.engine import InputError, load_scenario
from dreadfield.evaluation.running import parcels
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Census
from dreadfield.evaluation.running.sources import USERS_FILES

LOCKED = """
import threading, helper

lock = threading.Lock()

def player(battle):
    with lock:
        return battle.legal_actions()[helper.PICK]
"""


def packed(source):
    job = Census(load_scenario("terror-charge"), Contender(source), Contender("random"), np.arange(2))
    return job, (parcels.pack_job(job), parcels.pack_player(job.first), parcels.pack_player(job.second), 30)


def test_an_agent_plays_where_its_folder_is_missing(tmp_path, request):
    job, parcel = packed(str(shutil.copytree(request.config.rootpath / "tests/samples/agent-1", tmp_path / "agent")))
    shutil.rmtree(tmp_path / "agent")
    assert np.array_equal(parcels.run_packed(*parcel)["taken"], job.run()["taken"])


def test_a_failure_comes_back_with_its_position(write_module):
    write_module("faulty", "def player(battle):\n    return 1 / 0\n")
    error = pickle.loads(pickle.dumps(parcels.run_packed(*packed("faulty:player")[1])))
    assert isinstance(error, PlayerError)
    assert re.search(r"faulty.*line 2, in player", error.frames)
    assert error.failure.position["kind"] == "dreadfield-battle"


@pytest.mark.parametrize("same", [True, False])
def test_a_player_that_cannot_be_pickled_needs_the_same_files_there(write_module, monkeypatch, same):
    monkeypatch.setattr(USERS_FILES, "stamps", {})  # Earlier tests have had helpers of their own.
    write_module("helper", "PICK = 0")
    write_module("locked", LOCKED)
    job, parcel = packed("locked:player")
    write_module("helper", f"PICK = {0 if same else -1}")
    monkeypatch.setattr(USERS_FILES, "stamps", {})
    monkeypatch.setattr(USERS_FILES, "_note_modules", lambda: None)  # A node has none of the tests' modules.
    parcels._unpack_player.cache_clear()
    outcome = parcels.run_packed(*parcel)
    if same:
        assert np.array_equal(outcome["taken"], job.run()["taken"])
    else:
        assert isinstance(outcome, InputError)
        assert "helper.py differs" in str(outcome)
