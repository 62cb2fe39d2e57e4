import pytest
from positions import AHEAD, FAIL, FLIGHT, LEFT, PASS, RIGHT, Position, face_off, ground, leader, lost_combat, troops

from dreadfield.engine.model.enums import Cover

FRENZY = {"traits": ["frenzy"]}


def raging(red=None, **scenario):
    return face_off(FRENZY | (red or {}), **scenario).begin("nerve").answer("hold")


@pytest.mark.rule("FRENZY-1")
@pytest.mark.parametrize(("inches", "on", "rages"), [(8, True, True), (8.1, True, False), (8, False, False)])
def test_it_rages_with_an_enemy_in_charge_range(inches, on, rages):
    assert face_off(FRENZY, inches=inches, rules={"frenzy": on}).begin("nerve")["Red"].raging == rages


@pytest.mark.rule("FRENZY-1")
@pytest.mark.parametrize(("terrain", "prey"), [([], "Near"), ([ground("rock", [27, 12], [1, 1])], "Blue")])
def test_it_must_charge_the_nearest_enemy_that_it_sees(terrain, prey):
    table = raging(foes=[troops("Near", [30, 12])], terrain=terrain).begin("compulsory")
    assert table.asked == ("react", prey)
    assert table.answer("hold")[prey].engaged


@pytest.mark.rule("FRENZY-1")
def test_the_rage_ends_when_no_enemy_is_in_range():
    assert not raging().place("Blue", 9, AHEAD, "Red").next_turn().begin("nerve")["Red"].raging


@pytest.mark.rule("FRENZY-2")
def test_it_has_double_attacks_and_cannot_parry():
    table = raging({"attacks": 2, "melee_weapon": "sword"}).lock("Blue", AHEAD, "Red")
    assert table.begin("melee", [2, 2, 2, 5, 6, 1]).said("duel") == [("Blue", 1)]


def victorious(**scenario):
    """Blue, raging, is about to beat Red."""
    return lost_combat(blue=FRENZY, **scenario).begin("nerve").answer("hold")


@pytest.mark.rule("FRENZY-3")
def test_it_must_follow_up_and_engage_if_it_can():
    table = victorious(friends=[troops("Second", [4, 4])]).place("Second", 2, LEFT, "Blue")
    assert table.begin("melee", [*FAIL, 3, 3, *PASS]).done
    assert table["Second"].engaged


@pytest.mark.rule("FRENZY-3")
def test_it_never_follows_up_into_cover():
    table = victorious(terrain=[ground("wood", [24, 11], [6, 5])]).begin("melee", [*FAIL, 3, 3])
    assert (table["Blue"].cover, table["Blue"].at) == (Cover.NONE, pytest.approx(24 + 13.5j, abs=0.05))


@pytest.mark.rule("FRENZY-4")
def test_it_takes_no_other_psychology_test():
    table = face_off(FRENZY, {"traits": ["terror"]}, friends=[troops("Runner", [21, 12])])
    table["Runner"].broken, table["Runner"].broke_on = True, 1
    table.begin("nerve").answer("hold").begin("compulsory").answer("hold")
    assert (table["Red"].engaged, table.fired("LD-1")) == (True, 0)


@pytest.mark.rule("FRENZY-5")
@pytest.mark.parametrize(("dice", "asked"), [([3, 4], None), ([4, 4], ("react", "Blue"))])
def test_a_leadership_test_restrains_it_for_the_turn(dice, asked):
    table = face_off(FRENZY).begin("nerve").answer("restrain", dice=dice)
    assert table.begin("compulsory").asked == asked
    assert table.next_turn().begin("nerve").asked == ("restrain", "Red")


@pytest.mark.rule("FRENZY-5")
def test_restraint_suspends_the_immunity_too():
    table = face_off(FRENZY, {"traits": ["terror"]}).begin("nerve").answer("restrain", dice=PASS * 2)
    assert table.tests("TERROR-3") == [("Red", True)]


