"""`search`: `tactician`'s best few moves, each tried in imagined continuations."""

import math
from typing import Annotated

import numpy as np

from dreadfield.agents.bots import Bot
from dreadfield.agents.player import Player
from dreadfield.agents.tactics.judge import pick
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.analysis.redraw import redraw
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import Ints, kernel, rule
from dreadfield.engine.jit.records import Length, Record, copy_record, new
from dreadfield.engine.model.enums import Ground, Result
from dreadfield.engine.model.state import State, Stream
from dreadfield.engine.rules.combat.estimates import model_wounds
from dreadfield.engine.rules.core.dice import random_bits, seed_stream
from dreadfield.engine.rules.core.kinds import exposed_kind, points_left
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import alive, body_of, units_of
from dreadfield.engine.rules.flow.steps import play
from dreadfield.engine.rules.flow.victory import models_near, objective_worth, score
from dreadfield.engine.rules.psychology.flight import big_enough_to_rally
from dreadfield.envs.games import Game, outcome

ROLLOUTS = 100
_CANDIDATES = 5
_PLAUSIBLE = 40.0
"""A move that `tactician` marks so many points below its best is not looked at."""
_TRUST, _DOUBT = 1.0, 30.0
"""Before any rollout, a move is believed to be better by this share of its mark, give or take so many points."""
_TURNS_AHEAD = 1


class Study(Record):
    """Working memory: the candidates, and how much better than the first each has done."""

    count: int
    choices: Annotated[list[int], Length(_CANDIDATES)]
    marks: Annotated[list[float], Length(_CANDIDATES)]
    gains: Annotated[list[float], Length(_CANDIDATES)]
    squares: Annotated[list[float], Length(_CANDIDATES)]
    player_rng: Stream
    world: State
    future: State


@rule
def _prospects(state: State, side: int) -> float:
    """Points scored, and a guess at those to come from the objectives it holds and the army it has left."""
    turns, points = state.turns - state.turn + 1, float(score(state, side))
    scoring_turns = max(0, min(turns, state.turns - state.mission.score_from + 1))
    for objective in sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE):
        if models_near(state, side, objective.at) > models_near(state, 1 - side, objective.at):
            points += objective_worth(state, objective) * min(1.6, 0.7 * scoring_turns)
    forfeit = 1.0 if state.mission.kill_points else 0.0
    for unit in units_of(state, side):
        if alive(unit):
            body = body_of(state, unit)
            whole = unit.vehicle.full_integrity + 16 if unit.is_vehicle else exposed_kind(unit).wounds
            fit = (1.0 + model_wounds(unit) / whole) / 2
            if body.broken:
                fit *= 0.65 if big_enough_to_rally(state, body) else 0.4
            points += points_left(unit) * (fit * (forfeit + 0.2 * min(5, turns)) - forfeit)
    return points


@rule
def play_with_luck(state: State, choice: int, luck: int) -> None:
    """Dice depend on the question and not on what came before, so that every candidate meets the same luck."""
    frame = state.frames[state.depth - 1]
    seed_stream(state.dice, luck, ((state.turn * 32 + frame.step) * 128 + frame.unit + 1) * 128 + (frame.value & 127))
    play(state, choice)


@rule
def _roll_out(state: State, mind: Mind, player_rng: Stream, choice: int, luck: int) -> float:
    side, horizon = state.to_move, state.turn + _TURNS_AHEAD
    while True:
        play_with_luck(state, choice, luck)
        if state.result != Result.UNDECIDED:
            lead = score(state, side) - score(state, 1 - side)
            return 0.4 * lead + 100 * outcome(state, side)
        if state.turn > horizon:
            return _prospects(state, side) - _prospects(state, 1 - side)
        choice = pick(state, mind, player_rng)


@rule
def _shortlist(state: State, mind: Mind, study: Study) -> None:
    """Moves with the same mark are taken to be the same move."""
    study.count, ceiling = 0, 1e18
    pick(state, mind, study.player_rng)
    for place in range(_CANDIDATES):
        best = -1
        for choice in range(state.offer_count):
            if mind.marks[choice] < ceiling and (best < 0 or mind.marks[choice] > mind.marks[best]):
                best = choice
        if best < 0 or (place and mind.marks[best] < study.marks[0] - _PLAUSIBLE):
            return
        study.choices[place], study.marks[place], study.gains[place], study.squares[place] = (
            best,
            mind.marks[best],
            0.0,
            0.0,
        )
        study.count, ceiling = place + 1, mind.marks[best] - 0.7


@rule
def _belief(study: Study, place: int, rounds: int) -> float:
    """The mark and the rollouts, each weighed by its precision."""
    mean = study.gains[place] / rounds
    error = (max(0.0, study.squares[place] / rounds - mean * mean) + 2500 / rounds) / rounds
    prior = _TRUST * (study.marks[place] - study.marks[0])
    return (prior * error + mean * _DOUBT**2) / (error + _DOUBT**2)


@rule
def _search(state: State, plan: Plan, mind: Mind, study: Study, player_rng: Stream, rollouts: int) -> int:
    _shortlist(state, mind, study)
    rounds = math.ceil(rollouts / study.count) if study.count > 1 else 0
    for _ in range(rounds):
        luck, first = random_bits(player_rng), 0.0
        copy_record(study.world, state)
        redraw(study.world, plan, state.to_move, luck)
        for place in range(study.count):
            copy_record(study.future, study.world)
            result = _roll_out(study.future, mind, study.player_rng, study.choices[place], luck)
            first = first if place else result
            study.gains[place] += result - first
            study.squares[place] += (result - first) ** 2
    best = 0
    for place in range(1, study.count):
        if _belief(study, place, rounds) > _belief(study, best, rounds):
            best = place
    return study.choices[best]


@kernel
def _decide(
    games: list[Game], plan: Plan, mind: Mind, study: Study, rollouts: int, numbers: Ints, actions: Ints
) -> None:
    for place in range(len(numbers)):
        game = games[numbers[place]]
        choice = _search(game.state, plan, mind, study, game.seats[game.state.to_move].player_rng, rollouts)
        actions[place] = game.state.offers[choice].index


class Search(Player):
    """It sees neither hidden facts nor the coming dice, and needs no training. `rollouts` is its budget for a move."""

    quick = False

    def __init__(self, rollouts: int = ROLLOUTS, seed: int | None = None) -> None:
        if rollouts < 1:
            raise InputError(f"search needs at least one rollout, not {rollouts}")
        super().__init__("search", seed)
        self.rollouts, self._tactician = rollouts, Bot("tactician")

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        actions = np.empty(len(numbers), np.int64)
        _decide(games, scenario.plan, self._tactician.mind(), new(Study), self.rollouts, numbers, actions)
        return actions
