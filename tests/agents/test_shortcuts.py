"""`tactician` weighs all places at once, skips what cannot matter and remembers what it has worked out.

Here each place is worked out again, by itself and from the rules, and must come to the very same numbers.
"""

import numpy as np
import pytest
from generated import loaded, scenarios
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dreadfield.agents import Bot
from dreadfield.agents.tactics.attacks import charge_worth, fresh_rout_cost, harm_worth
from dreadfield.agents.tactics.house_rules import effect_worth, roll_chance
from dreadfield.agents.tactics.judge import pick
from dreadfield.agents.tactics.mind import Mind
from dreadfield.agents.tactics.places import turns_of_use
from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.analysis.odds import fire_worth, mobile_share
from dreadfield.engine.analysis.place_table import FIRST_OFFER, place_at
from dreadfield.engine.analysis.places import AIM, BAND, band_of, destination, gap_from, terror_at
from dreadfield.engine.jit.compiler import IntRows, kernel, rule
from dreadfield.engine.jit.records import Point, new
from dreadfield.engine.model.enums import Moment, Reach, Result, Step
from dreadfield.engine.model.state import State, Stream, Unit
from dreadfield.engine.rules.combat.shots import cover_modifier
from dreadfield.engine.rules.combat.small_arms import must_stand_to_fire
from dreadfield.engine.rules.core.dice import below
from dreadfield.engine.rules.core.geometry import EIGHTH_TURN, bearing, dot
from dreadfield.engine.rules.core.terrain import cover_at, in_sight
from dreadfield.engine.rules.core.units import (
    alive,
    all_units,
    body_of,
    enemies_of,
    gap,
    has_footprint,
    is_revealed,
    units_of,
    within_from,
)
from dreadfield.engine.rules.flow.steps import play
from dreadfield.engine.rules.house.traits import bears, has_uses_left, holds, side_reached
from dreadfield.engine.rules.movement.orders import is_move

FACTS = ("destination", "mines", "cover", "shot", "prospect", "fire", "peril", "auras", "rout")
DESTINATION, MINES, COVER, SHOT, PROSPECT, FIRE, PERIL, AURAS, ROUT = range(len(FACTS))
WRONG, TELLING = 0, 1


@rule
def compare(tally: IntRows, fact: int, kept: Point, fresh: Point) -> None:
    tally[fact, WRONG] += kept != fresh
    tally[fact, TELLING] += fresh != 0


@rule
def volley(state: State, unit: Unit, target: Unit, distance: float, aim: int) -> float:
    return fire_worth(state, unit, target, (band_of(distance) + 1) * BAND, aim)


@rule
def our_volley(state: State, mind: Mind, unit: Unit, enemy: Unit, distance: float) -> float:
    points = volley(state, unit, enemy, distance, AIM)
    return harm_worth(state, mind, enemy, points) if points > 0 else 0.0


@rule
def check_fighting(state: State, mind: Mind, unit: Unit, place: int, tally: IntRows) -> None:
    weights, survey, at = mind.weights, mind.survey, place_at(mind.places, place)
    facing = complex(mind.places.facing_x[place], mind.places.facing_y[place])
    shot = prospect = fire = peril = 0.0
    for enemy in enemies_of(state, unit):
        if not is_revealed(enemy):
            continue
        distance, seen = gap_from(unit, at, enemy), in_sight(state, at, enemy.at)
        ahead = dot(facing, bearing(at, enemy.at)) if unit.is_vehicle else 1.0
        if seen and not enemy.engaged and distance <= mind.reach:
            bears_on = 1.0 if ahead >= EIGHTH_TURN else 1 - weights.turret_on_target
            if at != unit.at and must_stand_to_fire(state, unit):
                bears_on *= mobile_share(state, unit, enemy, min(gap(unit, enemy), mind.reach))
            shot = max(shot, bears_on * our_volley(state, mind, unit, enemy, distance))
        detour = 0.0 if seen else 0.5 * survey.pace
        a_turn = our_volley(state, mind, unit, enemy, 0.74 * mind.reach) * weights.future_fire
        prospect = max(prospect, a_turn * turns_of_use(mind, distance - 0.6 * mind.reach + detour))
        if survey.charge_range > 0 and not enemy.broken:
            a_turn = charge_worth(state, mind, unit, enemy, 0.75 * survey.charge_range) * weights.future_charge
            prospect = max(prospect, a_turn * turns_of_use(mind, distance - 0.8 * survey.charge_range + detour))
        if not (enemy.broken or enemy.engaged):
            aim, reach = AIM - cover_modifier(state, unit.cover), survey.rivals[enemy.slot].charge_range
            theirs = volley(state, enemy, unit, distance - (0.0 if enemy.ordered else 2.0), aim)
            flank = 1.0 if ahead >= EIGHTH_TURN else 1 + weights.front_armour * (1.0 if ahead >= -EIGHTH_TURN else 2.0)
            fire += theirs * flank * (1.0 if seen else weights.unseen_exposure)
            if distance <= reach and gap(unit, enemy) < reach + survey.pace and (mind.turns_left or not enemy.ordered):
                cost = weights.being_charged * max(0.0, charge_worth(state, mind, enemy, unit, 0.75 * reach))
                peril += cost * (1.0 if seen else 0.3) * (0.7 if enemy.ordered else 1.0)
        if mind.turns_left:
            peril += weights.terror * fresh_rout_cost(state, mind, unit) * terror_at(state, survey, unit, at, enemy)
    compare(tally, SHOT, mind.shot[place], shot)
    compare(tally, PROSPECT, mind.prospect[place], prospect)
    compare(tally, FIRE, mind.fire[place], fire)
    compare(tally, PERIL, mind.peril[place], peril)


