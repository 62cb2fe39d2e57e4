"""The keys of a weapon."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dreadfield.engine.inputs.validation import Key
from dreadfield.engine.scenario.schema.values import DiceRoll, Plate, ScenarioTable, Score


class WeaponTable(ScenarioTable):
    """With no range it is a weapon for melee."""

    home = "it is a key of a weapon; put it under [weapons.NAME]"

    based_on: Key | None = None
    """The weapon that it starts from."""
    kind: Key | None = None
    """A name for a profile's `fears` to refer to."""
    metres: bool = False
    """Its range and blast are in metres."""
    range: Annotated[float, Field(ge=0, le=1000)] = 0
    single: bool = True
    semi_auto: Score = 0
    full_auto: Score = 0
    damage: Annotated[DiceRoll | None, Field(exclude=True)] = None
    """Such as "2D10+4", in place of `dice`, `sides` and `bonus`."""
    dice: Annotated[int, Field(ge=0, le=10)] = 1
    sides: Literal[3, 6, 10] = 10
    bonus: Plate = 0
    adds_strength: bool = False
    penetration: Plate = 0
    """So much of the target's armour is ignored."""
    blast: Annotated[float, Field(ge=0, le=48)] = 0
    """A radius."""
    concussive: Annotated[int, Field(ge=0, le=10)] = 0
    proven: Annotated[int, Field(ge=0, le=10)] = 0
    """The least that a damage die counts."""
    accurate: bool = False
    flame: bool = False
    reliable: bool = False
    spray: bool = False
    storm: bool = False
    tearing: bool = False
    fearsome: bool = False
    parries: bool = False
    move_or_fire: bool = False
    """It cannot be fired in a turn in which its bearer moved."""
    engine_fed: bool = False
    magazine: Annotated[int, Field(ge=0, le=900)] = 0
    clips: Annotated[int, Field(ge=1, le=100)] = 1
    reload: Annotated[int, Field(ge=1, le=20)] = 1

    @model_validator(mode="after")
    def _spell_out_damage(self) -> Self:
        if not (roll := self.damage):
            return self
        return self.spelt_out("damage", {"dice": roll.count, "sides": roll.sides, "bonus": roll.bonus})
