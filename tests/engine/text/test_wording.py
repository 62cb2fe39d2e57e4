import random
import re

import pytest

from dreadfield.engine import SCENARIOS, Battle, load_scenario
from dreadfield.engine.model.enums import CREW, PLACES, TESTS, Critical, Place, Role, Shell, Side
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_WEAPONS
from dreadfield.engine.model.verbs import ABILITIES, CREW_ACTIONS, Verb
from dreadfield.engine.text import explained
from dreadfield.engine.text.log_reader import read_log

VALUES = {
    EventKind.CASTS: list(ABILITIES),
    EventKind.MUST_TEST: TESTS,
    EventKind.MEMBER_FALLS: [1],
    EventKind.TAKES_AIM: [2, MAX_WEAPONS + 2],
    EventKind.CRITICAL: list(Critical),
    EventKind.LOADED: range(Shell.NONE),
    EventKind.CREW_ACTS: [verb * CREW + Role.DRIVER for verb in CREW_ACTIONS],
}


@pytest.fixture(scope="module")
def battle():
    powers = {name: {"target": "self", "effect": {"heal": 1}} for name in ("mend", "knit")}
    document = load_scenario("panic-cascade").resolved() | {"powers": powers}
    document["red"][0]["members"] = [{"name": "sergeant", "points": 9}]
    return Battle(document, seed=0)


def logged(battle, kind, value=0, dice=(3, 4), rule=RuleId.NONE, passed=-1):
    """The event that the kernel's entry reads as, by Left wing and about Horror."""
    log = battle.state.log
    log.start, log.seen = 0, 1
    entry, horror = log.events[0], battle.names.units.index("Horror")
    entry.kind, entry.rule, entry.unit, entry.other, entry.value, entry.passed = kind, rule, 0, horror, value, passed
    entry.rolled, entry.dice[: len(dice) + 1] = len(dice), (*dice, Term.END)
    return read_log(battle.state, battle.names)[0]


def reads_well(text):
    return re.fullmatch(r"[A-Z][^{}_]+\.", text) and not re.search(r"None|  |\(\)|\b(was|were)\b", text)


@pytest.mark.parametrize("kind", EventKind, ids=lambda kind: kind.label)
def test_every_kind_of_event_has_a_sentence(battle, kind):
    for value in VALUES.get(kind, [0, 1]):
        assert reads_well(logged(battle, kind, value).text)


def test_a_test_tells_its_cause_its_dice_and_its_target(battle):
    event = logged(battle, EventKind.TEST, 6, (5, 4), RuleId.TERROR_3, passed=0)
    assert str(event) == "Left wing failed a Terror test for being near Horror: rolled 5 + 4 = 9, needing 6 or less."


def test_no_roll_is_said_to_need_100(battle):
    assert logged(battle, EventKind.SKILL_TEST, 110, (100,), RuleId.GUN_3, passed=0).text.endswith(
        "needing 99 or less."
    )


@pytest.mark.parametrize(
    ("kind", "packed", "value", "about"),
    [
        (EventKind.VEHICLE_HIT, 17 * PLACES + Place.TURRET, 17, ("turret",)),
        (EventKind.CREW_ACTS, Verb.AIM * CREW + Role.LOADER, 0, ("loader", "aim")),
        (EventKind.OBJECTIVE, 2 * 2 + Side.BLUE, 0, ("objective 1", "blue")),
        (EventKind.CASTS, Verb.CAST_FOG, 0, ("fog",)),
        (EventKind.CRITICAL, Critical.ON_FIRE, 0, ("on-fire",)),
        (EventKind.VICTORY, Side.BLUE, 0, ("blue",)),
        (EventKind.DRAW, 2, 0, ()),
    ],
)
def test_events_hold_names_in_place_of_enum_numbers(battle, kind, packed, value, about):
    event = logged(battle, kind, packed)
    assert (event.value, event.about) == (value, about)


@pytest.mark.rule("CORE-11")
def test_an_event_does_not_inherit_the_dice_of_a_hidden_unit_that_dodged(battle):
    assert logged(battle, EventKind.SPRAYS, dice=(12, 7)).dice == ()
    assert logged(battle, EventKind.SCATTERS, 9, dice=(12, 7, 2, 3, 4, 11)).dice == (2, 3, 4, 11)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_whole_games_read_well_and_name_each_test(scenario):
    for seed in range(3):
        game, choose = Battle(scenario, seed), random.Random(seed).choice
        while not game.over:
            game.apply(int(choose(game.state.offers[: game.state.offer_count]).index))
        for event in game.events:
            assert reads_well(event.text), event
            assert not re.search("a (Leadership|skill) test", event.text), event


def test_tests_are_named_by_ids_that_exist():
    assert {*explained._NERVE_TESTS, *explained._CREW_TESTS} <= {rule.code for rule in RuleId}
