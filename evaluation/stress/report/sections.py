"""What a report shows besides its findings: matchups, options, prices, units, the shape of games and cascades."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.breakdown.chronicles import Chronicle
from dreadfield.evaluation.breakdown.performance import save_performance, unit_performers, weapon_performers
from dreadfield.evaluation.breakdown.shape import luck_and_initiative, shape_of
from dreadfield.evaluation.habits import Habits
from dreadfield.evaluation.matches import Score
from dreadfield.evaluation.output.replays import NEVER_MOVE
from dreadfield.evaluation.output.sheets import Json
from dreadfield.evaluation.pricing.appraisal import Appraisal
from dreadfield.evaluation.pricing.fair_prices import FairPrice
from dreadfield.evaluation.pricing.market import Market
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games, pair_means
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stress.claims.plays import Strategy
from dreadfield.evaluation.stress.game_round import Bench
from dreadfield.evaluation.stress.report.examples import cascade_example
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


def prices(market: Market, found: Screening, appraisal: Appraisal, fair: Mapping[str, FairPrice]) -> list[Json]:
    """The best buy first. `effect` is at the listed prices."""
    yardstick, rows = market.yardstick(appraisal), []
    for item in found.items:
        if appraisal.usual[place := market.place_of(item.keys[0])]:
            row = {
                "unit": item.name,
                "points": item.points,
                "fair": asdict(fair[item.name]) if item.name in fair else None,
            }
            rows.append(row | span(appraisal.edge(place, yardstick)))
    return sorted(rows, key=lambda row: -row["effect"])


def breakdown(bench: Bench, rival: Contender, folder: Path) -> Json:
    """What each unit and weapon achieves, and the shape of the games. It writes the tidy sheets."""
    workers, scenario, player = bench.workers, bench.scenario, bench.player
    job = Chronicle(scenario, player, player, bench.seeds(bench.games), False)
    played, skill = workers.start(job), replace(bench, games=bench.games // 2).duel(player, rival)
    chance = luck_and_initiative(workers, Games(scenario, player, player, bench.seeds(bench.games // 2, 1), False))
    chronicle = played()
    save_performance(scenario, chronicle, job.seeds, folder)
    return {
        "units": unit_performers(scenario, chronicle).summary("unit"),
        "weapons": weapon_performers(scenario, chronicle).summary("weapon"),
        "shape": shape_of(chronicle) | chance() | {"skill": span(skill())},
    }


def cascades(bench: Bench, folder: Path) -> Json:
    """How many cascades there are of each size, and the game with the largest."""
    job = Habits(bench.scenario, bench.player, bench.player, bench.seeds(bench.games), False, recorded=bench.games)
    tally = bench.workers.start(job)()
    sizes = tally["cascades"].sum(axis=1)
    largest = ((sizes > 0) * np.arange(1, sizes.shape[1] + 1)).max(axis=1)
    example = cascade_example(job, tally, int(largest.argmax()), folder) if sizes.any() else None
    return {"games": len(sizes), "sizes": sizes.sum(axis=0).tolist(), "example": example}
