"""A round robin of any players on any scenarios."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from dreadfield.agents.lookahead.thinking import Think
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.inputs.errors import quoted
from dreadfield.evaluation.habits import HABITS, Habits
from dreadfield.evaluation.matches import Score, red_pair_means, seeds_for
from dreadfield.evaluation.output.sheets import Json, heading, write_csv, write_json
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import pair_means
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.stats.ratings import Numbers, nash, pairings, rate

MAX_PLAYERS = 64
MAX_GAMES = 20_000_000


def tournament(
    workers: Workers,
    scenarios: Mapping[str, Scenario],
    names: Sequence[str],
    games: int,
    seed: int,
    think: Think = None,
) -> Json:
    """Each two players meet for `games` games on each scenario, and all pairings share their seeds."""
    _check(names, games * len(scenarios))
    players, met = [Contender(name, think=think) for name in names], pairings(len(names))
    seeds_for(games, seed)
    seeds = seeds_for(games * len(scenarios), seed).reshape(len(scenarios), -1)
    started = [
        [workers.start(Habits(scenario, players[a], players[b], own)) for a, b in met]
        for scenario, own in zip(scenarios.values(), seeds, strict=True)
    ]
    scores, habits = np.empty((len(met), *seeds.shape)), np.zeros((len(names), len(HABITS)))
    red = np.zeros(seeds.shape)
    for column, row in np.ndindex(len(scenarios), len(met)):
        played = started[column][row]()
        scores[row, column] = pair_means(played["score"])
        red[column] += red_pair_means(played["score"]) / len(met)
        habits[list(met[row])] += played["habits"].mean(axis=0) / len(scenarios) / (len(names) - 1)
    pooled = scores.reshape(len(met), -1)
    matrix, rated = _matrix(names, pooled), np.transpose(rate(len(names), pooled, seed))
    mixture = nash(np.array([[matrix[a][b]["score"] if a != b else 0.5 for b in names] for a in names]))
    order = np.argsort(-rated[:, 0], kind="stable")
    return heading("tournament", think) | {
        "seed": seed,
        "games": pooled.size * 2,
        "ratings": {names[n]: dict(zip(("rating", "low", "high"), rated[n].tolist(), strict=True)) for n in order},
        "matrix": matrix,
        "nash": {names[n]: float(mixture[n]) for n in order},
        "habits": {names[n]: dict(zip(HABITS, habits[n].tolist(), strict=True)) for n in order},
        "observations": {names[n]: players[n].player().observation_in(next(iter(scenarios.values()))) for n in order},
        "scenarios": {name: _matrix(names, scores[:, column]) for column, name in enumerate(scenarios)},
        "seats": {
            name: {"red_score": seat.score, "red_low": seat.low, "red_high": seat.high}
            for name, seat in zip(scenarios, map(Score.of, red), strict=True)
        },
    }


def _check(names: Sequence[str], games: int) -> None:
    if not 2 <= len(names) <= MAX_PLAYERS:
        raise InputError(f"a tournament takes 2 to {MAX_PLAYERS} players, not {len(names)}")
    if twins := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the player {quoted(twins[0])} is named twice; remove one")
    if (total := games * len(pairings(len(names)))) > MAX_GAMES:
        raise InputError(f"that is {total:,} games in all, and the limit is {MAX_GAMES:,}; lower --games")


def _matrix(names: Sequence[str], scores: Numbers) -> dict[str, dict[str, Json]]:
    matrix: dict[str, dict[str, Json]] = {name: {} for name in names}
    for (a, b), pairs in zip(pairings(len(names)), scores, strict=True):
        matrix[names[a]][names[b]], matrix[names[b]][names[a]] = asdict(Score.of(pairs)), asdict(Score.of(1 - pairs))
    return matrix


def standings(result: Json) -> list[Json]:
    """A row for each player, the strongest first."""
    return [
        {"player": name, **rating, "nash": result["nash"][name], **result["habits"][name]}
        for name, rating in result["ratings"].items()
    ]


def save(result: Json, folder: Path) -> None:
    cells = [
        {"scenario": scenario, "player": player, "against": against, **score}
        for scenario, matrix in result["scenarios"].items()
        for player, row in matrix.items()
        for against, score in row.items()
    ]
    write_json(folder / "tournament.json", result)
    write_csv(folder / "ratings.csv", standings(result), list(standings(result)[0]))
    write_csv(folder / "matrix.csv", cells, list(cells[0]))
