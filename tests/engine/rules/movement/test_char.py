import pytest
from positions import AHEAD, FAIL, FLIGHT, LEFT, PASS, face_off, firing_line, leader, lost_combat, troops

from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.model.enums import Fate


def led(traits=(), chief=None, **scenario):
    """The keys of a position in which Red is a squad of four, led by Chief."""
    return {
        "red": {"models": 4, "traits": list(traits)},
        "friends": [leader("Chief", joined="Red", **chief or {})],
        **scenario,
    }


def joinable(squad=(), chief=(), inches=4, **scenario):
    table = face_off(
        {"traits": ["character", *chief]}, friends=[troops("Squad", [4, 4], 4, traits=list(squad))], **scenario
    )
    return table.place("Squad", inches, LEFT, "Red").begin("movement")


@pytest.mark.rule("CHAR-1")
@pytest.mark.parametrize(("inches", "squads"), [(4, ["Squad"]), (4.1, [])])
def test_a_character_may_join_a_squad_within_one_move(inches, squads):
    assert joinable(inches=inches).offered("join") == squads


@pytest.mark.rule("CHAR-1")
def test_once_joined_it_goes_with_the_squad_and_cannot_leave_that_turn():
    table = joinable().answer("join", "Squad").skip_to("Squad")
    assert table.offered("leave") == []
    assert table.answer("move", "back")["Red"].at == table["Squad"].at


@pytest.mark.rule("CHAR-1")
def test_leaving_is_a_step_out_that_costs_the_squad_nothing():
    table = face_off(**led()).begin("movement").answer("leave", "Chief")
    assert (table.gap("Chief", "Red"), table["Chief"].ap) == (pytest.approx(0.05), 4)
    assert (table.asked, table["Red"].ap) == (("order", "Red"), 6)
    assert table.answer("hold").answer("hold").done


@pytest.mark.rule("CHAR-1")
def test_the_squad_moves_on_the_lowest_move_and_action_points():
    table = face_off(**led(chief={"move": 3, "action_points": 3})).begin("movement")
    assert table.offered("run") == []
    assert table.answer("move", "back")["Red"].at == pytest.approx(24 + 9j)


@pytest.mark.rule("CHAR-1")
def test_each_model_shoots_on_its_own_action_points():
    table = firing_line(**led(chief={"weapon": "gun", "action_points": 8})).begin("shooting")
    assert table.answer("shoot", "Blue", [100] * 5).needed("SHOOT-2") == [60, 70]


@pytest.mark.rule("CHAR-1", "CHAR-3")
def test_its_terror_counts_against_enemies_but_does_not_steady_the_squad():
    table = face_off(**led(chief={"traits": ["terror"]}, foes=[troops("Fiend", [30, 8], traits=["terror"])]))
    assert table.begin("nerve", PASS * 2).tests("TERROR-3") == [("Red", True), ("Blue", True)]


@pytest.mark.rule("CHAR-1")
def test_a_character_that_outlives_its_squad_fights_on():
    table = face_off({"models": 2}, {"models": 3}, friends=[leader("Chief", joined="Red")]).lock("Blue", AHEAD, "Red")
    table.begin("melee", [3, 3, 3, 4, 7, 3, 4, 7, *PASS])
    assert (table["Red"].fate, table["Chief"].engaged, table.tests("MELEE-3")) == (Fate.KILLED, True, [("Chief", True)])


@pytest.mark.rule("CHAR-2")
@pytest.mark.parametrize(("mood", "dice", "end"), [("broken", [2, 3], 24 + 7j), ("dazed", [1, 3], 28 + 12j)])
def test_it_goes_where_the_squads_psychology_takes_it_and_cannot_leave(mood, dice, end):
    table = face_off(**led())
    setattr(table["Red"], mood, True)
    assert table.begin("compulsory", dice)["Chief"].at == pytest.approx(end)
    assert table.begin("movement").asked == ("order", "Blue")


@pytest.mark.rule("CHAR-2")
def test_it_leaves_the_table_with_the_squad():
    table = face_off(**led())
    table["Red"].broken = True
    assert table.begin("compulsory", [6, 6])["Chief"].fate == Fate.FLED


@pytest.mark.rule("CHAR-3")
def test_it_shares_neither_the_squads_frenzy_nor_its_hatred():
    keys = led(["frenzy"], blue={"attacks": 0}, rules={"gang_limit": 1})
    keys["red"]["hates"] = ["everyone"]
    table = face_off(**keys).begin("nerve").answer("hold").lock("Blue", AHEAD, "Red")
    assert table.begin("melee", [2, 1, 1, *PASS]).said("duel") == [("Chief", 2)]


