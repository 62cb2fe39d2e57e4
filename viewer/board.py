"""The table as the page draws it: a side's view, with every state, the changed numbers, the crews and the score."""

from typing import Any

import numpy as np

from dreadfield.engine import Battle
from dreadfield.engine.analysis.characteristics import STATS, fill_changes
from dreadfield.engine.api.unit_view import whole
from dreadfield.engine.api.view import table_of
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, Role, Shell, Side, Stat, Trait
from dreadfield.engine.model.state import MAX_KINDS, Unit
from dreadfield.engine.rules.combat.shots import weapon_range
from dreadfield.engine.rules.vehicles.guns import mans_a_gun, weapon_of
from dreadfield.viewer import schema

Json = dict[str, Any]

_SPELLS = [trait.label for trait in Trait if trait.row.spell]
_STAT_NAMES = [stat.name.lower() for stat in Stat]


def board_of(battle: Battle, side: Side | None) -> Json:
    """A `schema.Board` as plain data. With no side, it hides nothing."""
    table, state, rules = table_of(battle, side), battle.state, battle.state.rules
    changes = np.zeros((len(table["units"]), MAX_KINDS, STATS), np.float32)
    fill_changes(state, changes.reshape(-1, STATS))
    table["units"] = [_unit(battle, *each) for each in zip(table["units"], state.units, changes, strict=False)]
    table["ranges"] = {
        "terror": float(rules.terror_range) if rules.terror else None,
        "fleeing_friends": float(rules.fleeing_friends_range) if rules.panic_at_fleeing_friends else None,
        "objective": float(rules.objective_range),
    }
    table["tally"] = _tally(battle, table)
    return {key: table[key] for key in schema.Board.model_fields}


def _unit(battle: Battle, seen: Json, unit: Unit, changes: Any) -> Json:
    seen |= {"changes": {}, "gained": [], "rerolls": int(unit.rerolls) if seen["powers"] else 0}
    if seen["at"] is not None:  # CORE-11: a hidden enemy's numbers may depend on where it is.
        held = {
            "drained": unit.drained_until >= battle.turn and "empowered" not in seen["traits"],
            "shaken-next-turn": unit.shaken_next,
            "evading": seen["vehicle"] and unit.vehicle.evasion,
        }
        seen["conditions"] += [name for name in _SPELLS if name in seen["traits"]] + list(filter(held.get, held))
        if bits := int(unit.granted | unit.applied.built_in) | int(unit.applied.house) << FIRST_HOUSE_TRAIT:
            seen["gained"] = [name for bit, name in enumerate(battle.names.traits) if bits >> bit & 1]
        if changes.any():
            for kind, row in zip([seen, *seen["members"]], changes.tolist(), strict=False):
                kind["changes"] = {name: whole(round(by, 2)) for name, by in zip(_STAT_NAMES, row, strict=True) if by}
        if seen["vehicle"]:
            seen["vehicle"] |= _crew(battle, unit)
    return {key: seen[key] for key in schema.Unit.model_fields}


def _crew(battle: Battle, tank: Unit) -> Json:
    state, vehicle, stations = battle.state, tank.vehicle, {}
    for role, crewman in zip(Role, vehicle.crew, strict=True):
        gun = weapon_of(state, tank, role) if mans_a_gun(tank, role) else None
        stations[role.label] = {
            "halves": int(crewman.halves),
            "reaction": bool(crewman.reaction),
            "aim": int(crewman.aim) * int(state.rules.aim_per_half_action),
            "knows_range": bool(crewman.knows_range),
            "inspired": bool(crewman.inspired),
            "weapon": None if gun is None else battle.names.weapons[gun.number],
            "range": 0 if gun is None else whole(max(0.0, weapon_range(state, tank, gun))),
        }
    loading = vehicle.loading and vehicle.next_shell != Shell.NONE
    return {"stations": stations, "next_shell": Shell(vehicle.next_shell).label if loading else None}


def _tally(battle: Battle, table: Json) -> Json:
    """CORE-10: each side's score, by its source. The state keeps only totals, so the log tells them apart."""
    tally = {side.label: dict.fromkeys(schema.Tally.model_fields, 0.0) for side in Side}
    worths = {site["name"]: site["worth"] for site in table["sites"] if "worth" in site}
    sides = {unit["name"]: Side.labelled(unit["side"]) for unit in table["units"]}
    for event in battle.events:
        if event.kind == "objective":
            tally[event.about[1]]["objectives"] += worths[event.about[0]]
        elif event.kind == "prize":
            tally[sides[event.unit].label]["prizes"] += int(battle.state.rules.prize_worth)
        elif event.kind == "leaves-table":
            tally[Side(1 - sides[event.unit]).label]["flights"] += sum(map(float, event.about))
    for side in Side:
        parts, banked = tally[side.label], int(battle.state.banked[side])
        parts["head_start"] = banked - parts["objectives"] - parts["prizes"]
        parts["kills"] = table["scores"][side.label] - banked - parts["flights"]
    return {side: {name: whole(round(max(0, p), 2)) for name, p in parts.items()} for side, parts in tally.items()}
