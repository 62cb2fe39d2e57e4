import pytest
from positions import AHEAD, PASS, RIGHT, face_off, firing_line, ground, leader, troops

from dreadfield.engine.model.enums import Rate
from dreadfield.engine.rules.combat.shots import jams

TOUGH = {"wounds": 40}
DODGE, STUMBLE = 30, 31
"""Either side of a trooper's Agility."""


def fire(table, dice):
    return table.begin("shooting").answer("shoot", "Blue", dice)


def wounds(table):
    return table["Blue"].wounds - table["Blue"].wounds_left[0]


@pytest.mark.rule("SHOOT-1")
@pytest.mark.parametrize(("points", "needed"), [(2, 40), (3, 45), (8, 70), (9, 70)])
def test_each_spare_action_point_aims_up_to_thirty(points, needed):
    assert fire(firing_line(red={"action_points": points}), [100]).needed("SHOOT-2") == [needed]


@pytest.mark.rule("SHOOT-1")
def test_who_may_not_shoot_or_be_shot():
    broken = firing_line()
    broken["Red"].broken = True
    engaged = firing_line(foes=[troops("Pin", [4, 30])]).lock("Pin", RIGHT, "Red")
    target_engaged = firing_line(friends=[troops("Pin", [4, 4])]).lock("Pin", RIGHT, "Blue")
    for table in broken, engaged, target_engaged, firing_line(red={"action_points": 1}):
        assert table.begin("shooting").done


@pytest.mark.rule("SHOOT-1")
def test_every_model_fires():
    assert wounds(fire(firing_line(red={"models": 3}, blue=TOUGH), [60, 61, 60, 7, 7])) == 2


@pytest.mark.rule("SHOOT-1")
@pytest.mark.parametrize(
    ("inches", "toward", "guards", "exposed"), [(4, 1, 4, False), (4.1, 1, 4, True), (2, -1, 4, True), (4, 1, 1, True)]
)
def test_a_character_near_a_squad_is_a_target_only_as_the_nearest(inches, toward, guards, exposed):
    table = firing_line(blue={"models": guards}, inches=10, foes=[leader("Chief", [4, 30])])
    table.place("Chief", inches, toward * AHEAD, "Blue")
    assert ("Chief" in table.begin("shooting").offered("shoot")) == exposed


@pytest.mark.rule("SHOOT-2")
@pytest.mark.parametrize(("inches", "size", "needed"), [(12, 0, 70), (12.1, 0, 60), (20, 20, 80), (20, -10, 50)])
def test_short_range_and_size(inches, size, needed):
    assert fire(firing_line(blue={"size": size}, inches=inches), [100]).needed("SHOOT-2") == [needed]


@pytest.mark.rule("SHOOT-2")
@pytest.mark.parametrize(
    ("gun", "needed", "rolled", "hits"),
    [
        ({}, 60, 2, 1),
        ({"semi_auto": 3}, 50, 31, 1),
        ({"semi_auto": 3}, 50, 30, 2),
        ({"semi_auto": 2}, 50, 2, 2),
        ({"full_auto": 5}, 40, 31, 1),
        ({"full_auto": 5}, 40, 30, 2),
        ({"semi_auto": 2, "full_auto": 3}, 40, 2, 3),
    ],
)
def test_troops_fire_at_the_fastest_rate_which_caps_the_hits(gun, needed, rolled, hits):
    table = fire(firing_line(gun, blue=TOUGH), [rolled] + [7] * hits)
    assert (table.needed("SHOOT-2"), wounds(table)) == ([needed], hits)


@pytest.mark.rule("SHOOT-2", "SHOOT-3")
@pytest.mark.parametrize(
    ("reliable", "rate", "least"), [(False, Rate.SINGLE, 96), (False, Rate.FULL_AUTO, 94), (True, Rate.FULL_AUTO, 100)]
)
def test_the_roll_that_jams_a_vehicles_weapon(reliable, rate, least):
    table = firing_line({"reliable": reliable})
    gun = table.state.weapons[table["Red"].gun]
    assert [rolled for rolled in range(1, 101) if jams(table.state, gun, rate, rolled)] == list(range(least, 101))


@pytest.mark.rule("SHOOT-3")
@pytest.mark.parametrize(("points", "needed"), [(2, 40), (3, 55)])
def test_accurate_rewards_aiming(points, needed):
    assert fire(firing_line({"accurate": True}, {"action_points": points}), [100]).needed("SHOOT-2") == [needed]


@pytest.mark.rule("SHOOT-3")
@pytest.mark.parametrize(
    ("gun", "dice", "lost"),
    [
        ({"proven": 7}, [1], 1),
        ({"proven": 6}, [1], 0),
        ({"tearing": True}, [6, 7], 1),
        ({"tearing": True}, [6, 6], 0),
        ({"storm": True}, [7, 7], 2),
    ],
)
def test_proven_tearing_and_storm(gun, dice, lost):
    assert wounds(fire(firing_line(gun, blue=TOUGH), [1, *dice])) == lost


