"""The chances of bare dice. The chance of a test lives beside the rule that rolls it, and is built from these."""

import numpy as np

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.rules.core.dice import degrees, wins_opposed

TOP = 101
"""A total that ten dice cannot reach."""


def at_least(sides: int) -> np.ndarray[tuple[int, int], np.dtype[np.float64]]:
    """The chance of each total or more, up to `TOP`, on 0 to 10 dice.

    It is counted in whole numbers: a last bit that varied by processor would change the bots' games.
    """
    rows, ways = [], np.ones(1, np.int64)
    for dice in range(11):
        rows.append(np.cumsum(np.pad(ways, (0, TOP + 1 - len(ways)))[::-1])[::-1] / sides**dice)
        ways = np.convolve(ways, [0, *[1] * sides])
    return np.array(rows)


_D6S = at_least(6)


@rule
def d6s_chance(dice: int, least: int) -> float:
    """That so many D6 total at least so much."""
    return float(_D6S[dice, min(TOP, max(0, least))])


@rule
def d100_chance(target: int) -> float:
    """CORE-8: 1 always passes and 100 always fails."""
    return min(99, max(1, target)) / 100


@rule
def after_reroll(chance: float, second_try: bool) -> float:
    return 1 - (1 - chance) * (1 - chance) if second_try else chance


@rule
def opposed_chance(starter: int, opponent: int) -> float:
    """CORE-8: that whoever starts an opposed test wins it, given the two numbers to roll."""
    wins = 0
    for ours in range(1, 101):
        for theirs in range(1, 101):
            wins += wins_opposed(degrees(ours, starter), degrees(theirs, opponent))
    return wins / 10_000
