import cmath
import math

import pytest
from positions import AHEAD, FAIL, FLIGHT, PASS, RIGHT, Position, face_off, firing_line, ground, leader, troops, unit

from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.model.enums import Arc
from dreadfield.engine.rules.core.dice import degrees, wins_opposed
from dreadfield.engine.rules.core.modifiers import agility, willpower
from dreadfield.engine.rules.core.units import arc_toward, model_at


@pytest.mark.rule("CORE-1")
@pytest.mark.parametrize(("scale", "inches", "targets"), [(2, 10, ["Blue"]), (2, 10.1, []), (1, 20, ["Blue"])])
def test_metres_become_inches(scale, inches, targets):
    table = firing_line({"metres": True, "range": 20}, inches=inches, rules={"metres_per_inch": scale})
    assert table.begin("shooting").offered("shoot") == targets


@pytest.mark.rule("CORE-1")
def test_ten_on_a_d100_is_one_on_2d6():
    table = face_off({"traits": ["stupid"]}, rules={"inspired_bonus": 10})
    table["Red"].inspired = True
    assert table.begin("nerve", PASS).needed("STUPID-1") == [8]


@pytest.mark.rule("CORE-2")
@pytest.mark.parametrize(("centres", "targets"), [(27.3, ["Blue"]), (27.4, [])])
def test_distances_run_edge_to_edge(centres, targets):
    """Nine models have a radius of 1.65", and the rifles reach 24"."""
    red, blue = troops("Red", [4, 4], 9, weapon="gun"), troops("Blue", [4 + centres, 4], 9)
    assert Position([red], [blue], weapons={"gun": {"range": 24}}).begin("shooting").offered("shoot") == targets


@pytest.mark.rule("CORE-2")
@pytest.mark.parametrize("hand", [1, -1])
@pytest.mark.parametrize(("angle", "arc"), [(44, Arc.FRONT), (46, Arc.FLANK), (134, Arc.FLANK), (136, Arc.REAR)])
def test_there_are_four_equal_arcs(hand, angle, arc):
    red = face_off()["Red"]
    assert arc_toward(red, red.at + AHEAD * cmath.rect(5, math.radians(hand * angle))) == arc


@pytest.mark.rule("CORE-2")
def test_every_model_has_its_own_place_in_the_footprint():
    red = face_off({"models": 40})["Red"]
    places = {model_at(red, model) for model in range(40)}
    assert len(places) == 40
    assert max(abs(place - red.at) for place in places) <= red.radius - 0.5


@pytest.mark.rule("CORE-2")
def test_a_unit_faces_the_way_it_moved_and_turns_to_the_enemy_when_it_holds():
    table = face_off().begin("movement").answer("move", "right").answer("hold")
    assert table["Red"].facing == pytest.approx(RIGHT)
    assert table["Blue"].facing == pytest.approx((4 - 7j) / abs(4 - 7j))


@pytest.mark.rule("CORE-2")
def test_footprints_never_overlap():
    table = face_off(friends=[troops("Friends", [28, 12], 4)]).begin("movement").answer("move", "right")
    assert 1.6 <= abs(table["Red"].at - table["Friends"].at) < 1.8
    with pytest.raises(InputError, match="no room"):
        face_off(friends=[troops("Friends", [24.9, 12])])


@pytest.mark.rule("CORE-3")
def test_a_troopers_profile_and_what_is_derived_from_it():
    table = Position([unit("Red", "trooper", [9, 9])], [troops("Blue", [30, 30], initiative=4, leadership=9)])
    red = table["Red"]
    assert (red.move, red.weapon_skill, red.ballistic_skill, red.strength, red.toughness) == (4, 3, 30, 3, 7)
    assert (red.wounds, red.initiative, red.attacks, red.leadership, red.armour, red.ap) == (1, 3, 1, 7, 3, 6)
    assert (agility(table.state, table["Blue"]), willpower(table.state, table["Blue"])) == (40, 45)


@pytest.mark.rule("CORE-4")
@pytest.mark.parametrize(("first", "order"), [("red", "Red Blue Two Three"), ("blue", "Blue Red Two Three")])
def test_the_sides_alternate_in_roster_order(first, order):
    table = face_off(friends=[troops("Two", [4, 4]), troops("Three", [8, 4])], first=first).begin("movement")
    for name in order.split():
        assert table.asked == ("order", name)
        table.answer("hold")
    assert table.done


