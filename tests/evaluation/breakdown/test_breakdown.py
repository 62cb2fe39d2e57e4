import csv

import numpy as np
import pytest

from dreadfield.engine import load_scenario
from dreadfield.evaluation.breakdown.chronicles import Chronicle
from dreadfield.evaluation.breakdown.performance import save_performance, unit_performers, weapon_performers
from dreadfield.evaluation.breakdown.shape import final_leads, luck_and_initiative, shape_of
from dreadfield.evaluation.output.replays import NEVER_MOVE
from dreadfield.evaluation.running.arena import FREE
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games
from dreadfield.evaluation.running.workers import Workers

SEEDS = np.arange(40)
STILL = {"profile": "trooper", "move": 0}


def chronicle(scenario, doctrine=FREE):
    bot = Contender("tactician", doctrine)
    return Chronicle(scenario, bot, bot, SEEDS, False).run()


def by_name(rows, key):
    return {row[key]: {figure: each["mean"] for figure, each in row.items() if isinstance(each, dict)} for row in rows}


@pytest.fixture(scope="module")
def gallery():
    """Red's gunners shoot at unarmed targets, while its porters sit on the objective."""
    gunners = STILL | {
        "name": "Gunners",
        "models": 4,
        "weapon": "pistol",
        "special_weapon": "machine-gun",
        "at": [10, 4],
    }
    porters = STILL | {"name": "=Porters", "models": 2, "weapon": "none", "at": [40, 4]}
    targets = STILL | {"name": "Targets", "models": 8, "weapon": "none", "leadership": 3, "move": 4, "at": [10, 26]}
    keeper = STILL | {"name": "Keeper", "models": 1, "weapon": "none", "at": [230, 30]}
    table = {"turns": 4, "table": [240, 36], "objectives": [{"at": [40, 4]}]}
    scenario = load_scenario(table | {"red": [gunners, porters], "blue": [targets, keeper]})
    return scenario, chronicle(scenario, NEVER_MOVE)


def test_each_unit_and_weapon_is_credited_with_what_it_did(gallery):
    units = by_name(unit_performers(*gallery).summary("unit"), "unit")
    weapons = by_name(weapon_performers(*gallery).summary("weapon"), "weapon")
    gunners, porters, targets = units["Gunners"], units["=Porters"], units["Targets"]
    assert 40 * gunners["destroyed"] == pytest.approx(80 * (1 - targets["survival"]))
    assert gunners["routs_caused"] == targets["routs_suffered"] > 0.2
    assert (porters["destroyed"], porters["survival"], porters["objectives_held"]) == (0, 1, 3)
    assert gunners["objectives_held"] == 0 == weapons["pistol"]["destroyed"]
    assert 0 < 10 * weapons["machine-gun"]["destroyed"] < 40 * gunners["destroyed"]  # The rest fled.


def test_the_sheets_have_a_row_for_each_unit_in_each_game(gallery, tmp_path):
    save_performance(*gallery, SEEDS, tmp_path)
    rows = list(csv.DictReader((tmp_path / "units.csv").read_text("utf-8-sig").splitlines()))
    assert [row["loadout"] for row in rows] == ["Gunners", "'=Porters", "Targets", "Keeper"] * len(SEEDS)
    assert sum(float(row["destroyed"]) for row in rows) == pytest.approx(
        sum(float(row["lost"]) for row in rows), abs=0.5
    )
    assert ",Gunners,machine-gun,1,10.0," in (tmp_path / "weapons.csv").read_text("utf-8")


def test_in_real_battles_nearly_every_loss_is_credited_and_the_leads_end_at_the_score():
    played = chronicle(load_scenario("skirmish"))
    assert 0.8 < played["unit_destroyed"].sum() / played["unit_lost"].sum() <= 1
    assert played["unit_routs_caused"].sum() <= played["unit_routs_suffered"].sum()
    assert final_leads(played) == pytest.approx(played["points"][:, 0] - played["points"][:, 1])


def test_the_shape_of_a_game_whose_end_is_known(gallery):
    scenario, played = gallery
    shape = shape_of(played)
    assert (shape["turns"][1]["leader_wins"]["mean"], shape["wipe_outs"]["mean"], shape["draws"]["mean"]) == (1, 0, 0)
    assert shape["turns"][3]["leader_wins"] is None
    kills = played["unit_lost"].sum()
    assert shape["from_kills"]["mean"] == pytest.approx(
        kills / (kills + 3 * len(SEEDS) * scenario.file.rules.objective_worth)
    )
    assert sum(row["share"] for row in shape["margins"]) == pytest.approx(1)


def test_luck_and_going_first(gallery):
    def measured(scenario):
        with Workers(1, quiet=True) as workers:
            job = Games(scenario, Contender("holder"), Contender("holder"), np.arange(200), False)
            return {key: each["mean"] for key, each in luck_and_initiative(workers, job)().items()}

    def duel(**keys):
        gun = STILL | {"models": 1, "toughness": 1, "armour": 0, "traits": ["unbreakable"]} | keys
        return load_scenario({"turns": 12, "red": [gun | {"at": [10, 10]}], "blue": [gun | {"at": [10, 24]}]})

    assert measured(gallery[0]) == {"luck": 0, "going_first": 0}
    assert measured(duel(ballistic_skill=120))["going_first"] > 0.9
    assert measured(duel(ballistic_skill=0))["luck"] > 0.8
