"""A logistic regression of red's score on its lead in each item, and the worths that follow from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from dreadfield.evaluation.stats.estimates import EDGE, Estimate, quotient
from dreadfield.evaluation.stats.ratings import Numbers

NEAR_ENOUGH = 0.1
"""A price within this share of an item's worth is fair."""
_VAGUE = 3
"""An item with so many times the middling error, such as one that every army must take, is no yardstick."""
_RIDGE = 0.01
_LEAST_NOISE = 0.05
_TRUST = 0.05
"""The weight of the belief that listed prices are right. It decides only what the games cannot, being so slight."""


@dataclass(frozen=True)
class Appraisal:
    """Worth is relative, so most questions name a `yardstick`: the items whose listed prices are taken as right."""

    slopes: Numbers
    """What a whole budget of each item would add to the log-odds of winning."""
    covariance: Numbers
    paid: Numbers
    """What each costs, in the measure in which it is counted: 1 for a unit, and 0 for an option that is free."""
    spent: Numbers
    """The mean amount of each in an army."""
    usual: Numbers
    """The same, in the armies that have any."""
    games: int

    def typical(self, candidates: Sequence[int], alike: float = NEAR_ENOUGH) -> tuple[int, ...]:
        """A yardstick: the middling buy, and those not clearly unlike it. A mean would follow one wild price."""
        fielded, rows = [item for item in candidates if self.usual[item]], np.eye(len(self.slopes))
        if not fielded:
            return ()
        errors = [self._contrast(rows[item] - self._blend(fielded)).error for item in fielded]
        known = [item for item, error in zip(fielded, errors, strict=True) if error <= _VAGUE * np.median(errors)]
        ranked = sorted(known, key=lambda item: self.slopes[item])
        middle = ranked[(len(ranked) - 1) // 2]
        gaps = {item: self._contrast(rows[item] - rows[middle]) for item in sorted(ranked)}
        near = alike * abs(self.slopes[middle])
        return tuple(item for item, gap in gaps.items() if abs(gap.value) <= max(near, 2 * gap.error))

    def edge(self, item: int, yardstick: Sequence[int]) -> Estimate:
        """The score that an army gains by its usual amount of the item, in place of the yardstick at the same cost."""
        rest = self._blend([other for other in yardstick if other != item])
        if not (self.usual[item] and rest.any()):
            return Estimate(0.0, 0.5, 0)
        lead = self._contrast(np.eye(len(rest))[item] - self.paid[item] * rest)
        # The curve is steepest at an even chance, so this error is never too small.
        value, error = float(expit(lead.value * self.usual[item])) - 0.5, lead.error * float(self.usual[item]) / 4
        return Estimate(value, error, self.games, bounds=EDGE)

    def tolerance(self, item: int, yardstick: Sequence[int]) -> float:
        """The edge that it would have if its price were only just fair."""
        rate = self._contrast(self._blend(yardstick)).value
        return max(0.0, NEAR_ENOUGH * rate * float(self.paid[item] * self.usual[item]) / 4)

    def worth(self, item: int, yardstick: Sequence[int]) -> tuple[float, float, float] | None:
        """In the measure of `paid`, with its 95% interval. None if the games do not show what a point buys.

        All worths are against the same yardstick, so they hold together.
        """
        own, rest = np.eye(len(self.slopes))[item], self._blend(yardstick)
        rate = self._contrast(rest)
        if not self.usual[item] or rate.value <= 0:
            return None
        return quotient(self._contrast(own), rate, float(own @ self.covariance @ rest))

    def _blend(self, items: Sequence[int]) -> Numbers:
        weights = np.zeros(len(self.slopes))
        weights[list(items)] = self.spent[list(items)]
        return weights / (float(weights @ self.paid) or 1.0)

    def _contrast(self, weights: Numbers) -> Estimate:
        error = math.sqrt(max(0.0, float(weights @ self.covariance @ weights)))
        return Estimate(float(weights @ self.slopes), error, self.games)


def appraise(
    amounts: Numbers, red_scores: Numbers, paid: Numbers, weights: Numbers | None = None, belief: Numbers | None = None
) -> Appraisal:
    """`amounts` is by game, side and item, as shares of the budget. One more term takes up any bias of the table.

    Given `weights` for the games, scores may be graded from 0 to 1, and their noise is measured. `belief` is a
    precision for the slopes, of what is known besides.
    """
    leads, items = np.column_stack([amounts[:, 0] - amounts[:, 1], np.ones(len(amounts))]), len(paid)
    spent = amounts.mean(axis=(0, 1))
    mispricing = np.eye(items) - np.outer(paid, spent) / (float(paid @ spent) or 1.0)
    known = _TRUST * mispricing.T @ mispricing + (0 if belief is None else belief)
    prior, slopes = _RIDGE * np.eye(items + 1) + np.pad(known, (0, 1)), np.zeros(items + 1)
    for _ in range(50):
        chance, trust = expit(leads @ slopes), np.ones(len(leads))
        misses, variances = red_scores - chance, chance * (1 - chance)
        if weights is not None:
            trust = weights / max(_LEAST_NOISE, float(weights @ misses**2 / (weights @ variances)))
        inverse = np.linalg.inv(leads.T * (trust * variances) @ leads + prior)
        step = inverse @ (leads.T @ (trust * misses) - prior @ slopes)
        slopes += step / max(1.0, np.abs(step).max() / 4)
        if np.abs(step).max() < 1e-5:
            break
    usual = amounts.sum(axis=(0, 1)) / np.maximum(1, np.count_nonzero(amounts, axis=(0, 1)))
    return Appraisal(slopes[:-1], inverse[:-1, :-1], paid, spent, usual, len(amounts))
