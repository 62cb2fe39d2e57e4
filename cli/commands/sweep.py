"""`dreadfield sweep`."""

import json
import tomllib
from typing import Annotated, Any

import typer

from dreadfield.cli.options import (
    Against,
    AsJson,
    Fresh,
    GamesEach,
    OutFolder,
    PlayerName,
    RayAddress,
    RuleChanges,
    ScenarioArgument,
    Seed,
    Think,
    WorkerCount,
    check_out,
    scenario_from,
    title_of,
    value_of,
    warn_if_none_think,
)
from dreadfield.cli.printing import print_changes, print_json, print_table


def sweep(
    vary: Annotated[
        str, typer.Option(metavar="NAME=A,B,C", help="A rule, or a key of a unit or weapon, and its values.")
    ],
    scenario: ScenarioArgument = "skirmish",
    unit: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Follow this profile, loadout, entry or weapon.", show_default="what is varied"
        ),
    ] = None,
    games: GamesEach = 2000,
    player: PlayerName = "tactician",
    against: Against = None,
    rule: RuleChanges = None,
    out: OutFolder = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    think: Think = None,
) -> None:
    """Vary one value of a scenario, and measure the effect. With --out it is plotted."""
    from dreadfield.evaluation.breakdown.performance import FIGURES
    from dreadfield.evaluation.running.workers import Workers
    from dreadfield.evaluation.sweep import sweep as sweeps

    warn_if_none_think(think, player, against)
    loaded, (name, _, values) = scenario_from(scenario, rule).single(), vary.partition("=")
    check_out(out)
    with Workers(workers, ray, fresh=fresh) as pool:
        trial = sweeps.Trial(player, against, games, seed, think)
        result = sweeps.sweep(pool, loaded, name.strip(), _values_in(values), trial, unit)
        result["scenario"] = title_of(loaded, scenario)
        if out:
            sweeps.save_sweep(result, out)
    if as_json:
        print_json(result)
        return
    keys = ("games", "score", "low", "high", "change", "change_low", "change_high")
    print_table(
        ["Value", "Games", "Score", "95% low", "95% high", "Change", "95% low", "95% high"],
        [(json.dumps(point["value"]), *(point[key] for key in keys)) for point in result["points"]],
        f"{result['vary']}: {result['measure']}",
    )
    if result["follows"]:
        rows = [[json.dumps(point["value"]), *(point[key] for key in FIGURES)] for point in result["points"]]
        print_table(["Value", *(words.capitalize() for words in FIGURES.values())], rows, result["follows"])
    print_changes(result["points"][-1]["changes"], "From the first value to the last")


def _values_in(text: str) -> list[Any]:
    try:
        return list(tomllib.loads(f"values = [{text}]")["values"])  # So that a value may be a range: [6,8],[8,10].
    except (ValueError, RecursionError):
        return [value_of(part) for part in text.split(",")]
