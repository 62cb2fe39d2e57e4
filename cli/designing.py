"""`stress`, `sweep` and `compare`."""

import json
import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from dreadfield.cli.judging import OutFolder, RayAddress, ScenarioArgument, WorkerCount, check_out
from dreadfield.cli.options import AsJson, RuleChanges, Seed, print_json, print_table, scenario_from, value_of

PlayerName = Annotated[str, typer.Option("--player", help="Who plays.")]
Against = Annotated[str | None, typer.Option(help="Its opponent.", show_default="itself")]
GamesEach = Annotated[int, typer.Option(min=2, help="For each version of the scenario, on the same seeds.")]
_MOST_CHANGES = 15


def stress(
    scenario: ScenarioArgument = "skirmish",
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where report.html goes.")] = Path("stress-report"),
    games: Annotated[int, typer.Option(help="Behind each finding. All else scales with it.")] = 2000,
    unit: Annotated[str | None, typer.Option(metavar="NAME", help="Spend all the games on this unit.")] = None,
    learn: Annotated[float | None, typer.Option(metavar="MINUTES", help="Also train a best response.")] = None,
    player: PlayerName = "tactician",
    other_player: Annotated[str, typer.Option(help="Checks findings at another level of skill.")] = "noisy-tactician",
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Look for a scenario's dominant strategies, and write a report."""
    from dreadfield.evaluation import stress as hunt
    from dreadfield.evaluation.stress.report import summary
    from dreadfield.evaluation.workers import Workers

    loaded = scenario_from(scenario, rule)
    with Workers(workers, ray) as pool:
        report = hunt.stress(pool, loaded, out, hunt.Brief(player, other_player, games, seed, unit, learn))
    if as_json:
        print_json(report)
    else:
        print(*summary(report), f"Report: {out / 'report.html'}", sep="\n")


def sweep(
    vary: Annotated[str, typer.Option(metavar="NAME=A,B,C", help="A rule, switch or profile field, and its values.")],
    scenario: ScenarioArgument = "skirmish",
    unit: Annotated[str | None, typer.Option(metavar="PROFILE", help="Follow the army with more of these.")] = None,
    games: GamesEach = 2000,
    player: PlayerName = "tactician",
    against: Against = None,
    rule: RuleChanges = None,
    out: OutFolder = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Vary one value of a scenario, and measure the effect. With --out it is plotted."""
    from dreadfield.evaluation import sweep as sweeps
    from dreadfield.evaluation.workers import Workers

    loaded, (name, _, values) = scenario_from(scenario, rule), vary.partition("=")
    check_out(out)
    with Workers(workers, ray) as pool:
        trial = sweeps.Trial(player, against, games, seed)
        result = sweeps.sweep(pool, loaded, name.strip(), _values_in(values), trial, unit)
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
    _print_changes(result["points"][-1]["changes"], "From the first value to the last")


def compare(
    old: ScenarioArgument,
    new: ScenarioArgument,
    games: GamesEach = 2000,
    player: PlayerName = "tactician",
    against: Against = None,
    rule: RuleChanges = None,
    out: OutFolder = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Say what changed in play between two scenarios. With --out it is plotted."""
    from dreadfield.evaluation import sweep as sweeps
    from dreadfield.evaluation.workers import Workers

    scenarios = scenario_from(old, rule), scenario_from(new, rule)
    check_out(out)
    with Workers(workers, ray) as pool:
        result = sweeps.compare(pool, *scenarios, sweeps.Trial(player, against, games, seed))
        if out:
            sweeps.save_comparison(result, out)
    if as_json:
        print_json(result)
        return
    edits = [(edit["key"], *(json.dumps(edit[side])[:30] for side in ("old", "new"))) for edit in result["edits"]]
    print_table(["Key", "Old", "New"], edits[:_MOST_CHANGES], f"Edits: {len(edits)}")
    _print_changes([result["score"]], "The score")
    _print_changes(result["changes"], f"Beyond chance: {len(result['changes'])} of {result['measures']} measures")


def _values_in(text: str) -> list[Any]:
    try:
        return list(tomllib.loads(f"values = [{text}]")["values"])  # So that a value may be a range: [6,8],[8,10].
    except (ValueError, RecursionError):
        return [value_of(part) for part in text.split(",")]


def _print_changes(changes: list[dict[str, Any]], title: str) -> None:
    if changes:
        rows = [list(change.values()) for change in changes[:_MOST_CHANGES]]
        print_table(["Measure", "Old", "New", "Change", "Low", "High"], rows, title)
    else:
        print("No other measure changed by more than chance.")
