import pytest
from positions import (
    AHEAD,
    BEHIND,
    FAIL,
    FLIGHT,
    LEFT,
    PASS,
    RIGHT,
    Position,
    face_off,
    ground,
    leader,
    lost_combat,
    troops,
    unit,
)

from dreadfield.engine.model.enums import Cover

STONE = {"toughness": 40}
"""No blow harms it."""
SWORD = {"melee_weapon": "sword"}
NO_BONUS = {"outnumber_bonus": 0}


def melee(red=None, blue=None, **scenario):
    return face_off(STONE | (red or {}), STONE | (blue or {}), **scenario).lock("Blue", AHEAD, "Red")


def blows(hits):
    return [1] * hits


@pytest.mark.rule("MELEE-1")
@pytest.mark.parametrize(
    ("red", "dice", "winner", "hits"),
    [
        ({}, [5, 3], "Red", 2),
        ({}, [2, 3], "Blue", 1),
        ({"weapon_skill": 5}, [3, 4], "Red", 1),
        ({"attacks": 3}, [2, 5, 4, 4], "Red", 1),
        ({"attacks": 3}, [6, 6, 6, 6], "Red", 2),
        ({"attacks": 3}, [1, 1, 4, 4], "Blue", 2),
        ({}, [4, 4], "Red", 0),
        ({"initiative": 4}, [4, 4], "Red", 1),
        ({"initiative": 2}, [4, 4], "Blue", 1),
    ],
)
def test_the_winner_of_a_duel_lands_the_margin_in_hits(red, dice, winner, hits):
    assert melee(red).begin("melee", dice + blows(hits)).said("duel") == [(winner, hits)]


@pytest.mark.rule("MELEE-1")
@pytest.mark.parametrize(("strength", "die", "left"), [(3, 6, 1), (3, 7, 0), (5, 5, 0)])
def test_a_blow_is_a_d10_plus_strength(strength, die, left):
    assert melee({"strength": strength}, {"toughness": 7}).begin("melee", [4, 3, die])["Blue"].models == left


@pytest.mark.rule("MELEE-1")
def test_a_charge_is_worth_a_point_for_one_round():
    table = face_off(STONE, STONE).begin("movement").answer("charge", "Blue").answer("hold")
    table.begin("melee", [4, 4, *blows(1)]).next_turn().begin("melee", [4, 4])
    assert table.said("duel") == [("Red", 1), ("Red", 0)]


@pytest.mark.rule("MELEE-1")
@pytest.mark.parametrize(("traits", "duels"), [([], 3), (["monster"], 6)])
def test_spare_models_gang_up_with_a_die_and_a_point_each(traits, duels):
    dice = [die for gang in range(duels) for die in [3] * (gang + 2) + blows(gang)]
    table = melee({"models": 8}, {"traits": traits}, rules=NO_BONUS).begin("melee", dice)
    assert table.said("duel") == [("Red", gang) for gang in range(duels)]


@pytest.mark.rule("MELEE-1")
def test_characters_pair_off_first():
    friends, foes = [leader("Chief", joined="Red")], [leader("Rival", joined="Blue")]
    table = melee({"models": 2}, {"models": 2}, friends=friends, foes=foes).begin("melee", [3] * 6)
    duels = [(event.unit, event.other) for event in table.battle.events if event.kind == "duel"]
    assert duels == [("Chief", "Rival"), ("Red", "Blue"), ("Red", "Blue")]


def duellists(table):
    return [{event.unit, event.other} for event in table.battle.events if event.kind == "duel"]


@pytest.mark.rule("MELEE-1")
@pytest.mark.parametrize("step", [1, -1])
def test_units_that_touch_one_enemy_take_turns_at_it(step):
    mobs = [troops("Many", [4, 4], 12, attacks=0, **STONE), troops("Dear", [44, 4], 8, points=20, attacks=0, **STONE)]
    table = Position(mobs[::step], [troops("Beast", [24, 18], traits=["monster"], attacks=0, weapon_skill=0, **STONE)])
    table.lock("Many", LEFT, "Beast").lock("Dear", RIGHT, "Beast")
    dice = [die for gang in range(6) for die in [2] * gang + blows(3 + gang + 2 * bool(gang))]
    assert duellists(table.begin("melee", dice + PASS)) == [{"Dear", "Beast"}, {"Many", "Beast"}] * 3


