"""The first look: every doctrine, option, unit and list, a few games each."""

import itertools
import math
from dataclasses import dataclass, field, replace

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.inputs.validation import fold
from dreadfield.envs.games import OPTIONS, Doctrine
from dreadfield.evaluation.output.replays import MOVES, NEVER_MOVE
from dreadfield.evaluation.pricing.appraisal import Appraisal
from dreadfield.evaluation.pricing.loadouts import called, unknown
from dreadfield.evaluation.pricing.market import Item, Market, market_of
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stress.claims import BARS, UNBEATEN_BAR, Claim, start_all
from dreadfield.evaluation.stress.claims.plays import Dead, Decisive, Lopsided, Strategy
from dreadfield.evaluation.stress.claims.prices import Mispriced, Theme
from dreadfield.evaluation.stress.game_round import Bench, Shift

CHOICES = tuple(option for option in OPTIONS if option != "hold" and not option.startswith("pick-"))
"""The rest only decline, or aim another option."""
STAPLES = {*MOVES, "shoot", "fire-single", "fire-semi", "fire-auto", "traverse", "use"} - {
    "evade",
    "floor-it",
    "ram",
    "reverse",
}
"""Moving, charging and shooting are the game itself: that they matter is no fault."""
GLANCE = 8
"""A first look has one game for so many of a confirmation's."""
_COMMON, _SELDOM = 0.1, 0.05
_LEADERS, _COMBINED = 8, 3


@dataclass
class Screening:
    claims: dict[Claim, Estimate] = field(default_factory=dict)
    forbidden: dict[str, Shift] = field(default_factory=dict)
    forced: dict[str, Shift] = field(default_factory=dict)
    appraisal: Appraisal | None = None
    items: list[Item] = field(default_factory=list)
    """Those whose prices were looked at."""
    skipped: list[str] = field(default_factory=list)
    errors: dict[Claim, tuple[float, float]] = field(default_factory=dict)
    """For the claims that come up often: the standard error of the first look, and that of a confirmation."""

    def look(self, claims: list[Claim], bench: Bench) -> None:
        """A second look adds to the first. In its place, it would be one more hurdle for a real fault."""
        for claim, estimate in zip(claims, start_all(claims, bench)(), strict=True):
            self.claims[claim] = self.claims[claim].pooled(estimate) if claim in self.claims else estimate

    def note(self, claim: Claim, estimate: Estimate, rate: float, glance: Bench) -> None:
        """A claim about a doctrine that binds a side in this share of its games."""
        self.claims[claim], cases = estimate, 2 * rate * glance.pool
        if cases >= glance.games and estimate.games:
            growth = min(cases, claim.share * glance.pool) / estimate.games
            self.errors[claim] = estimate.error, estimate.error / math.sqrt(growth)


