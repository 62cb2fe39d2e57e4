"""What the traits that reach to and from each place would do by the start of the next turn."""

from dreadfield.agents.tactics.house_rules import effect_worth, roll_chance
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine.analysis.place_table import place_at
from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import Moment, Reach
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.units import alive, body_of, has_footprint, units_of, within, within_from
from dreadfield.engine.rules.house.traits import bears, has_uses_left, holds, side_reached


@rule
def _add_within(mind: Mind, unit: Unit, other: Unit, inches: float, value: float) -> None:
    for place in range(mind.places.count):
        mind.felt[place] += value if within_from(unit, place_at(mind.places, place), other, inches) else 0.0


@rule
def _exchange(state: State, mind: Mind, unit: Unit, other: Unit, trait: int) -> None:
    """What each of the two would do to the other, from the places that are in reach."""
    house, body = state.house_rules[trait], body_of(state, other)
    if bears(other, trait) and has_uses_left(state, other, trait) and holds(state, house.when, unit):
        _add_within(mind, unit, body, house.within, effect_worth(state, mind, house.effect, unit, unit.side))
    gives = bears(unit, trait) and has_uses_left(state, unit, trait) and has_footprint(other)
    if gives and holds(state, house.when, other):
        _add_within(mind, unit, body, house.within, effect_worth(state, mind, house.effect, other, unit.side))


@rare_rule
def weigh_auras(state: State, mind: Mind, unit: Unit) -> None:
    for trait in range(state.house_rule_count):
        house = state.house_rules[trait]
        if house.reach == Reach.SELF or house.on != Moment.TURN_START:
            continue
        for place in range(mind.places.count):
            mind.felt[place] = 0.0
        for other in units_of(state, side_reached(house.reach, unit.side)):
            present = alive(other) and not other.hidden and other.host != unit.id
            if present and within(unit, body_of(state, other), house.within + mind.places.spread):
                _exchange(state, mind, unit, other, trait)
        for place in range(mind.places.count):
            mind.auras[place] += roll_chance(house.roll) * mind.felt[place]