@pytest.mark.rule("MELEE-1")
def test_only_units_in_contact_duel():
    """A chain of Red, Blue, Second and Other, with spare models at both ends."""
    idle = {"attacks": 0}
    friends, foes = [troops("Second", [4, 4], **idle)], [troops("Other", [4, 30], 4, **idle)]
    table = face_off({"models": 4, **idle}, idle, friends=friends, foes=foes, rules={"gang_limit": 1})
    table.lock("Blue", AHEAD, "Red").lock("Second", AHEAD, "Blue").lock("Other", AHEAD, "Second")
    assert duellists(table.begin("melee")) == [{"Red", "Blue"}, {"Second", "Other"}]


@pytest.mark.rule("MELEE-1", "MELEE-3", "PSI-STUN")
def test_stunned_models_neither_gang_up_nor_outnumber():
    table = melee({"models": 3})
    table["Red"].stunned = 0b011
    table.begin("melee", [3, 3])
    assert (table.said("duel"), table.said("combat-won")) == ([("Red", 0)], [("Red", 0)])


@pytest.mark.rule("MELEE-2")
@pytest.mark.parametrize(
    ("blue", "dice", "winner", "hits"),
    [
        ({}, [4, 6, 2], "Red", 2),
        ({}, [4, 4, 6], "Blue", 2),
        ({}, [4, 3], "Red", 1),
        ({"attacks": 2}, [4, 6, 5, 2], "Blue", 1),
        (SWORD, [4, 6], "Blue", 2),
    ],
)
def test_a_model_that_is_not_winning_parries_the_best_die(blue, dice, winner, hits):
    assert melee(SWORD, blue).begin("melee", dice + blows(hits)).said("duel") == [(winner, hits)]


@pytest.mark.rule("MELEE-3")
def test_the_loser_tests_at_minus_the_wounds_that_it_lost_by():
    table = melee(blue={"toughness": 7, "wounds": 5}).begin("melee", [5, 3, 7, 7, 2, 3])
    assert (table.needed("MELEE-3"), table.tests("MELEE-3")) == ([5], [("Blue", True)])


@pytest.mark.rule("MELEE-3")
def test_more_models_are_worth_a_point():
    table = melee({"models": 3, "attacks": 0}, {"models": 2, "attacks": 0}, rules={"gang_limit": 1})
    assert table.begin("melee", PASS).said("combat-won") == [("Red", 1)]


def charged_from(*starts):
    """Red charges Blue from the first side, and Second, if there is another side, from that."""
    friends = [troops("Second", [4, 4], attacks=0)] if starts[1:] else []
    rules = NO_BONUS | {"gang_limit": 1, "charge_bonus": 0}
    table = face_off({"attacks": 0}, {"attacks": 0, "models": 4}, friends=friends, rules=rules)
    for name, start in zip(["Red", "Second"], starts, strict=False):
        table.place(name, 4, start, "Blue")
    table.begin("movement").answer("charge", "Blue").answer("hold")
    return table.answer("charge", "Blue") if friends else table


@pytest.mark.rule("MELEE-3")
@pytest.mark.parametrize(
    ("starts", "margin"), [([BEHIND], 0), ([LEFT], 1), ([AHEAD], 2), ([LEFT, RIGHT], 1), ([LEFT, AHEAD], 3)]
)
def test_a_flank_is_worth_one_and_a_rear_two(starts, margin):
    assert charged_from(*starts).begin("melee", PASS if margin else []).said("combat-won") == [("Red", margin)]


@pytest.mark.rule("MELEE-3")
def test_a_flank_counts_only_while_the_flanked_unit_stays():
    rules = NO_BONUS | {"gang_limit": 1, "charge_bonus": 0, "panic_at_lost_melee": False}
    table = face_off({"attacks": 0}, {"attacks": 0}, foes=[troops("Other", [4, 30], attacks=0)], rules=rules)
    table.place("Red", 4, LEFT, "Blue").begin("movement").answer("charge", "Blue").answer("hold")
    table.lock("Other", AHEAD, "Red").begin("melee", FAIL + PASS + FLIGHT).next_turn().begin("melee")
    assert table.said("combat-won") == [("Red", 1), ("Red", 0)]


