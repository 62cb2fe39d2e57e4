"""PSI-STUN: knocking down the enemies round a psychic."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOWHERE, Ground
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.geometry import HAIR
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.ranks import ranked_side
from dreadfield.engine.rules.core.terrain import screened
from dreadfield.engine.rules.core.units import BASE, alive, among, body_of, model_at
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.movement.pathfinding import shut_in
from dreadfield.engine.rules.psionics.reach import distance_to_area, in_range


@rule
def stun_reaches(state: State, psychic: Unit, enemy: Unit) -> bool:
    """Vehicles are unharmed, and a sealed door keeps it in or out."""
    if not alive(enemy) or enemy.is_vehicle or not in_range(state, psychic, enemy, state.rules.stun_range):
        return False
    caster, body = body_of(state, psychic), body_of(state, enemy)
    return among(caster.contacts, body) or not (shut_in(state, caster) or shut_in(state, body))


@rule
def _falls(state: State, caster: Unit, enemy: Unit, model: int) -> bool:
    """A lone model or a garrison is in reach as a whole. Rock and other buildings shelter those not in contact."""
    body = body_of(state, enemy)
    whole = enemy.full_models == 1 or body.building != NOWHERE
    at = body.at if whole else model_at(enemy, model)
    near = whole or distance_to_area(state, caster, at, 0j) <= state.rules.stun_range + BASE + HAIR
    return near and (among(caster.contacts, body) or not screened(state, caster.at, at, Ground.BUILDING))


@rule
def stun(state: State, psychic: Unit) -> None:
    """PSI-STUN: every enemy model within 2" is knocked down for the turn."""
    psychic.holds_stun = False
    log_event(state, RuleId.PSI_STUN, EventKind.STUN, psychic.id)
    for number in ranked_side(state, 1 - psychic.side):
        enemy, down = state.units[number], 0
        for model in range(enemy.full_models if stun_reaches(state, psychic, enemy) else 0):
            if enemy.wounds_left[model] and _falls(state, body_of(state, psychic), enemy, model):
                enemy.stunned |= 1 << model
                down += 1
        if down:
            reveal(state, enemy)
            log_event(state, RuleId.PSI_STUN, EventKind.STUNNED, enemy.id, psychic.id, down)
