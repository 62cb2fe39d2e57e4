"""What `sweep` and `compare` measure in each game."""

from dataclasses import dataclass, replace

import numpy as np

from dreadfield.engine import Scenario
from dreadfield.engine.model.rule_ids import RULE_IDS
from dreadfield.envs.games import OPTIONS
from dreadfield.evaluation.running.jobs import Tally
from dreadfield.evaluation.stats.estimates import DIFFERENCE, SCORE, Estimate
from dreadfield.evaluation.stats.ratings import Numbers

RED, FIRST, DESTROYED, DECISIONS = "red's score", "first player's score", "points destroyed", "decisions"


@dataclass(frozen=True)
class Measure:
    """For each seed, a sum over its games and how many of them counted."""

    sums: Numbers
    counts: Numbers
    is_score: bool = False

    def mean(self) -> Estimate:
        return Estimate.ratio(self.sums, self.counts, int(self.counts.sum()), SCORE if self.is_score else None)

    def change_from(self, old: "Measure") -> Estimate:
        """Seed by seed, so that the luck that the two share cancels."""
        before, after = old.mean(), self.mean()
        if not (before.games and after.games):
            return Estimate(0.0, 1.0, 0, bounds=DIFFERENCE)
        strays = [
            (each.sums - mean.value * each.counts) / each.counts.mean() for each, mean in ((self, after), (old, before))
        ]
        share = min(np.mean(each.counts > 0) for each in (self, old))  # The fewer seeds count, the more each weighs.
        spread = Estimate.of(strays[0] - strays[1], after.games, (-1 / share, 1 / share) if self.is_score else None)
        bounds, freedom = DIFFERENCE if self.is_score else None, min(before.freedom, after.freedom)
        return replace(spread, value=after.value - before.value, freedom=freedom, bounds=bounds)


def army_with(profile: str) -> str:
    return f"score of the army with more {profile}"


def measures_of(scenario: Scenario, census: Tally, paired: bool) -> dict[str, Measure]:
    each = 1 + paired

    def measure(values: Numbers, counted: Numbers | None = None, is_score: bool = False) -> Measure:
        counts = np.ones(len(values)) if counted is None else counted.astype(np.float64)
        return Measure((values * counts).reshape(-1, each).sum(axis=1), counts.reshape(-1, each).sum(axis=1), is_score)

    score = census["score"]
    measures = {FIRST: measure(score, is_score=True)} if paired else {}
    measures[RED] = measure(np.where(census["seat"] == 0, score, 1 - score), is_score=True)
    measures |= {DESTROYED: measure(census["destroyed"]), "turns": measure(census["turns"])}
    measures[DECISIONS] = measure(census["decisions"])
    profiles = np.array([scenario.file.bare(entry.table.profile) for entry in scenario.entries])
    for profile in dict.fromkeys(profiles.tolist()):
        models = census["models"][:, :, profiles == profile].sum(axis=2)
        lead = models[:, 0] - models[:, 1]
        if scenario.file.armies and lead.any():  # With fixed armies this would be red's score again.
            measures[army_with(profile)] = measure(np.where(lead > 0, score, 1 - score), lead != 0, True)
    measures |= {f"{rule.code} fired": measure(census["fired"][:, rule]) for rule in RULE_IDS}
    taken = census["taken"].sum(axis=1)
    return measures | {f"{option} chosen": measure(taken[:, number]) for number, option in enumerate(OPTIONS)}
