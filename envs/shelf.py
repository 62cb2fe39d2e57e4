"""Which worlds a batch of games is dealing from."""

from collections.abc import Sequence

from dreadfield.engine.scenario.loading import HELD_OUT, Scenario, Worlds
from dreadfield.envs.observation.layout import Layout, widened

_MOST_WORLDS = 16


class Shelf:
    """Loading a world takes as long as dozens of battles, so the games of a batch share a few at a time.

    It holds as many as there are games, up to 16, and replaces the oldest after the square of that many battles. So a
    single game gets a new world for every battle. None is ever one of those that are held out.
    """

    def __init__(self, games: int) -> None:
        self._size = min(games, _MOST_WORLDS)
        self.stay = self._size**2
        """The battles between one new world and the next."""
        self.first = self.dealt = 0
        """Where in the endless row of training worlds it began, and the battles that have been dealt since."""
        self.numbers = self._numbers()[:1]
        self._loaded: dict[tuple[Scenario, int], Scenario] = {}

    def begin(self, seed: int) -> None:
        self.first, self.dealt = seed, 0

    def _numbers(self) -> list[int]:
        oldest = self.first + self.dealt // self.stay
        return [HELD_OUT.stop + number % HELD_OUT.stop for number in range(oldest, oldest + self._size)]

    def restock(self, battles: int) -> bool:
        """Before so many are dealt. Returns whether its worlds have changed."""
        before, self.numbers = self.numbers, self._numbers()
        self.dealt += battles
        return self.numbers != before

    def weighted(self, scenarios: Sequence[Scenario], layout: Layout) -> list[tuple[Scenario, float]]:
        """The scenarios to draw from, with its worlds in the place of `worlds`."""
        wanted = [(each, number) for each in scenarios if isinstance(each, Worlds) for number in self.numbers]
        self._loaded = {key: self._loaded.get(key) or world_in(layout, *key) for key in wanted}
        shares = [(world, 1 / len(self.numbers)) for world in map(self._loaded.__getitem__, wanted)]
        return [*((each, 1.0) for each in scenarios if not isinstance(each, Worlds)), *shares]


def world_in(layout: Layout, worlds: Scenario, number: int) -> Scenario:
    return widened(worlds.for_seed(number), layout)
