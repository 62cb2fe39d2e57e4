"""The same results on any number of workers, and after an interruption."""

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
    min(tmp_path.iterdir()).write_bytes(b"cut off")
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
