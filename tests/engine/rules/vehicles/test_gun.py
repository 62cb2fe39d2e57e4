import pytest
from specialists import Table, man, piece, tank

from dreadfield.engine.model.enums import Shell
from dreadfield.engine.rules.vehicles.guns import turret_bearing

MISS = [93]


def firing_range(*blue, **keys):
    """One enemy is in sight. The lascannon and the cannon need 50 to hit it, and the stubber 30."""
    keys = {"shell": "ap", **keys}
    return Table([tank(**keys)], [man("Foe", (24, 34)), *blue], terrain=[piece("rock", (43, 32), (4, 8))])


def turret(table):
    return pytest.approx(turret_bearing(table["Russ"]))


@pytest.mark.rule("GUN-1")
@pytest.mark.parametrize(("role", "verb", "needed"), [("commander", "fire-auto", 30), ("loader", "fire-single", 50)])
def test_aiming_is_ten_for_a_half_action_and_twenty_for_a_full_one(role, verb, needed):
    table = firing_range().turn_of(role).answer("aim").answer(verb, dice=MISS)
    table.next_turn().turn_of(role).answer("aim-long")
    table.next_turn().turn_of(role).answer(verb, dice=MISS)
    table.next_turn().turn_of(role).answer(verb, dice=MISS)
    assert table.needed("SHOOT-2") == [needed + 10, needed + 20, needed]


@pytest.mark.rule("GUN-1")
def test_any_other_action_loses_the_aim():
    table = firing_range().turn_of("gunner").answer("aim-long")
    table.next_turn().turn_of("gunner").answer("traverse").answer("move", "ahead", [1])
    assert table.answer("fire-single", dice=MISS).needed("SHOOT-2") == [50]


@pytest.mark.rule("GUN-2", "DRIVE-2", "DRIVE-3")
@pytest.mark.parametrize(
    ("manoeuvre", "dice", "penalty"),
    [("drive", [], -10), ("drive-far", [], -20), ("evade", [70], -20), ("floor-it", [61], -40)],
)
def test_moving_spoils_the_crews_shots_until_the_driver_next_stands_still(manoeuvre, dice, penalty):
    table = firing_range().turn_of("driver").answer(manoeuvre).answer("hold", dice=dice)
    table.turn_of("loader").answer("fire-single", dice=MISS)
    table.next_turn().turn_of("driver").answer("hold").turn_of("loader").answer("fire-single", dice=MISS)
    assert table.needed("SHOOT-2") == [50 + penalty, 50]


@pytest.mark.rule("GUN-3")
@pytest.mark.parametrize(("die", "needed"), [(80, 70), (81, 60), (100, 40)])
def test_ranging_is_free_comes_before_aiming_and_helps_one_attack(die, needed):
    table = firing_range().turn_of("loader").answer("find-range", dice=[die])
    assert table.verbs == {"aim", "aim-long"}
    assert "find-range" not in table.answer("aim").verbs
    table.answer("fire-single", dice=MISS).next_turn().turn_of("loader").answer("fire-single", dice=MISS)
    assert table.needed("SHOOT-2") == [needed, min(50, needed - 10)]


@pytest.mark.rule("GUN-3")
@pytest.mark.parametrize("role", ["gunner", "loader"])
@pytest.mark.parametrize(("die", "blinded"), [(89, False), (90, True)])
def test_a_ranging_mishap_burns_out_that_weapons_targeting(role, die, blinded):
    table = firing_range()
    table.crew(role).tech_use = 20
    table.turn_of(role).answer("find-range", dice=[die])
    assert [name for name in ("commander", "gunner", "loader") if table.gun(name).blinded] == [role] * blinded


@pytest.mark.rule("GUN-3")
def test_ranging_needs_a_target_in_sight_and_is_not_for_the_commander():
    table = firing_range()
    assert "find-range" not in table.turn_of("commander").verbs
    table["Foe"].hidden = True
    assert "find-range" not in table.turn_of("gunner").verbs


@pytest.mark.rule("GUN-4")
@pytest.mark.parametrize(
    ("role", "dice", "found"),
    [("gunner", [70, 31], ["Aside"]), ("loader", [70, 31], ["Ahead"]), ("loader", [70, 30], []), ("loader", [71], [])],
)
def test_sights_spot_hidden_units_in_the_weapons_arc(role, dice, found):
    table = firing_range(man("Ahead", (20, 25), hidden=True), man("Aside", (40, 10), hidden=True))
    table["Russ"].vehicle.turret = -1j
    table.turn_of(role).answer("scan-sights", dice=dice)
    assert ([event.unit for event in table.said("revealed")], table.crewman) == (found, role)


