"""CORE-10: the score, and the end of the battle."""

from dreadfield.engine.jit.compiler import kernel, rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Ground, Result, Side
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Site, State, Unit
from dreadfield.engine.rules.core.geometry import HAIR, dot
from dreadfield.engine.rules.core.kinds import fallen_of, kind_at, kind_count
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.terms import log_points, log_term
from dreadfield.engine.rules.core.units import alive, headcount, is_revealed, units_of

_MILLIONTHS = 1_000_000
"""Scores are rounded to these, so that fractions that should cancel do."""


@rule
def score(state: State, side: int) -> float:
    """CORE-10: enemy models killed or fled, twice those captured, and objectives and prizes."""
    points = float(state.banked[side])
    if state.mission.kill_points:
        for enemy in units_of(state, 1 - side):
            points += forfeit(state, enemy)
    return round(points * _MILLIONTHS) / _MILLIONTHS


@rule
def forfeit(state: State, unit: Unit) -> float:
    """What a unit has cost its side so far. Each loss is priced as an ordinary model, and then put right."""
    ransom = state.rules.capture_multiplier - 1
    points = unit.points * (unit.full_models - unit.models - unit.sleeping + unit.captured * ransom)
    for number in range(1, kind_count(unit)):
        lost = fallen_of(state, unit, number) + unit.captives[number] * (ransom + 1)
        points += (kind_at(unit, number).points - unit.points) * lost
    return points


@kernel
def score_of(state: State, side: int) -> float:
    return score(state, side)


@rule
def objective_worth(state: State, objective: Site) -> int:
    return state.rules.objective_worth + objective.extra_worth


@rule
def objectives_count(state: State) -> bool:
    """CORE-10: they score as this turn ends."""
    return state.turn >= state.mission.score_from


@rule
def contests(state: State, unit: Unit, at: Point, objective: Point) -> bool:
    return dot(at - objective, at - objective) <= (state.rules.objective_range + unit.radius + HAIR) ** 2


@rule
def holds(state: State, unit: Unit, objective: Point) -> bool:
    """CORE-10: an unbroken unit within 3". CORE-11: hidden ones hold nothing."""
    return contests(state, unit, unit.at, objective) and is_revealed(unit) and not unit.broken and not unit.asleep


@rule
def models_near(state: State, side: int, objective: Point) -> int:
    models = 0
    for unit in units_of(state, side):
        if holds(state, unit, objective):
            models += headcount(state, unit)
    return models


@rule
def score_objectives(state: State) -> None:
    """CORE-10: at the end of a turn, to the side with more models near."""
    for number in range(state.site_starts[Ground.OBJECTIVE], state.site_starts[Ground.OBJECTIVE + 1]):
        at = state.sites[number].at
        lead = models_near(state, Side.RED, at) - models_near(state, Side.BLUE, at)
        if lead and objectives_count(state):
            holder = Side.RED if lead > 0 else Side.BLUE
            state.banked[holder] += objective_worth(state, state.sites[number])
            log_event(state, RuleId.CORE_10, EventKind.OBJECTIVE, NOBODY, NOBODY, 2 * number + holder)
            if state.log.on:
                log_points(state, holder, objective_worth(state, state.sites[number]))


@rule
def _has_anything_left(state: State, side: int) -> bool:
    for unit in units_of(state, side):
        if alive(unit):
            return True
    return False


@rule
def end_if_wiped_out(state: State) -> None:
    """CORE-10: a side with nothing left loses at once. If both are wiped out the score decides."""
    red, blue = _has_anything_left(state, Side.RED), _has_anything_left(state, Side.BLUE)
    if red != blue:
        _declare(state, Result.RED if red else Result.BLUE)
        log_term(state, Term.WIPED_OUT, 1)
    elif not red:
        end_on_points(state)


@rule
def end_on_points(state: State) -> None:
    lead = score(state, Side.RED) - score(state, Side.BLUE)
    _declare(state, Result.RED if lead > 0 else Result.BLUE if lead < 0 else Result.DRAW)
    for side in range(2 if state.log.on else 0):
        log_points(state, side, score(state, side))


@rule
def _declare(state: State, result: Result) -> None:
    state.result = result
    log_event(
        state, RuleId.CORE_10, EventKind.DRAW if result == Result.DRAW else EventKind.VICTORY, NOBODY, NOBODY, result
    )
