"""From a first look at many claims to the few that hold on fresh seeds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from scipy.optimize import brentq
from scipy.special import ndtr

from dreadfield.evaluation.stats.estimates import Estimate, z_for
from dreadfield.evaluation.stress.claims import Claim
from dreadfield.evaluation.stress.claims.plays import Dead

MOST_CONFIRMED = 12
"""And twice as many dead options, which cost less to confirm."""
POWER = 0.8
_PROMISING = 0.5
"""Standard errors over its bar."""
_TRIFLE = 0.02


@dataclass(frozen=True)
class Verdict:
    """The intervals of all of a report's verdicts hold at once, 95 times in 100."""

    claim: Claim
    estimate: Estimate
    low: float
    high: float

    @property
    def confirmed(self) -> bool:
        return self.low > self.claim.bar

    @property
    def unsettled(self) -> bool:
        """It is over its bar by no more than luck would give, and could yet be large enough to matter."""
        return not self.confirmed and self.estimate.value > self.claim.bar and self.high > self.claim.bar + _TRIFLE


def promise(claim: Claim, estimate: Estimate) -> float:
    return (estimate.value - claim.bar) / estimate.error if estimate.games else -1e9


def _places(claim: Claim) -> int:
    """On the shortlist, for claims like this one."""
    return 2 * MOST_CONFIRMED if isinstance(claim, Dead) else MOST_CONFIRMED


def shortlist(screened: Mapping[Claim, Estimate]) -> list[Claim]:
    ranked = sorted(screened, key=lambda claim: -promise(claim, screened[claim]))
    likely = [claim for claim in ranked if promise(claim, screened[claim]) > _PROMISING]
    queues = ([claim for claim in likely if isinstance(claim, Dead) == dead] for dead in (False, True))
    return [claim for queue in queues for place, claim in enumerate(queue) if place < _places(claim)]


def judge(screened: Mapping[Claim, Estimate], afresh: Callable[[Sequence[Claim]], list[Estimate]]) -> list[Verdict]:
    """The first look only chooses. All that is reported comes from fresh seeds, so the choosing cannot bias it.

    The furthest over its bar comes first. What players would merely leave on the shelf comes last.
    """
    claims = shortlist(screened)
    verdicts = [
        Verdict(claim, estimate, *estimate.interval(z_for(len(claims))))
        for claim, estimate in zip(claims, afresh(claims), strict=True)
        if estimate.games
    ]
    return sorted(verdicts, key=lambda each: (each.claim.shelved, each.claim.bar - each.estimate.value))


def smallest_visible(claim: Claim, first_error: float, final_error: float, screened: Mapping[Claim, Estimate]) -> float:
    """The effect with which it would win a place on this shortlist and then be confirmed, four times in five."""
    others = shortlist({other: estimate for other, estimate in screened.items() if other != claim})
    rivals = [promise(other, screened[other]) for other in others if _places(other) == _places(claim)]
    crowded = len(rivals) == _places(claim)
    entry, proof = min(rivals) if crowded else _PROMISING, z_for(len(others) + (not crowded))

    def shortfall(margin: float) -> float:
        return float(ndtr(margin / first_error - entry) * ndtr(margin / final_error - proof)) - POWER

    return claim.bar + brentq(shortfall, 0, (entry + 4) * first_error + (proof + 4) * final_error)
