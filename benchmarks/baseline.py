"""The benchmark suite's baseline: stock MaskablePPO with `MlpPolicy`, from nothing, on three seeds.

python benchmarks/baseline.py
"""

import argparse
import json

import torch
from sb3_contrib import MaskablePPO

from dreadfield.envs.sb3 import DreadfieldVecEnv
from dreadfield.evaluation.benchmark import benchmark
from dreadfield.evaluation.running.workers import Workers

SETTINGS = {"n_steps": 64, "batch_size": 512, "n_epochs": 4, "learning_rate": 1e-3, "gamma": 1.0}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=500_000)
    steps = parser.parse_args().steps
    torch.set_num_threads(1)
    first, second, third = (
        MaskablePPO("MlpPolicy", DreadfieldVecEnv(64, shaping=0.005), seed=seed, **SETTINGS).learn(steps)
        for seed in range(3)
    )
    with Workers() as workers:
        print(json.dumps(benchmark(workers, ["__main__:first", "__main__:second", "__main__:third"]), indent=1))
