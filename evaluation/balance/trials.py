"""Games at any prices, between armies that the scenario could field."""

import contextlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Protocol

import numpy as np

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.jit.records import new_array
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.flow.victory import score_of
from dreadfield.envs.games import Game
from dreadfield.evaluation.balance.price_list import Item, counts_of, items_of, priced
from dreadfield.evaluation.breakdown.rosters import Rosters, army_totals
from dreadfield.evaluation.pricing.market import swapped
from dreadfield.evaluation.running.arena import battle_seeds
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games, Tally
from dreadfield.evaluation.running.workers import Later, Workers
from dreadfield.evaluation.stats.estimates import SCORE, Estimate
from dreadfield.evaluation.stats.ratings import Numbers

DRAWS = 16
"""A built list is the best of so many draws."""
RED, BLUE, BOTH = (1, 0), (0, 1), (1, 1)
Matchups = dict[tuple[int, int], Estimate]
"""The score of one army against a later one."""


@dataclass(frozen=True)
class Sample:
    """Finished games, a row each."""

    amounts: Numbers
    """By side and item: how many were fielded, times the item's scale, as a share of the budget."""
    armies: Ints
    """By side."""
    scores: Numbers
    """Red's: 1, ½ or 0."""
    margins: Numbers
    """Red's lead at the end."""

    @classmethod
    def joined(cls, samples: Sequence["Sample"]) -> "Sample":
        return cls(*(np.concatenate([getattr(sample, field.name) for sample in samples]) for field in fields(cls)))

    def matchups(self) -> Matchups:
        table = {}
        for first, second in itertools.combinations(np.unique(self.armies).tolist(), 2):
            as_red, as_blue = ((self.armies == seats).all(axis=1) for seats in ((first, second), (second, first)))
            if len(scores := np.concatenate([self.scores[as_red], 1 - self.scores[as_blue]])):
                table[first, second] = Estimate.of(scores, len(scores), SCORE)
        return table


class Trials(Protocol):
    """What the rounds ask of a game."""

    items: list[Item]
    armies: list[str]

    def fits(self, prices: Numbers) -> bool:
        """Whether every side can field an army."""

    def play(self, prices: Numbers, games: int, seating: int, worths: Numbers | None = None) -> Later[Sample]:
        """On new seeds. An odd `seating` swaps the armies. Given each item's worth, both sides build their lists."""


@dataclass(frozen=True, eq=False)
class ListGames(Rosters):
    """Also red's `margin`. The `builders` deal each game several times, and keep the lists that are worth most."""

    builders: tuple[int, int] = (0, 0)
    worths: tuple[tuple[float, float, int], ...] = ()
    """For each entry: the worth of a model, the unit's worth besides, and its faction."""

    def play(self) -> list[Game]:
        return Games.play(replace(self, seeds=self._best_seeds()) if any(self.builders) else self)

    def tally(self, games: list[Game]) -> Tally:
        margins = [score_of(game.state, 0) - score_of(game.state, 1) for game in games]
        return super().tally(games) | {"margin": np.array(margins)}

    def _best_seeds(self) -> Ints:
        seeds = np.array([battle_seeds(seed, DRAWS) for seed in self.seeds.tolist()])
        states, (each_model, each_unit, faction) = new_array(State, 1), np.array(self.worths).T
        state, table = states[0], np.asarray(states)
        recruits, models, starts = table["units"]["recruit"][0], table["units"]["models"][0], table["unit_starts"][0]
        worths, factions = np.zeros((2, seeds.size, 2))
        for row, seed in enumerate(seeds.ravel().tolist()):
            self.scenario.deal(state, seed)
            units = recruits[: starts[2]]
            worths[row] = np.add.reduceat(each_model[units] * models[: starts[2]] + each_unit[units], starts[:2])
            factions[row] = faction[units[starts[1:3] - 1]]
        for each in np.unique(factions):  # A side chooses its list, and not its faction.
            worths[factions == each] -= worths[factions == each].mean()
        best: Ints = seeds[np.arange(len(seeds)), (worths @ self.builders).reshape(seeds.shape).argmax(axis=1)]
        return best


class Battles:
    """The trials of a scenario. Its armies are its factions, or else its two sides."""

    def __init__(self, workers: Workers, scenario: Scenario, player: Contender, seed: int) -> None:
        self.items, self._workers, self._player, self._seed = items_of(scenario), workers, player, seed
        armies = scenario.file.armies
        if armies is None:
            raise InputError("its units are listed, so no price changes an army; draw them from factions or a pool")
        if armies.mirrored:
            scenario = scenario.changed(
                {"armies.mirrored": False} | ({"armies.blue": armies.red} if armies.red else {})
            )
        if len(self.items) < 2:
            raise InputError("its armies have only one price, and worth is relative; add a second kind of unit")
        self._by_faction = len(armies.factions) > 1 and bool(armies.red and armies.blue)
        self.armies = armies.factions if self._by_faction else ["red", "blue"]
        self.budget, self._seatings, self._used = armies.points, [scenario], 0
        if self._by_faction or any(item.army in self.armies for item in self.items):
            with contextlib.suppress(InputError):  # One side's listed units leave no room for the other's army.
                self._seatings.append(Scenario(swapped(scenario.resolved())))
        self.seats_are_even = len(self._seatings) > 1 or not any(item.army for item in self.items)
        """Whether each seat meets the same armies, so that red's score tells of the table alone."""
        scales = np.array([item.scale for item in self.items]) / self.budget
        self._counts = [[count * scales for count in counts_of(each, self.items)] for each in self._seatings]
        self._priced = lru_cache(maxsize=8)(self._price)

    def _price(self, prices: tuple[float, ...], seating: int) -> Scenario:
        return priced(self._seatings[seating], self.items, np.array(prices))

    def fits(self, prices: Numbers) -> bool:
        try:
            for seating in range(len(self._seatings)):
                self._priced(tuple(prices), seating)
        except InputError:
            return False
        return True

    def new_seeds(self, games: int) -> Ints:
        self._used += games
        return np.array(battle_seeds(self._seed, games, self._used - games))

    def play(self, prices: Numbers, games: int, seating: int, worths: Numbers | None = None) -> Later[Sample]:
        return self.play_on(self.new_seeds(games), prices, seating, worths)

    def play_on(
        self,
        seeds: Ints,
        prices: Numbers,
        seating: int,
        worths: Numbers | None = None,
        builders: tuple[int, int] = BOTH,
        player: Contender | None = None,
    ) -> Later[Sample]:
        """Raises InputError if no army can be drawn at these prices."""
        seating, player = seating % len(self._seatings), player or self._player
        scenario, (each_model, each_unit) = self._priced(tuple(prices), seating), self._counts[seating]
        factions = np.array([self.armies.index(e.faction) if e.faction in self.armies else 0 for e in scenario.entries])
        job = ListGames(scenario, player, player, seeds, False)
        if worths is not None:
            rows = zip((each_model @ worths).tolist(), (each_unit @ worths).tolist(), factions.tolist(), strict=True)
            job = replace(job, builders=builders, worths=tuple(rows))
        played = self._workers.start(job)

        def read() -> Sample:
            tally = played()
            armies = np.tile([seating, 1 - seating], (len(seeds), 1))
            if self._by_faction:
                games = np.repeat(np.arange(len(seeds)), tally["units"])
                armies[:] = 0
                np.maximum.at(armies, (games, tally["side"]), factions[tally["recruit"]])
            return Sample(army_totals(tally, each_model, each_unit), armies, tally["score"], tally["margin"])

        return read
