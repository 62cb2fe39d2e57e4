"""Bradley-Terry ratings and the Nash mixture, from the scores of a round robin."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.special import expit

from dreadfield.evaluation.stats.estimates import ALPHA

Numbers = NDArray[np.float64]
ELO = 400 / math.log(10)
_RESAMPLES = 1000
_PRIOR = 0.25
"""So much of a won pair and of a lost one is added to each pairing, so that a clean sweep has a finite rating."""


def pairings(players: int) -> list[tuple[int, int]]:
    return list(itertools.combinations(range(players), 2))


def _fit(players: int, won: Numbers, lost: Numbers) -> Numbers:
    """Maximum likelihood by Newton's method, on the Elo scale with a mean of 0."""
    first, second = np.array(pairings(players)).T
    versus, strengths = np.eye(players)[first] - np.eye(players)[second], np.zeros(players)
    for _ in range(100):
        chance = expit(versus @ strengths)
        curvature = versus.T * ((won + lost) * chance * (1 - chance)) @ versus + 1  # The 1 pins the mean.
        step = np.linalg.solve(curvature, versus.T @ (won - (won + lost) * chance))
        strengths += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-8:
            break
    return ELO * strengths


def rate(players: int, scores: Numbers, seed: int, resamples: int = _RESAMPLES) -> tuple[Numbers, Numbers, Numbers]:
    """Ratings, and the low and high ends of their 95% intervals. `scores` has a row for each of `pairings`.

    A column is a seed, which all pairings share, so the (Bayesian) bootstrap reweights whole columns.
    """
    rng, fits = np.random.default_rng([seed, 1]), []
    for _ in range(resamples):
        weights, priors = rng.exponential(size=scores.shape[1:]), rng.gamma(_PRIOR, size=(2, len(scores)))
        won = scores @ weights
        lost = np.maximum(0, weights.sum() - won)
        fits.append(_fit(players, won + priors[0] + 1e-3, lost + priors[1] + 1e-3))
    ratings = _fit(players, scores.sum(axis=1) + _PRIOR, (1 - scores).sum(axis=1) + _PRIOR)
    low, high = np.quantile(fits, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    return ratings, np.minimum(low, ratings), np.maximum(high, ratings)


def nash(matrix: Numbers) -> Numbers:
    """A mixture of the rows against which no column scores above a half. `matrix` holds each row's scores."""
    players = len(matrix)
    solved = linprog(
        np.zeros(players), A_ub=matrix - 0.5, b_ub=np.zeros(players), A_eq=np.ones((1, players)), b_eq=np.ones(1)
    )
    mixture: Numbers = np.maximum(0, np.asarray(solved.x))
    return mixture / float(mixture.sum())
