"""Choosing a move. The likeliest few race through rounds of rollouts, and each drops out once it has little to promise.

Values are in the network's terms: 1 for a win, -1 for a loss, and its `margin` for each point of lead.
"""

import math
from typing import Annotated

from dreadfield.agents.lookahead.rollouts import ENDLESS, MAX_CANDIDATES, Trial, lead_of, play_round
from dreadfield.agents.neural.forward import UNKNOWN, consult, win_chance_at
from dreadfield.agents.neural.packing import Net
from dreadfield.agents.tactics.judge import pick
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import FloatRows, kernel, rule
from dreadfield.engine.jit.records import Bits, Length, Record
from dreadfield.engine.model.enums import Step
from dreadfield.engine.model.state import MAX_OFFERS, State
from dreadfield.engine.rules.core.dice import random_bits, seed_stream
from dreadfield.engine.rules.core.kinds import kind_count
from dreadfield.engine.rules.core.units import alive, units_of

_A_MARK, _A_LOGIT = 0.006, 0.02
"""What a move is believed to be worth before any rollout, for a point of `tactician`'s and a logit of the network's."""
_STRANGE = 3.0
"""A move that the network has no output for, such as a scenario's own power, counts as so far below its favourite."""
_SAME_MARK = 0.01
_PRIOR_ROUNDS = 3
"""The prior weighs as much as so many rounds."""
_SPREAD = 0.5
"""Of the difference between two candidates in one round, until rounds have shown otherwise."""
_LEAST_STAKES = 0.02
"""The network may be wrong that a battle is decided."""
_FOR_POINTS = 0.07
"""The worth of a unit of value for its own sake, as a chance of winning."""
_LEAF_STEPS = 2
"""What a rollout costs beyond its steps: a copy of the world, and the network's valuation."""
_LEAST_STEPS, _LEAST_ROLLOUTS = 6, 24
"""Large armies' rollouts are cut short, though not below so many steps, so that the work stretches to so many."""
_SHORT_BATTLE = 80
"""With no more than this left, in turns times the square of the kinds of model, rollouts go to the end."""
_TAKEN = -1e18


class Effort(Record):
    """How hard to think about a move."""

    candidates: int
    phases: int
    """How far a rollout goes."""
    least_gain: float
    """A candidate races on while knowing its true worth could be expected to add so much to the chance of winning."""
    work: float
    """The budget: steps of rollouts, times the kinds of model on the table, which is roughly what a step costs."""
    rollouts: Bits
    """A budget too."""
    timed: bool
    """The caller's clock ends the race, and `work` only shapes it."""


class Race(Record):
    effort: Effort
    trial: Trial
    step_cost: float
    stakes: float
    """What a unit of value is worth here, as a chance of winning. Little, in a battle that is all but decided."""
    rounds: Bits
    leader: int
    priors: Annotated[list[float], Length(MAX_OFFERS)]
    sums: Annotated[list[float], Length(MAX_CANDIDATES)]
    squares: Annotated[list[float], Length(MAX_CANDIDATES**2)]
    """For each two candidates, the sum of the squares of their differences."""


@rule
def _seed_luck(state: State, trial: Trial) -> None:
    """From facts that the side knows, so that it always makes the same move in the same position."""
    seed_stream(trial.lucks, state.turn, state.frames[state.depth - 1].step)
    for offer in state.offers[: state.offer_count]:
        seed_stream(trial.lucks, random_bits(trial.lucks), offer.index)
    for unit in units_of(state, trial.side):
        if alive(unit):
            seed_stream(trial.lucks, random_bits(trial.lucks), abs(int(997 * unit.at.real + 61 * unit.at.imag)))


@rule
def _shortlist(net: Net, state: State, race: Race) -> None:
    """Orders with the same mark end in the same place, and only one of them is listed."""
    trial, marks, favourite = race.trial, race.trial.mind.marks, UNKNOWN
    for choice in range(state.offer_count):
        favourite = max(favourite, net.logits[choice])
    for choice in range(state.offer_count):
        logit = -_STRANGE if net.logits[choice] == UNKNOWN else net.logits[choice] - favourite
        race.priors[choice] = _A_MARK * marks[choice] + _A_LOGIT * logit
    ordering, trial.count = state.frames[state.depth - 1].step == Step.ORDER, 0
    while trial.count < race.effort.candidates:
        best = 0
        for choice in range(state.offer_count):
            best = choice if race.priors[choice] > race.priors[best] else best
        if race.priors[best] == _TAKEN:
            return
        candidate = trial.candidates[trial.count]
        candidate.choice, candidate.prior, candidate.live = best, race.priors[best], True
        trial.count += 1
        for choice in range(state.offer_count):
            if choice == best or (ordering and abs(marks[choice] - marks[best]) < _SAME_MARK):
                race.priors[choice] = _TAKEN


