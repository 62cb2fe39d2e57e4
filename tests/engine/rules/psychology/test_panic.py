import pytest
from positions import (
    AHEAD,
    BEHIND,
    FAIL,
    FLIGHT,
    LEFT,
    PASS,
    RIGHT,
    face_off,
    firing_line,
    ground,
    leader,
    lost_combat,
    troops,
)

from dreadfield.engine.model.enums import Harm
from dreadfield.engine.rules.combat.damage import begin_attack, fall

ESCAPE = [3, 3]
SEER = {"traits": ["character"], "psi_level": 1}


def took(table, rule):
    return [name for name, _ in table.tests(rule)]


def near_runners(models, runners, inches=4, **scenario):
    friends = [troops(f"Runners {n}", [4 + 8 * n, 4], size) for n, size in enumerate(runners)]
    table = face_off({"models": models}, inches=15, friends=friends, **scenario)
    for friend, side in zip(friends, [LEFT, RIGHT], strict=False):
        table.place(friend["name"], inches, side, "Red")[friend["name"]].broken = True
    return table


@pytest.mark.rule("PANIC-1")
@pytest.mark.parametrize(
    ("models", "runners", "inches", "dice"),
    [(11, [10], 4, []), (10, [10], 4, PASS), (10, [10], 4.1, []), (10, [5, 5], 4, PASS), (10, [5, 4], 4, [])],
)
def test_only_a_larger_unit_ignores_fleeing_friends(models, runners, inches, dice):
    assert took(near_runners(models, runners, inches).begin("nerve", dice), "PANIC-1") == ["Red"] * bool(dice)


@pytest.mark.rule("PANIC-1")
def test_panic_cascades_a_turn_at_a_time():
    table = face_off(friends=[troops("Runner", [20, 12]), troops("Next", [28, 10])])
    table["Runner"].broken = True
    assert took(table.begin("nerve", FAIL + FLIGHT), "PANIC-1") == ["Red"]
    assert took(table.next_turn().begin("nerve", FAIL + FLIGHT), "PANIC-1") == ["Red", "Next"]
    assert table["Next"].broken


def watching(table, inches=12):
    return table.place("Watchers", inches, LEFT, "Red")


WATCHERS = troops("Watchers", [4, 4], 20)


@pytest.mark.rule("PANIC-2")
@pytest.mark.parametrize(("inches", "dice"), [(12, PASS), (12.1, [])])
def test_friends_within_twelve_inches_of_a_unit_that_breaks_test(inches, dice):
    table = watching(lost_combat(friends=[WATCHERS]), inches).begin("melee", FAIL + ESCAPE + dice)
    assert took(table, "PANIC-2") == ["Watchers"] * bool(dice)


@pytest.mark.rule("PANIC-2", "MELEE-3")
def test_one_test_comes_after_all_results_and_panic_itself_does_not_spread():
    friends = [WATCHERS, troops("Second", [44, 4]), troops("Far", [3, 12])]
    table = watching(lost_combat(friends=friends), 8).lock("Second", LEFT, "Blue")
    table.begin("melee", FAIL * 2 + FLIGHT * 2 + FAIL + FLIGHT)
    assert [event.rule for event in table.battle.events if event.kind == "test"] == ["MELEE-3", "MELEE-3", "PANIC-2"]
    assert table.asked == ("follow-up", "Blue")


@pytest.mark.rule("PANIC-2")
@pytest.mark.parametrize(("models", "wounds", "dice"), [(1, 4, []), (1, 5, PASS), (2, 1, PASS)])
def test_so_do_friends_of_a_unit_destroyed_unless_it_was_one_small_model(models, wounds, dice):
    red, blue = {"models": models, "wounds": wounds, "toughness": 1}, {"models": models}
    table = watching(face_off(red, blue, friends=[WATCHERS])).lock("Blue", AHEAD, "Red")
    assert took(table.begin("melee", [3, 4, 10] * models + dice), "PANIC-2") == ["Watchers"] * bool(dice)


def charged_in(side, models, dice, pinned=True, **scenario):
    table = face_off({"models": models}, friends=[troops("Pin", [4, 4])], **scenario).place("Red", 5, side, "Blue")
    if pinned:
        table.lock("Pin", 0.6 - 0.8j, "Blue")
    return table.begin("movement").answer("charge", "Blue", dice)