@pytest.mark.rule("FRENZY-6")
def test_frenzy_is_lost_for_good_by_breaking_in_melee_and_only_so():
    beaten = lost_combat(FRENZY).begin("melee", FAIL + FLIGHT)
    scared = face_off(FRENZY, {"traits": ["terror"]}).begin("nerve").answer("restrain", dice=PASS + FAIL + FLIGHT)
    for table in beaten, scared:
        table.next_turn().begin("rally", PASS).next_turn().place("Blue", 3, RIGHT, "Red").begin("nerve")
    assert (beaten["Red"].raging, scared["Red"].raging) == (False, True)


@pytest.mark.rule("FRENZY-4", "MOVE-3")
def test_it_does_not_flee_a_charge():
    table = face_off(None, FRENZY).begin("nerve").answer("hold").begin("movement").answer("charge", "Blue")
    assert table["Blue"].engaged


@pytest.mark.rule("FRENZY-4", "PANIC-8")
def test_it_does_not_panic_at_burning_as_the_turn_begins():
    table = raging({"models": 4}).lock("Blue", AHEAD, "Red").next_turn()
    table["Red"].burning = 1
    assert (table.begin("nerve", [10])["Red"].models, table.fired("LD-1"), table["Red"].raging) == (3, 0, True)


@pytest.mark.rule("FRENZY-1", "SITE-2")
@pytest.mark.parametrize(("door", "y", "rages"), [("red", 23, True), ("blue", 19, False)])
@pytest.mark.parametrize("inside", ["Red", "Blue"])
def test_rage_is_measured_to_and_from_a_door(door, y, rages, inside):
    """The nearer garrison has its door on the far side."""
    berserk, victim = [[24, y], [24, 12]][:: 1 if inside == "Red" else -1]
    house = ground("building", [24, y], [6, 6], door=door)
    table = Position([troops("Red", berserk, **FRENZY)], [troops("Blue", victim)], terrain=[house])
    table[inside].hidden = False
    assert table.begin("nerve")["Red"].raging == rages


@pytest.mark.rule("FRENZY-1", "CHAR-4")
def test_a_character_charges_through_a_gap_too_narrow_for_its_squad():
    walls = [ground("rock", [x, 16], [20, 1]) for x in (13.25, 34.75)]
    table = face_off({"models": 9}, friends=[leader("Chief", joined="Red", **FRENZY)], terrain=walls)
    table.begin("nerve").answer("hold").begin("compulsory").answer("hold")
    assert (table["Chief"].engaged, table["Red"].engaged) == (True, False)


@pytest.mark.rule("FRENZY-1")
def test_no_rage_at_a_sleeper_nor_at_an_enemy_too_far_over_rough_ground():
    sleeper, wooded = face_off(FRENZY), face_off(FRENZY, terrain=[ground("wood", [24, 15], [30, 2])])
    sleeper["Blue"].asleep = 2
    assert [table.begin("nerve")["Red"].raging for table in (sleeper, wooded)] == [False, False]


@pytest.mark.rule("FRENZY-3", "HATE-3", "CHAR-4")
@pytest.mark.parametrize("chief", [FRENZY, {"hates": ["Second"]}])
@pytest.mark.parametrize(("answer", "pursuer"), [(["hold"], "Chief"), (["move-at", "Second"], "Blue")])
def test_a_character_follows_up_alone_unless_its_squad_goes_the_same_way(chief, answer, pursuer):
    table = lost_combat(friends=[troops("Second", [4, 4])], foes=[leader("Chief", joined="Blue", **chief)])
    table["Chief"].raging = chief == FRENZY
    table.place("Second", 1.9, LEFT, "Blue").begin("melee", [*FAIL, 3, 3, *PASS]).answer(*answer)
    assert table.battle.unit("Second").fighting == [pursuer]
