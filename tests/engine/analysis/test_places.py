"""The observation, the network's features and the bot size up a place from the same facts."""

import numpy as np
import pytest
from positions import Position, ground, leader, troops, unit

from dreadfield.agents.bots import Bot
from dreadfield.agents.neural.features import with_foresight
from dreadfield.agents.tactics.judge import pick
from dreadfield.engine.analysis.places import Survey, course_end, pace, stride, take_survey, terror_at
from dreadfield.engine.jit.records import copy_record, new, new_array
from dreadfield.engine.model.state import Stream
from dreadfield.engine.model.verbs import Verb
from dreadfield.envs.games import Game
from dreadfield.envs.observation.layout import Layout
from dreadfield.envs.observation.observer import usual_observer

SITES = [ground("wood", [30, 12], [4, 4]), ground("crate", [24, 20], [1, 1])]


def sized_up(red, blue, **scenario):
    """All that the network sees of Red's first order, and the bot's marks."""
    table = Position(
        [troops("Red", [24, 10], 5, weapon="gun", **red), troops("Friend", [10, 10], 3, **red)],
        [troops("Blue", [24, 26], 5, weapon="gun", **blue)],
        weapons={"gun": {"range": 12, "bonus": 5}},
        terrain=SITES,
        objectives=[{"at": [18, 20]}],
        **scenario,
    ).begin("movement")
    scenario, games, first, mind = (
        table.battle.scenario,
        new_array(Game, 1),
        np.zeros(1, np.int64),
        Bot("tactician").mind(),
    )
    copy_record(games[0].state, table.state)
    observations = usual_observer(scenario, 0).movers(games, first)[0]
    pick(table.state, mind, new(Stream))
    return [*with_foresight(Layout.of(scenario), games, first, observations)[0], *mind.marks[: table.state.offer_count]]


def test_move_from_a_trait_counts_just_as_move_in_the_profile():
    traits = {"swift": {"modifiers": {"move": 3}}}
    swift = sized_up({"traits": ["swift"]}, {"traits": ["swift"]}, traits=traits)
    assert swift == sized_up({"move": 7}, {"move": 7})
    assert swift != sized_up({}, {})


def test_a_squad_goes_at_the_pace_of_its_slowest_and_runs_only_with_the_action_points():
    red = [
        troops("Squad", [10, 10], 3),
        leader("Elder", joined="Squad", move=3),
        troops("Slow", [20, 10], action_points=3),
    ]
    table = Position(red, [troops("Blue", [24, 30])]).begin("movement")
    assert (stride(table.state, table["Squad"]), pace(table.state, table["Squad"])) == (3, 6)
    assert table.answer("run", "ahead").battle.unit("Squad").at == pytest.approx((10, 16))
    assert pace(table.state, table["Slow"]) == 4
    assert not table.skip_to("Slow").offered("run")


def test_a_damaged_vehicle_ends_where_its_course_was_seen_to():
    table = Position([unit("Tank", "leman-russ", [24, 5])], [troops("Blue", [5, 30])])
    tank = table["Tank"]
    tank.vehicle.metres_impaired = 4
    foreseen = course_end(table.state, tank, Verb.DRIVE_FAR, Verb.HOLD, 0)[0]
    table.begin("movement").answer("drive-far").answer("hold")
    assert foreseen == pytest.approx(tank.at) == 24 + 5j + 1j * pace(table.state, tank)


def test_rock_shields_a_place_from_terror():
    terrain = [ground("rock", [24, 18], [3, 1])]
    table = Position([troops("Red", [24, 5])], [troops("Blue", [24, 21], traits=["terror"])], terrain=terrain)
    survey = new(Survey)
    take_survey(table.state, survey, table["Red"])
    risks = [terror_at(table.state, survey, table["Red"], at, table["Blue"]) for at in (24 + 15j, 30 + 21j, 35 + 21j)]
    assert risks == pytest.approx([0, 15 / 36, 0])
