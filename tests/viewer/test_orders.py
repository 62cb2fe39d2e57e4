import random

import pytest
from positions import Position, unit

from dreadfield.engine import Battle
from dreadfield.engine.jit.records import bytes_of
from dreadfield.engine.model.enums import QUESTIONS
from dreadfield.engine.model.verbs import Verb
from dreadfield.viewer.orders import _answers_by_question, orders_for, prompt_for


def order(position, label):
    return next(order for order in orders_for(position.battle) if order["label"] == label)


def odds(position, label):
    return [each["text"] for each in order(position, label)["odds"]]


def test_words_for_one_question_name_a_real_question_and_verb():
    assert _answers_by_question().keys() <= {f"{step.label}.{verb.label}" for step in QUESTIONS for verb in Verb}


def test_a_charge_shows_the_chargers_test():
    position = Position([unit("Squad", "trooper", [10, 10], models=5)], [unit("Horror", "horror", [10, 17])])
    position.begin("movement")
    assert prompt_for(position.battle) == "Squad: give an order"
    assert order(position, "Charge Horror")["odds"] == [
        {"chance": 21 / 36, "text": "Terror test on Leadership 7: 58% to pass"}
    ]
    assert odds(position, "Hold") == []


def test_a_charge_shows_the_targets_test():
    position = Position([unit("Horror", "horror", [10, 10])], [unit("Squad", "trooper", [10, 17], models=5)])
    assert odds(position.begin("movement"), "Charge Squad") == ["Terror test for Squad on Leadership 7: 58% to pass"]


def test_a_volley_shows_the_chance_that_it_then_rolls_against():
    position = Position([unit("Squad", "trooper", [10, 5], models=3)], [unit("Foe", "trooper", [10, 25], models=5)])
    assert odds(position.begin("shooting"), "Shoot at Foe") == ["3 shots, each 60% to hit"]
    position.answer("shoot", "Foe", [61, 61, 61])
    assert [(event.value, event.passed) for event in position.battle.events] == [(60, False)]


def test_an_ability_shows_its_risks_before_it_is_declared():
    red = [unit("Seer", "psychic", [10, 10], psi_level=1)]
    blue = [unit("Rival", "psychic", [10, 16], psi_level=3), unit("Squad", "trooper", [16, 16], models=5)]
    position = Position(red, blue).begin("psionics")
    assert odds(position, "Guided shot") == ["Psionic roll at +1: 58% to succeed, 3% to die"]
    assert odds(position, "Attack") == ["At the best target: Psionic roll at +1: 58% to succeed, 3% to die"]
    position.answer("cast", "attack")
    assert odds(position, "Aim at Rival") == ["Psionic roll at -2: 17% to succeed, 25% to collapse, 3% to die"]


def test_a_manoeuvre_shows_its_mishap():
    position = Position([unit("Tank", "leman-russ", [10, 5])], [unit("Foe", "trooper", [30, 30], models=5)])
    position.begin("movement")["Tank"].vehicle.crew[3].operate = 70
    # 70, less 10 each for the manoeuvre, the hull and the tracks. Five degrees of failure begin at 80.
    assert odds(position, "Floor it") == ["Operate test on 40: 40% to pass, 21% to lose control"]


@pytest.mark.rule("CORE-11")
def test_a_move_is_shown_ending_where_it_would_if_nothing_lay_in_wait():
    def orders(lurkers, mines):
        blue = [unit("Lurkers", "trooper", lurkers, models=3, hidden=True), unit("Foe", "officer", [30, 30])]
        terrain = [{"kind": "minefield", "at": mines, "size": [2, 2], "owner": "blue"}]
        return Position([unit("Squad", "trooper", [10, 5], models=4)], blue, terrain=terrain).begin("movement")

    near, far = orders([10, 14], [15, 5]), orders([25, 25], [25, 15])
    assert orders_for(near.battle) == orders_for(far.battle)
    assert (order(near, "Run ahead")["to"], order(near, "Move right")["to"]) == ([10, 13], [14, 5])
    assert near.answer("run", "ahead").battle.unit("Squad").at[1] < 13


@pytest.mark.parametrize("scenario", ["ambush", "psychic-duel", "tank-duel", "terror-charge"])
def test_the_odds_shown_are_those_of_the_test_then_taken(scenario):
    battle, choose, seen, compared = Battle(scenario, 5), random.Random(5).choice, set(), 0
    while not battle.over:
        actions = battle.legal_actions()
        if fresh := {(battle.question, action.verb) for action in actions} - seen:
            seen |= fresh
            compared += compare_orders(battle)
        battle.apply(choose(actions))
    assert compared


def compare_orders(battle):
    before, compared = bytes_of(battle.state).copy(), 0
    for shown in orders_for(battle):
        assert "None" not in prompt_for(battle) + shown["label"]
        if shown["odds"] and shown["verb"] != "cast" and battle.question not in ("aim-spell", "reroll", "block"):
            rolls = [e for e in battle.copy().apply(shown["index"]) if e.kind in ("test", "skill-test", "shoots")]
            if rolls:
                first, target, compared = shown["odds"][0], rolls[0].value, compared + 1
                assert f" {target}" in first["text"] or first["chance"] == min(99, max(1, target)) / 100
    assert (bytes_of(battle.state) == before).all()
    return compared
