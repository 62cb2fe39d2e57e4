import numpy as np
import pytest

from dreadfield.engine import load_scenario
from dreadfield.evaluation.balance.trials import BLUE, Battles
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.parcels import pack_job, run_packed

POOL = [
    {"profile": "trooper", "models": [3, 9]},
    {"profile": "conscript", "models": [3, 12]},
    {"profile": "zealot", "models": [3, 9], "side": "red"},
]


class AsOnACluster:
    def start(self, job):
        return lambda: run_packed(pack_job(job), None, None, 60)


def battles_of(**armies):
    return Battles(AsOnACluster(), load_scenario({"turns": 1, "armies": armies}), Contender("holder"), 0)


def listed(battles):
    return np.array([item.listed for item in battles.items])


def test_a_side_that_builds_its_list_takes_what_it_thinks_best_within_its_points():
    battles = battles_of(points=200, units=[2, 4], pool=POOL)
    sample = battles.play_on(battles.new_seeds(40), listed(battles), 0, np.array([1.0, 2, 1]), BLUE)()
    red, blue = sample.amounts[:, :, 1].mean(axis=0)
    assert blue == pytest.approx(0.7, abs=0.03)  # The most conscripts that troopers can bring to exactly 200.
    assert red < 0.5
    assert sample.amounts.sum(axis=2) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("seating", [0, 1])
def test_an_army_keeps_its_own_units_in_either_seat(seating):
    battles = battles_of(points=200, units=[2, 4], pool=POOL)
    sample = battles.play(listed(battles), 20, seating)()
    assert sample.amounts[:, seating, 2].any()
    assert set(sample.armies[sample.amounts[:, :, 2] > 0]) == {battles.armies.index("red")}


def test_each_game_knows_its_factions_and_no_seed_is_used_twice():
    factions = ["star-cult", "barrow-host", "howling-horde"]
    battles = battles_of(points=500, red=factions, blue=factions)
    sample = battles.play(listed(battles), 30, 1)()
    games, sides, items = np.nonzero(sample.amounts)
    assert [factions[army] for army in sample.armies[games, sides]] == [battles.items[item].army for item in items]
    assert len(sample.matchups()) == 3
    assert len({*battles.new_seeds(5), *battles.new_seeds(5)}) == 10
    assert not battles.fits(listed(battles) * 9)
