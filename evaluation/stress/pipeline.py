"""A stress test from start to finish: look, confirm, explain, report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dreadfield.agents.lookahead.thinking import Think
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.model.rule_ids import RULE_IDS
from dreadfield.evaluation.output.replays import NEVER_MOVE
from dreadfield.evaluation.output.sheets import Json, check_folder, heading
from dreadfield.evaluation.pricing.fair_prices import FairPrice, fair_prices, settled
from dreadfield.evaluation.pricing.market import market_of
from dreadfield.evaluation.running.contenders import NOISY, Contender
from dreadfield.evaluation.running.jobs import Census
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stress.causes import causes_of
from dreadfield.evaluation.stress.claims import BARS, Claim, start_all
from dreadfield.evaluation.stress.claims.plays import Dead, Lopsided, Strategy
from dreadfield.evaluation.stress.claims.prices import Mispriced, Theme
from dreadfield.evaluation.stress.exploit import exploit_by, learn
from dreadfield.evaluation.stress.game_round import MARKET_GAMES, Bench
from dreadfield.evaluation.stress.report import save_report, sections
from dreadfield.evaluation.stress.report.examples import example_of, typical_game
from dreadfield.evaluation.stress.screening import GLANCE, Screening, items_named, screen, screen_unit
from dreadfield.evaluation.stress.suspects import Suspect
from dreadfield.evaluation.stress.verdicts import Verdict, judge, promise, smallest_visible

LEAST_GAMES, MOST_GAMES = 32, 20_000
_SCREEN, _SECOND_LOOK, _LEARNER, _CONFIRM, _MATCHUPS, _OTHER_SKILL = range(6)
_SUSPECTS, _CAUSES, _EXAMPLES, _PRICES, _REPRICED, _BREAKDOWN = range(6, 12)
"""Rounds. Each has seeds of its own."""
_EXPLAINED = 4
"""Causes are sought for so many findings, from the top."""
_UNIT_FOCUS = 2.5
_EXAMPLE_SEEDS = 32
_RED = Lopsided("red", BARS["side"])


@dataclass(frozen=True)
class Brief:
    player: str = "tactician"
    other_player: str = NOISY
    """Findings are measured again at this level of skill."""
    games: int = 2000
    """Behind each finding. All else scales with it."""
    seed: int = 0
    unit: str | None = None
    learn: float | None = None
    """Minutes in which to train a best response."""
    think: Think = None


def stress(workers: Workers, scenario: Scenario, folder: Path, brief: Brief) -> Json:
    """Writes report.html, report.json, the sheets and games/ in the folder, and returns what report.json holds."""
    if not LEAST_GAMES <= brief.games <= MOST_GAMES:
        raise InputError(f"--games: give {LEAST_GAMES} to {MOST_GAMES:,}, not {brief.games}")
    if brief.learn is not None and not 0 < brief.learn <= 100_000:
        raise InputError(f"--learn: give more than 0 minutes and at most 100,000, not {brief.learn}")
    bench, other = (
        Bench(workers, scenario, Contender(brief.player, think=brief.think), brief.seed, _SCREEN, brief.games),
        Contender(brief.other_player, think=brief.think),
    )
    items = None if brief.unit is None else items_named(scenario, brief.unit)
    check_folder(folder)
    before = workers.games
    hunt = _Hunt(replace(bench, games=int(_UNIT_FOCUS * brief.games)) if items else bench, other, folder)
    found = screen_unit(hunt.bench, items) if items else screen(bench)
    if brief.learn:
        claim = exploit_by(learn(bench, brief.learn, folder), hunt.round(_LEARNER, 1 / GLANCE))
        found.look([claim], hunt.round(_SECOND_LOOK, 1 / 2))
    result = hunt.conclude(found, whole=items is None)
    described = {"scenario": scenario.name, "player": brief.player, "other_player": brief.other_player}
    described |= {"unit": ", ".join(item.name for item in items)} if items else {}
    report = heading("stress", brief.think) | described | {"seed": brief.seed, "games": workers.games - before} | result
    save_report(report, folder)
    return report


@dataclass(frozen=True)
class _Hunt:
    bench: Bench
    other_player: Contender
    folder: Path

    def round(self, number: int, share: float = 1.0) -> Bench:
        return replace(self.bench, round=number, games=max(4, int(share * self.bench.games)))

    def conclude(self, found: Screening, whole: bool) -> Json:
        workers = self.bench.workers
        workers.begin("Confirming on fresh seeds")
        verdicts = judge(found.claims, self._confirm)
        workers.begin("Playing the matchups")
        matrix = sections.matchups(self.round(_MATCHUPS, 1 / GLANCE), _rivals(verdicts, found)) if whole else {}
        confirmed, notes = _standing([verdict for verdict in verdicts if verdict.confirmed], matrix)
        fair, repricing = self._fair_prices(found, confirmed)
        findings = self._explained([_priced(verdict, fair, repricing) for verdict in confirmed])
        unsettled = [self._row(verdict) for verdict in verdicts if verdict.unsettled]
        visible, red = _visible(found), _red_edge(found, verdicts)
        workers.begin("Watching the units")
        appraisal = found.appraisal
        return {
            "verdict": _verdict(findings, unsettled, visible),
            "findings": findings,
            "unsettled": unsettled,
            "tried": sum(estimate.games > 0 for estimate in found.claims.values()),
            "retested": len(verdicts),
            "smallest_visible": visible,
            "notes": found.skipped + notes,
            "red": red and sections.span(red),
            "matrix": matrix,
            "options": sections.options(found),
            "prices": sections.prices(market_of(self.bench.scenario), found, appraisal, fair) if appraisal else [],
            "red_at_fair_prices": self._red_with(repricing) if repricing and whole else None,
            **sections.breakdown(self.round(_BREAKDOWN), self.other_player, self.folder),
            "cascades": sections.cascades(self.round(_EXAMPLES, 1 / 2), self.folder) if whole else None,
            "example": typical_game(self.round(_EXAMPLES), self.folder),
        }

    def _confirm(self, claims: Sequence[Claim]) -> list[Estimate]:
        return start_all(claims, self.round(_CONFIRM))()

    def _fair_prices(self, found: Screening, confirmed: list[Verdict]) -> tuple[dict[str, FairPrice], Suspect | None]:
        """Where something is wrong they are tried and corrected. If the two armies differ, they are a suspect."""
        if found.appraisal is None:
            return {}, None
        bench, market = self.round(_PRICES), market_of(self.bench.scenario)
        yardstick, sided = market.yardstick(found.appraisal), market.uneven and bench.scenario.file.armies
        fair = fair_prices(market, found.appraisal, yardstick)
        if not any(isinstance(each.claim, Mispriced) or (sided and each.claim.kind == "side") for each in confirmed):
            return fair, None
        bench.workers.begin("Trying fairer prices")
        fair = settled(
            market, bench.workers, bench.player, bench.seeds(2 * MARKET_GAMES * bench.games), fair, yardstick
        )
        changes = market.own_changes({name: price.points for name, price in fair.items()})
        return fair, Suspect("every price made fair", changes) if sided and changes else None

    def _red_with(self, repricing: Suspect) -> Json | None:
        try:
            scenario = self.bench.scenario.changed(repricing.changes)
        except InputError:  # No army fits the budget at those prices.
            return None
        return sections.span(_RED.start(replace(self.round(_REPRICED), scenario=scenario))())

    def _row(self, verdict: Verdict) -> Json:
        claim, estimate = verdict.claim, verdict.estimate
        row = {"kind": claim.kind, "subject": claim.subject, "effect": estimate.value}
        row |= {
            "low": max(-1.0, verdict.low),
            "high": min(1.0, verdict.high),
            "bar": claim.bar,
            "games": estimate.games,
        }
        if isinstance(claim, Mispriced):
            row |= {"too": "cheap" if claim.cheap else "dear", "points": claim.points}
            row |= {} if claim.fair is None else {"fair_points": claim.fair}
        return row | {"sentence": claim.sentence(estimate.value, self.bench.player.source)}

    def _explained(self, verdicts: list[Verdict]) -> list[Json]:
        bench, workers = self.bench, self.bench.workers
        workers.begin("Checking at another level of skill")
        elsewhere = start_all(
            [each.claim for each in verdicts], replace(self.round(_OTHER_SKILL, 1 / 2), player=self.other_player)
        )()
        workers.begin("Looking for causes")
        census = workers.start(
            Census(bench.scenario, bench.player, bench.player, bench.seeds(bench.games // GLANCE), False)
        )()
        fired = {rule.code.split("-")[0] for rule in RULE_IDS if census["fired"][:, rule].any()}
        benches = self.round(_SUSPECTS, 1 / GLANCE), self.round(_CAUSES, 1 / 2)
        stage, rows = replace(self.round(_EXAMPLES), games=_EXAMPLE_SEEDS), []
        for rank, (verdict, again) in enumerate(zip(verdicts, elsewhere, strict=True), 1):
            claim, span = verdict.claim, sections.span(again)
            holds = True if span["low"] > claim.bar else False if span["high"] < claim.bar else None
            row: Json = self._row(verdict) | {"other_player": span | {"holds": holds if again.games else None}}
            live = not isinstance(claim, Dead)
            causes = causes_of(verdict, fired, *benches) if live and rank <= _EXPLAINED else (None, [])
            row["causes"], row["skipped"] = causes
            row["example"] = example_of(claim, row["sentence"], stage, self.folder, f"finding-{rank}") if live else None
            rows.append(row)
        return rows


def _priced(verdict: Verdict, fair: dict[str, FairPrice], repricing: Suspect | None) -> Verdict:
    claim = verdict.claim
    if isinstance(claim, Mispriced) and claim.subject in fair:
        return replace(verdict, claim=replace(claim, fair=fair[claim.subject].points))
    return replace(verdict, claim=replace(claim, repricing=repricing)) if isinstance(claim, Lopsided) else verdict


def _red_edge(found: Screening, verdicts: list[Verdict]) -> Estimate | None:
    """From the fresh seeds if it was retested, so that the report gives one figure."""
    for verdict in verdicts:
        if isinstance(verdict.claim, Lopsided):
            return verdict.estimate if verdict.claim == _RED else -verdict.estimate
    return found.claims.get(_RED)


def _rivals(verdicts: list[Verdict], found: Screening) -> list[Strategy]:
    """The strategies for the heat map: those confirmed, or failing that the two that came nearest."""
    confirmed = [each.claim for each in verdicts if each.confirmed and isinstance(each.claim, Strategy)]
    tried = [claim for claim in found.claims if isinstance(claim, Strategy)]
    return confirmed or sorted(tried, key=lambda claim: -promise(claim, found.claims[claim]))[:2]


def _standing(verdicts: list[Verdict], matrix: dict[str, dict[str, Json]]) -> tuple[list[Verdict], list[str]]:
    """Without strategies that another play answers, and lists that only repeat a unit's finding. Notes say so."""
    bargains = {each.claim.subject for each in verdicts if isinstance(each.claim, Mispriced) and each.claim.cheap}
    standing, notes = [], []
    for verdict in verdicts:
        claim = verdict.claim
        row = matrix[claim.subject] if isinstance(claim, Strategy) else {}
        if answers := [name for name, score in row.items() if score["high"] < 0.5]:
            notes.append(f"“{claim.subject}” scores {0.5 + verdict.estimate.value:.1%}, but “{answers[0]}” beats it.")
        elif isinstance(claim, Theme) and bargains & {item.name for item in claim.items}:
            notes.append(claim.sentence(verdict.estimate.value, ""))
        elif not any(_repeats(verdict, other, other in standing) for other in verdicts if other is not verdict):
            standing.append(verdict)
    return standing, notes


