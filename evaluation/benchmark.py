"""The fixed suite, for one agent or for several runs of one training method."""

import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dreadfield.agents import load_player
from dreadfield.agents.lookahead.thinking import Think
from dreadfield.engine import InputError, load_scenario
from dreadfield.engine.inputs.errors import quoted
from dreadfield.evaluation.matches import Score, seeds_for
from dreadfield.evaluation.output.sheets import Json, heading, write_csv, write_json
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


def benchmark(workers: Workers, runs: Sequence[Any], games: int = GAMES, seed: int = 0, think: Think = None) -> Json:
    """A run is a name, a `Policy` or any other player; or, for a learning curve, a dict of those by steps trained.

    An illegal action ends it. Other `games`, `seed` or versions give a result that is marked as not standard.
    """
    runs = runs if isinstance(runs, Sequence) and not isinstance(runs, str) else [runs]
    steps = _steps_of(runs)
    stages = [[run[step] for run in runs] for step in steps] or [list(runs)]
    for stage in stages:
        _refuse_twins(stage)
    seeds_for(games, seed)
    seeds = seeds_for(games * len(LEGS), _SEED + seed).reshape(len(LEGS), -1)
    players = [[_contender(run, think) for run in stage] for stage in stages]
    legs = [(load_scenario(scenario), Contender(opponent)) for scenario, opponent in LEGS]
    started = [
        workers.start(Games(scenario, player, opponent, own))
        for stage in players
        for player in stage
        for (scenario, opponent), own in zip(legs, seeds, strict=True)
    ]
    scores = np.array([pair_means(leg()["score"]) for leg in started]).reshape(len(stages), len(runs), *seeds.shape)
    found = [_findings(*each) for each in zip(stages, players, scores, strict=True)]
    return heading("benchmark", think) | {
        "suite": SUITE,
        "standard": (games, seed) == (GAMES, 0) and VERSIONS.items() <= stamp().items(),
        "interval": "across runs" if len(runs) > 1 else "across games",
        **found[-1],
        **({"curve": [{"steps": step, **each} for step, each in zip(steps, found, strict=True)]} if steps else {}),
    }


def _steps_of(runs: Sequence[Any]) -> list[int]:
    """The points of the learning curve, if there is one."""
    if not runs:
        raise InputError("the benchmark needs at least one run")
    if not any(isinstance(run, Mapping) for run in runs):
        return []
    if not all(isinstance(run, Mapping) and run and run.keys() == runs[0].keys() for run in runs):
        raise InputError("for a learning curve, every run needs a player at each of the same numbers of steps")
    for step in runs[0]:
        if not isinstance(step, int | np.integer) or step < 0:
            raise InputError(f"the steps of a learning curve are whole numbers from 0 up, not {quoted(step)}")
    return sorted(map(int, runs[0]))


def _refuse_twins(runs: Sequence[Any]) -> None:
    keys = [os.path.realpath(run) if isinstance(run, str | os.PathLike) else id(run) for run in runs]
    if twins := [run for run, key in zip(runs, keys, strict=True) if keys.count(key) > 1]:
        raise InputError(f"the run {quoted(twins[0])} is named twice, which would narrow the interval; remove one")


def _contender(run: Any, think: Think) -> Contender:
    if isinstance(run, str | os.PathLike):
        return Contender(os.fspath(run), think=think)
    return Contender.of(load_player(run, 0, think))


def _findings(runs: Sequence[Any], players: Sequence[Contender], scores: Numbers) -> Json:
    return {
        **summary(scores),
        "legs": [
            {"scenario": scenario, "opponent": opponent, **summary(scores[:, [leg]])}
            for leg, (scenario, opponent) in enumerate(LEGS)
        ],
        "runs": [
            {
                "run": each.source if isinstance(run, str | os.PathLike) else each.player().name,
                "observation": each.player().observation_in(load_scenario(LEGS[0][0])),
                **summary(scores[[number]]),
            }
            for number, (run, each) in enumerate(zip(runs, players, strict=True))
        ],
    }


def save(result: Json, folder: Path) -> None:
    write_json(folder / "benchmark.json", result)
    if "curve" in result:
        from dreadfield.evaluation.output.plots import plot_learning_curve

        write_csv(folder / "curve.csv", result["curve"], ("steps", "games", "score", "low", "high"))
        plot_learning_curve(result, folder / "curve.png")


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