@rule
def _belief(race: Race, place: int) -> float:
    return (race.sums[place] + _PRIOR_ROUNDS * race.trial.candidates[place].prior) / (race.rounds + _PRIOR_ROUNDS)


@rule
def _promise(race: Race, place: int) -> float:
    """What it would add, on average, to learn whether this candidate is better than the leader after all."""
    rounds, leader = race.rounds, race.leader
    gap, gaps = _belief(race, leader) - _belief(race, place), race.sums[leader] - race.sums[place]
    scatter = race.squares[place * MAX_CANDIDATES + leader] - 2 * gap * gaps + rounds * gap**2
    doubt = math.sqrt((max(0.0, scatter) + _SPREAD**2) / max(1, rounds) / (rounds + _PRIOR_ROUNDS))
    return (
        (race.stakes + _LEAST_STAKES) * doubt * 0.4 * max(0.0, 1 - gap / doubt / 2.4) ** 3
    )  # A normal's expected excess, near enough.


@rule
def _narrow(race: Race, spent: float) -> int:
    """Drop those that promise too little, and more as the budget is spent. Returns how many are left."""
    trial = race.trial
    room = int(2 + trial.count * (1 - min(1.0, spent)) ** 2)
    while True:
        left, worst = 1, -1
        for place in range(trial.count):
            if trial.candidates[place].live and place != race.leader:
                left += 1
                worst = place if worst < 0 or _promise(race, place) <= _promise(race, worst) else worst
        if worst < 0 or (left <= room and _promise(race, worst) >= race.effort.least_gain):
            return left
        trial.candidates[worst].live = False


@rule
def _result(race: Race, place: int) -> float:
    """It plays to win, and a little for points: they are the steadier signal, and count when all seems over."""
    candidate = race.trial.candidates[place]
    return (candidate.chance + _FOR_POINTS * candidate.value) / (race.stakes + _FOR_POINTS)


@rule
def _score_round(race: Race) -> None:
    candidates = race.trial.candidates[: race.trial.count]
    race.rounds += 1
    for place in range(len(candidates)):
        race.sums[place] += _result(race, place)
        for other in range(len(candidates)):
            race.squares[place * MAX_CANDIDATES + other] += (_result(race, place) - _result(race, other)) ** 2
    for place in range(len(candidates)):
        if candidates[place].live and _belief(race, place) > _belief(race, race.leader):
            race.leader = place


@kernel
def line_up(net: Net, weights: FloatRows, rows: FloatRows, leaves: FloatRows, state: State, race: Race) -> None:
    """List the candidates for the side to move, the likeliest first."""
    trial, turns_left = race.trial, state.turns - state.turn + 1
    trial.side, trial.upcoming, trial.steps_played, trial.rollouts_played = state.to_move, 0, 0, 0
    race.rounds, race.leader, race.step_cost = 0, 0, 0.0
    race.sums[:], race.squares[:] = 0, 0  # type: ignore[call-overload]
    _seed_luck(state, trial)
    value = consult(net, weights, rows, leaves[0], state) + net.margin * lead_of(state, trial.side)
    pick(state, trial.mind, trial.lucks)
    _shortlist(net, state, race)
    race.stakes = (win_chance_at(net, value + 1, turns_left) - win_chance_at(net, value - 1, turns_left)) / 2
    for unit in state.units[: state.unit_starts[2]]:
        race.step_cost += alive(unit) * kind_count(unit)
    trial.by_instinct = turns_left * race.step_cost**2 <= _SHORT_BATTLE
    trial.phases = ENDLESS if trial.by_instinct else race.effort.phases
    trial.steps = int(min(ENDLESS, max(_LEAST_STEPS, race.effort.work / (race.step_cost * _LEAST_ROLLOUTS))))


@kernel
def run_race(
    net: Net,
    weights: FloatRows,
    rows: FloatRows,
    leaves: FloatRows,
    state: State,
    plan: Plan,
    race: Race,
    clock: float,
    work: float,
) -> bool:
    """Go on for about so much `work`, and return whether it is decided. `clock` is the share of the time spent."""
    trial, effort = race.trial, race.effort
    pause = trial.steps_played + int(work / race.step_cost)
    while True:
        if trial.upcoming == 0:
            done = (trial.steps_played + _LEAF_STEPS * trial.rollouts_played) * race.step_cost
            spent = clock if effort.timed else max(done / effort.work, trial.rollouts_played / effort.rollouts)
            left = _narrow(race, spent)
            if left == 1 or spent >= 1 or trial.rollouts_played + left > effort.rollouts:
                return True
        if not play_round(net, weights, rows, leaves, state, plan, trial, pause):
            return False
        _score_round(race)
        if effort.timed:
            return False
