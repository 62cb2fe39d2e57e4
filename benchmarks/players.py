"""The players' table in docs/results.md, and the plot of `master`'s score against its thinking time.

python benchmarks/players.py table [--games N] [--only REGEX] [--also FOLDER] [--think 0.1]
python benchmarks/players.py thinking [--games N] [--out docs/images/thinking.png]
python benchmarks/players.py clock
"""

import argparse
import re
import time
from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from dreadfield.agents import Player, load_player
from dreadfield.agents.loading import LEVELS
from dreadfield.engine import Battle, Scenario, load_scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.envs.games import Game
from dreadfield.evaluation.matches import MatchScore, match

ROOT = Path(__file__).parents[1]
SEED = 2027
ROLLOUTS = (8, 24, 100, 400)


class Timed(Player):
    """Another player, with the processor time of its moves added up."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.name)
        self.player, self.seconds, self.moves = player, 0.0, 0
        player.choose(Battle("skirmish", seed=0))  # Loads its kernels.

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        began = time.process_time()
        actions = self.player.decide(scenario, games, numbers)
        self.seconds, self.moves = self.seconds + time.process_time() - began, self.moves + len(numbers)
        return actions


def measure(player: str, opponent: str, scenario: str, games: int, think: str) -> tuple[MatchScore, float]:
    """The score, and the milliseconds that the player takes for a move."""
    timed = Timed(load_player(player, 0, think))
    score = match(load_scenario(scenario), timed, load_player(opponent, 0), games + games % 2, SEED)
    return score, 1000 * timed.seconds / timed.moves


def pairings(also: list[str]) -> Iterator[tuple[str, str, str]]:
    files = [path for path in sorted(ROOT.glob("examples/**/*.toml")) if path.name != "champion.toml"]
    for player in ("instinct", "champion", "master"):
        yield from ((player, "tactician", scenario) for scenario in ("skirmish", "worlds"))
        yield from ((player, opponent, "skirmish") for opponent in ("search", *also))
    yield from ((stronger, weaker, "skirmish") for weaker, stronger in zip(("random", *LEVELS), LEVELS, strict=False))
    for player in ("instinct", "champion"):
        yield from ((player, "tactician", str(path.relative_to(ROOT))) for path in files)


def table(games: int, only: str, also: list[str], think: str) -> None:
    print("| Player | Opponent | Scenario | Games | Score | 95% | ms a move |\n|---|---|---|--:|--:|---|--:|")
    for player, opponent, scenario in pairings(also):
        if re.search(only, f"{player} {opponent} {scenario}"):
            source = scenario if "." not in scenario else str(ROOT / scenario)
            score, taken = measure(player, opponent, source, games, think)
            figures = f"{score.games:,} | {score.score:.2f} | {score.low:.2f}–{score.high:.2f} | {taken:.2g}"
            print(f"| `{player}` | `{opponent}` | `{scenario}` | {figures} |", flush=True)


def thinking(games: int, out: Path) -> None:
    """Longer thought gets fewer games, by the square root."""
    figure = Figure((6.4, 3.6), layout="constrained")
    axes, points = figure.subplots(), []
    for rollouts in (0, *ROLLOUTS):
        count = int(games * (ROLLOUTS[-1] / max(rollouts, 1)) ** 0.5)
        score, taken = measure(
            "master" if rollouts else "instinct", "tactician", "skirmish", count, f"{rollouts or 1}r"
        )
        print(f"{rollouts} rollouts, {taken:.2g} ms a move: {score}", flush=True)
        points.append((taken, score.score, score.score - score.low, score.high - score.score))
        label = f"{rollouts}r" if rollouts else "instinct"
        axes.annotate(label, (taken, score.score), (6, -12), textcoords="offset points")
    times, scores, *errors = zip(*points, strict=True)
    axes.errorbar(times, scores, errors, fmt="o-", color="#2163c4", capsize=4)
    axes.set(
        xscale="log", xlabel="Milliseconds a move, on average", ylabel="Score, with its 95% interval", ylim=(0.5, 1)
    )
    axes.set_title("master against tactician on skirmish")
    axes.xaxis.set_major_formatter(ScalarFormatter())
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(out, dpi=110)


def clock() -> None:
    """The longest of a battle's first moves, for each time that `master` is given. It needs an idle core."""
    for units in (6, 32):
        scenario = load_scenario("mirror", {"armies.units": units, "armies.points": 90 * units, "table": [96, 48]})
        for seconds in (0.01, 0.1, 1.0):
            master, battle, taken = load_player("master", think=seconds), Battle(scenario, SEED), []
            load_player("champion").choose(battle)
            for _ in range(12):
                began, action = time.perf_counter(), master.choose(battle)
                taken.append(time.perf_counter() - began)
                battle.apply(action)
            print(f"{units} units a side, --think {seconds}: at most {max(taken):.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["table", "thinking", "clock"])
    parser.add_argument("--games", type=int, default=400, help="for each row, or for the longest thought")
    parser.add_argument("--only", default="", help='rows that match this, such as "champion tactician"')
    parser.add_argument("--also", action="append", default=[], help="another opponent, such as an earlier champion")
    parser.add_argument("--think", default="0.1", help="master's time for a move, which needs an idle core")
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "images" / "thinking.png")
    options = parser.parse_args()
    if options.what == "table":
        table(options.games, options.only, options.also, options.think)
    elif options.what == "thinking":
        thinking(options.games, options.out)
    else:
        clock()
