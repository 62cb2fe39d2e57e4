"""Claims about the seats, and about ways to play."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from dreadfield.engine import Scenario
from dreadfield.engine.model.enums import Side
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.output.replays import doctrine_name
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.workers import Later
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stress import suspects
from dreadfield.evaluation.stress.claims import BARS, Claim, Showcase, wins
from dreadfield.evaluation.stress.game_round import Bench
from dreadfield.evaluation.stress.suspects import Suspect


@dataclass(frozen=True)
class Lopsided(Claim):
    kind = "side"
    repricing: Suspect | None = field(default=None, compare=False)

    def start(self, bench: Bench) -> Later[Estimate]:
        played, sign = bench.free_games, 1 if self.subject == "red" else -1
        return lambda: Estimate.of(sign * (played()["score"] - 0.5), len(played()["score"]))

    def sentence(self, effect: float, player: str) -> str:
        return f"{self.subject.title()} scores {0.5 + effect:.1%} when {player} plays both sides."

    def suspects(self, scenario: Scenario, fired: set[str]) -> Iterable[Suspect]:
        return (*super().suspects(scenario, fired), *filter(None, [self.repricing]), *suspects.armies(scenario))

    def showcase(self, bench: Bench) -> Showcase:
        return Showcase(bench.scenario, bench.player, Side.labelled(self.subject))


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

    def showcase(self, bench: Bench) -> Showcase:
        options = self.doctrine.always if self.doctrine else ()
        return Showcase(bench.scenario, self.contender(bench.player), options=options)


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
        return f"Forbidding “{self.subject}” costs a side {wins(effect)}, in the games where {player} would use it."

    def showcase(self, bench: Bench) -> Showcase:
        return Showcase(bench.scenario, bench.player, options=(self.subject,))


@dataclass(frozen=True)
class Dead(Claim):
    kind, share = "dead-option", 0.2

    @property
    def shelved(self) -> int:
        return 2

    def forked(self) -> Doctrine:
        return Doctrine(always=(self.subject,))

    def start(self, bench: Bench) -> Later[Estimate]:
        shift = bench.shift(self.forked())
        return lambda: -shift().where_bound

    def sentence(self, effect: float, player: str) -> str:
        result = f"loses {wins(effect)}" if effect > 0 else "gains next to nothing"
        return f"“{self.subject}” does not pay: {player} seldom chooses it, and {result} when made to."

    def suspects(self, scenario: Scenario, fired: set[str]) -> Iterable[Suspect]:
        return ()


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

    def showcase(self, bench: Bench) -> Showcase:
        habits = tuple(option for option, own, other in self.habits if own > other)
        return Showcase(bench.scenario, self.learner, options=habits[:1])
