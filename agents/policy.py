"""A user's function of observations as a player, asked about many games at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dreadfield.agents.player import Player
from dreadfield.engine import IllegalActionError, InputError, Scenario
from dreadfield.engine.inputs.errors import quoted
from dreadfield.engine.jit.compiler import FloatRows, Ints, Masks, kernel
from dreadfield.envs.games import Game, awaits, find_waiting, move
from dreadfield.envs.observation.layout import Layout, Offsets
from dreadfield.envs.observation.observe import choice_of, write_observation
from dreadfield.envs.observation.observer import Observer, observer_for, usual_observer
from dreadfield.envs.prefetching import prefetch_next_among
from dreadfield.envs.versions import V1, version_numbered


@kernel
def _play_and_look(
    games: list[Game],
    offsets: Offsets,
    rival: bool,
    numbers: Ints,
    actions: Ints,
    observations: FloatRows,
    masks: Masks,
) -> int:
    """Play an action in each numbered game, and observe those that await another. Their numbers move to the front.

    Returns how many they are, or if an action is illegal, -1 less its place.
    """
    waiting = 0
    for place in range(len(numbers)):
        game = games[numbers[place]]
        prefetch_next_among(games, numbers, place)
        choice = choice_of(game.state, offsets, actions[place])
        if choice < 0:
            return -1 - place
        move(game, choice)
        if awaits(game, rival):
            write_observation(
                game.state, game.cache, offsets, game.state.to_move, observations[waiting], masks[waiting]
            )
            numbers[waiting] = numbers[place]
            waiting += 1
    return waiting


class Policy(Player):
    """`function(observations, masks)` gets a row of each for every game that awaits it, and returns an action for each.

    They are `Dreadfield-v1`'s. With the `layout` that it trained in, it sees those shapes in smaller battles too.
    """

    batched = True

    def __init__(
        self,
        function: Callable[[FloatRows, Masks], Any],
        observation: str = "full",
        layout: Layout | None = None,
        name: str = "policy",
    ) -> None:
        if not callable(function):
            raise InputError(f"a Policy takes a function of observations and masks, not {quoted(function)}")
        version_numbered(V1.number, observation)
        super().__init__(name)
        self.function, self.layout = function, layout
        self.observation = layout.observation if layout else observation

    def _observer(self, scenario: Scenario) -> Observer:
        return observer_for(scenario, self.layout) if self.layout else usual_observer(scenario, 1, self.observation)

    def observation_in(self, scenario: Scenario) -> str:
        return self.layout.label if self.layout else self.observation

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        observer = self._observer(scenario)
        observations, masks = observer.movers(games, numbers)
        actions = self._ask(scenario, games, numbers, observations, masks.copy())
        legal = (masks * (np.arange(observer.actions) == actions[:, None])).any(axis=1)
        if not legal.all():
            with self.guarded(scenario, games, numbers[~legal]):
                raise self.illegal(actions[~legal][0])
        return observer.to_engine(actions)

    def take_turns(self, scenario: Scenario, games: list[Game], rival: bool) -> None:
        observer, numbers = self._observer(scenario), np.empty(len(games), np.int64)
        numbers = numbers[: find_waiting(games, rival, numbers)]
        observations, masks = observer.movers(games, numbers)
        while len(numbers):
            actions = self._ask(scenario, games, numbers, observations, masks)
            observations, masks = observer.blank(len(numbers))
            if (count := _play_and_look(games, observer.offsets, rival, numbers, actions, observations, masks)) < 0:
                with self.guarded(scenario, games, numbers[-1 - count :]):
                    raise self.illegal(actions[-1 - count])
            numbers, observations, masks = numbers[:count], observations[:count], masks[:count]
            observer.add_foresight(games, numbers, observations)

    def _ask(self, scenario: Scenario, games: list[Game], numbers: Ints, observations: FloatRows, masks: Masks) -> Ints:
        with self.guarded(scenario, games, numbers):
            actions = np.asarray(self.function(observations, masks))
            if actions.dtype.kind not in "iu" or actions.size != len(numbers):
                given = f"{actions.dtype} of shape {actions.shape}"
                raise IllegalActionError(f"{self.name} must return {len(numbers)} whole number(s), not {given}")
        return actions.astype(np.int64).ravel()
