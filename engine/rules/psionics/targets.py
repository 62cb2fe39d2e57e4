"""What each ability can be aimed at."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Arc, Door, Ground, Nature
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.geometry import HAIR, distance_to_box
from dreadfield.engine.rules.core.stack import offer, offer_unit
from dreadfield.engine.rules.core.terrain import doorstep, in_sight, sees
from dreadfield.engine.rules.core.units import (
    alive,
    arc_toward,
    body_of,
    enemies_of,
    has_footprint,
    party,
    units_of,
    within,
)
from dreadfield.engine.rules.movement.pathfinding import shut_in


@rule
def in_force(state: State, ability: int) -> bool:
    rules = state.rules
    return (
        (ability == Verb.CAST_ATTACK and rules.psi_attack)
        or (ability == Verb.CAST_FOG and rules.psi_fog)
        or (ability == Verb.CAST_BLESS and rules.psi_bless)
        or (ability == Verb.CAST_HEAL and rules.psi_heal)
        or (ability == Verb.CAST_SCAN and rules.psi_scan)
        or (ability == Verb.CAST_STUN and rules.psi_stun)
        or (ability == Verb.CAST_HYPNO and rules.psi_hypno)
        or (Verb.CAST_JINX <= ability <= Verb.CAST_OPEN and rules.psi_jinx)
        or (ability == Verb.CAST_POWER and rules.psi_power)
        or (ability == Verb.CAST_GUIDE and rules.psi_guide)
    )


@rule
def needs_target(ability: int) -> bool:
    return ability != Verb.CAST_STUN and ability != Verb.CAST_POWER and ability != Verb.CAST_GUIDE


@rule
def is_mind_attack(ability: int) -> bool:
    return ability == Verb.CAST_ATTACK or ability == Verb.CAST_FOG or ability == Verb.CAST_HYPNO


@rule
def reaches_enemy(state: State, psychic: Unit, ability: int, enemy: Unit) -> bool:
    """An ability aimed at an enemy needs sight. Attack and Hypno stun work on the living, Jinx on machines."""
    if not alive(enemy) or enemy.hidden:
        return False
    rules, caster, body = state.rules, body_of(state, psychic), body_of(state, enemy)
    if ability == Verb.CAST_ATTACK:
        fits = enemy.nature == Nature.LIVING or enemy.is_vehicle
        reach = (
            rules.psi_attack_range if has_footprint(enemy) else min(rules.psi_attack_range, rules.psi_pick_out_range)
        )
    elif ability == Verb.CAST_HYPNO:
        fits = enemy.nature == Nature.LIVING and not enemy.asleep and arc_toward(caster, body.at) == Arc.FRONT
        fits, reach = fits and (has_footprint(enemy) or not shut_in(state, body)), rules.hypno_range
    elif ability == Verb.CAST_JINX:
        fits, reach = enemy.nature == Nature.MACHINE, rules.psi_range
    else:
        fits, reach = ability == Verb.CAST_FOG and has_footprint(enemy), rules.psi_range
    return fits and within(caster, body, reach) and sees(state, caster, body)


@rule
def fallen(member: Unit) -> int:
    """PSI-HEAL: casualties that could still be brought back."""
    return member.full_models - member.models - member.sleeping - member.captured - member.past_help


@rule
def wounded_model(member: Unit) -> int:
    for model in range(member.full_models):
        if 0 < member.wounds_left[model] < member.wounds:
            return model
    return NOBODY


@rule
def reaches_friend(state: State, psychic: Unit, ability: int, friend: Unit) -> bool:
    if not alive(friend) or friend.is_vehicle:
        return False
    if ability == Verb.CAST_HEAL:
        fits = friend.nature == Nature.LIVING and (fallen(friend) > 0 or wounded_model(friend) != NOBODY)
    else:
        fits = ability == Verb.CAST_BLESS
    return fits and within(body_of(state, psychic), body_of(state, friend), state.rules.psi_range)


@rule
def reaches_site(state: State, psychic: Unit, ability: int, number: int) -> bool:
    """PSI-SCAN looks into a building, cover or a crate. PSI-JINX opens, seals or destroys a door in sight."""
    site, caster = state.sites[number], body_of(state, psychic)
    if ability == Verb.CAST_SCAN:
        fits = site.ground != Ground.CRATE or not site.known[psychic.side]
    elif site.ground != Ground.BUILDING or not Verb.CAST_JINX <= ability <= Verb.CAST_OPEN:
        return False
    else:
        wanted = Door.OPEN if ability == Verb.CAST_SEAL else Door.SEALED
        fits = site.door != Door.DESTROYED if ability == Verb.CAST_JINX else site.door == wanted
        fits = fits and in_sight(state, caster.at, doorstep(site, 0.0))
    return fits and distance_to_box(caster.at, site.at, site.half) <= caster.radius + state.rules.psi_range + HAIR


@rule
def offer_spell_targets(state: State, psychic: Unit, ability: int, most: int) -> None:
    """Offer targets until `most` actions are on offer."""
    if ability == Verb.CAST_BLESS or ability == Verb.CAST_HEAL:
        for friend in units_of(state, psychic.side):
            if state.offer_count < most and reaches_friend(state, psychic, ability, friend):
                offer_unit(state, Verb.PICK_FRIEND, friend)
        return
    if is_mind_attack(ability) or ability == Verb.CAST_JINX:
        for enemy in enemies_of(state, psychic):
            if state.offer_count < most and reaches_enemy(state, psychic, ability, enemy):
                offer_unit(state, Verb.PICK_ENEMY, enemy)
    if not is_mind_attack(ability):
        for number in range(state.site_starts[Ground.BUILDING], state.site_starts[Ground.CRATE + 1]):
            if state.offer_count < most and reaches_site(state, psychic, ability, number):
                offer(state, Verb.PICK_SITE, number)


@rule
def has_target(state: State, psychic: Unit, ability: int) -> bool:
    before = state.offer_count
    offer_spell_targets(state, psychic, ability, before + 1)
    found, state.offer_count = state.offer_count > before, before
    return found


@rule
def psychic_struck(state: State, ability: int, target: Unit) -> int:
    """PSI-3: the psychic that an ability is aimed at. Fog covers a whole unit, and so a psychic within it."""
    if ability == Verb.CAST_FOG:
        for member in party(state, target):
            if member.host == target.id and member.psi_level:
                return member.id
    return target.id if target.psi_level else NOBODY
