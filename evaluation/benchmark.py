"""The fixed suite, for one agent or for several runs of one training method."""

import math
import os
from collections.abc import Sequence

import numpy as np

from dreadfield.engine import InputError, load_scenario
from dreadfield.engine.inputs.errors import quoted
from dreadfield.evaluation.matches import Score, seeds_for
from dreadfield.evaluation.output.sheets import Json, heading
from dreadfield.evaluation.running.contenders import STRANGER, Contender
from dreadfield.evaluation.running.jobs import Games, pair_means
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.stats.estimates import student, z_for
from dreadfield.evaluation.stats.ratings import Numbers
from dreadfield.evaluation.versions import stamp

SUITE = "dreadfield-2"
"""Any change to the versions, the legs, the games or the seed makes another suite, with another name."""
VERSIONS = {"rules": 2, "catalogue": 2, "bots": 2}
LEGS = (
    ("skirmish", "random"),
    ("skirmish", "holder"),
    ("skirmish", "rusher"),
    ("skirmish", "tactician"),
    ("skirmish", STRANGER),
    ("mirror", "tactician"),
)
GAMES = 500
"""In each leg."""
_SEED = 0x5EED_0F_D4EAD


def benchmark(workers: Workers, runs: Sequence[str], games: int = GAMES, seed: int = 0) -> Json:
    """An illegal action ends it. Other `games`, `seed` or versions give a result that is marked as not standard."""
    folders = [os.path.realpath(run) for run in runs]
    if twins := [run for run, folder in zip(runs, folders, strict=True) if folders.count(folder) > 1]:
        raise InputError(f"the run {quoted(twins[0])} is named twice, which would narrow the interval; remove one")
    players = [Contender(run) for run in runs]
    seeds_for(games, seed)
    seeds = seeds_for(games * len(LEGS), _SEED + seed).reshape(len(LEGS), -1)
    started = [
        [
            workers.start(Games(load_scenario(scenario), player, Contender(opponent), own))
            for (scenario, opponent), own in zip(LEGS, seeds, strict=True)
        ]
        for player in players
    ]
    scores = np.array([[pair_means(leg()["score"]) for leg in run] for run in started])
    return heading("benchmark") | {
        "suite": SUITE,
        "standard": (games, seed) == (GAMES, 0) and VERSIONS.items() <= stamp().items(),
        "interval": "across runs" if len(runs) > 1 else "across games",
        **summary(scores),
        "legs": [
            {"scenario": scenario, "opponent": opponent, **summary(scores[:, [leg]])}
            for leg, (scenario, opponent) in enumerate(LEGS)
        ],
        "runs": [{"run": run, **summary(scores[[number]])} for number, run in enumerate(runs)],
    }


def summary(scores: Numbers) -> Json:
    """From pairs' scores by run, leg and seed.

    All runs play the same seeds, whose luck their spread cannot show, so its variance is added to that of their means.
    """
    table = scores.mean(axis=1)
    games, (runs, seeds) = Score.of(table.mean(axis=0)), table.shape
    low, high = games.low, games.high
    if runs > 1:
        means = table.mean(axis=1)
        across = student(z_for(), runs - 1) ** 2 * float(means.var(ddof=1)) / runs
        # The luck that is one run's own shows in both variances, and counts once.
        own = table - means[:, None] - table.mean(axis=0) + games.score
        twice = z_for() ** 2 * float(np.square(own).sum()) / max(1, (runs - 1) * (seeds - 1)) / table.size
        below, above = ((end - games.score) ** 2 for end in (low, high))
        low = max(0.0, games.score - math.sqrt(max(below, across, below + across - twice)))
        high = min(1.0, games.score + math.sqrt(max(above, across, above + across - twice)))
    return {"games": 2 * scores.size, "score": games.score, "low": low, "high": high}
