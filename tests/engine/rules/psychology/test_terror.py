import pytest
from positions import FAIL, FLIGHT, PASS, face_off, firing_line, ground

TERROR = {"traits": ["terror"]}


def charge(red, blue, dice, **scenario):
    return face_off(red, blue, **scenario).begin("movement").answer("charge", "Blue", dice)


@pytest.mark.rule("TERROR-1")
def test_a_cause_of_terror_is_immune_to_both():
    shot = firing_line({"fearsome": True}, blue=TERROR).begin("shooting").answer("shoot", "Blue", [1, 1])
    for table in charge(TERROR, TERROR, []), face_off(TERROR, TERROR).begin("nerve"), shot:
        assert table.fired("LD-1") == 0


@pytest.mark.rule("TERROR-2")
@pytest.mark.parametrize(("red", "blue", "tester"), [(TERROR, None, "Blue"), (None, TERROR, "Red")])
def test_a_charge_either_way_calls_for_a_terror_test_and_no_fear_test(red, blue, tester):
    assert charge(red, blue, PASS).tests("TERROR-2") == [(tester, True)]


@pytest.mark.rule("TERROR-2", "TERROR-5")
def test_a_charger_that_fails_runs_the_other_way():
    table = charge(None, TERROR, [*FAIL, 2, 3])
    assert (table["Red"].broken, table["Red"].at) == (True, pytest.approx(24 + 7j))


@pytest.mark.rule("TERROR-3")
@pytest.mark.parametrize(
    ("inches", "between", "dice"),
    [(8, None, PASS), (8.1, None, []), (8, "rock", []), (8, "building", []), (8, "wood", PASS)],
)
def test_starting_within_eight_inches_with_no_wall_between(inches, between, dice):
    terrain = [ground(between, [24, 16], [2, 2])] if between else []
    table = face_off(blue=TERROR, inches=inches, terrain=terrain).begin("nerve", dice)
    assert table.tests("TERROR-3") == [("Red", True)] * bool(dice)


@pytest.mark.rule("TERROR-4", "TERROR-1")
def test_after_one_test_terror_is_only_fear():
    table = face_off(blue=TERROR).begin("nerve", PASS).next_turn().begin("nerve")
    assert table.begin("movement").answer("charge", "Blue", PASS).tests("FEAR-2") == [("Red", True)]


@pytest.mark.rule("TERROR-4")
@pytest.mark.parametrize(("retest", "dice"), [(False, []), (True, PASS)])
def test_a_failure_counts_as_the_one_test_unless_the_switch_says_otherwise(retest, dice):
    table = face_off(blue=TERROR, inches=4, rules={"terror_retest_after_failure": retest}).begin("nerve", FAIL + FLIGHT)
    table.next_turn().begin("rally", PASS).next_turn().begin("nerve", dice)
    assert len(table.tests("TERROR-3")) == 1 + retest


@pytest.mark.rule("TERROR-5")
def test_a_terrified_unit_flees_even_from_cover_until_it_rallies():
    table = firing_line(
        {"fearsome": True}, None, TERROR | {"weapon": "gun"}, 6, terrain=[ground("wood", [24, 8], [8, 12])]
    )
    table.begin("nerve", FAIL + FLIGHT).next_turn().begin("compulsory", FLIGHT).begin("rally", PASS)
    assert table["Red"].at == pytest.approx(24 + 8j)
    table.begin("shooting").skip_to("Blue").answer("shoot", "Red", [1, 1, *FAIL])
    assert (table["Red"].broken, table["Red"].at) == (True, pytest.approx(24 + 8j))


@pytest.mark.rule("TERROR-1", "TERROR-3")
def test_with_terror_switched_off_its_causes_cause_fear():
    table = face_off(blue=TERROR, rules={"terror": False}).begin("nerve").begin("movement")
    assert table.answer("charge", "Blue", PASS).tests("FEAR-2") == [("Red", True)]
