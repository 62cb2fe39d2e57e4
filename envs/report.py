"""What one step of a batch gives back."""

import copy
from typing import Any, cast

import numpy as np

from dreadfield.engine.jit.compiler import Doubles
from dreadfield.engine.jit.records import dtype_of
from dreadfield.envs.stepping import Flags, Outcome

_OUTCOME = dtype_of(Outcome)


class Report:
    """Fresh arrays for one step: SB3 and Gymnasium both keep what they are given."""

    __slots__ = ("masks", "observations", "outcomes")

    def __init__(self, count: int, width: int, actions: int) -> None:
        self.observations, self.masks = np.empty((count, width), np.float32), np.empty((count, actions), np.int8)
        self.outcomes: Any = np.zeros(count, _OUTCOME)
        """An `Outcome` for each game."""

    def __getitem__(self, rows: slice) -> "Report":
        part = copy.copy(self)
        part.observations, part.masks, part.outcomes = self.observations[rows], self.masks[rows], self.outcomes[rows]
        return part

    @property
    def rewards(self) -> Doubles:
        """A copy, as the next two are: callers keep them, and a reset rewrites the report."""
        return cast(Doubles, self.outcomes["reward"].copy())

    @property
    def ended(self) -> Flags:
        return cast(Flags, self.outcomes["ended"].copy())

    @property
    def illegal(self) -> Flags:
        return cast(Flags, self.outcomes["illegal"].copy())
