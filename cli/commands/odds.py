"""`dreadfield odds`."""

from typing import Annotated, Any

import typer

from dreadfield.cli.options import AsJson, RuleChanges, ScenarioName, Seed, scenario_from
from dreadfield.cli.printing import print_json, print_table

_UNIT = 'A profile or unit, with its size, options or another weapon if you like: "8 trooper + machine-gun".'
_MOST_ROWS, _BAR = 16, 40


def odds(
    attacker: Annotated[str, typer.Argument(help=_UNIT)],
    target: Annotated[str, typer.Argument(help="Likewise.")],
    charge: Annotated[bool, typer.Option("--charge", help="Charge, and fight a round. Otherwise it shoots.")] = False,
    inches: Annotated[
        float | None, typer.Option("--range", help="Inches between them.", show_default="12, or 4 for a charge")
    ] = None,
    cover: Annotated[str, typer.Option(help="The target's: none, soft or hard.")] = "none",
    moved: Annotated[bool, typer.Option("--moved", help="The shooter has moved this turn.")] = False,
    reaction: Annotated[str, typer.Option(help="To the charge: hold, fire (from overwatch) or flee.")] = "hold",
    trials: Annotated[int, typer.Option(min=1, max=1_000_000, help="Times to roll it out.")] = 20_000,
    scenario: ScenarioName = "skirmish",
    rule: RuleChanges = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Work out what happens when one unit shoots at or charges another."""
    from dreadfield.evaluation.calculator import Attack, calculate

    attack = Attack(charge, inches, cover.strip().lower(), moved, reaction.strip().lower())
    result = calculate(scenario_from(scenario, rule).single(), attacker, target, attack, trials, seed)
    if as_json:
        print_json(result)
        return
    verb = "charges" if charge else "shoots at"
    print(f'{attacker} {verb} {target} from {result["range"]:g}", {trials:,} times. Intervals are 95%.')
    if charge:
        print(f"It comes to blows: {_chance(result['strikes'])}.")
    for role in ("target", "attacker"):
        if role == "target" or charge or result[role]["losses"][0] < 1:
            _print_losses(role, result[role])


def _chance(share: dict[str, float]) -> str:
    return f"{share['mean']:.1%} ({100 * share['low']:.1f} to {100 * share['high']:.1f})"


def _print_losses(role: str, unit: dict[str, Any]) -> None:
    losses, counted = unit["losses"], unit["counted"]
    mean, points = unit["models_lost" if counted == "models" else "wounds_lost"], unit["points_lost"]["mean"]
    size = f" of its {unit['models']}" if counted == "models" else ""
    amount = f"{mean['mean']:.2f} ({mean['low']:.2f} to {mean['high']:.2f})"
    print(f"\nThe {role} loses {amount}{size} {counted}, worth {points:.1f} points.")
    print(f"It breaks: {_chance(unit['breaks'])}. It is destroyed: {_chance(unit['destroyed'])}.")
    step, rows = -(-len(losses) // _MOST_ROWS), []
    for least in range(0, len(losses), step):
        chance, most = sum(losses[least : least + step]), min(least + step, len(losses)) - 1
        span = f"{least}-{most}" if most > least else least
        rows.append((span, f"{chance:.1%}", f"{sum(losses[least:]):.1%}", "#" * round(_BAR * chance)))
    print_table([f"{counted.title()} lost", "Chance", "Or more", ""], rows)
