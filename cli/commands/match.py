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
    Think,
    WorkerCount,
    check_out,
    scenario_from,
    warn_if_none_think,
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
            show_default=f"{_GAMES}, for each world with --by-world; at most {_MOST_UNTIL_CLEAR} with --until-clear",
        ),
    ] = None,
    until_clear: Annotated[bool, typer.Option("--until-clear", help="Stop as soon as the answer is clear.")] = False,
    replays: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the first ten different games here.")
    ] = None,
    by_world: Annotated[
        int | None,
        typer.Option(
            min=1, max=100_000, metavar="N", help="With --scenario worlds: share the games among worlds 0 to N-1."
        ),
    ] = None,
    scenario: ScenarioName = "skirmish",
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    think: Think = None,
) -> None:
    """Play two players against each other, and give the first one's score."""
    from dreadfield.engine.inputs.errors import require
    from dreadfield.evaluation.matches import match_by_world, play_match, seat_warning, seeds_for
    from dreadfield.evaluation.output.replays import save_replays
    from dreadfield.evaluation.output.sheets import heading
    from dreadfield.evaluation.running.contenders import Contender
    from dreadfield.evaluation.running.jobs import Games as Job
    from dreadfield.evaluation.running.workers import Workers

    warn_if_none_think(think, first, second)
    sides = scenario_from(scenario, rule), Contender(first, think=think), Contender(second, think=think)
    cause = "it takes neither --until-clear nor --replays; for those, play one world, as with --scenario world-7"
    require(not (by_world and (until_clear or replays)), "--by-world", cause)
    check_out(replays)
    seeds = seeds_for(games or (_MOST_UNTIL_CLEAR if until_clear else _GAMES * (by_world or 1)), seed)
    job = Job(*sides, seeds, recorded=2 * _REPLAYS if replays else 0)
    with Workers(workers, ray, fresh=fresh) as pool:
        if by_world:
            score, worlds = match_by_world(pool, job, by_world)
        else:
            (score, tally), worlds = play_match(pool, job, until_clear), []
    warning = seat_warning(score.red_score, score.red_low, score.red_high)
    if as_json:
        seen = [each.player().observation_in(job.scenario) for each in (job.first, job.second)]
        findings = {"verdict": score.verdict, "lopsided": warning is not None, "observations": seen}
        each = [{"world": number} | asdict(world) for number, world in enumerate(worlds)]
        print_json(heading("match", think) | asdict(score) | findings | ({"worlds": each} if worlds else {}))
    else:
        if worlds:
            rows = [
                (f"world-{n}", each.games, each.score, each.low, each.high, each.red_score)
                for n, each in enumerate(worlds)
            ]
            print_table(["World", "Games", "Score", *INTERVAL, "Red seat"], sorted(rows, key=lambda row: -row[2]))
        row = (first, second, score.games, score.score, score.low, score.high, score.verdict)
        print_table(["Player", "Against", "Games", "Score", *INTERVAL, "Verdict"], [row])
        print(warning or f"The red seat scores {score.red_score:.3f} ({score.red_low:.3f} to {score.red_high:.3f}).")
    if replays:  # Last, so that no failure here can cost the score.
        sys.stdout.flush()
        save_replays(job, tally, replays, _REPLAYS, scenario)