@pytest.mark.rule("CORE-4")
def test_the_phases_of_a_turn():
    friends = [troops("Dolt", [4, 4], traits=["stupid"]), troops("Runner", [44, 20]), troops("Brawler", [4, 20])]
    foes = [leader("Seer", [40, 34], psi_level=1), troops("Rival", [8, 30])]
    table = firing_line(friends=friends, foes=foes).lock("Rival", AHEAD, "Brawler")
    table["Runner"].broken = True
    table.end_turn([6, 1]).answer("go-first", dice=[*FAIL, 6, *FLIGHT])
    for phase in ["psionics", "movement", "movement", "movement"]:
        assert table.battle.phase == phase
        table.answer("hold")
    table.answer("shoot", "Blue", [100, 3, 3, *PASS, 6, 1])
    assert " ".join(event.kind for event in table.battle.events) == (
        "turn initiative goes-first test dithers flees shoots duel combat-won test rallies turn initiative"
    )


@pytest.mark.rule("CORE-5")
@pytest.mark.parametrize(("dice", "winner"), [([4, 3], "red"), ([3, 4], "blue"), ([5, 5, 1, 2], "blue")])
@pytest.mark.parametrize("choice", ["go-first", "go-second"])
def test_the_winner_of_the_initiative_chooses(dice, winner, choice):
    table = face_off().end_turn(dice)
    assert table.battle.to_move == winner
    assert (table.answer(choice).battle.to_move == winner) == (choice == "go-first")


@pytest.mark.rule("CORE-6")
def test_a_unit_that_breaks_in_the_nerve_phase_unnerves_nobody_until_next_turn():
    table = face_off(blue={"traits": ["terror"]}, inches=8, friends=[troops("Behind", [24, 7])])
    assert table.begin("nerve", FAIL + FLIGHT).tests("PANIC-1") == []
    assert table.next_turn().begin("nerve", PASS).tests("PANIC-1") == [("Behind", True)]


@pytest.mark.rule("CORE-6")
def test_the_order_of_a_units_nerve_tests():
    table = face_off({"traits": ["stupid", "frenzy"]}, {"traits": ["terror"]}, friends=[troops("Runner", [21, 12])])
    table["Runner"].broken = True
    table.begin("nerve", PASS).answer("restrain", dice=PASS * 3)
    tests = [event.rule for event in table.battle.events if event.kind == "test"]
    assert tests == ["STUPID-1", "FRENZY-5", "PANIC-1", "TERROR-3"]


@pytest.mark.rule("CORE-7")
def test_action_points_come_afresh_and_a_shaken_unit_has_three():
    table = face_off({"action_points": 8}).begin("movement").answer("move", "back")
    assert table["Red"].ap == 6
    table["Red"].shaken_next = True
    assert table.next_turn()["Red"].ap == 3
    assert table.next_turn()["Red"].ap == 8


@pytest.mark.rule("CORE-8")
@pytest.mark.parametrize(
    ("rolled", "target", "result"), [(40, 40, 1), (31, 40, 1), (30, 40, 2), (41, 40, -1), (50, 40, -2), (1, -30, 1)]
)
def test_degrees(rolled, target, result):
    assert degrees(rolled, target) == result


@pytest.mark.rule("CORE-8")
@pytest.mark.parametrize(
    ("skill", "size", "dice", "needed", "hit"),
    [(30, 60, [90, 1], 90, True), (30, 60, [91], 90, False), (120, 0, [100], 150, False), (0, -60, [1, 1], -30, True)],
)
def test_modifiers_are_capped_and_the_ends_of_the_die_are_certain(skill, size, dice, needed, hit):
    table = firing_line(red={"ballistic_skill": skill}, blue={"size": size}).begin("shooting")
    table.answer("shoot", "Blue", dice)
    assert (table.needed("SHOOT-2"), table.tests("SHOOT-2")) == ([needed], [("Red", hit)])


@pytest.mark.rule("CORE-8")
@pytest.mark.parametrize(("starter", "other", "wins"), [(1, -1, True), (3, 2, True), (2, 2, False), (-1, -4, False)])
def test_opposed_tests(starter, other, wins):
    assert wins_opposed(starter, other) == wins


