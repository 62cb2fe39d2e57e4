import pytest
from positions import AHEAD, FAIL, PASS, face_off, firing_line, leader, troops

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


@pytest.mark.rule("STUPID-1", "CHAR-1")
def test_a_dazed_character_stays_put_in_its_squad():
    table = face_off({"models": 4}, friends=[leader("Dolt", joined="Red", traits=["stupid"])]).begin("nerve", FAIL)
    assert (table.begin("compulsory").begin("movement").asked, table.offered("leave")) == (("order", "Red"), [])
