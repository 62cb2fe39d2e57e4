"""Which rule is behind a finding: each suspect is switched off, and the effect measured again."""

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
_SWEEPING = 0.3
_REVERSED = 0.25
"""However far an effect is reversed, no more than this share of it counts as unexplained."""


def causes_of(verdict: Verdict, fired: set[str], glance: Bench, bench: Bench) -> tuple[list[Json], list[Json]]:
    """The likeliest suspects at a `glance`, measured afresh on `bench`, and the suspects that could not be tried.

    The one that explains most comes first.
    """
    claim, effect, skipped = verdict.claim, verdict.estimate, dict[str, str]()
    if effect.interval()[0] <= 0:  # There is no advantage to explain.
        return [], []

    def unexplained(measured: tuple[Suspect, Estimate]) -> float:
        """A reversed effect is mostly explained. A change of many things must do clearly better than one of few."""
        suspect, left = measured
        breadth = 2 * left.error * (len(suspect.changes) > 1) + _SWEEPING * effect.value * suspect.sweeping
        return max(left.value, min(-left.value / 2, _REVERSED * effect.value)) + breadth

    suspects = list(claim.suspects(bench.scenario, fired))
    if len(suspects) > _FINALISTS or any(suspect.parts for suspect in suspects):
        ranked = sorted(_measured_without(claim, suspects, glance, skipped), key=unexplained)
        if ranked and ranked[0][1].value < effect.value / 2:
            ranked = sorted(ranked + _measured_without(claim, ranked[0][0].parts, glance, skipped), key=unexplained)
        suspects = [suspect for suspect, _ in ranked[:_FINALISTS]]
    causes = []
    for suspect, left in sorted(_measured_without(claim, suspects, bench, skipped), key=unexplained):
        if kept := quotient(left, effect):
            share = dict(zip(("share", "high", "low"), (1 - each for each in kept), strict=True))
            causes.append({"with": suspect.name, "rule": suspect.rule, "effect": left.value, **share})
    return causes, [{"with": name, "why": why} for name, why in skipped.items()]


def _measured_without(
    claim: Claim, suspects: Iterable[Suspect], bench: Bench, skipped: dict[str, str]
) -> list[tuple[Suspect, Estimate]]:
    """Each suspect with the effect that is left without it. The rest go in `skipped`, each with the reason."""
    started = []
    for suspect in suspects:
        try:
            other, scenario = claim.acquitted_of(suspect, bench.scenario)
            started.append((suspect, start_all([other], replace(bench, scenario=scenario))))
        except InputError as error:
            skipped[suspect.name] = f"the scenario cannot be played so: {error}"
    measured = [(suspect, left()[0]) for suspect, left in started]
    skipped |= {suspect.name: "there is then nothing to measure" for suspect, left in measured if not left.games}
    return [(suspect, left) for suspect, left in measured if left.games]
