"""One readable game of each built-in scenario. `make playthroughs` rewrites them, for review as a diff."""

from pathlib import Path

import pytest

from dreadfield.agents import load_player
from dreadfield.engine import SCENARIOS, Battle
from dreadfield.evaluation.benchmark import benchmark
from dreadfield.evaluation.output.sheets import write_json
from dreadfield.evaluation.running.workers import Workers

FOLDER = Path(__file__).with_name("playthroughs")


def playthrough(scenario):
    battle, player = Battle(scenario, seed=1), load_player("tactician", seed=1)
    lines = [f"{battle.scenario.name}, seed 1, tactician on both sides", ""]
    lines += [f"{unit.side:5}{unit.name}: {unit.models} × {unit.profile}" for unit in battle.units] + [""]
    happened = battle.events
    while True:
        lines += [f"    {event.rule or '':11}{event}" for event in happened]
        if battle.over:
            return "\n".join([*lines, "", f"Red {battle.scores['red']}, blue {battle.scores['blue']}", ""])
        action = player.choose(battle)
        lines.append(f"{battle.to_move:5}{action}")
        happened = battle.apply(action)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_game_goes_as_recorded(scenario):
    assert playthrough(scenario) == (FOLDER / f"{scenario}.txt").read_text("utf-8")


if __name__ == "__main__":
    for name in SCENARIOS:
        (FOLDER / f"{name}.txt").write_text(playthrough(name), "utf-8")
    with Workers(1) as workers:
        write_json(FOLDER / "suite.json", benchmark(workers, ["rusher"]))
