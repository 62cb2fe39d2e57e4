"""Play a great many random games with bounds checks on, and report each that breaks an invariant.

    python benchmarks/soak.py --games 1000000

It needs the `dev` extra. A scenario that fails is written to --out as JSON, which `load_scenario` opens.
"""

import os

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # Numba reads this as it is imported.

import argparse
import json
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from generated import loaded, scenarios
from hypothesis import HealthCheck, Phase, given, seed, settings

from dreadfield.engine import Scenario, load_scenario
from dreadfield.engine.analysis.invariants import FLAWS, Flaw
from dreadfield.engine.analysis.random_games import random_game
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.state import State, Stream
from dreadfield.engine.scenario.catalogue import SCENARIO_FILES

GAMES_A_GENERATED_SCENARIO = 50


def soak(scenario: Scenario, seeds: range, out: Path, tally: Counter[str]) -> None:
    state, player = new(State), new(Stream)
    for game in seeds:
        try:
            flaw, decisions = random_game(state, scenario.plan, player, game, True)
            fault = FLAWS.get(Flaw(flaw))
        except IndexError:
            fault, decisions = "an index is out of bounds", 0
        tally.update(games=1, decisions=decisions, failures=fault is not None)
        if fault:
            out.mkdir(parents=True, exist_ok=True)
            (path := out / f"seed-{game}.json").write_text(json.dumps(scenario.resolved()))
            print(f"{path}, seed {game}: {fault}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument(
        "--generated", type=float, default=0.1, help="the share of games on generated scenarios; worlds get half that"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the first game, and of the generated scenarios")
    parser.add_argument("--out", type=Path, default=Path("runs/soak"))
    options, tally, began = parser.parse_args(), Counter[str](), time.process_time()

    def play(scenario: Scenario, games: int) -> None:
        first = options.seed + tally["games"]
        soak(scenario, range(first, first + games), options.out, tally)
        tally.update(scenarios=1)

    def play_generated(document: dict[str, object]) -> None:
        play(loaded(document), GAMES_A_GENERATED_SCENARIO)

    if examples := round(options.games * options.generated / GAMES_A_GENERATED_SCENARIO):
        unhurried = settings(
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        seed(options.seed)(unhurried(given(scenarios())(play_generated)))()
    for number in range(examples // 2):
        play(load_scenario(f"world-{options.seed + number}"), GAMES_A_GENERATED_SCENARIO)
    for done, name in enumerate(SCENARIO_FILES):
        play(load_scenario(name), (options.games - tally["games"]) // (len(SCENARIO_FILES) - done))
    print(json.dumps({**tally, "cpu_seconds": round(time.process_time() - began)}))
    sys.exit(1 if tally["failures"] else 0)


if __name__ == "__main__":
    main()
