"""CORE-9: one rule of damage for every weapon."""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import NOBODY, Harm, Moment, Stat
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Kind, State, Unit, Weapon
from dreadfield.engine.rules.core.dice import roll
from dreadfield.engine.rules.core.kinds import drop_lost_traits, kind_number, kind_of, unit_of, weakest_model
from dreadfield.engine.rules.core.log import count, log_aside, log_wielder, log_wounds
from dreadfield.engine.rules.core.modifiers import armour, bonus, may_reroll, spend_reroll, strength, toughness
from dreadfield.engine.rules.core.ranks import ranked_party
from dreadfield.engine.rules.core.terms import log_loss, log_term, note_term
from dreadfield.engine.rules.core.units import body_of
from dreadfield.engine.rules.house.moments import note_moment
from dreadfield.engine.rules.movement.hiding import reveal

NO_ARMOUR = 999
"""The penetration of an attack that armour does not stop."""
NOT_PLATED = -1


@rule
def begin_attack(state: State, attacker: int, target: int, harm: Harm) -> None:
    attack = state.attack
    attack.attacker, attack.target, attack.harm, attack.natural_ten = attacker, target, harm, False
    attack.wielder, state.log.noted = attacker, 0
    log_wielder(state, attacker, NOBODY)
    if attacker != NOBODY:
        attack.origin = state.units[attacker].at


@rule
def roll_d10s(state: State, dice: int) -> int:
    return _roll_dice(state, dice, 10, 0, False)


@rule
def _roll_dice(state: State, dice: int, sides: int, proven: int, tearing: bool) -> int:
    """SHOOT-3: Proven lifts low dice; Tearing rolls one more and drops the lowest."""
    total, lowest = 0, 10
    state.attack.natural_ten = False
    for _ in range(dice + (1 if tearing else 0)):
        face = roll(state, sides)
        state.attack.natural_ten |= face == 10
        total += max(face, proven)
        lowest = min(lowest, max(face, proven))
    return total - lowest if tearing else total


@rule
def damage_bonus(state: State, wielder: Kind, weapon: Weapon, foe: int = NOBODY) -> int:
    extra = weapon.bonus + bonus(state, wielder, Stat.DAMAGE, foe)
    if weapon.reach > 0:
        extra += bonus(state, wielder, Stat.SHOT_DAMAGE, foe)
    return extra + strength(state, wielder, foe) if weapon.adds_strength else extra


@rule
def _damage_dice(state: State, wielder: Kind, weapon: Weapon, foe: int) -> int:
    rolled = _roll_dice(state, weapon.dice, weapon.sides, weapon.proven, weapon.tearing)
    extra = damage_bonus(state, wielder, weapon, foe)
    note_term(state, Term.DAMAGE_BONUS, extra)
    return rolled + extra


@rule
def roll_damage(state: State, wielder: Kind, weapon: Weapon, victim: Kind, plate: int = NOT_PLATED) -> int:
    """HOUSE-1: a trait may roll again what would do no wound, or not get through a vehicle's `plate`."""
    state.attack.wielder = wielder.id
    log_wielder(state, wielder.id, weapon.number)
    damage = _damage_dice(state, wielder, weapon, victim.id)
    if weapon.dice and may_reroll(state, wielder, Stat.DAMAGE, victim.id):
        if plate == NOT_PLATED:
            left = past_armour(damage, armour(state, victim, wielder.id), weapon.penetration)
            futile = left < toughness(state, victim, wielder.id)
        else:
            futile = past_armour(damage, plate, weapon.penetration) == 0
        if futile and spend_reroll(state, wielder, Stat.DAMAGE, victim.id):
            return _damage_dice(state, wielder, weapon, victim.id)
    return damage


@rule
def past_armour(damage: int, plate: int, penetration: int) -> int:
    """CORE-9: penetration wears armour down, and what is left of it comes off the damage."""
    return max(0, damage - max(0, plate - penetration))


@rule
def note_armour(state: State, plate: int, penetration: int) -> None:
    note_term(state, Term.ARMOUR, max(0, plate - penetration))


@rule
def wounds_from(state: State, victim: Kind, damage: int, penetration: int) -> int:
    """CORE-9: a wound for each full Toughness."""
    count(state, RuleId.CORE_9)
    foe = state.attack.wielder
    return past_armour(damage, armour(state, victim, foe), penetration) // toughness(state, victim, foe)


