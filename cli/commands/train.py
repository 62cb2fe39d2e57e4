"""`dreadfield train`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from dreadfield.cli.options import (
    AsJson,
    Games,
    RuleChanges,
    scenario_from,
)
from dreadfield.cli.printing import print_json, print_table


def train(
    out: Annotated[Path, typer.Option(help="A new folder for the agent, its checkpoint and its logs.")],
    minutes: Annotated[float | None, typer.Option(help="How long to train. The default is 5.")] = None,
    steps: Annotated[int | None, typer.Option(help="Train for so many steps instead, which is repeatable.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the folder's last checkpoint.")] = False,
    start_from: Annotated[str | None, typer.Option("--from", help="Start from champion, or a saved agent.")] = None,
    settings: Annotated[Path | None, typer.Option(help="A TOML file of settings. Options override it.")] = None,
    scenario: Annotated[
        str | None, typer.Option(help="A built-in scenario, or a TOML file. The default is skirmish.")
    ] = None,
    rule: RuleChanges = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**62, help="The default is 0.")] = None,
    device: Annotated[
        str | None, typer.Option(help="Where torch runs, such as cpu or cuda. The default is a GPU if there is one.")
    ] = None,
    games: Games = 400,
    as_json: AsJson = False,
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Processes, each with games of its own. The default is 1.")
    ] = None,
) -> None:
    """Train an agent, save it, and play it against the bots."""
    from dreadfield import training
    from dreadfield.agents.loading import BOTS, load_player
    from dreadfield.engine import InputError
    from dreadfield.evaluation.matches import match
    from dreadfield.training.trainer import LATEST
    from dreadfield.training.workers import launched_team

    if minutes is not None and steps is not None:
        raise InputError("give --minutes or --steps, not both")
    if games % 2:
        raise InputError(f"--games: games are played in pairs, so give an even number, not {games}")
    given: dict[str, Any] = training.Settings.load(settings).model_dump(exclude_unset=True) if settings else {}
    options = {
        "minutes": minutes,
        "steps": steps,
        "start_from": start_from,
        "seed": seed,
        "device": device,
        "workers": workers,
        "scenario": scenario,
    }
    given |= ({"steps": None} if minutes is not None else {}) | {
        name: value for name, value in options.items() if value is not None
    }
    if rule:
        given["scenario"] = scenario_from(given.get("scenario", "skirmish"), rule).resolved()
    for source in (
        given.get("scenario"),
        *(others if isinstance(others := given.get("other_scenarios"), dict) else ()),
    ):
        if isinstance(source, str):
            scenario_from(source, None)  # Shows its warnings before the hours of training.
    trained = training.resume(out, **given) if resume else training.train(training.Settings.read(given), out)
    if launched_team().rank:
        return
    agent, verdict = load_player(out), trained.verdict
    scores = {bot: match(trained.scenario, agent, load_player(bot), games, seed or 0) for bot in BOTS}
    if as_json:
        intervals = {bot: [score.low, score.high] for bot, score in scores.items()}
        print_json(
            {
                "steps": trained.steps,
                "seconds": trained.seconds,
                "games": games,
                "scores": {bot: score.score for bot, score in scores.items()},
                "intervals": intervals,
                "gate": asdict(verdict) if verdict else None,
            }
        )
    else:
        title = f"{out}: {trained.steps:,} steps in {trained.seconds:.0f} s"
        print_table(
            ["Against", "Games", "Score", "95% low", "95% high"],
            [(bot, score.games, score.score, score.low, score.high) for bot, score in scores.items()],
            title,
        )
        if verdict:
            scored = (
                f"In {verdict.games:,} games the new agent scored {verdict.after:.3f}, the old {verdict.before:.3f}"
            )
            kept = f"which does not prove it better. So {out} keeps the old, and the new is in {out / LATEST}."
            print(f"{scored}, {'so the new one is kept.' if verdict.better else kept}")
