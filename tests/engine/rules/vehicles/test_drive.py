import pytest
from specialists import Table, man, piece, tank

from dreadfield.engine.model.enums import Side
from dreadfield.engine.rules.movement.hiding import conceal


def drive(table, manoeuvre, course="hold", target=None, dice=()):
    return table.turn_of("driver").answer(manoeuvre).answer(course, target, dice)


def place(table, name="Russ"):
    return pytest.approx((table[name].at, table[name].facing), abs=0.01)


def sniped(**keys):
    """A rifleman who needs 30 + 10 for a single shot + 30 for the tank's size, and hits it for 5."""
    foe = man("Foe", (4, 33), weapon="gun", action_points=2, **keys)
    return Table([tank()], [foe], weapons={"gun": {"range": 28, "dice": 0, "bonus": 45}})


def chance_against(table):
    table.state.first = Side.BLUE
    table.begin("shooting").answer("shoot", "Russ", [] if table["Russ"].vehicle.pace else [100])
    if table.asked == ("jink", "Russ"):
        table.answer("hold", dice=[100])
    table.state.first = Side.RED
    return table.needed("SHOOT-2")[-1]


@pytest.mark.rule("DRIVE-1")
@pytest.mark.parametrize(
    ("manoeuvre", "course", "target", "at", "facing"),
    [
        ("drive", "hold", None, 24 + 16j, 1j),
        ("drive-far", "hold", None, 24 + 22j, 1j),
        ("drive", "reverse", None, 24 + 4j, 1j),
        ("drive", "move", "right", 30 + 10j, 1),
    ],
)
def test_a_tactical_manoeuvre(manoeuvre, course, target, at, facing):
    table = drive(Table([tank()]), manoeuvre, course, target)
    assert (place(table), table.done) == ((at, facing), True)


@pytest.mark.rule("DRIVE-1")
def test_each_quarter_turn_needs_a_length_driven_straight_in_this_move_or_the_last():
    table = drive(Table([tank()]), "drive", "move", "back")
    assert (abs(table["Russ"].at.real - 24), table["Russ"].at.imag) == pytest.approx((3.5, 7.5), abs=0.05)
    before = table["Russ"].at
    assert drive(table.next_turn(), "drive", "move", "left")["Russ"].at == pytest.approx(before - 1j - 5, abs=0.05)


@pytest.mark.rule("DRIVE-1")
def test_a_vehicle_stops_at_its_goal_at_a_wall_and_an_inch_from_the_enemy():
    table = drive(Table([tank()], objectives=[{"at": (24, 13)}]), "drive", "pick-site", "objective 1")
    assert place(table) == (24 + 13j, 1j)
    assert place(drive(Table([tank()], terrain=[piece("rock", (24, 16))]), "drive")) == (24 + 12.25j, 1j)
    assert place(drive(Table([tank()], [man("Foe", (24, 16))]), "drive")) == (24 + 12.75j, 1j)


@pytest.mark.rule("DRIVE-1")
@pytest.mark.parametrize("facing", [90, -90])
def test_a_vehicle_at_its_goal_stays_there(facing):
    table = Table([tank(facing=facing)], objectives=[{"at": (24, 10)}])
    assert drive(table, "drive", "pick-site", "objective 1")["Russ"].at == 24 + 10j


@pytest.mark.rule("DRIVE-1", "SITE-4")
def test_a_vehicle_halted_by_known_mines_then_steers_round_them():
    table = drive(Table([tank()], terrain=[piece("minefield", (24, 14), (4, 1), owner="red")]), "drive-far")
    assert place(table) == (24 + 11.75j, 1j)
    assert drive(table.next_turn(), "drive-far", "move", "ahead")["Russ"].at.imag > 16


@pytest.mark.rule("DRIVE-2", "TANK-2")
@pytest.mark.parametrize(("die", "penalty"), [(71, 0), (70, -10), (61, -10), (60, -20)])
def test_evading_costs_attackers_ten_a_degree_until_the_drivers_next_turn(die, penalty):
    table = drive(sniped(), "evade", dice=[die])
    assert (table.needed("DRIVE-2"), place(table)) == ([90 - 10 - 10], (24 + 16j, 1j))
    assert chance_against(table) == chance_against(table.next_turn()) == 70 + penalty
    assert table.turn_of("driver")["Russ"].vehicle.evasion == 0


