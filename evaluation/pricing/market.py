"""A scenario's table and rules, fought over by armies drawn at prices a little above and below the real ones."""

import contextlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from statistics import mean
from typing import Any

import numpy as np

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.deal.plan import MAX_POOL, PSYCHIC_POINTS
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.state import MAX_MODELS, MAX_UNITS
from dreadfield.evaluation.breakdown.rosters import Rosters, army_totals
from dreadfield.evaluation.pricing.appraisal import Appraisal, appraise
from dreadfield.evaluation.pricing.loadouts import Loadout, loadouts_of
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Tally
from dreadfield.evaluation.running.workers import Later, Workers
from dreadfield.evaluation.stats.ratings import Numbers

Prices = Mapping[str, float]
"""By the names of items. One that is left out keeps its listed price."""
Document = dict[str, Any]

_PLACEMENT = {"name", "at", "spread", "facing", "joined", "general"}
_PRICE_LISTS = 12
_PRICE_SPREAD, _ARMY_SPREAD = 0.17, 0.08
_OTHER = {"red": "blue", "blue": "red"}


@dataclass(frozen=True)
class Item:
    """Something with a price of its own: a loadout, or an option of a faction's profile."""

    name: str
    points: float
    """As listed: for each ordinary model, or for each model that takes the option."""
    cost: float
    """For each model. A unit's includes its share of its members and of its level as a psychic."""
    scale: float
    """The points at which the regression counts one. An option may be free, so it has those of its bearer."""
    keys: tuple[str, ...]
    """Where its price stands, as `Scenario.changed` names it in the market."""
    loadout: Loadout
    army: str
    """The side or the faction that alone may field it, if any."""
    option: str | None = None
    priced_share: float = 1.0
    """Of a unit's models, the share that `points` applies to."""

    def price_for(self, worth: float) -> float:
        """The price at which it would cost what it is worth. `worth` is in units of `scale`."""
        return max(0.0, self.points + (worth * self.scale - self.cost) / self.priced_share)


