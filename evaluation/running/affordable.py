"""The strongest built-in player that can play a run's games in the time that it has."""

import math
import time
from dataclasses import dataclass

import numpy as np

from dreadfield.engine import InputError, Scenario
from dreadfield.evaluation.running.arena import play_games
from dreadfield.evaluation.running.contenders import Contender

LADDER = (("tactician", None), ("master", "12r"), ("champion", None), ("master", "400r"))
"""From the weakest up, each with its `think`. All are repeatable. The bare network is no surer than `tactician`."""
_TIMED_GAMES = 6


@dataclass(frozen=True)
class Choice:
    player: str
    think: str | None
    minutes: float
    """About how long it will take."""
    next_minutes: float | None
    """And the next stronger player, if there is one."""

    def __str__(self) -> str:
        options = f"--player {self.player}" + (f" --think {self.think}" if self.think else "")
        stronger = f" A stronger one needs --minutes {self.next_minutes:,.0f}." if self.next_minutes else ""
        return (
            f"The strongest player that the time allows is {options}, in about {self.minutes:,.1f} minutes.{stronger}"
        )


def strongest_within(minutes: float, scenario: Scenario, games: int, cores: int) -> Choice:
    """Each is timed against itself, until one is too slow. The weakest is chosen even if it is."""
    if not 0 < minutes < np.inf:
        raise InputError(f"--minutes: give a number above 0, not {minutes}")
    needs: list[float] = []
    for name, think in LADDER:
        needs.append(seconds_a_game(scenario, Contender(name, think=think)) * games / cores / 60)
        if len(needs) > 1 and needs[-1] > minutes:
            name, think = LADDER[len(needs) - 2]
            return Choice(name, think, needs[-2], math.ceil(needs[-1]))
    return Choice(*LADDER[-1], needs[-1], None)


def seconds_a_game(scenario: Scenario, contender: Contender) -> float:
    player, seeds = contender.player(), np.arange(_TIMED_GAMES + 1)
    play_games(scenario, player, player, seeds[:1], seeds[:1] % 2)  # It may have to be compiled.
    began = time.perf_counter()
    play_games(scenario, player, player, seeds[1:], seeds[1:] % 2)
    return (time.perf_counter() - began) / _TIMED_GAMES
