"""`dreadfield match`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    RayAddress,
    RuleChanges,
    ScenarioName,
    Seed,
    WorkerCount,
    check_out,
    scenario_from,
)
from dreadfield.cli.printing import INTERVAL, print_json, print_table

_GAMES, _MOST_UNTIL_CLEAR = 200, 20_000


def match(
    first: str,
    second: str,
    games: Annotated[
        int | None,
        typer.Option(
            min=2,
            max=10_000_000,
            help="Played in pairs that share a seed and swap seats.",
            show_default=f"{_GAMES}, or at most {_MOST_UNTIL_CLEAR} with --until-clear",
        ),
    ] = None,
    until_clear: Annotated[bool, typer.Option("--until-clear", help="Stop as soon as the answer is clear.")] = False,
    replays: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the first ten games here.")] = None,
    scenario: ScenarioName = "skirmish",
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Play two players against each other, and give the first one's score."""
    from dreadfield.evaluation.matches import seeds_for, shared_match
    from dreadfield.evaluation.output.replays import save_replays
    from dreadfield.evaluation.output.sheets import heading
    from dreadfield.evaluation.running.contenders import Contender
    from dreadfield.evaluation.running.jobs import Games as Job
    from dreadfield.evaluation.running.workers import Workers

    sides = scenario_from(scenario, rule), Contender(first), Contender(second)
    check_out(replays)
    with Workers(workers, ray) as pool:
        score = shared_match(pool, *sides, games or (_MOST_UNTIL_CLEAR if until_clear else _GAMES), seed, until_clear)
        if replays:
            save_replays(Job(*sides, seeds_for(min(10, score.games), seed)), replays)
    if as_json:
        print_json(heading("match") | asdict(score) | {"verdict": score.verdict})
    else:
        row = (first, second, *asdict(score).values(), score.verdict)
        print_table(["Player", "Against", "Games", "Score", *INTERVAL, "Verdict"], [row])
