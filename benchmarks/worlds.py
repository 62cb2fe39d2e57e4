"""How even the armies of `worlds` are, and the fit of the prices that make them so.

spread  plays tactician against itself in the first held-out worlds, and reports the stronger army's scores
fit     plays it in training worlds, and moves the weights of the prices toward what won. That changes every world.
        Give it many worlds and few games, such as --worlds 2000 --games 8
even    plays it in each take of the first held-out worlds until one is even, and notes which. That changes those worlds
"""

import argparse
import json
import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit

from dreadfield.agents import load_player
from dreadfield.engine import Scenario, load_scenario
from dreadfield.engine.scenario.loading import HELD_OUT
from dreadfield.engine.scenario.worlds import TAKES, TAKES_FILE, invent
from dreadfield.engine.scenario.worlds.prices import WEIGHTS_FILE, Measures, measures_of, varied, weights
from dreadfield.evaluation.running.arena import battle_seeds, play_games, scores_of

RIFLEMAN = measures_of({"models": [6, 10], "weapon": "rifle"}, {"weapons": {"rifle": {"damage": "D10+3", "range": 24}}})
"""It costs 10 points, as the catalogue's trooper does."""
STEEPNESS = 6
"""The log odds of winning, for each unit of the logarithm of two armies' ratio of worth, at equal points."""
UNEXPLAINED = 0.18
"""About how far matchups move a world's score, whatever the prices."""
DOUBT = {"threats": 0.6, "qualities": 0.07, "gifts": 0.5, "exponent": 0.1}
"""How far a weight may be wrong before the fit. Threats and gifts are fitted as logarithms."""
GAMES_A_LOOK, MOST_TILT = 16, (0.26, 0.18, 0.13, 0.11)
"""How far from a half a take's score may be, after each batch of games."""


def red_score(scenario: Scenario, games: int, seed: int) -> float:
    tactician, seeds = load_player("tactician"), np.array(battle_seeds(seed, games))
    return float(scores_of(play_games(scenario, tactician, tactician, seeds, np.zeros_like(seeds))).mean())


def spread(worlds: int, games: int, seed: int) -> None:
    reds = np.array([red_score(load_scenario(f"world-{n}"), games, seed + n) for n in range(worlds)])
    stronger = np.maximum(reds, 1 - reds)
    print(f"{worlds} worlds of {games} games. Red scores {reds.mean():.3f}, with a deviation of {reds.std():.3f}.")
    print("The stronger army:", *(f"{q}% under {np.percentile(stronger, q):.2f};" for q in (25, 50, 75, 90, 100)))


def even_take(number: int, seed: int) -> int:
    """A lopsided take is given up early. If none is even, the least lopsided stands."""
    tilts = []
    for take in range(TAKES):
        scenario, scores = load_scenario(invent(number, take)), []
        for part, most in enumerate(MOST_TILT):
            scores.append(red_score(scenario, GAMES_A_LOOK, seed + len(MOST_TILT) * number + part))
            if (tilt := abs(np.mean(scores) - 0.5)) > most:
                break
        else:
            return take
        tilts.append(tilt)
    return int(np.argmin(tilts))


def even(worlds: int, _games: int, seed: int) -> None:
    takes = "".join(str(even_take(number, seed + 10**6)) for number in range(worlds))
    TAKES_FILE.write_text(json.dumps(textwrap.wrap(takes, 100), indent=2) + "\n", "utf-8")


def models_of(document: dict[str, Any], side: str) -> Iterator[tuple[int, Measures]]:
    """Each kind of model in an army, with how many there are."""
    for unit in document[side]:
        faction, profile = unit["profile"].partition(".")[0], document["profiles"][unit["profile"]]
        tables = {
            table: {key.removeprefix(f"{faction}."): each for key, each in document.get(table, {}).items()}
            for table in ("weapons", "traits", "powers")
        }
        options, members = [profile["options"][name] for name in unit.get("take", [])], profile.get("members", [])
        for option in (each for each in options if "models" not in each):
            profile = varied(profile, option)
        others = [(each.get("models", 1), varied(profile, each)) for each in members]
        others += [(each["models"], varied(profile, each)) for each in options if "models" in each]
        for count, model in [(unit.get("models", 1) - sum(count for count, _ in others), profile), *others]:
            yield count, measures_of(model, tables)


def fit(worlds: int, games: int, seed: int) -> None:
    documents, old = [invent(HELD_OUT.stop + seed * worlds + n) for n in range(worlds)], weights()
    scores = np.array([red_score(load_scenario(document), games, n) for n, document in enumerate(documents)])
    sides = [(document, side) for document in documents for side in ("red", "blue")]
    armies, counts, models = zip(
        *((n, *kind) for n, side in enumerate(sides) for kind in models_of(*side)), strict=True
    )
    sizes = np.array([len(document["red"]) + len(document["blue"]) for document in documents]) / 14
    groups, models = Measures._fields, (*models, RIFLEMAN)
    tables = [np.array([[getattr(m, group).get(name, 0) for name in old[group]] for m in models]) for group in groups]
    parts = [list(old[group].values()) for group in groups]
    start = np.concatenate([np.log(parts[0]), parts[1], np.log(parts[2]), [old["exponent"]]])
    doubt = np.concatenate([*([DOUBT[group]] * len(old[group]) for group in groups), [DOUBT["exponent"]]])
    cuts, noise = np.cumsum([len(part) for part in parts]), np.hypot(UNEXPLAINED, 0.45 / games**0.5)

    def prices(values: Any) -> Any:
        threats, qualities, gifts, (exponent, *_) = np.split(values, cuts)
        body = (tables[0] @ np.exp(threats)) ** exponent * np.exp(tables[1] @ qualities)
        return body + tables[2] @ np.exp(gifts)

    def misses(values: Any) -> Any:
        red, blue = np.bincount(armies, np.array(counts) * prices(values)[:-1]).reshape(-1, 2).T
        expected = expit(STEEPNESS * sizes**0.3 * np.log(red / blue))
        return np.concatenate([(scores - expected) / noise, (values - start) / doubt])

    best = least_squares(misses, start, x_scale=doubt, ftol=1e-4).x
    before, after = (misses(each)[:worlds].std() * noise for each in (start, best))
    print(f"The error in a score was {before:.3f}, and is {after:.3f}.")
    threats, qualities, gifts, (exponent, *_) = np.split(best, cuts)
    scale = 10 / prices(best)[-1]
    qualities[list(old["qualities"]).index("base")] += np.log(scale)
    fitted = zip(groups, (np.exp(threats), qualities, scale * np.exp(gifts)), strict=True)
    new = {group: dict(zip(old[group], values.round(3).tolist(), strict=True)) for group, values in fitted}
    WEIGHTS_FILE.write_text(json.dumps({"exponent": round(exponent, 3)} | new, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["spread", "fit", "even"])
    parser.add_argument("--worlds", type=int, default=100)
    parser.add_argument("--games", type=int, default=200, help="in each world")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    {"spread": spread, "fit": fit, "even": even}[options.job](options.worlds, options.games, options.seed)
