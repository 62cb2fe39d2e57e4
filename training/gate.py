"""Whether further training has made an agent better: both play the same battles against the same opponent."""

from dataclasses import dataclass

import numpy as np

from dreadfield.agents import Player
from dreadfield.agents.neural.teaching import close_books
from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import Doubles, Ints
from dreadfield.engine.jit.records import new_array
from dreadfield.engine.scenario.loading import HELD_OUT
from dreadfield.envs.games import Game, find_waiting, start_games

_PAIRS_AT_ONCE = 8
"""In `worlds` they share a world, so they count as one trial."""
_FIRST_LOOK = 32
_SURE_EARLY, _SURE_AT_LAST = 3.0, 1.645
"""In standard errors. An agent that is no better passes about one time in twenty."""


@dataclass(frozen=True)
class Verdict:
    games: int
    """That each of the two played."""
    before: float
    after: float
    """Their scores."""
    better: bool


def judge(
    scenario: Scenario, old: Player, new: Player, opponent: Player, games: int, margin: float, seed: int
) -> Verdict:
    """The new one must score no less, and earn surely more of the reward, which with its `margin` is less noisy.

    The battles are among those of training, so that matches stay unseen. It stops early once the answer is plain.
    """
    trials, look = max(2, -(-games // (2 * _PAIRS_AT_ONCE))), _FIRST_LOOK
    seeds = np.random.default_rng([seed, 3]).integers(HELD_OUT.stop, size=(trials, _PAIRS_AT_ONCE)) + HELD_OUT.stop
    results = []
    for played, own in enumerate(seeds, 1):
        world = scenario.for_seed(int(own[0]))
        results.append([_play(world, player, opponent, own, margin) for player in (old, new)])
        if played in (look, trials):
            scores, rewards = np.transpose(results)
            gains, look = rewards[1] - rewards[0], 2 * look
            error = gains.std(ddof=1) / played**0.5
            if abs(gains.mean()) >= _SURE_EARLY * error:
                break
    before, after = map(float, scores.mean(axis=1))
    better = bool(gains.mean() > _SURE_AT_LAST * error and after >= before)
    return Verdict(2 * _PAIRS_AT_ONCE * len(results), before, after, better)


def _play(scenario: Scenario, player: Player, opponent: Player, seeds: Ints, margin: float) -> Doubles:
    """Its mean score and mean reward, with each seed played from both seats."""
    count = 2 * len(seeds)
    games, leads, scores = new_array(Game, count), np.zeros(count), np.empty(count)
    start_games(games, scenario.plan, np.repeat(seeds, 2), np.arange(count) % 2)
    while True:
        opponent.take_turns(scenario, games, True)
        if not find_waiting(games, False, np.empty(count, np.int64)):
            break
        player.take_turns(scenario, games, False)
    close_books(games, margin, leads, scores)
    return np.array([scores.mean(), (2 * scores - 1 + leads).mean()])
