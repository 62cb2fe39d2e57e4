"""Work that any core or machine can do: so many games, and the numbers to bring back from them."""

import hashlib
import json
import threading
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, fields, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.rules.flow.victory import score_of
from dreadfield.envs.games import Game
from dreadfield.evaluation.running.arena import play_games, scores_of
from dreadfield.evaluation.running.contenders import Contender

Tally = dict[str, NDArray[Any]]
"""Named arrays, with a row for each game or seed."""
SEEDS_A_PART = 64
_USERS_CODE = threading.Lock()


@dataclass(frozen=True, eq=False)
class Games:
    """Each seed is played with `first` as red and then, if `paired`, as blue. Tallies `first`'s score."""

    scenario: Scenario
    first: Contender
    second: Contender
    seeds: Ints
    paired: bool = True

    def parts(self) -> Iterator[Self]:
        """The cuts do not depend on the number of workers, so neither do the results."""
        for start in range(0, len(self.seeds), SEEDS_A_PART):
            yield replace(self, seeds=self.seeds[start : start + SEEDS_A_PART])

    def key(self) -> str:
        """Equal only for jobs that give equal results."""
        players = [(each.identity, each.code_digest(), each.doctrine) for each in (self.first, self.second)]
        settings = [getattr(self, field.name) for field in fields(self)[4:]]
        facts = (_code_digest(), type(self).__name__, _digest_of(self.scenario), players, self.seeds.tolist(), settings)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]

    def run(self) -> Tally:
        """A user's player may keep state of its own, so it never runs on two threads at once."""
        with _USERS_CODE if self.first.is_users_code or self.second.is_users_code else nullcontext():
            return self.tally(self.play())

    def play(self) -> list[Game]:
        seats = 1 + self.paired
        seeds = np.repeat(self.seeds, seats)
        doctrines = self.first.doctrine, self.second.doctrine
        players = self.first.player(), self.second.player()
        return play_games(self.scenario, *players, seeds, np.arange(len(seeds)) % seats, doctrines)

    def tally(self, games: list[Game]) -> Tally:
        return {"score": scores_of(games)}


class Census(Games):
    """Also what was fielded, chosen and lost. Where a row has two halves they are `first`'s, then `second`'s."""

    def tally(self, games: list[Game]) -> Tally:
        table = np.asarray(games)
        states, units = table["state"], table["state"]["units"]
        points = np.array([[score_of(game.state, side) for side in range(2)] for game in games])
        models = np.zeros((len(games), 2, len(self.scenario.profiles)), np.int16)
        game, unit = np.nonzero(np.arange(units.shape[1]) < states["unit_starts"][:, 2:])
        np.add.at(
            models, (game, *(units[key][game, unit] for key in ("side", "recruit"))), units["full_models"][game, unit]
        )
        return super().tally(games) | {
            "seat": table["seat"].copy(),
            "points": by_player(games, points),
            "destroyed": (points - states["banked"]).sum(axis=1),
            "turns": np.minimum(states["turn"], states["turns"]),
            "decisions": table["decisions"].copy(),
            "models": by_player(games, models),
            "taken": by_player(games, table["seats"]["taken"]),
            "fired": states["fired"].copy(),
        }


def by_player(games: list[Game], by_side: NDArray[Any]) -> NDArray[Any]:
    """Turns rows of red then blue into rows of the first player then the second."""
    seats = np.asarray(games)["seat"]
    reordered: NDArray[Any] = by_side[np.arange(len(games))[:, None], np.stack([seats, 1 - seats], axis=1)]
    return reordered


def pair_means(values: NDArray[Any]) -> NDArray[np.float64]:
    means: NDArray[np.float64] = values.reshape(-1, 2, *values.shape[1:]).mean(axis=1, dtype=np.float64)
    return means


@lru_cache(maxsize=32)
def _digest_of(scenario: Scenario) -> str:
    return hashlib.sha256(json.dumps(scenario.resolved()).encode()).hexdigest()


@cache
def _code_digest() -> str:
    root = Path(__file__).resolve().parents[2]
    files = [
        file for name in ("engine", "envs", "agents", "evaluation") for file in sorted((root / name).rglob("*.py"))
    ]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
