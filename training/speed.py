"""How fast training runs."""

import time

import torch

from dreadfield.engine import Scenario
from dreadfield.training.run import Run, first_network
from dreadfield.training.settings import Settings


def training_speed(scenario: Scenario, seconds: float) -> float:
    """Steps for each second of CPU time, on one thread: PPO against the bots, updates included."""
    settings, threads = Settings(imitation=0, self_play=0, threads=1, minutes=1000), torch.get_num_threads()
    run = Run(settings, [scenario], first_network(settings))
    torch.set_num_threads(1)
    try:
        run.advance()
        began, before = time.process_time(), run.progress.steps
        while run.progress.steps == before or time.process_time() - began < seconds:
            run.advance()
        return (run.progress.steps - before) / (time.process_time() - began)
    finally:
        torch.set_num_threads(threads)
