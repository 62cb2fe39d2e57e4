import pytest
from specialists import Table, man, piece, psychic, tank

from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.model.enums import Fate, Place
from dreadfield.engine.rules.vehicles.damage import digits_reversed, place_hit
from dreadfield.engine.rules.vehicles.driving import tactical_speed

HITS = {"motive": 1, "hull": 4, "weapon": 7, "turret": 9}
"""Rolls to hit that, with their digits reversed, strike each place."""


def shot(damage, dice, facing=90, **keys):
    """A gun of this damage, plus any dice, is fired at the tank from the blue side of the table."""
    weapons = {"gun": {"range": 24, "dice": keys.pop("damage_dice", 0), "bonus": damage}}
    table = Table([tank(facing=facing, **keys)], [man("Foe", (24, 30), weapon="gun")], weapons=weapons, first="blue")
    table.begin("shooting").answer("shoot", "Russ", dice)
    table.state.first = 0
    return table


def critical(place, total, dice=(), **keys):
    """A hit that does this much critical damage."""
    keys = {"integrity": 1, "without": ["reinforced"], **keys}
    return shot(41 + total, [HITS[place], *dice], **keys)


def conditions(table):
    vehicle = table["Russ"].vehicle
    flags = ("stalled_next", "impaired", "crippled", "immobilised", "on_fire", "turret_locked")
    found = {flag for flag in flags if getattr(vehicle, flag)}
    for role in ("commander", "gunner", "loader"):
        found |= {f"{role} {flag}" for flag in ("jammed", "disabled", "blinded", "lost") if table.gun(role)[flag]}
    found |= {"shaken"} if table["Russ"].shaken_next else set()
    found |= {"crewman"} if table.said("crewman-killed") else set()
    return found | ({"wrecked"} if table["Russ"].fate == Fate.KILLED else set())


@pytest.mark.rule("TANK-1")
def test_the_leman_russ():
    russ = Table([{"name": "Russ", "profile": "leman-russ"}])["Russ"]
    vehicle = russ.vehicle
    assert (russ.move, 2 * russ.radius, russ.bulk) == (12 / 2, 7 / 2, 30)
    assert (vehicle.integrity, list(vehicle.armour), vehicle.manoeuvrability) == (55, [40, 32, 20], -10)
    assert [crewman.wounds for crewman in vehicle.crew] == [1, 1, 1, 1]


@pytest.mark.rule("VEHICLE-1")
def test_the_driver_acts_when_units_move_and_the_rest_when_they_shoot():
    table, order = Table([tank()]), []
    for phase in ("movement", "shooting"):
        table.begin(phase)
        while not table.done:
            order.append((phase, table.crewman))
            table.answer("hold")
    assert order == [("movement", "driver"), *[("shooting", role) for role in ("commander", "gunner", "loader")]]


@pytest.mark.rule("VEHICLE-1")
def test_two_half_actions_must_differ_and_only_one_is_an_attack():
    table = Table([tank(pintle_weapon="storm-bolter")], [man("Foe", (24, 30))]).turn_of("commander")
    assert {"inspire", "aim-long", "fire-single", "fire-semi", "fire-auto"} <= table.verbs
    assert table.answer("fire-single").answer("shoot", "Foe", [90]).verbs == {"hold", "aim", "open-vox", "tap-comms"}
    assert table.answer("aim").crewman == "gunner"
    assert "aim" not in table.answer("aim").verbs


@pytest.mark.rule("VEHICLE-1", "CORE-10")
def test_a_lost_crewman_acts_no_more_and_a_crewless_vehicle_is_out():
    table = Table([psychic()], [tank(at=(10, 20), crew=["driver", "gunner"])])
    table.cast("attack", dice=[]).answer("pick-crewman", "gunner", [6, 6, 6, 6, 6])
    assert table.begin("shooting").done
    table.next_turn().cast("attack", dice=[6, 6, 6, 6, 6])
    assert (table["Russ"].fate, table.battle.scores["red"]) == (Fate.KILLED, 300)


