"""Planning the modifiers of the scenario's own traits, and of the built-in ones that work in the same way."""

from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, Reach, Stat, Trait, When
from dreadfield.engine.model.state import MAX_MODIFIERS, Modifier, State
from dreadfield.engine.scenario.plan.numbering import Numbers
from dreadfield.engine.scenario.resolve import Resolved


def set_house_rules(state: State, resolved: Resolved, numbers: Numbers) -> None:
    """CORE-1: +1 to hit is +10 on a d100. Blessing, Extra power and Guided shot are traits like any other."""
    blessing, reach = int(state.rules.blessing_bonus), round(state.rules.guided_range_bonus)
    for stat in (Stat.BALLISTIC_SKILL, Stat.COMBAT_SCORE, Stat.TOUGHNESS):
        _add_modifier(state, Trait.BLESSED, stat, blessing * (10 if stat == Stat.BALLISTIC_SKILL else 1))
    for trait, stats in (
        (
            Trait.EMPOWERED,
            (Stat.BALLISTIC_SKILL, Stat.COMBAT_SCORE, Stat.STRENGTH, Stat.SHOT_DAMAGE, Stat.TOUGHNESS),
        ),
        (Trait.GUIDED, (Stat.BALLISTIC_SKILL, Stat.SHOT_DAMAGE)),
    ):
        for stat in stats:
            _add_modifier(state, trait, stat, 10 if stat == Stat.BALLISTIC_SKILL else 1).per_psi_level = True
    _add_modifier(state, Trait.GUIDED, Stat.RANGE, reach)
    for name, house in resolved.file.traits.items():
        for label in dict.fromkeys([*house.modifiers, *house.rerolls]):
            modifier = _add_modifier(state, numbers.traits[name], Stat.labelled(label), house.modifiers.get(label, 0))
            modifier.reroll, modifier.when = label in house.rerolls, When.labelled(house.when)
            modifier.reach, modifier.within = Reach.labelled(house.reach), house.within
            state.aura_stats |= (house.reach != "self") << Stat.labelled(label)


def _add_modifier(state: State, trait: int, stat: Stat, amount: int) -> Modifier:
    if state.modifier_count == MAX_MODIFIERS:
        room = sum(modifier.trait >= FIRST_HOUSE_TRAIT for modifier in state.modifiers)
        raise InputError(f"there are too many modifiers and re-rolls; the limit is {room} in all", "traits")
    modifier = state.modifiers[state.modifier_count]
    modifier.trait, modifier.stat, modifier.amount = trait, stat, amount
    state.modifier_count += 1
    state.modifying_traits |= 1 << trait
    return modifier
