import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from positions import AHEAD, LEFT, PASS, RIGHT, face_off, troops, unit

from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.jit.records import COMPILED


def army(side):
    """Every kind of unit, with twins at one price, and two characters in one squad."""
    profiles = ["trooper", "trooper", "conscript", "berserker", "troll", "zealot", "burner", "horror", "werewolf"]
    units = [unit(f"{side} {number}", profile) for number, profile in enumerate([*profiles, "leman-russ"])]
    units += [unit(f"{side} scouts {number}", "scout", hidden=True) for number in range(2)]
    joined = [
        unit(f"{side} {profile}", profile, joined=f"{side} 0", general=profile == "officer")
        for profile in ("officer", "psychic", "preacher")
    ]
    return units + joined


def brawl(red, blue):
    scenery = {"wood": 1, "minefield": 1, "objective": 1}
    return load_scenario({"format": 2, "table": [36, 26], "turns": 4, "red": red, "blue": blue, "scenery": scenery})


def outcome(scenario, seed):
    """A random game in which the players know the units only by name, and like to charge."""
    battle, rng = Battle(scenario, seed), random.Random(seed)
    while not battle.over:
        offers = battle.state.offers[: battle.state.offer_count]
        verb = rng.choice(sorted(set(offers["verb"].tolist())))
        actions = sorted((battle.action(index) for index in offers["index"][offers["verb"] == verb]), key=str)
        battle.apply(rng.choice(actions), log=False)
    return battle.scores, {each.name: (each.fate, each.at, each.wounds_left, each.conditions) for each in battle.units}


@pytest.mark.rule("CORE-2", "CORE-4")
@settings(max_examples=20 if COMPILED else 2, deadline=None, derandomize=True)  # Uncompiled, a game takes a second.
@given(st.permutations(army("Red")), st.permutations(army("Blue")), st.integers(0, 1 << 32))
def test_the_order_of_the_rosters_decides_nothing(red, blue, seed):
    assert outcome(brawl(red, blue), seed) == outcome(brawl(army("Red"), army("Blue")), seed)


@pytest.mark.rule("CORE-4")
@pytest.mark.parametrize(("version", "order"), [(2, ["Dear", "Abel", "Red"]), (1, ["Red", "Dear", "Abel"])])
def test_units_act_from_the_dearest_down_and_then_by_name(version, order):
    table = face_off(friends=[troops("Dear", [4, 4], 2), troops("Abel", [9, 4])], format=version).begin("movement")
    asked = []
    while not table.done:
        asked.append(table.asked[1])
        table.answer("hold")
    assert [name for name in asked if name != "Blue"] == order


@pytest.mark.rule("CORE-2", "TERROR-3", "FRENZY-1")
@pytest.mark.parametrize("step", [1, -1])
def test_of_two_enemies_equally_near_the_senior_counts(step):
    def between(red, traits):
        foes = [troops(name, [x, 30], points=price, traits=traits) for name, x, price in (("A", 4, 9), ("B", 9, 20))]
        table = face_off(red, foes=foes[::step]).place("Blue", 15, AHEAD, "Red")
        return table.place("A", 3, LEFT, "Red").place("B", 3, RIGHT, "Red")

    assert between({"traits": ["frenzy"]}, []).begin("nerve").answer("hold").begin("compulsory").asked == ("react", "B")
    assert between({}, ["terror"]).begin("nerve", PASS).battle.events[-1].other == "B"
