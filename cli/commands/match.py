"""`dreadfield match`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    Fresh,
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
_REPLAYS = 10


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
    replays: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the first ten different games here.")
    ] = None,
    scenario: ScenarioName = "skirmish",
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
) -> None:
    """Play two players against each other, and give the first one's score."""
    from dreadfield.evaluation.matches import play_match, seat_warning, seeds_for
    from dreadfield.evaluation.output.replays import save_replays
    from dreadfield.evaluation.output.sheets import heading
    from dreadfield.evaluation.running.contenders import Contender
    from dreadfield.evaluation.running.jobs import Games as Job
    from dreadfield.evaluation.running.workers import Workers

    sides = scenario_from(scenario, rule), Contender(first), Contender(second)
    check_out(replays)
    seeds = seeds_for(games or (_MOST_UNTIL_CLEAR if until_clear else _GAMES), seed)
    job = Job(*sides, seeds, recorded=2 * _REPLAYS if replays else 0)
    with Workers(workers, ray, fresh=fresh) as pool:
        score, tally = play_match(pool, job, until_clear)
    warning = seat_warning(score.red_score, score.red_low, score.red_high)
    if as_json:
        seen = [each.player().observation_in(job.scenario) for each in (job.first, job.second)]
        findings = {"verdict": score.verdict, "lopsided": warning is not None, "observations": seen}
        print_json(heading("match") | asdict(score) | findings)
    else:
        row = (first, second, score.games, score.score, score.low, score.high, score.verdict)
        print_table(["Player", "Against", "Games", "Score", *INTERVAL, "Verdict"], [row])
        print(warning or f"The red seat scores {score.red_score:.3f} ({score.red_low:.3f} to {score.red_high:.3f}).")
    if replays:  # Last, so that no failure here can cost the score.
        sys.stdout.flush()
        save_replays(job, tally, replays, _REPLAYS, scenario)
