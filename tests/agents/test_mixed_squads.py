"""The bots judge members, options, wards and missions from their data."""

import pytest
from positions import Position, firing_line, troops

from dreadfield.agents import load_player

SERGEANT = {"name": "sergeant", "points": 10}


def choice(table, player="tactician"):
    table.state.script.on = False
    action = load_player(player, seed=0).choose(table.battle)
    return action.verb, action.target


@pytest.mark.parametrize("player", ["tactician", "search"])
@pytest.mark.parametrize("warded", ["Left", "Right"])
def test_it_shoots_at_the_enemy_without_a_ward(player, warded):
    foes = [
        troops(name, [x, 22], 6, points=30, **({"ward": 2} if name == warded else {}))
        for name, x in (("Left", 20), ("Right", 28))
    ]
    table = Position([troops("Red", [24, 12], 10, weapon="rifle")], foes).begin("shooting")
    assert choice(table, player) == ("shoot", "Right" if warded == "Left" else "Left")


def test_a_members_gun_decides_the_target():
    foes = [troops("Men", [20, 22], 6), {"name": "Tank", "profile": "leman-russ", "at": [30, 22], "facing": 90}]
    for members, target in (([], "Men"), ([SERGEANT | {"weapon": "heat-lance"}], "Tank")):
        table = Position([troops("Red", [24, 12], 3, weapon="rifle", members=members)], foes).begin("shooting")
        assert choice(table) == ("shoot", target)


def test_a_champion_makes_a_charge_worth_while():
    champion = SERGEANT | {"points": 40, "weapon_skill": 9, "attacks": 6, "strength": 9}
    charges = []
    for members in ([], [champion]):
        foe = troops("Brute", [24, 18], points=60, move=0, weapon_skill=6, attacks=2, strength=6, wounds=2)
        table = Position([troops("Red", [24, 12], 2, points=40, members=members)], [foe]).begin("movement")
        charges.append(choice(table) == ("charge", "Brute"))
    assert charges == [False, True]


@pytest.mark.parametrize(("heavy", "verb"), [(False, "move"), (True, "hold")])
def test_it_stands_still_to_fire_a_move_or_fire_gun(heavy, verb):
    gun = {"move_or_fire": heavy, "bonus": 9}
    table = firing_line(gun, {"models": 8}, {"models": 10, "points": 30}, inches=14, objectives=[{"at": [24, 18]}])
    assert choice(table.begin("movement"))[0].startswith(verb)


@pytest.mark.parametrize("player", ["tactician", "search"])
@pytest.mark.parametrize("richer", [0, 1])
def test_it_makes_for_the_objective_that_is_worth_more(player, richer):
    objectives = [{"at": [x, 12], "worth": 100 if number == richer else 10} for number, x in enumerate((14, 34))]
    table = Position([troops("Red", [24, 12], 5)], [troops("Blue", [24, 34], move=0)], objectives=objectives)
    table.begin("movement").state.script.on = False
    table.battle.apply(load_player(player, seed=0).choose(table.battle))
    assert (table["Red"].at.real > 24) == richer
