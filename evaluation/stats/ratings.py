"""Bradley-Terry ratings and the Nash mixture, from the scores of a round robin."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space
from scipy.optimize import LinearConstraint, linprog, minimize
from scipy.special import expit

from dreadfield.evaluation.stats.estimates import ALPHA, student, z_for

Numbers = NDArray[np.float64]
ELO = 400 / math.log(10)
_RESAMPLES = 1000
_PRIOR = 0.25
"""So much of a won pair and of a lost one is added to each pairing, so that a clean sweep has a finite rating."""


def pairings(players: int) -> list[tuple[int, int]]:
    return list(itertools.combinations(range(players), 2))


def _fit(players: int, won: Numbers, lost: Numbers) -> Numbers:
    """Maximum likelihood by Newton's method, on the Elo scale with a mean of 0. Each row is a tournament of its own."""
    first, second = np.array(pairings(players)).T
    versus, strengths = np.eye(players)[first] - np.eye(players)[second], np.zeros((len(won), players))
    for _ in range(100):
        chance, links = expit(strengths @ versus.T), np.zeros((len(won), players, players))
        links[:, first, second] = links[:, second, first] = (won + lost) * chance * (1 - chance)
        curvature = np.eye(players) * links.sum(axis=2, keepdims=True) - links + 1  # The 1 pins the mean.
        step = np.linalg.solve(curvature, ((won - (won + lost) * chance) @ versus)[..., None])[..., 0]
        strengths += step / np.maximum(1.0, np.abs(step).max(axis=1, keepdims=True))
        if np.abs(step).max() < 1e-8:
            break
    return ELO * strengths


def rate(players: int, scores: Numbers, seed: int, resamples: int = _RESAMPLES) -> tuple[Numbers, Numbers, Numbers]:
    """Ratings, and the low and high ends of their 95% intervals. `scores` has a row for each of `pairings`.

    A column is a seed, which all pairings share, so the (Bayesian) bootstrap reweights whole columns.
    """
    rng, draws = np.random.default_rng([seed, 1]), []
    for _ in range(resamples):
        weights, priors = rng.exponential(size=scores.shape[1:]), rng.gamma(_PRIOR, size=(2, len(scores)))
        won = scores @ weights
        draws.append(np.array([won, np.maximum(0, weights.sum() - won)]) + priors + 1e-3)
    fits = _fit(players, *np.stack(draws, axis=1))
    ratings = _fit(players, scores.sum(axis=1)[None] + _PRIOR, (1 - scores).sum(axis=1)[None] + _PRIOR)[0]
    low, high = np.quantile(fits, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    seeds = scores.shape[1]  # A bootstrap of few seeds is too sure of itself, by about this factor.
    stretch = student(z_for(), seeds) / z_for() * math.sqrt(1 + 1 / seeds)
    return ratings, ratings - stretch * np.maximum(0, ratings - low), ratings + stretch * np.maximum(0, high - ratings)


def nash(matrix: Numbers) -> Numbers:
    """Of the mixtures against which no row scores above a half, the one of most entropy, so that equals share alike.

    `matrix` holds each row's scores.
    """
    edges, players = (matrix - matrix.T) / 2, len(matrix)
    # Each player is either in some such mixture or loses to one, never both, and one mixture shows it of all (Tucker).
    limits = np.vstack([edges, edges - np.eye(players)]), np.repeat([0.0, -1.0], players)
    weights = np.asarray(linprog(np.ones(players), *limits).x)
    kept = weights > 0.5
    mixture: Numbers = np.where(kept, weights, 0) / weights[kept].sum()
    ways = null_space(np.vstack([edges[kept][:, kept], np.ones(kept.sum())]), rcond=1e-9)
    if ways.size:
        mixture[kept] = _most_even(mixture[kept], ways, edges[~kept][:, kept])
    return mixture


def _most_even(start: Numbers, ways: Numbers, rivals: Numbers) -> Numbers:
    """The mixture of most entropy that `start` reaches along the columns of `ways`, with no rival ahead of it."""

    def loss(step: Numbers) -> tuple[float, Numbers]:
        mixture = np.maximum(start + ways @ step, 1e-15)
        return float(mixture @ np.log(mixture)), np.log(mixture) @ ways

    rows = np.vstack([rivals, -np.eye(len(start))])
    limits = LinearConstraint(rows @ ways, ub=-rows @ start)
    options = {"ftol": 1e-14, "maxiter": 1000}
    step = minimize(loss, np.zeros(ways.shape[1]), jac=True, method="SLSQP", constraints=limits, options=options).x  # type: ignore[call-overload]
    mixture: Numbers = np.maximum(0, start + ways @ step)
    return mixture / float(mixture.sum())
