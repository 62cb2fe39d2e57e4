"""Take every figure of docs/speed.md, and print its tables. It needs two idle cores for about two minutes.

    python benchmarks/figures.py --python /tmp/peers/bin/python --write

peers.py says how to install the peers. `--compile` times the first compile too, which doubles the wait.
"""

import argparse
import os
import platform
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import peers
import scaling
import stages

from dreadfield.engine import load_scenario
from dreadfield.envs.reference import with_section
from dreadfield.evaluation.speed import measure

PAGE = Path(__file__).parents[1] / "docs" / "speed.md"
FIRST_STEP = """
import gymnasium
env = gymnasium.make("dreadfield.envs:Dreadfield-v0")
env.reset(seed=0)
env.step(0)
"""


def cpu_seconds_to_first_step(**environment):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    subprocess.run([sys.executable, "-c", FIRST_STEP], env=os.environ | environment, check=True)
    return spent() - before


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
| Seconds from starting Python to the first step | {cpu_seconds_to_first_step():.1f} |
| Checksum | `{speeds.checksum}` |"""


def first_compile():
    with tempfile.TemporaryDirectory() as empty:
        seconds = cpu_seconds_to_first_step(DREADFIELD_CACHE=empty)
    return f"With an empty cache, the first step comes after {seconds:.0f} s of CPU time."


def figures(options):
    yield "stages", stages.table()
    yield "one-core", one_core()
    yield from zip(("batch", "threads", "armies"), scaling.tables(), strict=True)
    if options.python:
        yield "peers", peers.table(peers.race(options.python, 0.5))
    if options.compile:
        yield "compile", first_compile()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", help="an interpreter that has the peers; without it they are left out")
    parser.add_argument("--compile", action="store_true", help="time the first compile too")
    parser.add_argument("--write", action="store_true", help="put the figures into docs/speed.md")
    options = parser.parse_args()
    for name, text in figures(options):
        print(text, end="\n\n", flush=True)
        if options.write:
            PAGE.write_text(with_section(PAGE.read_text(), name, text))
