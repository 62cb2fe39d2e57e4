"""The top level of a scenario file and of a faction file."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, create_model

from dreadfield.engine.deal.plan import MAX_FACTIONS, MAX_POOL
from dreadfield.engine.inputs.validation import Key, Title
from dreadfield.engine.jit.records import fields_of
from dreadfield.engine.model.rule_settings import Rules
from dreadfield.engine.model.state import MAX_OBJECTIVES, MAX_TERRAIN, MAX_UNITS
from dreadfield.engine.scenario.schema.battlefield import Mission, ObjectiveTable, Scenery, TerrainTable, Turn
from dreadfield.engine.scenario.schema.house_rules import PowerTable, TraitTable
from dreadfield.engine.scenario.schema.profiles import PoolTable, Profile, UnitTable
from dreadfield.engine.scenario.schema.values import TOP, ByName, Chance, ScenarioTable, Span
from dreadfield.engine.scenario.schema.weapons import WeaponTable

FORMAT = 2
DEFINITIONS = ("weapons", "traits", "powers", "profiles")
"""The tables whose entries have names."""

Units = Annotated[int, Field(ge=1, le=MAX_UNITS)]
Lead = Annotated[int, Field(ge=-10_000, le=10_000)]
Edge = Annotated[float, Field(ge=12, le=240)]
FileName = Annotated[str, Field(min_length=1, max_length=1000)]
FileNames = Annotated[
    list[FileName],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given, json_schema_input_type=str | list[str]),
]


_RULES: dict[str, Any] = {name: (kind, getattr(Rules, name)) for name, kind in fields_of(Rules).items()}
_Settings: Any = create_model("_Settings", __base__=ScenarioTable, **_RULES)


class RulesTable(_Settings):
    """The numbers and switches of the rulebook."""

    home = "put it under [rules]"


class Armies(ScenarioTable):
    """Armies drawn anew for each battle, from factions or from a pool, on top of any units that the file lists."""

    home = "put it under [armies]"

    points: Annotated[int, Field(ge=1, le=30_000)]
    """What each side's drawn units cost."""
    red: Annotated[FileNames, Field(max_length=MAX_FACTIONS)] = []
    """A faction, by its file or its name. From a list of them, each battle draws one."""
    blue: Annotated[FileNames, Field(max_length=MAX_FACTIONS)] = []
    """A faction, by its file or its name. From a list of them, each battle draws one."""
    units: Annotated[tuple[Units, Units], *Span] = (5, 8)
    """How many each side draws. With factions it is any number, unless this is given."""
    mirrored: bool = False
    """Blue gets a copy of red's draw."""
    vehicle_chance: Chance = 0.3
    psychic_chance: Chance = 0.6
    pool: Annotated[list[PoolTable], Field(max_length=MAX_POOL)] = []

    @property
    def factions(self) -> list[str]:
        """Those that either side may draw from."""
        return list(dict.fromkeys(self.red + self.blue))


class Definitions(ScenarioTable):
    """What a file may lend to another."""

    format: Annotated[int, Field(ge=1, le=FORMAT)] = FORMAT
    description: Annotated[str, Field(max_length=2000)] = ""
    include: Annotated[FileNames, Field(exclude=True, max_length=32)] = []
    """Files whose weapons, traits, powers and profiles this one may use."""
    units_from: Annotated[FileName | None, Field(exclude=True)] = None
    """A spreadsheet, saved as CSV, with a profile in each row."""
    weapons: Annotated[dict[Key, WeaponTable], ByName] = {}
    traits: Annotated[dict[Key, TraitTable], ByName] = {}
    powers: Annotated[dict[Key, PowerTable], ByName] = {}
    profiles: Annotated[dict[Key, Profile], ByName] = {}


class FactionFile(Definitions):
    """An army list. Its names are its own: from outside they are written as in `iron-guard.rifle`."""

    faction: Title

    @classmethod
    def cure_for(cls, key: str) -> str:
        return "it belongs in the scenario" if key in ScenarioFile.model_fields else super().cure_for(key)


class ScenarioFile(Definitions):
    """What stands on the table, and which rules apply."""

    home = TOP

    name: Title = "Untitled"
    turns: Annotated[tuple[Turn, Turn], *Span] = (6, 6)
    table: tuple[Edge, Edge] = (48, 36)
    """Width and depth."""
    zone: Annotated[float, Field(ge=1, le=120)] = 8
    """The depth of each deployment zone."""
    head_start: Annotated[tuple[Lead, Lead], *Span] = (0, 0)
    """Points that red starts with, or blue if negative."""
    rules: RulesTable = Field(default_factory=RulesTable)
    mission: Mission = Field(default_factory=Mission)
    factions: Annotated[dict[Key, Title], ByName] = {}
    """The factions whose definitions stand in this file, as they do in a resolved scenario."""
    red: Annotated[list[UnitTable], Field(max_length=MAX_UNITS)] = []
    blue: Annotated[list[UnitTable], Field(max_length=MAX_UNITS)] = []
    armies: Armies | None = None
    terrain: Annotated[list[TerrainTable], Field(max_length=MAX_TERRAIN)] = []
    objectives: Annotated[list[ObjectiveTable], Field(max_length=MAX_OBJECTIVES)] = []
    scenery: Scenery = Field(default_factory=Scenery)

    @classmethod
    def cure_for(cls, key: str) -> str:
        if key == "faction":
            return 'this is a faction; play it from a scenario that has red = "THIS-FILE" under [armies]'
        return super().cure_for(key)

    def faction_of(self, key: str) -> str:
        """The faction that a definition belongs to, or "" if it is the scenario's own."""
        faction, _, name = key.partition(".")
        return faction if name and faction in self.factions else ""

    def bare(self, key: str) -> str:
        """A definition's name as its own file has it: `rifle` for `iron-guard.rifle`."""
        return key.partition(".")[2] if self.faction_of(key) else key
