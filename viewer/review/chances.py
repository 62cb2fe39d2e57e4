"""Red's chance to win a position, and how much of a change in it was the dice's doing."""

import numpy as np

from dreadfield.agents.lookahead.player import LookAhead
from dreadfield.engine import Battle
from dreadfield.viewer.review.retrace import Decision

_COPIES = 24


def red_chance(judge: LookAhead, battle: Battle) -> float:
    """Every position meets the same luck in its rollouts, so the graph moves only when the game does."""
    return _mean_view(judge, [battle] * _COPIES)


def _mean_view(judge: LookAhead, battles: list[Battle]) -> float:
    """Of both sides, so that it does not jump with whose move it is."""
    return float((judge.look_ahead(battles, "red") + 1 - judge.look_ahead(battles, "blue")).mean()) / 2


def red_luck(judge: LookAhead, decision: Decision, chance_after: float, seed: int) -> float:
    """The chance after the dice that fell, less that after other dice. Over many games it sums to nothing."""
    if decision.before.state.dice.seed == decision.after.state.dice.seed:
        return 0.0
    others = [decision.before.copy() for _ in range(_COPIES)]
    for battle, dice in zip(others, np.random.SeedSequence(seed).generate_state(_COPIES, np.uint64), strict=True):
        battle.state.dice.seed = dice
        battle.apply(decision.action.index, log=False)
    return chance_after - _mean_view(judge, others)
