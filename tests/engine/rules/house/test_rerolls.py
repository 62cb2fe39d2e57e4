"""The re-rolls of hits and damage, `uses`, and `against`."""

import pytest
from positions import AHEAD, FAIL, FLIGHT, PASS, face_off, firing_line, lost_combat, troops
from specialists import Table, man, tank

from dreadfield.engine.analysis.odds import fire_worth, melee_worth

pytestmark = pytest.mark.rule("HOUSE-1")
KNACK = {"traits": ["knack"]}


def knack(**keys):
    return {"traits": {"knack": keys, "big": {"modifiers": {"move": 1}}}}


def volley(dice, blue=None, models=1, **keys):
    table = firing_line(red={"models": models, **KNACK}, blue={"wounds": 9, **(blue or {})}, **knack(**keys))
    return table.begin("shooting").answer("shoot", "Blue", dice)


@pytest.mark.parametrize(("dice", "left"), [([83], 9), ([84, 60, 7], 8), ([100, 100], 9)])
def test_only_the_worst_misses_are_rolled_again_and_only_once(dice, left):
    assert volley(dice, rerolls=["hit-ones"])["Blue"].wounds_left[0] == left


def test_a_high_roll_that_hits_is_not_rolled_again():
    assert volley([84, 7], rerolls=["hit-ones"], modifiers={"ballistic-skill": 30})["Blue"].wounds_left[0] == 8


@pytest.mark.parametrize(("dice", "left"), [([7], 8), ([6, 7], 8), ([6, 6], 9)])
def test_damage_that_does_no_wound_is_rolled_again(dice, left):
    assert volley([1, *dice], rerolls=["damage"])["Blue"].wounds_left[0] == left


@pytest.mark.parametrize(("dice", "integrity"), [([6], 54), ([5, 7], 53)])
def test_so_is_damage_that_a_vehicles_armour_stops(dice, integrity):
    weapons = {"gun": {"range": 30, "bonus": 35}}
    table = Table(
        [man("Foe", (24, 10), weapon="gun", **KNACK)], [tank(at=(24, 20))], weapons=weapons, **knack(rerolls=["damage"])
    )
    assert table.begin("shooting").answer("shoot", "Russ", [4, *dice])["Russ"].vehicle.integrity == integrity


def test_each_die_that_is_rolled_again_is_a_use_and_is_logged_under_the_traits_name():
    table = volley([99, 99, 99, 99, 99], models=3, rerolls=["ballistic-skill"], uses=2)
    assert ([event.kind for event in table.battle.events if event.rule == "knack"], table.state.traits_fired[0]) == (
        ["trait-rerolls"] * 2,
        2,
    )


def test_an_auras_uses_are_its_bearers():
    traits = knack(rerolls=["leadership"], reach="friends", within=30, uses=1)
    table = lost_combat(friends=[troops("Banner", [4, 4], **KNACK)], rules={"panic_at_lost_melee": False}, **traits)
    assert table.begin("melee", [*FAIL, *PASS])["Banner"].used[0] == 1
    assert table.begin("melee", [*FAIL, *FLIGHT])["Red"].broken


@pytest.mark.parametrize(
    ("against", "blue", "tells"),
    [
        (["plain"], {}, True),
        (["troll"], {}, False),
        (["troll"], {"profile": "bog-troll"}, True),
        (["fear"], {"traits": ["fear"]}, True),
        (["big", "troll"], {"traits": ["big"]}, True),
        (["big", "fear"], {}, False),
    ],
)
def test_against_names_profiles_and_what_is_based_on_them_or_traits(against, blue, tells):
    profiles = {"bog-troll": {"based_on": "troll", "size": 0, "models": 1}}
    table = firing_line(
        red=KNACK,
        profiles=profiles,
        foes=[{"name": "Foe", "profile": "plain", "at": [30, 30]} | blue],
        **knack(against=against, modifiers={"ballistic-skill": 10}, rerolls=["ballistic-skill"]),
    )
    table.begin("shooting").answer("shoot", "Foe", [100] * (1 + tells))
    assert table.needed("SHOOT-2") == [60 + 10 * tells]


@pytest.mark.parametrize("tells", [True, False])
@pytest.mark.parametrize(
    ("stat", "bearer"), [("damage", "red"), ("shot-damage", "red"), ("toughness", "blue"), ("armour", "blue")]
)
def test_against_limits_damage_and_what_stops_it(stat, bearer, tells):
    keys = knack(against=["plain" if tells else "troll"], modifiers={stat: 1 if bearer == "red" else -1})
    table = firing_line(**{bearer: KNACK}, foes=[troops("Spare", [4, 33])], **keys)
    assert table.begin("shooting").answer("shoot", "Blue", [1, 6])["Blue"].models == (not tells)


@pytest.mark.parametrize("tells", [True, False])
@pytest.mark.parametrize("stat", ["weapon-skill", "combat-score", "initiative"])
def test_against_limits_a_duel(stat, tells):
    keys = knack(against=["plain" if tells else "troll"], modifiers={stat: 1})
    table = face_off(KNACK, {"toughness": 40}, **keys).lock("Blue", AHEAD, "Red")
    assert table.begin("melee", [3, 3, *[1] * tells]).said("duel")[0][1] == tells


@pytest.mark.parametrize("tells", [True, False])
def test_against_limits_a_test_to_its_cause_or_to_the_enemies_in_contact(tells):
    keys = knack(
        against=["plain" if tells else "troll"], modifiers={"leadership": 1, "break-test": 1, "terror-test": 1}
    )
    assert lost_combat(KNACK, **keys).begin("melee", PASS).needed("MELEE-3") == [6 + 2 * tells]
    assert face_off(KNACK, {"traits": ["terror"]}, **keys).begin("nerve", PASS).needed("TERROR-3") == [7 + 2 * tells]


@pytest.mark.parametrize(
    "keys",
    [
        {"rerolls": ["hit-ones"]},
        {"rerolls": ["damage"]},
        {"modifiers": {"damage": 2}},
        {"modifiers": {"ballistic-skill": 10}},
    ],
)
def test_estimates_of_fire_heed_rerolls_and_against(keys):
    tables = [firing_line(red=KNACK, **knack(against=[name], **keys)) for name in ("plain", "troll")]
    with_it, without = (fire_worth(table.state, table["Red"], table["Blue"], 20.0, 0) for table in tables)
    assert with_it > without > 0


@pytest.mark.parametrize(
    "keys", [{"rerolls": ["damage"]}, {"modifiers": {"attacks": 2}}, {"modifiers": {"weapon-skill": 2}}]
)
def test_so_do_estimates_of_melee(keys):
    tables = [face_off(KNACK, **knack(against=[name], **keys)) for name in ("plain", "troll")]
    with_it, without = (melee_worth(table.state, table["Red"], table["Blue"], 0.0)[0] for table in tables)
    assert with_it > without > 0
