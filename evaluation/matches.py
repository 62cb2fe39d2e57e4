"""A match: paired games, and the score with its interval."""

import itertools
import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents import Player
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.scenario.loading import Worlds
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.running.arena import FREE, battle_seeds, play_pairs, scores_of
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games, Tally, pair_means
from dreadfield.evaluation.running.workers import Later, Workers
from dreadfield.evaluation.stats.estimates import z_for

EVEN_WITHIN = 0.02
"""Players are even if the interval lies this near a half."""
LOPSIDED_BEYOND = 0.05
"""A seat is favoured if the whole interval of its score lies so far above a half."""
_FIRST_LOOK = 16
_WORLDS_AHEAD = 32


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


@dataclass(frozen=True)
class MatchScore(Score):
    """With the score of the red seat, whoever sat in it. Swapping seats hides a lopsided one from `score`."""

    red_score: float
    red_low: float
    red_high: float

    @classmethod
    def of_games(cls, scores: NDArray[np.float64], looks: int = 1) -> "MatchScore":
        """From the first player's score in each game, as red and as blue by turns."""
        own, red = Score.of(pair_means(scores), looks), Score.of(red_pair_means(scores), looks)
        return cls(own.games, own.score, own.low, own.high, red.score, red.low, red.high)


def red_pair_means(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return (scores[::2] + 1 - scores[1::2]) / 2


def seat_warning(red_score: float, red_low: float, red_high: float) -> str | None:
    """A sentence, if one seat is clearly favoured."""
    if red_low > 0.5 + LOPSIDED_BEYOND:
        side, score, low, high = "red", red_score, red_low, red_high
    elif red_high < 0.5 - LOPSIDED_BEYOND:
        side, score, low, high = "blue", 1 - red_score, 1 - red_high, 1 - red_low
    else:
        return None
    return (
        f"The seats are lopsided: {side} scores {score:.0%} ({low:.0%} to {high:.0%}), whoever plays it."
        " That pulls the players' scores towards a half."
    )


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
) -> MatchScore:
    """On the calling thread, with players that are already loaded."""
    batches = play_pairs(scenario, first, second, seeds_for(games, seed).tolist(), doctrines)
    return MatchScore.of_games(np.concatenate([scores_of(batch) for batch in batches]))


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
) -> MatchScore:
    """The games of `match`, shared among workers. With `until_clear` it stops at the first look with a verdict."""
    return play_match(workers, Games(scenario, first, second, seeds_for(games, seed)), until_clear)[0]


def match_by_world(workers: Workers, job: Games, count: int) -> tuple[MatchScore, list[MatchScore]]:
    """The job's pairs, shared equally among the test: worlds 0 to `count` - 1. Gives the whole score, and each world's.

    The whole score's interval is over the worlds, so it allows for the luck of which worlds they are.
    """
    if not isinstance(job.scenario, Worlds):
        raise InputError(f"{job.scenario.name!r} is one scenario, so it has no score by world; play worlds")
    if len(job.seeds) % count:
        games = 2 * count * math.ceil(len(job.seeds) / count)
        raise InputError(f"{count} worlds cannot share {2 * len(job.seeds)} games in pairs; play {games}")
    started, tallies = deque[Later[Tally]](), list[Tally]()
    for number, seeds in enumerate(job.seeds.reshape(count, -1)):
        started.append(workers.start(replace(job, scenario=job.scenario.for_seed(number), seeds=seeds)))
        if len(started) > _WORLDS_AHEAD:
            tallies.append(started.popleft()())
    scores = np.array([tally["score"] for tally in (*tallies, *(later() for later in started))])
    by_seat = scores.reshape(count, -1, 2).mean(axis=1)
    whole = MatchScore.of_games(scores[0] if count == 1 else by_seat.ravel())
    return replace(whole, games=scores.size), [MatchScore.of_games(each) for each in scores]


def play_match(workers: Workers, job: Games, until_clear: bool) -> tuple[MatchScore, Tally]:
    """Also gives the tally of the first look, which holds the games that the job records."""
    looks = looks_for(len(job.seeds)) if until_clear else [len(job.seeds)]
    tallies: list[Tally] = []
    for start, look in itertools.pairwise([0, *looks]):
        tallies.append(
            workers.start(replace(job, seeds=job.seeds[start:look], recorded=0 if start else job.recorded))()
        )
        score = MatchScore.of_games(np.concatenate([tally["score"] for tally in tallies]), len(looks))
        if score.verdict != "unclear":
            break
    return score, tallies[0]