@pytest.mark.rule("PANIC-3")
@pytest.mark.parametrize(
    ("side", "models", "pinned", "dice"),
    [(LEFT, 5, True, PASS), (AHEAD, 5, True, PASS), (LEFT, 4, True, []), (BEHIND, 5, True, []), (LEFT, 5, False, [])],
)
def test_five_models_charging_the_flank_or_rear_of_a_unit_in_melee(side, models, pinned, dice):
    assert took(charged_in(side, models, dice, pinned), "PANIC-3") == ["Blue"] * bool(dice)


@pytest.mark.rule("PANIC-3")
def test_a_unit_that_fails_flees_before_contact():
    table = charged_in(LEFT, 5, FAIL + ESCAPE)
    assert (table["Blue"].broken, table["Red"].engaged, table["Pin"].engaged) == (True, False, False)


def run_down(models, inches=4, **scenario):
    """Red has caught Blue's ten, so many inches from Watchers."""
    table = face_off(blue={"models": 10}, inches=2, foes=[troops("Watchers", [4, 30], models)], **scenario)
    table.begin("movement").answer("charge", "Blue").answer("flee", dice=FLIGHT)
    return table.place("Watchers", inches, LEFT, "Blue")


@pytest.mark.rule("PANIC-4")
@pytest.mark.parametrize(("models", "inches", "dice"), [(10, 4, PASS), (11, 4, []), (10, 4.1, [])])
def test_friends_near_a_unit_that_is_run_down_test_once_charges_are_done(models, inches, dice):
    table = run_down(models, inches).begin("shooting", dice).next_turn().begin("shooting")
    assert took(table, "PANIC-4") == ["Watchers"] * bool(dice)


@pytest.mark.rule("PANIC-4")
@pytest.mark.parametrize(("models", "dice"), [(2, PASS), (3, [])])
def test_units_run_down_nearby_count_together(models, dice):
    foes = [troops("Other", [30, 15]), troops("Watchers", [27, 19], models)]
    table = face_off(inches=2, friends=[troops("Second", [30, 12])], foes=foes).begin("movement")
    table.answer("charge", "Blue").answer("flee", dice=FLIGHT).answer("hold")
    table.answer("charge", "Other").answer("flee", dice=FLIGHT)
    assert took(table.begin("shooting", dice), "PANIC-4") == ["Watchers"] * bool(dice)


def general_shot(dice, general=True, **scenario):
    foes = [troops("Near", [30, 30], 30), troops("Far", [2, 2]), troops("Robot", [2, 30], traits=["robot"])]
    table = firing_line(blue={"general": general}, foes=foes, **scenario)
    return table.begin("shooting").answer("shoot", "Blue", [1, 7, *dice])


@pytest.mark.rule("PANIC-5")
@pytest.mark.parametrize(("general", "testers"), [(True, ["Near", "Far"]), (False, [])])
def test_the_whole_army_tests_at_once_when_its_general_is_killed(general, testers):
    assert took(general_shot(PASS * len(testers), general), "PANIC-5") == testers


@pytest.mark.rule("PANIC-5")
def test_a_general_who_flees_the_table_is_not_killed():
    table = face_off({"general": True}, friends=[WATCHERS])
    table["Red"].broken = True
    assert (table.begin("compulsory", [6, 6])["Red"].models, took(table, "PANIC-5")) == (0, [])


@pytest.mark.rule("PANIC-5", "PANIC-2")
def test_a_general_who_breaks_and_is_trapped_calls_for_both_tests():
    walls = [ground("rock", at, [1, 1]) for at in ([25.1, 12], [22.9, 12], [24, 10.9])]
    table = watching(lost_combat({"general": True}, friends=[WATCHERS], terrain=walls))
    table.begin("melee", FAIL + FLIGHT + PASS * 2)
    assert took(table, "PANIC-5") == took(table, "PANIC-2") == ["Watchers"]


def kills(count):
    """The dice of three shots that all hit."""
    return [1] * 3 + [7] * count + [1] * (3 - count)


def under_fire(inches=12, **scenario):
    return firing_line(red={"models": 3}, blue={"models": 12}, inches=inches, **scenario)


