"""The keys of a model, and of the profiles, members, options and units that are made of them."""

from typing import Annotated, Any, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from dreadfield.engine.inputs.errors import meant
from dreadfield.engine.inputs.validation import Key, Title, one_of
from dreadfield.engine.model.enums import Nature, Role, Shell, Trait
from dreadfield.engine.model.state import MAX_MODELS, MAX_UNITS
from dreadfield.engine.model.verbs import ABILITIES, ability_name
from dreadfield.engine.scenario.schema.stat_lines import StatLine
from dreadfield.engine.scenario.schema.values import (
    NOTHING,
    ByName,
    Chance,
    Few,
    Inches,
    Plate,
    Price,
    ScenarioTable,
    Score,
    SideName,
    Skill,
    Span,
    d6_roll,
)

BUILT_IN_TRAITS = [trait.label for trait in Trait if not trait.row.spell]
BUILT_IN_POWERS = [ability_name(verb) for verb in ABILITIES]
MAX_POINTS = 5000
"""Of a model."""
MAX_OPTIONS = 32
"""Of a profile."""

Models = Annotated[int, Field(ge=1, le=MAX_MODELS)]
Copies = Annotated[int, Field(ge=0, le=MAX_UNITS)]
RoleName = Annotated[str, one_of(*Role)]
ShellName = Annotated[str, one_of(Shell.HE, Shell.AP, Shell.HEI)]


class Skills(ScenarioTable):
    ballistic_skill: Skill | None = None
    """If left out, the vehicle's own."""
    command: Skill = 30
    operate: Skill = 30
    tech_use: Skill = 30
    awareness: Skill = 30


class ModelKeys(ScenarioTable):
    """CORE-3. The defaults are an unarmed trooper. For a vehicle they describe each of its crew."""

    based_on: Key | None = None
    """The profile that it starts from."""
    points: Annotated[float, Field(ge=0, le=MAX_POINTS), *Price] = 10
    """For each model."""
    stat_line: Annotated[StatLine | None, Field(exclude=True)] = None
    """A classic line, in place of our characteristics."""
    move: Annotated[float, Field(ge=0, le=24)] = 4
    metres_per_inch: Annotated[float, Field(ge=0, le=10)] = 0
    """The scale that its Move was written for, if it should follow the rule of that name as guns in metres do."""
    weapon_skill: Score = 3
    ballistic_skill: Skill = 30
    """Against a d100: ten times the classic BS."""
    strength: Score = 3
    toughness: Annotated[int, Field(ge=1, le=40)] = 7
    """The classic T plus 4."""
    wounds: Annotated[int, Field(ge=1, le=40)] = 1
    initiative: Score = 3
    attacks: Annotated[int, Field(ge=0, le=10)] = 1
    leadership: Annotated[tuple[Score, Score], *Span] = (7, 7)
    armour: Plate = 3
    """Taken from the damage of each hit, so more is better."""
    ward: Annotated[int, *d6_roll(2)] = 0
    """A roll of a D6, such as "5+", that cancels each wound."""
    action_points: Score = 6
    nature: Annotated[str, one_of(*Nature)] = "living"
    traits: Annotated[list[Key], Few] = []
    """Added to those of its base."""
    without: Annotated[list[Key], Few] = []
    """Traits to take from those of its base."""
    fears: Annotated[list[Key], Few] = []
    """Kinds of weapon."""
    hates: Annotated[list[Title], Few] = []
    """Enemy units, profiles, the other side or "everyone"."""
    psi_level: Annotated[tuple[int, int], *Span] | None = None
    """1 to 3, for a psychic."""
    powers: Annotated[list[Key], Few] | None = None
    """The abilities that a psychic knows. If left out, all the built-in ones."""
    base: Annotated[float, Field(ge=0.25, le=4)] = 0.5
    """A model's radius."""
    size: Annotated[int, Field(ge=-60, le=60)] = 0
    """A modifier to be hit, on the d100."""
    force_field: Plate = 0
    """The percentage of rams whose damage it stops."""
    weapon: Key = NOTHING
    second_weapon: Key = NOTHING
    """Another gun. The model fires whichever is expected to do more harm."""
    special_weapon: Key = NOTHING
    """A gun that one model of the squad carries."""
    melee_weapon: Key = NOTHING

    integrity: Annotated[int, Field(ge=0, le=1000)] = 0
    """A profile with integrity is a vehicle."""
    hull_armour: tuple[Plate, Plate, Plate] = (0, 0, 0)
    """Front, side and rear."""
    manoeuvrability: Annotated[int, Field(ge=-60, le=60)] = 0
    cruising_speed: Annotated[float, Field(ge=0, le=1000)] = 0
    crew: Annotated[list[RoleName], Field(max_length=len(Role))] = [role.label for role in Role]
    skills: Annotated[dict[RoleName, Skills], ByName] = {}
    cannon: Annotated[dict[ShellName, Key], ByName] = {}
    """The weapon for each kind of shell."""
    shell: Annotated[str, one_of(*Shell)] | None = None
    """The shell that starts loaded."""
    shells: Annotated[int, Field(ge=0, le=900)] = 50
    hull_weapon: Key = NOTHING
    pintle_weapon: Key = NOTHING

    @model_validator(mode="after")
    def _spell_out_stat_line(self) -> Self:
        return self.spelt_out("stat_line", self.stat_line.characteristics()) if self.stat_line else self

    @classmethod
    def cure_for(cls, key: str) -> str:
        if (name := meant(key, [*cls.model_fields, *BUILT_IN_TRAITS])) in BUILT_IN_TRAITS:
            return f'it is a trait; write traits = ["{name}"]'
        return super().cure_for(key)


