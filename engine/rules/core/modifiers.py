"""The one mechanism behind Blessing, Extra power, Guided shot and a scenario's own traits.

Characteristics are widened with `int`: called from Python, arithmetic on their stored bytes would overflow.
"""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import Cover, Reach, Stat, When
from dreadfield.engine.model.state import Modifier, State, Unit
from dreadfield.engine.rules.core.units import alive, all_units, body_of, has, party, within


@rule
def bonus(state: State, unit: Unit, stat: Stat) -> int:
    """The total of the modifiers on a unit's characteristic, roll or test."""
    if not (unit.traits & state.modifying_traits) | ((state.aura_stats >> stat) & 1):
        return 0
    return _total(state, unit, stat)


@rare_rule
def _total(state: State, unit: Unit, stat: Stat) -> int:
    total = 0
    for modifier in state.modifiers[: state.modifier_count]:
        if modifier.stat == stat and _applies(state, modifier, unit):
            total += modifier.amount * (unit.psi_level if modifier.per_psi_level else 1)
    return int(total)


@rule
def may_reroll(state: State, unit: Unit, stat: Stat) -> bool:
    if not (unit.traits & state.modifying_traits) | ((state.aura_stats >> stat) & 1):
        return False
    return _any_reroll(state, unit, stat)


@rare_rule
def _any_reroll(state: State, unit: Unit, stat: Stat) -> bool:
    for modifier in state.modifiers[: state.modifier_count]:
        if modifier.reroll and modifier.stat == stat and _applies(state, modifier, unit):
            return True
    return False


@rule
def _applies(state: State, modifier: Modifier, unit: Unit) -> bool:
    """A trait counts once however many units in reach bear it. CORE-11: it reaches neither into nor out of hiding."""
    body = body_of(state, unit)
    if not _holds(modifier.when, unit, body):
        return False
    if modifier.reach != Reach.ENEMIES and has(unit, modifier.trait):
        return True
    if modifier.reach == Reach.SELF:
        return False
    for bearer in all_units(state):
        if (
            has(bearer, modifier.trait)
            and alive(bearer)
            and (bearer.host == unit.host or not (bearer.hidden or unit.hidden))
        ):
            friendly = bearer.side == unit.side
            if friendly == (modifier.reach == Reach.FRIENDS) and within(body_of(state, bearer), body, modifier.within):
                return True
    return False


@rule
def _holds(when: When, unit: Unit, body: Unit) -> bool:
    return (
        when == When.ALWAYS
        or (when == When.CHARGING and body.charged)
        or (when == When.IN_MELEE and body.engaged)
        or (when == When.IN_COVER and body.cover != Cover.NONE)
        or (when == When.IN_THE_OPEN and body.cover == Cover.NONE)
        or (when == When.STATIONARY and not body.moved)
        or (when == When.SHAKEN and unit.shaken)
        or (when == When.BROKEN and body.broken)
        or (when == When.BELOW_HALF and 2 * body.models < body.full_models)
    )


@rule
def toughness(state: State, unit: Unit) -> int:
    return max(1, int(unit.toughness) + bonus(state, unit, Stat.TOUGHNESS))


@rule
def armour(state: State, unit: Unit) -> int:
    return max(0, int(unit.armour) + bonus(state, unit, Stat.ARMOUR))


@rule
def strength(state: State, unit: Unit) -> int:
    return max(0, int(unit.strength) + bonus(state, unit, Stat.STRENGTH))


@rule
def weapon_skill(state: State, unit: Unit) -> int:
    return max(0, int(unit.weapon_skill) + bonus(state, unit, Stat.WEAPON_SKILL))


@rule
def ballistic_skill(state: State, unit: Unit) -> int:
    return int(unit.ballistic_skill) + bonus(state, unit, Stat.BALLISTIC_SKILL)


@rule
def initiative(state: State, unit: Unit) -> int:
    return max(0, int(unit.initiative) + bonus(state, unit, Stat.INITIATIVE))


@rule
def attacks(state: State, unit: Unit) -> int:
    """FRENZY-2: a raging model has double Attacks."""
    dice = max(0, min(20, int(unit.attacks) + bonus(state, unit, Stat.ATTACKS)))
    return dice * state.rules.frenzy_attack_multiplier if unit.raging else dice


@rule
def agility(state: State, unit: Unit) -> int:
    """CORE-3: Agility is ten times Initiative."""
    return 10 * initiative(state, unit)


@rule
def willpower(state: State, unit: Unit) -> int:
    """CORE-3: Willpower is five times Leadership."""
    return 5 * (int(unit.leadership) + bonus(state, unit, Stat.LEADERSHIP))


@rule
def own_move(state: State, member: Unit) -> float:
    return max(0.0, member.move + bonus(state, member, Stat.MOVE))


@rule
def move(state: State, unit: Unit) -> float:
    """CHAR-1: a squad moves on the lowest Move in it."""
    slowest = own_move(state, unit)
    if unit.characters:
        for member in party(state, unit):
            if member.host == unit.id:
                slowest = min(slowest, own_move(state, member))
    return slowest


@rule
def suppose_charging(state: State, member: Unit) -> tuple[bool, bool]:
    """Let modifiers apply as they will once a charge is declared. Hand the result to `stop_supposing`."""
    body = body_of(state, member)
    before = bool(body.charged), bool(body.hidden)
    stop_supposing(state, body, (True, False))
    return before


@rule
def stop_supposing(state: State, member: Unit, before: tuple[bool, bool]) -> None:
    body = body_of(state, member)
    body.charged = before[0]
    if body.hidden != before[1]:
        for other in party(state, body):
            if other.host == body.id:
                other.hidden = before[1]
