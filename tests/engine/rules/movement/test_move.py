import pytest
from positions import (
    AHEAD,
    BEHIND,
    FLIGHT,
    LEFT,
    PASS,
    RIGHT,
    face_off,
    firing_line,
    ground,
    leader,
    troops,
)

from dreadfield.engine.model.enums import Arc, Fate

COPSE = ground("wood", [24, 12], [3, 3])
"""Round Red."""


@pytest.mark.rule("MOVE-1")
@pytest.mark.parametrize(("verb", "end", "targets"), [("move", 20 + 12j, ["Blue"]), ("run", 16 + 12j, [])])
def test_a_move_is_one_move_and_a_run_two_without_shooting(verb, end, targets):
    table = firing_line(inches=10).begin("movement").answer(verb, "left")
    assert table["Red"].at == pytest.approx(end)
    assert table.begin("shooting").offered("shoot") == targets


@pytest.mark.rule("MOVE-1")
@pytest.mark.parametrize(("points", "moves", "runs"), [(1, 0, 0), (2, 1, 0), (3, 1, 0), (4, 1, 1)])
def test_orders_cost_action_points(points, moves, runs):
    table = face_off({"action_points": points}, inches=1).begin("movement")
    assert table.asked == ("order", "Red")
    assert (table.offered("move").count("left"), table.offered("run").count("left")) == (moves, runs)


@pytest.mark.rule("MOVE-1")
def test_directions_are_as_each_player_sees_them():
    table = face_off().begin("movement").answer("hold").answer("move", "right")
    assert table["Blue"].at == pytest.approx(20 + 19j)


@pytest.mark.rule("MOVE-1")
def test_a_move_stops_an_inch_short_of_the_enemy():
    table = face_off().begin("movement").answer("run-at", "Blue")
    assert table.gap("Red", "Blue") == pytest.approx(1, abs=1e-3)


@pytest.mark.rule("MOVE-1")
def test_a_move_stops_at_the_edge_of_the_table():
    table = face_off({"move": 12}).begin("movement").answer("run", "back")
    assert table["Red"].at == pytest.approx(24 + 0.5j)


@pytest.mark.rule("MOVE-1")
def test_friends_make_way():
    table = face_off(friends=[troops("Friends", [20, 12], 9)]).begin("movement").answer("run", "left")
    assert table["Red"].at == pytest.approx(16 + 12j)


@pytest.mark.rule("MOVE-1", "SITE-1")
@pytest.mark.parametrize(
    "obstacle",
    [
        {"terrain": [ground("rock", [20, 12], [2, 2])]},
        {"terrain": [ground("minefield", [20, 12], [2, 2], owner="red")]},
        {"foes": [troops("Picket", [20, 12])]},
    ],
)
def test_rock_known_mines_and_enemies_are_gone_round(obstacle):
    end = face_off(**obstacle).begin("movement").answer("run", "left")["Red"].at
    assert 16.3 < end.real < 18.5
    assert abs(end.imag - 12) > 0.1


@pytest.mark.rule("MOVE-1", "SITE-1")
@pytest.mark.parametrize("kind", ["wood", "ruin"])
@pytest.mark.parametrize(("edge", "inches"), [(-1, 4), (3, 4), (6, 6), (9, 8)])
def test_difficult_ground_halves_a_move_but_not_the_way_to_its_edge(kind, edge, inches):
    table = face_off(terrain=[ground(kind, [29 + edge, 12], [10, 4])]).begin("movement").answer("run", "right")
    assert table["Red"].at == pytest.approx(24 + inches + 12j)


@pytest.mark.rule("MOVE-1")
def test_units_in_melee_get_no_order():
    assert face_off().lock("Blue", AHEAD, "Red").begin("movement").done


@pytest.mark.rule("MOVE-2")
@pytest.mark.parametrize(("points", "reach"), [(1, 2), (3, 6), (4, 8), (8, 8)])
@pytest.mark.parametrize(("beyond", "in_range"), [(0, True), (0.1, False)])
def test_charge_range_is_half_a_move_a_point_up_to_two_moves(points, reach, beyond, in_range):
    table = face_off({"action_points": points}, inches=reach + beyond).begin("movement")
    assert ("Blue" in table.offered("charge")) == in_range


