"""The options that commands share."""

import re
import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dreadfield.cli.printing import reserve_output

if TYPE_CHECKING:
    from dreadfield.engine import Scenario

ScenarioName = Annotated[str, typer.Option("--scenario", help="A built-in scenario, or a TOML file.")]
RuleChanges = Annotated[
    list[str] | None, typer.Option("--rule", metavar="NAME=VALUE", help="Override a rule. May be repeated.")
]
Seed = Annotated[int, typer.Option(min=0, max=2**62, help="The same seed gives the same result.")]
Games = Annotated[int, typer.Option(min=2, max=10_000_000, help="Played in pairs that share a seed and swap seats.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.", callback=reserve_output)]
WorkerCount = Annotated[
    int | None, typer.Option("--workers", min=1, max=1024, help="Jobs at a time.", show_default="one for each core")
]
RayAddress = Annotated[
    str | None,
    typer.Option("--ray", metavar="ADDRESS", help="A running Ray cluster: HOST:PORT, ray://HOST:PORT or auto."),
]
Fresh = Annotated[bool, typer.Option("--fresh", help="Play every game anew, using none that an unfinished run kept.")]
OutFolder = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="Also write the results here.")]
ScenarioArgument = Annotated[str, typer.Argument(help="A built-in scenario, or a TOML file.")]
PlayerName = Annotated[str, typer.Option("--player", help="Who plays.")]


def _checked_think(think: str | None) -> str | None:
    if think is None:
        return None
    from dreadfield.agents.lookahead.thinking import Thinking

    return str(Thinking.of(think, "--think"))


Think = Annotated[
    str | None,
    typer.Option(
        metavar="SECONDS",
        help="For a move by master, or by a saved agent, which then looks ahead. 400r is 400 rollouts, and repeatable.",
        show_default="1 for master",
        callback=_checked_think,
    ),
]
StrongestPlayer = Annotated[
    str | None, typer.Option("--player", help="Who plays.", show_default="tactician, or the strongest in --minutes")
]
Minutes = Annotated[
    float | None, typer.Option(help="The time that you can spare. The strongest player that fits in it plays.")
]
Against = Annotated[str | None, typer.Option(help="Its opponent.", show_default="itself")]
GamesEach = Annotated[int, typer.Option(min=2, help="For each version of the scenario, on the same seeds.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1; 0 takes any that is free.")]
Browser = Annotated[bool, typer.Option(help="Open the page in your browser.")]


def value_of(text: str) -> Any:
    """A value as TOML would read it, or else the text itself. Letter case counts only between quotes."""
    toml = re.sub(r"""("(?:\\.|[^"\\])*"|'[^']*')|[^"']+""", lambda part: part[1] or part[0].lower(), text.strip())
    try:
        return tomllib.loads(f"value = {toml}")["value"]
    except tomllib.TOMLDecodeError:
        return text.strip()


def scenario_from(name: str, rules: list[str] | None) -> "Scenario":
    """A scenario with the command line's changes. Its warnings go to standard error."""
    from dreadfield.engine import InputError, Scenario, load_scenario

    scenario, changes = load_scenario(name), {}
    for rule in rules or []:
        key, equals, text = rule.partition("=")
        if not equals:
            raise InputError(f"--rule {rule}: write it as NAME=VALUE, such as terror_range=6")
        changes[key.strip()] = value_of(text)
    try:
        changed = scenario.changed(changes) if changes else scenario
    except InputError as error:
        raise InputError(f"--rule: {error}") from None
    warnings = list(scenario.warnings)
    if changes and changed.warnings:
        before = Scenario(scenario.resolved()).warnings  # The file's own, worded as the changed copy words them.
        warnings += [f"--rule: {warning}" for warning in changed.warnings if warning not in before]
    print_warnings(warnings)
    return changed


def warn_if_none_think(think: str | None, *players: str | None) -> None:
    from dreadfield.agents.loading import thinks

    if think and not any(thinks(player) for player in players if player):
        print_warnings(["--think changes nothing here: only master and saved agents think to order"])


def player_within(
    minutes: float | None, player: str | None, think: str | None, scenario: "Scenario", games: int, cores: int
) -> tuple[str, str | None]:
    """Who plays so many games, and with what `think`."""
    from dreadfield.engine import InputError
    from dreadfield.evaluation.running.affordable import strongest_within

    if minutes is None:
        return player or "tactician", think
    if player or think:
        raise InputError("--minutes chooses the player and its thinking, so leave out --player and --think")
    print(choice := strongest_within(minutes, scenario, games, cores), file=sys.stderr)
    return choice.player, choice.think


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"dreadfield: warning: {warning}", file=sys.stderr)


def title_of(scenario: "Scenario", source: str) -> str:
    """One with no name goes by its file's."""
    from dreadfield.engine.scenario.loading import titled

    return titled(scenario, source).name


def check_out(folder: Path | None) -> None:
    from dreadfield.evaluation.output.sheets import check_folder

    if folder:
        check_folder(folder)
