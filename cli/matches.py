"""`match`, `tournament` and `benchmark`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from dreadfield.cli.judging import OutFolder, RayAddress, WorkerCount, check_out
from dreadfield.cli.options import (
    AsJson,
    Games,
    RuleChanges,
    ScenarioName,
    Seed,
    print_json,
    print_table,
    scenario_from,
)

_GAMES, _MOST_UNTIL_CLEAR = 200, 20_000
_INTERVAL = ("95% low", "95% high")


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
    from dreadfield.evaluation.contenders import Contender
    from dreadfield.evaluation.jobs import Games as Job
    from dreadfield.evaluation.matches import seeds_for, shared_match
    from dreadfield.evaluation.replays import save_replays
    from dreadfield.evaluation.sheets import heading
    from dreadfield.evaluation.workers import Workers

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
        print_table(["Player", "Against", "Games", "Score", *_INTERVAL, "Verdict"], [row])


def tournament(
    players: list[str],
    games: Games = _GAMES,
    scenario: Annotated[
        list[str] | None, typer.Option(help="Built in, or a TOML file. May be repeated.", show_default="skirmish")
    ] = None,
    rule: RuleChanges = None,
    out: OutFolder = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Play every player against every other, and rate them."""
    from dreadfield.evaluation import tournament as round_robin
    from dreadfield.evaluation.habits import HABITS
    from dreadfield.evaluation.workers import Workers

    scenarios = {name: scenario_from(name, rule) for name in scenario or ["skirmish"]}
    check_out(out)
    with Workers(workers, ray) as pool:
        result = round_robin.tournament(pool, scenarios, players, games, seed)
        if out:
            round_robin.save(result, out)
    if as_json:
        print_json(result)
        return
    standings, names = round_robin.standings(result), list(result["ratings"])
    print_table(
        ["Player", "Elo", "95%", "Nash", *(habit.title() for habit in HABITS)],
        [
            [row["player"], f"{row['rating']:+.0f}", f"{row['low']:+.0f}..{row['high']:+.0f}"]
            + [f"{row[key]:.2f}" for key in ("nash", *HABITS)]
            for row in standings
        ],
        "Ratings, and habits a game",
    )
    cells = {
        a: {b: f"{c['score']:.1%} ({100 * c['low']:.0f}-{100 * c['high']:.0f})" for b, c in row.items()}
        for a, row in result["matrix"].items()
    }
    print_table(
        ["Score against", *(str(number) for number in range(1, len(names) + 1))],
        [(f"{number} {a}", *(cells[a].get(b, "") for b in names)) for number, a in enumerate(names, 1)],
    )


def benchmark(
    runs: Annotated[list[str], typer.Argument(help="A player, or several runs of one training method.")],
    games: Annotated[
        int, typer.Option(min=2, max=100_000, help="In each leg. Any other number is not standard.")
    ] = 500,
    seed: Annotated[int, typer.Option(min=0, max=2**62, help="Any other seed is not standard.")] = 0,
    out: OutFolder = None,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Play the fixed suite. With several runs, the interval is across runs."""
    from dreadfield.evaluation import benchmark as suite
    from dreadfield.evaluation.sheets import write_json
    from dreadfield.evaluation.workers import Workers

    check_out(out)
    with Workers(workers, ray) as pool:
        result = suite.benchmark(pool, runs, games, seed)
        if out:
            write_json(out / "benchmark.json", result)
    if as_json:
        print_json(result)
        return
    rows = [(f"{leg['scenario']} against {leg['opponent']}", leg) for leg in result["legs"]]
    rows += [(run["run"], run) for run in result["runs"] if len(runs) > 1]
    rows.append((f"All, {result['interval']}", result))
    versions = ", ".join(f"{part} {version}" for part, version in result["versions"].items())
    print(f"Suite {result['suite']}{'' if result['standard'] else ', not standard'} ({versions})")
    print_table(
        ["", "Games", "Score", *_INTERVAL],
        [(name, *(row[key] for key in ("games", "score", "low", "high"))) for name, row in rows],
    )
