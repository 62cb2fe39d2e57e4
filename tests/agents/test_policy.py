"""A batched function as a player; marks; and playing a battle out."""

import gymnasium as gym
import numpy as np
import pytest

from dreadfield.agents import Policy, load_player
from dreadfield.engine import Battle, IllegalActionError, InputError, load_scenario
from dreadfield.envs import Layout, observe
from dreadfield.evaluation.matches import match

V1 = "dreadfield.envs:Dreadfield-v1"


def last_legal(observations, masks):
    """It depends on all of the observation."""
    turn = (observations.astype(float).sum(1) * 1000).astype(int) % masks.sum(1)
    return (masks.cumsum(1) > turn[:, None]).argmax(1)


@pytest.mark.parametrize("observation", ["lean", "foresight"])
def test_a_policy_is_asked_about_many_games_at_once_and_plays_as_it_would_one_by_one(observation):
    sizes = []

    def batched(observations, masks):
        sizes.append(len(masks))
        return last_legal(observations, masks)

    policy = Policy(batched, observation)
    one, other = (gym.make_vec(V1, 70, scenario="raid", opponent=player) for player in (policy, "random"))
    other.opponent = load_player(Policy(last_legal, observation))
    other.opponent.take_turns = lambda *asked: super(Policy, other.opponent).take_turns(*asked)
    one.reset(seed=1), other.reset(seed=1)
    for _ in range(10):
        actions = one.advice("holder")
        assert np.array_equal(one.step(actions)[0], other.step(actions)[0])
    assert max(sizes) > 35
    battle = one.battle(0)
    seen = observe(battle, battle.to_move, observation)
    assert policy.choose(battle).index == last_legal(*(part[None] for part in seen))[0]


def test_a_policy_of_a_larger_layout_plays_a_smaller_battle():
    small, large = load_scenario("terror-charge"), load_scenario("skirmish")
    layout = Layout.of([small, large], 1, "lean")
    charges = np.array([name.startswith("charge.") for name in layout.action_names()])

    def charger(observations, masks):
        assert (observations.shape[1], masks.shape[1]) == (layout.width, layout.actions)
        return (masks * (1 + charges)).argmax(1)

    policy, battle = Policy(charger, layout=layout), Battle(small, seed=1)
    while not any(action.verb == "charge" for action in battle.legal_actions()):
        battle.apply(policy.choose(battle))
    assert policy.choose(battle).verb == "charge"
    assert match(small, policy, policy, 4, 0).score == 0.5
    with pytest.raises(InputError, match="unit slots"):
        Policy(charger, layout=Layout.of(small, 1)).choose(Battle(large, seed=1))


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda _, masks: masks.argmin(1), "not legal"),
        (lambda _, masks: np.full(len(masks), 9999), "9999"),
        (lambda _, masks: np.full(len(masks), -1), "not legal"),
        (lambda _, masks: masks * 1.0, "whole number"),
    ],
)
def test_a_wrong_answer_is_refused(function, cause):
    with pytest.raises(IllegalActionError, match=cause):
        Policy(function).choose(Battle("terror-charge", seed=1))
    with pytest.raises(IllegalActionError, match=cause):
        gym.make_vec(V1, 20, scenario="terror-charge", opponent=Policy(function)).reset(seed=1)


def test_the_best_mark_is_the_bots_choice():
    battle, tactician = Battle("raid", seed=1), load_player("tactician")
    while battle.turn < 3:
        marks, choice = tactician.marks(battle), tactician.choose(battle)
        assert list(marks) == battle.legal_indices()
        assert marks[choice.index] == max(marks.values())
        battle.apply(choice, log=False)
    with pytest.raises(InputError, match="tactician does"):
        Policy(last_legal).marks(battle)


@pytest.mark.parametrize("blue", ["rusher", lambda battle: battle.legal_indices()[-1]])
def test_playing_out_is_playing_move_by_move(blue):
    battle, players = Battle("terror-charge", seed=3), {"red": load_player("tactician"), "blue": load_player(blue)}
    quick = battle.copy()
    winner = quick.play_out("tactician", blue)
    while not battle.over:
        battle.apply(players[battle.to_move].choose(battle))
    assert (winner, quick.over, quick.scores) == (battle.winner, True, battle.scores)
    assert list(map(repr, quick.units)) == list(map(repr, battle.units))
    assert quick.play_out("random", "random") == winner


def test_the_same_battle_has_the_same_end_and_a_redrawn_one_another():
    def end(battle):
        battle.play_out("random", "random")
        return str(battle.units)

    battle = Battle("raid", seed=1)
    assert end(battle.copy()) == end(battle.copy()) != end(battle.redrawn("red", 1))
