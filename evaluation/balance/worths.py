"""What the games so far say that each item is worth, in points, and which listed prices they show to be wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from dreadfield.evaluation.balance.price_list import Item
from dreadfield.evaluation.balance.trials import Sample
from dreadfield.evaluation.pricing.appraisal import Appraisal, appraise
from dreadfield.evaluation.stats.estimates import z_for
from dreadfield.evaluation.stats.ratings import Numbers

Flags = NDArray[np.bool_]
DOUBT = 0.5
"""The share by which a listed price may well be wrong, before any game is played."""
_FOLLOWS, _TWINS = 0.02, 0.002
"""The same, between a fixed item and its faction, and between twins."""
_USUAL_SLOPE = 6.0
"""About what a whole budget adds to the log-odds. It turns those shares into slopes."""
_MISFIT = 0.0125
"""Worths do not quite add up, so no price is known better than to this share, however many games are played."""
_ALIKE = 0.02
_SOFTNESS = 0.55
"""Of the margins' spread. So graded, a margin tells nearly all that it could, and a massacre counts as one game."""
_CHEAPEST = 0.1
"""The share of its listed price below which no model goes: a free one would fill every army."""
_DEAREST = 5000


@dataclass(frozen=True)
class Anchor:
    """The one price that is given."""

    item: int
    points: float


