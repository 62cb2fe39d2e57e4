"""Observing battles from Python: one battle, or the games of a batch."""

import numpy as np

from dreadfield.engine.api.battle import Battle, side_named
from dreadfield.engine.jit.compiler import FloatRows, Floats, Ints, Mask, Masks, kernel, shared_kernel
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.enums import Result
from dreadfield.engine.model.state import State
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.scenario.caching import cache_by_scenario
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.envs.games import Game
from dreadfield.envs.observation.cache import RowCache
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.foresight import ACTION_SCALE, Prospect
from dreadfield.envs.observation.header import describe_settings
from dreadfield.envs.observation.house_rules import describe_house_rules
from dreadfield.envs.observation.layout import ABSENT, Layout, Offsets
from dreadfield.envs.observation.observe import index_in, write_observation
from dreadfield.envs.observation.order_features import Sizing, fill_prospects
from dreadfield.envs.observation.unit_features import fill_standings
from dreadfield.envs.prefetching import prefetch_next_among

_LIMIT = np.float32(BOUND)
_prospect_at = overlay_of(Prospect)


@kernel
def _observe_movers(games: list[Game], offsets: Offsets, numbers: Ints, observations: FloatRows, masks: Masks) -> None:
    for place in range(len(numbers)):
        game = games[numbers[place]]
        prefetch_next_among(games, numbers, place)
        write_observation(game.state, game.cache, offsets, game.state.to_move, observations[place], masks[place])


@shared_kernel
def clip(observation: Floats) -> None:
    """A kernel of its own, since only one that calls no rule is vectorised."""
    for column in range(len(observation)):
        observation[column] = max(-_LIMIT, min(_LIMIT, observation[column]))


@shared_kernel
def fill_foresight(
    state: State, sizing: Sizing, cells: Floats, standings: int, slots: int, width: int, prospects: int
) -> None:
    """From where each begins; `prospects` may be ABSENT. One kernel for all who need it, as it is slow to compile."""
    fill_standings(state, sizing.ranges, cells, standings, slots, width)
    if prospects != ABSENT:
        fill_prospects(state, sizing, cells, prospects)


@shared_kernel
def _write_foresight(state: State, offsets: Offsets, sizing: Sizing, cells: Floats) -> None:
    """For the side to move. It is a pass of its own, so that those who never ask for it do not compile it."""
    if state.result != Result.UNDECIDED:
        return
    units = offsets.friend
    fill_foresight(state, sizing, cells, units.start + offsets.standing, units.rows, units.width, offsets.order.start)
    for choice in range(min(state.offer_count, offsets.order.rows)):
        row = _prospect_at(cells, offsets.order.start + choice * offsets.order.width)
        if row.action:
            row.action = (index_in(state, offsets, state.offers[choice]) + 1) / ACTION_SCALE
    clip(cells)


@kernel
def _foresee(games: list[Game], offsets: Offsets, sizing: Sizing, numbers: Ints, observations: FloatRows) -> None:
    for place in range(len(numbers)):
        if numbers[place] >= 0:
            _write_foresight(games[numbers[place]].state, offsets, sizing, observations[place])


class Observer:
    """A layout applied to a scenario. Get one from `observer_for`."""

    def __init__(self, scenario: Scenario, layout: Layout) -> None:
        layout.check_room(scenario)
        self.offsets, self.width, self.actions = layout.offsets(), layout.width, layout.actions
        describe_house_rules(scenario.plan.start, self.offsets)
        describe_settings(scenario.plan.start, self.offsets.rules)
        self.foresees = "order" in layout.blocks
        starts = scenario.plan.start.action_starts
        self._from_engine = np.full(starts[-1], ABSENT)
        for verb in Verb:
            if (own := self.offsets.action_starts[verb]) != ABSENT:
                self._from_engine[starts[verb] : starts[verb + 1]] = own + np.arange(starts[verb + 1] - starts[verb])
        self._to_engine = np.full(self.actions, ABSENT)
        shared = np.flatnonzero(self._from_engine != ABSENT)
        self._to_engine[self._from_engine[shared]] = shared

    def blank(self, count: int) -> tuple[FloatRows, Masks]:
        return np.empty((count, self.width), np.float32), np.empty((count, self.actions), np.int8)

    def movers(self, games: list[Game], numbers: Ints) -> tuple[FloatRows, Masks]:
        """Each numbered game as the side to move sees it."""
        observations, masks = self.blank(len(numbers))
        _observe_movers(games, self.offsets, numbers, observations, masks)
        self.add_foresight(games, numbers, observations)
        return observations, masks

    def add_foresight(self, games: list[Game], numbers: Ints, observations: FloatRows) -> None:
        """Once, to fresh observations, if the layout has it. A negative number leaves its row as it is."""
        if self.foresees:
            _foresee(games, self.offsets, new(Sizing), numbers, observations)

    def to_engine(self, actions: Ints) -> Ints:
        """The layout's actions by the indices that a `Battle` gives them."""
        return self._to_engine[actions]

    def from_engine(self, actions: Ints) -> Ints:
        """One that the layout lacks becomes "hold"."""
        known = (actions >= 0) & (actions < len(self._from_engine))
        return np.where(known, self._from_engine[actions * known].clip(0), 0)


@cache_by_scenario
def observer_for(scenario: Scenario, layout: Layout) -> Observer:
    return Observer(scenario, layout)


@cache_by_scenario
def usual_observer(scenario: Scenario, version: int, observation: str = "full") -> Observer:
    """In the scenario's own layout; or for one dealt from `worlds`, which v0 refuses, in that which they all share."""
    sharers = [scenario, scenario.dealt_from] if version and scenario.dealt_from else [scenario]
    return observer_for(scenario, Layout.of(sharers, version, observation))


def observe(battle: Battle, side: str, observation: str = "full", layout: Layout | None = None) -> tuple[Floats, Mask]:
    """A side's observation and mask, as `Dreadfield-v1` gives them; or with an environment's `layout`, as that does."""
    scenario, viewer = battle.scenario, side_named(side)
    observer = observer_for(scenario, layout) if layout else usual_observer(scenario, 1, observation)
    cells, mask = np.empty(observer.width, np.float32), np.empty(observer.actions, np.int8)
    write_observation(battle.state, new(RowCache), observer.offsets, viewer, cells, mask)
    if observer.foresees and battle.to_move == side:
        _write_foresight(battle.copy().state, observer.offsets, new(Sizing), cells)  # It plans routes in the state.
    return cells, mask
