import pytest
from positions import AHEAD, FAIL, FLIGHT, PASS, face_off, firing_line, leader, lost_combat, troops

STUPID = {"traits": ["stupid"]}


def dazed(red=None, **scenario):
    return face_off(STUPID | (red or {}), **scenario).begin("nerve", FAIL)


@pytest.mark.rule("STUPID-1")
@pytest.mark.parametrize(("dice", "wander", "ordered"), [([3, 4], [], "Red"), ([4, 4], [4], "Blue")])
def test_a_stupid_unit_tests_once_every_turn(dice, wander, ordered):
    table = face_off(STUPID | {"models": 5}).begin("nerve", dice).begin("compulsory", wander)
    assert table.begin("movement").asked == ("order", ordered)
    assert table.next_turn().begin("nerve", PASS).begin("compulsory").begin("movement").asked == ("order", "Red")


@pytest.mark.rule("STUPID-1")
def test_no_test_while_broken_or_with_stupidity_switched_off():
    broken = face_off(STUPID)
    broken["Red"].broken = True
    for table in broken, face_off(STUPID, rules={"stupidity": False}):
        assert table.begin("nerve").fired("LD-1") == 0


@pytest.mark.rule("STUPID-2")
@pytest.mark.parametrize(("dice", "duel"), [([4, 5, 3, 1, 1], ("Red", 2)), ([3, 2, 1, 1], ("Blue", 2))])
def test_a_model_fights_on_a_four_and_else_neither_rolls_nor_parries(dice, duel):
    table = dazed({"melee_weapon": "sword"}).lock("Blue", AHEAD, "Red")
    assert table.begin("compulsory").begin("melee", dice).said("duel") == [duel]


@pytest.mark.rule("STUPID-2")
def test_each_model_rolls_for_itself():
    table = dazed({"models": 3, "attacks": 0}, blue={"models": 3, "attacks": 0}).lock("Blue", AHEAD, "Red")
    assert table.begin("melee", [3, 4, 1]).said("stops-fighting") == [("Red", 2)]


@pytest.mark.rule("STUPID-3")
@pytest.mark.parametrize(("dice", "end"), [([3, 3], 28 + 12j), ([1, 6], 24 + 8j), ([4], 24 + 12j)])
def test_on_one_to_three_it_wanders_a_full_move_by_the_clock(dice, end):
    assert dazed().begin("compulsory", dice)["Red"].at == pytest.approx(end)


@pytest.mark.rule("STUPID-3", "STUPID-2")
@pytest.mark.parametrize(("inches", "dice"), [(3.9, [4, 3, 3]), (4.1, [])])
def test_it_engages_an_enemy_that_it_meets_and_must_roll_to_fight(inches, dice):
    table = dazed(inches=inches).begin("compulsory", [1, 12]).begin("melee", dice)
    assert table.said("duel") == [("Red", 0)] * bool(dice)


@pytest.mark.rule("STUPID-3", "MOVE-3")
def test_it_does_not_react_to_a_charge():
    assert dazed().begin("compulsory", [4]).begin("movement").answer("charge", "Red")["Red"].engaged


@pytest.mark.rule("STUPID-4")
@pytest.mark.parametrize(("dice", "acts"), [(PASS, True), (FAIL, False)])
def test_it_neither_shoots_nor_casts(dice, acts):
    table = firing_line(red={"traits": ["stupid", "character"], "psi_level": 1}).begin("nerve", dice)
    assert [table.begin(phase).done for phase in ("psionics", "shooting")] == [not acts] * 2


@pytest.mark.rule("STUPID-4")
def test_it_takes_no_other_psychology_test():
    table = face_off(STUPID, {"traits": ["terror"]}, friends=[troops("Runner", [21, 12])])
    table["Runner"].broken = True
    assert table.begin("nerve", FAIL).fired("LD-1") == 1


@pytest.mark.rule("STUPID-5")
def test_a_stupid_mount_tests_on_its_riders_leadership():
    table = face_off({"traits": ["stupid-mount"], "leadership": 9}).begin("nerve", [5, 5])
    assert (table.needed("STUPID-5"), table["Red"].dazed) == ([9], True)


def with_dolt(dice):
    table = face_off({"models": 4}, friends=[leader("Dolt", joined="Red", **STUPID)])
    return table.begin("nerve", FAIL).begin("compulsory", dice)


@pytest.mark.rule("STUPID-3", "CHAR-4")
def test_a_dazed_character_wanders_out_of_an_alert_squad():
    table = with_dolt([3, 6])
    assert (table["Red"].characters, table.gap("Dolt", "Red")) == (0, pytest.approx(4.05))


@pytest.mark.rule("STUPID-3", "CHAR-1")
@pytest.mark.parametrize(("order", "joined"), [(["hold"], "Red"), (["move", "left"], None), (["charge", "Blue"], None)])
def test_one_that_stands_idle_takes_no_order_and_is_left_behind(order, joined):
    table = with_dolt([4]).begin("movement")
    assert table.offered("leave") == []
    dolt = table.answer(*order).answer("hold").battle.unit("Dolt")
    assert (dolt.joined, dolt.engaged) == (joined, False)


@pytest.mark.rule("STUPID-3", "MELEE-4")
def test_it_makes_no_follow_up():
    table = lost_combat(blue=STUPID).begin("nerve", FAIL).begin("melee", [6] * 12 + FAIL + FLIGHT)
    assert (table.done, table.said("follows-up")) == (True, [])


@pytest.mark.rule("STUPID-4", "CHAR-1")
def test_a_character_that_outlives_a_dazed_squad_is_dazed():
    friends, squad = [leader("Chief", joined="Red", weapon="gun")], STUPID | {"models": 2}
    table = firing_line(red=squad, blue={"weapon": "gun", "models": 2}, friends=friends, first="blue")
    table.begin("nerve", FAIL).begin("shooting").answer("shoot", "Red", [1, 1, 7, 7])
    assert (table.done, table.battle.unit("Chief").conditions) == (True, ["dazed"])