@dataclass(frozen=True)
class Worths:
    """Arrays are by item."""

    items: Sequence[Item]
    appraisal: Appraisal
    anchor: Anchor
    points: Numbers
    """The price at which it would be as good a buy as any other. It may be less than any that can be charged."""
    errors: Numbers
    unknown: Flags
    """Every army has the same number of it, or none, so no game compares it with anything."""
    measured: bool
    """Whether the games show that an army gains by having more."""
    residuals: Numbers
    """By game, how much better red did than the worths foretold."""
    steepness: float
    """How much faster wins rise than graded margins do."""

    @cached_property
    def listed(self) -> Numbers:
        return np.array([item.listed for item in self.items])

    @cached_property
    def floors(self) -> Numbers:
        """An option may be free, and only one that is listed as a saving may be one."""
        ratio = min(1.0, self.anchor.points / (self.listed[self.anchor.item] or 1.0))
        models = np.array([item.kind != "option" for item in self.items])
        return np.where(models, np.maximum(0.25, _CHEAPEST * ratio * self.listed), np.minimum(0, 2 * self.listed))

    @cached_property
    def fair(self) -> Numbers:
        return np.clip(self.points, self.floors, _DEAREST)

    @cached_property
    def sizes(self) -> Numbers:
        """What a share of a price is a share of."""
        return np.array(
            [max(item.scale * _CHEAPEST, abs(self.fair[n]) + item.extra) for n, item in enumerate(self.items)]
        )

    @cached_property
    def spreads(self) -> Numbers:
        """Half of each interval.

        If all prices are right, the intervals hold them all 19 times in 20. They narrow as more are found wrong, while
        19 in 20 still hold their worths (Benjamini and Yekutieli).
        """
        errors = np.hypot(self.errors, _MISFIT * self.sizes)
        sure, count = np.sort(np.abs(self.points - self.listed) / errors)[::-1], len(errors)
        cuts = np.array([z_for(-(-count // found)) for found in range(1, count + 1)])
        spreads: Numbers = errors * cuts[max(np.flatnonzero(sure > cuts), default=0)]
        return spreads

    @cached_property
    def wrong(self) -> Flags:
        return np.abs(self.points - self.listed) > self.spreads

    def guessed(self, rng: np.random.Generator) -> Numbers:
        """A player's guess at each item's slope: the less is known of one, the more lists try it."""
        return rng.multivariate_normal(
            self.appraisal.slopes, self.appraisal.covariance, method="eigh", check_valid="ignore"
        )


def twins_among(items: Sequence[Item]) -> list[list[int]]:
    """Every item is in one group, most of them alone."""
    groups: dict[object, list[int]] = {}
    for number, item in enumerate(items):
        groups.setdefault(item.likeness or number, []).append(number)
    return list(groups.values())


def weigh(items: Sequence[Item], sample: Sample, weights: Numbers, prices: Numbers, anchor: Anchor | None) -> Worths:
    """`prices` are the latest. Until the games show what a point buys, every item is worth its listed price."""
    listed, scales, extras = np.array([(item.listed, item.scale, item.extra) for item in items]).T
    paid, graded, fixed = (listed + extras) / scales, _graded(sample, weights), _fixed(sample)
    belief = _belief(items, paid, sample.amounts.mean(axis=(0, 1)), fixed, np.abs(prices - listed) / scales)
    appraisal = appraise(sample.amounts, graded, paid, weights, belief)
    units = [number for number, item in enumerate(items) if item.kind == "unit" and paid[number]]
    yardstick = appraisal.typical([number for number in units if not fixed[number]] or units, _ALIKE)
    rate = 1.0
    if anchor:
        yardstick, rate = (anchor.item,), (anchor.points + extras[anchor.item]) / scales[anchor.item]
    found = [appraisal.worth(number, yardstick) for number in range(len(items))]
    if not (measured := any(found)):
        yardstick, rate, anchor = yardstick or (0,), 1.0, None
    worths, lows, highs = np.array([each or (paid[n], paid[n], paid[n]) for n, each in enumerate(found)]).T * rate
    points, errors = worths * scales - extras, (highs - lows) * scales / (2 * z_for())
    if anchor is None:
        nearest = min(yardstick, key=lambda number: abs(worths[number] - 1) + errors[number] / scales[number])
        anchor = Anchor(nearest, float(listed[nearest]))
    foretold = expit((sample.amounts[:, 0] - sample.amounts[:, 1]) @ appraisal.slopes)
    rises = np.cov([foretold, sample.scores, graded])[0]
    steepness = float(np.clip(rises[1] / (rises[2] or 1.0), 1, 2))
    return Worths(
        items, appraisal, anchor, points, errors, fixed | (not measured), measured, graded - foretold, steepness
    )


def _graded(sample: Sample, weights: Numbers) -> Numbers:
    """Red's score, from 0 to 1 by its margin. A wipe-out by the side that was behind counts as the win that it is."""
    margins = sample.margins - np.average(sample.margins, weights=weights)  # Even a lopsided table then tells.
    spread = float(np.sqrt(np.average(margins**2, weights=weights))) or 1.0
    agrees = np.sign(sample.margins) == np.sign(sample.scores - 0.5)
    return np.where(agrees, expit(margins / (_SOFTNESS * spread)), sample.scores)


def _fixed(sample: Sample) -> Flags:
    varies = [np.ptp(sample.amounts[sample.armies == army], axis=0) > 1e-9 for army in np.unique(sample.armies)]
    fixed: Flags = ~np.any(varies, axis=0)
    return fixed


def _belief(items: Sequence[Item], paid: Numbers, spent: Numbers, fixed: Flags, moved: Numbers) -> Numbers:
    """A precision for the slopes: each item is about as good a buy as the rest of its army, and twins are equals.

    A fixed item, such as a general, is tied to its army, or it would be blamed for all that the other prices miss.
    """
    own, armies, rows = np.eye(len(items)), np.array([item.army for item in items]), []
    for group in twins_among(items):
        for number in group:
            fellows = spent * (armies == armies[number])
            usual = fellows / (float(fellows @ paid) or 1.0)
            doubt = max(DOUBT, DOUBT * abs(paid[number]), moved[number])
            rows.append((own[number] - paid[number] * usual) / (_FOLLOWS if fixed[number] and not group[1:] else doubt))
        first = group[0]
        rows += [(own[first] - own[twin] * items[twin].scale / items[first].scale) / _TWINS for twin in group[1:]]
    contrasts = np.array(rows) / _USUAL_SLOPE
    precision: Numbers = contrasts.T @ contrasts
    return precision
