"""Dreadfield as an environment. Importing this registers `Dreadfield-v0` and `Dreadfield-v1`."""

import gymnasium

from dreadfield.envs.observation.layout import Layout
from dreadfield.envs.observation.observer import observe
from dreadfield.envs.versions import VERSIONS

__all__ = ["Layout", "observe"]

for _version in VERSIONS:
    gymnasium.register(
        _version.name,
        entry_point="dreadfield.envs.single:DreadfieldEnv",
        vector_entry_point="dreadfield.envs.vector:DreadfieldVectorEnv",
        kwargs={"version": _version.number},
    )