@pytest.mark.rule("PANIC-6")
@pytest.mark.parametrize(("lost", "dice"), [(2, []), (3, PASS)])
def test_three_of_twelve_shot_is_enough(lost, dice):
    table = under_fire().begin("shooting").answer("shoot", "Blue", kills(lost) + dice)
    assert took(table, "PANIC-6") == ["Blue"] * bool(dice)


@pytest.mark.rule("PANIC-6")
def test_losses_add_up_through_a_phase_for_one_test():
    friends = [troops(name, [across, 12], 3, weapon="gun") for name, across in (("Two", 20), ("Three", 28))]
    table = under_fire(friends=friends).begin("shooting").answer("shoot", "Blue", kills(2))
    table.answer("shoot", "Blue", kills(1) + PASS).answer("shoot", "Blue", kills(3))
    assert took(table, "PANIC-6") == ["Blue"]


@pytest.mark.rule("PANIC-6")
def test_the_count_starts_again_each_phase_from_the_models_left():
    table = under_fire().begin("shooting").answer("shoot", "Blue", kills(2))
    table.next_turn().begin("shooting").answer("shoot", "Blue", kills(2))
    table.next_turn().begin("shooting").answer("shoot", "Blue", kills(2) + PASS)
    assert took(table, "PANIC-6") == ["Blue"]


@pytest.mark.rule("PANIC-6")
def test_psionics_count_as_shooting_does():
    table = face_off({"traits": ["character"], "psi_level": 1}, {"models": 4}).begin("psionics")
    assert took(table.answer("cast", "attack", [4, 4, 6, 6, 6, *PASS]), "PANIC-6") == ["Blue"]


@pytest.mark.rule("PANIC-6", "PANIC-8")
@pytest.mark.parametrize(("models", "first", "second"), [(8, PASS, []), (12, [], PASS)])
def test_losses_to_friend_and_foe_add_up_for_one_test(models, first, second):
    table = firing_line(red={"models": 3}, blue={"models": models}, friends=[troops("Two", [4, 12], weapon="gun")])
    table.place("Two", 5, LEFT, "Blue").begin("shooting").answer("shoot", "Blue", kills(2) + first)
    begin_attack(table.state, table["Blue"].id, table["Blue"].id, Harm.SHOT_OR_SPELL)
    for model in range(2):
        fall(table.state, table["Blue"], model)
    assert took(table.answer("hold", dice=second), "PANIC-6") == ["Blue"]
    assert table.fired("LD-1") == 1


@pytest.mark.rule("PANIC-6", "PSI-HEAL")
def test_the_quarter_is_of_the_models_that_began_the_phase_whatever_is_healed():
    table = face_off(SEER, {"models": 5}, foes=[troops("Healer", [4, 30], **SEER)], first="blue")
    table["Blue"].models, table["Blue"].wounds_left[4] = 4, 0
    table.begin("psionics").answer("cast", "heal", [4, 4, 6]).answer("cast", "attack", [4, 4, 6, 6, 6, *PASS])
    assert took(table, "PANIC-6") == ["Blue"]


@pytest.mark.rule("PANIC-6", "SITE-4")
def test_a_unit_flees_from_its_attacker_though_a_friend_has_since_fled_into_mines():
    mines = ground("minefield", [24, 28.5], [1, 1], owner="red")
    table = firing_line(
        {"blast": 3}, blue={"models": 2}, inches=12, foes=[troops("Other", [4, 30], 2)], terrain=[mines]
    )
    blast = [1] + [100, 7, 1] * 2
    table.place("Other", 0.5, LEFT, "Blue").begin("shooting").answer(
        "shoot", "Blue", blast + FAIL + ESCAPE + [1] + FAIL + FLIGHT
    )
    assert [(e.unit, e.other) for e in table.battle.events if e.kind == "flees"] == [("Blue", "Red"), ("Other", "Red")]


@pytest.mark.rule("PANIC-5", "PSI-HYPNO")
def test_a_general_whose_last_model_falls_asleep_is_not_killed():
    foes = [leader("Aide", joined="Blue"), troops("Army", [4, 30])]
    table = face_off(SEER, {"models": 2, "general": True}, inches=1, foes=foes)
    table["Blue"].models, table["Blue"].wounds_left[1] = 1, 0
    table.begin("psionics").answer("cast", "hypno").answer("pick-enemy", "Blue", [4, 4, 3])
    assert (table["Blue"].models, table.said("general-slain"), table.fired("LD-1")) == (0, [], 0)


