"""Damage dice, second weapons and Move or fire, and the estimates by which a gun is picked."""

import pytest
from icepool import Die, d
from positions import firing_line, leader

from dreadfield.engine.rules.combat.estimates import wounds_a_hit

GUNS = {"sweeper": {"range": 12, "bonus": 3, "full_auto": 6}, "piercer": {"range": 24, "bonus": 3, "penetration": 20}}
HEAVY = {"move_or_fire": True}


def fired(table):
    return [event.about[1] for event in table.battle.events if event.kind == "takes-aim"]


@pytest.mark.rule("SHOOT-4")
@pytest.mark.parametrize(("sides", "dice", "left"), [(3, [3, 3], 2), (6, [6, 6], 1), (6, [1, 3], 3)])
def test_damage_dice_may_be_d3s_or_d6s(sides, dice, left):
    guns = {"musket": {"range": 24, "damage": f"2D{sides}+5"}}
    table = firing_line(red={"weapon": "musket"}, blue={"wounds": 3}, weapons=guns).begin("shooting")
    assert table.answer("shoot", "Blue", [1, *dice])["Blue"].wounds_left[0] == left


@pytest.mark.rule("SHOOT-4")
@pytest.mark.parametrize(("armour", "inches", "gun"), [(0, 6, "sweeper"), (9, 6, "piercer"), (0, 13, "piercer")])
@pytest.mark.parametrize("step", [1, -1])
def test_a_model_fires_whichever_gun_should_do_more_harm(armour, inches, gun, step):
    red = dict(zip(("weapon", "second_weapon"), list(GUNS)[::step], strict=True))
    table = firing_line(red=red, blue={"armour": armour, "models": 9, "points": 0}, inches=inches, weapons=GUNS)
    assert fired(table.begin("shooting").answer("shoot", "Blue", [100])) == [gun]


@pytest.mark.rule("SHOOT-3")
@pytest.mark.parametrize(("order", "targets"), [(["hold"], ["Blue"]), (["move", "ahead"], [])])
@pytest.mark.parametrize("bearer", ["squad", "character"])
def test_a_move_or_fire_gun_is_silent_in_a_turn_of_moving(order, targets, bearer):
    friends = [leader("Chief", joined="Red", weapon="gun")] * (bearer == "character")
    red = {"models": 2, "weapon": "none" if friends else "gun"}
    table = firing_line(HEAVY, red, friends=friends).begin("movement").answer(*order)
    assert table.begin("shooting").offered("shoot") == targets
    assert table.next_turn().begin("shooting").offered("shoot") == ["Blue"]


@pytest.mark.rule("SHOOT-3", "SHOOT-4")
def test_after_moving_a_model_falls_back_on_its_second_gun():
    table = firing_line(HEAVY, {"second_weapon": "pistol"}, inches=10).begin("movement").answer("move", "ahead")
    assert fired(table.begin("shooting").answer("shoot", "Blue", [100])) == ["pistol"]


@pytest.mark.rule("SHOOT-3", "PSI-STUN")
def test_a_stunned_model_dodges_nothing():
    table = firing_line({"spray": True}, blue={"models": 2, "toughness": 40}, inches=10)
    table["Blue"].stunned = 0b01
    assert table.begin("shooting").answer("shoot", "Blue", [5, 1]).said("blasted") == [("Blue", 1)]


@pytest.mark.rule("CORE-9")
@pytest.mark.parametrize("sides", [3, 6, 10])
@pytest.mark.parametrize(("ward", "wounds"), [(None, 2), (5, 1), (2, 3)])
def test_the_wounds_expected_of_a_hit_are_exact(sides, ward, wounds):
    blue = {"toughness": 4, "wounds": wounds, **({"ward": ward} if ward else {})}
    table = firing_line({"dice": 3, "sides": sides}, blue=blue)
    tells = Die([int(not ward or face < ward) for face in range(1, 7)])
    exact = (((3 @ d(sides)) // 4) @ tells).clip(max_outcome=wounds).mean()
    gun = table.state.weapons[table["Red"].gun]
    assert wounds_a_hit(table.state, table["Red"], gun, table["Blue"]) == pytest.approx(float(exact))