@pytest.mark.rule("MOVE-2")
@pytest.mark.parametrize(
    ("terrain", "inches", "targets"),
    [
        (ground("rock", [24, 14], [0.5, 0.5]), 4, []),
        (ground("rock", [25.1, 16], [2, 2]), 7.5, ["Blue"]),
        (ground("rock", [25.1, 16], [2, 2]), 8, []),
        (ground("ruin", [24, 14], [1, 1]), 4, ["Blue"]),
        (ground("ruin", [24, 14], [1, 1]), 4.1, []),
    ],
)
def test_a_charge_needs_sight_and_is_measured_along_its_path(terrain, inches, targets):
    assert face_off(inches=inches, terrain=[terrain]).begin("movement").offered("charge") == targets


@pytest.mark.rule("MOVE-2")
@pytest.mark.parametrize(("start", "arc"), [(BEHIND, Arc.FRONT), (LEFT, Arc.FLANK), (AHEAD, Arc.REAR)])
def test_a_charge_ends_in_contact_and_counts_the_arc_that_it_began_in(start, arc):
    table = face_off().place("Red", 5, start, "Blue").begin("movement").answer("charge", "Blue").answer("hold")
    assert table["Red"].arc == arc
    assert table.gap("Red", "Blue") == pytest.approx(0, abs=1e-3)
    assert table["Red"].engaged
    assert table["Blue"].engaged


@pytest.mark.rule("MOVE-2")
def test_the_order_of_a_charges_tests():
    table = face_off(
        {"models": 5},
        {"models": 2, "facing": 90},
        friends=[leader("Fiend", joined="Red", traits=["fear"]), troops("Pin", [4, 4])],
        foes=[leader("Ghoul", joined="Blue", traits=["fear"])],
    )
    table.lock("Pin", AHEAD, "Blue").begin("movement").answer("charge", "Blue", PASS * 3)
    assert [event.rule for event in table.battle.events] == ["MOVE-2", "FEAR-2", "FEAR-1", "PANIC-3", "MOVE-2"]


@pytest.mark.rule("MOVE-2", "MOVE-3")
def test_a_charger_whose_target_escapes_advances_one_move_and_does_not_shoot():
    table = firing_line().place("Blue", 6, AHEAD, "Red").begin("movement").answer("charge", "Blue")
    table.answer("flee", dice=[1, 2])
    assert (table["Red"].at, table["Blue"].at) == (pytest.approx(24 + 16j), pytest.approx(24 + 22j))
    assert table["Blue"].broken
    assert table.begin("shooting").done


@pytest.mark.rule("MOVE-3")
def test_a_unit_that_flees_no_farther_than_charge_range_is_destroyed():
    table = face_off().begin("movement").answer("charge", "Blue").answer("flee", dice=FLIGHT)
    assert table["Blue"].fate == Fate.KILLED


@pytest.mark.rule("MOVE-3")
@pytest.mark.parametrize(("overwatch", "reactions"), [(False, {"hold", "flee"}), (True, {"hold", "flee", "fire"})])
def test_only_a_unit_on_overwatch_may_fire_at_a_charger(overwatch, reactions):
    table = firing_line(inches=6).begin("movement").answer("overwatch" if overwatch else "hold")
    assert {action.verb for action in table.answer("charge", "Red").battle.legal_actions()} == reactions


@pytest.mark.rule("MOVE-3")
def test_unbreakable_and_engaged_units_hold():
    unbreakable = face_off(blue={"traits": ["unbreakable"]})
    engaged = face_off(friends=[troops("Pin", [4, 4])]).lock("Pin", AHEAD, "Blue")
    for table in unbreakable, engaged:
        assert table.begin("movement").answer("charge", "Blue")["Red"].engaged


@pytest.mark.rule("MOVE-3")
def test_a_broken_unit_flees_from_a_charge_unasked():
    table = face_off()
    table["Blue"].broken = True
    assert table.begin("movement").answer("charge", "Blue", [2, 3]).said("flees") == [("Blue", 5)]


@pytest.mark.rule("MOVE-4")
@pytest.mark.parametrize(("points", "offers"), [(3, 0), (4, 1)])
def test_overwatch_costs_four_points(points, offers):
    assert len(firing_line(red={"action_points": points}).begin("movement").offered("overwatch")) == offers


