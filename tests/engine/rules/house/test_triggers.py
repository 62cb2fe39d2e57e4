import pytest
from positions import FAIL, FLIGHT, PASS, Position, face_off, firing_line, leader, lost_combat, troops
from specialists import Table, man, piece, psychic, tank

from dreadfield.engine.deal.deal import set_down
from dreadfield.engine.model.enums import Moment, Side, Step
from dreadfield.engine.rules.combat.damage import take_off
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.terrain import doorstep
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.engine.rules.movement.hiding import conceal
from dreadfield.engine.saves import battle_from_data, battle_to_data
from dreadfield.engine.text.log_reader import play_logged

pytestmark = pytest.mark.rule("HOUSE-2", "HOUSE-3")
MARKED = {"traits": ["mark"]}


def mark(on, effect=None, **keys):
    return {"traits": {"mark": {"on": on, "effect": effect or {"heal": 1}, **keys}}}


def firings(table):
    return [(event.rule, event.unit) for event in table.battle.events if event.kind == "trait-fires"]


def start_turn(table, dice=()):
    """Play the start of the present turn once more, up to a question that stands in for the rest."""
    table.state.depth = 0
    push(table.state, Step.INITIATIVE)
    push(table.state, Step.TURN_START)
    with table._rolling(dice):
        table.battle.events += play_logged(table.state, table.battle.names, RESUME)
    return table


def suffering(effect, dice=(), red=None, **scenario):
    """Red's own trait falls on it."""
    keys = {"leadership": 12} | (red or {}) | MARKED
    return start_turn(face_off(keys, inches=12, **mark("turn-start", effect), **scenario), dice)


def shot(red, blue, **scenario):
    return firing_line(red=red, blue=blue, foes=[troops("Spare", [4, 33])], **scenario).begin("shooting")


def rallying(dice, **scenario):
    table = face_off(MARKED, inches=12, **scenario).next_turn()
    table["Red"].broken = True
    return table.begin("rally", dice)


def near_terror(dice, **scenario):
    return face_off(MARKED, {"traits": ["terror"]}, **scenario).begin("nerve", dice)


def charging(blue=None, dice=(), **scenario):
    return face_off(MARKED, blue, inches=3, **scenario).begin("movement").answer("charge", "Blue", dice)


def restrained(dice, **scenario):
    table = face_off({"traits": ["mark", "frenzy"]}, **scenario).begin("nerve")
    return table.answer("restrain", dice=dice)


def panicked(dice, **scenario):
    table = shot({}, {"models": 2, **MARKED}, inches=14, **scenario)
    return table.answer("shoot", "Blue", [1, 7, *dice])


def casting(dice, **scenario):
    return Table([psychic(traits=["mark"])], **scenario).cast("guide", dice=dice)


MOMENTS = {
    "turn-start": lambda **s: start_turn(face_off(MARKED, **s)),
    "charge": lambda **s: charging(**s).answer("hold"),
    "wound-taken": lambda **s: shot({}, {"wounds": 2, **MARKED}, **s).answer("shoot", "Blue", [1, 7]),
    "model-killed": lambda **s: shot(MARKED, {}, **s).answer("shoot", "Blue", [1, 7]),
    "destroyed": lambda **s: shot({}, MARKED, **s).answer("shoot", "Blue", [1, 7]),
    "broken": lambda **s: near_terror([*FAIL, *FLIGHT], **s),
    "rallied": lambda **s: rallying(PASS, **s),
    "won-melee": lambda **s: lost_combat(blue=MARKED, **s).begin("melee", PASS),
    "cast": lambda **s: casting([3, 3], **s),
    "passed-break-test": lambda **s: lost_combat(MARKED, **s).begin("melee", PASS),
    "failed-break-test": lambda **s: lost_combat(MARKED, **s).begin("melee", [*FAIL, *FLIGHT]),
    "passed-rally-test": lambda **s: rallying(PASS, **s),
    "failed-rally-test": lambda **s: rallying(FAIL, **s),
    "passed-fear-test": lambda **s: charging({"traits": ["fear"]}, PASS, **s),
    "failed-fear-test": lambda **s: charging({"traits": ["fear"]}, FAIL, **s),
    "passed-terror-test": lambda **s: near_terror(PASS, **s),
    "failed-terror-test": lambda **s: near_terror([*FAIL, *FLIGHT], **s),
    "passed-panic-test": lambda **s: panicked(PASS, **s),
    "failed-panic-test": lambda **s: panicked([*FAIL, *FLIGHT], **s),
    "passed-stupidity-test": lambda **s: face_off({"traits": ["mark", "stupid"]}, **s).begin("nerve", PASS),
    "failed-stupidity-test": lambda **s: face_off({"traits": ["mark", "stupid"]}, **s).begin("nerve", FAIL),
    "passed-restraint-test": lambda **s: restrained(PASS, **s),
    "failed-restraint-test": lambda **s: restrained(FAIL, **s),
    "passed-leadership-test": lambda **s: near_terror(PASS, **s),
    "failed-leadership-test": lambda **s: panicked([*FAIL, *FLIGHT], **s),
    "passed-psi-test": lambda **s: casting([3, 3], **s),
    "failed-psi-test": lambda **s: casting([2, 2], **s),
}


