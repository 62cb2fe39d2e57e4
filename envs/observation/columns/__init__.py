"""The observation's columns. A row is made of parts, and each version of the environment lists those that it has.

Everything is as the observer knows it and sees it from its own table edge. "The actor" is the unit being asked.
Points are in hundreds and distances in feet (12") unless a column says otherwise; chances and shares run from 0 to 1.
A released part never changes: new columns go in a new part, for a new version.
"""

from collections.abc import Iterable
from typing import Annotated, Any, get_args, get_origin

from dreadfield.engine.jit.records import Length, Record, fields_of
from dreadfield.envs.observation.columns.foresight import Outlook, Prospect, Standing
from dreadfield.envs.observation.columns.header import Header, PsiOdds, Roll, Settings, Shots, Stakes
from dreadfield.envs.observation.columns.house_rules import Special
from dreadfield.envs.observation.columns.places import PlaceRow, SiteDetails, StepRow
from dreadfield.envs.observation.columns.units import (
    Bearing,
    Build,
    Conditions,
    Deeds,
    Enmity,
    Matchup,
    Member,
    Nerve,
    Profile,
    UnitRow,
)
from dreadfield.envs.observation.columns.vehicles import Crews, VehicleRow, Vehicles
from dreadfield.envs.versions import V0

BOUND = 5.0

PARTS: dict[str, type[Record]] = {
    "situation": Header,
    "psi_odds": PsiOdds,
    "roll": Roll,
    "shots": Shots,
    "vehicles": Vehicles,
    "stakes": Stakes,
    "crews": Crews,
    "settings": Settings,
    "unit": UnitRow,
    "nerve": Nerve,
    "conditions": Conditions,
    "bearing": Bearing,
    "matchup": Matchup,
    "enmity": Enmity,
    "build": Build,
    "deeds": Deeds,
    "profile": Profile,
    "standing": Outlook,
    "member": Member,
    "member_profile": Profile,
    "place": PlaceRow,
    "step": StepRow,
    "site_details": SiteDetails,
    "vehicle": VehicleRow,
    "special": Special,
    "prospect": Prospect,
}


def column_names(layout: Any, prefix: str = "") -> list[str]:
    names = []
    for name, kind in fields_of(layout).items():
        if get_origin(kind) is not Annotated:
            names += column_names(kind, f"{prefix}{name}.")
        elif isinstance(get_args(kind)[1], Length):
            names += [f"{prefix}{name}.{label}" for label in get_args(kind)[2]]
        else:
            names.append(prefix + name)
    return names


def columns_of(parts: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for part in parts for name in column_names(PARTS[part]))


# What the network of a trained agent reads: v0's rows, and foresight.
HEADER_COLUMNS, UNIT_COLUMNS, PLACE_COLUMNS = map(columns_of, V0.observations["full"].values())
HEADER_WIDTH, UNIT_WIDTH, PLACE_WIDTH = len(HEADER_COLUMNS), len(UNIT_COLUMNS), len(PLACE_COLUMNS)
STANDING_COLUMNS, PROSPECT_COLUMNS = tuple(column_names(Standing)), columns_of(["prospect"])
STANDING_WIDTH, PROSPECT_WIDTH = len(STANDING_COLUMNS), len(PROSPECT_COLUMNS)
