import json
import pickle
import re
import tomllib
import unicodedata
from pathlib import Path

import pytest

from dreadfield.engine import SCENARIOS, Battle, InputError, load_scenario
from dreadfield.engine.analysis.invariants import Flaw, flaw_in
from dreadfield.engine.deal.deal import deal
from dreadfield.engine.deal.plan import NO_SEED
from dreadfield.engine.jit.records import bytes_of, new
from dreadfield.engine.model.enums import NOBODY, Role
from dreadfield.engine.model.state import State
from dreadfield.engine.scenario import catalogue
from dreadfield.engine.scenario.schema import (
    BUILT_IN_TRAITS,
    Armies,
    PoolTable,
    Profile,
    ScenarioFile,
    Scenery,
    Skills,
    TerrainTable,
    UnitTable,
    WeaponTable,
)

ROOT = Path(__file__).parents[3]
SAMPLE = ROOT / "tests" / "samples" / "scenario-1.toml"
TEXT = SAMPLE.read_text("utf-8")
REFERENCE = (ROOT / "docs" / "scenarios.md").read_text("utf-8")
BLANKS = {"profiles": Profile(), "weapons": WeaponTable()}
PAIR = {"profiles": {"foot": {"models": 5}}, "red": [{"profile": "foot"}], "blue": [{"profile": "foot"}]}


def plan_of(scenario):
    return bytes(bytes_of(scenario.plan))


def armies_of(scenario, seed):
    state = new(State)
    scenario.deal(state, seed)
    return [state.units[state.unit_starts[side] : state.unit_starts[side + 1]] for side in range(2)]


def cost(army):
    return sum(int(unit.points) * int(unit.models) for unit in army)


def test_the_sample_of_format_1_opens():
    battle = Battle(SAMPLE, seed=1)
    assert (battle.scenario.name, battle.state.rules.terror_range) == ("Everything at once", 9)
    assert battle.unit("Captain Zoë").at == battle.unit("Grenadiers").at == (7, 5)


