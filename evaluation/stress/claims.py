"""What might be wrong with a scenario. Each claim is an effect on the score, which is a fault if it passes a bar."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.model.enums import Side
from dreadfield.envs.games import OPTIONS, Doctrine
from dreadfield.evaluation.output.replays import doctrine_name
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Census, Games, Tally
from dreadfield.evaluation.running.workers import Later
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stats.ratings import Numbers
from dreadfield.evaluation.stress import suspects
from dreadfield.evaluation.stress.game_round import Bench
from dreadfield.evaluation.stress.pricing import market_of
from dreadfield.evaluation.stress.suspects import Suspect

BARS = {"side": 0.05, "strategy": 0.0, "option": 0.1, "unit": 0.02, "exploit": 0.0, "dead-option": -0.01}
LIST_BAR = 0.1
UNBEATEN_BAR = -0.03
"""For a doctrine that gives up most of the game's choices, it is fault enough to do about as well."""
UNMEASURED = Estimate(0.0, 0.5, 0)


def points(effect: float) -> str:
    return f"{100 * effect:.1f} points"


@dataclass(frozen=True)
class Claim(ABC):
    kind: ClassVar[str]
    share: ClassVar[float] = 1.0
    """Of a bench's games."""

    subject: str
    bar: float

    @abstractmethod
    def start(self, bench: Bench) -> Later[Estimate]: ...

    @abstractmethod
    def sentence(self, effect: float, player: str) -> str: ...

    def forked(self) -> Doctrine | None:
        """The doctrine by which it is measured, if any."""
        return None

    def suspects(self, scenario: Scenario, fired: set[str]) -> Iterable[Suspect]:
        return (*suspects.house_rules(scenario), *suspects.families(scenario, fired), *suspects.table(scenario))

    def acquitted_of(self, suspect: Suspect, scenario: Scenario) -> tuple["Claim", Scenario]:
        """The claim and the scenario with the suspect out of the way."""
        return self, scenario.changed(suspect.changes)

    def stage(self, bench: Bench) -> Census:
        """Games among which to look for an example."""
        return Census(bench.scenario, bench.player, bench.player, bench.seeds(bench.games))

    def merit(self, scenario: Scenario, tally: Tally) -> Numbers:
        """How well each of them shows it, besides being a win."""
        return np.zeros(len(tally["score"]))


def start_all(claims: Sequence[Claim], bench: Bench) -> Later[list[Estimate]]:
    shares: dict[Doctrine, float] = {}
    for claim in claims:
        if doctrine := claim.forked():
            shares[doctrine] = max(claim.share, shares.get(doctrine, 0))
    shared = replace(bench, doctrines=tuple(shares.items()))
    started = [claim.start(shared) for claim in claims]
    return lambda: [estimate() for estimate in started]


@dataclass(frozen=True)
class Lopsided(Claim):
    kind = "side"

    def start(self, bench: Bench) -> Later[Estimate]:
        played, sign = bench.free_games, 1 if self.subject == "red" else -1
        return lambda: Estimate.of(sign * (played()["score"] - 0.5), len(played()["score"]))

    def sentence(self, effect: float, player: str) -> str:
        return f"{self.subject.title()} scores {0.5 + effect:.1%} when {player} plays both sides."

    def suspects(self, scenario: Scenario, fired: set[str]) -> Iterable[Suspect]:
        return (*super().suspects(scenario, fired), *suspects.armies(scenario))

    def merit(self, scenario: Scenario, tally: Tally) -> Numbers:
        return np.asarray(tally["seat"] == Side.labelled(self.subject), np.float64)


