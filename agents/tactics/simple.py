"""Where `holder` and `rusher` go. They shoot and react as `tactician` does, and use no psionics."""

from dreadfield.agents.tactics.mind import NEVER, Mind, Style
from dreadfield.engine.analysis.places import objective_gap, stride
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Ground
from dreadfield.engine.model.state import Offer, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.terrain import nearest_seen_enemy
from dreadfield.engine.rules.core.units import gap
from dreadfield.engine.rules.flow.victory import contests, models_near


@rule
def _holding(state: State, unit: Unit, order: Offer) -> float:
    """Make for the nearest objective that friends do not crowd, running until one move will do, and stay there."""
    for number in range(state.site_starts[Ground.OBJECTIVE], state.site_starts[Ground.OBJECTIVE + 1]):
        if contests(state, unit, unit.at, state.sites[number].at):
            return 0.0 if order.verb == Verb.HOLD else NEVER
    if order.verb == Verb.MOVE_TO or order.verb == Verb.RUN_TO or order.verb == Verb.PICK_SITE:
        site = state.sites[order.target]
        beyond = objective_gap(state, unit, unit.at, site)
        if site.ground == Ground.OBJECTIVE:
            right_pace = (order.verb == Verb.RUN_TO) == (beyond > stride(state, unit))
            return 1000.0 - beyond - 0.5 * models_near(state, unit.side, site.at) + 0.1 * right_pace
    return (
        1.0
        if order.verb == Verb.DRIVE_FAR
        else 0.5
        if order.verb == Verb.DRIVE
        else 0.0
        if order.verb == Verb.HOLD
        else NEVER
    )


@rule
def _rushing(state: State, unit: Unit, order: Offer) -> float:
    """Charge or ram the nearest enemy, or else run at it."""
    verb = order.verb
    if verb == Verb.CHARGE or verb == Verb.RUN_AT or verb == Verb.MOVE_AT or verb == Verb.PICK_ENEMY:
        return (3000.0 if verb == Verb.CHARGE else 2000.0 if verb == Verb.RUN_AT else 1000.0) - gap(
            unit, state.units[order.target]
        )
    if verb == Verb.RAM or verb == Verb.DRIVE_FAR or verb == Verb.DRIVE:
        return 3.0 if verb == Verb.RAM else 2.0 if verb == Verb.DRIVE_FAR else 1.0
    ahead = (verb == Verb.RUN or verb == Verb.MOVE) and order.target == 0
    return (
        1.0 + (verb == Verb.RUN)
        if ahead and nearest_seen_enemy(state, unit) == NOBODY
        else 0.0
        if verb == Verb.HOLD
        else NEVER
    )


@rule
def judge_simply(state: State, mind: Mind, unit: Unit) -> None:
    for choice in range(state.offer_count):
        order = state.offers[choice]
        mind.marks[choice] = (
            _holding(state, unit, order) if mind.style == Style.HOLDER else _rushing(state, unit, order)
        )
