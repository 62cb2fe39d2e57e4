"""What might be wrong with a scenario. Each claim is an effect on the score, which is a fault if it passes a bar."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from dreadfield.engine import Scenario
from dreadfield.engine.model.enums import Side
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.workers import Later
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stress import suspects
from dreadfield.evaluation.stress.game_round import Bench
from dreadfield.evaluation.stress.suspects import Suspect

BARS = {"side": 0.05, "strategy": 0.0, "option": 0.1, "unit": 0.02, "exploit": 0.0, "dead-option": -0.01}
TITLES = {
    "side": "An unfair game",
    "strategy": "A dominant way to play",
    "option": "An option that decides games",
    "unit": "A wrong price",
    "exploit": "A weakness that training finds",
    "dead-option": "An option that does not pay",
}
LIST_BAR = 0.1
UNBEATEN_BAR = -0.03
"""For a doctrine that gives up most of the game's choices, it is fault enough to do about as well."""
UNMEASURED = Estimate(0.0, 0.5, 0)


def wins(effect: float) -> str:
    return f"{100 * effect:.1f} wins in 100"


@dataclass(frozen=True)
class Showcase:
    """Where to look for a game that shows a claim: a win of `winner` over the player, and what should happen in it."""

    scenario: Scenario
    winner: Contender
    seat: Side | None = None
    options: tuple[str, ...] = ()
    """Taken by the winner."""
    recruits: Sequence[int] = ()
    """Places among the scenario's entries. Such units fight for the winner, or if they `fail` for the loser."""
    fail: bool = False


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

    @property
    def shelved(self) -> int:
        """0 for a fault that players would exploit, and more for one that they would merely avoid."""
        return 0

    def forked(self) -> Doctrine | None:
        """The doctrine by which it is measured, if any."""
        return None

    def suspects(self, scenario: Scenario, fired: set[str]) -> Iterable[Suspect]:
        return (*suspects.house_rules(scenario), *suspects.families(scenario, fired), *suspects.table(scenario))

    def acquitted_of(self, suspect: Suspect, scenario: Scenario) -> tuple["Claim", Scenario]:
        """The claim and the scenario with the suspect out of the way."""
        return self, scenario.changed(suspect.changes)

    def showcase(self, bench: Bench) -> Showcase:
        return Showcase(bench.scenario, bench.player)


def start_all(claims: Sequence[Claim], bench: Bench) -> Later[list[Estimate]]:
    shares: dict[Doctrine, float] = {}
    for claim in claims:
        if doctrine := claim.forked():
            shares[doctrine] = max(claim.share, shares.get(doctrine, 0))
    shared = replace(bench, doctrines=tuple(shares.items()))
    started = [claim.start(shared) for claim in claims]
    return lambda: [estimate() for estimate in started]
