"""Offering the targets of an ability."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.dispatch import read_field
from dreadfield.engine.model.enums import NOBODY, Ground
from dreadfield.engine.model.rule_settings import Rules
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verb_rows import Object
from dreadfield.engine.model.verbs import ABILITIES, Verb, aimed_at
from dreadfield.engine.rules.core.geometry import HAIR
from dreadfield.engine.rules.core.stack import offer, offer_unit
from dreadfield.engine.rules.core.terrain import sees
from dreadfield.engine.rules.core.units import alive, body_of, enemies_of, party, units_of
from dreadfield.engine.rules.psionics.abilities import suits_site, suits_unit
from dreadfield.engine.rules.psionics.reach import distance_to_area

_AT_ENEMY, _AT_FRIEND, _AT_SITE = (Verb.marking(aimed_at(kind)) for kind in (Object.ENEMY, Object.FRIEND, Object.SITE))
_MIND_ATTACK = Verb.marking([Verb.CAST, *(verb for verb, ability in ABILITIES.items() if ability.mind_attack)])
_WHOLE_UNIT = Verb.marking([Verb.CAST, *(verb for verb, ability in ABILITIES.items() if ability.whole_unit)])


@read_field({verb: ability.switch for verb, ability in ABILITIES.items()})
def in_force(rules: Rules, ability: int) -> bool:
    raise NotImplementedError


@rule
def needs_target(ability: int) -> bool:
    return bool(_AT_ENEMY[ability] | _AT_FRIEND[ability] | _AT_SITE[ability])


@rule
def is_mind_attack(ability: int) -> bool:
    return bool(_MIND_ATTACK[ability])


@rule
def reaches_enemy(state: State, psychic: Unit, ability: int, enemy: Unit) -> bool:
    """An ability aimed at an enemy needs sight."""
    if not (_AT_ENEMY[ability] and alive(enemy)) or enemy.hidden:
        return False
    return suits_unit(state, psychic, enemy, ability) and sees(state, body_of(state, psychic), body_of(state, enemy))


@rule
def reaches_friend(state: State, psychic: Unit, ability: int, friend: Unit) -> bool:
    return bool(_AT_FRIEND[ability]) and alive(friend) and suits_unit(state, psychic, friend, ability)


@rule
def reaches_site(state: State, psychic: Unit, ability: int, number: int) -> bool:
    if not (_AT_SITE[ability] and suits_site(state, psychic, number, ability)):
        return False
    site = state.sites[number]
    return distance_to_area(state, body_of(state, psychic), site.at, site.half) <= state.rules.psi_range + HAIR


@rule
def offer_spell_targets(state: State, psychic: Unit, ability: int, most: int) -> None:
    """Offer targets until `most` actions are on offer."""
    if _AT_FRIEND[ability]:
        for friend in units_of(state, psychic.side):
            if state.offer_count < most and reaches_friend(state, psychic, ability, friend):
                offer_unit(state, Verb.PICK_FRIEND, friend)
    if _AT_ENEMY[ability]:
        for enemy in enemies_of(state, psychic):
            if state.offer_count < most and reaches_enemy(state, psychic, ability, enemy):
                offer_unit(state, Verb.PICK_ENEMY, enemy)
    if _AT_SITE[ability]:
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
    """PSI-3: the psychic that an ability is aimed at. What covers a whole unit covers a psychic within it."""
    if _WHOLE_UNIT[ability]:
        for member in party(state, target):
            if member.host == target.id and member.psi_level:
                return member.id
    return target.id if target.psi_level else NOBODY
