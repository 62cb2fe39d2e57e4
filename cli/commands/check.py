"""`dreadfield check`."""

from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    RuleChanges,
    Seed,
    print_warnings,
    scenario_from,
)
from dreadfield.cli.printing import print_json


def check(
    file: Annotated[str, typer.Argument(help="A scenario or a faction: a TOML file, or a built-in one.")],
    rule: RuleChanges = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Validate a scenario or a faction, and print it with every rule, profile and weapon spelt out."""
    import tomli_w

    from dreadfield.engine import Battle
    from dreadfield.engine.inputs.errors import require
    from dreadfield.engine.scenario.loading import check_faction

    if faction := check_faction(file):
        require(not rule, "--rule", f"it changes a scenario, and {file} is a faction; check a scenario that uses it")
        document, warnings = faction
        print_warnings(warnings)
    else:
        document = Battle(scenario_from(file, rule), seed).scenario.resolved()
    if as_json:
        print_json(document)
    else:
        print(tomli_w.dumps(document), end="")