@pytest.mark.parametrize("moment", [moment.label for moment in Moment if moment != Moment.NEVER])
def test_a_trait_fires_once_at_its_own_moment(moment):
    table = MOMENTS[moment](**mark(moment))
    assert ([name for name, _ in firings(table)], table.state.traits_fired[0]) == (["mark"], 1)
    other = moment.replace("passed", "failed") if "passed" in moment else moment.replace("failed", "passed")
    assert firings(MOMENTS[moment](**mark(other if other != moment else "failed-rally-test"))) == []


def test_a_turn_starts_once_the_initiative_is_settled():
    table = face_off(MARKED, MARKED, **mark("turn-start"))
    assert firings(table) == []
    table.battle.apply(next(action for action in table.battle.legal_actions() if action.verb == "go-second"))
    first = Side(table.state.first).label.title()
    assert [unit for _, unit in firings(table)] == [first, {"Red": "Blue", "Blue": "Red"}[first]]


def test_a_failed_roll_spends_no_use_and_a_spent_trait_rolls_no_more():
    table = face_off(MARKED, **mark("turn-start", roll="4+", uses=2))
    for dice, fired in (([3], 0), ([4], 1), ([6], 2), ([], 2)):
        assert len(firings(start_turn(table, dice))) == fired


def test_a_trait_waits_for_its_condition():
    table = face_off({"wounds": 2, **MARKED}, **mark("turn-start", when="wounded"))
    assert firings(start_turn(table)) == []
    table["Red"].wounds_left[0] = 1
    assert start_turn(table)["Red"].wounds_left[0] == 2


def test_a_characters_kill_is_its_own_and_not_its_squads():
    red = [troops("Squad", [24, 12], 3, **MARKED), leader("Boss", traits=["mark"], joined="Squad", weapon="gun")]
    blue = [troops("Blue", [24, 20]), troops("Spare", [4, 33])]
    table = Position(red, blue, weapons={"gun": {"range": 24, "bonus": 3}}, **mark("model-killed"))
    assert firings(table.begin("shooting").answer("shoot", "Blue", [1, 7])) == [("mark", "Boss")]


def test_a_failed_terror_test_has_its_own_outcome_first():
    table = face_off(
        {"models": 8, **MARKED}, {"traits": ["terror"]}, **mark("failed-terror-test", {"lose_models": "D3"})
    )
    table.begin("nerve", [*FAIL, *FLIGHT, 3])
    assert (table["Red"].models, table["Red"].terrified, table.battle.scores["blue"]) == (5, True, 30)


def test_healing_mends_the_living_and_raises_nobody():
    table = face_off({"models": 3, "wounds": 3, **MARKED}, **mark("turn-start", {"heal": "D6+1"}))
    table["Red"].wounds_left[:3], table["Red"].models = [2, 1, 0], 2
    assert start_turn(table, [6]).battle.unit("Red").wounds_left == [3, 3, 0]


