"""`dreadfield balance` on two factions of eight profiles, with planted faults.

python benchmarks/balance.py                        # each fault once, in real battles
python benchmarks/balance.py one-wrong --repeats 5
python benchmarks/balance.py --made-up --repeats 100   # in a stand-in game whose worths are known
python benchmarks/balance.py --factions 12000           # the matchups of the built-in factions, in so many games

wild       prices up to 50% wrong, which should end within 45-55%; and twins, which should end within 10%
one-wrong  one price 10% wrong, which should be found four times in five
fair       no price wrong, of which at most one file in twenty should be accused

Balance knows true twins at sight. These differ in a force field that nothing here can test, so games must price them.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tomli_w

from dreadfield.engine import load_scenario
from dreadfield.engine.scenario.catalogue import catalogue
from dreadfield.evaluation.balance.limits import in_words
from dreadfield.evaluation.balance.originals import Originals
from dreadfield.evaluation.balance.pipeline import Brief, balance
from dreadfield.evaluation.balance.trials import Battles
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.workers import Workers

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from made_up_game import WORTHS, MadeUpGame

FAULTS = ("wild", "one-wrong", "fair")
POINTS = 500
VARIED = [
    *("trooper", "trooper", "conscript", "veteran", "scout", "burner", "hero", "robot"),
    *("berserker", "zealot", "lizard-rider", "zombie", "rage-victim", "tank-hunter", "werewolf", "conscript"),
]
ALIKE = ["trooper"] * 16
"""Only where all units are alike are the right prices known exactly."""


def errors_for(fault: str, rng: np.random.Generator) -> np.ndarray:
    """What each right price is multiplied by. Wild prices favour the first faction, and split its twins."""
    errors = np.ones(16)
    if fault == "wild":
        errors = np.r_[0.7, 1.3, rng.uniform(0.5, 1.2, 6), rng.uniform(0.8, 1.5, 8)]
    elif fault == "one-wrong":
        errors[rng.integers(16)] = rng.choice([0.9, 1.1])
    return errors


def write_factions(folder: Path, bases: list[str], errors: np.ndarray) -> list[str]:
    profiles = []
    for number, (name, error) in enumerate(zip(bases, errors.tolist(), strict=True)):
        base = catalogue().profiles[name]
        size = base.models[0]
        models = [size // 2 + 1, size + size // 3] if size > 1 else 1
        keys = {"based_on": name, "models": models, "points": round(base.points * error, 1), "force_field": number}
        profiles.append((f"{name}-{number}", keys))
    for name, own in (("north", profiles[:8]), ("south", profiles[8:])):
        (folder / f"{name}.toml").write_text(tomli_w.dumps({"faction": name, "profiles": dict(own)}))
    return [str(folder / "north.toml"), str(folder / "south.toml")]


def in_battles(fault: str, errors: np.ndarray, seed: int, workers: int | None) -> tuple[list[dict], float, int]:
    """The prices, the matchup that they give, and the games that it took."""
    with tempfile.TemporaryDirectory() as folder, Workers(workers, quiet=True, fresh=True) as pool:
        files = write_factions(Path(folder), VARIED if fault == "wild" else ALIKE, errors)
        report = balance(pool, Originals(files, POINTS, None), Path(folder, "out"), Brief(seed=seed))
    for when in ("before", "after"):
        print("  {when}: {score:.1%} ({low:.1%} to {high:.1%})".format(when=when, **report[when][0]))
    for row in report["prices"]:
        print("  {item}: {listed:g} to {fair:g} ({low:g} to {high:g}), {verdict}".format(**row))
    print(*(f"  {limit['sentence']}" for limit in report["limits"]), f"  {report['rounds']}", sep="\n")
    return report["prices"], report["after"][0]["score"], report["games"]


def in_made_up_game(errors: np.ndarray, seed: int) -> tuple[list[dict], float, int, float]:
    """Also the share of intervals that hold the truth, at the scale that the anchor gave the list."""
    worths = np.r_[WORTHS[0], WORTHS[0], WORTHS[2:]]
    game = MadeUpGame((worths * errors).round(2), seed, worths)
    settlement, prices, rows = game.balanced()
    games, anchor = game.games, settlement.worths.anchor
    truths = worths * anchor.points / worths[anchor.item]
    held = np.mean([row["low"] <= truth <= row["high"] for row, truth in zip(rows, truths, strict=True)])
    return rows, game.scores(prices)[0, 1].value, games, held


def outcomes(fault: str, errors: np.ndarray, rows: list[dict], score: float) -> dict[str, bool]:
    accused = np.array([{"too cheap": -1, "too dear": 1}.get(row["verdict"], 0) for row in rows])
    if fault == "wild":
        low, high = sorted(row["fair"] for row in rows[:2])
        return {"within 45-55%": 0.45 <= score <= 0.55, "twins within 10%": high <= 1.1 * low}
    others = {"a right price accused": accused[errors == 1].any()}
    return ({"found": accused @ np.sign(errors - 1) > 0} if fault == "one-wrong" else {}) | others


def print_factions(games: int, seed: int, workers: int | None) -> None:
    with Workers(workers, quiet=True, fresh=True) as pool:
        battles = Battles(pool, load_scenario("factions"), Contender("tactician"), seed)
        matchups = battles.play(np.array([item.listed for item in battles.items]), games, 0)().matchups()
    for (first, second), score in matchups.items():
        print(f"{battles.armies[first]} against {battles.armies[second]}: {in_words(score)}, {score.games:,} games")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=", ".join(FAULTS))
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--made-up", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--factions", type=int, metavar="GAMES")
    options = parser.parse_args()
    if options.factions:
        print_factions(options.factions, options.seed, options.workers)
        return
    if unknown := set(options.faults) - set(FAULTS):
        parser.error(f"there is no fault {min(unknown)!r}")
    for fault in options.faults or FAULTS:
        runs, games, held, start = [], [], [], time.process_time()
        for seed in range(options.seed, options.seed + options.repeats):
            errors = errors_for(fault, np.random.default_rng(seed))
            if options.made_up:
                rows, score, played, share = in_made_up_game(errors, seed)
                held.append(share)
            else:
                rows, score, played = in_battles(fault, errors, seed, options.workers)
            runs.append(outcomes(fault, errors, rows, score))
            games.append(played)
        results = [f"{name} in {sum(run[name] for run in runs)} of {len(runs)}" for name in runs[0]]
        results += [f"{np.mean(held):.1%} of intervals hold the truth"] if held else []
        seconds = (time.process_time() - start) / len(runs)
        print(
            f"{fault}: {'; '.join(results)}. A run: {np.mean(games):,.0f} games, {seconds:.1f} CPU seconds.", flush=True
        )


if __name__ == "__main__":
    main()
