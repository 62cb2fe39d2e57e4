"""`dreadfield rules`."""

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


def rules(
    games: Annotated[int, typer.Option(min=0, max=10_000_000, help="Games of tactician against random.")] = 200,
    scenario: ScenarioName = "skirmish",
    rule: RuleChanges = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """List the rule ids and the scenario's own traits and powers, and how often each fired."""
    from dreadfield.engine.model.rule_ids import DEFINITIONS
    from dreadfield.evaluation.coverage import count_rules

    fired, definitions = (
        count_rules(scenario_from(scenario, rule), games, seed),
        sorted(known.code for known in DEFINITIONS),
    )
    if as_json:
        print_json({"games": games + games % 2, "fired": fired, "definitions": definitions})
    else:
        print_table(
            ["Rule", "Fired"],
            [(code, "a definition" if code in definitions else count) for code, count in fired.items()],
        )
