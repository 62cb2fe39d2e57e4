import pytest
from positions import FAIL, FLIGHT, PASS, face_off, firing_line, troops

from dreadfield.engine.model.enums import Fate

FEAR, TERROR = {"traits": ["fear"]}, {"traits": ["terror"]}


def charge(red, blue, dice, **scenario):
    return face_off(red, blue, **scenario).begin("movement").answer("charge", "Blue", dice)


@pytest.mark.rule("FEAR-1")
@pytest.mark.parametrize(
    ("chargers", "dice", "fate"), [(5, PASS, Fate.FIGHTING), (4, FAIL, Fate.FIGHTING), (5, FAIL + FLIGHT, Fate.KILLED)]
)
def test_an_outnumbered_unit_that_fails_is_broken(chargers, dice, fate):
    table = charge(FEAR | {"models": chargers}, {"models": 4}, dice)
    assert (table.tests("FEAR-1"), table["Blue"].fate) == ([("Blue", dice == PASS)], fate)


@pytest.mark.rule("FEAR-1")
@pytest.mark.parametrize(("dice", "hits"), [(PASS, 1), (FAIL, 3)])
def test_any_other_fights_one_round_at_half_weapon_skill(dice, hits):
    fighter = {"weapon_skill": 5, "toughness": 40}
    table = charge(FEAR | fighter, fighter, dice).answer("hold").begin("melee", [3, 3] + [1] * hits)
    assert table.next_turn().begin("melee", [3, 3]).said("duel") == [("Red", hits), ("Red", 0)]


@pytest.mark.rule("FEAR-1")
@pytest.mark.parametrize(("dice", "offers"), [(PASS, 1), (FAIL, 0)])
def test_nor_may_it_fire_at_the_charger(dice, offers):
    table = firing_line(blue=FEAR, inches=6).begin("movement").answer("overwatch").answer("charge", "Red", dice)
    assert (table.asked, len(table.offered("fire"))) == (("react", "Red"), offers)


@pytest.mark.rule("FEAR-1", "MOVE-4")
def test_a_cowed_unit_uses_no_overwatch_at_all():
    table = firing_line(inches=10).begin("movement").answer("overwatch")
    table["Red"].cowed = True
    assert table.answer("move", "ahead").done


@pytest.mark.rule("FEAR-2")
def test_a_unit_that_dares_not_charge_stays_and_may_shoot():
    table = firing_line(blue=FEAR, inches=6).begin("movement").answer("charge", "Blue", FAIL)
    assert (table.asked, table["Red"].at, table["Red"].broken) == (("order", "Blue"), 24 + 12j, False)
    assert table.begin("shooting").offered("shoot") == ["Blue"]


@pytest.mark.rule("FEAR-2")
def test_one_that_passes_charges():
    assert charge(None, FEAR, PASS).answer("hold")["Red"].engaged


@pytest.mark.rule("FEAR-3")
@pytest.mark.parametrize(
    ("gun", "blue", "dice", "broken"),
    [
        ({"fearsome": True}, {}, [1, 1, *FAIL, *FLIGHT], True),
        ({"fearsome": True}, {}, [1, 1, *PASS], False),
        ({"fearsome": True}, {}, [100], False),
        ({"kind": "fire"}, {"fears": ["fire"]}, [1, 1, *FAIL, *FLIGHT], True),
        ({"kind": "fire"}, {}, [1, 1], False),
        ({"fearsome": True}, FEAR, [1, 1, *FAIL, *FLIGHT], True),
    ],
)
def test_a_harmless_hit_by_a_feared_weapon_can_break_a_unit(gun, blue, dice, broken):
    table = firing_line(gun, blue=blue).begin("shooting").answer("shoot", "Blue", dice)
    assert table["Blue"].broken == broken


@pytest.mark.rule("FEAR-3")
def test_a_fearsome_weapon_calls_for_one_test_a_phase():
    table = firing_line({"fearsome": True}, friends=[troops("Second", [28, 12], weapon="gun")]).begin("shooting")
    table.answer("shoot", "Blue", [1, 1, *PASS]).answer("shoot", "Blue", [1, 1])
    table.next_turn().begin("shooting").answer("shoot", "Blue", [1, 1, *PASS])
    assert len(table.tests("FEAR-3")) == 2


@pytest.mark.rule("FEAR-4")
def test_causes_of_fear_ignore_each_other():
    assert charge(FEAR, FEAR, []).answer("hold")["Red"].engaged


@pytest.mark.rule("FEAR-4", "TERROR-1")
def test_to_a_cause_of_fear_terror_is_only_fear():
    assert face_off(FEAR, TERROR).begin("nerve").fired("LD-1") == 0
    assert charge(FEAR, TERROR, PASS).tests("FEAR-2") == [("Red", True)]
    assert charge(TERROR, FEAR, PASS).tests("FEAR-1") == [("Blue", True)]


@pytest.mark.rule("FEAR-1", "FEAR-2", "FEAR-3")
def test_fear_can_be_switched_off():
    off = {"rules": {"fear": False}}
    shot = firing_line({"fearsome": True}, **off).begin("shooting").answer("shoot", "Blue", [1, 1])
    for table in charge(FEAR, None, [], **off), charge(None, FEAR, [], **off), shot:
        assert table.fired("LD-1") == 0