@pytest.mark.rule("MOVE-4")
@pytest.mark.parametrize(("inches", "asked"), [(16, ("overwatch", "Red")), (16.1, None)])
def test_overwatch_meets_a_move_that_ends_within_twelve_inches(inches, asked):
    assert firing_line(inches=inches).begin("movement").answer("overwatch").answer("move", "ahead").asked == asked


@pytest.mark.rule("MOVE-4")
def test_overwatch_may_wait_for_a_later_mover_and_fires_once_unaimed():
    table = firing_line(inches=10, foes=[troops("Second", [28, 24]), troops("Third", [20, 24])]).begin("movement")
    table.answer("overwatch").answer("move", "ahead").answer("hold")
    table.answer("move", "ahead").answer("fire", dice=[51])
    assert table.needed("SHOOT-2") == [50]
    assert table.answer("move", "ahead").done
    assert table.begin("shooting").done


@pytest.mark.rule("MOVE-4")
def test_overwatch_replaces_shooting_and_lasts_until_the_next_order():
    table = firing_line(inches=10).begin("movement").answer("overwatch")
    assert table.begin("shooting").done
    table.next_turn().state.first = 1
    assert table.begin("movement").answer("move", "ahead").asked == ("overwatch", "Red")
    assert not table.answer("hold").answer("hold")["Red"].overwatch


@pytest.mark.rule("MOVE-4", "CHAR-1")
@pytest.mark.parametrize(("reaction", "dice", "shots"), [("fire", [100], []), ("hold", [], ["Blue"])])
def test_a_character_cannot_fire_twice_by_joining_a_squad(reaction, dice, shots):
    table = firing_line(red={"traits": ["character"]}, inches=10, friends=[troops("Squad", [21, 12], 4)], first="blue")
    table["Red"].overwatch = True
    table.begin("movement").answer("move", "ahead").answer(reaction, dice=dice).answer("join", "Squad")
    assert table.begin("shooting").offered("shoot") == shots


@pytest.mark.rule("MOVE-5")
@pytest.mark.parametrize(("terrain", "inches", "offers"), [([COPSE], 8.1, 1), ([COPSE], 8, 0), ([], 20, 0)])
def test_hiding_needs_cover_and_no_enemy_within_eight_inches(terrain, inches, offers):
    assert len(face_off(inches=inches, terrain=terrain).begin("movement").offered("hide")) == offers


@pytest.mark.rule("MOVE-5")
def test_a_hidden_unit_is_no_target_until_it_fires():
    table = firing_line(blue={"weapon": "gun"}, terrain=[COPSE], first="blue").begin("movement")
    table.answer("hold").answer("hide")
    assert table["Red"].ap == 4
    assert table.begin("shooting").asked == ("shoot", "Red")
    assert not table.answer("shoot", "Blue", [100])["Red"].hidden


@pytest.mark.rule("MOVE-5")
@pytest.mark.parametrize(("order", "hidden"), [(["hold"], True), (["move", "left"], False)])
def test_moving_reveals(order, hidden):
    assert face_off({"hidden": True}).begin("movement").answer(*order)["Red"].hidden == hidden


@pytest.mark.rule("MOVE-5")
@pytest.mark.parametrize(("initiative", "inches", "hidden"), [(5, 6, False), (2, 8, True)])
def test_a_mover_finds_a_hidden_unit_within_its_initiative_and_halts(initiative, inches, hidden):
    table = face_off({"initiative": initiative}, {"hidden": True}, 11).begin("movement").answer("run", "ahead")
    assert (table["Red"].at, table["Blue"].hidden) == (pytest.approx(24 + (12 + inches) * 1j), hidden)


@pytest.mark.rule("MOVE-5")
def test_harm_reveals():
    table = firing_line({"blast": 3}, blue={"wounds": 3}, foes=[troops("Lurker", [4, 30], wounds=3, hidden=True)])
    table.place("Lurker", 1, RIGHT, "Blue").begin("shooting").answer("shoot", "Blue", [1, 1, 100, 7])
    assert not table["Lurker"].hidden
