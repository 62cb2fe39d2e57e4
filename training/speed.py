"""How fast training runs."""

import time
from contextlib import closing

import torch
from stable_baselines3.common.logger import Logger

from dreadfield.engine import Scenario
from dreadfield.training.league import League
from dreadfield.training.learner import GuidedPPO
from dreadfield.training.policy import EntityPolicy
from dreadfield.training.settings import Settings


def training_speed(scenario: Scenario, seconds: float) -> float:
    """Steps for each second of CPU time, on one thread: PPO against the bots, updates included."""
    settings, threads = Settings(imitation=0, self_play=0, threads=1, steps=10**12), torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with closing(League(settings, [scenario])) as league:
            model = GuidedPPO(EntityPolicy, league)
            model.set_logger(Logger(None, []))
            model.learn(1)  # A whole rollout, in which the kernels load.
            began, before = time.process_time(), model.num_timesteps
            while model.num_timesteps == before or time.process_time() - began < seconds:
                model.learn(1, reset_num_timesteps=False)
            return (model.num_timesteps - before) / (time.process_time() - began)
    finally:
        torch.set_num_threads(threads)
