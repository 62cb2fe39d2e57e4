"""A match: paired games, and the score with its interval."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents import Player
from dreadfield.engine import InputError, Scenario
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.arena import FREE, battle_seeds, play_pairs, scores_of

_Z = 1.959964


@dataclass(frozen=True)
class Score:
    games: int
    score: float
    low: float
    high: float

    @classmethod
    def of(cls, pairs: NDArray[np.float64]) -> "Score":
        """A 95% interval over pairs' means. A won and a lost pair are added, so a clean sweep keeps some doubt."""
        padded = np.append(pairs, [0.0, 1.0])
        mean, spread = float(pairs.mean()), _Z * padded.std(ddof=1) / len(padded) ** 0.5
        return cls(
            2 * len(pairs),
            mean,
            max(0.0, min(mean, padded.mean() - spread)),
            min(1.0, max(mean, padded.mean() + spread)),
        )


def match(
    scenario: Scenario,
    first: Player,
    second: Player,
    games: int,
    seed: int,
    doctrines: tuple[Doctrine, Doctrine] = (FREE, FREE),
) -> Score:
    if games < 2 or games % 2:
        raise InputError(f"games are played in pairs, so give an even number from 2 up, not {games}")
    batches = play_pairs(scenario, first, second, battle_seeds(seed, games // 2), doctrines)
    return Score.of(np.concatenate([scores_of(batch) for batch in batches]).reshape(-1, 2).mean(axis=1))
