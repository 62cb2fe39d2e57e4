"""Tune `tactician`'s weights by an evolution strategy, and print them for agents/tactics/mind.py.

It ends by playing them against the present weights on unseen seeds. Keep them only if they win.

Usage: python benchmarks/tune_tactician.py [GENERATIONS]
"""

import sys

import numpy as np

from dreadfield.agents.bots import WEIGHTS, Bot
from dreadfield.engine import Scenario, load_scenario
from dreadfield.engine.rules.flow.victory import score_of
from dreadfield.evaluation.matches import match
from dreadfield.evaluation.running.arena import battle_seeds, play_pairs

TRIALS, PAIRS, SPREAD, RATE = 200, 8, 0.45, 8.0
TUNING_SEED = 7000


def bot(logs: np.ndarray) -> Bot:
    return Bot("tactician", weights=dict(zip(WEIGHTS, np.exp(logs), strict=True)))


def edge(scenario: Scenario, first: Bot, second: Bot, seed: int) -> float:
    """A softened win: the margin says more a game than the result does."""
    games = next(play_pairs(scenario, first, second, battle_seeds(seed, PAIRS)))
    return float(np.mean([np.tanh((score_of(g.state, g.seat) - score_of(g.state, 1 - g.seat)) / 200) for g in games]))


def main(generations: int) -> None:
    scenario, rng, logs = load_scenario("mirror"), np.random.default_rng(0), np.log(list(WEIGHTS.values()))
    for generation in range(generations):
        steps = rng.choice([-SPREAD, SPREAD], (TRIALS, len(logs)))
        seeds = TUNING_SEED + generation * TRIALS + np.arange(TRIALS)
        edges = [edge(scenario, bot(logs + step), bot(logs - step), s) for step, s in zip(steps, seeds, strict=True)]
        logs += RATE / (1 + generation / 4) * np.array(edges) @ steps / TRIALS
    for name, weight in zip(WEIGHTS, np.exp(logs), strict=True):
        print(f"{name} = {weight:.3g}")
    for name in ("mirror", "skirmish"):
        print(name, match(load_scenario(name), bot(logs), Bot("tactician"), 3000, TUNING_SEED - 1))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 16)
