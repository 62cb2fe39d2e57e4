"""The options that commands share, and how they print."""

import json
import tomllib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from dreadfield.engine import Scenario

ScenarioName = Annotated[str, typer.Option("--scenario", help="A built-in scenario, or a TOML file.")]
RuleChanges = Annotated[
    list[str] | None, typer.Option("--rule", metavar="NAME=VALUE", help="Override a rule. May be repeated.")
]
Seed = Annotated[int, typer.Option(min=0, max=2**62, help="The same seed gives the same result.")]
Games = Annotated[int, typer.Option(min=2, max=10_000_000, help="Played in pairs that share a seed and swap seats.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def value_of(text: str) -> Any:
    """A value as TOML would read it, or else the text itself."""
    try:
        return tomllib.loads(f"value = {text.strip().lower()}")["value"]
    except tomllib.TOMLDecodeError:
        return text.strip()


def scenario_from(name: str, rules: list[str] | None) -> "Scenario":
    from dreadfield.engine import InputError, load_scenario

    scenario, changes = load_scenario(name), {}
    for rule in rules or []:
        key, equals, text = rule.partition("=")
        if not equals:
            raise InputError(f"--rule {rule}: write it as NAME=VALUE, such as terror_range=6")
        changes[key.strip()] = value_of(text)
    try:
        return scenario.changed(changes) if changes else scenario
    except InputError as error:
        raise InputError(f"--rule: {error}") from None


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Cells are plain text, since names come from users."""
    table = Table(*columns, title=Text(title) if title else None, box=None, title_justify="left")
    for row in rows:
        table.add_row(*(Text(f"{cell:.3f}" if isinstance(cell, float) else str(cell)) for cell in row))
    Console().print(table)