@pytest.mark.rule("PANIC-8", "PSI-4")
def test_a_psychic_who_dies_of_the_strain_causes_no_test():
    table = face_off({"models": 2}, friends=[troops("Seer", joined="Red", **SEER)]).begin("psionics")
    assert (table.answer("cast", "attack", [1, 1])["Seer"].models, table.fired("LD-1")) == (0, 0)


def fired_on_charging(dice, **scenario):
    table = under_fire(6, **scenario).begin("movement").answer("overwatch").answer("charge", "Red")
    return table.answer("fire", dice=dice)


@pytest.mark.rule("PANIC-7")
@pytest.mark.parametrize(("lost", "dice", "arrives"), [(2, [], True), (3, PASS, True), (3, FAIL + FLIGHT, False)])
def test_a_charger_that_loses_a_quarter_may_flee_before_contact(lost, dice, arrives):
    table = fired_on_charging(kills(lost) + dice)
    assert (took(table, "PANIC-7"), table["Blue"].engaged) == (["Blue"] * bool(dice), arrives)


@pytest.mark.rule("PANIC-7", "MOVE-2")
def test_a_character_that_outlives_its_charging_squad_does_not_shoot():
    chief = leader("Chief", joined="Blue", weapon="gun")
    table = firing_line(red={"models": 3}, blue={"models": 2}, inches=6, foes=[chief]).begin("movement")
    table.answer("overwatch").answer("charge", "Red").answer("fire", dice=kills(2) + PASS)
    assert table.begin("shooting").done


def fired_on_moving(dice, **scenario):
    return (
        under_fire(**scenario).begin("movement").answer("overwatch").answer("move", "ahead").answer("fire", dice=dice)
    )


@pytest.mark.rule("PANIC-8")
@pytest.mark.parametrize(("lost", "dice"), [(2, []), (3, PASS)])
def test_a_quarter_lost_to_overwatch(lost, dice):
    assert took(fired_on_moving(kills(lost) + dice), "PANIC-8") == ["Blue"] * bool(dice)


@pytest.mark.rule("PANIC-8")
def test_a_quarter_lost_to_mines():
    table = face_off({"models": 4}, terrain=[ground("minefield", [20, 12], [2, 2], owner="blue")]).begin("movement")
    assert took(table.answer("move", "left", [6, 9, 9, 1, 1, 1, *PASS]), "PANIC-8") == ["Red"]


@pytest.mark.rule("PANIC-8")
def test_losses_in_melee_call_for_a_break_test_only():
    table = face_off({"models": 2}, {"models": 2}).lock("Blue", AHEAD, "Red").begin("melee", [3, 4, 7, 3, 3, *PASS])
    assert (table.fired("LD-1"), took(table, "MELEE-3")) == (1, ["Red"])


@pytest.mark.rule("PANIC-1", "PANIC-2", "PANIC-3", "PANIC-4", "PANIC-5", "PANIC-6", "PANIC-7", "PANIC-8")
@pytest.mark.parametrize(
    ("switch", "play"),
    [
        ("fleeing_friends", lambda dice, **on: near_runners(10, [10], **on).begin("nerve", dice)),
        (
            "lost_melee",
            lambda dice, **on: watching(lost_combat(friends=[WATCHERS], **on)).begin("melee", FAIL + ESCAPE + dice),
        ),
        ("flank_charge", lambda dice, **on: charged_in(LEFT, 5, dice, **on)),
        ("caught_friends", lambda dice, **on: run_down(10, **on).begin("shooting", dice)),
        ("slain_general", lambda dice, **on: general_shot(dice * 2, **on)),
        ("shooting", lambda dice, **on: under_fire(**on).begin("shooting").answer("shoot", "Blue", kills(3) + dice)),
        ("defensive_fire", lambda dice, **on: fired_on_charging(kills(3) + dice, **on)),
        ("other_losses", lambda dice, **on: fired_on_moving(kills(3) + dice, **on)),
    ],
)
@pytest.mark.parametrize("on", [True, False])
def test_each_trigger_has_a_switch(switch, play, on):
    table = play(PASS * on, rules={f"panic_at_{switch}": on})
    assert any(table.tests(f"PANIC-{number}") for number in range(1, 9)) == on
