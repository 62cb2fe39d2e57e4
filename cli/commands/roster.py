"""`dreadfield roster`."""

from typing import Any

from dreadfield.cli.options import AsJson, RuleChanges, ScenarioArgument, Seed, scenario_from
from dreadfield.cli.printing import print_json, print_table


def roster(scenario: ScenarioArgument, rule: RuleChanges = None, seed: Seed = 0, as_json: AsJson = False) -> None:
    """Print both army lists. Drawn armies are those of the battle with this seed."""
    from dreadfield.engine.api.roster import roster_of

    armies = roster_of(scenario_from(scenario, rule), seed)
    if as_json:
        print_json(armies)
        return
    for side, army in armies.items():
        rows = [row for unit in army["units"] for row in _rows_of(unit)]
        total = ["Total", sum(unit["models"] for unit in army["units"]), str(army["points"]), ""]
        title = ": ".join(filter(None, (side.title(), army["faction"])))
        print_table(["Unit", "Models", "Points", "With"], [*rows, total], title)
        print()


def _rows_of(unit: dict[str, Any]) -> list[list[object]]:
    """The unit, and under it each kind of model, if it has several."""
    name, kinds = unit["name"], unit["kinds"]
    notes = [
        "general" if unit["general"] else "",
        f"level {unit['psi_level']} psychic" if unit["psi_level"] else "",
        f"in {unit['joined']}" if unit["joined"] else "",
        f"upgrades: {', '.join(unit['options'])}" if unit["options"] else "",
        _equipment(kinds[0]) if len(kinds) == 1 else "",
    ]
    rows: list[list[object]] = [[name, unit["models"], str(unit["points"]), "; ".join(filter(None, notes))]]
    for kind in kinds if len(kinds) > 1 else []:
        each = f"{kind['points_each']}{' each' if kind['models'] > 1 else ''}"
        rows.append([f"  {kind['models']} {kind['name'] or 'ordinary'}, at {each}", "", "", _equipment(kind)])
    return rows


def _equipment(kind: dict[str, Any]) -> str:
    weapons = [f"one {name}" if key == "special_weapon" else name for key, name in kind["weapons"].items()]
    rules = [*kind["traits"], *([f"ward {kind['ward']}+"] if kind["ward"] else [])]
    powers = f"powers: {', '.join(kind['powers'])}" if kind["powers"] else ""
    return "; ".join(filter(None, (", ".join(weapons), ", ".join(rules), powers)))
