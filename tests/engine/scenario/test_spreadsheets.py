import pytest

from dreadfield.engine import InputError

SCENARIO = 'units_from = "list.csv"\nred = [{ profile = "old guard" }]\nblue = [{ profile = "wächter" }]\n'
SHEET = """Name,Models,Points,M,WS,BS,S,T,W,I,A,Ld,Sv,Weapon,Traits
Old guard,4-8,16.5,4,4,4,3,3,1,4,1,8,4+,carbine,"stubborn, fear"
Wächter,5,10,4,3,3,3,3,1,3,1,7,5+,rifle,
"""
SEMICOLONS = SHEET.replace(",", ";").replace('"stubborn; fear"', "stubborn, fear").replace("16.5", "16,5")


def test_a_row_is_a_profile_and_the_classic_human_is_our_trooper(load):
    scenario = load(SCENARIO.replace("}]\nblue", '}, { profile = "trooper", models = 5 }]\nblue'), list_csv=SHEET)
    guard, trooper, human = scenario.profiles.values()
    assert human.model_dump() == trooper.model_dump()
    assert (guard.models, guard.points, guard.ballistic_skill, guard.armour) == ((4, 8), 16.5, 40, 4)
    assert (guard.traits, guard.weapon, scenario.warnings) == (["stubborn", "fear"], "carbine", ())


@pytest.mark.parametrize(
    "sheet",
    [
        "\ufeff" + SHEET.replace("\n", "\r\n"),
        SHEET.replace("\n", "\r"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        SHEET.upper(),
        "My army,,\n,,\n" + SHEET.replace("\n", ",,\n,,,\n"),
        SHEET.replace("Traits", "Traits,Notes").replace("rifle,", "rifle,,cheap"),
        SHEET.replace("4-8", "4 – 8").replace(",5,", ",5.0,").replace("carbine", " Carbine "),
        SHEET.replace("4-8", "'4-8").replace("16.5,4,", '16.5,"4""",'),
        SHEET.replace("4-8", "4 to 8").replace("rifle,", "rifle,-"),
        SHEET.replace("Ld,Sv", "Leadership,Armour").replace("4+", "4").replace("5+", "3"),
    ],
    ids=range(12),
)
def test_a_sheet_as_spreadsheets_save_it_reads_the_same(load, sheet):
    assert load(SCENARIO, list_csv=sheet).resolved() == load(SCENARIO, list_csv=SHEET).resolved()


@pytest.mark.parametrize("date", ["4-Aug", "08-Apr", "Apr-08", "4/8/2026", "4/8", "2026-04-08", "04.08.2026", "46120"])
def test_a_range_that_became_a_date_is_refused(load, date):
    with pytest.raises(InputError, match=r"list.csv: profiles.old-guard.models: .*a date; format the .*\(row 2\)"):
        load(SCENARIO, list_csv=SHEET.replace("4-8", date))


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (
            SHEET.replace("rifle", "rifel"),
            "profiles.wächter.weapon: there is no weapon 'rifel'; did you mean 'rifle'? (row 3)",
        ),
        ("Title\n\n" + SHEET.replace("5+", "9+"), "not '9+' (row 5)"),
        (SHEET.replace("Points", "Pts"), "'Pts' is unknown; did you mean 'points'?"),
        (SHEET.replace("Points", "Leadership"), "two columns give leadership; remove one (row 1)"),
        (SHEET.replace("Points", "Options"), "give them in the TOML file"),
        (SHEET.replace("Name", "Unit"), "no column is headed Name"),
        (SHEET.replace("Wächter", "OLD GUARD"), "row 2 has the same name; rename one (row 3)"),
        (SHEET.replace("Wächter", ""), "the row has none; give it one (row 3)"),
        (SHEET.replace('"', ""), "'fear' has no heading above it; add one, or put a list that holds commas in quotes"),
        (SEMICOLONS.replace("16,5", "1.000"), "'1.000' could be a fraction or thousands"),
        (SHEET.encode("cp1252"), 'save it as "CSV UTF-8"'),
        ("", "no column is headed Name"),
        (SHEET.splitlines()[0], "there is no profile under them"),
        (SHEET.replace("Old", "\x1b[31mOld"), "holds a control character; remove it (row 2)"),
    ],
    ids=range(14),
)
def test_a_wrong_sheet_is_refused_with_its_row(load, sheet, message):
    with pytest.raises(InputError, match=r"^\S*list\.csv: ") as refusal:
        load(SCENARIO, list_csv=sheet)
    assert message in str(refusal.value)


def test_the_file_adds_to_a_row_and_each_is_blamed_for_its_own_keys(load):
    options = "[profiles.old-guard]\ntraits = ['hero']\nleadership = 9\noptions.axes.melee_weapon = 'axe'"
    guard = load(SCENARIO + options, list_csv=SHEET).file.profiles["old-guard"]
    assert (guard.traits, guard.leadership, guard.points) == (["stubborn", "fear", "hero"], (9, 9), 16.5)
    with pytest.raises(InputError, match=r"mine\.toml: .*\(line 7\)"):
        load(SCENARIO + options.replace("'axe'", "'ax'"), list_csv=SHEET)
    with pytest.raises(InputError, match=r"list\.csv: .*\(row 2\)"):
        load(SCENARIO + options, list_csv=SHEET.replace("carbine", "carbin"))


def test_a_strange_column_a_heading_an_empty_save_and_a_total_are_warned_of(load):
    sheet = (
        SHEET.replace("Wächter", "Troops\nWächter").replace("5+", "").replace("Traits", "Traits,Role") + "Total,,26.5\n"
    )
    scenario = load(SCENARIO, list_csv=sheet)
    assert list(scenario.file.profiles) == ["old-guard", "wächter"]
    assert [warning[-7:] for warning in scenario.warnings] == ["(row 1)", "(row 3)", "(row 4)", "(row 5)"]
