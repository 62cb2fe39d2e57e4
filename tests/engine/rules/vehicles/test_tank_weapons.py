from collections import Counter
from itertools import combinations_with_replacement
from math import factorial, prod

import pytest
from icepool import Die, d10, d100
from specialists import Table, man, piece, tank

from dreadfield.engine.model.enums import Role, Shell
from dreadfield.engine.rules.combat.damage import past_armour, roll_damage
from dreadfield.engine.rules.core.dice import degrees
from dreadfield.engine.rules.vehicles.crew import mishap
from dreadfield.engine.rules.vehicles.guns import weapon_of

WEAPONS = {  # who fires it, the key that mounts it, its range in metres, its penetration, the D10s thrown, its damage
    "he": ("gunner", "shell", 750, 8, 3, 3 @ d10 + 10),
    "ap": ("gunner", "shell", 750, 12, 5, 5 @ d10.clip(min_outcome=5) + 10),
    "hei": ("gunner", "shell", 750, 6, 2, 2 @ d10 + 10),
    "lascannon": ("loader", "hull_weapon", 300, 10, 5, 5 @ d10.clip(min_outcome=3) + 10),
    "heavy-bolter": ("loader", "hull_weapon", 150, 5, 2, d10.highest(2, 1) + 8),
    "heavy-flamer": ("loader", "hull_weapon", 30, 4, 1, d10 + 5),
    "heavy-stubber": ("commander", "pintle_weapon", 100, 3, 1, d10 + 4),
    "storm-bolter": ("commander", "pintle_weapon", 90, 4, 2, d10.highest(2, 1) + 5),
}
DUMMY = man("Foe", (24, 22), toughness=40, wounds=40, armour=100)
"""At short range and unharmed by anything. A single shot needs 50 and a burst 30."""


def armed(weapon, blue=(DUMMY,), red=(), **scenario):
    role, mount, *_ = WEAPONS[weapon]
    return Table([tank(**{mount: weapon}), *red], blue, **scenario).turn_of(role)


@pytest.mark.rule("CORE-8", "DRIVE-2")
@pytest.mark.parametrize("target", [-10, 0, 1, 9, 40, 55, 99, 120])
def test_degrees_and_mishaps_match_exact_enumeration(target):
    def by_the_book(roll):
        passed = roll == 1 or (roll <= target and roll != 100)
        margin = 1 if passed and roll > target else 1 + abs(target - roll) // 10
        return margin if passed else -5 if roll == 100 else -min(margin, 5)

    results, state = [degrees(roll, target) for roll in range(1, 101)], Table([tank()]).state
    assert Die([max(result, -5) for result in results]).equals(d100.map(by_the_book))
    assert sum(mishap(state, result) for result in results) == d100.map(by_the_book).quantity(-5)


@pytest.mark.rule("TANK-5", "CORE-9", "SHOOT-3")
@pytest.mark.parametrize("name", WEAPONS)
def test_damage_matches_exact_enumeration(name):
    role, _, metres, penetration, dice, damage = WEAPONS[name]
    table, rolled = armed(name), Counter()
    weapon = weapon_of(table.state, table["Russ"], Role.labelled(role))
    for faces in combinations_with_replacement(range(1, 11), dice):
        orders = factorial(dice) // prod(map(factorial, Counter(faces).values()))
        with table._rolling(faces):
            rolled[int(roll_damage(table.state, table["Russ"], weapon, table["Blue reserve"]))] += orders
    for armour in (0, 20, 32, 40):
        through = Die(rolled).map(lambda total, armour=armour: past_armour(total, armour, int(weapon.penetration)))
        assert through.equals((damage - max(0, armour - penetration)).clip(min_outcome=0))
    assert 2 * weapon.reach == metres


@pytest.mark.rule("TANK-5")
@pytest.mark.parametrize("name", WEAPONS)
def test_rates_of_fire(name):
    rates = {"heavy-bolter": {"auto"}, "heavy-stubber": {"auto"}, "storm-bolter": {"single", "semi", "auto"}}
    assert {verb[5:] for verb in armed(name).verbs if verb.startswith("fire-")} == rates.get(name, {"single"})


