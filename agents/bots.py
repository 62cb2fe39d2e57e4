"""The heuristic bots, which play inside the kernel."""

from collections.abc import Mapping
from typing import cast

import numpy as np

from dreadfield.agents.player import Player
from dreadfield.agents.tactics.judge import pick
from dreadfield.agents.tactics.mind import Mind, Style, Weights
from dreadfield.engine.api.battle import Battle
from dreadfield.engine.inputs.errors import InputError, suggest
from dreadfield.engine.jit.compiler import Ints, kernel
from dreadfield.engine.jit.records import bytes_of, fields_of, new
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.envs.games import Game, awaits, move, over

WEIGHTS: dict[str, float] = {name: getattr(Weights, name) for name in fields_of(Weights)}


@kernel
def _take_turns(games: list[Game], mind: Mind, rival: bool) -> None:
    for game in games:
        while awaits(game, rival):
            move(game, pick(game.state, mind, game.seats[game.state.to_move].player_rng))


@kernel
def _finish(games: list[Game], first: Mind, second: Mind) -> None:
    for game in games:
        state = game.state
        while not (over(game) or game.held):
            mind = first if state.to_move == game.seat else second
            move(game, pick(state, mind, game.seats[state.to_move].player_rng))


@kernel
def _decide(games: list[Game], mind: Mind, numbers: Ints, actions: Ints) -> None:
    for place in range(len(numbers)):
        game = games[numbers[place]]
        actions[place] = game.state.offers[pick(game.state, mind, game.seats[game.state.to_move].player_rng)].index


class Bot(Player):
    """`random`, `holder`, `rusher` or `tactician`. `noise` is the spread, in points, of the error in its judgements."""

    def __init__(
        self, style: str, seed: int | None = None, noise: float = 0, weights: Mapping[str, float] | None = None
    ) -> None:
        super().__init__(style, seed)
        self._mind = new(Mind)
        self._mind.style, self._mind.noise = Style.labelled(style), noise
        for name, weight in {**WEIGHTS, **(weights or {})}.items():
            if name not in WEIGHTS:
                raise InputError(f"there is no weight {name!r}; {suggest(name, WEIGHTS)}")
            setattr(self._mind.weights, name, weight)

    def mind(self) -> Mind:
        """A mind is also working memory, so each call, and so each thread, gets its own."""
        if self.name == "random":
            return self._mind
        return cast(Mind, np.frombuffer(bytearray(bytes_of(self._mind)), np.asarray(self._mind).dtype)[0])

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        actions = np.empty(len(numbers), np.int64)
        _decide(games, self.mind(), numbers, actions)
        return actions

    def marks(self, battle: Battle) -> dict[int, float]:
        """Before any noise. `random` marks every action 0."""
        game, mind = self._game_of(battle)[0], self.mind()
        pick(game.state, mind, game.seats[game.seat].player_rng)
        indices = np.asarray(game.state.offers)["index"][: game.state.offer_count].tolist()
        return dict(sorted(zip(indices, map(float, mind.marks), strict=False)))

    def take_turns(self, scenario: Scenario, games: list[Game], rival: bool) -> None:
        _take_turns(games, self.mind(), rival)


def finish_if_bots(games: list[Game], first: Player, second: Player) -> None:
    """Two bots need not come back to Python between turns. `first` has `Game.seat`."""
    if type(first) is Bot and type(second) is Bot:
        _finish(games, first.mind(), second.mind())
