"""The one mechanism behind Blessing, Extra power, Guided shot and a scenario's own traits.

Characteristics are widened with `int`: called from Python, arithmetic on their stored bytes would overflow.
"""

import math

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, NOBODY, SPELLBOUND, TESTS, Stat
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Kind, Modifier, State, Unit
from dreadfield.engine.rules.core.kinds import kind_at, kind_count, present
from dreadfield.engine.rules.core.log import log_aside
from dreadfield.engine.rules.core.units import body_of, has, party
from dreadfield.engine.rules.house.traits import holds, house_traits, may_feel, source_of, tells_against

_WHOLE_UNIT = Stat.marking(TESTS)


@rule
def is_modified(unit: Unit) -> bool:
    """If not, no modifier applies to it."""
    return (unit.traits & SPELLBOUND) | unit.house_stats != 0


@rule
def bonus(state: State, kind: Kind, stat: Stat, foe: int = NOBODY) -> int:
    """The total of the modifiers on a model's characteristic, roll or test. `foe` is the unit that it faces, if any."""
    unit = state.units[kind.id]
    if not (unit.traits & SPELLBOUND) | ((unit.house_stats >> stat) & 1):
        return 0
    return _total(state, kind, stat, foe)


@rule
def modifiers_of(state: State, stat: Stat) -> list[Modifier]:
    return state.modifiers[state.modifier_starts[stat] : state.modifier_starts[stat + 1]]


@rule
def _may_tell(unit: Unit, modifier: Modifier) -> bool:
    return may_feel(unit, modifier.trait - FIRST_HOUSE_TRAIT)


@rare_rule
def _total(state: State, kind: Kind, stat: Stat, foe: int) -> int:
    total = 0
    for modifier in modifiers_of(state, stat):
        total += amount_of(state, modifier, kind, foe)
    return total


@rule
def amount_of(state: State, modifier: Modifier, kind: Kind, foe: int) -> int:
    """What one modifier gives a model now."""
    if modifier.trait < FIRST_HOUSE_TRAIT:
        unit = state.units[kind.id]
        return int(has(unit, modifier.trait) * modifier.amount * (unit.psi_level if modifier.per_psi_level else 1))
    in_question = _may_tell(state.units[kind.id], modifier) and modifier.amount != 0
    return int(modifier.amount) if in_question and _source(state, modifier, kind, foe, False) != NOBODY else 0


@rule
def _source(state: State, modifier: Modifier, kind: Kind, foe: int, reroll: bool) -> int:
    """HOUSE-1: a trait counts once, however many in reach bear it. One model's helps its whole unit in a test."""
    unit, trait = state.units[kind.id], modifier.trait - FIRST_HOUSE_TRAIT
    shared = _WHOLE_UNIT[modifier.stat] or (reroll and modifier.stat == Stat.LEADERSHIP)
    source = source_of(
        state, trait, unit, house_traits(unit) if shared else kind.house_traits | unit.applied.house, reroll
    )
    in_force = source != NOBODY and holds(state, state.house_rules[trait].when, unit)
    return source if in_force and tells_against(state, trait, unit, foe) else NOBODY


@rule
def may_reroll(state: State, kind: Kind, stat: Stat, foe: int = NOBODY) -> bool:
    return (state.units[kind.id].house_stats >> stat) & 1 != 0 and _reroll_for(state, kind, stat, foe)[0] != NOBODY


@rule
def spend_reroll(state: State, kind: Kind, stat: Stat, foe: int = NOBODY) -> bool:
    """HOUSE-1: True if a trait lets a failed roll be made again. It is then logged, and a use is spent."""
    return (state.units[kind.id].house_stats >> stat) & 1 != 0 and _spend_reroll(state, kind, stat, foe)


@rare_rule
def _reroll_for(state: State, kind: Kind, stat: Stat, foe: int) -> tuple[int, int]:
    """The bearer, or NOBODY, and its trait. One that costs no use comes first."""
    bearer, trait = NOBODY, 0
    for modifier in modifiers_of(state, stat):
        in_question = modifier.reroll and _may_tell(state.units[kind.id], modifier)
        source = _source(state, modifier, kind, foe, True) if in_question else NOBODY
        if source != NOBODY and (bearer == NOBODY or state.house_rules[trait].uses):
            bearer, trait = source, modifier.trait - FIRST_HOUSE_TRAIT
    return bearer, trait


@rare_rule
def _spend_reroll(state: State, kind: Kind, stat: Stat, foe: int) -> bool:
    bearer, trait = _reroll_for(state, kind, stat, foe)
    if bearer != NOBODY:
        state.units[bearer].used[trait] += state.house_rules[trait].uses > 0
        state.traits_fired[trait] += 1
        log_aside(state, RuleId.HOUSE_1, EventKind.TRAIT_REROLLS, kind.id, FIRST_HOUSE_TRAIT + trait)
    return bearer != NOBODY


@rule
def toughness(state: State, kind: Kind, foe: int = NOBODY) -> int:
    return max(1, int(kind.toughness) + bonus(state, kind, Stat.TOUGHNESS, foe))


@rule
def armour(state: State, kind: Kind, foe: int = NOBODY) -> int:
    return max(0, int(kind.armour) + bonus(state, kind, Stat.ARMOUR, foe))


@rule
def strength(state: State, kind: Kind, foe: int = NOBODY) -> int:
    return max(0, int(kind.strength) + bonus(state, kind, Stat.STRENGTH, foe))


@rule
def weapon_skill(state: State, kind: Kind, foe: int = NOBODY) -> int:
    return max(0, int(kind.weapon_skill) + bonus(state, kind, Stat.WEAPON_SKILL, foe))


@rule
def ballistic_skill(state: State, kind: Kind, foe: int = NOBODY) -> int:
    return int(kind.ballistic_skill) + bonus(state, kind, Stat.BALLISTIC_SKILL, foe)


@rule
def initiative(state: State, kind: Kind, foe: int = NOBODY) -> int:
    return max(0, int(kind.initiative) + bonus(state, kind, Stat.INITIATIVE, foe))


@rule
def attacks(state: State, kind: Kind, foe: int = NOBODY) -> int:
    """FRENZY-2: a raging model has double Attacks."""
    dice = max(0, min(20, int(kind.attacks) + bonus(state, kind, Stat.ATTACKS, foe)))
    return dice * state.rules.frenzy_attack_multiplier if state.units[kind.id].raging else dice


@rule
def agility(state: State, kind: Kind) -> int:
    """CORE-3: Agility is ten times Initiative."""
    return 10 * initiative(state, kind)


@rule
def willpower(state: State, kind: Kind, foe: int = NOBODY) -> int:
    """CORE-3: Willpower is five times Leadership."""
    return 5 * (int(kind.leadership) + bonus(state, kind, Stat.LEADERSHIP, foe))


@rule
def own_move(state: State, member: Unit) -> float:
    """CORE-3: that of its slowest living model, characters aside."""
    slowest = math.inf
    for number in range(kind_count(member)):
        if present(member, number):
            kind = kind_at(member, number)
            slowest = min(slowest, kind.move + bonus(state, kind, Stat.MOVE))
    return max(0.0, slowest)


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
