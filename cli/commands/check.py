"""`dreadfield check`."""

from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    RuleChanges,
    Seed,
    scenario_from,
)
from dreadfield.cli.printing import print_json


def check(
    file: Annotated[str, typer.Argument(help="A TOML file, or a built-in scenario.")],
    rule: RuleChanges = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Validate a scenario, and print it with every rule, profile and weapon spelt out."""
    import tomli_w

    from dreadfield.engine import Battle

    scenario = scenario_from(file, rule)
    Battle(scenario, seed)
    if as_json:
        print_json(scenario.resolved())
    else:
        print(tomli_w.dumps(scenario.resolved()), end="")