@pytest.mark.rule("VEHICLE-2")
def test_the_place_is_the_roll_to_hit_reversed():
    places = [Place.MOTIVE_SYSTEMS] * 20 + [Place.HULL] * 40 + [Place.WEAPON] * 20 + [Place.TURRET] * 20
    assert [place_hit(rolled) for rolled in range(1, 101)] == places
    assert [digits_reversed(rolled) for rolled in (1, 10, 18, 99, 100)] == [10, 1, 81, 99, 100]


@pytest.mark.rule("VEHICLE-2", "TANK-1")
@pytest.mark.parametrize(
    ("facing", "place", "armour"),
    [(90, "hull", 40), (45, "hull", 40), (44, "hull", 32), (-44, "hull", 32), (-45, "hull", 20), (-90, "turret", 40)],
)
def test_the_attackers_arc_picks_the_armour(facing, place, armour):
    table = shot(45, [HITS[place]], facing)
    assert table["Russ"].vehicle.integrity == 55 - (45 - armour)
    assert table.needed("SHOOT-2") == [30 + 60]


@pytest.mark.rule("VEHICLE-3")
@pytest.mark.parametrize(
    ("place", "totals", "dice", "condition"),
    [
        ("motive", (1, 2), [], "stalled_next"),
        ("motive", (3, 5), [5], "impaired"),
        ("motive", (6, 7), [5, 5], "crippled"),
        ("motive", (8, 9), [], "immobilised"),
        ("motive", (10,), [], "wrecked"),
        ("hull", (1, 2), [], "shaken"),
        ("hull", (3, 5), [2, 4], "crewman"),
        ("hull", (6, 7), [], "on_fire"),
        ("hull", (8, 9, 10), [], "wrecked"),
        ("weapon", (1, 2), [1], "commander jammed"),
        ("weapon", (3, 5), [2], "loader disabled"),
        ("weapon", (6, 7), [1], "commander blinded"),
        ("weapon", (8, 9), [2], "loader lost"),
        ("weapon", (10,), [], "wrecked"),
        ("turret", (1, 2), [], "gunner jammed"),
        ("turret", (3, 5), [], "turret_locked"),
        ("turret", (6, 7), [], "gunner blinded"),
        ("turret", (8, 9), [], "gunner lost"),
        ("turret", (10,), [], "wrecked"),
    ],
)
def test_the_table_of_critical_damage(place, totals, dice, condition):
    for total in totals:
        assert conditions(critical(place, total, dice)) == {condition}


@pytest.mark.rule("VEHICLE-3")
def test_critical_damage_begins_past_integrity_and_adds_up():
    table = critical("turret", 0)
    assert (table["Russ"].vehicle.integrity, conditions(table)) == (0, set())
    for total, condition in ((1, "gunner jammed"), (2, "gunner jammed"), (3, "turret_locked")):
        table.next_turn().state.first = 1
        table.begin("shooting").answer("shoot", "Russ", [HITS["turret"]])
        assert (table["Russ"].vehicle.critical, conditions(table)) == (total, {"gunner jammed", condition})


@pytest.mark.rule("VEHICLE-3", "TANK-4")
@pytest.mark.parametrize(
    ("damage", "dice", "suffered"), [(30, [10], set()), (31, [10, 3], {"turret_locked"}), (35, [9], set())]
)
def test_righteous_fury_needs_a_ten_that_beats_the_armour_and_is_never_halved(damage, dice, suffered):
    table = shot(damage, [HITS["turret"], *dice], damage_dice=1)
    assert (conditions(table), table["Russ"].vehicle.critical) == (suffered, 0)


@pytest.mark.rule("TANK-4")
@pytest.mark.parametrize(("excess", "total"), [(1, 1), (4, 2), (5, 3)])
def test_reinforced_armour_halves_critical_damage_rounding_up(excess, total):
    assert critical("turret", excess, without=[])["Russ"].vehicle.critical == total


@pytest.mark.rule("VEHICLE-3", "TANK-2")
@pytest.mark.parametrize(
    ("total", "dice", "without", "metres"),
    [(3, [7], [], 9), (3, [7], ["tracked"], 5), (6, [9, 10], [], 3), (6, [9, 10], ["tracked"], 0), (8, [], [], 0)],
)
def test_tracks_halve_the_speed_lost(total, dice, without, metres):
    table = critical("motive", total, dice, without=["reinforced", *without])
    assert 2 * tactical_speed(table.state, table["Russ"]) == metres
    assert ("drive" in table.turn_of("driver").verbs) == (metres > 0)


