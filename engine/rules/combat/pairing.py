"""MELEE-1: who fights whom in a combat."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Side, Trait
from dreadfield.engine.model.state import Kind, State, Unit
from dreadfield.engine.rules.combat.duels import duel
from dreadfield.engine.rules.core.kinds import kind_of
from dreadfield.engine.rules.core.ranks import ranked_party, ranked_side
from dreadfield.engine.rules.core.units import alive, among, body_of, has, units_of

_CHARACTER, _STUNNED = -1_000, 10_000
"""What a duellist adds to the wait for its duel. No unit fights as many duels as either."""


@rule
def gang_limit(state: State, defender: Unit) -> int:
    return state.rules.monster_gang_limit if has(defender, Trait.MONSTER) else state.rules.gang_limit


@rule
def fight(state: State, reds: int, blues: int) -> int:
    """MELEE-1: all pair off, then the spare models gang up, in waves. Returns red's lead in wounds."""
    lead = _pair_off(state, Side.RED, reds, blues, 0)
    spare_reds, spare_blues = _with_spares(state, Side.RED, reds), _with_spares(state, Side.BLUE, blues)
    lead += _gang_up(state, Side.RED, spare_reds, blues & ~spare_blues)
    return lead - _gang_up(state, Side.BLUE, spare_blues, reds & ~spare_reds)


@rule
def _with_spares(state: State, side: int, slots: int) -> int:
    spare = 0
    for unit in units_of(state, side):
        if among(slots, unit) and _next_fighter(state, unit, 0, False)[0] != NOBODY:
            spare |= 1 << unit.slot
    return spare


@rule
def _gang_up(state: State, side: int, many: int, few: int) -> int:
    lead = 0
    for gang in range(1, max(state.rules.gang_limit, state.rules.monster_gang_limit)):
        many = _with_spares(state, side, many)
        if not many:
            break
        for defender in units_of(state, 1 - side):
            if alive(defender) and among(few, body_of(state, defender)):
                defender.paired = 0
        lead += _pair_off(state, side, many, few, gang)
    return lead


@rule
def _pair_off(state: State, side: int, attackers: int, defenders: int, gang: int) -> int:
    """Fight duels while two units that touch both have a model free. Returns the attackers' lead in wounds."""
    lead = 0
    while True:
        ours, model, theirs, foe_model = _next_pair(state, side, attackers, defenders, gang)
        if ours == NOBODY:
            return lead
        attacker, defender = state.units[ours], state.units[theirs]
        attacker.paired |= 1 << model
        defender.paired |= 1 << foe_model
        body_of(state, attacker).duels += 1
        body_of(state, defender).duels += 1
        lead += duel(state, attacker, model, defender, foe_model, gang)


@rule
def _next_pair(state: State, side: int, attackers: int, defenders: int, gang: int) -> tuple[int, int, int, int]:
    """Characters go first and the stunned last. Otherwise the units that have fought least take their turn."""
    pair, least = (NOBODY, 0, NOBODY, 0), 4 * _STUNNED
    for number in ranked_side(state, side):
        unit = state.units[number]
        if not among(attackers, unit):
            continue
        ours, model = _next_fighter(state, unit, 0, gang == 0)
        for other in ranked_side(state, 1 - side):
            enemy = state.units[other]
            if ours != NOBODY and among(unit.contacts & defenders, enemy):
                theirs, foe_model = _next_fighter(state, enemy, gang, True)
                if theirs != NOBODY:
                    wait = _wait(state, state.units[ours], model) + _wait(state, state.units[theirs], foe_model)
                    if wait < least:
                        pair, least = (ours, model, theirs, foe_model), wait
    return pair


@rule
def _wait(state: State, member: Unit, model: int) -> int:
    duels = body_of(state, member).duels
    return duels + _CHARACTER * has(member, Trait.CHARACTER) + _STUNNED * ((member.stunned >> model) & 1)


@rule
def _next_fighter(state: State, unit: Unit, gang: int, or_stunned: bool) -> tuple[int, int]:
    """A unit's next model without a duel that can take on so many attackers. PSI-STUN: the stunned never gang up."""
    fighter, least = (NOBODY, 0), 2 * _STUNNED
    for number in ranked_party(state, unit):
        member = state.units[number]
        if member.host == unit.id and gang < gang_limit(state, member):
            model = _free_model(member, member.paired | member.stunned)
            if model == NOBODY and or_stunned and member.stunned:
                model = _free_model(member, member.paired)
            if model != NOBODY and _wait(state, member, model) < least:
                fighter, least = (member.id + 0, model), _wait(state, member, model)
    return fighter


@rule
def _free_model(member: Unit, busy: int) -> int:
    """Members that are better at melee step forward. Other specialists hang back behind the ordinary models."""
    specialist = NOBODY
    for model in range(member.full_models):
        if member.wounds_left[model] and not (busy >> model) & 1:
            if model >= member.first_model or _is_champion(member, kind_of(member, model)):
                return model
            specialist = model
    return specialist


@rule
def _is_champion(squad: Unit, kind: Kind) -> bool:
    better = kind.weapon_skill > squad.weapon_skill or kind.attacks > squad.attacks or kind.strength > squad.strength
    return better or (kind.blade != squad.blade and kind.blade != 0)
