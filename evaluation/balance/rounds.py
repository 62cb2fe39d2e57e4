"""Moving the prices until they settle, writing them as a designer would, and levelling the factions."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from dreadfield.engine import InputError
from dreadfield.evaluation.balance.trials import Matchups, Sample, Trials
from dreadfield.evaluation.balance.worths import Anchor, Worths, twins_among, weigh
from dreadfield.evaluation.pricing.market import price_step, rounded
from dreadfield.evaluation.stats.ratings import Numbers

LEVELLINGS = 3
_ROUNDS = (3, 5, 7, 10, 10, 10)
"""The share of the games that each has. The first are short, since wild prices show soon."""
_STRAYS = 4
_ITEM_STRAY, _ARMY_STRAY = 0.12, 0.07
_BUILT = 1 / 3
"""The share of games between built lists."""
_FORGET = 0.2
"""The games of an earlier round count for 37% when its prices were off by this share."""
_PRECISE, _AT_REST = 0.02, 0.05
_MOST_MOVE = 2.0
_LOOSEST = 0.08
"""In levelling, a price that is less well known than this is moved no more readily."""
_LEVEL, _NEAR_LEVEL = 0.02, 0.004


@dataclass(frozen=True)
class Round:
    games: int
    moved: float
    """The share by which its prices were then changed, averaged over what armies spend."""


@dataclass(frozen=True)
class Settlement:
    worths: Worths
    sample: Sample
    weights: Numbers
    rounds: list[Round]
    settled: bool


def settle(trials: Trials, games: int, anchor: Anchor | None, seed: int, begin: Callable[[str], None]) -> Settlement:
    """Play, weigh all the games so far, move the prices, and again. It stops early once they rest and are precise."""
    items, rng = trials.items, np.random.default_rng([seed, 1])
    prices, scales = np.array([(item.listed, item.scale) for item in items]).T
    samples, tried, rounds, worths, settled = [], [], list[Round](), None, False
    for number, share in enumerate(_ROUNDS, 1):
        begin(f"Round {number}")
        samples.append(_explore(trials, prices, games * share // sum(_ROUNDS), worths, rng))
        tried.append(prices)
        sample = Sample.joined(samples)
        spent = sample.amounts.mean(axis=(0, 1))
        nearness = [np.exp(-((_distance(old, prices, spent, scales) / _FORGET) ** 2)) for old in tried]
        weights = np.repeat(nearness, [len(each.scores) for each in samples])
        worths = weigh(items, sample, weights, prices, anchor)
        gaps, reach = worths.fair - prices, np.maximum(np.abs(prices), scales * [i.kind == "option" for i in items])
        settled = worths.measured and bool(
            np.all(np.abs(gaps) <= np.maximum(3 * worths.errors, _AT_REST * worths.sizes))
        )
        steps = np.clip(gaps, reach / _MOST_MOVE - reach, np.maximum(reach, scales) * (_MOST_MOVE - 1))
        prices = within_reach(trials, prices, prices + steps, lambda prices: prices.round(2))
        rounds.append(Round(len(samples[-1].scores), _distance(tried[-1], prices, spent, scales)))
        if settled and np.average(worths.errors / worths.sizes, weights=spent / scales * worths.sizes) <= _PRECISE:
            break
    assert worths is not None
    return Settlement(worths, sample, weights, rounds, settled)


def _distance(old: Numbers, new: Numbers, spent: Numbers, scales: Numbers) -> float:
    sizes = np.maximum(np.abs(old), np.abs(new))
    return float(np.sqrt(np.average(((new - old) / (sizes + 1e-9)) ** 2, weights=spent / scales * sizes + 1e-12)))


def _explore(trials: Trials, prices: Numbers, games: int, worths: Worths | None, rng: np.random.Generator) -> Sample:
    """At one list of prices all armies cost the same, which hides what a point buys. So each list strays a little."""
    _, armies = np.unique([item.army for item in trials.items], return_inverse=True)
    strays = rng.normal(0, _ITEM_STRAY, (_STRAYS, len(prices)))
    strays += _ARMY_STRAY * rng.choice([-1, 1], (_STRAYS, len(prices)))[:, armies]
    each, started = max(3, games // (2 * _STRAYS)), []
    built = round(each * _BUILT) if worths else 0
    for number, stray in enumerate(np.stack([strays, -strays], axis=1).reshape(-1, len(prices))):
        seating = number + number // 2
        for strayed in ((prices * np.exp(stray)).round(2), prices):
            with contextlib.suppress(InputError):  # No army fits the budget at those prices.
                started.append(trials.play(strayed, each - built, seating))
                if worths:
                    started.append(trials.play(strayed, built, seating, worths.guessed(rng)))
                break
    return Sample.joined([played() for played in started])


def within_reach(trials: Trials, old: Numbers, new: Numbers, tidy: Callable[[Numbers], Numbers]) -> Numbers:
    """As far toward the new prices as armies can still be fielded."""
    ways = (np.where(new == old, old, tidy(old + share * (new - old))) for share in (0.75, 0.5, 0.25))
    return new if trials.fits(new := np.where(new == old, old, tidy(new))) else next(filter(trials.fits, ways), old)


def tidied(prices: Numbers) -> Numbers:
    return np.array([rounded(price) for price in prices], np.float64)


def proposed(worths: Worths) -> Numbers:
    """A price that the games do not show to be wrong stays as it is listed. Twins get one price."""
    listed, anchor = worths.listed, worths.anchor
    prices = np.where(worths.wrong, tidied(worths.fair), listed)
    for group in twins_among(worths.items):
        best = min(group, key=lambda number: (worths.wrong[number], abs(prices[number] - worths.fair[number])))
        prices[group] = anchor.points if anchor.item in group else prices[best]
    for army in dict.fromkeys(item.army for item in worths.items) if (prices != listed).any() else ():
        # Small errors that were let stand, and rounding, must not add up.
        counts = _counts(worths, army)
        if abs(short := float(counts @ (worths.fair - prices) / (counts @ worths.sizes or 1.0))) > _LEVEL and army:
            prices = _nudged(worths, prices, army, short)
    return prices


def levelled(trials: Trials, worths: Worths, prices: Numbers, games: int) -> Numbers:
    """Worths do not quite add up, so the list is played as it stands, and a faction that still wins pays more."""
    owners = {item.army for item in worths.items}
    for _ in range(LEVELLINGS if worths.measured and owners & set(trials.armies) else 0):
        started = [trials.play(prices, max(1, games // 2), seating) for seating in range(2)]
        strengths, errors = strengths_of(Sample.joined([each() for each in started]).matchups(), len(trials.armies))
        sure = 2 if (prices != worths.listed).any() else 3  # It takes more to touch a list that seems right.
        if np.all(np.abs(strengths) <= np.maximum(sure * errors, 2 * _LEVEL)):
            break
        fixed = [army not in owners for army in trials.armies]
        fixed = fixed if any(fixed) else [army == worths.items[worths.anchor.item].army for army in trials.armies]
        strengths -= strengths[fixed].mean() if any(fixed) else 0
        gain, nudged = worths.steepness * float(worths.appraisal.spent @ worths.appraisal.slopes), prices
        for army, strength in zip(trials.armies, strengths, strict=True):
            nudged = _nudged(worths, nudged, army, float(np.clip(strength / max(gain, 1), -0.2, 0.2)))
        if (nudged == prices).all() or not trials.fits(nudged):
            break
        prices = nudged
    return prices


def strengths_of(matchups: Matchups, armies: int) -> tuple[Numbers, Numbers]:
    """Each army's log-odds against the average one, and their errors."""
    pairs = np.array([np.eye(armies)[first] - np.eye(armies)[second] for first, second in matchups])
    scores, errors = np.array([(each.value, each.error) for each in matchups.values()]).T
    solution = np.linalg.pinv(pairs)
    return solution @ logit(scores.clip(0.02, 0.98)), np.sqrt(solution**2 @ (4 * errors) ** 2)


