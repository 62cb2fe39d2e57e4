"""What `dreadfield train --minutes 10` reaches on one core, and how soon.

python benchmarks/learning.py runs/ten --seed 1
"""

import argparse
from pathlib import Path

from stable_baselines3.common.callbacks import BaseCallback

from dreadfield.agents import load_player
from dreadfield.evaluation.matches import match
from dreadfield.training import Settings, train

SHARES = (0.15, 0.2, 0.25, 0.3, 0.5)
"""Of the run, at which the agent is also scored. Imitation ends at the first."""
MATCH_SEED = 2027


class Snapshots(BaseCallback):
    def __init__(self):
        super().__init__()
        self.players = []

    def _on_step(self):
        return True

    def _on_rollout_start(self):
        if len(self.players) < len(SHARES) and self.model.done >= SHARES[len(self.players)]:
            self.players.append((self.model.progress.seconds, self.model.num_timesteps, load_player(self.model)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--games", type=int, default=4000, help="for the last score; the others get a quarter")
    given, snapshots = parser.parse_args(), Snapshots()
    trained = train(Settings(seed=given.seed, minutes=given.minutes, threads=1), given.out, snapshots)
    earlier = [(*each, given.games // 4) for each in snapshots.players]
    for seconds, steps, player, games in (
        *earlier,
        (trained.seconds, trained.steps, load_player(given.out), given.games),
    ):
        score = match(trained.scenario, player, load_player("tactician"), games, MATCH_SEED)
        print(f"| {seconds:.0f} s | {steps:,} | {games:,} | {score.score:.3f} | {score.low:.3f}–{score.high:.3f} |")
