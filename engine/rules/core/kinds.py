"""CORE-3: the kinds of model in a squad. They are numbered from 0, the ordinary kind, in the order that they fall."""

from dreadfield.engine.jit.bits import bit_count, highest_bit, nonzero_bits
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Trait
from dreadfield.engine.model.state import Kind, State, Unit

AS_DRAWN = -1
"""In a plan, the Leadership of a kind that has whatever the ordinary models draw."""


@rule
def kind_count(unit: Unit) -> int:
    return unit.other_count + 1


@rule
def _as_kind(unit: Kind) -> Kind:
    """Compiled code turns a Unit into a Kind only as an argument."""
    return unit


@rule
def kind_at(unit: Unit, number: int) -> Kind:
    return unit.others[number - 1] if number else _as_kind(unit)


@rule
def kind_number(unit: Unit, model: int) -> int:
    number = 0
    while model < kind_at(unit, number).first_model:
        number += 1
    return number


@rule
def kind_of(unit: Unit, model: int) -> Kind:
    return kind_at(unit, kind_number(unit, model))


@rule
def unit_of(state: State, kind: Kind) -> Unit:
    return state.units[kind.id]


@rule
def weakest_model(unit: Unit) -> int:
    """CORE-9: the next to be hit. A wounded model is finished off first, and then the kinds fall in their order."""
    weakest = NOBODY
    for number in range(unit.other_count, -1, -1):
        kind = kind_at(unit, number)
        for model in range(kind.first_model, models_end(unit, number) if kind.wounds > 1 else 0):
            left = unit.wounds_left[model]
            if 0 < left < kind.wounds and (weakest == NOBODY or left <= unit.wounds_left[weakest]):
                weakest = model
    return highest_bit(nonzero_bits(unit.wounds_left)) if weakest == NOBODY else weakest


@rule
def exposed_kind(unit: Unit) -> Kind:
    """That of the next model to be hit."""
    return kind_of(unit, weakest_model(unit)) if unit.other_count and unit.models else _as_kind(unit)


@rule
def number_kinds(unit: Unit) -> None:
    """Finish its kinds, once the unit has its id and has drawn its Leadership."""
    for kind in unit.others[: unit.other_count]:
        kind.id = unit.id
        if kind.leadership == AS_DRAWN:
            kind.leadership = unit.leadership


@rule
def models_end(unit: Unit, number: int) -> int:
    """A kind's models run from its `first_model` up to this."""
    return kind_at(unit, number - 1).first_model if number else unit.full_models


@rule
def models_of(unit: Unit, number: int) -> int:
    """A bit for each model of a kind, living or not."""
    return (1 << int(models_end(unit, number))) - (1 << int(kind_at(unit, number).first_model))


@rule
def standing(unit: Unit, number: int) -> int:
    """How many models of a kind are still in the fight."""
    return bit_count(nonzero_bits(unit.wounds_left) & models_of(unit, number)) if unit.other_count else unit.models


@rule
def present(unit: Unit, number: int) -> bool:
    """Whether a kind still has a say in what the unit can do. With no model left, the unit is described as it was."""
    return not (unit.other_count and unit.models) or standing(unit, number) > 0


@rule
def best_leadership(unit: Unit) -> int:
    """LD-1: of its living models, before modifiers."""
    best = 0
    for number in range(kind_count(unit)):
        if present(unit, number):
            best = max(best, kind_at(unit, number).leadership)
    return best


@rule
def all_have(unit: Unit, trait: int) -> bool:
    """Whether every living model has a built-in trait that the unit has."""
    for number in range(kind_count(unit)):
        if (kind_at(unit, number).lacks & ~unit.granted) >> trait & 1 and present(unit, number):
            return False
    return True


@rule
def held_by_some(unit: Unit) -> int:
    """The built-in traits that a living model has and some other kind lacks."""
    lacked, lost = 0, -1
    for number in range(kind_count(unit)):
        lacks = int(kind_at(unit, number).lacks)
        lacked |= lacks
        lost &= lacks if present(unit, number) else -1
    return lacked & ~lost


@rule
def drop_lost_traits(unit: Unit) -> None:
    """CORE-3: a unit has a trait for as long as one of its models does."""
    lost = ~unit.granted
    for number in range(kind_count(unit)):
        if present(unit, number):
            lost &= kind_at(unit, number).lacks
    unit.traits &= ~lost


@rule
def bring_back(unit: Unit, number: int, wounds: int) -> None:
    """A model of a kind returns, with its traits. Only a lone model sleeps as a unit, so this wakes it."""
    kind = kind_at(unit, number)
    for model in range(kind.first_model, models_end(unit, number)):
        if unit.wounds_left[model] == 0:
            unit.wounds_left[model], unit.models, unit.asleep = wounds, unit.models + 1, 0
            break
    for other in range(kind_count(unit)):
        regained = kind_at(unit, other).lacks & ~kind.lacks & ~(unit.lost_frenzy << Trait.FRENZY)
        unit.traits, unit.granted = unit.traits | regained, unit.granted & ~regained


@rule
def fallen_of(state: State, unit: Unit, number: int) -> int:
    """How many models of a kind are out of the fight, and neither asleep nor captured."""
    fallen = models_end(unit, number) - kind_at(unit, number).first_model - standing(unit, number)
    if unit.sleeping:
        for sleeper in state.sleepers:
            fallen -= sleeper.turns > 0 and sleeper.unit == unit.id and sleeper.kind == number
    return fallen - unit.captives[number]


@rule
def full_cost(unit: Unit, models: int) -> float:
    """The points of the unit at full strength, were it of so many models."""
    points = unit.points * (models - unit.first_model)
    for number in range(1, kind_count(unit)):
        kind = kind_at(unit, number)
        points += kind.points * (models_end(unit, number) - kind.first_model)
    return points


@rule
def points_left(unit: Unit) -> float:
    """The points of its models that are still in the fight."""
    points = 0.0
    for number in range(kind_count(unit)):
        points += kind_at(unit, number).points * standing(unit, number)
    return points