def test_the_example_plays():
    battle = Battle(ROOT / "examples" / "first-scenario.toml", seed=1)
    assert 6 <= battle.unit("Toll guard").models <= 10
    while not battle.over:
        battle.apply(battle.legal_actions()[-1])
    assert flaw_in(battle.state) == Flaw.NONE


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        "\ufeff" + TEXT,
        unicodedata.normalize("NFD", TEXT),
        TEXT.replace('"foot"', '"FOOT"').replace('"frenzy"', '" Frenzy"').replace("in-the-open", "In the open"),
        TEXT.replace("profiles.ogre", "profiles.Ogre").replace('joined = "Grenadiers"', 'joined = "grenadiers "'),
        TEXT.replace("terror_range = 9", "terror_range = 9.0").replace("wounds = 5", "wounds = 5.0"),
        TEXT.replace("format = 1", "format = 1.0").replace("points = 90", 'points = "90"'),
        TEXT.replace("format = 1\n", "").replace(" = ", "\t=\t").rstrip(),
    ],
    ids=["crlf", "bom", "accents", "case-of-values", "case-of-names", "decimals", "quotes", "layout"],
)
def test_a_file_as_people_save_it_gives_the_same_battle(text, tmp_path):
    (tmp_path / "mine.toml").write_bytes(text.encode())
    assert text != TEXT
    assert plan_of(load_scenario(tmp_path / "mine.toml")) == plan_of(load_scenario(SAMPLE))
    assert Battle(tmp_path / "mine.toml", 1).names == Battle(SAMPLE, 1).names


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 3\nweather = 1", "format: 3 is from a later release"),
        ("zone = 7", "zoen = 7", "unknown key 'zoen'; did you mean 'zone'?"),
        ("zone = 7", "fear = false", "unknown key 'fear'; put it under [rules]"),
        ("zone = 7", "zone = 13", "zone: the zones would overlap; the limit is 12"),
        ("turns = [5, 6]", "turns = 51", "turns: 51 is too large; the limit is 50"),
        ("turns = [5, 6]", "turns = [6, 5]", "turns: give the smaller number first: [5, 6]"),
        ("turns = [5, 6]", "turns = [4, 5, 6]", "turns: expected one number, or a range"),
        ("turns = [5, 6]", "turns = [true, 6]", "turns is not a switch"),
        ("turns = [5, 6]", "turns = 5.5", "turns: expected a whole number, not 5.5"),
        ("turns = [5, 6]", f"turns = 0x{'f' * 5000}", "turns: a value too large to print"),
        ("table = [30, 24]", "table = [30]", "table[2]: is missing"),
        ("table = [30, 24]", 'table = "30x24"', "table: expected numbers in square brackets"),
        ("terror_range = 9", "teror_range = 9", "rules: unknown key 'teror_range'; did you mean 'terror_range'?"),
        ("terror_range = 9", "terror_range = nan", "rules.terror_range: expected a finite number"),
        ("terror_range = 9", "terror_range = -1", "rules.terror_range: -1 is too small; the least is 0"),
        ("terror_range = 9", 'terror_range = "7,5"', "rules.terror_range: expected a number such as 7.5"),
        ("terror_range = 9", "terror_range = 7,5", "not valid TOML"),
        ("leadership = 1 }", "leadership = true }", "traits.banner.modifiers.leadership: expected a number"),
        ("leadership = 1 }", "leadrship = 1 }", "did you mean 'leadership'?"),
        ("within = 6\n", "", "traits.banner.within: goes with a reach"),
        ("parries = true", "parries = true, blast = 2", "weapons.sabre.blast: only a gun has that"),
        ("range = 18,", "range = 18, parries = true,", "weapons.musket.parries: a gun cannot parry"),
        ("range = 18,", "range = 18, single = false,", "weapons.musket.single: the gun has no rate of fire"),
        ("spray = true", "spray = true, blast = 1", "weapons.torch.blast: a weapon sprays or blasts"),
        ("models = [6, 8]", "models = 41", "profiles.foot.models: 41 is too large; the limit is 40"),
        ("models = [6, 8]", 'based_on = "firebrand"', "foot -> firebrand -> foot is a circle"),
        ("models = [6, 8]", "hull_armour = [1, 1, 1]", "profiles.foot.hull_armour: only a vehicle has that"),
        ("models = [6, 8]", 'traits = ["tracked"]', "profiles.foot.traits: only a vehicle can be 'tracked'"),
        ("models = [6, 8]", 'traits = "fear"', "profiles.foot.traits: expected a list"),
        ("[profiles.firebrand]", "[profiles.Foot]", "profiles: two names differ only in letter case"),
        ("[profiles.firebrand]", "[profiles.none]", "profiles.none: that name means no profile"),
        ('"musket"\n', '"muskit"\n', "profiles.foot.weapon: there is no weapon 'muskit'; did you mean 'musket'?"),
        ('"musket"\n', '"sabre"\n', "profiles.foot.weapon: 'sabre' cannot be fired"),
        ('"terror", "stupid"', '"terorr"', "profiles.ogre.traits: there is no trait 'terorr'; did you mean 'terror'?"),
        ('"tracked", "enclosed"', '"frenzy"', "profiles.landship.traits: a vehicle cannot have the trait 'frenzy'"),
        ('without = ["banner"]', 'without = ["fear"]', "profiles.witch.without: it has no trait 'fear'"),
        ("psi_level = [1, 3]", "psi_level = 4", "profiles.witch.psi_level: a psychic is of level 1, 2 or 3"),
        ('traits = ["hero"]', 'traits = ["zombie"]', "profiles.witch.psi_level: a zombie cannot be a psychic"),
        ('hates = ["witch"]', 'hates = ["blue"]', "blue[1].hates: no enemy unit, profile or side"),
        ('{ profile = "firebrand" }', '{ profile = "foot", hates = ["Hag"] }', "armies.pool[2].hates: no enemy"),
        ('profile = "ogre"', 'profile = "oger"', "blue[1].profile: there is no profile 'oger'; did you mean 'ogre'?"),
        ('profile = "ogre"\n', "", "blue[1].profile: is missing"),
        ('profile = "ogre"', 'profile = "witch"', "blue[2]: a side has at most one psychic"),
        ('profile = "ogre"', 'profile = "ogre"\nmodels = 2', "blue[1].models: a character, monster, robot or"),
        ('name = "Hag"', 'name = "OGRE"', "blue[2].name: another unit is called 'OGRE'"),
        ('name = "Hag"', r'name = "\u001b[2J"', "blue[2].name: '\\x1b[2J' holds a control character"),
        ('joined = "Grenadiers"', 'joined = "Grenadeers"', "red[2].joined: its side has no unit called"),
        ("general = true", "hidden = true", "red[2].hidden: a character that has joined a squad shares its"),
        ("general = true", "base = 2", "red[2].joined: the character's base is wider than the whole squad"),
        ("at = [7, 5]", "at = [31, 5]", "red[1].at: it is off the table, which is 30 by 24"),
        ("at = [7, 5]", "at = [-7, 5]", "red[1].at[1]: -7 is too small"),
        ("at = [7, 5]", "at = [1, 5]", "it overlaps the table's edge"),
        ("at = [7, 5]", "at = [5, 9]", "it overlaps the building at [5, 12]"),
        (
            "at = [14, 4]\nspread = [3, 1]",
            "at = [8, 5]",
            'red[3].at: there is no room for the unit, 3.0" across: it overlaps red[1]',
        ),
        ("spread = [3, 1]", "spread = [3, 9]", "red[3].at: its spread reaches off the table"),
        ("units = 2", "units = 29", "armies.units: with its listed units red would pass the limit of 32"),
        ("points = 140", "points = 900", "armies.points: the nearest army that red could draw costs"),
        ('kind = "building"', 'kind = "wood"', "terrain[1].door: only a building has one, and this is a wood"),
        ('kind = "crate"', 'kind = "rock"', "terrain[2].prize: only a crate has one"),
        ('kind = "crate"', 'kind = "Crates"', "terrain[2].kind: 'Crates' is unknown; did you mean 'crate'?"),
        ('owner = "blue"', "", "terrain[3].owner: a minefield needs one"),
        ("wood = [0, 1]", "wood = 8\nruin = 8\nrock = 8\ncrate = 7", "there could be 65 pieces of terrain"),
        ("objective = 2", "objective = 8", "scenery.objective: the limit is 8 objectives in all"),
        ("[[objectives]]", "[objectives]", "objectives: expected a list, in [square brackets] or as [[tables]]"),
        (
            "[[objectives]]",
            '[[blue]]\nprofile = "foot"\n' * 30 + "[[objectives]]",
            "blue: has too many entries; the limit is 32",
        ),
        ("format = 1", "a." * 16 + "a = 1", "line 2: a key has more than 16 dotted parts"),
        ("[weapons]", "[weapons]\n" + "".join(f"w{n}.rang = 1\n" for n in range(251)), "weapons: has too many entries"),
        ("[[objectives]]", "#" * 2**20, "larger than the limit of 1 MB"),
    ],
    ids=lambda part: part[:24],
)
def test_a_wrong_file_is_refused_with_its_name_the_key_and_the_cure(old, new, message, tmp_path):
    assert old in TEXT
    (path := tmp_path / "mine.toml").write_text(TEXT.replace(old, new, 1), "utf-8")
    with pytest.raises(InputError) as refusal:
        load_scenario(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert message in str(refusal.value)
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("mine.toml", TEXT.encode("utf-16"), "save it as UTF-8"),
        ("mine.toml", TEXT.encode("cp1252"), "save it as UTF-8"),
        ("mine.toml", b"", "red: the side has no units"),
        ("mine.json", b"[]", "expected a JSON object"),
        ("mine.json", b"[" * 100_000, "not valid JSON"),
        ("mine.JSON", b'{"turns": 1, "turns": 2}', "the key 'turns' is given twice"),
    ],
    ids=["utf-16", "windows-1252", "empty", "list", "nested", "twins"],
)
def test_an_unreadable_file_is_refused(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        load_scenario(tmp_path / name)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("skirmsh", "did you mean 'skirmish'"),
        ("lost.toml", "lost.toml: No such file"),
        (None, "a name, a path or a dict"),
        (PAIR | {"profiles": {"foot\nnote": {"move": -1}}}, r"profiles.foot\\nnote.move"),
        (PAIR | {"table": [12, 12], "red": [{"profile": "foot", "models": 40}] * 3}, r"red\[.\]: there is no room"),
        (PAIR | {"profiles": {f"p{n}": {"based_on": f"p{n + 1}"} for n in range(17)}}, "a chain of 16 profiles"),
    ],
)
def test_a_wrong_source_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        load_scenario(source)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_resolved_scenario_is_the_same_without_the_catalogue(name, monkeypatch, tmp_path):
    scenario = load_scenario(name).for_seed(0)
    (tmp_path / "resolved.json").write_text(json.dumps(scenario.resolved()))
    real = catalogue.catalogue()
    blank = real.model_copy(update={key: dict.fromkeys(getattr(real, key), entry) for key, entry in BLANKS.items()})
    monkeypatch.setattr(catalogue, "catalogue", lambda: blank)
    again = load_scenario(tmp_path / "resolved.json")
    assert plan_of(again) == plan_of(pickle.loads(pickle.dumps(scenario))) == plan_of(scenario)
    assert again.resolved() == scenario.resolved()


