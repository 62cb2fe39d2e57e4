import numpy as np
import pytest

from dreadfield.engine import load_scenario
from dreadfield.evaluation.breakdown.rosters import Rosters
from dreadfield.evaluation.pricing.loadouts import loadouts_of
from dreadfield.evaluation.pricing.market import Market
from dreadfield.evaluation.running.contenders import Contender

GUARD = """
faction = "Guard"
[profiles.squad]
based_on = "trooper"
models = [5, 10]
members = [{ name = "sergeant", points = 15, leadership = 8 }]
options.flamer = { models = 2, weapon = "flamer", points = 5 }
options.plate = { armour = 5, points = 0 }
"""


def pool(*entries, **armies):
    squads = [{"profile": "trooper", "models": [4, 12]} | entry for entry in entries]
    return load_scenario({"turns": 1, "armies": {"points": 200, "units": [2, 3], "pool": squads} | armies})


def amounts(market, version):
    holder = Contender("holder")
    return market.amounts(version, Rosters(version, holder, holder, np.arange(8), False).run())


def test_loadouts_are_named_by_what_sets_them_apart():
    scenario = pool(
        {},
        {"models": [5, 6], "weapon": "rifle"},
        {"special_weapon": "flamer"},
        {"weapon": "machine-gun", "points": 14},
        {"traits": ["frenzy"], "armour": 5},
        {"profile": "veteran", "toughness": 9},
    )
    assert [loadout.name for loadout in loadouts_of(scenario)] == [
        "trooper",
        "trooper",
        "trooper with flamer",
        "trooper with machine-gun at 14 points",
        "trooper with armour 5 and frenzy",
        "veteran",
    ]


def test_each_army_is_one_that_a_side_could_field_and_takes_both_seats():
    market = Market(pool({"side": "red"}, {"profile": "conscript", "side": "blue"}, mirrored=False))
    fielded = np.concatenate([amounts(market, version) for version in market.versions()]) > 0
    assert (fielded.sum(axis=2) == 1).all()
    assert fielded[:, 0, 0].mean() == pytest.approx(0.5, abs=0.15)


def test_a_factions_profiles_and_options_are_priced_apart(tmp_path):
    (tmp_path / "guard.toml").write_text(GUARD)
    (tmp_path / "game.toml").write_text('turns = 1\n[armies]\npoints = 250\nred = "guard.toml"\nblue = "guard.toml"\n')
    market = Market(load_scenario(tmp_path / "game.toml"))
    assert {item.name: item.points for item in market.items} == {
        "squad": 10,
        "squad with flamer": 5,
        "squad with plate": 0,
    }
    dearer = market.priced({"squad with flamer": 7})
    assert dearer.file.profiles["guard.squad"].options["flamer"].points == 7
    spent = amounts(market, market.scenario) @ [item.cost / item.scale for item in market.items]
    assert 0.85 < spent.min() <= spent.max() < 1.05
