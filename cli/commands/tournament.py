"""`dreadfield tournament`."""

from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    Fresh,
    Games,
    OutFolder,
    RayAddress,
    RuleChanges,
    Seed,
    Think,
    WorkerCount,
    check_out,
    scenario_from,
    warn_if_none_think,
)
from dreadfield.cli.printing import print_json, print_table

_GAMES = 200


def tournament(
    players: list[str],
    games: Games = _GAMES,
    scenario: Annotated[
        list[str] | None, typer.Option(help="Built in, or a TOML file. May be repeated.", show_default="skirmish")
    ] = None,
    rule: RuleChanges = None,
    out: OutFolder = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    think: Think = None,
) -> None:
    """Play every player against every other, and rate them."""
    from dreadfield.evaluation import tournament as round_robin
    from dreadfield.evaluation.habits import HABITS
    from dreadfield.evaluation.matches import seat_warning
    from dreadfield.evaluation.running.workers import Workers

    warn_if_none_think(think, *players)
    scenarios = {name: scenario_from(name, rule) for name in scenario or ["skirmish"]}
    check_out(out)
    with Workers(workers, ray, fresh=fresh) as pool:
        result = round_robin.tournament(pool, scenarios, players, games, seed, think)
        if out:
            round_robin.save(result, out)
    if as_json:
        print_json(result)
        return
    standings, names = round_robin.standings(result), list(result["ratings"])
    print_table(
        ["Player", "Elo", "95%", "Nash", *(habit.title() for habit in HABITS)],
        [
            [row["player"], f"{row['rating']:+.0f}", f"{row['low']:+.0f}..{row['high']:+.0f}"]
            + [f"{row[key]:.2f}" for key in ("nash", *HABITS)]
            for row in standings
        ],
        "Ratings, and habits a game",
    )
    cells = {
        a: {b: f"{c['score']:.1%} ({100 * c['low']:.0f}-{100 * c['high']:.0f})" for b, c in row.items()}
        for a, row in result["matrix"].items()
    }
    print_table(
        ["Score against", *(str(number) for number in range(1, len(names) + 1))],
        [(f"{number} {a}", *(cells[a].get(b, "") for b in names)) for number, a in enumerate(names, 1)],
    )
    for name, seat in result["seats"].items():
        if warning := seat_warning(**seat):
            print(f"{name}: {warning}")