@rule
def auras_at(state: State, mind: Mind, unit: Unit, at: Point) -> float:
    value = 0.0
    for trait in range(state.house_rule_count if mind.turns_left else 0):
        house, felt = state.house_rules[trait], 0.0
        if house.reach == Reach.SELF or house.on != Moment.TURN_START:
            continue
        for other in units_of(state, side_reached(house.reach, unit.side)):
            present = alive(other) and not other.hidden and other.host != unit.id
            if present and within_from(unit, at, body_of(state, other), house.within):
                if bears(other, trait) and has_uses_left(state, other, trait) and holds(state, house.when, unit):
                    felt += effect_worth(state, mind, house.effect, unit, unit.side)
                if bears(unit, trait) and has_uses_left(state, unit, trait) and has_footprint(other):
                    felt += holds(state, house.when, other) * effect_worth(state, mind, house.effect, other, unit.side)
        value += roll_chance(house.roll) * felt
    return value


@rule
def check_places(state: State, mind: Mind, unit: Unit, tally: IntRows) -> None:
    for choice, order in enumerate(state.offers[: state.offer_count]):
        place = FIRST_OFFER + choice
        at = place_at(mind.places, place)
        if is_move(order.verb) and not unit.is_vehicle:
            end, mined = destination(state, unit, order)
            compare(tally, DESTINATION, at, end)
            compare(tally, MINES, mind.places.mined[place], 1.0 * mined)
        compare(tally, COVER, mind.places.cover[place], cover_at(state, at))
        compare(tally, AURAS, mind.auras[place], auras_at(state, mind, unit, at))
        check_fighting(state, mind, unit, place, tally)


@kernel
def check_game(state: State, mind: Mind, rng: Stream, decisions: int, tally: IntRows) -> None:
    """One move in four is random, to reach places that the bot would avoid."""
    for _ in range(decisions):
        if state.result != Result.UNDECIDED:
            return
        frame, choice = state.frames[state.depth - 1], pick(state, mind, rng)
        if frame.step == Step.ORDER or frame.step == Step.STEER:
            check_places(state, mind, state.units[frame.unit], tally)
        for unit in all_units(state):
            if mind.routs_known[unit.id]:
                compare(tally, ROUT, mind.routs[unit.id], fresh_rout_cost(state, mind, unit))
        play(state, choice if below(rng, 4) else below(rng, state.offer_count))


def checked(scenario, seeds, decisions=200):
    """How often each fact was other than zero. One mind plays all the games, as in a batch."""
    mind, rng, tally = Bot("tactician").mind(), new(Stream), np.zeros((len(FACTS), 2), np.int64)
    for seed in seeds:
        check_game(Battle(scenario, seed).state, mind, rng, decisions, tally)
        assert [fact for fact, wrong in zip(FACTS, tally[:, WRONG], strict=True) if wrong] == [], f"seed {seed}"
    return dict(zip(FACTS, tally[:, TELLING], strict=True))


def test_every_shortcut_is_exact_in_the_built_in_scenarios():
    names = ("skirmish", "factions", "raid", "combined-arms", "ambush")
    telling = [checked(load_scenario(name), range(8)) for name in names]
    assert [fact for fact in FACTS if fact != "auras" and sum(each[fact] for each in telling) < 50] == []


def test_every_shortcut_is_exact_under_traits_that_reach_and_that_hang_on_charging():
    traits = {
        "stench": {"on": "turn-start", "reach": "enemies", "within": 6, "effect": {"wounds": 1}},
        "gloom": {"on": "turn-start", "reach": "friends", "within": 4, "roll": "4+", "effect": {"shaken": True}},
        "zeal": {"when": "charging", "reach": "friends", "within": 12, "modifiers": {"leadership": 2}},
        "spite": {"when": "charging", "on": "broken", "reach": "enemies", "within": 12, "effect": {"wounds": 1}},
    }
    armies = {
        side: [{"name": f"{side} {number}", "profile": kind} for number, kind in enumerate(["ghoul", "trooper"] * 2)]
        for side in ("red", "blue")
    }
    profiles = {"ghoul": {"based_on": "trooper", "traits": list(traits)}}
    scenario = load_scenario({"format": 2, "table": [30, 24], "traits": traits, "profiles": profiles} | armies)
    assert checked(scenario, range(6))["auras"] > 100


def test_every_shortcut_is_exact_between_the_largest_armies():
    document = load_scenario("skirmish").resolved()
    document["armies"] |= {"units": 32, "points": 3200}
    assert checked(load_scenario(document | {"table": [96, 72]}), [0], 120)["fire"] > 100


@settings(max_examples=20, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(scenarios(), st.integers(0, 2**62))
def test_every_shortcut_is_exact_in_generated_scenarios(document, seed):
    checked(loaded(document), [seed, seed + 1], 80)


@pytest.mark.parametrize("name", ["skirmish", "factions"])
def test_nothing_that_a_mind_holds_outlasts_a_decision(name):
    bot, rng = Bot("tactician"), new(Stream)
    used, battles = bot.mind(), [Battle(name, seed) for seed in range(4)]
    while battles := [battle for battle in battles if not battle.over]:
        for battle in battles:
            fresh, count = bot.mind(), battle.state.offer_count
            choice = pick(battle.state, fresh, rng)
            assert pick(battle.state, used, rng) == choice
            assert used.marks[:count].tolist() == fresh.marks[:count].tolist()
            play(battle.state, choice)
