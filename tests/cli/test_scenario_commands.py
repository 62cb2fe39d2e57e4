"""`new`, `roster` and `check`, the published JSON Schema, and what every command does on loading a scenario."""

import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from dreadfield.cli.options import value_of
from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.scenario.catalogue import FACTION_FILES, SCENARIO_FILES
from dreadfield.engine.scenario.schema.json_schema import FILE_NAME, json_schema

ROOT = Path(__file__).parents[2]
SLIP = '[[red]]\nprofile = "trooper"\nballistic_skill = 3\n[[blue]]\nprofile = "trooper"\n'


def test_new_writes_files_that_play_and_overwrites_nothing(run):
    assert run("new mine")[0] == 0
    code, out, error = run("match random random --scenario mine/scenario.toml --games 2 --workers 1 --json")
    assert (code, json.loads(out)["games"], "warning" in error) == (0, 2, False)
    Path("mine/city-watch.toml").unlink()
    Path("mine/scenario.toml").write_text("# mine")
    code, _, error = run("new mine")
    assert (code, Path("mine/scenario.toml").read_text(), Path("mine/city-watch.toml").exists()) == (2, "# mine", False)
    assert "is there already" in error


def test_roster_lists_the_armies_of_the_battle_with_that_seed(run):
    run("new mine")
    armies, battle = json.loads(run("roster mine/scenario.toml --seed 4 --json")[1]), Battle("mine/scenario.toml", 4)
    units = armies["red"]["units"] + armies["blue"]["units"]
    assert [(unit["name"], unit["models"]) for unit in units] == [
        (unit.name, unit.full_models) for unit in battle.units
    ]
    for unit in units:
        assert unit["points"] == sum(kind["models"] * kind["points_each"] for kind in unit["kinds"])
    text = run("roster mine/scenario.toml --seed 4")[1]
    for army in armies.values():
        assert 405 <= army["points"] == sum(unit["points"] for unit in army["units"]) <= 450
        assert army["faction"] in text
        assert str(army["points"]) in text


def test_check_prints_factions_as_one_file_that_loads_the_same(run):
    run("new mine")
    Path("whole.toml").write_text(run("check mine/scenario.toml --rule patrol.points=9.5")[1])
    whole = load_scenario("whole.toml")
    assert (whole.resolved(), whole.warnings) == (
        load_scenario("mine/scenario.toml", {"patrol.points": 9.5}).resolved(),
        (),
    )


def test_check_takes_a_faction_alone(run):
    Path("elves.toml").write_text('faction = "Elves"\n[profiles.elf]\ntoughness = 3\nweapon = "rifle"\n')
    code, out, error = run("check elves.toml --json")
    assert (code, list(json.loads(out)["profiles"]), error.endswith("write 7 (line 3)\n")) == (0, ["elves.elf"], True)
    Path("elves.toml").write_text('faction = "Elves"\n[profiles.elf]\nweapon = "sword"\n')
    assert (
        "elves.toml: profiles.elf.weapon: 'sword' cannot be fired; give it a range (line 3)"
        in run("check elves.toml")[2]
    )


@pytest.mark.parametrize("line", ["check slip.toml", "roster slip.toml", "rules --scenario slip.toml --games 2"])
def test_a_command_shows_each_warning_once_and_keeps_its_json_clean(run, line):
    Path("slip.toml").write_text(SLIP)
    code, out, error = run(f"{line} --rule hard_cover=-2 --json")
    warnings = [line for line in error.splitlines() if "warning" in line]
    assert (code, type(json.loads(out)), len(warnings)) == (0, dict, 2)
    assert "slip.toml: red[1].ballistic_skill" in warnings[0]
    assert "--rule: rules.hard_cover" in warnings[1]


@pytest.mark.parametrize(
    ("text", "value"),
    [('"Hello"', "Hello"), ("Hello", "Hello"), ("TRUE", True), ("{ A = 'Big', b = False }", {"a": "Big", "b": False})],
)
def test_a_value_on_the_command_line_keeps_the_case_of_its_text(text, value):
    assert value_of(text) == value


def test_the_published_schema_is_current():
    cure = f"python -m dreadfield.engine.scenario.schema.json_schema > docs/{FILE_NAME}"
    assert json.loads((ROOT / "docs" / FILE_NAME).read_text("utf-8")) == json.loads(json_schema()), cure


def test_the_schema_takes_our_files_and_marks_mistakes():
    validator = Draft202012Validator(json.loads(json_schema()))
    paths = [*SCENARIO_FILES.values(), *FACTION_FILES.values(), *(ROOT / "cli" / "starter").glob("*.toml")]
    for path in [*paths, ROOT / "tests" / "samples" / "scenario-1.toml"]:
        validator.validate(tomllib.loads(path.read_text("utf-8")))
    for wrong in ({"morale": 8}, {"ward": "7+"}, {"models": [1, 2, 3]}, {"stat_line": {"Q": 1}}, {"nature": "elf"}):
        assert not validator.is_valid({"faction": "Elves", "profiles": {"elf": wrong}})