@pytest.mark.parametrize(
    ("effect", "dice", "left"), [("wounds", [5, 4, 4, 4], [2, 1, 0]), ("lose_models", PASS, [2, 0, 0])]
)
def test_wounds_pass_armour_but_not_a_ward_and_lost_models_have_no_save(effect, dice, left):
    red = {"models": 3, "wounds": 2, "armour": 100, "toughness": 40}
    table = face_off(red | MARKED, **mark("turn-start", {effect: 4 if effect == "wounds" else 2}))
    table["Red"].ward = 5
    assert start_turn(table, [*dice, *PASS * (effect == "wounds")]).battle.unit("Red").wounds_left == left
    assert table.tests("PANIC-8") == [("Red", True)]


def test_an_enemys_effect_scores_and_calls_for_panic_as_a_spell_does():
    table = face_off(MARKED, {"models": 4}, **mark("turn-start", {"wounds": 1}, reach="enemies", within=6))
    start_turn(table, PASS)
    assert (table.tests("PANIC-6"), table.battle.scores["red"]) == ([("Blue", True)], 10)


def test_one_loss_in_a_large_squad_is_no_cause_for_panic_on_the_first_turn():
    table = face_off({"models": 10, **MARKED}, **mark("turn-start", {"lose_models": 1}))
    table.battle.apply(table.battle.legal_actions()[0])
    assert (table["Red"].models, table.tests("PANIC-8")) == (9, [])


@pytest.mark.parametrize(
    ("effect", "dice", "integrity", "models"),
    [({"wounds": 5}, [], 45, 1), ({"heal": 9}, [], 55, 1), ({"lose_models": 1}, [], 50, 0)],
)
def test_effects_on_a_vehicle(effect, dice, integrity, models):
    table = Table([tank(traits=["mark"])], **mark("turn-start", effect))
    table["Russ"].vehicle.integrity = 50
    assert (start_turn(table, dice)["Russ"].vehicle.integrity, table["Russ"].models) == (integrity, models)


def test_shaken_is_for_the_next_turn():
    table = suffering({"shaken": True})
    assert (table["Red"].shaken, table.next_turn()["Red"].shaken) == (False, True)


@pytest.mark.parametrize("test", ["panic", "fear", "terror", "break"])
def test_a_forced_test_of_nerve_routs_those_who_fail_and_spares_the_unbreakable(test):
    effect = {"test": f"{test}-test"}
    table = suffering(effect, [*FAIL, *FLIGHT], {"leadership": 7})
    assert (table["Red"].broken, table["Red"].terrified) == (True, test == "terror")
    assert not suffering(effect, PASS)["Red"].broken
    spared = face_off({"traits": ["mark", "unbreakable"]}, **mark("turn-start", effect))
    assert start_turn(spared).tests("HOUSE-3") == []


@pytest.mark.parametrize(
    ("test", "field", "before", "dice"),
    [("rally", "broken", True, PASS), ("stupidity", "dazed", False, FAIL), ("restraint", "raging", True, PASS)],
)
def test_the_other_forced_tests(test, field, before, dice):
    table = face_off({"traits": ["mark", "frenzy"]}, **mark("turn-start", {"test": f"{test}-test"}))
    table["Red"][field] = before
    assert start_turn(table, dice)["Red"][field] != before


@pytest.mark.parametrize(
    ("test", "trait", "dice", "condition"), [("stupidity", "stupid", FAIL, "dazed"), ("restraint", "frenzy", PASS, "")]
)
def test_a_test_forced_as_the_turn_starts_holds_through_the_nerve_phase(test, trait, dice, condition):
    table = face_off({"traits": ["mark", trait]}, **mark("turn-start", {"test": f"{test}-test"}))
    assert start_turn(table, dice).begin("nerve").done
    assert (table["Red"].dazed, table["Red"].raging) == (condition == "dazed", False)


