"""How a player plays: its charges and casts, and the backfires and cascades that it suffers."""

import numpy as np
from numpy.typing import NDArray

from dreadfield.engine.deal.deal import deal
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import IntRows, Ints, kernel, rule
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_TURNS, Event, State
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.envs.games import OPTIONS, Game, position_of
from dreadfield.evaluation.breakdown.watching import Watcher, play_watched
from dreadfield.evaluation.running.jobs import Games, Tally, by_player

HABITS = ("charges", "casts", "backfires", "cascades")
LARGEST_CASCADE = 6
"""Larger ones are counted with it."""
_CASTS = [number for number, option in enumerate(OPTIONS) if option.startswith("cast-")]
CAUGHT_FROM_FRIENDS = (RuleId.PANIC_1, RuleId.PANIC_2, RuleId.PANIC_4, RuleId.PANIC_5)


@rule
def _note(state: State, event: Event, backfires: Ints, panics: IntRows) -> None:
    if event.kind == EventKind.COLLAPSES or event.kind == EventKind.PSYCHIC_DIES:
        backfires[state.units[event.unit].side] += 1
    for rule_id in CAUGHT_FROM_FRIENDS:
        if event.rule == rule_id:
            failed = event.kind == EventKind.TEST and event.passed == 0
            saved = event.kind == EventKind.REROLLED_TEST and event.passed == 1
            panics[state.units[event.unit].side, event.turn] += int(failed) - int(saved)


@kernel
def _watch(game: Game, moves: Ints, plan: Plan, watcher: Watcher, backfires: Ints, panics: IntRows) -> None:
    deal(watcher.state, plan, game.seed)
    for decision in range(-1, game.decisions):
        play_watched(watcher, RESUME if decision < 0 else position_of(watcher.state, moves[decision]))
        for event in watcher.events[: watcher.count]:
            _note(watcher.state, event, backfires, panics)


def cascade_sizes(panics: NDArray[np.int64]) -> NDArray[np.int8]:
    """From each row's panics by turn, how many cascades it had of each size from 1. A quiet turn ends a cascade."""
    counts, running = np.zeros((len(panics), LARGEST_CASCADE + 1), np.int8), np.zeros(len(panics), np.int64)
    for turn in np.pad(panics, ((0, 0), (0, 1))).T:
        ended = np.flatnonzero(turn == 0)
        counts[ended, np.minimum(running[ended], LARGEST_CASCADE)] += 1
        running = np.where(turn == 0, 0, running + turn)
    return counts[:, 1:]


class Habits(Games):
    """Also each player's HABITS, and its cascades by size: the units that panic at their friends' fate."""

    needs_moves = True

    def tally_moves(self, games: list[Game], moves: list[Ints]) -> Tally:
        backfires, panics = np.zeros(2 * len(games), np.int64), np.zeros((2 * len(games), MAX_TURNS + 2), np.int64)
        watcher = new(Watcher)
        for number, played in enumerate(moves):  # In `worlds`, each has its own plan.
            plan, rows = self.scenario.for_seed(int(games[number].seed)).plan, slice(2 * number, 2 * number + 2)
            _watch(games[number], played, plan, watcher, backfires[rows], panics[rows])
        taken, sizes = np.asarray(games)["seats"]["taken"], cascade_sizes(panics).reshape(len(games), 2, -1)
        charges, casts = taken[..., OPTIONS.index("charge")], taken[..., _CASTS].sum(axis=2)
        habits = np.stack([charges, casts, backfires.reshape(-1, 2), sizes.sum(axis=2)], axis=2).astype(np.int16)
        own = {"habits": by_player(games, habits), "cascades": by_player(games, sizes)}
        return super().tally_moves(games, moves) | own