@pytest.mark.parametrize("name", ["skirmish", "mirror"])
def test_drawn_armies_have_equal_points_and_five_to_eight_units(name):
    scenario, sizes = load_scenario(name), set()
    for seed in range(1000):
        red, blue = armies_of(scenario, seed)
        assert cost(red) == cost(blue) == scenario.plan.points
        sizes |= {len(red), len(blue)}
    assert sizes == {5, 6, 7, 8}


def test_only_mirror_armies_are_equal():
    def equal(name, seed):
        red, blue = (
            army[["recruit", "models", "leadership", "psi_level"]] for army in armies_of(load_scenario(name), seed)
        )
        return red.tolist() == blue.tolist()

    assert all(equal("mirror", seed) for seed in range(200))
    assert not any(equal("skirmish", seed) for seed in range(200))


def test_an_army_that_cannot_afford_a_vehicle_does_without():
    pool = [{"profile": "foot", "models": [2, 10]}, {"profile": "landship"}]
    scenario = load_scenario(SAMPLE, {"armies": {"pool": pool, "vehicle_chance": 1}})
    assert {cost(army[-2:]) for seed in range(20) for army in armies_of(scenario, seed)} == {140}


def test_a_table_that_is_too_crowded_on_some_seeds_is_dealt_again():
    scenario = load_scenario(PAIR | {"table": [12, 12], "red": [{"profile": "foot", "models": [12, 30]}] * 2})
    state, unsure = new(State), scenario.plan.copy()
    unsure.sure_seed = NO_SEED
    crowded = [seed for seed in range(100) if deal(state, unsure, seed) != NOBODY]
    places = set()
    for seed in crowded:
        assert deal(state, scenario.plan, seed) == NOBODY
        assert flaw_in(state) == Flaw.NONE
        places.add(state.units[0].at)
    assert len(places) == len(crowded) > 5