@pytest.mark.rule("TANK-5")
@pytest.mark.parametrize(
    ("name", "at", "bears"),
    [
        ("ap", (32, 18), True),
        ("ap", (32, 17.9), False),
        ("lascannon", (16, 18), True),
        ("lascannon", (16, 17.9), False),
        ("heavy-stubber", (24, 2), True),
        ("heavy-flamer", (24, 27.25), True),
        ("heavy-flamer", (24, 27.3), False),
    ],
)
def test_arcs_and_range(name, at, bears):
    table = armed(name, [man("Foe", at)], terrain=[piece("rock", (40, 28))])
    assert any(verb.startswith("fire-") for verb in table.verbs) == bears


def fire(name, verb, dice, blue=(DUMMY,), **keys):
    """The rock hides blue's bystander, so that the target need not be named."""
    return armed(name, blue, terrain=[piece("rock", (40, 28))], **keys).answer(verb, dice=dice)


@pytest.mark.rule("TANK-5", "SHOOT-3")
@pytest.mark.parametrize(("toughness_roll", "shaken"), [(20, False), (21, True)])
def test_high_explosive_blasts_ten_metres_and_concusses(toughness_roll, shaken):
    blue = [
        man("Foe", (24, 22)),
        man("Edge", (29.5, 22), toughness=10, wounds=3),
        man("Clear", (18.4, 22)),
    ]
    table = armed("he", blue).answer("fire-single").answer("shoot", "Foe", [50, 31, 1, 1, 1, toughness_roll, 30])
    assert (table["Foe"].models, table["Edge"].wounds_left[0], table["Edge"].shaken_next) == (1, 2, shaken)
    assert table["Russ"].vehicle.shell == Shell.NONE


@pytest.mark.rule("TANK-5", "SHOOT-3")
def test_a_shell_that_misses_scatters_and_may_hit_friends():
    table = fire("he", "fire-single", [51, 8, 8, 8, 9, 31, 1, 1, 1], red=[man("Friend", (12, 22))])
    assert table["Friend"].models == 0


@pytest.mark.rule("TANK-5", "VEHICLE-2")
@pytest.mark.parametrize("facing", [90, -90])
def test_a_tank_takes_its_own_blast_on_the_front_whichever_way_it_faces(facing):
    table = Table([tank(facing=facing)], [man("Foe", (24, 10 + facing / 18))], terrain=[piece("rock", (40, 28))])
    table.turn_of("gunner").answer("fire-single", dice=[50, 9, 9, 9, 50, 1])
    assert table["Russ"].vehicle.integrity == 55 - (37 - 32)


@pytest.mark.rule("TANK-5", "SHOOT-3")
@pytest.mark.parametrize(("name", "dice"), [("hei", [50, 31, 1, 1]), ("heavy-flamer", [31, 1])])
@pytest.mark.parametrize(("agility_roll", "burn"), [(30, []), (31, [7])])
def test_flame_sets_a_survivor_alight(name, dice, agility_roll, burn):
    table = fire(name, "fire-single", [*dice, agility_roll], [man("Foe", (24, 22), armour=30)])
    assert table.next_turn().begin("nerve", burn)["Foe"].models == (0 if burn else 1)


@pytest.mark.rule("TANK-5", "SHOOT-3")
def test_the_flamer_sprays_a_cone_with_no_roll_to_hit():
    blue = [man("Foe", (24, 22)), man("Inside", (27, 22)), man("Outside", (20.5, 22))]
    table = armed("heavy-flamer", blue).answer("fire-single").answer("shoot", "Foe", [30, 31, 2])
    assert [table[name].models for name in ("Foe", "Inside", "Outside")] == [1, 0, 1]
    assert (table.gun("loader").rounds, table.gun("loader").clips) == (19, 0)


