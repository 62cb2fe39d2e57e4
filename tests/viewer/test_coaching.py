"""What each answer is said to lead to, and the board that the page draws."""

import json
import random

import pytest
from positions import Position, face_off, ground, troops, unit

from dreadfield.engine import Battle
from dreadfield.engine.model.enums import QUESTIONS, Role, Shell, Side
from dreadfield.engine.model.verbs import Verb
from dreadfield.viewer.board import board_of
from dreadfield.viewer.orders import coaching
from dreadfield.viewer.orders.coaching import coaching_for

FAR_FOE = troops("Foe", [40, 30], models=5)


def answer(battle, label):
    return next(order for order in coaching_for(battle)["orders"] if order["label"] == label)


def warnings(battle, label):
    return [each["text"] for each in answer(battle, label)["consequences"] if each["warning"]]


def why_not(battle, label):
    return next(each["why"] for each in coaching_for(battle)["missing"] if each["label"] == label)


def seer(*blue, **keys):
    return Position([unit("Seer", "psychic", [10, 10], psi_level=2, **keys), troops("Friend", [30, 5])], list(blue))


def test_consequences_are_kept_under_real_questions_and_verbs():
    questions = {step.label for step in QUESTIONS}
    assert coaching._CONSEQUENCES.keys() <= questions | {f"{step}.{verb.label}" for step in questions for verb in Verb}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scenario", ["combined-arms", "factions", "mirror", "raid"])
def test_every_answer_says_what_it_does(scenario):
    battle, choose, seen = Battle(scenario, 2), random.Random(2).choice, set()
    while not battle.over:
        actions = battle.legal_actions()
        if fresh := {(battle.question, action.verb, action.ability) for action in actions} - seen:
            seen |= fresh
            told = coaching_for(battle)
            assert [o["label"] for o in told["orders"] if not (o["note"] or o["odds"] or o["consequences"])] == []
            assert not {o["label"] for o in told["orders"]} & {each["label"] for each in told["missing"]}
            assert "None" not in json.dumps(told)
        verb = choose(sorted({action.verb for action in actions}))
        battle.apply(choose([action for action in actions if action.verb == verb]), log=False)


def test_accepting_a_double_one_warns_that_the_general_dies():
    table = seer(FAR_FOE, traits=["hero"], general=True, points=50).begin("psionics")
    battle, points = table.answer("cast", "power", [1, 1]).battle, table["Seer"].points
    assert answer(battle, "Accept the roll")["odds"] == [{"chance": 0, "text": "This roll: 100% to die"}]
    assert warnings(battle, "Accept the roll") == [
        f"Seer dies: blue scores {points:g} points and the whole army must test for Panic, for it is the general"
    ]
    assert coaching_for(battle)["situation"] == ["It rolled 1 + 1, modified to 4, and needs 8.", "Re-rolls left: 2."]


@pytest.mark.parametrize(
    ("at", "hidden", "warned"), [([10, 12.6], False, 0), ([10, 20], False, 1), ([10, 12.6], True, 1)]
)
def test_a_stun_with_nobody_in_sight_and_range_is_warned_of(at, hidden, warned):
    table = seer(troops("Near", at, hidden=hidden), FAR_FOE, initiative=1).begin("psionics")
    assert len(warnings(table.battle, "Stun")) == warned
    assert len(warnings(table.answer("cast", "stun", [6, 6]).battle, "Now")) == warned


def test_a_move_tells_what_awaits_where_it_ends():
    scenery = {"objectives": [{"at": [13, 10]}], "terrain": [ground("wood", [10, 5], [4, 4])]}
    table = Position([troops("Squad", [10, 10])], [unit("Horror", "horror", [10, 23])], **scenery).begin("movement")
    assert warnings(table.battle, "Move ahead") == [
        "Leaves objective 1",
        "Terror test next turn, for Horror: 58% to pass",
        "Within charge range of Horror",
    ]
    assert {"text": "In soft cover: -10 to be hit", "warning": False} in answer(table.battle, "Move back")[
        "consequences"
    ]
    assert why_not(table.battle, "Charge") == 'No enemy in sight is within its 8" by a clear path'


