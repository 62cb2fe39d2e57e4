"""Whether reviews can be believed, and what they cost.

    python benchmarks/review.py calibration|blunders|marks|games [SCENARIO ...] [--games N] [--seed N]

calibration: the graph's chance beside the results, in games between two copies of `--player`.
blunders: random orders planted in games of `tactician`, each verdict beside the truth from games played to the end.
marks: what is marked in `tactician`'s own play, beside the same truth.
games: whole reviews of `random` against `tactician`: what each gave away, and the processor time.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from dreadfield.agents import load_player
from dreadfield.engine import Battle, load_scenario
from dreadfield.viewer import Replay
from dreadfield.viewer.review import Review
from dreadfield.viewer.review.chances import red_chance
from dreadfield.viewer.review.verdicts import GRADES, verdict_on

UNSEEN = Path(__file__).parents[1] / "examples" / "unseen"
SCENARIOS = ["skirmish", "worlds", str(UNSEEN / "house-rule.toml"), str(UNSEEN / "new-profiles.toml")]
FIRST_SEED = 7_000_000
POSITIONS_A_GAME, TRUE_GAMES, TO_THE_END = 6, 200, 10**6


def play(scenario, seed, red, blue):
    """The position before each decision, the actions, and red's result."""
    players = {"red": load_player(red, seed), "blue": load_player(blue, seed + 1)}
    battle, positions, actions = Battle(scenario, seed), [], []
    while not battle.over:
        positions.append(battle.copy())
        actions.append(players[battle.to_move].choose(battle).index)
        battle.apply(actions[-1], log=False)
    return positions, actions, {"red": 1, "blue": 0, None: 0.5}[battle.winner]


def calibration(scenario, seeds, player):
    judge, rows = load_player("champion"), []
    for seed in seeds:
        positions, _, result = play(scenario, seed, player, player)
        places = np.random.default_rng(seed).integers(len(positions), size=POSITIONS_A_GAME)
        rows += [(red_chance(judge, positions[place]), result) for place in places]
    chances, results = np.array(rows).T
    ahead = chances >= 0.5
    said, won = np.where(ahead, chances, 1 - chances), np.where(ahead, results, 1 - results)
    bands = np.digitize(said, [0.6, 0.75, 0.9])
    told = [f"{said[at].mean():.2f} won {won[at].mean():.2f}" for band in range(4) if (at := bands == band).any()]
    print(f"  the side ahead, given {'; '.join(told)}. Brier score {np.mean((chances - results) ** 2):.3f}")


def blunders(scenario, seeds, _player):
    """The truth is `tactician`'s order less the planted one, so it owes nothing to the network or to the verdict."""
    judge, rows = load_player("champion"), []
    for seed in seeds:
        positions, actions, _ = play(scenario, seed, "tactician", "tactician")
        rng, bot = np.random.default_rng(seed), load_player("tactician")
        open_ones = [n for n in range(0, len(positions), 2) if 0.2 < red_chance(judge, positions[n]) < 0.8] or [0]
        place = max(
            rng.choice(open_ones, 8), key=lambda n: np.ptp(np.clip([*bot.marks(positions[n]).values()], -300, None))
        )
        battle, planted = positions[place], int(rng.choice(positions[place].legal_indices()))
        verdict = verdict_on(judge, battle, planted, seed)
        graded = bool(verdict and verdict.grade)
        tried = [planted, actions[place], *([verdict.better] if graded else [])]
        truth = judge.try_out(battle, tried, TRUE_GAMES, TO_THE_END, seed).mean(axis=0)
        rows.append((truth[1] - truth[0], graded, verdict.gain if graded else 0, truth[-1] - truth[0]))
    cost, graded, claimed, true = np.array(rows).T
    for name, at in (("a blunder", cost >= GRADES["blunder"]), ("a mistake or worse", cost >= GRADES["mistake"])):
        print(f"  truly {name}: {graded[at].sum():.0f} of {at.sum()} marked")
    if (at := graded > 0).any():
        gains = f"claimed to gain {claimed[at].mean():.3f}, truly {true[at].mean():.3f}"
        print(f"  {at.sum()} marked: the better order is {gains}, and is truly better in {(true[at] > 0).sum()}")


def marks(scenario, seeds, player):
    judge, claimed, true = load_player("champion"), [], []
    for seed in seeds:
        for number, (battle, played) in enumerate(zip(*play(scenario, seed, player, player)[:2], strict=True)):
            if (verdict := verdict_on(judge, battle, played, number)) and verdict.grade:
                claimed.append(verdict.gain)
                true.append(
                    np.diff(judge.try_out(battle, [played, verdict.better], TRUE_GAMES, TO_THE_END, 99 + number))
                )
    error = 1.96 * np.sqrt(np.mean([each.var() for each in true]) / np.size(true))
    print(f"  {len(claimed)} marked: claimed to gain {np.mean(claimed):.3f}, truly {np.mean(true):.3f} ± {error:.3f}")


def games(scenario, seeds, player):
    for seed in seeds:
        names = dict(zip(("red", "blue"), (player, "tactician")[:: (-1) ** (seed % 2)], strict=True))
        replay = Replay.record(scenario, seed, play(scenario, seed, *names.values())[1], names)
        began = time.process_time()
        report = Review(replay).finish()
        told = (
            f"{names[side]} lost {lost:.2f} with {sum(each['side'] == side for each in report['mistakes'])} marked"
            for side, lost in report["lost"].items()
        )
        print(f"  {report['decisions']} decisions in {time.process_time() - began:.1f} s: {', '.join(told)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    checks = {
        "calibration": (calibration, 100, "tactician"),
        "blunders": (blunders, 30, ""),
        "marks": (marks, 3, "tactician"),
        "games": (games, 2, "random"),
    }
    parser.add_argument("check", choices=checks)
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    parser.add_argument("--games", type=int)
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--player")
    given = parser.parse_args()
    check, count, player = checks[given.check]
    for name in given.scenarios:
        print(Path(name).stem, flush=True)
        check(load_scenario(name), range(given.seed, given.seed + (given.games or count)), given.player or player)


if __name__ == "__main__":
    main()
