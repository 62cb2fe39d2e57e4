"""The same results on any number of workers, after an interruption, and on a cluster that loses a worker."""

import os

import numpy as np
import pytest

from dreadfield.agents import load_player
from dreadfield.engine import load_scenario
from dreadfield.evaluation.matches import match, shared_match
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.tournament import tournament

SCENARIO = load_scenario("psychic-duel")

FRAGILE = """
import os, pathlib

def player(battle):
    doom = pathlib.Path(__file__).with_name("doom")
    if battle.turn == 2 and doom.exists():
        doom.unlink(missing_ok=True)
        os.kill(os.getpid(), 9)
    return battle.legal_actions()[-1]
"""


def played(workers, folder, players=("tactician", "random", "noisy-tactician"), games=260):
    workers.folder = folder
    with workers:
        return tournament(workers, {"duel": SCENARIO}, players, games, 3)


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return played(Workers(1, quiet=True), tmp_path_factory.mktemp("alone"))


def test_the_number_of_workers_changes_nothing(alone, tmp_path):
    assert played(Workers(3, quiet=True), tmp_path) == alone
    assert not list(tmp_path.iterdir())


def test_a_shared_match_plays_the_games_of_a_plain_one():
    with Workers(2, quiet=True) as workers:
        shared = shared_match(workers, SCENARIO, Contender("rusher"), Contender("random"), 300, 5)
    assert shared == match(SCENARIO, load_player("rusher"), load_player("random"), 300, 5)


def test_finished_work_is_kept_when_interrupted(alone, tmp_path, monkeypatch):
    run, runs = Games.run, []

    def tiring(job):
        if len(runs) == limit:
            raise KeyboardInterrupt
        runs.append(job.key())
        return run(job)

    monkeypatch.setattr(Games, "run", tiring)
    limit = 4
    with pytest.raises(KeyboardInterrupt):
        played(Workers(1, quiet=True), tmp_path)
    (tmp_path / f"{runs[0]}.npz").write_bytes(b"cut off")
    limit = None
    assert played(Workers(1, quiet=True), tmp_path) == alone
    assert len(runs) == len(set(runs)) + 1 == 10


def test_kept_work_is_not_taken_for_that_of_other_rules_or_seeds():
    players, seeds = (Contender("tactician"), Contender("random")), np.arange(4)
    jobs = [
        Games(SCENARIO, *players, seeds),
        Games(SCENARIO.changed({"psi_success": 9}), *players, seeds),
        Games(SCENARIO, *players[::-1], seeds),
        Games(SCENARIO, *players, seeds + 1),
    ]
    assert len({job.key() for job in jobs}) == 4


def test_a_ray_cluster_gives_the_same_results_though_a_worker_is_killed(alone, tmp_path, monkeypatch):
    (tmp_path / "fragile.py").write_text(FRAGILE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Keeps Ray on loopback.
    from ray.cluster_utils import Cluster

    players = ("fragile:player", "random")
    expected = played(Workers(1, quiet=True), tmp_path / "kept", players, 8)
    head = {"num_cpus": 2, "node_ip_address": "127.0.0.1", "include_dashboard": False}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    try:
        assert cluster.address.startswith("127.0.0.1:")
        assert played(Workers(ray=cluster.address, quiet=True), tmp_path / "kept") == alone
        (tmp_path / "doom").touch()
        assert played(Workers(ray=cluster.address, quiet=True), tmp_path / "kept", players, 8) == expected
        assert not (tmp_path / "doom").exists()
    finally:
        cluster.shutdown()
