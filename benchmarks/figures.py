"""Take every figure of docs/speed.md, and print its tables. It needs two idle cores for about five minutes.

    python benchmarks/figures.py --python /tmp/peers/bin/python --write

peers.py says how to install the peers, and targets.py explains `--against` and `--compile`.
"""

import argparse
import os
import platform
import re
import time
from pathlib import Path

import peers
import scaling
import stages
import targets

from dreadfield.engine import load_scenario
from dreadfield.envs.reference import with_section
from dreadfield.evaluation.speed import measure

PAGE = Path(__file__).parents[1] / "docs" / "speed.md"


def cartpole_steps_per_s():
    import torch
    from stable_baselines3 import PPO

    torch.set_num_threads(1)
    model, start = PPO("MlpPolicy", "CartPole-v1", seed=0, device="cpu"), time.process_time()
    return model.learn(2 * model.n_steps).num_timesteps / (time.process_time() - start)


def one_core():
    speeds, cartpole = measure(load_scenario("skirmish")), cartpole_steps_per_s()
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    return f"""On {os.cpu_count()} cores of an {processor}, with Python {platform.python_version()}:

| Measure | On one core |
|---|--:|
| Steps/s through `gym.make_vec`, 64 environments | {speeds.env_steps_per_s:,.0f} |
| Steps/s through `gym.make` | {speeds.single_steps_per_s:,.0f} |
| Whole games/s, `tactician` against itself | {speeds.bot_games_per_s:,.0f} |
| Training steps/s against the bots, updates included | {speeds.train_steps_per_s:,.0f} |
| The same for SB3's default PPO on CartPole | {cartpole:,.0f} |
| Checksum | `{speeds.checksum}` |"""


def figures(options):
    yield "stages", stages.table()
    yield "one-core", one_core()
    yield from zip(("batch", "threads", "armies"), scaling.tables(), strict=True)
    if options.python:
        yield "peers", peers.table(options.python, options.seconds)
    yield from targets.tables(options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    targets.add_options(parser)
    parser.add_argument("--write", action="store_true", help="put the figures into docs/speed.md")
    options = parser.parse_args()
    for name, text in figures(options):
        print(text, end="\n\n", flush=True)
        if options.write:
            PAGE.write_text(with_section(PAGE.read_text(), name, text))