@dataclass(frozen=True)
class Strategy(Claim):
    """The player under a doctrine, or else a simple bot."""

    kind = "strategy"
    doctrine: Doctrine | None = None

    @classmethod
    def of(cls, doctrine: Doctrine, bar: float = BARS["strategy"]) -> "Strategy":
        return cls(doctrine_name(doctrine), bar, doctrine)

    def contender(self, player: Contender) -> Contender:
        return player.bound_by(self.doctrine) if self.doctrine else Contender(self.subject)

    def forked(self) -> Doctrine | None:
        return self.doctrine

    def start(self, bench: Bench) -> Later[Estimate]:
        if self.doctrine is None:
            return bench.duel(Contender(self.subject), bench.player)
        shift = bench.shift(self.doctrine)
        return lambda: shift().overall

    def sentence(self, effect: float, player: str) -> str:
        play = f"The doctrine “{self.subject}”" if self.doctrine else f"The simple bot {self.subject}"
        return f"{play} scores {0.5 + effect:.1%} against {player}, and no other play that was tried beats it."

    def stage(self, bench: Bench) -> Census:
        return replace(super().stage(bench), first=self.contender(bench.player))

    def merit(self, scenario: Scenario, tally: Tally) -> Numbers:
        return _uses(tally, self.doctrine.always if self.doctrine else ())


@dataclass(frozen=True)
class Decisive(Claim):
    kind = "option"
    rate: float = 1.0
    """The share of games in which it is used."""
    edited: bool = False
    """The scenario's numbers were changed, so a game in which it is no longer used counts as one without effect."""

    def forked(self) -> Doctrine:
        return Doctrine(never=(self.subject,))

    def start(self, bench: Bench) -> Later[Estimate]:
        shift = bench.shift(self.forked())
        if self.edited:
            return lambda: Estimate(-shift().overall.value / self.rate, shift().overall.error / self.rate, bench.games)
        return lambda: -shift().where_bound

    def acquitted_of(self, suspect: Suspect, scenario: Scenario) -> tuple[Claim, Scenario]:
        return replace(self, edited=suspect.rule is None), scenario.changed(suspect.changes)

    def sentence(self, effect: float, player: str) -> str:
        return f"Forbidding “{self.subject}” costs a side {points(effect)} in the games in which {player} would use it."

    def merit(self, scenario: Scenario, tally: Tally) -> Numbers:
        return _uses(tally, (self.subject,))


@dataclass(frozen=True)
class Dead(Claim):
    kind, share = "dead-option", 0.2

    def forked(self) -> Doctrine:
        return Doctrine(always=(self.subject,))

    def start(self, bench: Bench) -> Later[Estimate]:
        shift = bench.shift(self.forked())
        return lambda: -shift().where_bound

    def sentence(self, effect: float, player: str) -> str:
        result = f"loses {points(effect)}" if effect > 0 else "gains next to nothing"
        return f"“{self.subject}” does not pay: {player} seldom chooses it, and {result} when made to."

    def suspects(self, scenario: Scenario, fired: set[str]) -> Iterable[Suspect]:
        return ()


@dataclass(frozen=True)
class Bargain(Claim):
    """Measured on the scenario's market, as is a `Theme`."""

    kind = "unit"
    fair: int | None = field(default=None, compare=False)
    alias: str | None = None
    """What the market calls it, if a new price has changed that."""

    def start(self, bench: Bench) -> Later[Estimate]:
        worths = bench.worths
        return lambda: worths()[self.alias or self.subject].effect

    def sentence(self, effect: float, player: str) -> str:
        price = "" if self.fair is None else f" A fairer price is {self.fair} points."
        return (
            f"“{self.subject}” is too good for its cost: an army that fields it gains {points(effect)} of score.{price}"
        )

    def suspects(self, scenario: Scenario, fired: set[str]) -> Iterable[Suspect]:
        good = market_of(scenario).goods[self.subject]
        carried = {good.profile_name, good.profile.weapon, good.profile.special_weapon, good.profile.melee_weapon}
        for edit in suspects.house_rules(scenario):
            named = {name for table in edit.changes.values() if isinstance(table, dict) for name in table}
            if not named or named & {*carried, *good.profile.traits, *good.profile.cannon.values()}:
                yield edit
        yield from suspects.families(scenario, fired, good.profile)
        if self.fair is not None:
            yield Suspect(f"its price at {self.fair} points", {"price": self.fair})

    def acquitted_of(self, suspect: Suspect, scenario: Scenario) -> tuple[Claim, Scenario]:
        market = market_of(scenario)
        price, entry = suspect.changes.get("price"), market.goods[self.subject].entries[0]
        changed = scenario.changed(suspect.changes) if price is None else market.priced({self.subject: price})
        alias = next(good.name for good in market_of(changed).goods.values() if entry in good.entries)
        return replace(self, alias=alias), changed

    def stage(self, bench: Bench) -> Census:
        return replace(super().stage(bench), scenario=market_of(bench.scenario).scenario)

    def merit(self, scenario: Scenario, tally: Tally) -> Numbers:
        market = market_of(scenario)
        shares = market.shares(tally["models"])[..., list(market.goods).index(self.subject)]
        return shares[:, 0] - shares[:, 1]


