"""A measured quantity with its standard error."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05


def z_for(claims: int = 1) -> float:
    """The standard errors either side for which so many intervals all hold at once, 95 times in 100 (Bonferroni)."""
    return NormalDist().inv_cdf(1 - ALPHA / 2 / max(1, claims))


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float
    games: int

    @classmethod
    def of(cls, values: NDArray[Any], games: int, reach: float = 0.5) -> "Estimate":
        """The mean of independent values. Two more, `reach` either side, keep some doubt when all agree."""
        return cls.ratio(values, np.ones(len(values)), games, reach)

    @classmethod
    def ratio(cls, sums: NDArray[Any], counts: NDArray[Any], games: int, reach: float = 0.5) -> "Estimate":
        """The mean of cases that come in independent clusters, from each cluster's sum and count."""
        cases, clusters = float(counts.sum()), int(np.count_nonzero(counts))
        if not cases:
            return cls(0.0, reach, 0)
        mean = float(sums.sum(dtype=np.float64)) / cases
        squares = float(np.square(sums - mean * counts, dtype=np.float64).sum()) + 2 * reach**2
        return cls(mean, float(squares * clusters / max(1, clusters - 1)) ** 0.5 / cases, games)

    def __neg__(self) -> "Estimate":
        return Estimate(-self.value, self.error, self.games)

    def interval(self, z: float = z_for()) -> tuple[float, float]:
        return self.value - z * self.error, self.value + z * self.error
