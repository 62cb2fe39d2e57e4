"""Where price cannot help, in sentences for the designer."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from dreadfield.evaluation.balance.rounds import Settlement, strengths_of
from dreadfield.evaluation.balance.trials import Matchups
from dreadfield.evaluation.balance.worths import Worths
from dreadfield.evaluation.stats.estimates import Estimate, z_for

BAND = 0.05
"""A matchup within this of a half is fair."""
TITLES = {
    "unfair-table": "An unfair table",
    "hard-counter": "A hard counter",
    "uneven": "Still uneven",
    "never-worth-taking": "Never worth taking",
    "cannot-be-fielded": "No army at the fair prices",
    "depends-on-skill": "It depends on the player",
    "depends-on-lists": "It depends on the lists",
    "not-measured": "Not measured",
    "unsettled": "Not settled",
}
Limit = tuple[str, str]
"""One of `TITLES`, and a sentence."""
_TABLE_EDGE, _COUNTER_EDGE = 0.03, 0.1
_MOST_COUNTERS = 5


def in_words(score: Estimate) -> str:
    low, high = score.interval()
    return f"{score.value:.1%} ({low:.1%} to {high:.1%})"


def is_uneven(score: Estimate, among: int, edge: float = BAND) -> bool:
    """Beyond the edge, and by more than chance clear of a half."""
    return abs(score.value - 0.5) > max(edge, z_for(among) * score.error)


def of_table(red: Estimate) -> Iterator[Limit]:
    if is_uneven(red, 5, _TABLE_EDGE):
        cure = "Change the terrain, the objectives, the head start or the listed units"
        yield "unfair-table", f"The red seat scores {in_words(red)}, whichever army sits in it. {cure}."


def of_matchups(after: Matchups, names: Sequence[str], seats_only: bool) -> Iterator[Limit]:
    """A faction that is strong all round can be made dearer. One that beats a single rival cannot."""
    for (first, second), score in after.items():
        if is_uneven(score, len(after)) and not seats_only:
            words = f"{names[first]} scores {in_words(score)} against {names[second]}"
            strengths, _ = strengths_of(after, len(names))
            if abs(score.value - 0.5) > 2 * abs(strengths[first] - strengths[second]) / 4:
                cure = "A price that evened this would upset their other matchups, so change a unit or a rule"
                yield "hard-counter", f"{words}. {cure}."
            else:
                yield "uneven", f"{words}. Run balance again on the repriced files, with more --games."


def of_checks(after: Matchups, checks: Mapping[tuple[str, str], Matchups], names: Sequence[str]) -> Iterator[Limit]:
    """`checks` are the same matchups played in other ways, each under a kind of limit and words for the way."""
    for (kind, way), table in checks.items():
        for (first, second), score in table.items():
            if (usual := after.get((first, second))) and is_uneven(score, len(table)):  # noqa: SIM102
                if abs(score.value - usual.value) > z_for(len(table)) * np.hypot(score.error, usual.error):
                    words = f"{names[first]} scores {in_words(score)} against {names[second]}"
                    yield kind, f"{way}, {words}, and not {usual.value:.1%}. One list cannot be fair for both."


def of_items(worths: Worths, names: Sequence[str]) -> Iterator[Limit]:
    if not worths.measured:
        cure = "Give more --games, or an --anchor that armies often field and that helps them win"
        yield "not-measured", f"The games do not show that an army gains by having more, so no price is known. {cure}."
        return
    useless = worths.wrong & (worths.points <= worths.floors) & (worths.points < worths.listed) & ~worths.unknown
    for number in np.flatnonzero(useless).tolist():
        what = (
            "adds nothing, even if it is free" if worths.items[number].kind == "option" else "is worth next to nothing"
        )
        yield "never-worth-taking", f"{names[number]} {what}. Make it better, or leave it out."
    fielded = worths.appraisal.usual > 0
    if fixed := [names[number] for number in np.flatnonzero(worths.unknown & fielded).tolist()]:
        cause = "Each army that has these always has the same number, so their prices only follow those of the rest"
        yield "not-measured", f"{cause}: {', '.join(fixed)}."
    if absent := [names[number] for number in np.flatnonzero(~fielded).tolist()]:
        yield "not-measured", f"No army fielded these; raise the points, or lower their prices: {', '.join(absent)}."


def of_units(settlement: Settlement, names: Sequence[str]) -> Iterator[Limit]:
    """Pairs of units whose meeting explains what their worths left unexplained."""
    worths, sample, weights = settlement.worths, settlement.sample, settlement.weights
    units = [n for n, item in enumerate(worths.items) if item.kind == "unit" and not worths.unknown[n]]
    amounts = sample.amounts[:, :, units]
    for army in np.unique(sample.armies):
        amounts[sample.armies == army] -= amounts[sample.armies == army].mean(axis=0)
    red, blue, residuals = amounts[:, 0], amounts[:, 1], weights * (worths.residuals - worths.residuals.mean())
    sums, sizes = red.T * residuals @ blue, red.T**2 * weights @ blue**2
    noise, usual = red.T**2 * residuals**2 @ blue**2, worths.appraisal.usual[units]
    edges = worths.steepness * np.outer(usual, usual) * (sums - sums.T) / (sizes + sizes.T + 1e-12)
    sure = sums - sums.T > z_for(len(units) ** 2) * np.sqrt(noise + noise.T)
    pairs = sorted(np.argwhere(sure & (edges > _COUNTER_EDGE)).tolist(), key=lambda pair: -edges[tuple(pair)])
    for first, second in pairs[:_MOST_COUNTERS]:
        words = f"{names[units[first]]} gains about {100 * edges[first, second]:.0f} wins in 100"
        yield "hard-counter", f"{words} by meeting {names[units[second]]}. Their prices are right only on average."