def test_fleeing_a_charge_tells_the_chance_to_be_caught():
    table = face_off({"models": 2}, {"models": 3}, inches=4).begin("movement").answer("charge", "Blue")
    assert warnings(table.battle, "Flee") == ["About 17% to be caught, which scores 30 points for red"]  # 4" or less.


def test_a_gunner_is_told_why_he_cannot_fire_and_what_turning_may_cost():
    table = Position([unit("Tank", "leman-russ", [10, 10])], [troops("Foe", [30, 10], models=5)])
    battle = table.begin("shooting").answer("hold").battle
    assert coaching_for(battle)["crewman"] == "gunner"
    assert why_not(battle, "Fire a single shot") == "No enemy is in its arc: turn the turret"
    assert "takes a full action" in warnings(battle, "Turn the turret up to 90°")[0]
    table.answer("traverse")
    assert answer(battle, "Turn right")["consequences"] == [{"text": "The cannon then bears on Foe", "warning": False}]
    table.answer("move", "right", [1])
    assert answer(battle, "Fire a single shot")["consequences"][0]["text"].startswith(
        "Cannon HE at Foe: Ballistic Skill"
    )
    assert why_not(battle, "Aim with care") == "It takes a full action, and he has half of one left"
    vehicle = table["Tank"].vehicle
    vehicle.shell, vehicle.next_shell, vehicle.loading = Shell.NONE, Shell.AP, 2
    shown = board_of(battle, Side.RED)["units"][0]["vehicle"]
    assert (shown["next_shell"], shown["loading"], shown["stations"][Role.GUNNER.label]["halves"]) == ("ap", 2, 1)


@pytest.mark.rule("CORE-11")
def test_nothing_that_is_said_depends_on_where_a_hidden_enemy_is():
    def all_said(at, phase):
        wary = {"wary": {"when": "in-cover", "modifiers": {"armour": 2}}}
        blue = [unit("Lurker", "horror", at, hidden=True, traits=["wary"]), FAR_FOE]
        red = [unit("Seer", "psychic", [10, 10], initiative=1), unit("Tank", "leman-russ", [16, 6])]
        table = Position(red, blue, traits=wary, terrain=[ground("wood", [10, 14], [4, 4])]).begin(phase)
        return coaching_for(table.battle), board_of(table.battle, Side.RED)

    for phase in ("psionics", "movement", "shooting"):
        assert all_said([10, 13.5], phase) == all_said([40, 20], phase)


def test_the_board_shows_extra_power_and_then_the_drain():
    table = seer(FAR_FOE).begin("psionics").answer("cast", "power", [6, 6, 2])
    shown = board_of(table.battle, None)["units"][0]
    assert (shown["conditions"], shown["changes"]["strength"]) == (["empowered"], 2)
    shown = board_of(table.next_turn().battle, None)["units"][0]
    left = shown["characteristics"]["action_points"] + shown["changes"]["action_points"]
    assert (shown["conditions"], left, len(shown["changes"])) == (["drained"], 3, 1)


def test_the_tally_keeps_what_was_killed_apart_from_what_then_fled():
    blue = [troops("Blue", [24, 34], models=4, points=7.5), FAR_FOE]
    table = Position([troops("Red", [24, 29])], blue, head_start=-20, rules={"edge_halts_flight": False})
    table["Blue"].models, table["Blue"].wounds_left[3] = 3, 0
    table.begin("movement").answer("charge", "Blue").answer("flee", dice=[6, 6])
    assert board_of(table.battle, Side.RED)["tally"] == {
        "red": {"kills": 7.5, "flights": 22.5, "objectives": 0, "prizes": 0, "head_start": 0},
        "blue": {"kills": 0, "flights": 0, "objectives": 0, "prizes": 0, "head_start": 20},
    }
