"""The prices at which every item would cost what it is worth, all at once."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dreadfield.engine import InputError
from dreadfield.engine.jit.compiler import Ints
from dreadfield.evaluation.pricing.appraisal import NEAR_ENOUGH, Appraisal
from dreadfield.evaluation.pricing.market import Market, rounded
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.workers import Workers

_ROUGH_ROUNDS = 3
_CHEAPEST = 0.2
"""The share of its listed price below which no unit is tried: a free one would fill every army."""


@dataclass(frozen=True)
class FairPrice:
    points: float
    low: float
    high: float


def fair_prices(market: Market, appraisal: Appraisal, yardstick: Sequence[int]) -> dict[str, FairPrice]:
    """By name, for the items that the games could price. The `yardstick` as a whole keeps its cost."""
    prices = {}
    for place, item in enumerate(market.items):
        if worth := appraisal.worth(place, yardstick):
            points, low, high = map(item.price_for, worth)
            prices[item.name] = FairPrice(rounded(points), min(low, rounded(points)), max(high, rounded(points)))
    return prices


def settled(
    market: Market,
    workers: Workers,
    player: Contender,
    seeds: Ints,
    guess: dict[str, FairPrice],
    yardstick: Sequence[int],
) -> dict[str, FairPrice]:
    """A regression is a guess from afar, so its prices are played and measured again.

    Rough rounds go on until they rest, and then a last one has half of the seeds.
    """

    def tried(prices: dict[str, FairPrice], share: Ints) -> dict[str, FairPrice]:
        trial = {
            item.name: max(prices[item.name].points, 0 if item.option else _CHEAPEST * item.points)
            for item in market.items
            if item.name in prices
        }
        with contextlib.suppress(InputError):  # No army fits the budget at those prices.
            return fair_prices(market, market.appraisal(workers, player, share, trial)(), yardstick) or prices
        return prices

    rough, last = np.array_split(seeds, 2)
    for share in (
        np.array_split(rough, _ROUGH_ROUNDS) if _far_from({i.name: i.points for i in market.items}, guess) else ()
    ):
        before, guess = {name: price.points for name, price in guess.items()}, tried(guess, share)
        if not _far_from(before, guess):
            break
    return tried(guess, last)


def _far_from(tried: dict[str, float], found: dict[str, FairPrice]) -> bool:
    """Some price that was played is clearly not the one that the games then gave."""
    slack = 1 + NEAR_ENOUGH
    return any(
        not price.low / slack <= tried.get(name, price.points) <= price.high * slack for name, price in found.items()
    )
