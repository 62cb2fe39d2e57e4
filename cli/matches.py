"""`match`."""

from dataclasses import asdict

from dreadfield.cli.options import (
    AsJson,
    Games,
    RuleChanges,
    ScenarioName,
    Seed,
    print_json,
    print_table,
    scenario_from,
)


def match(
    first: str,
    second: str,
    games: Games = 200,
    scenario: ScenarioName = "skirmish",
    rule: RuleChanges = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Play two players against each other, and give the first one's score."""
    from dreadfield.agents import load_player
    from dreadfield.evaluation import matches

    score = matches.match(
        scenario_from(scenario, rule), load_player(first, seed), load_player(second, seed), games, seed
    )
    if as_json:
        print_json(asdict(score))
    else:
        print_table(
            ["Player", "Against", "Games", "Score", "95% low", "95% high"], [(first, second, *asdict(score).values())]
        )
