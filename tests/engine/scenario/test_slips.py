"""Hints, the lines of mistakes, and warnings."""

import tomllib
from pathlib import Path

import pytest

from dreadfield.engine import SCENARIOS, InputError, load_scenario
from dreadfield.engine.inputs import errors
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.model.enums import TESTS, Moment
from dreadfield.engine.scenario import schema
from dreadfield.engine.scenario.parse.origins import lines_of

ROOT = Path(__file__).parents[3]
UNITS = '[[blue]]\nprofile = "trooper"\n[[red]]\nprofile = "trooper"\n'
"""What follows it belongs to red's unit, from line 5."""


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ('traits = ["fearless"]', "did you mean 'unbreakable'? (line 5)"),
        ('traits = ["Fly"]', "did you mean 'flying'?"),
        ('traits = ["fearsome"]', "did you mean 'fear'?"),
        ("fearless = true", 'it is a trait; write traits = ["unbreakable"]'),
        ("terror = true", 'it is a trait; write traits = ["terror"]'),
        ("morale = 8", "did you mean 'leadership'? (line 5)"),
        ("Ld = 8", "did you mean 'leadership'?"),
        ("pos = [3, 3]", "did you mean 'at'?"),
        ("BS = 3", "did you mean 'ballistic_skill'?"),
        ("hp = 3", "did you mean 'wounds'?"),
        ("cost = 3", "did you mean 'points'?"),
        ("invuln = 5", "did you mean 'ward'?"),
        ('weapons = "rifle"', "did you mean 'weapon'?"),
        ("mode = 3", "did you mean"),
        ('powers = ["cast-heal"]', "did you mean 'heal'?"),
        ("ward = 4+", "in quotes"),
        ("weapon = rifle", "in quotes"),
        ("traits = [fear]", "in quotes"),
        ("models = 4-8", "write a range as [4, 8]"),
        ("points = 7,5", "with a point"),
        ('move = 6"', "write the number alone"),
        ("general = True", "in small letters"),
        ("move: 6", "write = between"),
        ("weapon = \u201crifle\u201d", "use straight quotes"),
        ("move =\u00a06", "unusual space"),
        ("```", "remove the lines of backticks"),
        ("luck = 3", "choose from"),
        ("[weapons.rifle]\nAP = 1", "did you mean 'penetration'? (line 6)"),
        ("[traits.grim]\nmodifiers.morale = 1", "did you mean 'leadership'?"),
        ('[[terrain]]\nkind = "forest"\nat = [9, 9]', "did you mean 'wood'? (line 6)"),
        ("turns = 4", "put it at the top of the file, above the first [table] (line 5)"),
        ("[rules]\nturns = 4", "put it at the top of the file"),
        ("[scenery]\ntable = [30, 30]", "put it at the top of the file"),
        ("[weapons]\nzone = 4", "zone does not belong here; put it at the top of the file"),
        ("terror_range = 4", "put it under [rules]"),
        ("[rules]\nscore_from = 3", "put it under [mission]"),
        ("range = 12", "put it under [weapons.NAME]"),
        ("models = 5,\nmove = 3", "(at line 5, column 11): models = 5,"),
        ("name = Guards\r\nmove = 3\r\n", "(at line 5, column 8): name = Guards"),
        ("at = [3, 3\n", "line 5 is: at = [3, 3"),
    ],
)
def test_a_slip_is_told_its_cure(load, text, cure):
    with pytest.raises(InputError) as refusal:
        load(UNITS + text)
    assert cure in str(refusal.value)


def test_every_players_word_stands_for_one_of_ours():
    tables = [table for table in vars(schema).values() if hasattr(table, "model_fields")]
    ours = {fold(key) for table in tables for key in table.model_fields} | {
        *schema.BUILT_IN_TRAITS,
        *(each.label for each in (*Moment, *TESTS)),
    }
    assert set(tomllib.loads(Path(errors.__file__).with_name("players_words.toml").read_text("utf-8"))) <= ours


def test_the_line_of_every_kind_of_key_is_found():
    text = '''description = """
[[red]]
"""
[[red]]
# move = 1
[[red]]
skills.driver = { operate = 1 }
[[red.members]]
name = "a"
[armies]
pool = [
    { profile = "a" },  # ]

    { profile = "b", at = [1, 2] },
]
[profiles."Big Ogre"]
weapon_skill = 1
'''
    lines = {"red[1]": 4, "red[2]": 6, "red[2].skills.driver.operate": 7, "red[2].members[1].name": 9}
    lines |= {"armies.pool": 11, "armies.pool[2].at[1]": 14, "profiles.big-ogre.weapon-skill": 17}
    found = lines_of(text)
    assert {key: found[key] for key in lines} == {key: f"line {line}" for key, line in lines.items()}
    assert "red[1].move" not in found


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("[profiles.troopers]", "profiles.troopers: no unit has this profile; did you mean 'trooper'? (line 5)"),
        ("[weapons.rifles]\nrange = 3", "weapons.rifles: no profile or unit carries it; did you mean 'rifle'?"),
        ("[traits.keen]\nmodifiers.move = 1", "traits.keen: no profile or unit has it"),
        ('[powers.zap]\ntarget = "enemy"\neffect.wounds = 1', "powers.zap: no psychic lists it"),
        ("ballistic_skill = 3", "red[1].ballistic_skill: 3 is rolled against on a d100; for a classic 3, write 30"),
        ("[profiles.trooper]\ntoughness = 3", "profiles.trooper.toughness: a human's is 7; for a classic 3, write 7"),
        ("options.sights.ballistic_skill = 4", "red[1].options.sights.ballistic_skill: 4 is"),
        ("force_field = 4", 'write ward = "4+"'),
        ("size = -1", "for -1 on a D6, write -10"),
        ("[rules]\nhard_cover = -2", "rules.hard_cover: it is added on a d100; for -2 on a D6, write -20 (line 6)"),
        ('traits = ["keen"]\n[traits.keen]\nmodifiers.ballistic_skill = 1', "for +1 on a D6, write 10 (line 7)"),
    ],
)
def test_a_likely_slip_gets_one_warning(load, text, warning):
    (given,) = load(UNITS + text).warnings
    assert warning in given
    assert "mine.toml: " in given


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("[mission]\nkill_points = false", "only a wipe-out wins; add an objective (line 6)"),
        ("[mission]\nscore_from = 7\n[scenery]\nobjective = 1", "ends by turn 6, so no objective ever scores"),
    ],
)
def test_a_mission_that_cannot_score_gets_a_warning(load, text, warning):
    (given,) = load(UNITS + text).warnings
    assert warning in given


def test_what_is_used_only_indirectly_gets_no_warning(load):
    text = """
    red = [{ profile = "guard" }, { profile = "psychic", powers = ["hex"] }]
    blue = [{ profile = "trooper", options.big = { models = 1, weapon = "big-gun" } }]
    profiles = { foot = { models = 5 }, guard = { based_on = "foot" } }
    weapons = { rifle = { range = 30 }, gun = { range = 9 }, big-gun = { based_on = "gun" } }
    traits.slow.modifiers.move = -1
    powers.hex = { target = "enemy", effect.applies = "slow" }
    """
    assert load(text).warnings == ()


def test_no_scenario_of_ours_gets_a_warning():
    assert [warning for name in SCENARIOS for warning in load_scenario(name).warnings] == []