@pytest.mark.rule("MELEE-3")
def test_units_linked_by_contact_are_one_combat_and_each_loser_tests():
    table = lost_combat(margin=2, friends=[troops("Second", [4, 4])]).lock("Second", LEFT, "Blue")
    table.begin("melee", PASS * 2)
    assert (table.said("combat-won"), table.needed("MELEE-3")) == ([("Blue", 2)], [5, 5])


@pytest.mark.rule("MELEE-3", "MELEE-4")
def test_a_side_that_wipes_out_its_foes_has_won():
    """Blue deals three wounds in the first duel and dies in the second."""
    table = melee({"models": 2, "toughness": 7, "wounds": 9}, {"toughness": 7}, foes=[troops("Other", [4, 30])])
    table.begin("melee", [2, 5, 7, 7, 7, 3, 3, 3, 7])
    assert (table.said("combat-won"), table.asked) == ([("Red", 1)], ("follow-up", "Red"))


def won(**scenario):
    """Blue has broken Red, which has fled 6"."""
    return lost_combat(**scenario).begin("melee", [*FAIL, 3, 3])


@pytest.mark.rule("MELEE-4")
@pytest.mark.parametrize(("answer", "inches"), [(["hold"], 6), (["move-at", "Red"], 4)])
def test_a_winner_left_alone_may_follow_up_two_inches(answer, inches):
    assert won().answer(*answer).gap("Blue", "Red") == pytest.approx(inches)


@pytest.mark.rule("MELEE-4")
def test_a_winner_that_still_has_an_opponent_does_not_follow_up():
    assert lost_combat().begin("melee", PASS).done


@pytest.mark.rule("MELEE-4")
def test_a_follow_up_may_take_cover():
    table = won(terrain=[ground("ruin", [26.5, 14.4], [4, 2])]).answer("take-cover")
    assert table["Blue"].cover == Cover.HARD


@pytest.mark.rule("MELEE-4")
@pytest.mark.parametrize(("inches", "engaged"), [(2, True), (2.1, False)])
def test_a_new_contact_is_no_charge_and_waits_for_next_turn(inches, engaged):
    table = lost_combat(friends=[troops("Second", [4, 4])]).place("Second", inches, LEFT, "Blue")
    table.begin("melee", [*FAIL, 3, 3, *PASS]).answer("move-at", "Second")
    assert (table["Second"].engaged, table["Blue"].charged, len(table.said("combat-won"))) == (engaged, False, 1)


@pytest.mark.rule("MELEE-1", "MELEE-4")
def test_a_broken_unit_that_is_contacted_flees_again():
    table = lost_combat().begin("melee", FAIL + FLIGHT).answer("move-at", "Red", [2, 2])
    assert table.said("flees") == [("Red", 2), ("Red", 4)]


def at_a_tank(start, **red):
    tank = unit("Tank", "leman-russ", [38, 20], hull_armour=[40, 32, 20], integrity=55)
    table = face_off({"attacks": 2, "melee_weapon": "claws", **red}, inches=20, foes=[tank])
    return table.place("Red", 3, start, "Tank").begin("movement").answer("charge", "Tank")


@pytest.mark.rule("MELEE-5")
@pytest.mark.parametrize(("start", "lost"), [(AHEAD, 2 * (21 - 12)), (BEHIND, 0)])
def test_each_attack_hits_the_facing_in_contact(start, lost):
    table = at_a_tank(start).begin("melee", [9, 9, 30] * 2)
    assert (table["Tank"].vehicle.integrity, table.said("duel")) == (55 - lost, [])


@pytest.mark.rule("MELEE-5")
def test_a_vehicle_holds_nobody_in_melee():
    table = at_a_tank(LEFT).next_turn().begin("movement").answer("move", "left")
    assert (table.gap("Red", "Tank"), table["Red"].contacts) == (pytest.approx(4, abs=1e-3), 0)


@pytest.mark.rule("MELEE-5", "MELEE-3")
def test_a_vehicles_rear_is_worth_nothing_against_its_escort():
    table = at_a_tank(AHEAD, attacks=0).lock("Blue", AHEAD, "Red").next_turn()
    table["Blue"].attacks = 0
    assert table.begin("melee").said("combat-won") == [("Red", 0)]


@pytest.mark.rule("MELEE-5", "FRENZY-1")
def test_a_raging_unit_stays_at_a_vehicle():
    table = at_a_tank(LEFT, traits=["frenzy"]).next_turn().begin("nerve").answer("hold")
    assert table.begin("compulsory").begin("movement").asked == ("order", "Blue")