def screen(bench: Bench) -> Screening:
    """`bench.games` is the size of a confirmation. It takes that round and the next."""
    found, glance = Screening(), replace(bench, games=max(2, bench.games // GLANCE), pool=bench.games)
    bench.workers.begin("Trying every option and doctrine")
    _screen_plays(found, glance)
    try:
        market = market_of(bench.scenario)
    except InputError as error:
        found.skipped.append(
            f"Units were not priced, as armies of equal cost cannot be drawn from this scenario: {error}."
        )
    else:
        bench.workers.begin("Pricing units")
        _screen_units(found, bench, glance, market, market.items)
    bench.workers.begin("Combining the best")
    found.look(_second_look(found), replace(glance, round=bench.round + 1, games=2 * glance.games))
    return found


def screen_unit(bench: Bench, items: list[Item]) -> Screening:
    found = Screening()
    bench.workers.begin("Pricing the unit")
    _screen_units(found, bench, bench, market_of(bench.scenario), items)
    return found


def items_named(scenario: Scenario, name: str) -> list[Item]:
    """One loadout by its name or its unit's, or all those of a profile."""
    try:
        market = market_of(scenario)
    except InputError as error:
        raise InputError(f"--unit: armies of equal cost cannot be drawn from this scenario: {error}") from None
    names = {each for loadout in called(scenario, name) for each in (loadout.name, loadout.plain)}
    exact = [item for item in market.items if fold(item.name) == fold(name)]
    if not (items := exact or [item for item in market.items if item.name in names]):
        raise InputError(f"--unit: {unknown(scenario, name)}")
    return items


def _screen_plays(found: Screening, glance: Bench) -> None:
    never, always = ({option: Doctrine(**{key: (option,)}) for option in CHOICES} for key in ("never", "always"))
    bench = replace(glance, doctrines=tuple((each, 1.0) for each in (*never.values(), *always.values(), NEVER_MOVE)))
    claims: list[Claim] = [Lopsided(side, BARS["side"]) for side in ("red", "blue")]
    claims += [Strategy(bot, UNBEATEN_BAR) for bot in ("holder", "rusher") if bot != bench.player.source]
    claims.append(Strategy.of(NEVER_MOVE, UNBEATEN_BAR))
    started = {claim: claim.start(bench) for claim in claims}
    found.claims |= {claim: estimate() for claim, estimate in started.items()}
    for claim in claims:  # A fault near its bar is a near-even game, whose error is the largest.
        games = bench.pool if isinstance(claim, Lopsided) else bench.games
        found.errors[claim] = 0.5 / math.sqrt(games), 0.5 / math.sqrt(bench.pool)
    for option in CHOICES:
        forbidden, forced = bench.shift(never[option])(), bench.shift(always[option])()
        if forbidden.rate:
            found.forbidden[option] = forbidden
            found.note(Strategy.of(never[option]), forbidden.overall, forbidden.rate, glance)
        if forced.rate:
            found.forced[option] = forced
            found.note(Strategy.of(always[option]), forced.overall, forced.rate, glance)
        if forbidden.rate >= _COMMON and option not in STAPLES:
            found.note(Decisive(option, BARS["option"], forbidden.rate), -forbidden.where_bound, forbidden.rate, glance)
        if forbidden.rate < _SELDOM * forced.rate and option not in STAPLES:
            found.note(Dead(option, BARS["dead-option"]), -forced.where_bound, forced.rate, glance)


def _screen_units(found: Screening, bench: Bench, glance: Bench, market: Market, items: list[Item]) -> None:
    appraised = bench.appraisal
    found.look([Theme.of(item) for item in items if Theme.suits(item)], glance)
    found.appraisal, found.items = appraised(), items
    for claim, edge in Mispriced.suggested(market, found.appraisal, items).items():
        found.claims[claim], found.errors[claim] = edge, (edge.error, edge.error)
    if market.mixed:
        found.skipped.append(
            "To price the listed units, both sides drew from both lists: neither list is varied enough."
        )


def _second_look(found: Screening) -> list[Claim]:
    """The leading doctrines and lists again, and the best of them in pairs."""
    ranked = sorted((claim for claim, each in found.claims.items() if each.games), key=lambda c: -found.claims[c].value)
    plays = [claim for claim in ranked if isinstance(claim, Strategy) and claim.doctrine][:_LEADERS]
    themes = [claim for claim in ranked if isinstance(claim, Theme)][:_COMBINED]
    claims: list[Claim] = [
        *plays,
        *themes,
        *(Theme.of(*a.items, *b.items) for a, b in itertools.combinations(themes, 2)),
    ]
    doctrines = [play.doctrine for play in plays if play.doctrine and play.doctrine != NEVER_MOVE][:_COMBINED]
    for a, b in itertools.combinations(doctrines, 2):
        if not {*a.always, *a.never} & {*b.always, *b.never}:
            claims.append(Strategy.of(Doctrine(a.always + b.always, a.never + b.never)))
    return claims