@pytest.mark.rule("FRENZY-4")
@pytest.mark.parametrize(("raged", "inches", "dice"), [(False, 6, []), (True, 12, PASS)])
def test_this_turns_rage_and_not_the_lasts_spares_a_test_as_the_turn_starts(raged, inches, dice):
    table = face_off({"traits": ["mark", "frenzy"]}, inches=inches, **mark("turn-start", {"test": "panic-test"}))
    table["Red"].raging = raged
    assert len(start_turn(table, dice).tests("HOUSE-3")) == len(dice) // 2


@pytest.mark.parametrize(("test", "takers"), [("stupidity", ["Blue", "Chief"]), ("panic", ["Blue"])])
def test_a_character_takes_a_forced_stupidity_test_for_itself(test, takers):
    trait = mark("turn-start", {"test": f"{test}-test"}, reach="enemies", within=12)
    table = face_off(MARKED, {"models": 3}, foes=[leader("Chief", joined="Blue")], **trait)
    assert start_turn(table, PASS * len(takers)).tests("HOUSE-3") == [(name, True) for name in takers]


@pytest.mark.rule("CORE-2", "MOVE-3")
@pytest.mark.parametrize("step", [1, -1])
def test_running_a_squad_down_is_a_kill_and_its_characters_fall_by_seniority(step):
    chiefs = [leader(name, traits=["last"], joined="Blue", points=price) for name, price in (("A", 20), ("B", 30))]
    traits = mark("model-killed")["traits"] | {"last": {"on": "destroyed", "effect": {"heal": 1}}}
    table = face_off(MARKED, {"models": 3}, 3, foes=[*chiefs[::step], troops("Spare", [4, 33])], traits=traits)
    table.begin("movement").answer("charge", "Blue").answer("flee", dice=FLIGHT)
    assert firings(table) == [("mark", "Red"), ("last", "B"), ("last", "A")]


@pytest.mark.rule("PANIC-7")
def test_a_charger_that_breaks_and_rallies_at_once_has_lost_its_charge():
    table = face_off({"models": 4, **MARKED}, {"weapon": "rifle"}, 3, **mark("broken", {"test": "rally-test"}))
    table["Blue"].overwatch = True
    table.begin("movement").answer("charge", "Blue").answer("fire", dice=[1, 10, *FAIL, *FLIGHT, *PASS])
    assert (table["Red"].broken, table["Red"].engaged, table.gap("Red", "Blue")) == (False, False, pytest.approx(5))


@pytest.mark.rule("SITE-2")
def test_an_effect_reaches_a_garrison_that_is_charged_at_its_door():
    trait = mark("charge", {"wounds": 1}, reach="enemies", within=1)
    house = [piece("building", (24, 20), (6, 6))]
    table = Table([man("Red", (24, 12), **MARKED)], [man("Blue", (24, 20), wounds=3)], terrain=house, **trait)
    conceal(table.state, table["Blue"], False)
    set_down(table.state, table["Red"], doorstep(table.site("building 1"), 2.5), 1j)
    table.begin("movement").answer("charge", "Blue").answer("hold")
    assert (table.gap("Red", "Blue") > 1, table["Blue"].wounds_left[0]) == (True, 2)


@pytest.mark.rule("CORE-3")
@pytest.mark.parametrize(("alive", "fired"), [(True, 1), (False, 0)])
def test_a_members_trait_acts_for_the_squad_while_he_lives(alive, fired):
    squad = {"models": 3, "wounds": 2, "members": [{"name": "medic", "points": 10, **MARKED}]}
    table = shot({}, squad, **mark("wound-taken"))
    if not alive:
        take_off(table.state, table["Blue"], 0)
    assert len(firings(table.answer("shoot", "Blue", [1, 7]))) == fired


@pytest.mark.parametrize("trait", ["quick", "stubborn"])
def test_an_applied_trait_lasts_to_the_end_of_the_next_turn(trait):
    traits = mark("turn-start", {"applies": trait}, uses=1)["traits"] | {"quick": {"modifiers": {"move": 2}}}
    table = face_off(MARKED, traits=traits)
    held = [
        trait in start_turn(table if turn == 0 else table.next_turn()).battle.unit("Red").traits for turn in range(3)
    ]
    assert held == [True, True, False]


