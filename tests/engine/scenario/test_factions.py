"""Factions, their names, members and options, and the files that include one another."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from dreadfield.engine import Battle, InputError, Scenario, load_scenario
from dreadfield.engine.jit.records import bytes_of

MANUAL = (Path(__file__).parents[3] / "docs" / "factions.md").read_text("utf-8")
WATCH = """faction = "Town Watch"
weapons.rifle.damage = "2D6+1"
traits.keen.modifiers.move = 1

[profiles.patrol]
based_on = "trooper"
models = [6, 10]
in_army = [1, 4]
traits = ["keen"]
members = [{ name = "sergeant", points = 15, leadership = 8, armour = 4 }]
options.flamer = { models = 2, weapon = "flamer", points = 5, group = "special" }
options.launcher = { models = 1, weapon = "launcher", points = 12, group = "special" }
options.mail = { armour = 5, weapon = "carbine", points = 2.5 }

[profiles.tank]
based_on = "leman-russ"
in_army = 0
options.bolter = { models = 1, hull_weapon = "heavy-bolter", points = -5 }
"""
ORKS = """faction = "Orks"
weapons.rifle.range = 18
profiles.boy = { based_on = "trooper", models = [5, 20], hates = ["elf"] }
"""
FILES = {"watch_toml": WATCH, "orks_toml": ORKS}
DRAWN = '[armies]\npoints = 300\nred = "watch.toml"\nblue = "orks.toml"\n'
FIXED = 'include = ["watch.toml", "orks.toml"]\n[[blue]]\nprofile = "boy"\n[[red]]\n'


def kinds_of(scenario):
    return [
        (kind.name, kind.models, kind.profile.points, kind.profile.armour, kind.profile.weapon)
        for kind in scenario.entries[0].kinds
    ]


def test_each_faction_s_rifle_arms_what_it_inherits_and_nobody_else(load):
    scenario = load(FIXED + 'profile = "patrol"\n[[red]]\nprofile = "trooper"', **FILES)
    rifles = [scenario.file.weapons[profile.weapon] for profile in scenario.profiles.values()]
    assert [(gun.range, gun.dice, gun.sides, gun.bonus) for gun in rifles] == [
        (24, 2, 6, 1),
        (24, 1, 10, 3),
        (18, 1, 10, 3),
    ]
    assert [unit.name for unit in Battle(scenario, 1).units] == [
        "Red patrol squad",
        "Red trooper squad",
        "Blue boy squad",
    ]


def test_options_reach_whom_they_say_and_all_who_take_one_pay(load):
    scenario = load(FIXED + 'profile = "Town Watch.patrol"\nmodels = 8\ntake = ["Mail", "flamer"]', **FILES)
    assert kinds_of(scenario) == [
        ("", 0, 12.5, 5, "carbine"),
        ("flamer", 2, 17.5, 5, "flamer"),
        ("sergeant", 1, 17.5, 5, "carbine"),
    ]
    assert scenario.entries[0].points(8) == 5 * 12.5 + 3 * 17.5


def test_an_option_for_a_unit_s_only_model_leaves_one_kind(load):
    (kind,) = load(FIXED + 'profile = "tank"\ntake = ["bolter"]', **FILES).entries[0].kinds
    assert (kind.models, kind.profile.points, kind.profile.hull_weapon) == (0, 410, "heavy-bolter")


def test_a_member_may_be_based_on_a_profile(load):
    unit = 'profile = "patrol"\nmembers = [{ name = "old hand", based_on = "veteran", move = 5 }]'
    veteran = load(FIXED + unit, **FILES).entries[0].kinds[1].profile
    assert (veteran.points, veteran.move, veteran.weapon, veteran.special_weapon) == (19, 5, "carbine", "none")
    assert veteran.traits == ["town-watch.keen", "stubborn"]


def test_hatred_follows_based_on_even_once_resolved(load):
    scenario = load(FIXED.replace('"boy"', '"tank-hunter"') + 'profile = "patrol"\n[[red]]\nprofile = "tank"', **FILES)
    for each in (scenario, Scenario(scenario.resolved())):
        assert Battle(each, 1).state.units[2].hates == 0b10


def test_a_file_s_own_trait_hides_a_newer_built_in_one(load):
    scenario = load("traits.flying.modifiers.move = 2\n" + FIXED + 'profile = "trooper"\ntraits = ["flying"]', **FILES)
    assert scenario.trait_numbers["flying"] != load_scenario("raid").trait_numbers["flying"]


def test_a_scenario_changes_a_faction_s_definition_by_its_full_name(load):
    scenario = load(DRAWN + '[profiles."town-watch.patrol"]\npoints = 9\ntraits = ["fear"]', **FILES)
    patrol = scenario.file.profiles["town-watch.patrol"]
    assert (patrol.points, patrol.traits, patrol.in_army) == (9, ["town-watch.keen", "fear"], (1, 4))


def test_a_library_is_found_from_the_file_that_names_it_and_becomes_each_includer_s_own(load):
    orks = 'include = "../lib/guns.toml"\n' + ORKS.replace("range = 18", "bonus = 5")
    scenario = load(
        'include = ["lib\\\\guns.toml"]\n' + DRAWN.replace("orks", "lists/orks"),
        watch_toml=WATCH,
        lists__orks_toml=orks,
        lib__guns_toml="weapons.rifle.range = 7\nweapons.spare.range = 1",
    )
    guns = {name: (gun.range, gun.bonus) for name, gun in scenario.file.weapons.items() if "rifle" in name}
    assert guns == {"rifle": (7, 3), "town-watch.rifle": (7, 1), "orks.rifle": (7, 5)}


def test_a_resolved_scenario_needs_no_file_and_may_name_none(load, tmp_path, monkeypatch):
    scenario = load(DRAWN, **FILES)
    text = json.dumps(scenario.resolved())
    assert ".toml" not in text
    again = Scenario(json.loads(text))
    assert (bytes(bytes_of(again.plan)), again.resolved()) == (bytes(bytes_of(scenario.plan)), scenario.resolved())
    monkeypatch.chdir(tmp_path)
    for document in (tomllib.loads(DRAWN), {"include": ["watch.toml"]}, {"units_from": "list.csv"}):
        with pytest.raises(InputError, match="a stored or requested scenario may name no file"):
            Scenario(document)
    assert load_scenario(tomllib.loads(DRAWN)).resolved() == scenario.resolved()


def test_a_saved_battle_of_factions_opens_without_them(load, tmp_path):
    battle = Battle(load(DRAWN, **FILES), 3)
    battle.save(tmp_path / "battle.json")
    (tmp_path / "watch.toml").unlink()
    assert Battle.load(tmp_path / "battle.json").view("red") == battle.view("red")


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({"patrol.points": 9.5}, "in_army = [1, 4]", "in_army = [1, 4]\npoints = 9.5"),
        ({"profiles.Town Watch.patrol.in_army": 3}, "in_army = [1, 4]", "in_army = 3"),
        ({"patrol.options.flamer.points": 7}, "points = 5,", "points = 7,"),
        ({"patrol.members.sergeant.points": 20}, "points = 15", "points = 20"),
        ({"patrol.members[1].stat_line.sv": "3+"}, "armour = 4", "armour = 6"),
        (
            {"patrol.stat_line": {"T": 4, "Ld": 9}},
            "in_army = [1, 4]",
            "in_army = [1, 4]\ntoughness = 8\nleadership = 9",
        ),
        ({"town-watch.rifle.damage": "d3"}, "2D6+1", "D3"),
        ({"keen.modifiers.move": 2}, "move = 1", "move = 2"),
    ],
)
def test_a_change_to_a_faction_is_the_same_as_an_edit(load, changes, old, new):
    changed = load(DRAWN, **FILES).changed(changes)
    assert changed.resolved() == load(DRAWN, watch_toml=WATCH.replace(old, new)).resolved()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rifle.range": 1}, "write 'town-watch.rifle' or 'orks.rifle'"),
        ({"patrol.options.flamr.points": 1}, "there is no option 'flamr'; did you mean 'flamer'?"),
        ({"orks.boys.points": 1}, "did you mean 'orks.boy'?"),
        ({"armies.blue": "orcs"}, "did you mean 'orks'?"),
    ],
)
def test_a_wrong_change_to_a_faction_is_refused(load, changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(DRAWN, **FILES).changed(changes)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "mine",
            '"orks.toml"',
            '"ork.toml"',
            r"include\[2\]: there is no file .*; did you mean 'orks.toml'\? \(line 1\)",
        ),
        (
            "orks",
            "faction",
            'include = "mine.toml"\nfaction',
            r"mine.toml -> orks.toml -> mine.toml is a circle.*line 1",
        ),
        ("orks", '"Orks"', '"town watch"', "faction: another file's faction is called 'town watch' too; rename one"),
        ("orks", "faction", "factoin", "did you mean 'faction'"),
        ("orks", "faction", "turns = 3\nfaction", "unknown key 'turns'; it belongs in the scenario"),
        ("orks", "= 18", "= 18 in", r"not valid TOML.*: weapons.rifle.range = 18 in"),
        ("orks", "hates", "traits = ['keen'], hates", "profiles.boy.traits: there is no trait 'keen'.*line 3"),
        ("watch", '"flamer", p', '"flamr", p', r"profiles.patrol.options.flamer.weapon: .*'flamer'\? \(line 11\)"),
        ("watch", '"launcher", p', '"axe", p', r"options.launcher.weapon: 'axe' cannot be fired.*\(line 12\)"),
        ("watch", "armour = 4 }", "models = 7 }", "profiles.patrol.members: there are 7, and the unit may have only 6"),
        ("watch", "armour = 4 }", "without = ['fear'] }", r"members\[1\].without: it has no trait 'fear'"),
        ("watch", "armour = 4 }", "in_army = 1 }", r"members\[1\]: unknown key 'in_army'"),
        ("watch", "models = 2,", "models = 10,", "options.flamer: its members and options need 11 models"),
        ("watch", "members = [", "members = [" + "{ name = 'x' }," * 5, "7 kinds of model, and the limit is 6"),
        ("watch", "points = 2.5", "points = -11", "options.mail.points: a model would cost -1"),
        ("watch", '"2D6+1"', '"2D8"', "weapons.rifle.damage: expected a number, or D3s, D6s or D10s.*line 2"),
        ("watch", '"2D6+1"', '"2D6"\nweapons.rifle.dice = 3', "dice is also given by damage.*line 3"),
        ("watch", "armour = 5", "ward = '7+'", 'ward: expected a roll of a D6 from "2\\+" to "6\\+"'),
        ("watch", "armour = 5", "stat_line.BS = '3+'", "stat_line.BS: '3\\+' is a roll; give the classic"),
        ("watch", "armour = 5", "powers = ['fog']", "options.mail.powers: only a psychic has them"),
        (
            "watch",
            "modifiers.move = 1",
            "on = 'charge'\ntraits.keen.grants = ['fear']",
            "traits.keen.on: nothing happens",
        ),
        ("watch", "modifiers.move = 1", "effect.heal = 1", "traits.keen.effect: it needs a moment"),
        ("mine", '"patrol"', '"patrol"\ntake = ["flamer", "launcher"]', r"red\[1\].take: .*group 'special'.*line 6"),
        ("mine", '"patrol"', '"patrol"\ntake = ["male"]', "its profile has no option 'male'; did you mean 'mail'"),
        ("mine", '"patrol"', '"patrol"\nmodels = 2\ntake = ["flamer"]', r"red\[1\].take: .* need 3 models"),
        ("mine", '"patrol"', '"trooper"\nweapon = "rifle"', "write 'town-watch.rifle' or 'orks.rifle'"),
        ("mine", "include", 'faction = "X"\ninclude', "this is a faction; play it from a scenario"),
    ],
    ids=lambda part: part[:20],
)
def test_a_mistake_names_its_file_its_line_and_the_cure(load, file, old, new, message):
    files = {"mine_toml": FIXED + 'profile = "patrol"', **FILES}
    assert old in files[f"{file}_toml"]
    files[f"{file}_toml"] = files[f"{file}_toml"].replace(old, new, 1)
    with pytest.raises(InputError, match=rf"^\S*{file}\.toml: .*{message}"):
        load("", **files)


def test_a_faction_may_hate_a_foe_that_is_absent_but_a_misspelt_one_is_warned_of(load):
    assert load(DRAWN, **FILES).warnings == ()
    (warning,) = load(DRAWN, orks_toml=ORKS.replace("elf", "patrols")).warnings
    assert warning.endswith(
        "orks.toml: profiles.boy.hates: nothing in this scenario is called 'patrols'; did you mean 'patrol'? (line 3)"
    )


def test_the_manual_s_files_load_without_a_warning(load, tmp_path):
    files = {name: text for text, name in re.findall(r"```toml\n(# (\w+)\.toml\n.*?)```", MANUAL, re.S)}
    sheet = re.search(r"```csv\n(.*?)```", MANUAL, re.S)[1]
    for name in ("scenario", "fixed"):
        scenario = load(files[name], watch_toml='units_from = "list.csv"\n' + files["watch"], list_csv=sheet)
        assert (scenario.warnings, scenario.file.profiles["city-watch.militia"].armour) == ((), 0)
