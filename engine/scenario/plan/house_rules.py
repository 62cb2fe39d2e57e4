"""Planning the scenario's own traits and powers, and the built-in traits that work in the same way."""

from collections.abc import Iterable
from typing import NamedTuple

from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.inputs.errors import require
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, Moment, Reach, Stat, Target, Trait, When
from dreadfield.engine.model.state import MAX_HOUSE_MODIFIERS, MAX_POWER_SLOTS, NONE, Effect, HouseRule, State, Unit
from dreadfield.engine.model.verbs import ABILITIES, ability_name
from dreadfield.engine.scenario import schema
from dreadfield.engine.scenario.plan.numbering import Numbers
from dreadfield.engine.scenario.resolve import Entry, Resolved


class _Change(NamedTuple):
    stat: Stat
    trait: int
    amount: int
    per_psi_level: bool = False
    reroll: bool = False


def trait_bits(names: Iterable[str], numbers: Numbers) -> tuple[int, int]:
    """Traits as two sets of flags: the built-in ones, and the scenario's own."""
    house, built_in = divmod(sum({1 << numbers.traits[name] for name in names}), 1 << FIRST_HOUSE_TRAIT)
    return built_in, house


def set_house_rules(state: State, resolved: Resolved, numbers: Numbers) -> None:
    file, changes = resolved.file, list[_Change]()
    state.house_rule_count, state.power_count = len(file.traits), len(file.powers)
    for number, (house, given) in enumerate(zip(state.house_rules, file.traits.values(), strict=False)):
        _set_rule(house, given, resolved, numbers)
        if given.on:
            state.traits_on[house.on] |= 1 << number
        for label in dict.fromkeys([*given.modifiers, *given.rerolls]):
            stat, amount = Stat.labelled(label), given.modifiers.get(label, 0)
            changes.append(_Change(stat, FIRST_HOUSE_TRAIT + number, amount, reroll=label in given.rerolls))
            state.house_stats |= 1 << stat
    cause = f"there are {len(changes)} modifiers and re-rolls; the limit is {MAX_HOUSE_MODIFIERS} in all"
    require(len(changes) <= MAX_HOUSE_MODIFIERS, "traits", cause)
    _set_modifiers(state, [*_spell_changes(state), *changes])
    for power, table in zip(state.powers, file.powers.values(), strict=False):
        power.target, power.reach, power.within = (
            Target.labelled(table.target),
            Reach.labelled(table.reach),
            table.within,
        )
        power.inches = state.rules.psi_range if table.range is None else table.range
        _set_effect(power.effect, table.effect, numbers)
    rules, powers = state.house_rules[: len(file.traits)], state.powers[: len(file.powers)]
    applied = [each.effect.applies for each in rules] + [each.effect.applies for each in powers]
    state.lends_traits = any(each.grants for each in rules) or any(0 <= each < FIRST_HOUSE_TRAIT for each in applied)


def _set_rule(house: HouseRule, given: schema.TraitTable, resolved: Resolved, numbers: Numbers) -> None:
    house.reach, house.within, house.when = Reach.labelled(given.reach), given.within, When.labelled(given.when)
    house.on, house.roll, house.uses = Moment.labelled(given.on or "never"), given.roll, given.uses
    house.grants, house.modifies = sum({1 << Trait.labelled(name) for name in given.grants}), bool(given.modifiers)
    foes = [trait for name in given.against for trait in resolved.traits_called(name)]
    house.limited, (house.against.built_in, house.against.house) = bool(given.against), trait_bits(foes, numbers)
    _set_effect(house.effect, given.effect or schema.Effect(), numbers)


def _set_effect(effect: Effect, given: schema.Effect, numbers: Numbers) -> None:
    amounts = ((effect.heal, given.heal), (effect.wounds, given.wounds), (effect.lose_models, given.lose_models))
    for amount, dice in amounts:
        if dice:
            amount.dice, amount.sides, amount.bonus = dice.count, dice.sides, dice.bonus
    effect.shaken, effect.test = given.shaken, Stat.labelled(given.test) if given.test else NONE
    effect.applies = numbers.traits[given.applies] if given.applies else NONE


def _spell_changes(state: State) -> list[_Change]:
    """Blessing, Extra power and Guided shot. CORE-1: +1 to hit is +10 on a d100."""
    blessed = (Stat.BALLISTIC_SKILL, Stat.COMBAT_SCORE, Stat.TOUGHNESS)
    by_level = {
        Trait.EMPOWERED: (*blessed, Stat.STRENGTH, Stat.SHOT_DAMAGE),
        Trait.GUIDED: (Stat.BALLISTIC_SKILL, Stat.SHOT_DAMAGE),
    }
    step = {stat: 10 if stat == Stat.BALLISTIC_SKILL else 1 for stat in Stat}
    return [
        *(_Change(stat, Trait.BLESSED, step[stat] * int(state.rules.blessing_bonus)) for stat in blessed),
        *(_Change(stat, trait, step[stat], True) for trait, stats in by_level.items() for stat in stats),
        _Change(Stat.RANGE, Trait.GUIDED, round(state.rules.guided_range_bonus)),
    ]


def _set_modifiers(state: State, changes: list[_Change]) -> None:
    for number, change in enumerate(sorted(changes)):
        for field, value in change._asdict().items():
            setattr(state.modifiers[number], field, value)
    state.modifier_starts[:] = [sum(change.stat < stat for change in changes) for stat in range(len(Stat) + 1)]


def set_house_keys(plan: Plan, resolved: Resolved, numbers: Numbers) -> None:
    """For each recruit, the traits that are `against` its profile, and the abilities that it knows."""
    quarry = [
        {profile for name in trait.against for profile in resolved.profiles_called(name)}
        for trait in resolved.file.traits.values()
    ]
    for recruit, entry in zip(plan.recruits, resolved.entries, strict=False):
        recruit.unit.quarry_of = sum(1 << number for number, keys in enumerate(quarry) if entry.table.profile in keys)
        if entry.profile.powers is not None:
            _set_powers(recruit.unit, entry, numbers)
            plan.power_slots = max(plan.power_slots, recruit.unit.power_count)


def _set_powers(unit: Unit, entry: Entry, numbers: Numbers) -> None:
    known = dict.fromkeys(entry.profile.powers or [])
    own = [numbers.powers[name] for name in known if name in numbers.powers]
    cause = f"a psychic may know {MAX_POWER_SLOTS} of the scenario's own, not {len(own)}; remove some"
    require(len(own) <= MAX_POWER_SLOTS, f"{entry.where}.powers", cause)
    unit.powers[: len(own)], unit.power_count = own, len(own)
    built_in = known.keys() - numbers.powers.keys()
    unit.unknown_abilities = sum(1 << bit for bit, verb in enumerate(ABILITIES) if ability_name(verb) not in built_in)
