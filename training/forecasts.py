"""Auxiliary targets: how the battle's totals will have changed a few steps on.

The result is one noisy number a game. These teach the network at every step what is about to happen.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents.neural.rows import Rows
from dreadfield.engine.jit.compiler import FloatRows
from dreadfield.envs.observation.columns import HEADER_COLUMNS

TOTALS = [HEADER_COLUMNS.index(name) for name in ("lead", "own_worth", "enemy_worth", "objective_lead")]
_STEPS_AHEAD = 12


def changes_ahead(rollout: Sequence[Rows], episode_starts: NDArray[Any]) -> FloatRows:
    """A row for each step, in standard deviations. It is NaN if the game or the rollout ended too soon."""
    totals, battles = np.array([rows.header[:, TOTALS] for rows in rollout]), episode_starts.cumsum(0)
    ahead, changes = min(_STEPS_AHEAD, max(1, len(totals) // 2)), np.full_like(totals, np.nan)
    known = battles[ahead:] == battles[:-ahead]
    if len(found := (totals[ahead:] - totals[:-ahead])[known]):
        changes[:-ahead][known] = found / (found.std(0) + 1e-2)
    return changes.reshape(-1, len(TOTALS))