@pytest.mark.rule("SHOOT-3")
@pytest.mark.parametrize(("inches", "dice", "left"), [(1.4, [STUMBLE, 7], 0), (1.4, [DODGE], 1), (1.6, [], 1)])
def test_a_blast_hits_each_model_under_it_that_fails_to_dodge(inches, dice, left):
    table = firing_line({"blast": 2}, foes=[troops("Other", [4, 30])]).place("Other", inches, RIGHT, "Blue")
    assert fire(table, [1, DODGE, *dice])["Other"].models == left


@pytest.mark.rule("SHOOT-3")
@pytest.mark.parametrize(("dice", "lost"), [([50], 0), ([51, 7], 1)])
def test_cover_helps_against_a_blast(dice, lost):
    table = firing_line({"blast": 2}, blue=TOUGH, terrain=[ground("wood", [24, 33], [2, 2])])
    assert wounds(fire(table, [1, *dice])) == lost


@pytest.mark.rule("SHOOT-3")
def test_a_missed_blast_scatters_by_the_clock():
    """Twelve metres are 6", and three o'clock is to the shooter's right."""
    table = firing_line({"blast": 1}, foes=[troops("Other", [30, 33])])
    assert fire(table, [61, 4, 4, 4, 3, STUMBLE, 7])["Other"].models == 0


@pytest.mark.rule("SHOOT-3", "CORE-3")
@pytest.mark.parametrize(("rolled", "points"), [(15, 6), (16, 3)])
def test_concussive_shakes_a_unit_that_fails_a_toughness_test(rolled, points):
    assert fire(firing_line({"concussive": 2}), [1, 1, rolled]).next_turn()["Blue"].ap == points


@pytest.mark.rule("SHOOT-3")
@pytest.mark.parametrize(("agility", "burn", "lost"), [(DODGE, [], 0), (STUMBLE, [6], 0), (STUMBLE, [7], 1)])
def test_flame_burns_once_through_armour_in_the_next_nerve_phase(agility, burn, lost):
    table = fire(firing_line({"flame": True}, blue=TOUGH | {"armour": 20}), [1, 1, agility])
    table.end_turn([6, 1]).answer("go-first", dice=burn)
    assert wounds(table.next_turn().begin("nerve")) == lost


@pytest.mark.rule("SHOOT-3")
@pytest.mark.parametrize(("across", "dice", "left"), [(3, [STUMBLE, 7], 0), (3.5, [], 1)])
def test_spray_covers_a_cone_with_no_roll_to_hit(across, dice, left):
    """Ten inches from the muzzle, a 30° cone touches a base whose centre is 3.2" off its axis."""
    table = firing_line({"spray": True}, inches=6, foes=[troops("Other", [24 + across, 22.5])])
    assert fire(table, [DODGE, *dice])["Other"].models == left


@pytest.mark.rule("SHOOT-4")
@pytest.mark.parametrize(("weapon", "reach", "fells"), [("rifle", 24, 7), ("pistol", 12, 8)])
def test_rifle_and_pistol(weapon, reach, fells):
    def armed(inches):
        return face_off({"weapon": weapon}, TOUGH, inches, table=[48, 48])

    assert armed(reach + 0.1).begin("shooting").done
    assert [wounds(fire(armed(reach), [1, die])) for die in (fells - 1, fells)] == [0, 1]


@pytest.mark.rule("SHOOT-4")
@pytest.mark.parametrize(("inches", "dice", "lost"), [(24, [1, 1, 1, 1, 1, 1, 1, 7, 7], 4), (36, [1, 1, 1, 1, 1], 2)])
def test_one_model_has_the_launcher_and_fires_it_first(inches, dice, lost):
    red = {"models": 3, "weapon": "rifle", "special_weapon": "launcher"}
    assert wounds(fire(face_off(red, TOUGH, inches, table=[48, 60]), dice)) == lost


@pytest.mark.rule("SHOOT-4")
def test_a_flamer_sprays_burns_and_frightens():
    table = fire(face_off({"weapon": "flamer"}, TOUGH, 8), [STUMBLE, 6, STUMBLE, *PASS])
    assert (wounds(table), table["Blue"].burning, table.tests("FEAR-3")) == (1, 1, [("Blue", True)])


@pytest.mark.rule("SHOOT-4")
@pytest.mark.parametrize("weapon", ["claws", "power-fist"])
def test_claws_and_fists_roll_two_dice_and_pierce_armour(weapon):
    table = face_off({"melee_weapon": weapon}, TOUGH | {"armour": 8}).lock("Blue", AHEAD, "Red")
    assert wounds(table.begin("melee", [4, 3, 5, 6, *PASS])) == 2
