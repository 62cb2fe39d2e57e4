"""A world's random choices."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
_MASK = (1 << 64) - 1


class Stream:
    """SplitMix64. Neither Python nor NumPy promises to draw the same choices in its next version."""

    def __init__(self, seed: int) -> None:
        self._state = seed
        self._state = self.bits()

    def bits(self) -> int:
        self._state = mixed = (self._state + 0x9E3779B97F4A7C15) & _MASK
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _MASK
        return mixed ^ mixed >> 31

    def between(self, least: int, most: int) -> int:
        return least + self.bits() % (most - least + 1)

    def chance(self, percent: int) -> bool:
        return self.between(1, 100) <= percent

    def one_of(self, *choices: T) -> T:
        return choices[self.between(0, len(choices) - 1)]

    def weighted(self, weights: Mapping[T, int]) -> T:
        return self.one_of(*(choice for choice, weight in weights.items() for _ in range(weight)))

    def some_of(self, choices: Sequence[T], count: int) -> list[T]:
        """So many different ones, in any order."""
        left = list(choices)
        return [left.pop(self.between(0, len(left) - 1)) for _ in range(count)]

    def maybe(self, percent: int, **keys: Any) -> dict[str, Any]:
        """These keys, or none."""
        return keys if self.chance(percent) else {}
