"""What `sweep` and `compare` measure in each game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dreadfield.engine import Scenario
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT
from dreadfield.engine.model.rule_ids import RULE_IDS
from dreadfield.engine.text.house_rules import power_names, trait_names
from dreadfield.envs.games import OPTIONS
from dreadfield.evaluation.breakdown.performance import FIGURES, Performers, unit_performers, weapon_performers
from dreadfield.evaluation.breakdown.shape import final_leads, leader_wins, red_scores, shares_of
from dreadfield.evaluation.running.jobs import Tally
from dreadfield.evaluation.stats.estimates import DIFFERENCE, SCORE, Estimate
from dreadfield.evaluation.stats.ratings import Numbers

RED, FIRST, DESTROYED, DECISIONS = "red's score", "first player's score", "points destroyed", "decisions"
_SHARES = {
    "draws": "share of games drawn",
    "wipe_outs": "share of games that end in a wipe-out",
    "from_kills": "share of victory points from kills",
    "against_kills": "share of wins by the side that destroyed less",
}
_RULES = {
    "MELEE-1": "Duels",
    "MELEE-2": "Parries",
    "BREAK-1": "Flight",
    "BREAK-2": "Rallying",
    "FEAR-1": "Fear of a charger",
    "FEAR-2": "Fear of charging",
    "FEAR-3": "Fear of a weapon",
    "TERROR-2": "Terror in a charge",
    "TERROR-3": "Terror nearby",
    "PANIC-1": "Panic at fleeing friends",
    "PANIC-2": "Panic at friends beaten in melee",
    "PANIC-3": "Panic at being outflanked",
    "PANIC-4": "Panic at friends run down",
    "PANIC-5": "Panic at the general's fall",
    "PANIC-6": "Panic under heavy fire",
    "PANIC-7": "Panic under defensive fire",
    "PANIC-8": "Panic at other losses",
    "STUPID-1": "Stupidity",
    "FRENZY-1": "Rage",
    "HATE-2": "Hatred's re-rolls",
    "PSI-4": "Psionic doubles",
    "SITE-4": "Minefields",
    "VEHICLE-3": "Critical damage",
}
"""Those that a player would notice. The rest are bookkeeping, or only follow from an option that is counted."""


class Topic(IntEnum):
    """In the order in which changes are told."""

    SCORES = auto()
    SHAPE = auto()
    UNITS = auto()
    PLAY = auto()


@dataclass(frozen=True)
class Measure:
    """For each seed, a sum over its games and how many of them counted."""

    sums: Numbers
    counts: Numbers
    is_share: bool = False
    topic: Topic = Topic.SCORES
    words: str = ""
    """For people, where its name is not plain enough."""

    def mean(self) -> Estimate:
        return Estimate.ratio(self.sums, self.counts, int(np.ceil(self.counts.sum())), SCORE if self.is_share else None)

    def strays(self) -> Numbers:
        """How far each seed pulls the mean."""
        return (self.sums - self.mean().value * self.counts) / float(self.counts.mean())

    def change_from(self, old: "Measure") -> Estimate:
        """Seed by seed, so that the luck that the two share cancels."""
        before, after = old.mean(), self.mean()
        if not (before.games and after.games):
            return Estimate(0.0, 1.0, 0, bounds=DIFFERENCE)
        share = min(np.mean(each.counts > 0) for each in (self, old))  # The fewer seeds count, the more each weighs.
        reach = (-1 / share, 1 / share) if self.is_share else None
        spread = Estimate.of(self.strays() - old.strays(), after.games, reach)
        bounds, freedom = DIFFERENCE if self.is_share else None, min(before.freedom, after.freedom)
        return replace(spread, value=after.value - before.value, freedom=freedom, bounds=bounds)


def army_with(name: str) -> str:
    return f"score of the army with more {name}"


def measures_of(
    scenario: Scenario, chronicle: Tally, paired: bool, followed: Performers | None = None
) -> dict[str, Measure]:
    def by_seed(values: NDArray[Any]) -> Numbers:
        sums: Numbers = np.asarray(values, np.float64).reshape(-1, 1 + paired).sum(axis=1)
        return sums

    return {
        name: replace(each, sums=by_seed(each.sums), counts=by_seed(each.counts))
        for name, each in _by_game(scenario, chronicle, paired, followed)
    }


def _by_game(
    scenario: Scenario, chronicle: Tally, paired: bool, followed: Performers | None
) -> Iterator[tuple[str, Measure]]:
    red, ones = red_scores(chronicle), np.ones(len(chronicle["score"]))
    units, weapons = unit_performers(scenario, chronicle, priced=False), weapon_performers(scenario, chronicle)
    if paired:
        yield FIRST, Measure(chronicle["score"], ones, True)
    yield RED, Measure(red, ones, True)
    for rows in (units, *filter(None, [followed])) if scenario.file.armies else ():
        for name in rows.names:
            lead = rows.red_lead(name)
            # What only one side fields would give that side's score again, so it is told only when asked for.
            if lead.min() < 0 < lead.max() or (rows is followed and lead.any()):
                yield army_with(name), Measure(np.where(lead > 0, red, 1 - red) * (lead != 0), 1.0 * (lead != 0), True)

    plain = {DESTROYED: chronicle["destroyed"], "turns": chronicle["turns"], DECISIONS: chronicle["decisions"]}
    for name, values in (plain | {"margin in victory points": np.abs(final_leads(chronicle))}).items():
        yield name, Measure(values, ones, topic=Topic.SHAPE)
    for key, fraction in shares_of(chronicle).items():
        yield _SHARES[key], Measure(*fraction, True, Topic.SHAPE)
    if chronicle["turns"].max() > 2:
        yield "score of the leader after turn 2", Measure(*leader_wins(chronicle, 2), True, Topic.SHAPE)

    for rows, keys in ((weapons, ["destroyed"]), (units, list(FIGURES))):
        for name in (rows.names[kind] for kind in np.unique(rows.kinds)):
            sums = rows.sums(name)
            yield from (
                (f"{name}: {FIGURES[key]}", Measure(*sums[key], key == "survival", Topic.UNITS)) for key in keys
            )

    taken = chronicle["taken"].sum(axis=1)
    for rule in (rule for rule in RULE_IDS if rule.code in _RULES):
        words = f"{_RULES[rule.code]} ({rule.code}), times a game"
        yield f"{rule.code} fired", Measure(chronicle["fired"][:, rule], ones, False, Topic.PLAY, words)
    for key, names in (("traits", trait_names(scenario)[FIRST_HOUSE_TRAIT:]), ("powers", power_names(scenario))):
        for name, times in zip(names, chronicle[f"{key}_fired"].T, strict=False):
            yield f"{name} fired", Measure(times, ones, False, Topic.PLAY, f"The {key[:-1]} {name}, times a game")
    for number, option in enumerate(OPTIONS):
        if option != "hold" and not option.startswith("pick-"):
            yield (
                f"{option} chosen",
                Measure(taken[:, number], ones, False, Topic.PLAY, f"“{option}” chosen, times a game"),
            )
