"""Stock MaskablePPO with the pointer network: python examples/maskable_ppo.py --minutes 10

Its defaults are the published baseline's.
"""

import math
import sys
import time
from collections.abc import Callable
from typing import Annotated

import torch
import typer
from sb3_contrib import MaskablePPO

from dreadfield.agents import load_player
from dreadfield.agents.pointer import PointerPolicy
from dreadfield.engine import load_scenario
from dreadfield.envs.sb3 import DreadfieldVecEnv
from dreadfield.evaluation.matches import match


def train(
    scenario: str = "skirmish",
    opponent: str = "tactician",
    observation: str = "foresight",
    steps: int | None = None,
    seed: int = 0,
    minutes: float = 10,
    games: int = 256,
    watch: Callable[[MaskablePPO], object] = lambda model: None,
) -> MaskablePPO:
    """It lasts `steps` if that is given, and otherwise `minutes` of CPU time. `watch` is called at every step."""
    torch.set_num_threads(1)  # The network is too small to gain from more.
    envs = DreadfieldVecEnv(games, scenario, opponent, shaping=0.005, observation=observation)
    envs.reset()
    envs.step(envs.action_masks().argmax(1))  # Any compiling is over before the clock starts.
    began = time.process_time()

    def time_left() -> float:
        return math.inf if steps is not None else 1 - (time.process_time() - began) / (60 * minutes)

    def go_on(*_: object) -> bool:
        watch(model)
        return time_left() > 0

    model = MaskablePPO(
        PointerPolicy,
        envs,
        n_steps=12,
        batch_size=3 * games // 2,
        n_epochs=1,  # A fresh step costs little more than a second look at an old one.
        learning_rate=lambda steps_left: 0.002 * max(0, min(steps_left, time_left())),
        gamma=0.96,  # Below 1, shaping pays for holding a lead, so even a run of lost games has something to teach.
        gae_lambda=0.8,  # The dice make rewards noisy, so lean on the value head.
        ent_coef=0.005,
        policy_kwargs={"optimizer_kwargs": {"eps": 1e-6, "fused": True}},
        seed=seed,
        device="cpu",
        verbose=1,
    )
    return model.learn(sys.maxsize if steps is None else steps, go_on, log_interval=50)


def main(
    scenario: str = "skirmish",
    opponent: str = "tactician",
    observation: str = "foresight",
    minutes: Annotated[float, typer.Option(min=0.01, help="Of CPU time, on one core.")] = 10,
    steps: Annotated[int | None, typer.Option(min=0, help="In place of --minutes, for a run that repeats.")] = None,
    seed: int = 0,
    save: str | None = None,
) -> None:
    model = train(scenario, opponent, observation, steps, seed, minutes)
    if save:
        model.save(save)
    print(f"After {model.num_timesteps:,} steps:")
    print(match(load_scenario(scenario), load_player(model), load_player(opponent), games=1000, seed=seed))


if __name__ == "__main__":
    typer.run(main)
