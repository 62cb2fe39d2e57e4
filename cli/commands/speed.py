"""`dreadfield speed`."""

from dataclasses import asdict
from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    RuleChanges,
    ScenarioName,
    Seed,
    scenario_from,
)
from dreadfield.cli.printing import print_json, print_table

_LABELS = {
    "env_steps_per_s": "Steps/s, batched",
    "single_steps_per_s": "Steps/s, one environment",
    "bot_games_per_s": "Whole tactician games/s",
    "train_steps_per_s": "Training steps/s",
}


def speed(
    scenario: ScenarioName = "skirmish",
    rule: RuleChanges = None,
    seed: Seed = 0,
    seconds: Annotated[float, typer.Option(help="CPU time for each measure.")] = 2.0,
    train: Annotated[bool, typer.Option(help="Time training too, which imports torch.")] = True,
    as_json: AsJson = False,
) -> None:
    """Measure speed on one core, and print a checksum of the games played."""
    from dreadfield.evaluation.speed import measure

    speeds = asdict(measure(scenario_from(scenario, rule), seed, seconds, train))
    if as_json:
        print_json(speeds)
    else:
        rows = [(label, f"{speeds[key]:,.0f}") for key, label in _LABELS.items() if speeds[key] is not None]
        print_table(["Measure", "On one core"], [*rows, ("Checksum", speeds["checksum"])])