class Market:
    """Each side draws only what it could in the scenario. Listed units join their side's pool."""

    def __init__(self, scenario: Scenario) -> None:
        self.mixed = False
        """Whether the two sides' listed units had to share a pool, for armies of equal cost to be drawn at all."""
        try:
            self.scenario, named = _opened(scenario, False)
        except InputError:
            if not (scenario.file.red or scenario.file.blue):
                raise
            self.mixed, (self.scenario, named) = True, _opened(scenario, True)
        self.budget: float = self.scenario.resolved()["armies"]["points"]
        self.items = _items(self.scenario, named)
        self._places = {key: number for number, item in enumerate(self.items) for key in item.keys}
        if len(self.items) < 2:
            raise InputError("it has only one kind of unit")
        self.uneven = any(item.army for item in self.items)
        self._own_keys = {key for loadout in named for key in _price_keys(loadout)}
        self._seatings = [self.scenario]
        if self.uneven:
            with contextlib.suppress(InputError):  # One side's army is all listed, and stays where it is.
                self._seatings.append(Scenario(swapped(self.scenario.resolved())))
        self._versions = lru_cache(maxsize=4)(self._draw_up_versions)

    def place_of(self, key: str) -> int:
        """Of the item whose price stands at this key. Names change with prices, and keys do not."""
        return self._places[key]

    def changes(self, prices: Prices) -> dict[str, float]:
        return {key: prices[item.name] for item in self.items if item.name in prices for key in item.keys}

    def own_changes(self, prices: Prices) -> dict[str, float]:
        """Those that the scenario itself can take: a listed unit's price has no bearing on what is fielded."""
        return {key: price for key, price in self.changes(prices).items() if key in self._own_keys}

    def priced(self, prices: Prices) -> Scenario:
        return self.scenario.changed(self.changes(prices))

    def yardstick(self, appraisal: Appraisal) -> tuple[int, ...]:
        """The units that seem fairly priced beside most others."""
        return appraisal.typical([place for place, item in enumerate(self.items) if item.cost and not item.option])

    def holders(self, key: str) -> list[int]:
        """The places, among the market's entries, of those that pay the price at this key."""
        keys = {*self.items[self.place_of(key)].keys}
        return [place for place, loadout in enumerate(loadouts_of(self.scenario)) if keys & _price_keys(loadout).keys()]

    def appraisal(
        self, workers: Workers, player: Contender, seeds: Ints, prices: Prices | None = None
    ) -> Later[Appraisal]:
        """From a game on each seed, at about these prices. Raises InputError if no army can be drawn at them."""
        versions = self.versions(prices)
        shares = [(version, seeds[number :: len(versions)]) for number, version in enumerate(versions[: len(seeds)])]
        started = [workers.start(Rosters(version, player, player, own, False)) for version, own in shares]

        @cache
        def read() -> Appraisal:
            tallies = [played() for played in started]
            amounts = [self.amounts(version, tally) for version, tally in zip(versions, tallies, strict=False)]
            paid = np.array([item.cost / item.scale for item in self.items])
            return appraise(np.concatenate(amounts), np.concatenate([tally["score"] for tally in tallies]), paid)

        return read

    def versions(self, prices: Prices | None = None) -> list[Scenario]:
        """At one list of prices all armies cost the same, which hides what a point buys. So each list strays a little.

        Armies change seats in half of them, or a strong army could not be told from a strong seat.
        """
        return self._versions(tuple((prices or {}).get(item.name, item.points) for item in self.items))

    def _draw_up_versions(self, prices: tuple[float, ...]) -> list[Scenario]:
        rng, armies = np.random.default_rng(0), list(dict.fromkeys(item.army for item in self.items))
        strays = rng.normal(0, _PRICE_SPREAD, (_PRICE_LISTS // 2, len(self.items)))
        strays += rng.normal(0, _ARMY_SPREAD, (len(strays), len(armies)))[:, [armies.index(i.army) for i in self.items]]
        strays *= [item.option is None for item in self.items]
        seatings, versions = self._seatings, []
        for number, row in enumerate([*strays, *-strays]):
            strayed = {
                item.name: rounded(price * math.exp(stray))
                for item, price, stray in zip(self.items, prices, row, strict=True)
            }
            with contextlib.suppress(InputError):  # At these prices no army fits the budget.
                versions.append(seatings[number % len(seatings)].changed(self.changes(strayed)))
        return versions or [self.priced({item.name: price for item, price in zip(self.items, prices, strict=True)})]

    def amounts(self, version: Scenario, rosters: Tally) -> Numbers:
        """By game, side and item, as shares of the budget. `version` is the market at any prices."""
        each_model, each_unit = np.zeros((2, len(version.entries), len(self.items)))
        for row, loadout in enumerate(loadouts_of(version)):
            for key, option in _price_keys(loadout).items():
                if key in self._places:  # At other prices an army may afford what it cannot at those listed.
                    takers = (
                        version.file.profiles[loadout.entry.table.profile].options[option].models if option else None
                    )
                    (each_unit if takers else each_model)[row, self._places[key]] = takers or 1
        scales = np.array([item.scale for item in self.items]) / self.budget
        return army_totals(rosters, each_model * scales, each_unit * scales)

    def themed(self, keys: Sequence[str], side: Side) -> tuple[Scenario, Scenario]:
        """The market with one side drawing these units four times in five, and the same seating without that."""
        items = [self.items[self.place_of(key)] for key in keys]
        if any(item.loadout.from_faction for item in items) or {"red", "blue"} <= {item.army for item in items}:
            raise InputError("no army can be built round them")
        plain = self._seatings[-any(item.army == _OTHER[side.label] for item in items)]
        pool = plain.resolved()["armies"]["pool"]
        weight = 4 * sum(entry.get("weight", 1) for entry in pool if entry.get("side", side.label) == side.label)
        favoured = {"side": side.label, "weight": min(1000, weight / len(items))}
        places = [entry.key for entry in plain.entries]
        extra = [pool[places.index(item.loadout.entry.key)] | favoured for item in items]
        return plain.changed({"armies.pool": pool + extra}), plain


market_of: Callable[[Scenario], Market] = lru_cache(maxsize=16)(Market)
"""Raises InputError if armies of equal cost cannot be drawn from its units."""


def price_step(price: float) -> float:
    return 1 if price >= 25 else 0.5 if price >= 10 else 0.25


def rounded(price: float) -> float:
    """As finely as a designer would write it."""
    step = price_step(price)
    return min(5000, round(price / step) * step)  # The most that a file may give.


def _price_keys(loadout: Loadout) -> dict[str, str | None]:
    """The key of each price that a unit pays, with the option that it is for. A pool's options are no choice."""
    if not loadout.from_faction:
        return {} if loadout.listed else {f"{loadout.entry.key}.points": None}
    home = f"profiles.{loadout.entry.table.profile}"
    return {f"{home}.points": None} | {f"{home}.options.{option}.points": option for option in loadout.entry.taken}


def _cost(loadout: Loadout) -> float:
    """Of a unit of middling size. PSI-1: a psychic's level adds to it."""
    profile = loadout.entry.profile
    least, most = profile.psi_level or (0, 0)
    return mean(map(loadout.entry.points, profile.models)) + mean(PSYCHIC_POINTS[least : most + 1])


def _items(market: Scenario, named: Sequence[Loadout]) -> list[Item]:
    """`named` holds the scenario's own loadouts, in the order of the market's."""
    items: dict[str, Item] = {}
    for loadout, original in sorted(zip(loadouts_of(market), named, strict=True), key=lambda p: len(p[0].entry.taken)):
        entry = loadout.entry
        army, profile = (
            entry.faction or ("" if entry.side is None else entry.side.label),
            market.file.profiles[entry.table.profile],
        )
        unit = original.plain if loadout.from_faction else original.name
        for key, option in _price_keys(loadout).items():
            name = f"{unit} with {option}" if option else unit
            if known := items.get(name):
                keys = tuple(dict.fromkeys((*known.keys, key)))
                items[name] = replace(known, keys=keys, army=army if army == known.army else "")
            elif option:
                points = profile.options[option].points
                items[name] = Item(name, points, points, items[unit].scale, (key,), loadout, army, option)
            else:
                models, members = (
                    mean(entry.profile.models),
                    sum(kind.models for kind in entry.kinds if kind.part.startswith(".members")),
                )
                own = entry.table if "points" in entry.table.model_fields_set else profile
                cost, share = _cost(loadout) / models, max(1, models - members) / models
                items[name] = Item(name, own.points, cost, cost or 1.0, (key,), loadout, army, None, share)
    return list(items.values())


def _opened(scenario: Scenario, mixed: bool) -> tuple[Scenario, list[Loadout]]:
    """The market, and the scenario's loadouts in its order. The pool stays first, so that its keys hold in both."""
    document, loadouts = scenario.resolved(), loadouts_of(scenario)
    listed = [loadout for loadout in loadouts if loadout.listed]
    if any(loadout.from_faction for loadout in loadouts) or not listed:
        return scenario.changed({"armies.mirrored": False}), loadouts
    armies = document.get("armies", {"points": 0, "vehicle_chance": 0.5, "psychic_chance": 0.5, "pool": []})
    recruits = [
        _as_recruit(scenario, unit, loadout) | ({} if mixed else {"side": loadout.entry.key.partition("[")[0]})
        for unit, loadout in zip(document["red"] + document["blue"], listed, strict=True)
    ]
    if len(pool := armies["pool"] + recruits) > MAX_POOL:
        raise InputError(f"it has more than {MAX_POOL} kinds of unit")
    least, most = scenario.file.armies.units if scenario.file.armies else (0, 0)
    units = [max(1, least + len(listed) // 2 - 2), min(MAX_UNITS, most + math.ceil(len(listed) / 2) + 1)]
    armies |= {"points": armies["points"] + round(sum(map(_cost, listed)) / 2), "units": units}
    market = Scenario(document | {"red": [], "blue": [], "armies": armies | {"mirrored": False, "pool": pool}})
    return market, [loadout for loadout in loadouts if not loadout.listed] + listed


def _as_recruit(scenario: Scenario, unit: Document, loadout: Loadout) -> Document:
    profile, recruit = loadout.entry.profile, {key: value for key, value in unit.items() if key not in _PLACEMENT}
    if profile.models[1] > 1:
        fixed = sum(kind.models for kind in loadout.entry.kinds[1:])
        recruit["models"] = [max(2, fixed, profile.models[0] // 2), min(MAX_MODELS, math.ceil(1.5 * profile.models[1]))]
    if "character" in profile.traits:
        recruit["joins"] = 0.6
    named = {each.name for each in (*scenario.file.red, *scenario.file.blue)}
    if profile.hates:  # A drawn unit cannot hate another by name, and a side is everyone that it meets.
        recruit["hates"] = ["everyone" if hated in _OTHER else hated for hated in profile.hates if hated not in named]
    return recruit


def swapped(document: Document) -> Document:
    """Each army in the other's seat."""
    armies = document["armies"]
    pool = [entry | ({"side": _OTHER[entry["side"]]} if "side" in entry else {}) for entry in armies.get("pool", [])]
    for table in (*pool, *document["profiles"].values()):
        if "hates" in table:
            table["hates"] = ["everyone" if hated in _OTHER else hated for hated in table["hates"]]
    factions = {side: armies[other] for side, other in _OTHER.items() if other in armies}
    return document | {
        "armies": {key: value for key, value in armies.items() if key not in _OTHER} | factions | {"pool": pool}
    }
