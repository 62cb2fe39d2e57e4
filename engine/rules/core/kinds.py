"""CORE-3: the kinds of model in a squad. They are numbered from 0, the ordinary kind, in the order that they fall."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.state import Kind, State, Unit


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
def number_kinds(unit: Unit) -> None:
    """Tell its kinds whose they are, once the unit has its id."""
    for kind in unit.others[: unit.other_count]:
        kind.id = unit.id


@rule
def models_end(unit: Unit, number: int) -> int:
    """A kind's models run from its `first_model` up to this."""
    return kind_at(unit, number - 1).first_model if number else unit.full_models


@rule
def standing(unit: Unit, number: int) -> int:
    """How many models of a kind are still in the fight."""
    if not unit.other_count:
        return unit.models
    models = 0
    for model in range(kind_at(unit, number).first_model, models_end(unit, number)):
        models += unit.wounds_left[model] > 0
    return models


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
