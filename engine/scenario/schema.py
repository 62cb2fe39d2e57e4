"""The keys of a scenario file, with their limits. Distances are in inches."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, create_model

from dreadfield.engine.deal.plan import MAX_POOL
from dreadfield.engine.inputs.errors import quoted
from dreadfield.engine.inputs.validation import Key, Table, Title, fold, one_of
from dreadfield.engine.jit.records import fields_of
from dreadfield.engine.model.enums import Ground, Nature, Reach, Role, Shell, Side, Stat, When
from dreadfield.engine.model.rule_settings import Rules
from dreadfield.engine.model.state import MAX_MODELS, MAX_OBJECTIVES, MAX_TERRAIN, MAX_TURNS, MAX_UNITS

FORMAT = 2
NOTHING = "none"
"""In place of a weapon, or of a profile to be based on."""
DOORS = ("blue", "right", "red", "left")
"""The wall that a door is in: facing blue's edge, the right, and so on round the compass."""
TERRAIN_KEYS = {"door": "building", "sealed": "building", "prize": "crate", "owner": "minefield"}
"""The keys that only one kind of terrain has."""
MAX_TABLES = 256
"""Of profiles, and of weapons."""


def _in_order(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError(f"give the smaller number first: [{span[1]}, {span[0]}]")
    return span


def _distinct(most: int) -> BeforeValidator:
    """Pydantic would count a table's entries only after validating them all."""

    def check(table: Any) -> Any:
        if isinstance(table, dict) and len(table) > most:
            raise ValueError(f"has too many entries; the limit is {most}")
        if isinstance(table, dict) and len({fold(key) for key in table}) < len(table):
            raise ValueError("two names differ only in letter case or spacing; rename one")
        return table

    return BeforeValidator(check)


def _pair(given: Any) -> Any:
    if isinstance(given, list | tuple) and len(given) != 2:
        raise ValueError("expected one number, or a range such as [6, 12]")
    return given if isinstance(given, list | tuple) else (given, given)


def _no_switch(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError(f"expected a number, not {quoted(given)}")
    return given


Span = (
    BeforeValidator(_pair),
    AfterValidator(_in_order),
    PlainSerializer(lambda span: span[0] if span[0] == span[1] else list(span)),
)
"""A number, or [least, most] to draw one anew for each battle."""
Distinct = _distinct(MAX_TABLES)
Few = Field(max_length=64)

Score = Annotated[int, Field(ge=0, le=20)]
Skill = Annotated[int, Field(ge=0, le=120)]
Plate = Annotated[int, Field(ge=0, le=100)]
Models = Annotated[int, Field(ge=1, le=MAX_MODELS)]
Turns = Annotated[int, Field(ge=1, le=MAX_TURNS)]
Units = Annotated[int, Field(ge=1, le=MAX_UNITS)]
Pieces = Annotated[int, Field(ge=0, le=MAX_OBJECTIVES)]
Lead = Annotated[int, Field(ge=-10_000, le=10_000)]
Amount = Annotated[int, Field(ge=-60, le=60), BeforeValidator(_no_switch)]
Inches = Annotated[float, Field(ge=0, le=240)]
Extent = Annotated[float, Field(ge=0.5, le=240)]
Edge = Annotated[float, Field(ge=12, le=240)]
Chance = Annotated[float, Field(ge=0, le=1), bool]
SideName = Annotated[str, one_of(*Side)]
RoleName = Annotated[str, one_of(*Role)]
ShellName = Annotated[str, one_of(Shell.HE, Shell.AP, Shell.HEI)]
_REROLLS = [Stat.BALLISTIC_SKILL, Stat.LEADERSHIP, *(stat for stat in Stat if stat.label.endswith("-test"))]

_RULES: dict[str, Any] = {name: (kind, getattr(Rules, name)) for name, kind in fields_of(Rules).items()}
RulesTable: type[Table] = create_model("RulesTable", __base__=Table, **_RULES)


class WeaponTable(Table):
    """With no range it is a weapon for melee."""

    based_on: Key | None = None
    kind: Key | None = None
    metres: bool = False
    range: Annotated[float, Field(ge=0, le=1000)] = 0
    single: bool = True
    semi_auto: Score = 0
    full_auto: Score = 0
    dice: Annotated[int, Field(ge=0, le=10)] = 1
    bonus: Plate = 0
    adds_strength: bool = False
    penetration: Plate = 0
    blast: Annotated[float, Field(ge=0, le=48)] = 0
    concussive: Annotated[int, Field(ge=0, le=10)] = 0
    proven: Annotated[int, Field(ge=0, le=10)] = 0
    accurate: bool = False
    flame: bool = False
    reliable: bool = False
    spray: bool = False
    storm: bool = False
    tearing: bool = False
    fearsome: bool = False
    parries: bool = False
    engine_fed: bool = False
    magazine: Annotated[int, Field(ge=0, le=900)] = 0
    clips: Annotated[int, Field(ge=1, le=100)] = 1
    reload: Annotated[int, Field(ge=1, le=20)] = 1


class Skills(Table):
    ballistic_skill: Skill | None = None
    """If left out, the vehicle's own."""
    command: Skill = 30
    operate: Skill = 30
    tech_use: Skill = 30
    awareness: Skill = 30


class Profile(Table):
    """CORE-3. The defaults are an unarmed trooper. For a vehicle they describe each of its crew."""

    based_on: Key | None = None
    models: Annotated[tuple[Models, Models], *Span] = (1, 1)
    points: Annotated[int, Field(ge=0, le=5000)] = 10
    move: Annotated[float, Field(ge=0, le=24)] = 4
    weapon_skill: Score = 3
    ballistic_skill: Skill = 30
    strength: Score = 3
    toughness: Annotated[int, Field(ge=1, le=40)] = 7
    wounds: Annotated[int, Field(ge=1, le=40)] = 1
    initiative: Score = 3
    attacks: Annotated[int, Field(ge=0, le=10)] = 1
    leadership: Annotated[tuple[Score, Score], *Span] = (7, 7)
    armour: Plate = 3
    action_points: Score = 6
    nature: Annotated[str, one_of(*Nature)] = "living"
    traits: Annotated[list[Key], Few] = []
    without: Annotated[list[Key], Few] = []
    fears: Annotated[list[Key], Few] = []
    hates: Annotated[list[Title], Few] = []
    psi_level: Annotated[tuple[int, int], *Span] | None = None
    base: Annotated[float, Field(ge=0.25, le=4)] = 0.5
    size: Annotated[int, Field(ge=-60, le=60)] = 0
    force_field: Plate = 0
    weapon: Key = NOTHING
    special_weapon: Key = NOTHING
    melee_weapon: Key = NOTHING

    integrity: Annotated[int, Field(ge=0, le=1000)] = 0
    hull_armour: tuple[Plate, Plate, Plate] = (0, 0, 0)
    manoeuvrability: Annotated[int, Field(ge=-60, le=60)] = 0
    cruising_speed: Annotated[float, Field(ge=0, le=1000)] = 0
    crew: Annotated[list[RoleName], Field(max_length=len(Role))] = [role.label for role in Role]
    skills: Annotated[dict[RoleName, Skills], Distinct] = {}
    cannon: Annotated[dict[ShellName, Key], Distinct] = {}
    shell: Annotated[str, one_of(*Shell)] | None = None
    shells: Annotated[int, Field(ge=0, le=900)] = 50
    hull_weapon: Key = NOTHING
    pintle_weapon: Key = NOTHING


class _Recruit(Profile):
    profile: Key
    hidden: Chance = 0


class UnitTable(_Recruit):
    name: Title | None = None
    at: tuple[Inches, Inches] | None = None
    spread: tuple[Inches, Inches] = (0, 0)
    facing: Annotated[float, Field(ge=-360, le=360)] | None = None
    joined: Title | None = None
    general: bool = False


class PoolTable(_Recruit):
    weight: Annotated[float, Field(gt=0, le=1000)] = 1
    joins: Chance = 0
    side: SideName | None = None


class Armies(Table):
    """Armies drawn anew for each battle, on top of any units that the file lists."""

    points: Annotated[int, Field(ge=1, le=30_000)]
    units: Annotated[tuple[Units, Units], *Span] = (5, 8)
    mirrored: bool = False
    vehicle_chance: Chance = 0.3
    psychic_chance: Chance = 0.6
    pool: Annotated[list[PoolTable], Field(min_length=1, max_length=MAX_POOL)]


class Scenery(Table):
    """Terrain drawn anew for each battle: so many pieces in each half of the table, and objectives in all."""

    mirrored: bool = False
    rock: Annotated[tuple[Pieces, Pieces], *Span] = (0, 0)
    building: Annotated[tuple[Pieces, Pieces], *Span] = (0, 0)
    wood: Annotated[tuple[Pieces, Pieces], *Span] = (0, 0)
    ruin: Annotated[tuple[Pieces, Pieces], *Span] = (0, 0)
    crate: Annotated[tuple[Pieces, Pieces], *Span] = (0, 0)
    objective: Annotated[tuple[Pieces, Pieces], *Span] = (0, 0)
    minefield: Annotated[tuple[Pieces, Pieces], *Span] = (0, 0)


class TerrainTable(Table):
    kind: Annotated[str, one_of(*(ground for ground in Ground if ground != Ground.OBJECTIVE))]
    at: tuple[Inches, Inches]
    size: tuple[Extent, Extent] | None = None
    spread: tuple[Inches, Inches] = (0, 0)
    door: Annotated[str, one_of(*DOORS)] = "red"
    sealed: bool = False
    prize: Chance = 0.5
    owner: SideName | None = None


class ObjectiveTable(Table):
    at: tuple[Inches, Inches]


class TraitTable(Table):
    """A house rule."""

    reach: Annotated[str, one_of(*Reach)] = "self"
    within: Inches = 0
    when: Annotated[str, one_of(*When)] = "always"
    modifiers: Annotated[dict[Annotated[str, one_of(*Stat)], Amount], Distinct] = {}
    rerolls: Annotated[list[Annotated[str, one_of(*_REROLLS)]], Few] = []


class ScenarioFile(Table):
    format: Annotated[int, Field(ge=1, le=FORMAT)] = FORMAT
    name: Title = "Untitled"
    description: Annotated[str, Field(max_length=2000)] = ""
    turns: Annotated[tuple[Turns, Turns], *Span] = (6, 6)
    table: tuple[Edge, Edge] = (48, 36)
    zone: Annotated[float, Field(ge=1, le=120)] = 8
    head_start: Annotated[tuple[Lead, Lead], *Span] = (0, 0)
    rules: RulesTable = Field(default_factory=RulesTable)
    weapons: Annotated[dict[Key, WeaponTable], Distinct] = {}
    traits: Annotated[dict[Key, TraitTable], _distinct(24)] = {}
    profiles: Annotated[dict[Key, Profile], Distinct] = {}
    red: Annotated[list[UnitTable], Field(max_length=MAX_UNITS)] = []
    blue: Annotated[list[UnitTable], Field(max_length=MAX_UNITS)] = []
    armies: Armies | None = None
    terrain: Annotated[list[TerrainTable], Field(max_length=MAX_TERRAIN)] = []
    objectives: Annotated[list[ObjectiveTable], Field(max_length=MAX_OBJECTIVES)] = []
    scenery: Scenery = Field(default_factory=Scenery)

    @classmethod
    def cure_for(cls, key: str) -> str:
        return "put it under [rules]" if key in RulesTable.model_fields else super().cure_for(key)

    def entries(self) -> dict[str, UnitTable | PoolTable]:
        """Every unit that may be fielded, by the key that an error would name: red's, blue's, then the pool."""
        lists: dict[str, Any] = {
            "red": self.red,
            "blue": self.blue,
            "armies.pool": self.armies.pool if self.armies else [],
        }
        return {f"{key}[{n}]": entry for key, entries in lists.items() for n, entry in enumerate(entries, 1)}
