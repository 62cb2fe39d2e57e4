import pytest
from positions import FAIL, FLIGHT, LEFT, PASS, RIGHT, Position, face_off, ground, leader, lost_combat, troops

from dreadfield.engine.model.enums import Fate

COPSE = ground("wood", [24, 12], [3, 3])
"""Round Red."""


def fleeing(red=None, left=None, **scenario):
    """Red broke in an earlier turn, and has so many models left."""
    table = face_off(red, **scenario)
    table["Red"].broken = True
    if left:
        table["Red"].models, table["Red"].wounds_left[left:] = left, 0
    return table


@pytest.mark.rule("LD-1")
@pytest.mark.parametrize(
    ("chief", "dice", "passed"), [(5, [3, 4], True), (5, [4, 4], False), (9, [4, 5], True), (9, [5, 5], False)]
)
def test_a_test_passes_at_or_under_the_highest_leadership(chief, dice, passed):
    table = fleeing({"models": 4}, friends=[leader("Chief", joined="Red", leadership=chief)])
    assert table.begin("rally", dice).tests("BREAK-2") == [("Red", passed)]


@pytest.mark.rule("BREAK-1")
@pytest.mark.parametrize(("move", "dice"), [(6, [2, 3]), (6.5, [2, 3, 4])])
def test_a_broken_unit_flees_homeward_on_two_dice_or_three(move, dice):
    assert fleeing({"move": move}).begin("compulsory", dice)["Red"].at == pytest.approx(24 + (12 - sum(dice)) * 1j)


@pytest.mark.rule("BREAK-1")
def test_blues_home_is_the_other_edge():
    table = face_off()
    table["Blue"].broken = True
    assert table.begin("compulsory", [2, 3])["Blue"].at == pytest.approx(24 + 24j)


@pytest.mark.rule("BREAK-1")
def test_it_flees_from_the_cause_at_once_and_not_again_that_turn():
    table = face_off(blue={"traits": ["terror"]}).place("Blue", 5, LEFT, "Red").begin("nerve", [*FAIL, 2, 3])
    assert table.begin("compulsory")["Red"].at == pytest.approx(29 + 12j)
    assert table.next_turn().begin("compulsory", [2, 3])["Red"].at == pytest.approx(29 + 7j)


@pytest.mark.rule("BREAK-1")
@pytest.mark.parametrize(("dice", "fate", "points"), [([5, 5], Fate.FIGHTING, 0), ([5, 6], Fate.FLED, 4 * 13)])
def test_it_is_lost_when_its_footprint_crosses_the_edge(dice, fate, points):
    table = fleeing({"models": 4, "points": 13}).begin("compulsory", dice)
    assert (table["Red"].fate, table.battle.scores["blue"]) == (fate, points)


@pytest.mark.rule("BREAK-1")
def test_it_runs_on_until_it_is_clear_of_friends():
    table = fleeing(friends=[troops("Friends", [24, 8], 4)]).begin("compulsory", [2, 2])
    assert table["Red"].at == pytest.approx(24 + 6.4j, abs=0.1)


@pytest.mark.rule("BREAK-1")
def test_it_goes_round_rock():
    end = fleeing(terrain=[ground("rock", [24, 9], [2, 2])]).begin("compulsory", [4, 4])["Red"].at
    assert end.imag < 6
    assert abs(end.real - 24) > 1


@pytest.mark.rule("BREAK-1")
def test_with_no_way_out_it_is_destroyed():
    walls = [ground("rock", at, [1, 1]) for at in ([25.1, 12], [22.9, 12], [24, 10.9])]
    table = lost_combat(terrain=walls).begin("melee", FAIL + FLIGHT)
    assert (table.said("trapped"), table["Red"].fate) == ([("Red", 0)], Fate.KILLED)


@pytest.mark.rule("BREAK-1")
@pytest.mark.parametrize(("left", "dice"), [(3, []), (2, FLIGHT)])
def test_in_cover_it_cowers_unless_too_small_to_rally(left, dice):
    table = fleeing({"models": 12}, left, terrain=[COPSE]).begin("compulsory", dice)
    assert table["Red"].at == pytest.approx(24 + (12 - sum(dice)) * 1j)


@pytest.mark.rule("BREAK-1")
def test_a_charge_or_a_lost_melee_drives_it_out_of_cover():
    charged = fleeing(terrain=[COPSE], inches=3).begin("movement").answer("charge", "Red", [4, 4])
    beaten = lost_combat(terrain=[COPSE]).begin("melee", [*FAIL, 4, 4])
    assert charged["Red"].at == beaten["Red"].at == pytest.approx(24 + 4j)


@pytest.mark.rule("BREAK-1")
def test_it_takes_no_orders_and_no_psychology_tests():
    table = fleeing(blue={"traits": ["terror"]})
    assert table.begin("nerve").begin("movement").asked == ("order", "Blue")
    assert table.fired("LD-1") == 0


@pytest.mark.rule("BREAK-1")
@pytest.mark.parametrize(("models", "end"), [(2, 24 + 10j), (13, 26 + 12j)])
def test_a_loser_flees_from_the_opponent_with_most_models(models, end):
    table = lost_combat(foes=[troops("Other", [4, 30], models)]).lock("Other", LEFT, "Red")
    assert table.begin("melee", FAIL + FLIGHT)["Red"].at == pytest.approx(end)