def _counts(worths: Worths, army: str) -> Numbers:
    """In proportion to how many of each item this army buys."""
    return worths.appraisal.spent * np.array([(item.army == army) / item.scale for item in worths.items], np.float64)


def _nudged(worths: Worths, prices: Numbers, army: str, share: float) -> Numbers:
    """With an army dearer by this share, a step at a time, each where it strays least from what the games found."""
    items, counts, prices = worths.items, _counts(worths, army), prices.copy()
    whole, way = float(counts @ worths.sizes), np.sign(share)
    left, errors = abs(share) * whole, np.clip(worths.errors / worths.sizes, _PRECISE, _LOOSEST) * worths.sizes
    groups = [
        group
        for group in twins_among(items)
        if worths.anchor.item not in group and counts[group].any() and all(items[each].army == army for each in group)
    ]
    while left > _NEAR_LEVEL * whole:
        moves = []
        for group in groups:
            first = group[0]
            old, fair = prices[first], worths.fair[first]
            new = rounded(old + way * price_step(old + way * 1e-6))
            if 0 < (gain := abs(new - old) * counts[group].sum()) < 2 * left and new >= worths.floors[first]:
                moves.append((((new - fair) ** 2 - (old - fair) ** 2) / errors[first] ** 2 / gain, group, new, gain))
        if not moves:
            break
        _, group, new, gain = min(moves)
        prices[group], left = new, left - gain
    return prices
