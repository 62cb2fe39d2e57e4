"""Both army lists of a battle, as its players would have written them."""

from typing import Any

from dreadfield.engine.api.unit_view import whole
from dreadfield.engine.deal.plan import PSYCHIC_POINTS
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.units import units_of
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.engine.scenario.resolve.loadouts import Kind
from dreadfield.engine.scenario.resolve.names import weapons_of
from dreadfield.engine.scenario.schema import ScenarioFile
from dreadfield.engine.text.names import names_in


def roster_of(scenario: Scenario, seed: int) -> dict[str, Any]:
    """For each side its `faction`, `points` and `units`, as plain JSON data. Hidden units are listed too."""
    scenario, state = scenario.for_seed(seed), new(State)
    scenario.deal(state, seed)
    names, roster = names_in(scenario, state).units, {}
    for side in Side:
        army = units_of(state, side)
        units = [_unit(scenario, unit, names) for unit in army]
        factions = {scenario.file.faction_of(scenario.entries[unit.recruit].table.profile) for unit in army}
        roster[side.label] = {
            "faction": ", ".join(sorted(scenario.file.factions[faction] for faction in factions if faction)) or None,
            "points": whole(sum(unit["points"] for unit in units)),
            "units": units,
        }
    return roster


def _unit(scenario: Scenario, unit: Unit, names: tuple[str, ...]) -> dict[str, Any]:
    entry, models, level = scenario.entries[unit.recruit], int(unit.models), int(unit.psi_level)
    ordinary = models - sum(kind.models for kind in entry.kinds)
    return {
        "name": names[unit.id],
        "profile": scenario.file.bare(entry.table.profile),
        "models": models,
        "points": whole(entry.points(models) + PSYCHIC_POINTS[level]),
        "options": list(entry.taken),
        "psi_level": level,
        "general": bool(unit.general),
        "joined": names[unit.host] if unit.host != unit.id else None,
        "kinds": [
            _kind(scenario.file, kind, count, level) for kind in entry.kinds if (count := kind.models or ordinary)
        ],
    }


def _kind(file: ScenarioFile, kind: Kind, models: int, level: int) -> dict[str, Any]:
    profile = kind.profile
    return {
        "name": kind.name or None,
        "models": models,
        "points_each": whole(profile.points + PSYCHIC_POINTS[level]),
        "weapons": {key: file.bare(weapon) for key, weapon in weapons_of(profile).items()},
        "traits": [file.bare(trait) for trait in profile.traits],
        "powers": None if profile.powers is None else [file.bare(power) for power in profile.powers],
        "ward": profile.ward or None,
    }