@pytest.mark.rule("CHAR-3")
def test_it_shares_the_squads_immunities():
    keys = led(["immune-to-terror", "immune-to-fear", "immune-to-panic"], blue={"traits": ["terror"]})
    keys["friends"].append(troops("Runners", [19, 12], 10))
    table = face_off(**keys)
    table["Runners"].broken = True
    assert table.begin("nerve").begin("movement").answer("charge", "Blue").fired("LD-1") == 0


@pytest.mark.rule("CHAR-4")
@pytest.mark.parametrize(("answer", "charger"), [("hold", "Chief"), ("send-along", "Red")])
def test_a_raging_character_charges_alone_unless_the_squad_is_sent_along(answer, charger):
    table = face_off(**led(chief={"traits": ["frenzy"]})).begin("nerve").answer("hold").begin("compulsory")
    table.answer(answer).answer("hold")
    assert [name for name in ("Chief", "Red") if table[name].engaged] == [charger]
    assert table.begin("movement").done == (charger == "Red")


@pytest.mark.rule("CHAR-4")
def test_when_both_are_compelled_the_squads_move_wins():
    table = face_off(**led(["stupid"], {"traits": ["frenzy"]})).begin("nerve", FAIL).answer("hold")
    assert table.begin("compulsory", [1, 6]).done
    assert table["Chief"].at == pytest.approx(24 + 8j)


@pytest.mark.rule("CHAR-5")
@pytest.mark.parametrize(("dice", "inches"), [(PASS, 0), (FAIL + FLIGHT, 2)])
def test_one_break_test_decides_for_all(dice, inches):
    table = lost_combat(**led()).begin("melee", dice)
    assert (len(table.tests("MELEE-3")), table["Chief"].at) == (1, pytest.approx(24 + (12 - inches) * 1j))


@pytest.mark.rule("CHAR-6")
@pytest.mark.parametrize(
    ("squad", "chief", "margin", "needed"),
    [([], ["stubborn"], 3, 6), (["stubborn"], [], 3, 7), (["stubborn"], [], 1, 8), (["stubborn"], ["stubborn"], 3, 9)],
)
def test_stubbornness_is_not_shared(squad, chief, margin, needed):
    table = lost_combat(**led(squad, {"traits": chief, "leadership": 9}), margin=margin)
    assert table.begin("melee", PASS).needed("MELEE-3") == [needed]


@pytest.mark.rule("CHAR-7")
def test_an_unbreakable_character_flees_with_its_squad():
    table = lost_combat(**led(chief={"traits": ["unbreakable"]})).begin("melee", FAIL + FLIGHT)
    assert table["Chief"].at == pytest.approx(24 + 10j)


@pytest.mark.rule("CHAR-7")
def test_any_character_stands_with_an_unbreakable_squad():
    table = lost_combat(**led(["unbreakable"]), rules={"anyone_joins_unbreakable": True}).begin("melee")
    assert (table.said("combat-won"), table["Red"].engaged) == ([("Blue", 1)], True)


@pytest.mark.rule("CHAR-8")
@pytest.mark.parametrize(
    ("squad", "chief", "loophole", "allowed"),
    [
        ("unbreakable", [], False, False),
        ("unbreakable", ["unbreakable"], False, True),
        ("unbreakable", [], True, True),
        ("swarm", ["unbreakable"], True, False),
    ],
)
def test_who_may_join_the_unbreakable_in_play_and_at_the_start(squad, chief, loophole, allowed):
    rules = {"anyone_joins_unbreakable": loophole}
    assert joinable([squad], chief, rules=rules).offered("join") == ["Squad"] * allowed
    keys = led([squad], {"traits": chief}, rules=rules)
    if allowed:
        assert face_off(**keys)["Red"].characters == 1
    else:
        with pytest.raises(InputError, match="CHAR-8"):
            face_off(**keys)


@pytest.mark.rule("CHAR-1", "SHOOT-3")
@pytest.mark.parametrize(("version", "dice", "chief"), [(2, [], 1), (1, [100, 7], 0)])
def test_a_squad_shields_its_characters_from_templates(version, dice, chief):
    table = firing_line({"blast": 5}, blue={"models": 4}, foes=[leader("Chief", joined="Blue")], format=version)
    assert table.begin("shooting").answer("shoot", "Blue", [1] * 5 + dice)["Chief"].models == chief


@pytest.mark.rule("CHAR-1")
@pytest.mark.parametrize(("move", "leavers"), [(4, ["Chief"]), (0, [])])
def test_a_character_that_can_move_leaves_a_squad_that_cannot(move, leavers):
    table = face_off({"models": 3, "move": 0}, friends=[leader("Chief", joined="Red", move=move)])
    assert table.begin("movement").offered("leave") == leavers