@pytest.mark.rule("GUN-5")
@pytest.mark.parametrize(
    ("die", "bearing", "next_up", "locked"),
    [(60, -1, "gunner", False), (61, -1, "loader", False), (99, -1, "loader", False), (100, 1j, "loader", True)],
)
def test_a_traverse_turns_a_quarter_and_takes_all_turn_on_a_failure(die, bearing, next_up, locked):
    table = firing_range().turn_of("gunner").answer("traverse").answer("move", "back-left", [die])
    assert (turret(table), table.crewman, table["Russ"].vehicle.turret_locked) == (bearing, next_up, locked)


@pytest.mark.rule("GUN-5")
def test_a_failed_traverse_with_only_a_half_action_left_turns_nothing():
    table = firing_range().turn_of("gunner").answer("aim").answer("traverse").answer("move", "left", [61])
    assert turret(table) == 1j


@pytest.mark.rule("GUN-5", "TANK-5")
def test_the_cannon_fires_where_the_turret_points_and_the_turret_turns_with_the_hull():
    table = firing_range(man("Aside", (4, 10))).turn_of("gunner").answer("traverse").answer("pick-enemy", "Aside", [1])
    assert table.answer("fire-single", dice=MISS).said("shoots")[0].other == "Aside"
    assert turret(table.turn_of("driver").answer("drive").answer("move", "right")) == 1j


@pytest.mark.rule("GUN-6")
@pytest.mark.parametrize(
    ("die", "bearing", "next_up", "locked"),
    [
        (10, -1j, "gunner", False),
        (11, -1j, "loader", False),
        (50, -1j, "loader", False),
        (51, 1j, "loader", False),
        (89, 1j, "loader", False),
        (90, 1j, "loader", True),
    ],
)
def test_checking_your_six(die, bearing, next_up, locked):
    table = firing_range().turn_of("gunner").answer("check-six").answer("move", "back", [die])
    assert (turret(table), table.crewman, table["Russ"].vehicle.turret_locked) == (bearing, next_up, locked)


def wait(table, turns):
    for _ in range(turns):
        assert table.next_turn().turn_of("loader").done
    return Shell(table["Russ"].vehicle.shell).label


@pytest.mark.rule("GUN-7", "TANK-5")
@pytest.mark.parametrize("shell", ["he", "ap", "hei"])
def test_loading_takes_three_of_the_loaders_turns(shell):
    table = firing_range().turn_of("gunner").answer("fire-single", dice=MISS).answer("hold").answer(f"load-{shell}")
    assert (table.done, wait(table, 1), wait(table, 1), table.gun("gunner").rounds) == (True, "none", shell, 48)
    assert "fire-single" in table.next_turn().turn_of("gunner").verbs


@pytest.mark.rule("GUN-7", "TANK-5")
def test_the_last_shell_is_the_last():
    table = firing_range(shells=1).turn_of("gunner").answer("fire-single", dice=MISS).answer("hold")
    assert not {"load-he", "load-ap", "load-hei", "unload"} & table.verbs


@pytest.mark.rule("GUN-7", "GUN-8")
@pytest.mark.parametrize("action", ["traverse", "check-six"])
@pytest.mark.parametrize(("shell", "work", "result"), [("none", "load-he", "he"), ("ap", "unload", "none")])
def test_turning_the_turret_wastes_the_loaders_time(action, shell, work, result):
    table = firing_range(shell=shell).turn_of("loader").answer(work)
    wait(table, 1)
    table.next_turn().turn_of("gunner").answer(action).answer("move", "left", [61]).answer(work)
    assert (wait(table, 1), wait(table, 1)) == (shell, result)


@pytest.mark.rule("GUN-7", "VEHICLE-7")
def test_a_shaken_loader_pauses():
    table = firing_range(shell="none").turn_of("loader").answer("load-he")
    table["Russ"].shaken_next = True
    assert (wait(table, 2), wait(table, 1)) == ("none", "he")


@pytest.mark.rule("GUN-7", "VEHICLE-3")
def test_losing_the_cannon_frees_the_loader():
    table = firing_range(shell="none", integrity=1).turn_of("loader").answer("load-he")
    table["Foe"].gun = table.gun("loader").weapon
    table.next_turn().turn_of("gunner").answer("hold").answer("shoot", "Russ", [9, 9, 9, 7, 6, 6])
    assert table.gun("gunner").lost
    assert table.next_turn().turn_of("loader").crewman == "loader"


@pytest.mark.rule("GUN-8")
def test_unloading_takes_three_turns_and_returns_the_shell():
    table = firing_range().turn_of("loader").answer("unload")
    assert "fire-single" not in table.next_turn().turn_of("gunner").verbs
    table.answer("hold")
    assert (wait(table, 1), table.gun("gunner").rounds) == ("none", 50)
