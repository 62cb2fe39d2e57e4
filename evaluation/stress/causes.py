"""Which rule is behind a finding: each suspect is switched off, and the effect measured again."""

import contextlib
from collections.abc import Iterable
from dataclasses import replace

from dreadfield.engine import InputError
from dreadfield.evaluation.output.sheets import Json
from dreadfield.evaluation.stats.estimates import Estimate, quotient
from dreadfield.evaluation.stress.claims import Claim, start_all
from dreadfield.evaluation.stress.game_round import Bench
from dreadfield.evaluation.stress.suspects import Suspect
from dreadfield.evaluation.stress.verdicts import Verdict

_FINALISTS = 3


def causes_of(verdict: Verdict, fired: set[str], glance: Bench, bench: Bench) -> list[Json]:
    """The likeliest suspects at a `glance`, measured afresh on `bench`; the one that explains most comes first."""
    claim, effect = verdict.claim, verdict.estimate
    if effect.interval()[0] <= 0:  # There is no advantage to explain.
        return []
    suspects = list(claim.suspects(bench.scenario, fired))
    if len(suspects) > _FINALISTS or any(suspect.parts for suspect in suspects):
        ranked = measured_without(claim, suspects, glance)
        if ranked and ranked[0][1].value < effect.value / 2:
            ranked = sorted(ranked + measured_without(claim, ranked[0][0].parts, glance), key=_unexplained)
        suspects = [suspect for suspect, _ in ranked[:_FINALISTS]]
    causes = []
    for suspect, left in measured_without(claim, suspects, bench):
        if kept := quotient(left, effect):
            share = dict(zip(("share", "high", "low"), (1 - each for each in kept), strict=True))
            causes.append({"with": suspect.name, "rule": suspect.rule, "effect": left.value, **share})
    return causes


def _unexplained(measured: tuple[Suspect, Estimate]) -> float:
    """An effect that is reversed is mostly explained. Several changes at once must do clearly better than one."""
    suspect, left = measured
    return max(left.value, -left.value / 2) + 2 * left.error * (len(suspect.changes) > 1)


def measured_without(claim: Claim, suspects: Iterable[Suspect], bench: Bench) -> list[tuple[Suspect, Estimate]]:
    """Each suspect with the effect that is left without it. One that takes away the very option proves nothing."""
    started = []
    for suspect in suspects:
        with contextlib.suppress(InputError):  # The scenario cannot be played without it.
            other, scenario = claim.acquitted_of(suspect, bench.scenario)
            started.append((suspect, start_all([other], replace(bench, scenario=scenario))))
    measured = [(suspect, left()[0]) for suspect, left in started]
    return sorted((each for each in measured if each[1].games), key=_unexplained)
