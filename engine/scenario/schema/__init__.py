"""The keys of scenario and faction files, with their limits. Distances are in inches."""

from dreadfield.engine.scenario.schema.battlefield import (
    DOORS,
    TERRAIN_KEYS,
    Mission,
    ObjectiveTable,
    Scenery,
    TerrainTable,
)
from dreadfield.engine.scenario.schema.files import (
    DEFINITIONS,
    FORMAT,
    Armies,
    Definitions,
    FactionFile,
    RulesTable,
    ScenarioFile,
)
from dreadfield.engine.scenario.schema.house_rules import Effect, PowerTable, TraitTable
from dreadfield.engine.scenario.schema.profiles import (
    BUILT_IN_POWERS,
    BUILT_IN_TRAITS,
    Member,
    ModelKeys,
    Option,
    PoolTable,
    Profile,
    Skills,
    UnitTable,
)
from dreadfield.engine.scenario.schema.stat_lines import StatLine
from dreadfield.engine.scenario.schema.values import MAX_TABLES, NOTHING, Dice
from dreadfield.engine.scenario.schema.weapons import WeaponTable

__all__ = [
    "BUILT_IN_POWERS",
    "BUILT_IN_TRAITS",
    "DEFINITIONS",
    "DOORS",
    "FORMAT",
    "MAX_TABLES",
    "NOTHING",
    "TERRAIN_KEYS",
    "Armies",
    "Definitions",
    "Dice",
    "Effect",
    "FactionFile",
    "Member",
    "Mission",
    "ModelKeys",
    "ObjectiveTable",
    "Option",
    "PoolTable",
    "PowerTable",
    "Profile",
    "RulesTable",
    "ScenarioFile",
    "Scenery",
    "Skills",
    "StatLine",
    "TerrainTable",
    "TraitTable",
    "UnitTable",
    "WeaponTable",
]