@pytest.mark.parametrize(("inches", "hidden", "struck"), [(6, False, True), (6.1, False, False), (6, True, False)])
def test_an_effect_reaches_so_far_and_not_into_hiding(inches, hidden, struck):
    table = face_off(MARKED, inches=inches, **mark("turn-start", {"shaken": True}, reach="enemies", within=6))
    conceal(table.state, table["Blue"], hidden)
    assert (start_turn(table)["Blue"].shaken_next, table["Red"].shaken_next, len(firings(table))) == (
        struck,
        False,
        struck,
    )


def test_a_blast_on_destruction_comes_from_where_the_unit_stood_and_before_the_battle_ends():
    table = firing_line(blue=MARKED, inches=5, **mark("destroyed", {"lose_models": 1}, reach="enemies", within=6))
    table.begin("shooting").answer("shoot", "Blue", [1, 7])
    assert (table.battle.over, table.battle.winner, table.battle.scores) == (True, None, {"red": 10, "blue": 10})


def spiteful(**keys):
    """Each wounds the other on being wounded."""
    tough = {"wounds": 9, **MARKED}
    return firing_line(
        red=tough, blue=tough, inches=5, **mark("wound-taken", {"wounds": 1}, reach="enemies", within=6, **keys)
    )


def test_a_trait_fires_once_for_a_unit_in_a_chain_and_again_in_the_next():
    table = spiteful()
    for turn in (1, 2):
        table.begin("shooting").answer("shoot", "Blue", [1, 7])
        assert [unit for _, unit in firings(table)] == ["Blue", "Red"] * turn
        assert (table["Red"].wounds_left[0], table["Blue"].wounds_left[0]) == (9 - turn, 9 - 2 * turn)
        table.next_turn()


def test_triggers_fire_in_the_order_in_which_they_arose():
    traits = {
        "third": {"on": "wound-taken", "effect": {"heal": 1}},
        "first": {"on": "turn-start", "effect": {"wounds": 1}},
        "second": {"on": "turn-start", "effect": {"shaken": True}},
    }
    table = start_turn(face_off({"wounds": 2, "traits": list(traits)}, traits=traits))
    assert [name for name, _ in firings(table)] == ["first", "second", "third"]


def test_a_full_table_of_units_with_every_trait_sets_them_all_off_once():
    on = ("turn-start", "wound-taken")
    traits = {f"t{n}": {"on": on[n > 0], "effect": {"heal": 1} if n else {"wounds": 1}} for n in range(60)}
    red, blue = ([troops(f"{side} {n}", wounds=2, traits=list(traits)) for n in range(3)] for side in "AB")
    table = Position(red, blue, traits=traits)
    assert (len(set(firings(start_turn(table)))), len(firings(table)), table.state.trigger_count) == (360, 360, 0)


def test_a_battle_saved_in_the_middle_of_a_chain_goes_on_the_same():
    traits = mark("failed-terror-test", {"lose_models": 1}, uses=2)["traits"]
    traits["gift"] = {"on": "turn-start", "effect": {"applies": "stubborn"}, "uses": 1}
    red = [man("Squad", (24, 15), models=9, traits=["mark", "gift"]), tank()]
    table = start_turn(Table(red, [man("Dread", (24, 23), traits=["terror"])], traits=traits))
    table["Russ"].vehicle.vox = True
    table.begin("nerve", FAIL).state.script.on = False
    assert (table.asked, table.state.trigger_count, table.state.next_trigger) == (("terrify", "Russ"), 1, 0)
    twin = battle_from_data(battle_to_data(table.battle))
    hold = next(action for action in twin.legal_actions() if action.verb == "hold")
    assert twin.apply(hold) == table.battle.apply(hold)
    assert battle_to_data(twin) == battle_to_data(table.battle)
    assert (twin.unit("Squad").models, "stubborn" in twin.unit("Squad").traits) == (8, True)
