"""`dreadfield balance`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from dreadfield.cli.options import (
    AsJson,
    Fresh,
    Minutes,
    RayAddress,
    Seed,
    StrongestPlayer,
    Think,
    WorkerCount,
    player_within,
    warn_if_none_think,
)
from dreadfield.cli.printing import print_json, print_table


def balance(
    files: Annotated[list[str], typer.Argument(help="Two or more factions, or one scenario with factions or a pool.")],
    points: Annotated[
        int | None, typer.Option(min=1, max=30_000, help="The size of an army.", show_default="the scenario's")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the repriced files and the report go.")] = Path(
        "balance-report"
    ),
    anchor: Annotated[
        str | None,
        typer.Option(metavar="UNIT[=POINTS]", help="The one price that is given.", show_default="a middling buy"),
    ] = None,
    scenario: Annotated[
        str | None, typer.Option(help="The factions meet on its table, under its rules.", show_default="factions")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(min=1000, max=500_000, help="The most to play.", show_default="30,000 for each army"),
    ] = None,
    player: StrongestPlayer = None,
    other_player: Annotated[str, typer.Option(help="Checks the list at another level of skill.")] = "noisy-tactician",
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    think: Think = None,
    minutes: Minutes = None,
) -> None:
    """Find fair prices for every unit, member and option, prove them, and write repriced copies of the files."""
    from dreadfield.evaluation.balance import pipeline
    from dreadfield.evaluation.balance.originals import Originals
    from dreadfield.evaluation.running.workers import Workers

    warn_if_none_think(think, player, other_player)
    originals = Originals(files, points, scenario)
    for warning in originals.scenario.warnings:
        print(f"dreadfield: warning: {warning}", file=sys.stderr)
    if (folder := originals.safe_folder(out)) != out:
        print(f"{out} holds the originals, so the results go to {folder}.", file=sys.stderr)
    with Workers(workers, ray, fresh=fresh) as pool:
        most = games or pipeline.GAMES_AN_ARMY * max(2, len(originals.scenario.file.factions))
        player, think = player_within(minutes, player, think, originals.scenario, most, pool.cores)
        brief = pipeline.Brief(player, other_player, games, seed, anchor, think)
        report = pipeline.balance(pool, originals, folder, brief)
    if as_json:
        print_json(report)
    else:
        _print_report(report, folder)


def _print_report(report: dict[str, Any], folder: Path) -> None:
    from dreadfield.evaluation.balance.limits import TITLES
    from dreadfield.evaluation.balance.report import matchup_rows, verdict_of
    from dreadfield.evaluation.output.sheets import player_in

    changes = [
        [row["faction"], row["item"], f"{row['listed']:g}", f"{row['fair']:g}", f"{row['low']:g} to {row['high']:g}"]
        for row in report["prices"]
        if row["fair"] != row["listed"]
    ]
    if changes:
        title = f"Prices to change together, anchored on {report['anchor']['item']}"
        print_table(["Army", "Item", "Listed", "Fair", "Interval"], changes, title)
    matchups = [[first, second, *map(_score, cells[:3])] for first, second, cells in matchup_rows(report)]
    print_table(["Army", "Against", "Before", "After", "Other player"], matchups, "Scores, with 95% intervals")
    for limit in report["limits"]:
        print(f"- {TITLES[limit['kind']]}: {limit['sentence']}")
    _, headline, detail = verdict_of(report)
    print(f"{headline} ({report['games']:,} games of {player_in(report)}). {detail}")
    print(f"Repriced files: {folder}", f"Report: {folder / 'report.html'}", sep="\n")


def _score(row: dict[str, float] | None) -> str:
    return f"{row['score']:.1%} ({100 * row['low']:.0f}-{100 * row['high']:.0f})" if row else ""
