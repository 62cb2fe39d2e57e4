import itertools
import json

import numpy as np
import pytest

from dreadfield.agents import load_player
from dreadfield.agents.loading import CHAMPION
from dreadfield.agents.lookahead import player as looking
from dreadfield.agents.lookahead.thinking import Thinking
from dreadfield.engine import Battle, IllegalActionError, InputError, load_scenario
from dreadfield.evaluation.running import affordable

CHAMPIONS = load_player("champion")


def opening(scenario="skirmish", seed=1):
    """The first order of a battle."""
    battle, bot = Battle(scenario, seed), load_player("tactician")
    while not any(action.verb == "move" for action in battle.legal_actions()):
        battle.apply(bot.choose(battle))
    return battle


def moves_of(player, decisions=25):
    battle, moves = opening(), []
    for _ in range(decisions):
        moves.append(player.choose(battle).index)
        battle.apply(moves[-1])
    return moves


@pytest.fixture
def races(monkeypatch):
    """The record of every race that is run."""
    seen, line_up = [], looking.line_up
    monkeypatch.setattr(looking, "line_up", lambda *given: seen.append(given[-1]) or line_up(*given))
    return seen


def test_the_same_position_gets_the_same_move_whatever_the_seed():
    assert moves_of(load_player("champion", 1)) == moves_of(load_player("champion", 2))
    assert moves_of(load_player("master", 1, think="20r")) == moves_of(load_player("master", 2, think="20r"))


def test_a_saved_agent_plays_bare_unless_it_is_given_a_level_or_time_to_think():
    bare, folder = moves_of(load_player("instinct")), str(CHAMPION)
    assert moves_of(load_player(folder)) == moves_of(load_player(f"{folder}@instinct", think=1)) == bare
    assert moves_of(load_player(f"{folder}@champion")) == moves_of(CHAMPIONS) != bare
    assert moves_of(load_player(folder, think="20r")) == moves_of(load_player("master", think="20r")) != bare
    assert load_player(f"{folder}@master").thinking == load_player("master").thinking == Thinking(seconds=1)
    with pytest.raises(InputError, match="did you mean 'champion'"):
        load_player(f"{folder}@champoin")


@pytest.mark.parametrize("rollouts", [1, 7, 90])
def test_a_number_of_rollouts_is_kept_to(races, rollouts):
    load_player("master", think=f"{rollouts}r").choose(opening())
    assert rollouts // 2 <= races[0].trial.rollouts_played <= rollouts


def test_the_field_narrows_and_a_decided_battle_gets_little_thought(races):
    master, battle = load_player("master", think="90r"), opening()
    master.choose(battle)
    battle.state.banked[battle.state.to_move] += 20_000
    master.choose(battle)
    close, decided = (race.trial for race in races)
    assert close.count > 5 > close.candidates["live"].sum()
    assert decided.rollouts_played < close.rollouts_played


@pytest.mark.parametrize("units", [6, 32])
def test_the_clock_is_kept_to_with_armies_of_any_size(monkeypatch, races, units):
    """Time is counted in the work that has been done, so that the test does not depend on the machine."""

    def clock():
        return races[0].trial.steps_played * races[0].step_cost / looking._WORK_A_SECOND if races else 0.0

    battle = opening(load_scenario("mirror", {"armies.units": units, "armies.points": 90 * units, "table": [96, 48]}))
    ticks = itertools.count()
    monkeypatch.setattr(looking.time, "perf_counter", lambda: clock() + 1e-9 * next(ticks))
    load_player("master", think=0.05).choose(battle)
    assert 0.025 < clock() <= 0.05


def test_moves_are_tried_with_shared_luck():
    battle = opening()
    first, second, *_ = listed = CHAMPIONS.shortlist(battle, 4)
    assert len(set(listed) & set(battle.legal_indices())) == 4
    chances = CHAMPIONS.try_out(battle, [first, second, first], copies=6, seed=3)
    assert np.array_equal(chances[:, 0], chances[:, 2])
    assert len(np.unique(chances, axis=0)) == 6
    assert np.array_equal(CHAMPIONS.try_out(battle, [second], copies=6, seed=3)[:, 0], chances[:, 1])
    assert not np.array_equal(CHAMPIONS.try_out(battle, [second], copies=6, seed=4)[:, 0], chances[:, 1])
    assert set(CHAMPIONS.try_out(battle, listed, copies=3, depth=10**12).ravel()) <= {0, 0.5, 1}
    many = CHAMPIONS.try_out(battle, [first] * 20 + [second], copies=2, seed=3)
    assert np.array_equal(many[:, -2:], chances[:2, :2])
    with pytest.raises(IllegalActionError):
        CHAMPIONS.try_out(battle, [9999])


def test_positions_are_valued_for_either_side():
    battle, ahead, ended = opening(), opening(), opening()
    mover, other = ("red", "blue") if battle.to_move == "red" else ("blue", "red")
    ahead.state.banked[ahead.state.to_move] += 1000
    winner = ended.play_out("tactician", "random")
    own, theirs = (CHAMPIONS.win_chances([battle, ahead, ended], side) for side in (mover, other))
    assert own[0] == CHAMPIONS.win_chances([battle])[0] == pytest.approx(load_player("instinct").win_chance(battle))
    assert own[1] > own[0] + 0.1
    assert theirs[1] < theirs[0] - 0.1
    assert (own[2], theirs[2]) == (winner == mover, winner == other)


@pytest.mark.parametrize("think", ["0", "-1", "nan", "inf", "1e9", "0r", "1.5r", "soon", ""])
def test_a_wrong_think_is_refused(run, think):
    code, _, error = run(f"match master random --think={think}")
    assert (code, "--think: give the seconds" in error) == (2, True)


def test_think_reaches_the_player_and_is_recorded_or_else_warned_of(run, races):
    line = "random --scenario terror-charge --games 2 --think 5r --json"
    assert json.loads(run(f"match master {line}")[1])["think"] == "5r"
    assert {race.effort.rollouts for race in races} == {5}
    assert "--think changes nothing" in run(f"match champion {line}")[2]


@pytest.mark.parametrize(
    ("minutes", "chosen", "next_minutes"),
    [
        (0.1, ("tactician", None), 10),
        (50, ("master", "12r"), 100),
        (100, ("champion", None), 1000),
        (1e4, ("master", "400r"), None),
    ],
)
def test_a_run_gets_the_strongest_player_that_fits_its_time(monkeypatch, minutes, chosen, next_minutes):
    seconds = iter([1, 10, 100, 1000])
    monkeypatch.setattr(affordable, "seconds_a_game", lambda *_: next(seconds))
    choice = affordable.strongest_within(minutes, load_scenario("mirror"), games=120, cores=2)
    assert ((choice.player, choice.think), choice.next_minutes) == (chosen, next_minutes)
