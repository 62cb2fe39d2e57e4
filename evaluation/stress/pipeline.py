"""A stress test from start to finish: look, confirm, explain, report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.model.rule_ids import RULE_IDS
from dreadfield.evaluation.output.replays import NEVER_MOVE
from dreadfield.evaluation.output.sheets import Json, check_folder, heading
from dreadfield.evaluation.running.contenders import NOISY, Contender
from dreadfield.evaluation.running.jobs import Census
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stress import report_sections
from dreadfield.evaluation.stress.causes import causes_of, measured_without
from dreadfield.evaluation.stress.claims import BARS, Bargain, Claim, Dead, Lopsided, Strategy, Theme, start_all
from dreadfield.evaluation.stress.exploit import exploit_by, learn
from dreadfield.evaluation.stress.game_round import Bench
from dreadfield.evaluation.stress.pricing import market_of
from dreadfield.evaluation.stress.report import save_report
from dreadfield.evaluation.stress.screening import GLANCE, Screening, good_named, screen, screen_unit
from dreadfield.evaluation.stress.suspects import Suspect
from dreadfield.evaluation.stress.verdicts import Verdict, judge, promise, smallest_visible

LEAST_GAMES, MOST_GAMES = 32, 20_000
_SCREEN, _SECOND_LOOK, _LEARNER, _CONFIRM, _MATCHUPS, _OTHER_SKILL, _SUSPECTS, _CAUSES, _EXAMPLES, _PRICES = range(10)
"""Rounds. Each has seeds of its own."""
_EXPLAINED = 4
"""Causes are sought for so many findings, from the top."""
_UNIT_FOCUS = 2.5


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


def stress(workers: Workers, scenario: Scenario, folder: Path, brief: Brief) -> Json:
    """Writes report.html, report.json, findings.csv and games/ in the folder, and returns what report.json holds."""
    if not LEAST_GAMES <= brief.games <= MOST_GAMES:
        raise InputError(f"--games: give {LEAST_GAMES} to {MOST_GAMES:,}, not {brief.games}")
    if brief.learn is not None and not 0 < brief.learn <= 100_000:
        raise InputError(f"--learn: give more than 0 minutes and at most 100,000, not {brief.learn}")
    bench, other = (
        Bench(workers, scenario, Contender(brief.player), brief.seed, _SCREEN, brief.games),
        Contender(brief.other_player),
    )
    good = None if brief.unit is None else good_named(bench, brief.unit)
    check_folder(folder)
    before = workers.games
    hunt = _Hunt(replace(bench, games=int(_UNIT_FOCUS * brief.games)) if good else bench, other, folder)
    found = screen_unit(hunt.bench, good) if good else screen(bench)
    if brief.learn:
        claim = exploit_by(learn(bench, brief.learn, folder), hunt.round(_LEARNER, 1 / GLANCE))
        found.look([claim], hunt.round(_SECOND_LOOK, 1 / 2))
    result = hunt.conclude(found, whole=good is None)
    described = {"scenario": scenario.name, "player": brief.player, "other_player": brief.other_player}
    described |= {"unit": good.name} if good else {}
    report = heading("stress") | described | {"seed": brief.seed, "games": workers.games - before} | result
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
        matrix = report_sections.matchups(self.round(_MATCHUPS, 1 / GLANCE), _rivals(verdicts, found)) if whole else {}
        confirmed = [self._priced(verdict, found) for verdict in verdicts if verdict.confirmed]
        confirmed, notes = _standing(confirmed, matrix)
        findings = self._explained(confirmed)
        unsettled = [self._row(verdict) for verdict in verdicts if verdict.unsettled]
        visible = _visible(found)
        return {
            "verdict": _verdict(findings, unsettled, visible),
            "findings": findings,
            "unsettled": unsettled,
            "tried": sum(estimate.games > 0 for estimate in found.claims.values()),
            "retested": len(verdicts),
            "smallest_visible": visible,
            "notes": found.skipped + notes,
            "red": next(
                (
                    report_sections.span(each)
                    for claim, each in found.claims.items()
                    if claim == Lopsided("red", BARS["side"])
                ),
                None,
            ),
            "matrix": matrix,
            "options": report_sections.options(found),
            "prices": report_sections.prices(self.bench, found),
            "cascades": report_sections.cascades(self.round(_EXAMPLES, 1 / 2), self.folder) if whole else None,
            "example": report_sections.typical_game(self.round(_EXAMPLES), self.folder),
        }

    def _confirm(self, claims: Sequence[Claim]) -> list[Estimate]:
        return start_all(claims, self.round(_CONFIRM))()

    def _priced(self, verdict: Verdict, found: Screening) -> Verdict:
        """The regression's price is a guess from afar, so it is tried, and corrected by the effect that is left."""
        claim, effect = verdict.claim, verdict.estimate.value
        if not isinstance(claim, Bargain):
            return verdict
        good = market_of(self.bench.scenario).goods[claim.subject]
        if not (guess := report_sections.fair_price(good, found.worths[claim.subject])):
            return verdict
        price = max(good.points + 1, round(guess["points"]))
        for _, left in measured_without(claim, [Suspect("", {"price": price})], self.round(_PRICES, 1 / 2)):
            rise = (price - good.points) * effect / max(effect - left.value, effect / 2)
            price = good.points + max(1, round(rise))
        return replace(verdict, claim=replace(claim, fair=price))

    def _row(self, verdict: Verdict) -> Json:
        claim, estimate = verdict.claim, verdict.estimate
        row = {"kind": claim.kind, "subject": claim.subject, "effect": estimate.value}
        row |= {
            "low": max(-1.0, verdict.low),
            "high": min(1.0, verdict.high),
            "bar": claim.bar,
            "games": estimate.games,
        }
        price = {"fair_points": claim.fair} if isinstance(claim, Bargain) and claim.fair else {}
        return row | price | {"sentence": claim.sentence(estimate.value, self.bench.player.source)}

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
        rows = []
        for rank, (verdict, again) in enumerate(zip(verdicts, elsewhere, strict=True), 1):
            claim, span = verdict.claim, report_sections.span(again)
            holds = True if span["low"] > claim.bar else False if span["high"] < claim.bar else None
            row = self._row(verdict) | {"other_player": span | {"holds": holds if again.games else None}}
            live = not isinstance(claim, Dead)
            benches = self.round(_SUSPECTS, 1 / GLANCE), self.round(_CAUSES, 1 / 2)
            row["causes"] = causes_of(verdict, fired, *benches) if live and rank <= _EXPLAINED else None
            stage = replace(self.round(_EXAMPLES), games=LEAST_GAMES)
            rows.append(
                row
                | {
                    "example": report_sections.example_of(claim, stage, self.folder, f"finding-{rank}")
                    if live
                    else None
                }
            )
        return rows


def _rivals(verdicts: list[Verdict], found: Screening) -> list[Strategy]:
    """The strategies for the heat map: those confirmed, or failing that the two that came nearest."""
    confirmed = [each.claim for each in verdicts if each.confirmed and isinstance(each.claim, Strategy)]
    tried = [claim for claim in found.claims if isinstance(claim, Strategy)]
    return confirmed or sorted(tried, key=lambda claim: -promise(claim, found.claims[claim]))[:2]


def _standing(verdicts: list[Verdict], matrix: dict[str, dict[str, Json]]) -> tuple[list[Verdict], list[str]]:
    """Without strategies that another play answers, and lists that only repeat a unit's finding. Notes say so."""
    bargains = {each.claim.subject for each in verdicts if isinstance(each.claim, Bargain)}
    standing, notes = [], []
    for verdict in verdicts:
        claim = verdict.claim
        row = matrix[claim.subject] if isinstance(claim, Strategy) else {}
        if answers := [name for name, score in row.items() if score["high"] < 0.5]:
            notes.append(f"“{claim.subject}” scores {0.5 + verdict.estimate.value:.1%}, but “{answers[0]}” beats it.")
        elif isinstance(claim, Theme) and bargains & {*claim.goods}:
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
