"""Work that any core or machine can do: so many games, and the numbers to bring back from them."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents import Player
from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.rules.flow.victory import score_of
from dreadfield.envs.games import MAX_HISTORY, Doctrine, Game
from dreadfield.evaluation.running.arena import play_games, scores_of
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.recording import history_of, record_games
from dreadfield.evaluation.running.sources import USERS_FILES

Tally = dict[str, NDArray[Any]]
"""Named arrays, with a row for each game or seed."""
SEEDS_A_PART = 64
_FEWEST_SEEDS = 4
_MOST_SMALL_PARTS = 4096


@dataclass(frozen=True, eq=False)
class Games:
    """Each seed is played with `first` as red and then, if `paired`, as blue. Tallies `first`'s score."""

    scenario: Scenario
    first: Contender
    second: Contender
    seeds: Ints
    paired: bool = True
    recorded: int = field(default=0, kw_only=True)
    """The moves of so many games, the first, are in the tally too. `moves_in` reads them."""
    needs_moves: ClassVar[bool] = False
    """Whether `tally_moves` reads those of every game."""

    @property
    def has_users_code(self) -> bool:
        return self.first.is_users_code or self.second.is_users_code

    @property
    def _quick(self) -> bool:
        return self.first.player().quick and self.second.player().quick

    def part_size(self) -> int:
        """In seeds. An interruption loses the parts in play, so those of slow players are small."""
        small = max(_FEWEST_SEEDS, len(self.seeds) // _MOST_SMALL_PARTS)
        return SEEDS_A_PART if self._quick else min(small, SEEDS_A_PART)

    def parts(self) -> Iterator[Self]:
        """The cuts do not depend on the number of workers, so neither do the results."""
        size, seats = self.part_size(), 1 + self.paired
        for start in range(0, len(self.seeds), size):
            seeds = self.seeds[start : start + size]
            yield replace(self, seeds=seeds, recorded=min(max(0, self.recorded - start * seats), len(seeds) * seats))

    def pairing(self) -> str:
        """Equal for jobs with the same scenario and players. A user's code counts by its name alone."""
        return repr((_digest_of(self.scenario), [(each.identity, each.doctrine) for each in (self.first, self.second)]))

    def key(self) -> str:
        """Equal only for jobs that give equal results, while our code and the user's stay the same."""
        settings = [getattr(self, field.name) for field in fields(self)[4:]]
        facts = (type(self).__qualname__, self.pairing(), self.seeds.tolist(), settings)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]

    def run(self) -> Tally:
        """With a user's code the tally has a `checksum` of each game's moves, by which a change in it shows."""
        with USERS_FILES.noted(self.has_users_code):
            games, moves = self.record() if self.recorded or self.needs_moves else (self.play(), None)
            tally = self.tally(games) | ({} if moves is None else self.tally_moves(games, moves))
        if self.has_users_code:
            tally["checksum"] = np.array([zlib.crc32(history_of(game).tobytes()) for game in games])
        return tally

    def play(self) -> list[Game]:
        return play_games(*self._table())

    def record(self) -> tuple[list[Game], list[Ints]]:
        """The games, and every move that was made in each of them."""
        if self._quick and not self.has_users_code:  # These are sure to play the same again, if a history overflows.
            games = self.play()
            if np.asarray(games)["decisions"].max() <= MAX_HISTORY:
                return games, [history_of(game) for game in games]
        return record_games(*self._table())

    def _table(self) -> tuple[Scenario, Player, Player, Ints, Ints, tuple[Doctrine, Doctrine]]:
        first, second, seeds = self.first, self.second, np.repeat(self.seeds, 1 + self.paired)
        seats = np.arange(len(seeds)) % (1 + self.paired)
        return self.scenario, first.player(), second.player(), seeds, seats, (first.doctrine, second.doctrine)

    def tally(self, games: list[Game]) -> Tally:
        return {"score": scores_of(games)}

    def tally_moves(self, games: list[Game], moves: list[Ints]) -> Tally:
        if not (wanted := moves[: self.recorded]):
            return {}
        return {"moves": np.concatenate(wanted).astype(np.int32), "lengths": np.array([len(each) for each in wanted])}


def moves_in(tally: Tally, game: int) -> list[int]:
    """The action indices of a game that was recorded."""
    start = int(tally["lengths"][:game].sum())
    return [int(index) for index in tally["moves"][start : start + tally["lengths"][game]]]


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
