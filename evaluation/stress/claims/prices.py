"""Claims about prices, which are measured on the scenario's market."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.model.enums import Side
from dreadfield.evaluation.pricing.appraisal import Appraisal
from dreadfield.evaluation.pricing.market import Item, Market, market_of
from dreadfield.evaluation.running.jobs import Games, Tally
from dreadfield.evaluation.running.workers import Later
from dreadfield.evaluation.stats.estimates import DIFFERENCE, EDGE, Estimate
from dreadfield.evaluation.stress import suspects
from dreadfield.evaluation.stress.claims import BARS, LIST_BAR, UNMEASURED, Claim, Showcase, wins
from dreadfield.evaluation.stress.game_round import Bench
from dreadfield.evaluation.stress.suspects import Suspect


@dataclass(frozen=True, kw_only=True)
class Mispriced(Claim):
    """The effect is what an army gains by an item that is too `cheap`, or loses by one that is too dear."""

    kind = "unit"
    cheap: bool
    points: float
    key: str
    yardstick: tuple[str, ...]
    """The keys of the prices that are taken as right. The first look chooses them, so they bias no confirmation."""
    fair: float | None = field(default=None, compare=False)

    @property
    def shelved(self) -> int:
        return 0 if self.cheap else 1

    @classmethod
    def suggested(cls, market: Market, appraisal: Appraisal, items: Sequence[Item]) -> dict["Mispriced", Estimate]:
        """For each item that can be measured, the claim that it leans toward."""
        yardstick, claims = market.yardstick(appraisal), {}
        keys = tuple(market.items[place].keys[0] for place in yardstick)
        for item in items:
            place = market.place_of(item.keys[0])
            edge, bar = appraisal.edge(place, yardstick), max(BARS["unit"], appraisal.tolerance(place, yardstick))
            if edge.games:
                claim = cls(item.name, bar, cheap=edge.value > 0, points=item.points, key=item.keys[0], yardstick=keys)
                claims[claim] = edge if claim.cheap else -edge
        return claims

    def start(self, bench: Bench) -> Later[Estimate]:
        market, appraisal = market_of(bench.scenario), bench.appraisal
        place, yardstick = market.place_of(self.key), [market.place_of(key) for key in self.yardstick]
        return lambda: appraisal().edge(place, yardstick) if self.cheap else -appraisal().edge(place, yardstick)

    def sentence(self, effect: float, player: str) -> str:
        fault, result = ("cheap", "gains") if self.cheap else ("dear", "loses")
        price = "" if self.fair is None else f" A fair price is {self.fair:g}."
        army = f"an army that fields it {result} {wins(effect)}"
        return f"“{self.subject}” is too {fault} at {self.points:g} points: {army}.{price}"

    def suspects(self, scenario: Scenario, fired: set[str]) -> Iterable[Suspect]:
        market = market_of(scenario)
        item = market.items[market.place_of(self.key)]
        yield from suspects.house_rules(scenario, item.loadout.entry)
        yield from suspects.families(scenario, fired, item.loadout.entry.profile)
        if self.fair is not None:
            yield Suspect(f"its price at {self.fair:g} points", {"price": self.fair})

    def acquitted_of(self, suspect: Suspect, scenario: Scenario) -> tuple[Claim, Scenario]:
        if "price" in suspect.changes:
            return self, market_of(scenario).priced({self.subject: suspect.changes["price"]})
        return super().acquitted_of(suspect, scenario)

    def showcase(self, bench: Bench) -> Showcase:
        market = market_of(bench.scenario)
        return Showcase(market.scenario, bench.player, recruits=market.holders(self.key), fail=not self.cheap)


@dataclass(frozen=True)
class Theme(Claim):
    """An army built around one or two loadouts, against what the other side draws by chance."""

    kind = "unit"
    items: tuple[Item, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, *items: Item) -> "Theme":
        return cls(f"lists of {' and '.join(item.name for item in items)}", LIST_BAR, items)

    @staticmethod
    def suits(item: Item) -> bool:
        """An army has one vehicle and one psychic at most, and a faction's limits say how many of the rest."""
        profile = item.loadout.entry.profile
        return not (profile.integrity or profile.psi_level or item.loadout.from_faction)

    def _tables(self, market: Market, side: Side) -> tuple[Scenario, Scenario]:
        return market.themed([item.keys[0] for item in self.items], side)

    def start(self, bench: Bench) -> Later[Estimate]:
        market = market_of(bench.scenario)
        try:
            tables = [self._tables(market, side) for side in Side]
        except InputError:  # No such army fits the budget, or the pool is full.
            return lambda: UNMEASURED

        def play(table: Scenario, side: int) -> Later[Tally]:
            return bench.workers.start(
                Games(table, bench.player, bench.player, bench.seeds(bench.games // 2, side), False)
            )

        themed = [play(table, side) for side, (table, _) in enumerate(tables)]
        # Where the sides draw from different pools, one may win whatever it draws.
        usual = [play(table, side) for side, (_, table) in enumerate(tables)] if market.uneven else None

        def read() -> Estimate:
            red, blue = (
                np.subtract(themed[side]()["score"], usual[side]()["score"] if usual else 0.5) for side in Side
            )
            return Estimate.of((red - blue) / 2, bench.games, DIFFERENCE if usual else EDGE)

        return read

    def sentence(self, effect: float, player: str) -> str:
        names = " and ".join(item.name for item in self.items)
        return f"An army built around {names} gains {wins(effect)} over the others that its side could field."

    def showcase(self, bench: Bench) -> Showcase:
        table, plain = self._tables(market_of(bench.scenario), Side.RED)
        return Showcase(table, bench.player, Side.RED, recruits=range(len(plain.entries), len(table.entries)))
