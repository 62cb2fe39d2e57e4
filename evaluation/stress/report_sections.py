"""What a report shows besides its findings: matchups, options, prices, cascades and example games."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from dreadfield.envs.games import MAX_HISTORY, Doctrine
from dreadfield.evaluation.habits import Habits
from dreadfield.evaluation.matches import Score
from dreadfield.evaluation.output.replays import NEVER_MOVE, replay_of, save_replay
from dreadfield.evaluation.output.sheets import Json
from dreadfield.evaluation.running.jobs import Games, pair_means
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stress.claims import Claim, Strategy
from dreadfield.evaluation.stress.game_round import Bench
from dreadfield.evaluation.stress.pricing import Good, Worth, market_of
from dreadfield.evaluation.stress.screening import STAPLES, Screening

_STOCK_PLAYS = (
    Strategy("holder", 0),
    Strategy("rusher", 0),
    Strategy.of(Doctrine(always=("charge",))),
    Strategy.of(NEVER_MOVE),
)


def matchups(bench: Bench, rivals: Sequence[Strategy]) -> dict[str, dict[str, Json]]:
    """Each row's score against each column: the free player, the rivals, and the stock plays."""
    plays = {bench.player.source: bench.player} | {
        each.subject: each.contender(bench.player) for each in (*rivals, *_STOCK_PLAYS)
    }
    started = {
        (a, b): bench.workers.start(Games(bench.scenario, plays[a], plays[b], bench.seeds(bench.games // 2)))
        for a, b in itertools.combinations(plays, 2)
    }
    matrix: dict[str, dict[str, Json]] = {name: {} for name in plays}
    for (a, b), played in started.items():
        pairs = pair_means(played()["score"])
        matrix[a][b], matrix[b][a] = asdict(Score.of(pairs)), asdict(Score.of(1 - pairs))
    return matrix


def span(estimate: Estimate) -> Json:
    low, high = estimate.interval()
    return {"effect": estimate.value, "low": max(-1.0, low), "high": min(1.0, high), "games": estimate.games}


def options(found: Screening) -> list[Json]:
    """The most valuable first. `worth` is lost when the option is forbidden, and `forced` gained when it is a must."""
    rows = []
    for option in found.forbidden | found.forced:
        forbidden, forced = found.forbidden.get(option), found.forced.get(option)
        rows.append(
            {
                "option": option,
                "staple": option in STAPLES,
                "used": forbidden.rate if forbidden else 0.0,
                "worth": span(-forbidden.where_bound) if forbidden and forbidden.where_bound.games else None,
                "forced": span(forced.where_bound) if forced and forced.where_bound.games else None,
            }
        )
    return sorted(rows, key=lambda row: -row["worth"]["effect"] if row["worth"] else 2)


def fair_price(good: Good, worth: Worth) -> Json | None:
    if worth.ratio is None:
        return None
    prices = (max(0.0, ratio * good.cost - good.surcharge) for ratio in (worth.ratio.value, *worth.ratio.interval()))
    return dict(zip(("points", "low", "high"), prices, strict=True))


def prices(bench: Bench, found: Screening) -> list[Json]:
    goods = market_of(bench.scenario).goods if found.worths else {}
    rows = [
        {"unit": name, "points": goods[name].points, "fair": fair_price(goods[name], worth), **span(worth.effect)}
        for name, worth in found.worths.items()
        if worth.effect.games
    ]
    return sorted(rows, key=lambda row: -row["effect"])


def cascades(bench: Bench, folder: Path) -> Json:
    """How many cascades there are of each size, and the game with the largest."""
    job = Habits(bench.scenario, bench.player, bench.player, bench.seeds(bench.games), False)
    sizes = bench.workers.start(job)()["cascades"].sum(axis=1)
    largest = (sizes > 0) * np.arange(1, sizes.shape[1] + 1)
    example = _saved(job, int(largest.max(axis=1).argmax()), folder, "cascade") if sizes.any() else None
    return {"games": len(sizes), "sizes": sizes.sum(axis=0).tolist(), "example": example}


def example_of(claim: Claim, bench: Bench, folder: Path, name: str) -> str | None:
    """The win that shows the claim best, and of those that show it alike, one with a middling margin."""
    job = claim.stage(bench)
    tally = bench.workers.start(job)()
    margins = tally["points"][:, 0] - tally["points"][:, 1]
    oddness = np.abs(margins - np.median(margins[tally["score"] == tally["score"].max()]))
    best = np.lexsort((-oddness, claim.merit(bench.scenario, tally), tally["score"]))[-1]
    return _saved(job, int(best), folder, name)


def typical_game(bench: Bench, folder: Path) -> str | None:
    return _saved(Games(bench.scenario, bench.player, bench.player, bench.seeds(1), False), 0, folder, "typical")


def _saved(job: Games, game: int, folder: Path, name: str) -> str | None:
    """Its page, relative to the report; None for a game too long to replay."""
    seed, seat = divmod(game, 1 + job.paired)
    one = replace(job, seeds=job.seeds[seed : seed + 1])
    played = one.play()[seat]
    if played.decisions > MAX_HISTORY:
        return None
    save_replay(replay_of(one, played), folder / "games", name)
    return f"games/{name}.html"
