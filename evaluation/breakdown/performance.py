"""What each loadout and each weapon achieved, from a chronicle: in sum, and as tidy rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.model.enums import Fate, Side
from dreadfield.engine.text.house_rules import short_names
from dreadfield.evaluation.breakdown.chronicles import SERVICE
from dreadfield.evaluation.breakdown.rosters import game_of_each
from dreadfield.evaluation.output.sheets import Json, write_csv
from dreadfield.evaluation.pricing.loadouts import loadouts_of
from dreadfield.evaluation.running.jobs import Tally
from dreadfield.evaluation.stats.estimates import SCORE, Estimate
from dreadfield.evaluation.stats.ratings import Numbers

FIGURES = {
    "destroyed": "points destroyed for each point paid",
    "survival": "survival",
    "routs_suffered": "routs suffered",
    "routs_caused": "routs caused",
    "objectives_held": "objectives held",
}
"""Survival is the share of its points that is left at the end. The last three are for each unit in a game."""


@dataclass(frozen=True)
class Performers:
    """A row for each unit in each game, or for each weapon of each unit."""

    names: Sequence[str]
    kinds: Ints
    """Each row's place in `names`."""
    units: Ints
    """Each row's unit, among the chronicle's."""
    models: Numbers
    paid: Numbers
    destroyed: Numbers
    chronicle: Tally

    def only(self, rows: NDArray[np.bool_], name: str) -> "Performers":
        """Some rows, taken together under one name."""
        units, (models, paid, destroyed) = (
            self.units[rows],
            (each[rows] for each in (self.models, self.paid, self.destroyed)),
        )
        return Performers([name], np.zeros(len(units), np.int64), units, models, paid, destroyed, self.chronicle)

    def red_lead(self, name: str) -> Numbers:
        """In each game, how many more such models red has than blue."""
        rows, tally = self.kinds == self.names.index(name), self.chronicle
        signs = 1 - 2 * tally["side"][self.units[rows]]
        games = game_of_each(tally["units"])[self.units[rows]]
        return np.bincount(games, signs * self.models[rows], len(tally["units"])).astype(np.float64)

    def sums(self, name: str) -> dict[str, tuple[Numbers, Numbers]]:
        """Each of FIGURES as a fraction: its top and its bottom in each game."""
        rows, tally = self.kinds == self.names.index(name), self.chronicle
        units = self.units[rows]
        games, ones = game_of_each(tally["units"])[units], np.ones(len(units))
        fractions = {key: (tally[f"unit_{key}"][units], ones) for key in FIGURES if key in SERVICE}
        fractions["destroyed"] = self.destroyed[rows], self.paid[rows]
        fractions["survival"] = (tally["unit_cost"] - tally["unit_lost"])[units], tally["unit_cost"][units]

        def by_game(values: NDArray[Any]) -> Numbers:
            return np.bincount(games, values, len(tally["units"])).astype(np.float64)

        return {key: (by_game(fractions[key][0]), by_game(fractions[key][1])) for key in FIGURES}

    def summary(self, title: str) -> list[Json]:
        """A row for each, with 95% intervals, the deadliest for its cost first."""
        rows = []
        for number in np.unique(self.kinds):
            own, name = self.kinds == number, self.names[number]
            row: Json = {title: name, "fielded": int(own.sum()), "paid": float(self.paid[own].mean())}
            for key, (top, bottom) in self.sums(name).items():
                mean = Estimate.ratio(top, bottom, int(np.count_nonzero(bottom)), SCORE if key == "survival" else None)
                row[key] = mean.described(least=0.0) if mean.games else None
            rows.append(row)
        return sorted(rows, key=lambda row: -row["destroyed"]["mean"] if row["destroyed"] else 0)


