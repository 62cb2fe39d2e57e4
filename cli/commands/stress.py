"""`dreadfield stress`."""

from pathlib import Path
from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    Fresh,
    Minutes,
    RayAddress,
    RuleChanges,
    ScenarioArgument,
    Seed,
    StrongestPlayer,
    Think,
    WorkerCount,
    player_within,
    scenario_from,
    warn_if_none_think,
)
from dreadfield.cli.printing import print_json

_GAMES_IN_ALL = 50
"""About, for each of --games."""


def stress(
    scenario: ScenarioArgument = "skirmish",
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where report.html goes.")] = Path("stress-report"),
    games: Annotated[int, typer.Option(help="Behind each finding. All else scales with it.")] = 2000,
    unit: Annotated[str | None, typer.Option(metavar="NAME", help="Spend all the games on this unit.")] = None,
    learn: Annotated[float | None, typer.Option(metavar="MINUTES", help="Also train a best response.")] = None,
    player: StrongestPlayer = None,
    other_player: Annotated[str, typer.Option(help="Checks findings at another level of skill.")] = "noisy-tactician",
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    think: Think = None,
    minutes: Minutes = None,
) -> None:
    """Look for a scenario's dominant strategies, and write a report."""
    from dreadfield.engine.scenario.loading import titled
    from dreadfield.evaluation import stress as hunt
    from dreadfield.evaluation.running.workers import Workers
    from dreadfield.evaluation.stress.report import summary

    warn_if_none_think(think, player, other_player)
    loaded = titled(scenario_from(scenario, rule).single(), scenario)
    with Workers(workers, ray, fresh=fresh) as pool:
        player, think = player_within(minutes, player, think, loaded, _GAMES_IN_ALL * games, pool.cores)
        report = hunt.stress(pool, loaded, out, hunt.Brief(player, other_player, games, seed, unit, learn, think))
    if as_json:
        print_json(report)
    else:
        print(*summary(report), f"Report: {out / 'report.html'}", sep="\n")