@dataclass(frozen=True)
class Theme(Claim):
    kind = "unit"
    goods: tuple[str, ...] = ()

    @classmethod
    def of(cls, *goods: str) -> "Theme":
        return cls(f"lists of {' and '.join(goods)}", LIST_BAR, goods)

    def start(self, bench: Bench) -> Later[Estimate]:
        try:
            tables = [market_of(bench.scenario).themed(self.goods, side) for side in Side]
        except (InputError, KeyError):  # No such army fits the budget, or the pool is full.
            return lambda: UNMEASURED
        red, blue = (
            bench.workers.start(Games(table, bench.player, bench.player, bench.seeds(bench.games // 2, side), False))
            for side, table in enumerate(tables)
        )
        return lambda: Estimate.of((red()["score"] - blue()["score"]) / 2, bench.games)

    def sentence(self, effect: float, player: str) -> str:
        return f"An army built around {' and '.join(self.goods)} scores {0.5 + effect:.1%} against others of its cost."

    def stage(self, bench: Bench) -> Census:
        return replace(
            super().stage(bench), scenario=market_of(bench.scenario).themed(self.goods, Side.RED), paired=False
        )


@dataclass(frozen=True)
class Exploit(Claim):
    kind = "exploit"
    learner: Contender = field(kw_only=True)
    habits: tuple[tuple[str, float, float], ...] = ()
    """The options in which it differs most: each with its uses a game, and the opponent's."""

    def start(self, bench: Bench) -> Later[Estimate]:
        return bench.duel(self.learner, bench.player)

    def sentence(self, effect: float, player: str) -> str:
        habits = "; ".join(f"“{option}” {own:.1f} times, not {other:.1f}" for option, own, other in self.habits)
        return (
            f"A freshly trained agent scores {0.5 + effect:.1%} against {player}."
            + f" In a game it chooses {habits}." * bool(habits)
        )

    def suspects(self, scenario: Scenario, fired: set[str]) -> Iterable[Suspect]:
        bans = [Suspect(f"“{name}” forbidden to it", forbidden=name) for name, own, other in self.habits if own > other]
        return (*bans, *super().suspects(scenario, fired))

    def acquitted_of(self, suspect: Suspect, scenario: Scenario) -> tuple[Claim, Scenario]:
        if suspect.forbidden:
            return replace(self, learner=self.learner.bound_by(Doctrine(never=(suspect.forbidden,)))), scenario
        return super().acquitted_of(suspect, scenario)

    def stage(self, bench: Bench) -> Census:
        return replace(super().stage(bench), first=self.learner)


def _uses(tally: Tally, options: Sequence[str]) -> Numbers:
    uses: Numbers = tally["taken"][:, 0, [OPTIONS.index(option) for option in options]].sum(axis=1, dtype=np.float64)
    return uses
