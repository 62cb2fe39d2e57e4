"""Which rule is behind a finding: each suspect is switched off, and the effect measured again."""

import contextlib
import math
from collections.abc import Iterable
from dataclasses import replace

from dreadfield.engine import InputError
from dreadfield.evaluation.estimates import Estimate
from dreadfield.evaluation.sheets import Json
from dreadfield.evaluation.stress.bench import Bench
from dreadfield.evaluation.stress.claims import Claim, start_all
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
        ranked = _ranked(claim, suspects, glance)
        if ranked and abs(ranked[0][1].value) < effect.value / 2:
            ranked = sorted(ranked + _ranked(claim, ranked[0][0].parts, glance), key=lambda each: abs(each[1].value))
        suspects = [suspect for suspect, _ in ranked[:_FINALISTS]]
    causes = []
    for suspect, left in _ranked(claim, suspects, bench):
        kept = left.value / effect.value
        share = Estimate(1 - kept, math.hypot(left.error, kept * effect.error) / effect.value, left.games)
        low, high = share.interval()
        causes.append(
            {
                "with": suspect.name,
                "rule": suspect.rule,
                "effect": left.value,
                "share": share.value,
                "low": low,
                "high": high,
            }
        )
    return causes


def _ranked(claim: Claim, suspects: Iterable[Suspect], bench: Bench) -> list[tuple[Suspect, Estimate]]:
    """Each suspect with the effect that is left without it. One that takes away the very option proves nothing."""
    started = []
    for suspect in suspects:
        with contextlib.suppress(InputError):  # The scenario cannot be played without it.
            other, scenario = claim.acquitted_of(suspect, bench.scenario)
            started.append((suspect, start_all([other], replace(bench, scenario=scenario))))
    measured = [(suspect, left()[0]) for suspect, left in started]
    return sorted((each for each in measured if each[1].games), key=lambda each: abs(each[1].value))