def test_a_monster_does_not_start_inside_a_building():
    house = PAIR | {"terrain": [{"kind": "building", "at": [9, 9]}]}
    assert Battle(house | {"red": [{"profile": "foot", "at": [9, 9]}]}).state.units[0].building == 0
    with pytest.raises(InputError, match="overlaps the building"):
        load_scenario(house | {"red": [{"profile": "foot", "models": 1, "traits": ["monster"], "at": [9, 9]}]})


def test_a_vehicle_s_ballistic_skill_reaches_the_crew_who_have_none_of_their_own():
    scenario = load_scenario(SAMPLE, {"landship.ballistic_skill": 55, "landship.skills.gunner.ballistic_skill": 70})
    crew = scenario.plan.recruits[2].unit.vehicle.crew
    assert [crew[role].ballistic_skill for role in Role] == [55, 70, 55, 55]


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({"terror_range": "12"}, "terror_range = 9", "terror_range = 12"),
        ({"rules.Terror-Range": 12}, "terror_range = 9", "terror_range = 12"),
        ({"fear": "false"}, "[rules]", "[rules]\nfear = false"),
        ({"turns": 9}, "turns = [5, 6]", "turns = 9"),
        ({"profiles.Ogre.points": 50}, "points = 90", "points = 50"),
        ({"ogre.traits": ["monster"]}, ', "terror", "stupid"', ""),
        ({"musket.range": 20}, "range = 18", "range = 20"),
        ({"banner.modifiers.leadership": 2}, "leadership = 1", "leadership = 2"),
        ({"red[1].models": 5}, "facing = 90", "facing = 90\nmodels = 5"),
        ({"armies.pool[1].weight": 3}, "weight = 2", "weight = 3"),
        ({"scenery": {"wood": 2}}, "wood = [0, 1]", "wood = 2"),
    ],
)
def test_a_change_is_the_same_as_an_edit(changes, old, new, tmp_path):
    (tmp_path / "edited.toml").write_text(TEXT.replace(old, new), "utf-8")
    scenario = load_scenario(SAMPLE)
    assert plan_of(scenario.changed(changes)) == plan_of(load_scenario(tmp_path / "edited.toml")) != plan_of(scenario)
    assert scenario.resolved() == load_scenario(SAMPLE).resolved()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"teror_range": 1}, "teror_range: there is no such rule; did you mean 'terror_range'?"),
        ({"turn": 1}, "did you mean 'turns'?"),
        ({"terror_range": "far"}, "rules.terror_range: expected a number"),
        ({"oger.points": 1}, "oger.points: the scenario uses nothing called 'oger'; did you mean 'ogre'?"),
        ({"weapons.ogre.range": 1}, "the scenario uses no weapon 'ogre'"),
        ({"ogre.pionts": 1}, "profiles.ogre: unknown key 'pionts'; did you mean 'points'?"),
        ({"red[5].models": 1}, "red[5].models: '5' is not the number of an entry"),
        ({"zone.depth": 1}, "zone.depth: zone is a single value"),
        ({"": 1}, "'' is not a name such as"),
        (
            {"blue[1].move": 5, "ogre.move": 4},
            "ogre.move: every ogre in the scenario sets its own; change blue[1].move",
        ),
        ({"profiles": 3, "ogre.move": 4}, "profiles: expected a table"),
    ],
)
def test_a_wrong_change_is_refused(changes, message):
    with pytest.raises(InputError) as refusal:
        load_scenario(SAMPLE).changed(changes)
    assert message in str(refusal.value)


def test_the_reference_names_every_key_and_trait():
    tables = [ScenarioFile, UnitTable, PoolTable, Armies, Scenery, TerrainTable, Skills, WeaponTable]
    names = {key for table in tables for key in table.model_fields} | set(BUILT_IN_TRAITS)
    assert {name for name in names if f"`{name}`" not in REFERENCE} == set()


def test_the_reference_s_examples_work(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", REFERENCE, re.S)[1], names := {})
    assert names["battle"].state.rules.terror_range == 6
    armies, vehicle = map(tomllib.loads, re.findall(r"```toml\n(.*?)```", REFERENCE, re.S))
    assert 6 <= len(Battle(armies).units) <= 10
    assert (
        Battle(vehicle | {"red": [{"profile": "scout-car"}], "blue": [{"profile": "trooper"}]})
        .state.units[0]
        .is_vehicle
    )
