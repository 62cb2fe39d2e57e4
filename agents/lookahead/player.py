"""A network that looks ahead: `champion`, `master`, and a user's agent at their levels."""

import math
import time
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents.bots import Bot
from dreadfield.agents.lookahead.race import Race, line_up, run_race
from dreadfield.agents.lookahead.rollouts import ENDLESS, MAX_CANDIDATES, PHASES, play_round
from dreadfield.agents.lookahead.thinking import Thinking
from dreadfield.agents.neural.packing import Workspace
from dreadfield.agents.neural.player import NeuralPlayer
from dreadfield.agents.neural.weights import Weights
from dreadfield.engine import Battle, InputError, Scenario
from dreadfield.engine.api.battle import checked_seed, side_named
from dreadfield.engine.jit.compiler import Doubles, Ints
from dreadfield.engine.jit.records import copy_record, new
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.envs.games import Game, position_of
from dreadfield.envs.observation.cache import forget

_BRIEF_WORK, _BRIEF_ROLLOUTS, _BRIEF_CANDIDATES, _BRIEF_GAIN = 7000.0, 256, 6, 0.002
"""`champion`'s effort. Longer thought is scaled from it."""
_WORK_A_SECOND, _WORK_A_ROLLOUT = 1_000_000, 180
"""About, on `skirmish` and one core. They shape a longer race, and never end it."""
_LOOKS_AT_THE_CLOCK = 40
_GUESSES = 8
"""Copies that are played on to a side's next decision, to value a position in which it is not to move."""


class LookAhead(NeuralPlayer):
    """With no `thinking` it looks ahead briefly. Unless it goes by the clock, a position always gets the same move."""

    quick = batched = False

    def __init__(self, name: str, agent: Weights, seed: int | None = None, thinking: Thinking | None = None) -> None:
        super().__init__(name, agent, seed)
        self.thinking, self._tactician = thinking, Bot("tactician")

    def identity(self) -> str:
        return f"{self.agent.digest()} looks ahead {self.thinking or 'briefly'}"

    def observation_in(self, scenario: Scenario) -> str:
        return "battle"

    def _new_race(self) -> Race:
        race, thinking = new(Race), self.thinking
        effort, trial = race.effort, race.trial
        if thinking is None:
            effort.work, effort.rollouts, scale = _BRIEF_WORK, _BRIEF_ROLLOUTS, 1.0
        elif thinking.seconds:
            effort.work, effort.rollouts, effort.timed = thinking.seconds * _WORK_A_SECOND, ENDLESS, True
            scale = effort.work / _BRIEF_WORK
        else:
            effort.work, effort.rollouts = ENDLESS**2, thinking.rollouts or 0
            scale = effort.rollouts * _WORK_A_ROLLOUT / _BRIEF_WORK
        doublings = math.frexp(scale)[1] - 1
        effort.candidates = max(2, min(MAX_CANDIDATES, _BRIEF_CANDIDATES + doublings))
        effort.least_gain = _BRIEF_GAIN / math.sqrt(max(1.0, scale))
        effort.phases = trial.phases = PHASES + max(0, doublings)
        trial.depth = ENDLESS
        copy_record(trial.mind, self._tactician.mind())
        return race

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        workspace, race = self._packed.workspace(scenario, MAX_CANDIDATES), self._new_race()
        return np.array([self._think(workspace, race, scenario, games[number].state) for number in numbers], np.int64)

    def _think(self, workspace: Workspace, race: Race, scenario: Scenario, state: State) -> int:
        """By the clock, it stops when another stretch as long as the longest so far might overrun."""
        seconds = self.thinking.seconds if self.thinking and self.thinking.seconds else math.inf
        stretch = race.effort.work / _LOOKS_AT_THE_CLOCK if race.effort.timed else float(ENDLESS)
        began, gone, longest = time.perf_counter(), 0.0, 0.0
        line_up(*workspace, state, race)
        while True:
            before, gone = gone, time.perf_counter() - began
            longest = max(longest, gone - before) if before else 0.0
            if gone + longest >= seconds or run_race(*workspace, state, scenario.plan, race, gone / seconds, stretch):
                return int(state.offers[race.trial.candidates[race.leader].choice].index)

    def shortlist(self, battle: Battle, most: int = _BRIEF_CANDIDATES) -> list[int]:
        """The indices of the moves that it would look at, the likeliest first."""
        state, race = self._game_of(battle)[0].state, self._new_race()
        race.effort.candidates = max(0, min(most, MAX_CANDIDATES))
        line_up(*self._packed.workspace(battle.scenario), state, race)
        return [int(state.offers[each.choice].index) for each in race.trial.candidates[: race.trial.count]]

    def try_out(
        self, battle: Battle, indices: Sequence[int], copies: int = 16, depth: int | None = None, seed: int = 0
    ) -> NDArray[np.float64]:
        """The mover's chance of winning after each move, a column each, in so many redrawn copies with shared dice.

        Each is played on for `depth` more of the mover's decisions, or by default as far as this player looks.
        """
        race, workspace = self._new_race(), self._packed.workspace(battle.scenario, MAX_CANDIDATES)
        race.trial.side = side_named(self._mover(battle))
        choices = [position_of(battle.state, battle.action(index).index) for index in indices]
        if depth is not None:
            race.trial.phases, race.trial.depth = ENDLESS, min(depth, ENDLESS)
        parts = [choices[first : first + MAX_CANDIDATES] for first in range(0, len(choices) or 1, MAX_CANDIDATES)]
        return np.hstack([_chances(workspace, race, battle, part, copies, seed) for part in parts])

    def win_chances(self, battles: Iterable[Battle], side: str | None = None) -> Doubles:
        """A side's chance in each battle, from what it knows, a draw counting half. By default it is the mover's."""
        race, workspaces, chances = self._new_race(), dict[Scenario, Workspace](), []
        race.trial.depth = 0
        for battle in battles:
            viewer = race.trial.side = side_named(side or self._mover(battle))
            if battle.scenario not in workspaces:
                workspaces[battle.scenario] = self._packed.workspace(battle.scenario)
            copies = 1 if battle.to_move in (viewer.label, None) else _GUESSES
            chances.append(_chances(workspaces[battle.scenario], race, battle, [RESUME], copies, 0).mean())
        return np.array(chances)

    def look_ahead(self, battles: Sequence[Battle], side: str) -> Doubles:
        """A side's chance after one rollout from each of a scenario's battles. The nth always meets the same luck."""
        race, workspace = self._new_race(), self._packed.workspace(battles[0].scenario)
        race.trial.side = side_named(side)
        return np.array([_chances(workspace, race, each, [RESUME], 1, n)[0, 0] for n, each in enumerate(battles)])


def _chances(
    workspace: Workspace, race: Race, battle: Battle, choices: list[int], copies: int, seed: int
) -> NDArray[np.float64]:
    if copies < 1:
        raise InputError(f"a move is tried in one copy or more, not {copies}")
    trial, chances = race.trial, np.empty((copies, len(choices)))
    trial.count, trial.steps, trial.lucks.seed = len(choices), ENDLESS, checked_seed(seed) or 0
    candidates = np.asarray(trial.candidates)[: len(choices)]
    candidates["choice"], candidates["live"] = choices, True
    forget(workspace.net.cache)
    for copy in range(copies):
        play_round(*workspace, battle.state, battle.scenario.plan, trial, ENDLESS**2)
        chances[copy] = candidates["chance"]
    return chances
