"""What the adapters share on top of a batch: settings that may be changed, and the forms of what they return."""

import inspect
from collections.abc import Collection, Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from dreadfield.engine.inputs.errors import InputError, quoted
from dreadfield.envs.batch import Batch
from dreadfield.envs.observation.layout import Layout

SETTINGS = ("scenario", "rules", "opponent", "seat", "shaping", "strict")
_STOCK_WRAPPERS = ("gymnasium.", "stable_baselines3.", "sb3_contrib.")


class Setting:
    """An attribute of an environment that its batch holds."""

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, env: Any, _owner: type | None = None) -> Any:
        return self if env is None else getattr(env.batch, self._name)

    def __set__(self, env: Any, value: Any) -> None:
        if "batch" in vars(env):  # Before that, a subclass is only noting its arguments.
            setattr(env.batch, self._name, value)


class HasBatch:
    """An environment whose arguments are attributes too, which hold from each game's next battle."""

    batch: Batch
    scenario, rules, opponent, seat, shaping, strict = (Setting() for _ in SETTINGS)

    @property
    def layout(self) -> Layout:
        """The shapes and names of its observations and actions."""
        return self.batch.layout

    def set_opponent(self, opponent: Any) -> None:
        """From each game's next battle: a player, None for nobody, or a league, which is a dict of them and weights."""
        self.batch.set_opponent(opponent)


def take_settings_from_wrappers(env: HasBatch) -> None:
    """Take over the settings that were left on the wrappers through which `reset` is being called.

    `env.opponent = ...` on what `gym.make` returns, and SB3's `set_attr`, stop at the outermost wrapper. Gymnasium
    gives an environment no other way to its wrappers than the call stack. A user's own wrapper is left alone.
    """
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        wrapper = frame.f_locals.get("self") if frame.f_code.co_name == "reset" else None
        if isinstance(wrapper, gymnasium.Wrapper) and type(wrapper).__module__.startswith(_STOCK_WRAPPERS):
            for name in SETTINGS:
                if name in vars(wrapper) and id(wrapper.unwrapped) == id(env):
                    setattr(env, name, vars(wrapper).pop(name))


def unknown_option(options: Any, known: Collection[str] = ()) -> str | None:
    """What is wrong with the options of a `reset`."""
    if options is not None and not isinstance(options, Mapping):
        return f"the options of reset are a dict, not {quoted(options)}"
    for name in options or ():
        if name not in known:
            cure = f"set env.unwrapped.{name} before the reset" if name in SETTINGS else "pass it beside options"
            return f"reset has no option {quoted(name)}" + (f"; {cure}" if name in (*SETTINGS, "seed") else "")
    return None


def check_options(options: Any, known: Collection[str] = ()) -> None:
    if cause := unknown_option(options, known):
        raise InputError(cause)


def observation_space(batch: Batch, with_mask: bool) -> spaces.Space[Any]:
    if not with_mask:
        return batch.observation_space
    return spaces.Dict(observation=batch.observation_space, action_mask=spaces.Box(0, 1, (batch.actions,), np.int8))


def packed(observation: Any, mask: Any, with_mask: bool) -> Any:
    return {"action_mask": mask.copy(), "observation": observation} if with_mask else observation


def ending(outcome: Any) -> dict[str, Any]:
    """What the last step of a battle adds to its info."""
    return {"scores": {side: float(outcome[side]) for side in ("red", "blue")}, "winner": WINNERS[outcome["result"]]}


WINNERS = np.array(["red", "blue", None, None], object)
"""By `Result`."""
