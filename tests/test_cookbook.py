"""Each entry of the cookbook, read from the page and played with scripted dice."""

import re
import tomllib
from pathlib import Path

import pytest
from positions import FAIL, FLIGHT, PASS, face_off, firing_line, ground, lost_combat, troops

from dreadfield.engine.model.enums import Step
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.engine.text.log_reader import play_logged

PAGE = (Path(__file__).parents[1] / "docs" / "cookbook.md").read_text("utf-8")
ENTRIES = {
    title: tomllib.loads(text) for title, text in re.findall(r"^### (.+?)\n.*?```toml\n(.*?)```", PAGE, re.S | re.M)
}
PLAYS = {}
FRAIL = {"toughness": 7, "armour": 3}
"""As a trooper is, whom the gun of `firing_line` wounds on a 7."""
SPARE = {"friends": [troops("Reserve", [4, 2])], "foes": [troops("Spare", [4, 34])]}


def plays(title):
    """The function is given the entry's profile as a unit's keys, and the entry as a scenario's."""
    return lambda play: PLAYS.setdefault(title, play)


def shot(dice, entry, red=None, blue=None, moved=(), **keys):
    table = firing_line(red=red, blue=blue, **SPARE | entry | keys)
    for name in moved:
        table[name].moved = True
    return table.begin("shooting").answer("shoot", "Blue", dice)


def wounds(table, name="Blue"):
    return sum(table.battle.unit(name).wounds_left)


def beside(own):
    return [troops("Friend", [20, 12], **own)]


def casts(ability, dice, own, entry, **blue):
    return face_off(own, blue, 12, **entry).begin("psionics").answer("cast", ability, [4, 4, *dice])


@plays("Ward save")
def _(own, entry):
    assert [wounds(shot([1, 8, ward], entry, blue=own)) for ward in (3, 4)] == [1, 2]


@plays("Feel No Pain")
def _(own, entry):
    assert [wounds(shot([1, 7, ward], entry, blue=own | {"take": ["painkillers"]})) for ward in (4, 5)] == [0, 1]
    assert wounds(shot([1, 7], entry, blue=own)) == 0


@plays("It Will Not Die")
def _(own, entry):
    table = face_off(own, inches=12, **entry)
    table["Red"].wounds_left[0] = 3
    for roll, left in ((4, 3), (5, 4)):
        table.state.depth = 0
        push(table.state, Step.INITIATIVE)
        push(table.state, Step.TURN_START)
        with table._rolling([roll]):
            play_logged(table.state, table.battle.names, RESUME)
        assert wounds(table, "Red") == left


@plays("The Hunger")
def _(own, entry):
    table = firing_line(red=own, **SPARE | entry)
    table["Red"].wounds_left[0] = 1
    assert wounds(table.begin("shooting").answer("shoot", "Blue", [1, 7, 6]), "Red") == 2


@plays("Stealth")
def _(own, entry):
    assert (wounds(shot([51], entry, blue=own)), wounds(shot([50, 7], entry, blue=own))) == (1, 0)


@plays("Dig In")
def _(own, entry):
    assert [wounds(shot([1, 8], entry, blue=own, moved=moved)) for moved in ((), ["Blue"])] == [1, 0]


@plays("Fly")
def _(own, entry):
    table = face_off(own, inches=18, terrain=[ground("rock", [24, 15], [20, 2])], **entry)
    assert table.begin("movement").answer("move", "ahead")["Red"].at == pytest.approx(24 + 22j)


@plays("Waaagh!")
def _(own, entry):
    table = face_off(own, {"traits": ["unbreakable"]}, 3, beside({}), **entry)
    assert "roused" not in table.battle.unit("Friend").traits
    table.begin("movement").answer("charge", "Blue")
    assert "roused" in table.battle.unit("Friend").traits


@plays("Move or Fire")
def _(own, entry):
    own = own | {"weapon": "crossbow"}
    assert wounds(shot([1, 5], entry, own, inches=10)) == 0
    assert wounds(shot([1, 7], entry, own, moved=["Red"], inches=10)) == 1


