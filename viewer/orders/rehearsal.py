"""Copies of a battle to try orders on, so that the rules themselves say what each needs and where it leads."""

from functools import cache
from typing import Any, cast

import numpy as np

from dreadfield.engine import Battle
from dreadfield.engine.jit.records import readable
from dreadfield.engine.model.access import copy_of
from dreadfield.engine.model.enums import NOWHERE, Ground
from dreadfield.engine.model.state import MAX_SCRIPT, State

_OFF_TABLE = -1000 - 1000j
_UNKILLABLE = 100


def _without_secrets(battle: Battle) -> State:
    """CORE-11: whatever the side to move may not know is taken off its table."""
    state = copy_of(battle.state)
    state.dice.seed = 0
    for unit in state.units[: state.unit_starts[2]]:
        if unit.hidden and unit.side != state.to_move:
            unit.at, unit.building = _OFF_TABLE, NOWHERE
    for site in state.sites[state.site_starts[Ground.MINEFIELD] : state.site_starts[Ground.MINEFIELD + 1]]:
        if not site.known[state.to_move]:
            site.at = _OFF_TABLE
    return state


def rehearsal(battle: Battle) -> Battle:
    """A copy in which every die rolls a 1, so that each test is met and passed, and nothing falls or interrupts."""
    state = _without_secrets(battle)
    state.traits_on[:] = [0] * len(state.traits_on)
    state.script.on, state.script.count, state.script.used = True, MAX_SCRIPT, 0
    state.script.rolls[:] = [1] * MAX_SCRIPT
    for unit in state.units[: state.unit_starts[2]]:
        unit.wounds_left[:] = [wounds and _UNKILLABLE for wounds in unit.wounds_left]
        if unit.side != state.to_move:
            unit.overwatch = False
            for crewman in unit.vehicle.crew:
                crewman.reaction = False
    return Battle.of(battle.scenario, state)


def as_known(battle: Battle) -> State:
    """A copy to put questions to, but not to play on. Its integers are wide, since uncompiled rules would overflow."""
    state = np.asarray(_without_secrets(battle)).reshape(1)
    return cast(State, state.astype(readable(_widened(state.dtype)))[0])


@cache
def _widened(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.subdtype:
        return np.dtype((_widened(dtype.base), dtype.shape))
    if dtype.names:
        return np.dtype([(name, _widened(dtype[name])) for name in dtype.names], align=True)
    return np.dtype(np.int64) if dtype.kind == "i" else dtype