@pytest.mark.rule("TANK-5", "SHOOT-3", "GUN-1")
@pytest.mark.parametrize(("name", "needed"), [("ap", 70), ("lascannon", 60)])
def test_only_the_armour_piercing_shell_is_accurate(name, needed):
    table = armed(name, terrain=[piece("rock", (40, 28))]).answer("aim").answer("fire-single", dice=[90])
    assert table.needed("SHOOT-2") == [needed]


@pytest.mark.rule("TANK-5", "SHOOT-2", "SHOOT-3")
@pytest.mark.parametrize(
    ("name", "verb", "roll", "hits", "spent"),
    [
        ("heavy-bolter", "fire-auto", 90, 1, 6),
        ("heavy-bolter", "fire-auto", 80, 2, 6),
        ("heavy-bolter", "fire-auto", 1, 6, 6),
        ("heavy-stubber", "fire-auto", 1, 8, 8),
        ("storm-bolter", "fire-single", 1, 2, 2),
        ("storm-bolter", "fire-semi", 81, 2, 4),
        ("storm-bolter", "fire-semi", 80, 4, 4),
        ("storm-bolter", "fire-auto", 1, 8, 8),
    ],
)
def test_bursts_hit_by_degrees_up_to_the_rate_of_fire(name, verb, roll, hits, spent):
    role, _, _, _, dice, _ = WEAPONS[name]
    table = armed(name, terrain=[piece("rock", (40, 28))])
    table.crew(role).ballistic_skill, before = 90, table.gun(role).rounds
    table.answer(verb, dice=[roll] + [1] * dice * hits)
    assert (len(table.said("damage")[0].dice), before - table.gun(role).rounds) == (dice * hits, spent)


@pytest.mark.rule("TANK-5", "SHOOT-2", "SHOOT-3")
@pytest.mark.parametrize(
    ("name", "verb", "jams_from"),
    [("ap", "fire-single", 100), ("lascannon", "fire-single", 96), ("storm-bolter", "fire-semi", 94)],
)
def test_a_jam_lasts_until_a_full_action_clears_it(name, verb, jams_from):
    role = WEAPONS[name][0]
    assert not fire(name, verb, [jams_from - 1]).gun(role).jammed
    table = fire(name, verb, [jams_from])
    assert "clear-jam" not in table.verbs
    assert verb not in table.next_turn().turn_of(role).verbs
    assert table.answer("clear-jam").crewman != role
    assert verb in table.next_turn().turn_of(role).verbs


@pytest.mark.rule("TANK-5", "SHOOT-3")
@pytest.mark.parametrize("shell", ["he", "hei"])
def test_every_shell_is_reliable(shell):
    assert not fire(shell, "fire-single", [99, 8, 8, 8, 12]).gun("gunner").jammed


@pytest.mark.rule("TANK-5", "SHOOT-2")
@pytest.mark.parametrize(
    ("name", "rounds", "spares", "turns"),
    [("heavy-bolter", 60, 9, 1), ("heavy-stubber", 80, 1, 2), ("storm-bolter", 60, 1, 1)],
)
def test_clips_are_counted_and_take_their_time(name, rounds, spares, turns):
    role, table = WEAPONS[name][0], armed(name)
    gun = table.gun(role)
    assert (gun.rounds, gun.clips) == (rounds, spares)
    gun.rounds, gun.clips = 0, 1
    for _ in range(turns):
        assert "fire-auto" not in table.next_turn().turn_of(role).verbs
        table.answer("reload")
    assert gun.rounds == rounds
    gun.rounds = 0
    assert "reload" not in table.next_turn().turn_of(role).verbs


@pytest.mark.rule("TANK-5")
@pytest.mark.parametrize("damage", ["impaired", "crippled", "immobilised"])
def test_the_lascannon_counts_shots_only_once_the_engine_is_damaged(damage):
    table = fire("lascannon", "fire-single", [90])
    setattr(table["Russ"].vehicle, damage, True)
    for _ in range(5):
        table.next_turn().turn_of("loader").answer("fire-single", dice=[90])
    for _ in range(2):
        assert "fire-single" not in table.next_turn().turn_of("loader").verbs
        table.answer("reload")
    assert "fire-single" in table.next_turn().turn_of("loader").verbs