@pytest.mark.rule("DRIVE-2", "DRIVE-3")
@pytest.mark.parametrize("manoeuvre", ["evade", "floor-it"])
def test_a_vehicle_that_cannot_cover_its_tactical_speed_is_no_harder_to_hit(manoeuvre):
    table = drive(Table([tank()], terrain=[piece("rock", (24, 19.7))]), manoeuvre, dice=[1])
    assert table["Russ"].vehicle.evasion == 0


@pytest.mark.rule("TANK-2")
@pytest.mark.parametrize(("without", "stacks", "needed"), [([], True, 70), ([], False, 80), (["tracked"], True, 80)])
def test_the_penalty_for_tracks_adds_to_manoeuvrability_unless_switched(without, stacks, needed):
    table = Table([tank(without=without)], rules={"tracked_penalty_stacks": stacks})
    assert drive(table, "evade", dice=[1]).needed("DRIVE-2") == [needed]


@pytest.mark.rule("DRIVE-3")
@pytest.mark.parametrize(("die", "metres"), [(61, 24), (60, 29), (50, 34)])
def test_flooring_it_adds_five_metres_a_degree_and_spoils_shots_pass_or_fail(die, metres):
    table = drive(sniped(), "floor-it", dice=[die])
    assert (table.needed("DRIVE-3"), place(table)) == ([60], (24 + (10 + metres / 2) * 1j, 1j))
    assert chance_against(table) == 70 - 20


@pytest.mark.rule("DRIVE-3")
def test_flat_out_a_vehicle_turns_once_and_never_reverses():
    table = Table([tank()]).turn_of("driver").answer("floor-it")
    assert "reverse" not in table.verbs
    assert abs(table.answer("move", "back", [61])["Russ"].at.real - 24) == pytest.approx(12)


@pytest.mark.rule("DRIVE-2", "DRIVE-3", "VEHICLE-4")
@pytest.mark.parametrize(("manoeuvre", "needed"), [("evade", 30), ("floor-it", 20)])
def test_failing_by_five_degrees_runs_out_of_control(manoeuvre, needed):
    def failed(dice):
        table = Table([tank()])
        table.crew("driver").operate = 50
        return drive(table, manoeuvre, dice=dice)

    assert not failed([needed + 39]).said("out-of-control")
    assert place(failed([needed + 40, 3])) == (30 + 10j, 1)