@pytest.mark.rule("CORE-9")
@pytest.mark.parametrize(
    ("gun", "die", "wounds"),
    [({}, 6, 0), ({}, 7, 1), ({"penetration": 2}, 5, 1), ({"penetration": 9}, 3, 0), ({"bonus": 10}, 7, 2)],
)
def test_a_wound_for_each_full_toughness_past_armour(gun, die, wounds):
    table = firing_line(gun, blue={"wounds": 3}).begin("shooting").answer("shoot", "Blue", [1, die])
    assert table["Blue"].wounds_left[0] == 3 - wounds


@pytest.mark.rule("CORE-9")
def test_one_hit_harms_one_model():
    table = firing_line({"bonus": 60}, blue={"models": 10}).begin("shooting").answer("shoot", "Blue", [1, 10])
    assert table["Blue"].models == 9


@pytest.mark.rule("CORE-9")
@pytest.mark.parametrize(("hits", "left"), [(2, [0, 2, 2]), (3, [0, 1, 2]), (5, [0, 0, 1])])
def test_hits_fall_on_the_wounded_then_the_ranks_then_characters(hits, left):
    table = firing_line(
        red={"models": hits},
        blue={"models": 2, "wounds": 2},
        foes=[leader("Chief", joined="Blue", wounds=2)],
        inches=12,
        rules={"panic_at_shooting": False},
    )
    table.begin("shooting").answer("shoot", "Blue", [1] * hits + [7] * hits)
    assert [*sorted(table["Blue"].wounds_left[:2]), table["Chief"].wounds_left[0]] == left


@pytest.mark.rule("CORE-10")
@pytest.mark.parametrize(("die", "points", "winner"), [(7, 13, "red"), (6, 0, None)])
def test_the_higher_score_wins_after_the_last_turn(die, points, winner):
    table = firing_line(blue={"models": 10, "points": 13}, turns=1).begin("shooting").answer("shoot", "Blue", [1, die])
    assert not table.battle.over
    battle = table.end_turn().battle
    assert (battle.over, battle.scores, battle.winner) == (True, {"red": points, "blue": 0}, winner)


@pytest.mark.rule("CORE-10")
def test_a_side_with_nothing_left_loses_at_once():
    battle = firing_line(head_start=-500).begin("shooting").answer("shoot", "Blue", [1, 7]).battle
    assert battle.winner == "red"
    assert battle.scores["red"] < battle.scores["blue"]


@pytest.mark.rule("CORE-10")
@pytest.mark.parametrize(
    ("turn", "models", "inches", "broken", "scores"),
    [
        (1, 4, 3, False, (0, 0)),
        (2, 4, 3, False, (0, 25)),
        (2, 4, 3.1, False, (25, 0)),
        (2, 4, 3, True, (25, 0)),
        (2, 1, 3, False, (0, 0)),
    ],
)
def test_more_unbroken_models_within_three_inches_hold_an_objective(turn, models, inches, broken, scores):
    table = face_off(None, {"models": models}, inches, objectives=[{"at": [24, 12.5]}], rules={"objective_worth": 25})
    table.state.turn, table["Blue"].broken = turn, broken
    assert tuple(table.end_turn([6, 1]).battle.scores.values()) == scores


def _ambush(at, **keys):
    lurker = troops("Lurker", at, traits=["terror"], hidden=True)
    return firing_line(inches=7, foes=[lurker], terrain=[ground("wood", at, [2, 2])], **keys)


@pytest.mark.rule("CORE-11")
@pytest.mark.parametrize("phase", ["nerve", "movement", "shooting"])
def test_a_hidden_unit_sets_off_no_test_and_changes_no_offer(phase):
    near, far = _ambush([29, 12]).begin(phase), _ambush([44, 33]).begin(phase)
    assert near.battle.legal_actions() == far.battle.legal_actions()
    assert near.battle.events == []


@pytest.mark.rule("CORE-11")
def test_a_hidden_unit_holds_no_objective():
    table = _ambush([40, 12], objectives=[{"at": [40, 12]}]).next_turn().end_turn([6, 1])
    assert table.battle.scores["blue"] == 0
    table["Lurker"].hidden = False
    assert table.end_turn([6, 1]).battle.scores["blue"] > 0


@pytest.mark.rule("CORE-11", "SHOOT-1")
def test_a_hidden_squad_screens_no_character():
    foes = [leader("Chief", [30, 30]), troops("Guards", [33, 30], 4, hidden=True)]
    assert "Chief" in firing_line(inches=7, foes=foes).begin("shooting").offered("shoot")
