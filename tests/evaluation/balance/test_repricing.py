import json
from pathlib import Path

import numpy as np
import pytest

from dreadfield.engine import InputError, load_scenario
from dreadfield.engine.scenario.resolve.army_lists import price_of
from dreadfield.evaluation.balance.originals import Originals
from dreadfield.evaluation.balance.price_list import counts_of, items_of, priced
from dreadfield.evaluation.balance.repricing import repriced

GUARD = """\
# The guard.
faction = "Guard"
include = ["../common/core.toml"]
units_from = "guard.csv"

[profiles."Mk. II Squad"]   # the core
based_on = "trooper"
models   = [5, 10]
points   = 10   # each
members  = [{ name = "sergeant", points = 15, melee_weapon = "sword" }, { name = "drummer" }]
options.flamer = { models = 1, weapon = "flamer", points = 5 }
options.plate = { armour = 5 }

# They inherit everything.
[profiles.elite]
based_on = "Mk. II Squad"
leadership = 9
"""
CULT = """\
faction = "Cult"
include = ["../common/core.toml"]

[profiles]
witch = { based_on = "psychic", in_army = 1 }
twin = { based_on = "militia", points = 9 }
"""
CORE = '[profiles.militia]\nbased_on = "conscript"\nmodels = [5, 12]\npoints = 7\n'
SHEET = '\ufeffMy guard;;\r\nName;Models;Notes;Points\r\nLife guard;="4-8";"a;\r\n""b""";16\r\nCadet;4-8\r\n'
POOLS = """\
[profiles]
knight = { based_on = "veteran", points = 17 }  # mounted
page = { based_on = "knight", leadership = 6 }

[armies]
points = 300
units = [2, 5]
pool = [
    { profile = "knight", models = [4, 8], side = "red" },
    { profile = "page", models = [4, 8], side = "blue" },
    { profile = "trooper", models = [5, 12] },  # plain
    { profile = "trooper", models = [5, 12], weapon = "machine-gun", points = 11 },
]
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.fixture
def factions(tmp_path):
    files = {"a/guard.toml": GUARD, "a/guard.csv": SHEET, "b/cult.toml": CULT.replace("\n", "\r\n")}
    write(tmp_path, files | {"common/core.toml": CORE})
    return Originals([str(tmp_path / "a/guard.toml"), str(tmp_path / "b/cult.toml")], 400, None)


def reprice(originals, folder, changes):
    """The new texts, having checked that every loadout then costs what it did in the games."""
    items = items_of(originals.scenario)
    names = [f"{item.army}.{item.name}".lstrip(".") for item in items]
    assert changes is None or changes.keys() <= set(names)
    prices = np.array(
        [i.listed + 0.5 + n if changes is None else changes.get(names[n], i.listed) for n, i in enumerate(items)]
    )
    write(folder, files := repriced(originals, items, prices))
    loaded, played = load_scenario(folder / originals.root), priced(originals.scenario, items, prices)
    each_model, each_unit = counts_of(played, items)
    charged = (8 * each_model + each_unit) @ prices
    assert {e.key: e.points(8) for e in loaded.entries} == {e.key: e.points(8) for e in played.entries}
    assert [entry.points(8) for entry in played.entries] == pytest.approx(charged)
    return {name: content.decode() for name, content in files.items()}


def test_only_the_prices_change_in_the_text(factions, tmp_path):
    changes = {"guard.mk.-ii-squad with flamer": 7.5, "guard.elite with flamer": 7.5, "guard.life-guard": 17.5}
    texts = reprice(factions, tmp_path / "out", changes | {"guard.cadet": 8, "cult.twin": 7})
    assert texts["guard.toml"] == GUARD.replace("../common/", "").replace("points = 5 }", "points = 7.5 }")
    assert texts["guard.csv"] == SHEET.replace(";16", ";17,5").replace("Cadet;4-8", "Cadet;4-8;;8")
    assert texts["cult.toml"] == CULT.replace("../common/", "").replace("= 9", "= 7").replace("\n", "\r\n")
    assert texts["core.toml"] == CORE


def test_a_price_that_was_inherited_stays_when_its_base_changes(factions, tmp_path):
    texts = reprice(factions, tmp_path / "out", {"guard.mk.-ii-squad": 12})
    assert "points   = 12   # each" in texts["guard.toml"]
    assert "leadership = 9\npoints = 10\n" in texts["guard.toml"]


def test_every_price_can_change_at_once_and_a_shared_file_is_left_alone(factions, tmp_path):
    texts = reprice(factions, tmp_path / "out", None)
    assert texts["core.toml"] == CORE
    assert [line for line in GUARD.splitlines() if line.startswith("#") and line not in texts["guard.toml"]] == []


def test_a_sheet_with_no_column_of_points_is_left_alone(tmp_path):
    sheet = "Name,Models\nCadet,4-8\n"
    write(tmp_path, {"a.toml": 'faction = "A"\nunits_from = "prices.csv"\n', "prices.csv": sheet})
    originals = Originals([str(tmp_path / "a.toml"), "star-cult"], 400, None)
    texts = reprice(originals, tmp_path / "out", {"a.cadet": 11, "star-cult.spawn": 23})
    assert texts["prices-2.csv"] == sheet
    assert "[profiles.cadet]\npoints = 11" in texts["a.toml"]


def test_a_pool_is_priced_by_loadout_in_its_profile_if_that_is_its_own(tmp_path):
    write(tmp_path, {"pools.toml": POOLS})
    changes = {"red.knight": 19, "trooper": 9, "trooper with machine-gun at 11 points": 20}
    text = reprice(Originals([str(tmp_path / "pools.toml")], None, None), tmp_path / "out", changes)["pools.toml"]
    wanted = POOLS.replace("17 }", "19 }").replace("= 11", "= 20").replace("= 6 }", "= 6, points = 17 }")
    assert text.replace(" ", "") == wanted.replace("[5, 12] }", "[5, 12], points = 9 }").replace(" ", "")


def test_the_members_and_options_of_a_pool_have_prices_too(factions, tmp_path):
    entries = ["", ', take = ["flamer"]', ', take = ["flamer"], options.flamer.ballistic_skill = 40']
    pool = ", ".join(f'{{ profile = "guard.elite"{entry} }}' for entry in entries)
    write(tmp_path, {"pool.toml": f'include = ["a/guard.toml"]\n[armies]\npoints = 500\npool = [{pool}]\n'})
    originals = Originals([str(tmp_path / "pool.toml")], None, None)
    assert {(item.kind, item.listed) for item in items_of(originals.scenario)} == {
        ("unit", 10),
        ("member", 15),
        ("option", 5),
    }
    reprice(originals, tmp_path / "out", None)


def test_a_resolved_scenario_in_json_is_repriced(factions, tmp_path):
    write(tmp_path, {"stored.json": json.dumps(factions.scenario.resolved())})
    assert list(reprice(Originals([str(tmp_path / "stored.json")], None, None), tmp_path / "out", None)) == [
        "stored.json"
    ]


def test_twins_are_known_across_factions_and_a_psychic_pays_for_its_level(factions):
    items = {f"{item.army}.{item.name}": item for item in items_of(factions.scenario)}
    assert items["cult.twin"].likeness == items["guard.militia"].likeness
    assert items["guard.elite"].likeness != items["guard.mk.-ii-squad"].likeness
    witch = next(entry for entry in factions.scenario.entries if entry.key == "cult.witch")
    assert items["cult.witch"].listed + items["cult.witch"].extra == price_of(witch, 1)


def test_a_unit_that_an_enemy_hates_by_name_is_no_twin():
    pool = [{"profile": name, "models": [4, 12]} for name in "abc"]
    profiles = {"a": {}, "b": {}, "c": {"hates": ["a"]}}
    first, second, _ = items_of(load_scenario({"profiles": profiles, "armies": {"points": 400, "pool": pool}}))
    assert first.likeness != second.likeness


def test_no_folder_is_used_in_which_an_original_would_be_replaced(factions, tmp_path):
    assert factions.safe_folder(tmp_path) == tmp_path
    assert factions.safe_folder(tmp_path / "common") == tmp_path / "common/repriced"
    assert factions.safe_folder(tmp_path / "b/../a") == tmp_path / "b/../a/repriced"


@pytest.mark.parametrize(
    ("sources", "table", "cause"),
    [
        (["star-cult"], None, "name a second"),
        (["star-cult", "skirmish"], None, "skirmish is no faction"),
        (["star-cult", "nowhere.toml"], None, "no faction or file"),
        (["star-cult", "Star Cult"], None, "named twice"),
        (["skirmish"], "raid", "has its own"),
        (["star-cult", "barrow-host"], "tank-duel", "--points"),
    ],
)
def test_what_cannot_be_balanced_is_refused(sources, table, cause):
    with pytest.raises(InputError, match=cause):
        Originals(sources, None, table)


def test_a_built_in_scenario_is_copied_with_its_factions():
    originals = Originals(["factions"], 600, None)
    assert len(originals.copies) == 5
    assert '"star-cult.toml"' in (text := originals.copies[originals.root].text)
    assert "points = 600" in text
    assert Path(originals.root).stem == "factions"