def unit_performers(scenario: Scenario, chronicle: Tally, priced: bool = True) -> Performers:
    """A faction's units are taken together whatever their options, whose weapons have rows of their own."""
    labels = [
        each.plain if each.from_faction else each.name if priced else each.unpriced for each in loadouts_of(scenario)
    ]
    names, places = np.unique(labels, return_inverse=True)
    models, paid, destroyed = (
        chronicle[key].astype(np.float64) for key in ("full_models", "unit_cost", "unit_destroyed")
    )
    return Performers(
        names.tolist(), places[chronicle["recruit"]], np.arange(len(paid)), models, paid, destroyed, chronicle
    )


def weapon_performers(scenario: Scenario, chronicle: Tally) -> Performers:
    """What is paid for a weapon is the cost of the models that carry it."""
    loadouts, numbers = loadouts_of(scenario), scenario.numbers.weapons
    sizes, size_of = np.unique(
        np.stack([chronicle["recruit"], chronicle["full_models"]], axis=1), axis=0, return_inverse=True
    )
    carried = np.zeros((len(sizes), max(numbers.values()) + 1, 2))
    for row, (recruit, models) in zip(carried, sizes, strict=True):
        for weapon, bearers in loadouts[recruit].bearers(int(models)).items():
            row[numbers[weapon]] = bearers
    units, weapons = np.nonzero((carried[..., 0] > 0)[size_of])
    firsts = np.cumsum(chronicle["units"]) - chronicle["units"]
    attackers = np.repeat(firsts, chronicle["credits"]) + chronicle["credit_attacker"]
    rows, credits = units * carried.shape[1] + weapons, attackers * carried.shape[1] + chronicle["credit_weapon"]
    armed = np.isin(credits, rows) & (chronicle["credit_weapon"] > 0)
    destroyed = np.bincount(np.searchsorted(rows, credits[armed]), chronicle["credit_points"][armed], len(rows))
    short = {numbers[key]: name for key, name in short_names(scenario.file, numbers).items()}
    names = [short.get(number, "") for number in range(carried.shape[1])]
    models, paid = carried[size_of[units], weapons].T
    return Performers(names, weapons, units, models, paid, destroyed.astype(np.float64), chronicle)


def save_performance(scenario: Scenario, chronicle: Tally, seeds: Ints, folder: Path) -> None:
    """units.csv has a row for each unit in each game, and weapons.csv one for each weapon of each of those."""
    units, weapons = list(_unit_rows(scenario, chronicle, seeds)), weapon_performers(scenario, chronicle)
    write_csv(folder / "units.csv", units, list(units[0]))
    keys = ("game", "side", "unit", "loadout")
    arms = [
        {key: units[unit][key] for key in keys}
        | {"weapon": weapons.names[kind], "models": int(models), "cost": round(paid, 2), "destroyed": round(points, 2)}
        for unit, kind, models, paid, points in zip(
            weapons.units, weapons.kinds, weapons.models, weapons.paid.tolist(), weapons.destroyed.tolist(), strict=True
        )
    ]
    write_csv(folder / "weapons.csv", arms, (*keys, "weapon", "models", "cost", "destroyed"))


def _unit_rows(scenario: Scenario, chronicle: Tally, seeds: Ints) -> Iterator[Json]:
    loadouts, row = loadouts_of(scenario), 0
    for game, count in enumerate(chronicle["units"]):
        score, seat = float(chronicle["score"][game]), chronicle["seat"][game]
        for unit in range(count):
            side, loadout = Side(chronicle["side"][row]), loadouts[chronicle["recruit"][row]]
            yield {
                "game": game + 1,
                "side": side.label,
                "unit": unit + 1,
                "loadout": loadout.name,
                "profile": loadout.entry.table.profile,
                "result": score if side == seat else 1 - score,
                "models": int(chronicle["full_models"][row]),
                "models_left": int(chronicle["unit_models"][row]),
                "fate": Fate(chronicle["unit_fate"][row]).label,
                **{key: round(chronicle[f"unit_{key}"][row].item(), 2) for key in SERVICE},
                "seed": int(seeds[game * len(seeds) // len(chronicle["units"])]),
            }
            row += 1
