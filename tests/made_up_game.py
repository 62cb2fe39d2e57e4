"""A stand-in for battles, in which every item's worth is known and a game costs a microsecond.

Its noise, and what a point buys, are about those of real battles between tacticians.
"""

import numpy as np

from dreadfield.evaluation.balance.pipeline import price_rows, shares_of
from dreadfield.evaluation.balance.price_list import Item
from dreadfield.evaluation.balance.rounds import levelled, proposed, settle
from dreadfield.evaluation.balance.trials import Sample

WORTHS = np.array([10, 7, 19, 26, 12, 15, 57, 88, 9, 12, 8, 21, 5, 15, 90, 30], float)
UNITS, GAIN = 6, 2.6


class MadeUpGame:
    """Each army has as many items as any other, and buys six units of about equal cost."""

    def __init__(self, listed, seed, worths=WORTHS, armies=2, edges=None, counter=None, seat=0.0):
        """`edges` is by army and army, and `counter` an item that beats another. Both add to red's margin."""
        self.armies, self.each = [f"army-{number}" for number in range(armies)], len(worths) // armies
        self.items = [Item(f"item-{n}", self.armies[n // self.each], "unit", p, p) for n, p in enumerate(listed)]
        self.worths, self.rng, self.games = worths, np.random.default_rng(seed), 0
        self.edges, self.counter, self.seat = np.zeros((armies, armies)) if edges is None else edges, counter, seat

    def fits(self, prices):
        return True

    def play(self, prices, games, seating, worths=None):
        """Lists are never built, so `worths` is not used."""
        rng, count, scales = self.rng, len(self.armies), np.array([item.scale for item in self.items])
        red = rng.integers(count, size=games)
        armies = np.stack([red, (red + rng.integers(1, count, size=games)) % count], axis=1)
        picks = armies[:, :, None] * self.each + rng.integers(self.each, size=(games, 2, UNITS))
        costs = rng.uniform(0.6, 1.4, picks.shape)
        costs *= rng.uniform(0.92, 1, (games, 2, 1)) / costs.sum(axis=2, keepdims=True)
        slots = picks + len(prices) * np.arange(2 * games).reshape(games, 2, 1)
        spent = np.bincount(slots.ravel(), costs.ravel(), 2 * games * len(prices)).reshape(games, 2, -1)
        strengths = np.log(spent / prices @ self.worths + 1e-9)
        margins = GAIN * (strengths[:, 0] - strengths[:, 1]) + self.edges[*armies.T] + self.seat
        if self.counter:
            winner, loser = (spent[:, :, item] for item in self.counter)
            margins += 20 * (winner[:, 0] * loser[:, 1] - winner[:, 1] * loser[:, 0])
        margins += rng.normal(size=games)
        self.games += games
        sample = Sample(spent / prices * scales, armies, 1.0 * (margins > 0), margins)
        return lambda: sample

    def balanced(self, games=60_000, anchor=None):
        """The settlement, the new prices and their rows, as the command would reach them."""
        rounds, table = shares_of(games, len(self.armies))
        settlement = settle(self, rounds, anchor, int(self.rng.integers(1 << 30)), lambda stage: None)
        prices = levelled(self, settlement.worths, proposed(settlement.worths), table)
        return settlement, prices, [row for _, row in price_rows(settlement.worths, prices)]

    def scores(self, prices, games=20_000):
        return self.play(prices, games, 0)().matchups()
