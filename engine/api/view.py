"""CORE-11: what one side may know of a battle, as plain JSON data."""

import pickle
from functools import lru_cache
from typing import Any

from dreadfield.engine.api.position import Position
from dreadfield.engine.api.unit_view import UnitView, degrees, pair
from dreadfield.engine.jit.records import Point, fields_of
from dreadfield.engine.model.access import field, field_names
from dreadfield.engine.model.enums import NOBODY, Door, Ground, Side
from dreadfield.engine.model.rule_settings import Rules
from dreadfield.engine.model.state import Site, State
from dreadfield.engine.model.verbs import COMPASS
from dreadfield.engine.rules.flow.victory import objective_worth
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.engine.text.actions import Action
from dreadfield.engine.text.events import Event
from dreadfield.engine.text.names import Names

_ROSTER = (
    *("name", "side", "profile", "general", "characteristics", "nature", "traits", "weapons"),
    *("powers", "house_rules", "uses_left"),
    *("models", "full_models", "wounds_left", "fate", "joined", "hidden"),
    *("points", "ward", "options", "members"),
)
_IN_SIGHT = ("cover", "building", "action_points", "fighting", "vehicle")


def view_of(battle: Position, side: Side) -> dict[str, Any]:
    asked = battle.to_move == side.label
    # Where play has stopped would tell that a hidden enemy has a choice, and so what it can see.
    in_the_dark = not (asked or battle.over) and any(
        unit.hidden and unit.alive and unit.side != side.label for unit in battle.units
    )
    return {
        "side": side.label,
        **table_of(battle, side),
        "rules": rules_of(battle),
        "mission": battle.scenario.file.mission.model_dump(),
        "phase": None if in_the_dark else battle.phase,
        "to_move": None if in_the_dark else battle.to_move,
        "question": battle.question if asked else None,
        "legal_actions": [plain(action) for action in battle.legal_actions()] if asked else [],
        "events": [plain(event) for event in battle.events if may_know(side, event)],
    }


def table_of(battle: Position, side: Side | None) -> dict[str, Any]:
    """The part of a view that could be drawn. With no side, it hides nothing."""
    state, names = battle.state, battle.names
    sites = zip(names.sites, state.sites, strict=False)
    return {
        "scenario": battle.scenario.name,
        "table": _place(state.table),
        "turn": battle.turn,
        "turns": int(state.turns),
        "phase": battle.phase,
        "over": battle.over,
        "winner": battle.winner,
        "scores": battle.scores,
        "units": _units(battle, side),
        "sites": [
            _site(state, name, site, side)
            for name, site in sites
            if site.ground != Ground.MINEFIELD or side is None or site.known[side]
        ],
        "sleepers": [
            {"unit": names.units[sleeper.unit], "at": _place(sleeper.at), "turns": int(sleeper.turns)}
            for sleeper in state.sleepers
            if sleeper.turns
        ],
    }


def rules_of(battle: Position) -> dict[str, float]:
    values = dict(zip(field_names(Rules), field(battle.state, "rules").item(), strict=True))
    return {name: values[name] for name in fields_of(Rules)}


def may_know(side: Side | None, event: Event) -> bool:
    return side is None or event.only_for in (None, side.label)


def plain(item: Action | Event) -> dict[str, Any]:
    kind: type = type(item)
    return {name: list(value) if type(value := getattr(item, name)) is tuple else value for name in fields_of(kind)}


def _place(point: Point) -> list[float]:
    return [round(inches, 2) for inches in pair(point)]


@lru_cache(maxsize=256)
def _last_described(_scenario: Scenario, _names: Names, _reds: int) -> dict[int, tuple[object, bytes]]:
    """For each unit of these rosters, what it was last described from, and that description, pickled."""
    return {}


def _units(battle: Position, side: Side | None) -> list[dict[str, Any]]:
    """A move changes few units, so only those are described anew. Unpickling gives each caller a copy of its own."""
    units, described = field(battle.state, "units")[: len(battle.names.units)], []
    raw = [unit.tobytes() for unit in units]  # All that a `UnitView` reads is in its own record and its squad's.
    last = _last_described(battle.scenario, battle.names, int(battle.state.unit_starts[1]))
    viewer = side if units["hidden"].any() else None  # With nothing hidden, both sides see the same.
    for number, host in enumerate(units["host"].tolist()):
        source = raw[number], None if host == NOBODY else raw[host], viewer
        known = last.get(number)
        if known is None or known[0] != source:
            known = last[number] = source, pickle.dumps(_unit(UnitView(battle, number), units[number].last_seen, side))
        described.append(pickle.loads(known[1]))
    return described


def _unit(unit: UnitView, last_seen: Point, side: Side | None) -> dict[str, Any]:
    known = {name: getattr(unit, name) for name in _ROSTER}
    known["radius"] = round(unit.radius, 2)
    # A unit that began the battle hidden has never been seen.
    known["last_seen"] = _place(last_seen) if unit.hidden and last_seen != 0 else None
    if unit.hidden and side is not None and unit.side != side.label:
        return known | dict.fromkeys(("at", "facing", *_IN_SIGHT)) | {"conditions": ["hidden"]}
    at = unit.at
    known |= {"at": at and _place(complex(*at)), "facing": round(unit.facing, 1)}
    return known | {name: getattr(unit, name) for name in (*_IN_SIGHT, "conditions")}


def _site(state: State, name: str, site: Site, side: Side | None) -> dict[str, Any]:
    ground = Ground(site.ground)
    known = {"name": name, "kind": ground.label, "at": _place(site.at), "size": _place(2 * site.half)}
    if ground == Ground.BUILDING:
        return known | {"door": Door(site.door).label, "door_facing": degrees(COMPASS[site.door_side])}
    if ground == Ground.CRATE:
        return known | {
            "looted": bool(site.looted),
            "prize": bool(site.prize) if side is None or site.known[side] else None,
        }
    if ground == Ground.OBJECTIVE:
        return known | {"worth": int(objective_worth(state, site))}
    if ground == Ground.MINEFIELD:
        return known | {"owner": Side(site.owner).label}
    return known
