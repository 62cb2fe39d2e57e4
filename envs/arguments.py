"""What users pass to an environment, checked and put as a batch takes it."""

import importlib
from typing import Any

import numpy as np

from dreadfield.engine import Action, InputError, Scenario, load_scenario
from dreadfield.engine.inputs.errors import quoted
from dreadfield.engine.jit.compiler import Ints
from dreadfield.envs.games import Mover


def player_from(source: Any) -> Mover:
    """The one place where this folder looks up to `agents`, and only once an environment is made."""
    player: Mover = importlib.import_module("dreadfield.agents").load_player(source, 0)
    return player


def checked_count(name: str, count: Any, most: int) -> int:
    if not isinstance(count, int | np.integer) or not 1 <= int(count) <= most:
        raise InputError(f"{name} is a whole number from 1 to {most:,}, not {quoted(count)}")
    return int(count)


def as_indices(actions: Any, count: int) -> Ints:
    """Actions as the kernels take them."""
    try:
        given = np.asarray(actions.index if isinstance(actions, Action) else actions)
    except ValueError:  # A ragged list.
        given = np.empty(0)
    if given.dtype.kind not in "iu" or given.size != count:
        raise InputError(f"expected {count} whole number(s) as the action, not {quoted(actions)}")
    return given.astype(np.int64).ravel()


def loaded_scenarios(scenario: Any) -> list[Scenario]:
    listed = scenario if isinstance(scenario, list | tuple) else [scenario]
    if not listed:
        raise InputError("the list of scenarios is empty")
    return [load_scenario(one) for one in listed]
