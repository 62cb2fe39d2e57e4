"""What each profile is worth, from battles between random lists of equal cost."""

import contextlib
import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import mean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.deal.plan import MAX_POOL, PSYCHIC_POINTS
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.state import MAX_MODELS, MAX_UNITS
from dreadfield.engine.scenario.schema import Profile
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stats.ratings import Numbers

_PLACEMENT = {"name", "at", "spread", "facing", "joined", "general", "side"}
_PRICE_LISTS = 12
_PRICE_SPREAD = 0.17
_RIDGE = 0.01


@dataclass(frozen=True)
class Good:
    """A profile at one price, or a listed unit with numbers of its own."""

    name: str
    points: float
    surcharge: float
    """PSI-1: what its level adds."""
    entries: tuple[int, ...]
    """Its places in the market's pool."""
    profile: Profile
    profile_name: str

    @property
    def cost(self) -> float:
        return self.points + self.surcharge


class Market:
    """The scenario's table and rules, with both armies drawn from all the units that it has."""

    def __init__(self, scenario: Scenario) -> None:
        document, names = _pooled(scenario)
        self.scenario, self.budget = Scenario(document), document["armies"]["points"]
        profiles, pool = list(self.scenario.profiles.values()), document["armies"]["pool"]
        self.goods: dict[str, Good] = {}
        for name in dict.fromkeys(names):
            entries = tuple(number for number, each in enumerate(names) if each == name)
            profile, key = profiles[entries[0]], pool[entries[0]]["profile"]
            self.goods[name] = Good(name, profile.points, _surcharge(profile), entries, profile, key)
        if len(self.goods) < 2:
            raise InputError("it has only one kind of unit")
        self._price_lists: list[Scenario] = []

    def priced(self, prices: dict[str, int]) -> Scenario:
        entries = {number: price for name, price in prices.items() for number in self.goods[name].entries}
        return self.scenario.changed({f"armies.pool[{number + 1}].points": price for number, price in entries.items()})

    def price_lists(self) -> list[Scenario]:
        """The market at prices a little up or down. At one list all armies cost the same, hiding what a point buys."""
        if not self._price_lists:
            factors = np.exp(np.random.default_rng(0).normal(0, _PRICE_SPREAD, (_PRICE_LISTS // 2, len(self.goods))))
            lists = []
            for row in (*factors, *(1 / factors)):
                with contextlib.suppress(InputError):  # At these prices no army fits the budget.
                    goods = zip(self.goods.values(), row, strict=True)
                    lists.append(self.priced({good.name: round(good.points * factor) for good, factor in goods}))
            self._price_lists = lists or [self.scenario]
        return self._price_lists

    def themed(self, names: tuple[str, ...], side: Side) -> Scenario:
        """The market, with one side drawing these goods four times in five."""
        pool = self.scenario.resolved()["armies"]["pool"]
        weight = min(1000, 4 * sum(entry.get("weight", 1) for entry in pool) / len(names))
        extra = [pool[self.goods[name].entries[0]] | {"side": side.label, "weight": weight} for name in names]
        return self.scenario.changed({"armies.pool": pool + extra})

    def shares(self, models: NDArray[np.int16]) -> Numbers:
        """From models by entry, the share of the budget that each good would cost at its listed price."""
        columns = [models[..., good.entries].sum(axis=-1) * good.cost for good in self.goods.values()]
        shares: Numbers = np.stack(columns, axis=-1) / self.budget
        return shares


@lru_cache(maxsize=16)
def market_of(scenario: Scenario) -> Market:
    """Raises InputError if lists of equal cost cannot be made of its units."""
    return Market(scenario)


def _surcharge(profile: Profile) -> float:
    least, most = profile.psi_level or (0, 0)
    return mean(PSYCHIC_POINTS[least : most + 1])


def _pooled(scenario: Scenario) -> tuple[dict[str, Any], list[str]]:
    document = scenario.resolved()
    armies = document.get("armies", {"points": 0, "units": 0, "vehicle_chance": 0.5, "psychic_chance": 0.5, "pool": []})
    listed, pool, names, cost = document["red"] + document["blue"], [], [], 0.0
    for entry, profile in zip(listed + armies["pool"], scenario.profiles.values(), strict=True):
        recruit = {key: value for key, value in entry.items() if key not in _PLACEMENT}
        name, base = entry["profile"], scenario.file.profiles[entry["profile"]]
        if profile.points != base.points:
            name = f"{name} at {profile.points} points"
        if any(entry is each for each in listed):
            cost += mean(profile.models) * (profile.points + _surcharge(profile)) / 2
            if profile.model_copy(update={"models": base.models}) != base:
                name = entry.get("name", name)
            if profile.models[1] > 1:
                recruit["models"] = [
                    max(2, profile.models[0] // 2),
                    min(MAX_MODELS, math.ceil(1.5 * profile.models[1])),
                ]
            if "character" in profile.traits:
                recruit["joins"] = 0.6
            recruit["hates"] = [hated for hated in profile.hates if hated in (*scenario.file.profiles, "everyone")]
        pool.append(recruit)
        names.append(name)
    if len(pool) > MAX_POOL:
        raise InputError(f"it has more than {MAX_POOL} kinds of unit")
    least, most = scenario.file.armies.units if scenario.file.armies else (0, 0)
    if listed:
        least, most = max(1, least + len(listed) // 2 - 2), min(MAX_UNITS, most + math.ceil(len(listed) / 2) + 1)
    armies |= {"points": armies["points"] + round(cost), "units": [least, most], "mirrored": False, "pool": pool}
    return document | {"red": [], "blue": [], "armies": armies}, names


@dataclass(frozen=True)
class Worth:
    effect: Estimate
    """The score that an army gains by its usual amount of the good, in place of the same points of the rest."""
    ratio: Estimate | None
    """Its worth over its cost, where that of the rest is 1. None if the games do not show what points are worth."""
    tenth: float
    """The effect that it would have, were it a tenth too good."""


def appraise(shares: Numbers, red_scores: Numbers) -> list[Worth]:
    """Logistic regression of red's score on its lead in each good. `shares` is by game, side and good."""
    leads = np.column_stack([shares[:, 0] - shares[:, 1], np.ones(len(shares))])
    slopes, ridge = np.zeros(leads.shape[1]), _RIDGE * np.eye(leads.shape[1])
    for _ in range(25):
        chance = expit(leads @ slopes)
        inverse = np.linalg.inv(leads.T * (chance * (1 - chance)) @ leads + ridge)
        step = inverse @ (leads.T @ (red_scores - chance) - _RIDGE * slopes)
        slopes += step / max(1.0, np.abs(step).max() / 4)
    worths = []
    for good, own in enumerate(np.eye(len(slopes))[:-1]):
        others = np.append(shares.mean(axis=(0, 1)), 0) * (1 - own)
        fielded = shares[..., good][shares[..., good] > 0]
        if not (len(fielded) and others.any()):
            worths.append(Worth(Estimate(0.0, 0.5, 0), None, 0.0))
            continue
        others /= others.sum()
        rest, usual = float(others @ slopes), float(fielded.mean())
        edge, edge_error = float((own - others) @ slopes), _error(own - others, inverse)
        gain = float(expit(edge * usual))
        # The slope at an even chance is the steepest, so this error is never too small.
        effect, ratio = Estimate(gain - 0.5, edge_error * usual / 4, len(shares)), None
        if rest > 3 * _error(others, inverse):
            error = _error(own / rest - others * slopes[good] / rest**2, inverse)
            ratio = Estimate(float(slopes[good]) / rest, error, len(shares))
        worths.append(Worth(effect, ratio, max(0.0, 0.1 * rest * usual / 4) if ratio else 0.0))
    return worths


def _error(contrast: Numbers, covariance: Numbers) -> float:
    return math.sqrt(contrast @ covariance @ contrast)
