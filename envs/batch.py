"""What all the environments share: a batch of games against an opponent, stepped with no Python loop over them."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
from gymnasium import spaces

from dreadfield.engine import Battle, IllegalActionError, InputError, Scenario, load_scenario
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.inputs.errors import quoted, suggest
from dreadfield.engine.jit.compiler import Ints
from dreadfield.engine.jit.records import copy_record, dtype_of, new_array
from dreadfield.engine.model.enums import Result
from dreadfield.engine.scenario.loading import Worlds
from dreadfield.envs import stepping
from dreadfield.envs.arguments import as_indices, checked_count, loaded_scenarios, player_from
from dreadfield.envs.draws import Pool
from dreadfield.envs.games import Game, Mover
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.layout import Layout, Offsets, widened
from dreadfield.envs.observation.observer import observer_for
from dreadfield.envs.report import Report
from dreadfield.envs.shelf import Shelf
from dreadfield.envs.stepping import SEATS, Flags
from dreadfield.envs.versions import VERSIONS, check_fit

MAX_GAMES = 1 << 16
NOT_PLAYING = "no battle is in progress; call reset()"
REDEALS = 100


class Batch:
    """A new `scenario`, `rules`, `opponent` or `seat` holds from each game's next battle."""

    _plans: list[Plan]

    def __init__(
        self,
        count: int,
        scenario: Any,
        opponent: Any,
        seat: str,
        shaping: float,
        strict: bool,
        rules: Any,
        observation: str | None = None,
        version: int | None = None,
        layout: Layout | None = None,
    ) -> None:
        """Without a `version`, it is 1 if an `observation` is named, and otherwise 0.

        A `layout` stands in for both, and whoever gives it answers for its having the scenario's actions.
        """
        self._checks_fit = layout is None
        self.seat, self.shaping, self.strict = seat, shaping, strict
        self.games = new_array(Game, checked_count("num_envs", count, MAX_GAMES))
        self._scenarios, self._opponents = Pool[Scenario]("scenarios"), Pool[Mover | None]("opponents")
        self.shelf, self._laid_out = Shelf(len(self.games)), dict[int, Scenario]()
        self._advisers: dict[str, Mover] = {}
        self._dealt = self._cut_short = False
        given = loaded_scenarios(scenario)
        scenarios = [load_scenario(one, rules) for one in given]
        self.layout = layout or Layout.of(
            scenarios,
            int(observation is not None) if version is None else version,
            "full" if observation is None else observation,
        )
        self._set_scenarios(given, rules, scenarios)
        self.set_opponent(opponent)
        self.width, self.actions = self.layout.width, self.layout.actions
        self.observation_space = spaces.Box(-BOUND, BOUND, (self.width,), np.float32)
        vars(self.observation_space)["layout"] = asdict(
            self.layout
        )  # A model keeps its space, and so knows its layout.
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(self.actions)

    @property
    def seat(self) -> str:
        return SEATS[self._seat]

    @seat.setter
    def seat(self, seat: str) -> None:
        if seat not in SEATS:
            raise InputError(f"there is no seat {seat!r}; {suggest(str(seat), SEATS)}")
        self._seat = SEATS.index(seat)

    @property
    def shaping(self) -> float:
        return self._shaping

    @shaping.setter
    def shaping(self, shaping: float) -> None:
        if not isinstance(shaping, int | float | np.number) or not math.isfinite(shaping):
            raise InputError(f"shaping is the reward for a point of lead, such as 0.002, not {quoted(shaping)}")
        self._shaping = float(shaping)

    @property
    def scenario(self) -> Any:
        """A `Scenario`, or a list of several."""
        return self._listed[0] if len(self._listed) == 1 else list(self._listed)

    @scenario.setter
    def scenario(self, scenario: Any) -> None:
        self._set_scenarios(loaded_scenarios(scenario), self._rules)

    @property
    def rules(self) -> Any:
        return self._rules

    @rules.setter
    def rules(self, rules: Any) -> None:
        self._set_scenarios(self._given, rules)

    def _set_scenarios(self, given: list[Scenario], rules: Any, changed: list[Scenario] | None = None) -> None:
        scenarios = changed or [load_scenario(one, rules) for one in given]
        for scenario in scenarios if self._checks_fit else ():
            check_fit(VERSIONS[self.layout.version], scenario)
        self._fill([widened(one, self.layout) for one in scenarios])
        self._given, self._rules = given, rules

    def _fill(self, listed: list[Scenario]) -> None:
        self._scenarios.fill(self.shelf.weighted(listed, self.layout), self._in_use("scenario"))
        self._listed, self._has_worlds = listed, any(isinstance(one, Worlds) for one in listed)
        self._lay_out()

    def _restock(self, chosen: Flags) -> None:
        """Before these games are dealt anew, and before any thread begins to step them."""
        if self._has_worlds and chosen.any() and self.shelf.restock(int(chosen.sum())):
            self._fill(self._listed)

    def scenario_of(self, game: Game) -> Scenario:
        return self._scenarios.slots[int(game.scenario)]

    def put_in(self, scenarios: list[Scenario]) -> None:
        """Say which scenario each game is in, for one who is about to fill the games from a file."""
        self._scenarios.slots = dict(enumerate(known := list(dict.fromkeys(scenarios))))
        self.column("scenario")[:], self._dealt = [known.index(one) for one in scenarios], True
        self._fill(self._listed)

    def _lay_out(self) -> None:
        """What the kernels need of each scenario, by its slot."""
        count = max(self._scenarios.slots) + 1
        if not self._laid_out or count > len(self._plans):
            self._plans, self._offsets, self._laid_out = new_array(Plan, count), new_array(Offsets, count), {}
        for slot, scenario in self._scenarios.slots.items() - self._laid_out.items():
            self._laid_out[slot] = scenario
            copy_record(self._plans[slot], scenario.plan)
            copy_record(self._offsets[slot], observer_for(scenario, self.layout).offsets)

    @property
    def opponent(self) -> Any:
        """A player, None, or a league: a dict of players and weights."""
        league = self._opponents.weighted
        return league[0][0] if len(league) == 1 else dict(league)

    @opponent.setter
    def opponent(self, opponent: Any) -> None:
        self.set_opponent(opponent)

    def set_opponent(self, opponent: Any, at_once: bool = False) -> None:
        """`at_once`, one player also takes over the battles in progress."""
        league = opponent.items() if isinstance(opponent, Mapping) else [(opponent, 1)]
        players = [(None if source is None else player_from(source), weight) for source, weight in league]
        self._opponents.fill(players, () if at_once else self._in_use("opponent"))
        playing = [player for player in self._opponents.slots.values() if player is not None]
        self._opposed, self.in_one_go = bool(playing), not playing or any(player.batched for player in playing)
        """Whether it is better stepped whole than in parts that fit the processor's cache."""
        if at_once or not self._dealt:
            ticket = self._opponents.tickets[0]
            self.column("opponent")[:], self.column("alone")[:] = ticket.slot, ticket.nobody

    def column(self, name: str) -> Any:
        """A field of `Game`, as a view across the games."""
        return np.asarray(self.games)[name]

    def _in_use(self, name: str) -> set[int]:
        return set(self.column(name).tolist()) if self._dealt else set()

    def blank(self) -> Report:
        return Report(len(self.games), self.width, self.actions)

    def battle(self, number: int) -> Battle:
        """A copy of one game, with an empty log."""
        game = self.games[number]
        return Battle.of(self.scenario_of(game), game.state, int(game.seed)).copy()

    def advice(self, source: Any) -> Ints:
        """A player's action in each game, were it the learner; 0 in a game that is over."""
        self.check_playing()
        if isinstance(source, str) and source not in self._advisers:
            self._advisers[source] = player_from(source)
        player = self._advisers[source] if isinstance(source, str) else player_from(source)
        actions, playing = np.zeros(len(self.games), np.int64), self.column("state")["result"] == Result.UNDECIDED
        for slot, scenario in self._scenarios.slots.items():
            if len(numbers := np.flatnonzero(playing & (self.column("scenario") == slot))):
                advised = player.answer(scenario, self.games, numbers)
                actions[numbers] = observer_for(scenario, self.layout).from_engine(advised)
        return actions

    def seed(self, seeds: Ints) -> None:
        """A negative seed leaves a game's stream of battles as it is."""
        stepping.seed_games(self.games, seeds)
        if seeds[0] >= 0:
            self.shelf.begin(int(seeds[0]))

    def reset(self, report: Report, chosen: Flags, battle_seed: int = -1) -> None:
        """Deal the chosen games anew, and write their rows of the report. A seed stands in for their streams' next."""
        if not chosen.all():
            self.check_playing()
        self._restock(chosen)
        self._dealt, self._cut_short = True, False
        self._deal(self.games, chosen, battle_seed)
        self._reply(self.games, report)
        self._add_foresight(self.games, report, chosen)

    def look(self, report: Report) -> None:
        """Write the report of the games as they stand."""
        self._dealt = True
        stepping.mark_unreported(self.games)
        self._report(self.games, report)
        self._add_foresight(self.games, report)

    def check_playing(self) -> None:
        if not self._dealt:
            raise InputError(NOT_PLAYING)
        if self._cut_short:
            raise InputError("an error cut the last step short, in the opponent's turn; call reset() for every battle")

    def check(self, actions: Any) -> Ints:
        """Actions as the kernel takes them. In strict mode an illegal one raises before any game moves."""
        self.check_playing()
        indices = as_indices(actions, len(self.games))
        if self.strict and (number := stepping.first_illegal(self.games, self._offsets, indices)) >= 0:
            raise IllegalActionError(f"action {indices[number]} is not legal now, in environment {number}")
        if self._has_worlds:
            self._restock(self.column("state")["result"] != Result.UNDECIDED)
        return indices

    def step(self, actions: Ints, report: Report, part: slice | None = None) -> None:
        """A finished game starts anew instead. Parts of a batch are independent, so threads may step one each."""
        games, actions, report = (
            (self.games[part], actions[part], report[part]) if part else (self.games, actions, report)
        )
        dealing = self._plans, self._scenarios.tickets, self._opponents.tickets, self._seat
        written = report.outcomes, report.observations, report.masks
        waiting = stepping.step_games(games, *dealing, self._offsets, self._shaping, actions, *written)
        if waiting or self._opposed:  # An opponent may have a finished game to forget.
            self._reply(games, report)
        self._add_foresight(games, report)

    def _deal(self, games: list[Game], chosen: Flags, battle_seed: int = -1) -> None:
        scenarios, opponents = self._scenarios.tickets, self._opponents.tickets
        stepping.deal_games(games, self._plans, scenarios, opponents, self._seat, chosen, battle_seed)

    def _reply(self, games: list[Game], report: Report) -> None:
        try:
            for _ in range(REDEALS):
                self._let_opponents_move(games)
                if not self._report(games, report):
                    return
                stillborn = report.ended & (np.asarray(games)["steps"] == 0)
                name = self._scenarios.slots[int(games[stillborn.argmax()].scenario)].name
                self._deal(games, stillborn)
            raise InputError(f"in {name!r} the battle ends before the learner has any choice to make")
        except BaseException:
            self._cut_short = True  # The next action would be played for the opponent.
            raise

    def _let_opponents_move(self, games: list[Game]) -> None:
        scenarios, opponents = self._scenarios.slots, self._opponents.slots
        if len(scenarios) == len(opponents) == 1:
            (only,), (player,) = scenarios.values(), opponents.values()
            if player is not None:
                player.take_turns(only, games, True)
        elif any(opponents.values()):
            pairings = np.empty((len(games), 2), np.int64)
            for scenario, opponent in pairings[: stepping.list_pairings(games, pairings)].tolist():
                stepping.hold_others(games, scenario, opponent)
                if (player := opponents[opponent]) is not None:
                    player.take_turns(scenarios[scenario], games, True)

    def _report(self, games: list[Game], report: Report) -> int:
        return stepping.report_on(
            games, self._offsets, self._shaping, report.outcomes, report.observations, report.masks
        )

    def _add_foresight(self, games: list[Game], report: Report, chosen: Flags | bool = True) -> None:
        if self.layout.observation == "foresight":
            observer = observer_for(self._scenarios.weighted[0][0], self.layout)
            observer.add_foresight(games, np.where(chosen, np.arange(len(games)), -1), report.observations)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_plans": None, "_offsets": None, "_laid_out": {}}

    def __setstate__(self, pickled: dict[str, Any]) -> None:
        if pickled["games"].dtype != dtype_of(Game):
            raise InputError(
                "this environment was pickled by another release; save its battles with Battle.save instead"
            )
        self.__dict__.update(pickled)
        self._lay_out()
