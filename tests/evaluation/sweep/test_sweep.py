from pathlib import Path

import pytest

from dreadfield.engine import InputError, load_scenario
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.sweep.subjects import subject_named, subject_varied
from dreadfield.evaluation.sweep.sweep import Trial, compare, sweep

YARD = load_scenario(Path(__file__).parents[2] / "samples/yard.toml")
SQUAD = {"profile": "trooper", "models": [4, 10]}
GUNS = YARD.changed({"armies.pool": [SQUAD, SQUAD | {"weapon": "machine-gun"}, SQUAD | {"profile": "guard"}]})


@pytest.mark.parametrize(
    ("key", "name", "entries"),
    [
        ("trooper.points", "trooper", 2),
        ("profiles.trooper.points", "trooper", 2),
        ("armies.pool[2].points", "trooper with machine-gun", 1),
        ("machine-gun.bonus", "machine-gun", 0),
        ("weapons.rifle.range", "rifle", 0),
    ],
)
def test_a_sweep_follows_whatever_owns_the_key(key, name, entries):
    subject = subject_varied(GUNS, key)
    assert (subject.name, len(subject.entries)) == (name, entries)


def test_a_rule_has_no_owner_and_a_wrong_name_gets_a_hint():
    assert subject_varied(GUNS, "rules.terror_range") is None
    with pytest.raises(InputError, match="did you mean 'machine-gun'"):
        subject_named(GUNS, "machine-gum")


def test_following_a_weapon():
    with Workers(1, quiet=True) as workers:
        found = sweep(workers, GUNS, "machine-gun.bonus", [0, 9], Trial(games=200))
    weak, strong = found["points"]
    assert found["measure"] == "score of the army with more machine-gun"
    assert strong["change_low"] > 0
    assert strong["destroyed"] > 1.5 * weak["destroyed"]


def test_compare_tells_each_thing_once_and_in_plain_words():
    sides = [
        SQUAD | {"side": "red"},
        SQUAD | {"side": "red", "profile": "marksman"},
        SQUAD | {"side": "blue", "profile": "guard"},
    ]
    old = YARD.changed({"armies.pool": sides})
    with Workers(1, quiet=True) as workers:
        changes = compare(
            workers, old, old.changed({"guard.ballistic_skill": 80, "guard.wounds": 2}), Trial(games=200)
        )["changes"]
    words = [change["words"] for change in changes]
    assert words[0] == "red's score"
    assert "guard: points destroyed for each point paid" in words
    assert not [each for each in words if "army with more" in each or "fired" in each or "CORE" in each]