@rule
def past_ward(state: State, kind: Kind, wounds: int, left: int) -> int:
    """CORE-9: the wounds lost by a model with so many left. A ward is rolled for each, until the model falls."""
    return _roll_ward(state, kind, wounds, left) if kind.ward and wounds and left else min(wounds, left)


@rare_rule
def _roll_ward(state: State, kind: Kind, wounds: int, left: int) -> int:
    lost = cancelled = 0
    while lost + cancelled < wounds and lost < left:
        if roll(state, 6) >= kind.ward:
            cancelled += 1
        else:
            lost += 1
    if cancelled:
        log_aside(state, RuleId.CORE_9, EventKind.WARDED, kind.id, cancelled)
        log_term(state, Term.NEEDED, kind.ward)
    return lost


@rule
def hurt(state: State, member: Unit, model: int, damage: int, penetration: int) -> int:
    """CORE-9: one hit harms one model. Returns the wounds that it loses."""
    victim = kind_of(member, model)
    if state.log.on:
        note_armour(state, armour(state, victim, state.attack.wielder), penetration)
        note_term(state, Term.TOUGHNESS, toughness(state, victim, state.attack.wielder))
    return wound(state, member, model, wounds_from(state, victim, damage, penetration))


@rule
def wound(state: State, member: Unit, model: int, wounds: int) -> int:
    """CORE-9: wounds that armour has not stopped, whatever their cause. Returns how many the model loses."""
    wounds = past_ward(state, kind_of(member, model), wounds, member.wounds_left[model])
    log_wounds(state, member.id, wounds)
    if wounds:
        reveal(state, member)
        note_moment(state, member, Moment.WOUND_TAKEN)
        member.wounds_left[model] -= wounds
        if member.wounds_left[model] == 0:
            fall(state, member, model)
    return wounds


@rule
def take_off(state: State, member: Unit, model: int) -> None:
    member.wounds_left[model] = 0
    member.models -= 1
    member.burning &= ~(1 << model)
    member.stunned &= ~(1 << model)
    if member.other_count:
        drop_lost_traits(member)
    state.unsettled = True


@rule
def fall(state: State, member: Unit, model: int) -> None:
    """A casualty, counted toward the Panic test that its cause calls for."""
    take_off(state, member, model)
    member.just_lost += 1
    if model < member.first_model:
        log_aside(state, RuleId.CORE_9, EventKind.MEMBER_FALLS, member.id, kind_number(member, model))
        log_loss(state, member.side, kind_of(member, model).points - member.points)
    attack, body = state.attack, body_of(state, member)
    harm = attack.harm
    by_enemy = attack.attacker != NOBODY and state.units[attack.attacker].side != member.side
    if not by_enemy or (harm == Harm.DEFENSIVE_FIRE and body.id != attack.target):
        harm = Harm.MISCHANCE
    body.losses[harm] += 1
    if by_enemy:
        note_moment(state, state.units[attack.wielder], Moment.MODEL_KILLED)
    if harm == Harm.SHOT_OR_SPELL or harm == Harm.DEFENSIVE_FIRE:
        body.shot_by = attack.attacker


@rule
def next_victim(state: State, unit: Unit) -> Unit:
    """CORE-9: stray hits fall on the rank and file, and when none is left on the most junior character."""
    victim = unit.id + 0
    if unit.models == 0:
        for number in ranked_party(state, unit):
            if state.units[number].host == unit.id and state.units[number].models > 0:
                victim = number
    return state.units[victim]


@rule
def hurt_unit(state: State, unit: Unit, damage: int, penetration: int) -> int:
    """CORE-9: a hit that picks no model falls on the wounded one first."""
    victim = next_victim(state, unit)
    return hurt(state, victim, weakest_model(victim), damage, penetration) if victim.models else 0


@rule
def is_feared(unit: Unit, weapon: Weapon) -> bool:
    return weapon.fearsome or (unit.fears >> weapon.category) & 1 != 0


@rule
def strike_fear(state: State, unit: Unit, wielder: Kind, weapon: Weapon) -> None:
    """FEAR-3: note a hit by a weapon that the unit fears, to be tested once the attack is over."""
    if is_feared(unit, weapon):
        unit.struck_by = body_of(state, unit_of(state, wielder)).id
        state.unsettled = True