@pytest.mark.rule("VEHICLE-4", "DRIVE-5")
def test_out_of_control_it_rams_friends_and_walls():
    table = drive(Table([tank(), man("Friend", (29, 10))]), "evade", dice=[100, 3, 31, 1])
    assert (table["Friend"].models, place(table)) == (0, (26.75 + 10j, 1))
    table = drive(Table([tank()], terrain=[piece("rock", (30, 10))]), "evade", dice=[100, 3, 2, 50])
    assert table["Russ"].vehicle.integrity == 55 - (32 // 2 + 2)


@pytest.mark.rule("VEHICLE-4", "DRIVE-3")
@pytest.mark.parametrize(("rock", "recoil", "pace", "evasion"), [((30, 10), [2, 50], 0, 0), ((10, 10), [], 1, -20)])
def test_a_floor_it_mishap_counts_for_only_as_far_as_it_runs(rock, recoil, pace, evasion):
    vehicle = drive(Table([tank()], terrain=[piece("rock", rock)]), "floor-it", dice=[100, 3, *recoil])["Russ"].vehicle
    assert (vehicle.pace, vehicle.evasion) == (pace, evasion)


@pytest.mark.rule("VEHICLE-4", "MOVE-5")
@pytest.mark.parametrize(("at", "dice", "x", "left"), [((31, 10), [31, 1], 28.75, 0), ((30, 14), [], 30, 1)])
def test_a_runaway_does_not_brake_for_a_hidden_unit(at, dice, x, left):
    table = Table([tank()], [man("Lurker", at), man("Foe", (5, 33))])
    conceal(table.state, table["Lurker"], True)
    drive(table, "evade", dice=[100, 3, *dice])
    assert (place(table), table["Lurker"].models) == ((x + 10j, 1), left)


@pytest.mark.rule("DRIVE-1", "MELEE-5")
def test_a_charged_vehicle_cannot_drive_off_until_the_blows_are_struck():
    table = Table([tank()], [man("Foe", (24, 16))], first="blue").begin("movement").answer("charge", "Russ")
    assert table.done
    assert [event.unit for event in table.begin("melee", [1, 50]).said("hacks")] == ["Foe"]
    table.next_turn().state.first = Side.RED
    assert drive(table, "drive", "reverse")["Russ"].at == pytest.approx(24 + 4j)


@pytest.mark.rule("VEHICLE-4", "MOVE-4")
def test_a_run_out_of_control_draws_overwatch_fire():
    table = Table([tank()], [man("Foe", (30, 20), weapon="rifle")])
    table["Foe"].overwatch = True
    assert drive(table, "evade", dice=[100, 3]).asked == ("overwatch", "Foe")


def under_fire(manoeuvre="drive", **keys):
    """Three shots are declared at the front of the tank, and each that hits does 5 damage."""
    foe = man("Foes", (24, 30), models=3, weapon="gun", **keys)
    table = Table([tank()], [foe], weapons={"gun": {"range": 30, "dice": 0, "bonus": 45}})
    if manoeuvre:
        drive(table, manoeuvre)
    table.state.first = Side.BLUE
    return table.begin("shooting")


@pytest.mark.rule("DRIVE-4")
@pytest.mark.parametrize(("die", "hits"), [(41, 3), (40, 2), (30, 1), (1, 0)])
def test_each_degree_of_a_jink_avoids_one_hit(die, hits):
    table = under_fire().answer("shoot", "Russ").answer("jink", dice=[die, 4, 4, 4])
    vehicle = table["Russ"].vehicle
    assert (table.needed("DRIVE-4"), vehicle.integrity, vehicle.dodges) == ([40], 55 - 5 * hits, 0)
    assert not table.crew("driver").reaction


@pytest.mark.rule("DRIVE-4", "VEHICLE-4")
def test_a_jink_mishap_runs_out_of_control_after_the_shots():
    table = under_fire().answer("shoot", "Russ").answer("jink", dice=[80, 4, 100, 100, 6])
    assert (place(table), table["Russ"].vehicle.integrity) == ((24 + 10j, -1j), 55 - (45 - 40))


@pytest.mark.rule("DRIVE-4", "VEHICLE-4")
@pytest.mark.parametrize("terrain", [[], [piece("rock", (30, 21), (6, 2))]], ids=["out of range", "behind rock"])
def test_shots_land_where_the_tank_stood_wherever_it_skids(terrain):
    weapons = {"gun": {"range": 12, "dice": 0, "bonus": 45}}
    table = drive(Table([tank()], [man("Foe", (24, 30), weapon="gun")], weapons=weapons, terrain=terrain), "drive")
    table.state.first = Side.BLUE
    table.begin("shooting").answer("shoot", "Russ").answer("jink", dice=[80, 4, 3])
    kinds = [event.kind for event in table.battle.events if event.kind in ("shoots", "out-of-control")]
    assert (kinds, table["Russ"].vehicle.integrity, place(table)) == (["shoots", "out-of-control"], 50, (30 + 16j, 1))


@pytest.mark.rule("DRIVE-4", "VEHICLE-4")
def test_shooters_have_fired_before_a_skid_can_run_them_down():
    weapons = {"gun": {"range": 30, "dice": 0, "bonus": 45}}
    table = drive(Table([tank()], [man("Foes", (24, 22), models=2, weapon="gun")], weapons=weapons), "drive")
    table.state.first = Side.BLUE
    table.begin("shooting").answer("shoot", "Russ").answer("jink", dice=[80, 100, 100, 12, 30, 31, 1, 6, 6, 1, 1])
    kinds = [event.kind for event in table.battle.events if event.kind in ("shoots", "rams", "flees")]
    assert kinds == ["shoots", "rams", "flees"]


@pytest.mark.rule("DRIVE-4", "VEHICLE-4")
def test_a_vehicle_wrecked_by_the_attack_does_not_skid():
    table = under_fire()
    table["Russ"].vehicle.integrity, table["Russ"].vehicle.critical = 0, 7
    table.answer("shoot", "Russ").answer("jink", dice=[80, 1, 100, 100])
    assert (table["Russ"].models, table.said("out-of-control")) == (0, [])


@pytest.mark.rule("DRIVE-4", "GUN-2")
@pytest.mark.parametrize(("inches", "pace"), [(0.25, 0), (5.9, 0), (6, 1), (11.9, 1), (12, 2)])
def test_jinking_and_the_gunners_penalty_go_by_the_distance_covered(inches, pace):
    table = Table([tank()], [man("Foe", (24, 33), weapon="gun")], weapons={"gun": {"range": 30}}, **goal(inches))
    drive(table, "drive-far", "pick-site", "objective 1").state.first = Side.BLUE
    table.begin("shooting").answer("shoot", "Russ", [] if pace else [100])
    assert (table["Russ"].vehicle.pace, table.asked == ("jink", "Russ")) == (pace, pace > 0)


def goal(inches):
    return {"objectives": [{"at": (24, 10 + inches)}]}


@pytest.mark.rule("DRIVE-4")
def test_a_jink_needs_speed_warning_and_a_reaction():
    spent = under_fire()
    spent.crew("driver").reaction = False
    for table in (under_fire(None), under_fire(hidden=True), spent):
        assert table.answer("shoot", "Russ", [4, 4, 4])["Russ"].vehicle.integrity == 40


def ram(target, dice, **scenario):
    return Table([tank()], [target], **scenario).turn_of("driver").answer("ram", dice=dice)


def victim(run_up, **keys):
    return man("Foe", (24, 12.25 + run_up), **{"wounds": 40, "toughness": 1, "armour": 38, **keys})


@pytest.mark.rule("DRIVE-5")
@pytest.mark.parametrize(("run_up", "may"), [(5.9, False), (6, True), (12, True), (12.1, False)])
def test_a_ram_needs_a_run_up_of_one_to_two_tactical_speeds(run_up, may):
    assert ("ram" in Table([tank()], [victim(run_up)]).turn_of("driver").verbs) == may


@pytest.mark.rule("DRIVE-5")
def test_a_ram_needs_a_clear_straight_line_and_room_at_its_end():
    blocked = Table([tank()], [victim(8)], terrain=[piece("rock", (26, 15), (1, 1))])
    crowded = Table([tank(), man("Friend", (24, 18))], [victim(8)])
    barred = Table([tank(), man("Friend", (24, 13))], [victim(8)])
    behind = Table([tank(facing=-90)], [victim(8)])
    aside, unturned = (Table([tank(facing=0)], [victim(8)]) for _ in range(2))
    unturned["Russ"].vehicle.run_up = 3.4
    offered = ["ram" in table.turn_of("driver").verbs for table in (blocked, crowded, barred, behind, unturned, aside)]
    assert offered == [False, False, False, False, False, True]


@pytest.mark.rule("DRIVE-5")
@pytest.mark.parametrize(("run_up", "dice"), [(6, [4]), (11.5, [4]), (11.6, [1, 3]), (12, [1, 3])])
def test_a_ram_does_front_armour_and_a_die_or_two_and_pushes_a_metre_a_point(run_up, dice):
    table = ram(victim(run_up), [70, 31, *dice])
    assert table["Foe"].wounds_left[0] == 40 - 6
    assert place(table, "Foe") == (24 + (12.25 + run_up + 3) * 1j, -1j)
    assert table["Russ"].vehicle.integrity == 55


@pytest.mark.rule("DRIVE-5")
@pytest.mark.parametrize(("dice", "y"), [([71], 17), ([100], 17), ([70, 30], 18)])
def test_a_ram_can_fail_or_be_dodged(dice, y):
    table = ram(victim(8), dice)
    assert (table["Foe"].wounds_left[0], table["Foe"].at.imag, place(table)) == (40, 20.25, (24 + y * 1j, 1j))


@pytest.mark.rule("DRIVE-5")
@pytest.mark.parametrize(("save", "left"), [(30, 40), (31, 34)])
def test_a_force_field_stops_the_damage_but_not_the_push(save, left):
    table = ram(victim(8, force_field=30), [70, 31, 4, save])
    assert (table["Foe"].wounds_left[0], table["Foe"].at.imag) == (left, pytest.approx(23.25, abs=0.01))


@pytest.mark.rule("DRIVE-5", "PANIC-8")
def test_those_who_dodge_a_ram_stay_put_and_test_for_panic():
    table = ram(man("Squad", (24, 21), models=4), [70, 30, 31, 1, 30, 30, 1, 1])
    assert (table["Squad"].models, table["Squad"].at, table.said("pushed")) == (3, 24 + 21j, [])
    assert table.tests("PANIC-8") == [("Squad", True)]


@pytest.mark.rule("DRIVE-5")
@pytest.mark.parametrize(("second", "inches"), [([31, 8], 3), ([31, 2], 2), ([30], 0)])
def test_a_squad_is_pushed_by_the_weakest_hit_on_a_survivor(second, inches):
    table = ram(victim(8, models=2), [70, 31, 4, *second])
    assert table["Foe"].at.imag == pytest.approx(20.25 + inches, abs=0.01)


@pytest.mark.rule("DRIVE-5")
@pytest.mark.parametrize(("behind", "y"), [((24, 25), 24), ((5, 25), 35.5)])
def test_a_push_ends_at_a_friend_or_the_edge(behind, y):
    table = Table([tank()], [victim(8, armour=0, toughness=40), man("Mate", behind)]).turn_of("driver")
    assert table.answer("ram", dice=[70, 31, 1])["Foe"].at.imag == pytest.approx(y, abs=0.01)


@pytest.mark.rule("DRIVE-5")
@pytest.mark.parametrize(("stops", "integrity"), [(False, 55 - (32 // 2 + 3)), (True, 55)])
def test_ramming_a_vehicle_recoils_past_armour_unless_switched(stops, integrity):
    table = ram(tank("Raider", (24, 21), facing=0), [70, 4, 50, 3, 50], rules={"armour_stops_ram_recoil": stops})
    assert (table["Raider"].vehicle.integrity, table["Russ"].vehicle.integrity) == (55 - 12, integrity)
    assert place(table, "Raider") == (24 + 27j, 1)


@pytest.mark.rule("TANK-1")
@pytest.mark.parametrize(("scale", "inches"), [(1, 12), (2, 6), (4, 3)])
def test_the_tanks_speed_follows_the_scale_as_its_guns_do(scale, inches):
    table = drive(Table([tank()], rules={"metres_per_inch": scale}), "drive")
    assert place(table) == (24 + (10 + inches) * 1j, 1j)


@pytest.mark.rule("MOVE-1", "DRIVE-1")
@pytest.mark.parametrize("kind", ["rock", "wood", "minefield"])
def test_a_flying_vehicle_crosses_terrain_and_mines(kind):
    wall = piece(kind, (24, 14), (20, 1), **{"owner": "blue"} if kind == "minefield" else {})
    table = drive(Table([tank(traits=["flying"])], terrain=[wall]), "drive-far")
    assert table["Russ"].at == pytest.approx(24 + 22j)


@pytest.mark.rule("MOVE-1", "DRIVE-1")
def test_a_flying_vehicle_crosses_one_enemy_and_lands_an_inch_from_the_next():
    table = drive(Table([tank(traits=["flying"])], [man("Near", (24, 14)), man("Far", (24, 23))]), "drive-far")
    assert table.gap("Russ", "Far") == pytest.approx(1)
