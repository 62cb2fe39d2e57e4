"""`dreadfield compare`."""

import json

from dreadfield.cli.options import (
    Against,
    AsJson,
    Fresh,
    GamesEach,
    OutFolder,
    PlayerName,
    RayAddress,
    RuleChanges,
    ScenarioArgument,
    Seed,
    Think,
    WorkerCount,
    check_out,
    scenario_from,
    title_of,
    warn_if_none_think,
)
from dreadfield.cli.printing import MOST_CHANGES, print_changes, print_json, print_table


def compare(
    old: ScenarioArgument,
    new: ScenarioArgument,
    games: GamesEach = 2000,
    player: PlayerName = "tactician",
    against: Against = None,
    rule: RuleChanges = None,
    out: OutFolder = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    think: Think = None,
) -> None:
    """Say what changed in play between two scenarios. With --out it is plotted."""
    from dreadfield.evaluation.running.workers import Workers
    from dreadfield.evaluation.sweep import sweep as sweeps

    warn_if_none_think(think, player, against)
    scenarios = scenario_from(old, rule).single(), scenario_from(new, rule).single()
    check_out(out)
    with Workers(workers, ray, fresh=fresh) as pool:
        result = sweeps.compare(pool, *scenarios, sweeps.Trial(player, against, games, seed, think))
        result |= {"old": title_of(scenarios[0], old), "new": title_of(scenarios[1], new)}
        if out:
            sweeps.save_comparison(result, out)
    if as_json:
        print_json(result)
        return
    edits = [(edit["key"], *(json.dumps(edit[side])[:30] for side in ("old", "new"))) for edit in result["edits"]]
    print_table(["Key", "Old", "New"], edits[:MOST_CHANGES], f"Edits: {len(edits)}")
    print_changes([result["score"]], "The score")
    others = [change for change in result["changes"] if change["measure"] != result["score"]["measure"]]
    print_changes(others, f"What else changed by more than chance: {len(others)} of {result['measures']} measures")
