"""`dreadfield study`."""

from pathlib import Path
from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    Fresh,
    Games,
    RayAddress,
    RuleChanges,
    ScenarioName,
    Seed,
    Think,
    WorkerCount,
    scenario_from,
    warn_if_none_think,
)
from dreadfield.cli.printing import print_json, print_table


def study(
    player: str,
    scenario: ScenarioName = "skirmish",
    risk: Annotated[str | None, typer.Option(help="terror or psionics. The default is the commoner.")] = None,
    opponent: str = "tactician",
    games: Games = 2000,
    decisions: Annotated[int, typer.Option(min=1, max=5000, help="Decisions to weigh by rollouts.")] = 300,
    rollouts: Annotated[int, typer.Option(min=2, max=2048, help="For each choice at each decision.")] = 64,
    chart: Annotated[Path | None, typer.Option(help="Write the chart to this PNG file.")] = None,
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    think: Think = None,
) -> None:
    """Find when a player takes a risk, and whether it should."""
    from dreadfield.evaluation.running.contenders import Contender
    from dreadfield.evaluation.running.workers import Workers
    from dreadfield.evaluation.study import study as studies

    warn_if_none_think(think, player, opponent)
    players = Contender(player, think=think), Contender(opponent, think=think)
    played = scenario_from(scenario, rule).single()
    with Workers(workers, ray, fresh=fresh) as pool:
        result = studies.study(played, *players, games, seed, risk, decisions, rollouts, pool)
    found = result.summary
    if as_json:
        print_json(found)
    else:
        rows = [
            ("Score as it plays", found["score"], f"{found['low']:.3f} to {found['high']:.3f}"),
            ("Made to take the risk always", found["always"], _lead(found["over_always"])),
            ("Made never to take it", found["never"], _lead(found["over_never"])),
            ("How often it takes it", found["taken"], f"the rollouts advise {found['advised']:.3f}"),
            ("Its regret, a decision", found["regret"], f"over {found['decisions']} decisions"),
            ("The best rule of thumb's", found["thumb_regret"], _lead(found["over_thumb"])),
        ]
        print_table(["Measure", "Value", ""], rows, f"{player} and the risk of {found['risk']}, in {games} games")
        print(f"The rule of thumb: take the risk {found['thumb']}.")
    if chart:
        from dreadfield.evaluation.study.chart import draw_study

        draw_study(result, player, chart)


def _lead(gap: dict[str, float]) -> str:
    return f"it leads by {gap['mean']:+.3f} ({gap['low']:+.3f} to {gap['high']:+.3f})"