@pytest.mark.rule("BREAK-1", "MOVE-3", "MELEE-4")
def test_a_unit_with_no_move_never_leaves_its_place():
    chained = {"move": 0}
    beaten = lost_combat(chained).begin("melee", FAIL).next_turn().begin("compulsory")
    assert (beaten["Red"].broken, beaten["Red"].at) == (True, 24 + 12j)
    assert face_off(None, chained).begin("movement").answer("charge", "Blue")["Blue"].engaged
    assert lost_combat(blue=chained).begin("melee", FAIL + FLIGHT).done


@pytest.mark.rule("BREAK-1")
@pytest.mark.parametrize(("version", "fate"), [(2, Fate.FIGHTING), (1, Fate.FLED)])
def test_the_edge_halts_a_unit_in_the_turn_that_it_breaks(version, fate):
    assert lost_combat(format=version).begin("melee", [*FAIL, 6, 6])["Red"].fate == fate


@pytest.mark.rule("BREAK-1", "BREAK-2")
@pytest.mark.parametrize(("dice", "fate"), [(PASS, Fate.FIGHTING), (FAIL + FLIGHT, Fate.FLED)])
def test_it_runs_on_only_after_failing_to_rally(dice, fate):
    table = lost_combat(format=2).begin("melee", [*FAIL, 6, 6]).begin("rally").next_turn().begin("compulsory")
    assert table["Red"].at == pytest.approx(24 + 0.5j, abs=0.1)
    assert table.begin("rally", dice)["Red"].fate == fate


@pytest.mark.rule("BREAK-1")
def test_a_unit_with_its_back_to_the_edge_is_not_trapped():
    table = face_off(blue={"traits": ["terror"]}, format=2)
    table["Red"].at = 0.5 + 12j
    assert table.place("Blue", 3, RIGHT, "Red").begin("nerve", FAIL + FLIGHT)["Red"].at == 0.5 + 12j
    assert table["Red"].fate == Fate.FIGHTING


@pytest.mark.rule("BREAK-2")
@pytest.mark.parametrize(("left", "dice", "broken"), [(3, PASS, False), (3, FAIL, True), (2, [], True)])
def test_a_quarter_of_a_unit_can_rally_and_is_then_shaken(left, dice, broken):
    table = fleeing({"models": 12}, left).begin("rally", dice).next_turn()
    assert (table["Red"].broken, table["Red"].shaken) == (broken, not broken)


@pytest.mark.rule("BREAK-2")
def test_no_rally_in_the_turn_that_it_broke():
    table = lost_combat().begin("melee", FAIL + FLIGHT).begin("rally")
    assert table.next_turn().begin("rally", PASS).tests("BREAK-2") == [("Red", True)]


@pytest.mark.rule("BREAK-3")
@pytest.mark.parametrize(("traits", "needed"), [([], 4), (["stubborn"], 7)])
def test_stubborn_units_ignore_the_margin(traits, needed):
    assert lost_combat({"traits": traits}, 3).begin("melee", PASS).needed("MELEE-3") == [needed]


def ordeals(trait):
    """Ways to put a unit with this trait to each kind of test."""
    red = {"traits": [trait]}
    fear = face_off(red, {"traits": ["fear"]})
    panic = Position([troops("Red", [9, 9], **red), troops("Runner", [12, 9])], [troops("Blue", [30, 30])])
    panic["Runner"].broken = True
    return {
        "break": lambda dice: lost_combat(red).begin("melee", dice),
        "fear": lambda dice: fear.begin("movement").answer("charge", "Blue", dice),
        "terror": lambda dice: face_off(red, {"traits": ["terror"]}).begin("nerve", dice),
        "panic": lambda dice: panic.begin("nerve", dice),
    }


@pytest.mark.rule("BREAK-3")
@pytest.mark.parametrize(
    ("trait", "waived"),
    [
        ("unbreakable", "break fear terror panic"),
        ("swarm", "break fear terror panic"),
        ("robot", "break fear terror panic"),
        ("immune-to-fear", "fear"),
        ("immune-to-terror", "terror"),
        ("immune-to-panic", "panic"),
    ],
)
def test_immunities(trait, waived):
    for test, play in ordeals(trait).items():
        assert play([] if test in waived else PASS).fired("LD-1") == (test not in waived)


@pytest.mark.rule("BREAK-4", "FRENZY-4", "STUPID-4")
@pytest.mark.parametrize("mood", ["raging", "dazed"])
def test_a_break_test_is_no_psychology_test(mood):
    table = lost_combat()
    setattr(table["Red"], mood, True)
    assert table.begin("melee", [6] * (mood == "dazed") + PASS).tests("MELEE-3") == [("Red", True)]


@pytest.mark.rule("BREAK-4")
@pytest.mark.parametrize(("dice", "raging"), [(PASS, True), (FAIL, False)])
def test_stupidity_suspends_frenzy(dice, raging):
    assert face_off({"traits": ["stupid", "frenzy"]}).begin("nerve", dice)["Red"].raging == raging
