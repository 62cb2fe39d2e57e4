"""A match: paired games, and the score with its interval."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents import Player
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.running.arena import FREE, battle_seeds, play_pairs, scores_of
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games, pair_means
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.stats.estimates import z_for

EVEN_WITHIN = 0.02
"""Players are even if the interval lies this near a half."""
_FIRST_LOOK = 16


@dataclass(frozen=True)
class Score:
    games: int
    score: float
    low: float
    high: float

    @classmethod
    def of(cls, pairs: NDArray[np.float64], looks: int = 1) -> "Score":
        """A 95% interval over pairs' means. A won and a lost pair are added, so a clean sweep keeps some doubt.

        With several `looks` it is wide enough to hold at all of them, so that one may stop at any.
        """
        padded = np.append(pairs, [0.0, 1.0])
        mean, spread = float(pairs.mean()), z_for(looks) * float(padded.std(ddof=1)) / len(padded) ** 0.5
        return cls(
            2 * len(pairs),
            mean,
            max(0.0, min(mean, float(padded.mean()) - spread)),
            min(1.0, max(mean, float(padded.mean()) + spread)),
        )

    @property
    def verdict(self) -> str:
        """On the first player: "stronger", "weaker", "even" or "unclear"."""
        if self.low > 0.5 or self.high < 0.5:
            return "stronger" if self.low > 0.5 else "weaker"
        return "even" if self.low >= 0.5 - EVEN_WITHIN and self.high <= 0.5 + EVEN_WITHIN else "unclear"


def seeds_for(games: int, seed: int) -> Ints:
    """A seed for each pair."""
    if games < 2 or games % 2:
        raise InputError(f"games are played in pairs, so give an even number from 2 up, not {games}")
    return np.array(battle_seeds(seed, games // 2))


def match(
    scenario: Scenario,
    first: Player,
    second: Player,
    games: int,
    seed: int,
    doctrines: tuple[Doctrine, Doctrine] = (FREE, FREE),
) -> Score:
    """On the calling thread, with players that are already loaded."""
    batches = play_pairs(scenario, first, second, seeds_for(games, seed).tolist(), doctrines)
    return Score.of(pair_means(np.concatenate([scores_of(batch) for batch in batches])))


def looks_for(pairs: int) -> list[int]:
    """After how many pairs the sequential test looks: half as many again each time, and at the end."""
    looks = [min(pairs, _FIRST_LOOK)]
    while looks[-1] < pairs:
        looks.append(min(pairs, math.ceil(1.5 * looks[-1])))
    return looks


def shared_match(
    workers: Workers,
    scenario: Scenario,
    first: Contender,
    second: Contender,
    games: int,
    seed: int,
    until_clear: bool = False,
) -> Score:
    """The games of `match`, shared among workers. With `until_clear` it stops at the first look with a verdict."""
    seeds, pairs = seeds_for(games, seed), np.empty(0)
    looks = looks_for(len(seeds)) if until_clear else [len(seeds)]
    for look in looks:
        played = workers.start(Games(scenario, first, second, seeds[len(pairs) : look]))()
        pairs = np.append(pairs, pair_means(played["score"]))
        if (score := Score.of(pairs, len(looks))).verdict != "unclear":
            break
    return score
