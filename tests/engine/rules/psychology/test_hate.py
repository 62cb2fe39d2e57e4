import pytest
from positions import AHEAD, FAIL, LEFT, PASS, RIGHT, face_off, lost_combat, troops

HATES = {"hates": ["everyone"]}


@pytest.mark.rule("HATE-1")
@pytest.mark.parametrize(
    ("hates", "on", "needed"),
    [("Far", True, 10), ("plain", True, 10), ("blue", True, 10), ("horror", True, 7), ("Far", False, 7)],
)
def test_a_grudge_gives_leadership_ten_for_break_and_rally_tests(hates, on, needed):
    table = lost_combat({"hates": [hates]}, 2, rules={"hatred": on}, foes=[troops("Far", [4, 30])])
    table.begin("melee", [*FAIL, 3, 3]).next_turn().begin("rally", PASS)
    assert (table.needed("MELEE-3"), table.needed("BREAK-2")) == ([needed - 2], [needed])


@pytest.mark.rule("HATE-1")
def test_but_not_for_other_tests():
    assert face_off(HATES, {"traits": ["terror"]}).begin("nerve", PASS).needed("TERROR-3") == [7]


@pytest.mark.rule("HATE-1")
def test_the_grudge_ends_when_the_enemy_has_left_the_table():
    table = lost_combat({"hates": ["Far"]}, foes=[troops("Far", [4, 35])])
    table["Far"].broken = True
    assert table.begin("compulsory", [1, 1]).begin("melee", PASS).needed("MELEE-3") == [6]


@pytest.mark.rule("HATE-2")
@pytest.mark.parametrize(("thrown", "again"), [([4, 2, 2], []), ([4, 1, 1], [2, 2]), ([3, 2, 1], [4, 2, 2])])
def test_in_the_first_round_ones_are_thrown_again_and_so_is_a_poor_hand(thrown, again):
    table = face_off(HATES | {"attacks": 3}).lock("Blue", AHEAD, "Red").begin("melee", [*thrown, *again, 4])
    assert table.next_turn().begin("melee", [3, 2, 2, 3]).said("duel") == [("Red", 0)] * 2


@pytest.mark.rule("HATE-2")
def test_no_second_throw_against_another_foe():
    table = face_off({"hates": ["Far"]}, foes=[troops("Far", [4, 30])]).lock("Blue", AHEAD, "Red")
    assert table.begin("melee", [2, 2]).fired("HATE-2") == 0


@pytest.mark.rule("HATE-2")
def test_a_hated_foe_that_joins_the_melee_later_has_its_own_first_round():
    table = face_off({"hates": ["Blue"], "models": 2}, foes=[troops("Other", [4, 30], 2)]).lock("Other", LEFT, "Red")
    table.state.rules.gang_limit = 1
    table.begin("melee", [2] * 4).next_turn().lock("Blue", RIGHT, "Red")
    assert table.begin("melee", [2, 2, 4, 4, *PASS]).fired("HATE-2") == 1


@pytest.mark.rule("HATE-3")
@pytest.mark.parametrize(("inches", "left"), [(2, 0), (7, 5)])
def test_it_must_follow_up_toward_the_hated_enemy(inches, left):
    table = lost_combat(blue={"hates": ["Hated"]}, friends=[troops("Hated", [4, 4])])
    assert table.place("Hated", inches, LEFT, "Blue").begin("melee", [*FAIL, 1, 2, *PASS]).done
    assert (table.gap("Blue", "Hated"), table["Hated"].engaged) == (pytest.approx(left, abs=1e-3), left == 0)
