import pytest
from positions import (
    AHEAD,
    BEHIND,
    FAIL,
    FLIGHT,
    LEFT,
    PASS,
    face_off,
    firing_line,
    ground,
    leader,
    lost_combat,
    troops,
)
from specialists import Table, man, tank

from dreadfield.engine import InputError
from dreadfield.engine.rules.combat.damage import take_off
from dreadfield.engine.rules.movement.charge import charge_chances
from dreadfield.engine.rules.movement.pathfinding import flies

pytestmark = pytest.mark.rule("HOUSE-4")
GIFTED = {"traits": ["gift"]}


def gift(*grants, **keys):
    return {"traits": {"gift": {"grants": list(grants), **keys}}}


def traits_of(table, name):
    return table.begin("rally").battle.unit(name).traits


@pytest.mark.parametrize(("inches", "dice"), [(6, []), (6.1, PASS)])
def test_a_granted_trait_works_within_reach(inches, dice):
    table = lost_combat(friends=[leader("Beast", [4, 4], ["gift"])], **gift("unbreakable", reach="friends", within=6))
    assert len(table.place("Beast", inches, BEHIND, "Red").begin("melee", dice).tests("MELEE-3")) == len(dice) // 2


def test_a_grant_lapses_without_taking_the_units_own_trait_along():
    table = face_off({"traits": ["gift", "fear"]}, **gift("fear", "stubborn", when="stationary"))
    assert traits_of(table, "Red") == ["fear", "stubborn", "gift"]
    table["Red"].moved = True
    assert traits_of(table, "Red") == ["fear", "gift"]


def test_a_grant_for_charging_holds_from_the_declaration():
    table = face_off(GIFTED, {"traits": ["fear"]}, inches=3, **gift("immune-to-fear", when="charging"))
    assert table.begin("movement").answer("charge", "Blue").tests("FEAR-2") == []


def test_a_grant_that_needs_the_general_is_gone_in_time_for_the_panic_at_his_death():
    foes = [troops("Loyal", [4, 33], **GIFTED)]
    table = firing_line(blue={"general": True}, foes=foes, **gift("immune-to-panic", when="general-alive"))
    assert "immune-to-panic" in traits_of(table, "Loyal")
    assert table.begin("shooting").answer("shoot", "Blue", [1, 7, *PASS]).tests("PANIC-5") == [("Loyal", True)]


@pytest.mark.parametrize(("helpers", "outnumbered"), [(1, True), (2, False)])
def test_being_outnumbered_counts_all_who_fight_the_same_enemies(helpers, outnumbered):
    friends = [troops("Help", [4, 4], helpers)]
    table = face_off(GIFTED, {"models": 3}, friends=friends, **gift("stubborn", when="outnumbered"))
    assert "stubborn" not in traits_of(table, "Red")
    table.lock("Blue", AHEAD, "Red").lock("Help", LEFT, "Blue")
    assert ("stubborn" in traits_of(table, "Red")) == outnumbered


def test_frenzy_that_is_lost_is_not_granted_again():
    table = lost_combat(GIFTED, **gift("frenzy"))
    assert "frenzy" in traits_of(table, "Red")
    assert "frenzy" not in table.begin("melee", [*FAIL, *FLIGHT]).battle.unit("Red").traits


def test_a_unit_is_granted_only_what_its_kind_can_have():
    table = Table([tank(), man("Priest", (24, 14), **GIFTED)], **gift("frenzy", "rugged", reach="friends", within=6))
    assert ("frenzy" in traits_of(table, "Russ"), traits_of(table, "Priest")) == (False, ["frenzy", "gift"])


def test_what_a_model_is_cannot_be_granted_or_applied():
    with pytest.raises(InputError, match=r"traits\.gift\.grants"):
        face_off(**gift("character"))
    with pytest.raises(InputError, match="'monster' says what a model is"):
        face_off(traits={"gift": {"on": "charge", "effect": {"applies": "monster"}}})


def test_a_standing_trait_is_counted_once_a_turn_for_each_unit_under_it():
    table = face_off(
        GIFTED, friends=[troops("Near", [21, 12]), troops("Far", [4, 4])], **gift("fear", reach="friends", within=3)
    )
    assert table.begin("melee").state.traits_fired[0] == 2


@pytest.mark.rule("CORE-11")
def test_a_grant_does_not_tell_whether_a_hidden_unit_is_in_cover():
    def seen(wood):
        terrain = [ground("wood", wood, [6, 6])]
        table = face_off(blue={"hidden": True, **GIFTED}, inches=12, terrain=terrain, **gift("fear", when="in-cover"))
        return table.begin("rally").battle.view("red")["units"][1]["traits"]

    assert seen([24, 25]) == seen([8, 25]) == ["fear", "gift"]


@pytest.mark.rule("CORE-3")
def test_a_grant_lifts_a_squad_of_which_one_model_flies_and_lapses_without_grounding_him():
    squad = {"models": 2, "members": [{"name": "angel", "points": 10, "traits": ["flying"]}], **GIFTED}
    table = face_off(squad, **gift("flying", when="stationary"))
    assert flies(table.begin("rally").state, table["Red"])
    table["Red"].moved = True
    assert not flies(table.begin("rally").state, table["Red"])
    take_off(table.state, table["Red"], 1)
    assert flies(table.begin("rally").state, table["Red"])


@pytest.mark.rule("HOUSE-4")
def test_the_odds_of_a_charge_count_the_fear_that_charging_grants():
    traits = {"war-cry": {"when": "charging", "grants": ["fear"]}}
    table = face_off({"traits": ["war-cry"]}, inches=3, traits=traits).begin("movement")
    assert charge_chances(table.state, table["Red"], table["Blue"]) == pytest.approx((1, 21 / 36))
    assert "fear" not in table.battle.unit("Red").traits
    assert table.answer("charge", "Blue", PASS).needed("FEAR-1") == [7]