@plays("Twin-linked")
def _(own, entry):
    assert wounds(shot([61, 1, 7], entry, own)) == 0


@plays("Rites of Battle")
def _(own, entry):
    friends = beside(own | {"weapon": "none"})
    assert [wounds(shot(dice, entry, friends=friends)) for dice in ([83], [84, 1, 7])] == [1, 0]


@plays("Preferred Enemy")
def _(own, entry):
    assert wounds(shot([90, 1, 1, 10], entry, own, {"profile": "troll"})) == 2
    assert wounds(shot([90], entry, own)) == 1


@plays("Tank Hunters")
def _(own, entry):
    own, tank = own | {"special_weapon": "none"}, {"profile": "leman-russ", "hull_armour": [0, 0, 0]}
    assert shot([3, 7], entry, own, tank, inches=14)["Blue"].vehicle.integrity == 55 - (7 + 3 + 6)
    assert wounds(shot([3, 6], entry, own)) == 1


@plays("Furious Charge")
def _(own, entry):
    table = face_off(own, {"traits": ["unbreakable"]}, 3, **SPARE | entry).begin("movement").answer("charge", "Blue")
    assert wounds(table.begin("melee", [3, 3, 6])) == 0


@plays("Impact Hits")
def _(own, entry):
    table = face_off(own, {"traits": ["unbreakable"], "wounds": 5}, 3, **entry)
    assert wounds(table.begin("movement").answer("charge", "Blue", [2])) == 3


@plays("Acid Blood")
def _(own, entry):
    assert wounds(shot([1, 7, 4], entry, blue=own | FRAIL, inches=0.9), "Red") == 0
    assert wounds(shot([1, 7], entry, blue=own | FRAIL, inches=2), "Red") == 1


@plays("Deadly Demise")
def _(own, entry):
    table = shot([1, 7, 6, 2], entry, {"wounds": 5}, own | FRAIL | {"wounds": 1}, inches=5)
    assert (wounds(table), wounds(table, "Red")) == (0, 3)


@plays("Hold Your Ground")
def _(own, entry):
    assert not lost_combat(friends=beside(own), **entry).begin("melee", [*FAIL, *PASS])["Red"].broken


@plays("Synapse")
def _(own, entry):
    assert lost_combat(friends=beside(own), margin=5, **entry).begin("melee").tests("MELEE-3") == []


@plays("Battleshock")
def _(own, entry):
    assert shot([1, 7, *FAIL, *FLIGHT, 2], entry, blue=own | {"models": 4}, inches=14)["Blue"].models == 1


@plays("Fanatic")
def _(own, entry):
    assert lost_combat(own, margin=5, **entry).begin("melee").tests("MELEE-3") == []
    assert shot([1, 7, *FAIL, *FLIGHT], entry, blue=own | {"models": 4}, inches=14)["Blue"].broken


@plays("Shadow in the Warp")
def _(own, entry):
    assert casts("guide", [], {"profile": "psychic"}, entry, **own).needed("PSI-3") == [4 + 4 + 2 - 2]


@plays("Smite")
def _(own, entry):
    assert wounds(casts("smite", [2], own, entry, wounds=5, armour=20)) == 3


@plays("Enfeeble")
def _(own, entry):
    table = casts("enfeeble", [], own | {"weapon": "rifle"}, entry)
    assert wounds(table.begin("shooting").answer("shoot", "Blue", [1, 6])) == 0


@plays("Terrify")
def _(own, entry):
    assert casts("visions", [*FAIL, *FLIGHT], own, entry)["Blue"].broken


@pytest.mark.parametrize("title", ENTRIES)
def test_an_entry_does_what_it_says(title):
    entry = ENTRIES[title] | {"format": 2}
    [profile] = entry["profiles"]
    PLAYS[title]({"profile": profile}, entry)


def test_thirty_rules_are_entries_or_limits():
    limits = re.findall(r"^\| .+ \(\*", PAGE.partition("## Limits")[2], re.M)
    assert (len(ENTRIES), len(limits), set(PLAYS)) == (25, 5, set(ENTRIES))
