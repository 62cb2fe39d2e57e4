"""The log says which gun fired, what a roll needed, each bonus, and the points that each loss gave."""

import random
import re

import pytest
from positions import FAIL, FLIGHT, Position, face_off, firing_line, ground, lost_combat, troops, unit

from dreadfield.agents import load_player
from dreadfield.engine import SCENARIOS, Battle


def told(table, kind):
    return [event.text for event in table.battle.events if event.kind == kind]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_points_in_the_log_make_the_score_and_its_bonuses_make_each_number(scenario):
    for seed in range(4):
        battle, choose = Battle(scenario, seed), random.Random(seed).choice
        scores = battle.scores
        while not battle.over:
            for event in battle.apply(choose(battle.legal_indices())):
                for side, change, points in re.findall(r"(Red|Blue) (scored|lost) ([\d.]+) point", event.text):
                    scores[side.lower()] += float(points) * (1 if change == "scored" else -1)
                for points, change, side in re.findall(r"worth ([\d.]+) points? (more|less) to (\w+)", event.text):
                    scores[side] += float(points) * (1 if change == "more" else -1)
                if limited := re.search(r"\((.*to keep within the limit)\)", event.text):
                    assert abs(sum(map(int, re.findall(r"[+-]\d+", limited[1])))) == 60, event
                assert event.kind != "shoots" or " with the " in event.text
            assert scores == pytest.approx(battle.scores), battle.events[-8:]


def test_a_volley_names_its_gun_and_its_bonuses():
    sharp = {"sharp": {"modifiers": {"ballistic-skill": 5}}}
    table = firing_line(red={"traits": ["sharp"]}, inches=10, traits=sharp).begin("shooting")
    assert told(table.answer("shoot", "Blue", [99]), "shoots") == [
        "Red fired at Blue with the gun and missed: rolled 99, needing 75 or less "
        "(Ballistic Skill 30, +5 sharp, +10 single shot, +10 short range, +20 aim)."
    ]


def test_a_volley_with_no_room_for_its_bonuses_gives_none_of_them():
    table = firing_line(red={"models": 34}, inches=10).begin("shooting").answer("shoot", "Blue", [99] * 34)
    assert re.fullmatch(r"Red fired at Blue with the gun .*, needing 70 or less\.", told(table, "shoots")[0])


def test_a_lost_melee_shows_what_decided_it_and_what_that_did_to_leadership():
    table = lost_combat({"models": 2}, margin=2).begin("melee", [*FAIL, *FLIGHT])
    assert told(table, "combat-won") == ["Blue won the melee against Red by 2 (+2 numbers)."]
    assert told(table, "test")[0].endswith("needing 5 or less (Leadership 7, -2 margin of defeat).")


def test_a_unit_is_said_to_choose_flight_and_to_score_when_caught():
    table = face_off({"models": 2}, {"models": 3}, inches=3).begin("movement").answer("charge", "Blue")
    table.answer("flee", dice=FLIGHT)
    assert [event.text for event in table.battle.events if event.rule == "MOVE-3"] == [
        "Blue chose to flee the charge of Red.",
        "Red caught Blue in flight, and left nobody standing. Red scored 30 points.",
    ]
    assert told(table, "victory") == ["Red won the battle, with no blue unit left on the table."]


@pytest.mark.rule("CORE-11")
@pytest.mark.parametrize(
    ("site", "finding", "only_for"),
    [
        ({"kind": "crate", "at": [15, 15], "prize": True}, "The scan showed a prize in crate 1.", "red"),
        ({"kind": "crate", "at": [15, 15], "prize": False}, "The scan showed crate 1 to be empty.", "red"),
        (ground("wood", [15, 15], [3, 3]), "The scan found no hidden enemy and no new mines at wood 1.", None),
    ],
)
def test_a_scan_says_what_it_found_and_keeps_a_crates_secret(site, finding, only_for):
    table = Position([unit("Seer", "psychic", [10, 10], psi_level=2)], [troops("Foe", [40, 30])], terrain=[site])
    *_, roll, _, found = table.begin("psionics").answer("cast", "scan", [3, 4]).battle.events
    assert roll.text == "Seer passed the psionic roll: 3 + 4, modified to 9, needing 8 or more (+2 psychic level)."
    assert (found.text, found.only_for) == (finding, only_for)


@pytest.mark.parametrize(
    ("roll", "outcome"), [(1, "for a half action"), (70, "but so slowly that it cost the gunner a full action")]
)
def test_a_turrets_turn_says_what_it_cost(roll, outcome):
    table = Position([unit("Tank", "leman-russ", [10, 5])], [troops("Foe", [40, 30])])
    table["Tank"].vehicle.crew[1].operate = 50
    table.begin("shooting").answer("hold").answer("traverse").answer("move", "right", [roll])
    assert told(table, "turret-turns") == [f"The turret of Tank turned, {outcome}."]


@pytest.mark.parametrize(("die", "wounds"), [(5, "1 wound"), (4, "no wounds")])
def test_a_damage_roll_says_how_it_came_to_wounds(die, wounds):
    table = firing_line({"penetration": 1}, blue={"armour": 4, "toughness": 5}).begin("shooting")
    assert told(table.answer("shoot", "Blue", [1, die]), "damage") == [
        f"Blue suffered {wounds} (rolled {die}; a hit adds 3, armour stops 3, each full 5 is a wound)."
    ]


def test_a_blast_says_what_a_dodge_needed():
    table = firing_line({"blast": 2}, terrain=[ground("wood", [24, 33], [2, 2])]).begin("shooting")
    assert (
        "dice 51, 7; a dodge needs 50 or less, a hit adds 3"
        in told(table.answer("shoot", "Blue", [1, 51, 7]), "blasted")[0]
    )


@pytest.mark.parametrize("scenario", ["skirmish", "factions", "combined-arms"])
def test_a_lone_damage_die_and_its_terms_make_the_harm(scenario):
    pattern = r"(no|\d+) (?:wounds?|damage to the [a-z ]+) \(rolled (\d+); (?:a hit adds (-?\d+))?(?:, )?"
    pattern += r"(?:armour stops (\d+))?(?:, )?(?:each full (\d+) is a wound)?\)"
    checked = 0
    for seed in range(8):
        battle, player = Battle(scenario, seed), load_player("rusher", seed)
        while not battle.over:
            for event in battle.apply(player.choose(battle)):
                if found := re.search(pattern, event.text):
                    die, adds, stops, each = (int(part or 0) for part in found.groups()[1:])
                    most = max(0, die + adds - stops) // (each or 1)
                    assert event.value <= most, event  # A model has only so many wounds, and may have a ward.
                    checked += event.value == most
    assert checked
