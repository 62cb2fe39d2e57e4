"""One round of games, which the claims that are measured together share."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.pricing.appraisal import Appraisal
from dreadfield.evaluation.pricing.market import market_of
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.forks import Forks
from dreadfield.evaluation.running.jobs import Games, Tally, pair_means
from dreadfield.evaluation.running.workers import Later, Workers
from dreadfield.evaluation.stats.estimates import DIFFERENCE, SCORE, Estimate

MARKET_GAMES = 6
"""For each of a bench's `games`: a regression needs more than a plain match does."""


@dataclass(frozen=True)
class Shift:
    """What a doctrine does to the score of a side that is bound by it."""

    overall: Estimate
    where_bound: Estimate
    """Only in the games in which it changes that side's play."""
    rate: float
    """The share of games in which it does."""


@dataclass(frozen=True)
class Bench:
    """Benches with the same `seed` and `round` play the same seeds; any others are independent."""

    workers: Workers
    scenario: Scenario
    player: Contender
    seed: int
    round: int
    games: int
    """About how many go to one claim."""
    pool: int = 0
    """How many free games to look through for a doctrine's cases, if more than `games`."""
    doctrines: tuple[tuple[Doctrine, float], ...] = ()
    """Those to be measured, each with its share of `games`."""

    def seeds(self, count: int, lane: int = 0) -> Ints:
        return np.random.default_rng([self.seed, 2, self.round, lane]).integers(1 << 62, size=max(2, count))

    def duel(self, first: Contender, second: Contender) -> Later[Estimate]:
        """By how much `first` scores above a half."""
        played = self.workers.start(Games(self.scenario, first, second, self.seeds(self.games // 2)))
        return lambda: Estimate.of(pair_means(played()["score"]) - 0.5, self.games)

    @cached_property
    def free_games(self) -> Later[Tally]:
        seeds = self.seeds(max(self.pool, self.games))
        quotas = tuple((doctrine, share * self.games / len(seeds)) for doctrine, share in self.doctrines)
        return cache(self.workers.start(Forks(self.scenario, self.player, self.player, seeds, quotas=quotas)))

    def shift(self, doctrine: Doctrine) -> Later[Shift]:
        column, played = [each for each, _ in self.doctrines].index(doctrine), self.free_games

        def read() -> Shift:
            gain, bound = played()["gain"][:, column], played()["bound"][:, column]
            tried = ~np.isnan(gain)
            case = Estimate.ratio(gain[tried], bound[tried], int(bound[tried].sum()), DIFFERENCE)
            rate = Estimate.of(bound / 2, len(bound), SCORE)
            error = float(np.hypot(rate.value * case.error, rate.error * case.value))
            overall = Estimate(rate.value * case.value, error or rate.error, case.games, case.freedom, DIFFERENCE)
            return Shift(overall, case, rate.value)

        return read

    @cached_property
    def appraisal(self) -> Later[Appraisal]:
        return market_of(self.scenario).appraisal(self.workers, self.player, self.seeds(MARKET_GAMES * self.games, 2))
