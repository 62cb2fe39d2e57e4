"""Dreadfield as an environment. Importing this registers `Dreadfield-v0`."""

import gymnasium

gymnasium.register(
    "Dreadfield-v0",
    entry_point="dreadfield.envs.single:DreadfieldEnv",
    vector_entry_point="dreadfield.envs.vector:DreadfieldVectorEnv",
)
