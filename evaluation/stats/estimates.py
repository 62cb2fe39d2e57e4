"""A measured quantity with its standard error."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

ALPHA = 0.05
Bounds = tuple[float, float] | None
"""The least and the most that one case can be. None for a count, which has no most."""
SCORE, EDGE, DIFFERENCE = (0.0, 1.0), (-0.5, 0.5), (-1.0, 1.0)
"""The bounds of a score, of its lead over a half, and of one score less another."""
_UNSEEN = 3
"""The rule of three: what never happened in n trials may yet happen three times in n."""


def z_for(claims: int = 1) -> float:
    """The standard errors either side for which so many intervals all hold at once, 95 times in 100 (Bonferroni)."""
    return NormalDist().inv_cdf(1 - ALPHA / 2 / max(1, claims))


def student(z: float, freedom: float) -> float:
    """What `z` becomes when the error is itself measured, with so many degrees of freedom."""
    return z if math.isinf(freedom) else float(stdtrit(max(1.0, freedom), float(ndtr(z))))


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float
    games: int
    freedom: float = math.inf
    """The degrees of freedom behind `error`."""
    bounds: Bounds = None

    @classmethod
    def of(cls, values: NDArray[Any], games: int, bounds: Bounds = EDGE) -> "Estimate":
        """The mean of independent values."""
        return cls.ratio(values, np.ones(len(values)), games, bounds)

    @classmethod
    def ratio(cls, sums: NDArray[Any], counts: NDArray[Any], games: int, bounds: Bounds = EDGE) -> "Estimate":
        """The mean of cases that come in independent clusters, from each cluster's sum and count.

        The error allows for a few more clusters as far out as any could be, so some doubt is kept when all agree.
        """
        cases, clusters = float(counts.sum()), int(np.count_nonzero(counts))
        if not cases:
            least, most = bounds or DIFFERENCE
            return cls((least + most) / 2, (most - least) / 2, 0, bounds=bounds)
        mean = float(sums.sum(dtype=np.float64)) / cases
        strays = sums.astype(np.float64) - mean * counts
        reach = max(mean - bounds[0], bounds[1] - mean) * cases / clusters if bounds else max(1.0, *np.abs(strays))
        squares = float(strays @ strays) * clusters / max(1, clusters - 1) + _UNSEEN * reach**2
        return cls(mean, math.sqrt(squares) / cases, games, clusters - 1, bounds)

    def __neg__(self) -> "Estimate":
        return replace(self, value=-self.value, bounds=self.bounds and (-self.bounds[1], -self.bounds[0]))

    def pooled(self, other: "Estimate") -> "Estimate":
        """With an independent estimate of the same thing."""
        weight = other.error**2 / (self.error**2 + other.error**2)
        value = weight * self.value + (1 - weight) * other.value
        games, freedom = self.games + other.games, self.freedom + other.freedom
        return Estimate(value, self.error * math.sqrt(weight), games, freedom, self.bounds)

    def interval(self, z: float = z_for()) -> tuple[float, float]:
        spread, (least, most) = student(z, self.freedom) * self.error, self.bounds or (-math.inf, math.inf)
        return min(self.value, max(least, self.value - spread)), max(self.value, min(most, self.value + spread))

    def described(self, least: float = -math.inf) -> dict[str, float]:
        """As results store it, with its 95% interval."""
        low, high = self.interval()
        return {"mean": self.value, "low": max(least, low), "high": high}


def quotient(top: Estimate, bottom: Estimate, covariance: float = 0.0) -> tuple[float, float, float] | None:
    """One over the other, with the ends of its 95% interval (Fieller's). None if `bottom` might be nothing."""
    z2 = student(z_for(), min(top.freedom, bottom.freedom)) ** 2
    a, b = bottom.value**2 - z2 * bottom.error**2, top.value * bottom.value - z2 * covariance
    if a <= 0:
        return None
    root = math.sqrt(max(0.0, b**2 - a * (top.value**2 - z2 * top.error**2)))
    return top.value / bottom.value, (b - root) / a, (b + root) / a
