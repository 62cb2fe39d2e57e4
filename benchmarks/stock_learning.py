"""Stock MaskablePPO and PPO, with `MlpPolicy` and no code of ours, learning one small scenario.

    python benchmarks/stock_learning.py

Scores are over paired games on seeds that no environment deals. An unmasked learner's illegal actions become "hold",
so it has learnt something only if it beats the player that always takes that substitute.
"""

import argparse
import time

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env

from dreadfield.agents import load_player
from dreadfield.engine import load_scenario
from dreadfield.evaluation.matches import match

GAMES = 2000
SETTINGS = {"n_steps": 128, "batch_size": 256, "n_epochs": 4, "learning_rate": 1e-3}


class Substitutions(BaseCallback):
    def __init__(self):
        super().__init__()
        self.flags = []

    def _on_step(self):
        self.flags += [info["illegal"] for info in self.locals["infos"]]
        return True

    def __str__(self):
        tenths = np.array_split(self.flags, 10)
        return f"{tenths[0].mean():.0%}, then {tenths[-1].mean():.0%}"


def substitute(battle):
    return battle.state.offers[0].index


def main(options):
    torch.set_num_threads(1)
    scenario = load_scenario(options.scenario)

    def score(player):
        result = match(scenario, load_player(player, 0), load_player(options.opponent, 0), GAMES, options.seed)
        return f"{result.score:.2f} ({result.low:.2f}–{result.high:.2f})"

    print(f"| Player | Score against `{options.opponent}` (95%) | Untrained | Substituted: first tenth, last | CPU s |")
    print("|---|--:|--:|--:|--:|")
    for name, player in {
        "`random`": "random",
        "Always the substitute": substitute,
        "`tactician`": "tactician",
    }.items():
        print(f"| {name} | {score(player)} | | | |", flush=True)
    for algorithm in (MaskablePPO, PPO):
        arguments = {"scenario": options.scenario, "opponent": options.opponent}
        envs = make_vec_env("dreadfield.envs:Dreadfield-v0", 16, options.seed, env_kwargs=arguments)
        model, substitutions = algorithm("MlpPolicy", envs, seed=options.seed, **SETTINGS), Substitutions()
        before, start = score(model), time.process_time()
        model.learn(options.steps, substitutions)
        spent = time.process_time() - start
        print(f"| `{algorithm.__name__}` | {score(model)} | {before} | {substitutions} | {spent:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scenario", default="tank-duel")
    parser.add_argument("--opponent", default="random")
    parser.add_argument("--steps", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0)
    main(parser.parse_args())