class _Difference(ModelKeys):
    """Only the keys that it gives count, so only those are written out."""

    @model_serializer(mode="wrap")
    def _only_given(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        keys = {key: value for key, value in dump(self).items() if key in self.model_fields_set}
        if "skills" in keys:
            keys["skills"] = {role: skills.written() for role, skills in self.skills.items()}
        return keys


class Member(_Difference):
    """Models that differ from the rest of their squad, such as a sergeant. `points` is the whole price of each."""

    name: Title
    models: Models = 1


class Option(_Difference):
    """An upgrade."""

    points: Annotated[float, Field(ge=-MAX_POINTS, le=MAX_POINTS), *Price] = 0
    """Extra, for each model that takes it."""
    models: Models | None = None
    """So many ordinary models take it. If left out, all take it and pay, members too."""
    group: Key | None = None
    """Options of one group exclude each other."""


class Profile(ModelKeys):
    """A kind of unit."""

    home = "it is a key of a profile or a unit; put it under [profiles.NAME], [[red]] or [[blue]]"

    models: Annotated[tuple[Models, Models], *Span] = (1, 1)
    in_army: Annotated[tuple[Copies, Copies], *Span] = (0, MAX_UNITS)
    """The least and most units of it in an army that is drawn from its faction."""
    counts_as: Annotated[list[Key], Few] = []
    """Profiles that it is for `hates` and `against`, besides those that it is based on."""
    members: Annotated[list[Member], Few] = []
    options: Annotated[dict[Key, Option], Field(max_length=MAX_OPTIONS), ByName] = {}


class _Recruit(Profile):
    profile: Key
    take: Annotated[list[Key], Few] = []
    """The options that it buys."""
    hidden: Chance = 0
    """The chance that it starts hidden."""


class UnitTable(_Recruit):
    """A listed unit. Any key of a profile overrides its profile's."""

    home = "it is a key of a listed unit; put it under [[red]] or [[blue]]"

    name: Title | None = None
    at: tuple[Inches, Inches] | None = None
    """Its centre, from red's left and from red's edge."""
    spread: tuple[Inches, Inches] = (0, 0)
    """The width and depth of a rectangle round `at`, in which its centre is drawn."""
    facing: Annotated[float, Field(ge=-360, le=360)] | None = None
    """In degrees: 0 is red's right, and 90 toward blue."""
    joined: Title | None = None
    """The name of the squad that this character starts in."""
    general: bool = False


class PoolTable(_Recruit):
    """A unit that an army may draw."""

    weight: Annotated[float, Field(gt=0, le=1000)] = 1
    joins: Chance = 0
    """The chance that this character starts in a squad."""
    side: SideName | None = None
    """Only this side draws it."""