@pytest.mark.rule("VEHICLE-3")
def test_a_stall_costs_the_next_turns_move():
    table = critical("motive", 1)
    assert ["drive" in table.next_turn().turn_of("driver").verbs for _ in range(2)] == [False, True]


@pytest.mark.rule("VEHICLE-3")
@pytest.mark.parametrize(("place", "total", "dice"), [("weapon", 1, [2]), ("weapon", 3, [2]), ("weapon", 8, [2])])
def test_a_jammed_disabled_or_lost_weapon_does_not_fire(place, total, dice):
    assert "fire-single" not in critical(place, total, dice).turn_of("loader").verbs


@pytest.mark.rule("VEHICLE-3")
@pytest.mark.parametrize(("die", "burning"), [(30, False), (31, True)])
def test_a_fire_burns_until_an_agility_test_ends_it(die, burning):
    table = Table([tank()])
    table["Russ"].vehicle.on_fire = True
    assert table.begin("nerve", [10])["Russ"].vehicle.integrity == 45
    assert table.turn_of("driver").answer("fight-fire", dice=[die]).done
    assert table["Russ"].vehicle.on_fire == burning


@pytest.mark.rule("VEHICLE-3")
@pytest.mark.parametrize(("place", "blast"), [("motive", []), *[(p, [31, 5, 5]) for p in ("hull", "weapon", "turret")]])
def test_an_explosion_reaches_six_metres_from_the_hull(place, blast):
    red = [tank(integrity=1), man("Near", (29.25, 10)), man("Far", (18.7, 10))]
    weapons = {"gun": {"range": 24, "dice": 0, "bonus": 61}}
    table = Table(red, [man("Foe", (24, 30), weapon="gun")], weapons=weapons, first="blue")
    table.begin("shooting").answer("shoot", "Russ", [HITS[place], *blast])
    assert (table["Near"].models, table["Far"].models) == (0 if blast else 1, 1)


@pytest.mark.rule("VEHICLE-5", "TANK-2")
@pytest.mark.parametrize(
    ("without", "die", "needed", "y"), [([], 99, 100, 22), ([], 100, 100, 16), (["tracked"], 91, 90, 16)]
)
def test_difficult_ground_halves_the_move_of_a_driver_who_fails(without, die, needed, y):
    table = Table([tank(without=without)], terrain=[piece("wood", (24, 16))])
    table.turn_of("driver").answer("drive-far").answer("hold", dice=[die])
    assert (table.needed("VEHICLE-5"), table["Russ"].at.imag) == ([needed], pytest.approx(y))


@pytest.mark.rule("VEHICLE-6", "TANK-4")
@pytest.mark.parametrize(("without", "needed"), [([], 40), (["rugged"], 20)])
@pytest.mark.parametrize("miss", [0, 1])
def test_a_repair_is_a_full_action_and_a_test(without, needed, miss):
    table = critical("turret", 3, without=["reinforced", *without]).turn_of("gunner")
    assert not {"traverse", "check-six"} & table.verbs
    assert table.answer("repair-turret", dice=[needed + miss]).crewman == "loader"
    assert table["Russ"].vehicle.turret_locked == bool(miss)


@pytest.mark.rule("VEHICLE-6", "TANK-2")
@pytest.mark.parametrize(("without", "repairs"), [([], 2), (["tracked"], 1)])
def test_tracks_take_two_repairs(without, repairs):
    table = critical("motive", 3, [8], without=["reinforced", *without])
    for _ in range(repairs):
        assert conditions(table) == {"impaired"}
        table.next_turn().turn_of("driver").answer("repair-motive", dice=[1])
    assert tactical_speed(table.state, table["Russ"]) == 6


@pytest.mark.rule("VEHICLE-6")
def test_a_repair_mends_one_condition_and_never_a_lost_weapon():
    table = critical("turret", 8)
    assert "repair-weapon" not in table.turn_of("driver").verbs
    table.gun("loader").disabled = table.gun("loader").blinded = True
    for left in ({"gunner lost", "loader blinded"}, {"gunner lost"}):
        assert conditions(table.next_turn().turn_of("driver").answer("repair-weapon", dice=[1])) == left