def _repeats(verdict: Verdict, other: Verdict, reported: bool) -> bool:
    """It is a reported doctrine in other words, or adds to another doctrine and gains nothing by that."""
    ours, theirs = verdict.claim.forked(), other.claim.forked()
    if not (ours and theirs and verdict.claim.kind == other.claim.kind == "strategy"):
        return False
    if {*theirs.always} <= {*ours.always} and {*theirs.never} <= {*ours.never} and ours != NEVER_MOVE:
        return verdict.low < other.estimate.value
    return reported and verdict.estimate == other.estimate


def _visible(found: Screening) -> dict[str, float]:
    """For the claim of each kind that is the hardest to see."""
    sizes: dict[str, list[float]] = {}
    for claim, errors in found.errors.items():
        sizes.setdefault(claim.kind, []).append(smallest_visible(claim, *errors, found.claims))
    return {kind: min(1.0, max(sizes[kind])) for kind in BARS if kind in sizes}


def _verdict(findings: list[Json], unsettled: list[Json], visible: dict[str, float]) -> str:
    live = [finding for finding in findings if finding["kind"] != "dead-option"]
    if live:
        return f"{len(live)} fault{'s' * (len(live) > 1)} found"
    blind = any(size > BARS[kind] + 0.15 for kind, size in visible.items() if kind != "dead-option")
    unsure = any(row["kind"] != "dead-option" for row in unsettled)
    return "Not enough games to tell" if blind or unsure else "Nothing dominant found"
