"""SHOOT-2: telling the log how the number that a shot needs was made up."""

from dreadfield.engine.jit.compiler import rare_rule
from dreadfield.engine.model.enums import Stat
from dreadfield.engine.model.event_kinds import Term
from dreadfield.engine.model.state import Kind, State, Unit, Weapon
from dreadfield.engine.rules.combat.shots import cover_modifier, shot_modifier
from dreadfield.engine.rules.core.terms import log_bonus, log_modifiers, log_term


@rare_rule
def log_shot(state: State, wielder: Kind, weapon: Weapon, skill: int, target: Unit, short_range: bool) -> None:
    """The gun, the skill, and each part of `shot_modifier`. What is left of that is the rate of fire's."""
    rate, at_crew = state.attack.rate, state.attack.at_crew
    whole = shot_modifier(state, rate, short_range, target, at_crew)
    near = whole - shot_modifier(state, rate, False, target, at_crew)
    cover = state.rules.hard_cover if at_crew else cover_modifier(state, target.cover)
    bulk, evasion = 0 if at_crew else target.bulk, target.vehicle.evasion if target.is_vehicle else 0
    log_term(state, Term.WEAPON, weapon.number)
    log_term(state, Term.BALLISTIC_SKILL, skill)
    log_modifiers(state, wielder, Stat.BALLISTIC_SKILL, target.id)
    log_bonus(state, Term.SINGLE_SHOT + rate, whole - near - cover - bulk - evasion)
    log_bonus(state, Term.SHORT_RANGE, near)
    log_bonus(state, Term.COVER, cover)
    log_bonus(state, Term.SIZE, bulk)
    log_bonus(state, Term.EVASION, evasion)