@pytest.mark.rule("VEHICLE-7")
@pytest.mark.parametrize(("die", "halves"), [(40, 2), (41, 1)])
def test_a_crew_that_fails_willpower_has_one_half_action_next_turn(die, halves):
    table = Table([tank(crew=["driver"])], [man("Horror", (24, 15), traits=["terror"])]).begin("nerve", [die])
    assert not table["Russ"].broken
    assert [table.next_turn().crew("driver").halves for _ in range(2)] == [halves, 2]


@pytest.mark.rule("TANK-3")
def test_the_pintle_weapon_exposes_the_commander_until_his_next_turn():
    table = Table([tank(crew=["commander", "driver"])], [man("Foe", (24, 30), weapon="rifle")])
    table["Blue reserve"].hidden = True
    assert table.turn_of("commander").answer("hold").offered("pick-enemy") == []
    table.next_turn().turn_of("commander").answer("fire-auto", dice=[90]).answer("hold")
    assert table.offered("pick-enemy") == ["Russ"]
    assert table.next_turn().turn_of("commander").answer("hold").offered("pick-enemy") == []
    table.next_turn().turn_of("commander").answer("fire-auto", dice=[90]).answer("hold")
    table.answer("pick-enemy", "Russ", [40, 7])
    assert (table.needed("SHOOT-2")[-1], table.crew("commander").wounds) == (30 + 10 + 20 - 20, 0)


SCOUT_CAR = {
    "nature": "machine",
    "move": 10,
    "base": 1.25,
    "size": 10,
    "points": 90,
    "integrity": 20,
    "hull_armour": [12, 10, 6],
    "manoeuvrability": 10,
    "crew": ["driver", "gunner", "loader"],
    "cannon": {"ap": "autocannon"},
    "shells": 2,
    "skills": {"driver": {"operate": 60}, "gunner": {"ballistic_skill": 45}},
}


def scout_car(**keys):
    return Table(
        [{"name": "Car", "profile": "scout-car", "at": (24, 10), **keys}],
        [man("Foe", (24, 34), weapon="rifle", wounds=3)],
        profiles={"scout-car": SCOUT_CAR},
        weapons={"autocannon": {"range": 60, "dice": 2, "bonus": 4, "penetration": 3}},
    )


@pytest.mark.rule("VEHICLE-1", "VEHICLE-2", "TANK-3", "DRIVE-2", "GUN-7")
def test_a_users_own_vehicle_drives_shoots_and_is_shot_by_its_own_numbers():
    table = scout_car().turn_of("driver").answer("evade").answer("hold", dice=[70])
    assert (table.needed("DRIVE-2"), table["Car"].at) == ([70], pytest.approx(24 + 20j))
    assert table.begin("shooting").crewman == "gunner"
    table.answer("fire-single", dice=[35, 5, 5]).answer("hold")
    assert (table.needed("SHOOT-2"), table["Foe"].wounds_left[0]) == ([45 + 10 + 10 - 10 - 10], 1)
    assert table.verbs == {"hold", "load-ap"}
    assert table.answer("hold").offered("pick-enemy") == ["Car"]
    table.state.weapons[table["Foe"].gun].bonus = 8
    table.answer("shoot", "Car").answer("hold", dice=[HITS["hull"], 9])
    assert table["Car"].vehicle.integrity == 20 - (17 - 12)


@pytest.mark.rule("VEHICLE-1", "TANK-5")
@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"crew": []}, "at least one crew member"),
        ({"weapon": "rifle"}, "hull_weapon and pintle_weapon instead"),
        ({"shell": "he"}, "the cannon has no 'he' shell"),
        ({"traits": ["frenzy"]}, "a vehicle cannot have the trait"),
        ({"traits": ["stupid"]}, "a vehicle cannot have the trait"),
    ],
)
def test_a_faulty_vehicle_is_refused(keys, reason):
    with pytest.raises(InputError, match=reason):
        scout_car(**keys)
