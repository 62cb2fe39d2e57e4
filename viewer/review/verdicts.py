"""Judging one decision, from only what its side could know.

The better order is chosen on one set of imagined games, and its gain is measured on another. Among several orders
one always looks best by luck, and measuring it on the games that chose it would count that luck as a mistake.
"""

from dataclasses import dataclass

import numpy as np

from dreadfield.agents.lookahead.player import LookAhead
from dreadfield.engine import Battle

_SIFTING = ((6, 12), (2, 32))
"""Round by round: so many other orders are still tried, each on so many redrawn copies."""
_PROMISING = 0.015
_FEW_COPIES, _MANY_COPIES = 32, 200
_SURE = 2.58
"""Standard errors in a 99% interval. A game has a hundred decisions, so at 95% a few would be blamed by chance."""
GRADES = {"blunder": 0.15, "mistake": 0.07, "inaccuracy": 0.03}
"""The least loss for each."""


@dataclass(frozen=True)
class Verdict:
    better: int
    """The index of the order that looked best. Measured anew, it may turn out worse than the one played."""
    chance: float
    """Of winning, with the order that was played."""
    gain: float
    margin: float

    @property
    def grade(self) -> str | None:
        return next((name for name, least in GRADES.items() if self.gain >= least and self.gain > self.margin), None)


def verdict_on(judge: LookAhead, battle: Battle, played: int, seed: int) -> Verdict | None:
    """None if no other order looks better."""
    seeds = iter(np.random.SeedSequence(seed).generate_state(len(_SIFTING) + 1).tolist())
    rivals = [index for index in judge.shortlist(battle, _SIFTING[0][0]) if index != played]
    totals, tried = np.zeros(len(rivals)), 0
    for count, copies in _SIFTING:
        ahead = [place for place in np.argsort(-totals, kind="stable")[:count] if not tried or totals[place] > 0]
        if not ahead:
            return None
        rivals = [rivals[place] for place in ahead]
        chances = judge.try_out(battle, [played, *rivals], copies, seed=next(seeds))
        totals, tried = totals[ahead] + (chances[:, 1:] - chances[:, :1]).sum(axis=0), tried + copies
    if totals.max() <= 0:
        return None
    better, copies = rivals[totals.argmax()], _MANY_COPIES if totals.max() / tried >= _PROMISING else _FEW_COPIES
    chances = judge.try_out(battle, [played, better], copies, seed=next(seeds))
    gains = chances[:, 1] - chances[:, 0]
    margin = _SURE * float(gains.std(ddof=1)) / copies**0.5
    return Verdict(int(better), float(chances[:, 0].mean()), float(gains.mean()), margin)
