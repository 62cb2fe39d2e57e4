"""The rows of a scenario's own traits and powers. Each is described once, and copied into every observation."""

from collections.abc import Sequence
from typing import Any

from dreadfield.engine.jit.bits import lowest_bit
from dreadfield.engine.jit.compiler import Floats, rule
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import clip_record, copy_record
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, NOBODY, Moment, Reach, Stat, Step, Target, Trait, When
from dreadfield.engine.model.state import NONE, Amount, HouseRule, Power, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.house.traits import house_traits, is_quarry
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.house_rules import Special
from dreadfield.envs.observation.header import PSYCHIC
from dreadfield.envs.observation.layout import Offsets, Span, row_of
from dreadfield.envs.observation.units import FOOT
from dreadfield.envs.versions import CONDITIONS, GRANTS, MOMENTS, REROLLS, STATS, TARGETS, TESTS

_THIRD = 1 / 3
_SCALES = {Stat.BALLISTIC_SKILL: 1 / 30, Stat.RANGE: FOOT}
_special_at = overlay_of(Special)


def describe_house_rules(state: State, offsets: Offsets) -> None:
    """Fill a layout's tables for the scenario that starts from this state."""
    for number, (row, trait) in enumerate(
        zip(offsets.traits, state.house_rules[: state.house_rule_count], strict=False)
    ):
        _describe_effect(state, row, trait)
        _add_trait(state, row, FIRST_HOUSE_TRAIT + number)
        row.against_some, row.chance = trait.limited, _chance(trait)
        _light(row.when, CONDITIONS, When(trait.when).label)
        outcome, _, test = (moment := Moment(trait.on).label).partition("-")
        for name in (outcome, test) if outcome in ("passed", "failed") else (moment,):
            _light(row.on, MOMENTS, name)
    for row, power in zip(offsets.powers, state.powers[: state.power_count], strict=False):
        _describe_effect(state, row, power)
        row.inches, row.chance = power.inches * FOOT / 3, 1
        _light(row.target, TARGETS, Target(power.target).label)
    for row in (*offsets.traits[: state.house_rule_count], *offsets.powers[: state.power_count]):
        clip_record(row, BOUND)


def _light(columns: Any, names: Sequence[str], name: str, amount: float = 1) -> None:
    """A name that is newer than the columns lights none."""
    if name in names:
        columns[names.index(name)] += amount


def _chance(trait: HouseRule) -> float:
    return 0.0 if trait.on == Moment.NEVER else (7 - max(1, int(trait.roll))) / 6


def _thirds(amount: Amount) -> float:
    return (int(amount.dice) * (int(amount.sides) + 1) / 2 + int(amount.bonus)) * _THIRD


def _describe_effect(state: State, row: Special, source: HouseRule | Power) -> None:
    effect, row.present, row.within = source.effect, 1, source.within * FOOT
    row.reaches_friends, row.reaches_enemies = source.reach == Reach.FRIENDS, source.reach == Reach.ENEMIES
    row.heal, row.wounds, row.lose_models = map(_thirds, (effect.heal, effect.wounds, effect.lose_models))
    row.shaken, row.applies = effect.shaken, effect.applies != NONE
    if effect.test != NONE:
        _light(row.test, TESTS, Stat(effect.test).label)
    if effect.applies != NONE:
        _add_trait(state, row, int(effect.applies))
    if effect.applies >= FIRST_HOUSE_TRAIT:
        applied = state.house_rules[effect.applies - FIRST_HOUSE_TRAIT]
        amounts = applied.effect.heal, applied.effect.wounds, applied.effect.lose_models
        row.later_heal, row.later_wounds, row.later_lose_models = (_thirds(one) * _chance(applied) for one in amounts)


def _add_trait(state: State, row: Special, trait: int) -> None:
    """Its modifiers, re-rolls and grants. A built-in trait grants itself."""
    for modifier in state.modifiers[: state.modifier_starts[-1]]:
        if modifier.trait == trait:
            stat = Stat(modifier.stat)
            _light(row.modifier, STATS, stat.label, int(modifier.amount) * _SCALES.get(stat, _THIRD))
            _light(row.reroll, REROLLS, stat.label, bool(modifier.reroll))
    grants = 1 << trait if trait < FIRST_HOUSE_TRAIT else int(state.house_rules[trait - FIRST_HOUSE_TRAIT].grants)
    for granted in Trait:
        _light(row.grants, GRANTS, granted.label, grants >> granted & 1)


@rule
def _row_at(offsets: Offsets, cells: Floats, block: Span, number: int) -> Special:
    return _special_at(cells, row_of(block, number) + offsets.special)


@rule
def write_house_rules(state: State, offsets: Offsets, cells: Floats, block: Span, unit: Unit, foe: int) -> None:
    """CORE-11: they are public even of a hidden enemy. `foe` is the actor, if it is of the other side."""
    slots = block.rows // offsets.friend.rows
    place, end = unit.slot * slots, (unit.slot + 1) * slots
    for slot in range(min(slots, unit.power_count)):
        copy_record(_row_at(offsets, cells, block, place), offsets.powers[unit.powers[slot]])
        place += 1
    borne = house_traits(unit)
    lent = unit.applied.house & ~unit.house_traits
    for kept in (borne & ~lent, lent):
        traits = kept
        while traits and place < end:
            trait, traits = lowest_bit(traits), traits & (traits - 1)
            row, house_rule = _row_at(offsets, cells, block, place), state.house_rules[trait]
            copy_record(row, offsets.traits[trait])
            row.applied, place = lent >> trait & 1, place + 1
            if house_rule.uses:
                left = house_rule.uses - unit.used[trait]
                row.uses, row.spent = min(BOUND, left * _THIRD), left == 0
            row.against_actor = house_rule.limited and foe != NOBODY and is_quarry(state, trait, state.units[foe])


@rule
def write_powers(state: State, offsets: Offsets, cells: Floats, actor: Unit) -> None:
    for slot in range(min(offsets.power.rows, actor.power_count)):
        copy_record(_row_at(offsets, cells, offsets.power, slot), offsets.powers[actor.powers[slot]])
    step = state.frames[state.depth - 1].step
    if PSYCHIC[step] and step != Step.CAST and state.spell.ability == Verb.CAST:
        copy_record(_row_at(offsets, cells, offsets.spell, 0), offsets.powers[state.spell.power])
