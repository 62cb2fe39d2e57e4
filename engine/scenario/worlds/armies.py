"""Writing two army lists of about equal points, and the definitions that they need."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from dreadfield.engine.scenario.worlds.factions import Faction
from dreadfield.engine.scenario.worlds.prices import LEVEL_POINTS, priced, weapons_of
from dreadfield.engine.scenario.worlds.stream import Stream
from dreadfield.engine.scenario.worlds.weapons import Keys

_FEWEST, _MOST = 2, 16
_DRAFTS = 200
_EVEN = 0.01
"""The share by which two armies' points may differ, if any draft comes so near."""
_LIMITS = {"leader": 1, "psychic": 1, "vehicle": 2, "champion": 2, "monster": 3, "robot": 3}
_CHARACTERS = {"leader": "bodyguard", "psychic": "escort", "champion": "retinue"}
"""With what each calls the squad that it joins."""
_LURKERS = ("scouts", "gun-team")


@dataclass
class _Unit:
    name: str
    profile: Keys
    role: str
    take: list[str]
    models: int

    @property
    def points(self) -> float:
        """Prices are in quarters, so these sums are exact."""
        profile, members = self.profile, self.profile.get("members", [])
        options = [profile["options"][name] for name in self.take]
        points: float = self.models * profile["points"] + LEVEL_POINTS[profile.get("psi_level", 0)]
        points += sum(each.get("models", 1) * (each["points"] - profile["points"]) for each in members)
        return points + math.fsum(each.get("models", self.models) * each["points"] for each in options)


@dataclass
class Army:
    faction: Faction
    units: list[_Unit]

    @property
    def points(self) -> float:
        return sum(unit.points for unit in self.units)

    @property
    def is_top_heavy(self) -> bool:
        """One model is so much of it that the battle would turn on whether the enemy can hurt that one."""
        dearest = max(unit.profile["points"] for unit in self.units)
        return bool(dearest > self.points * (0.2 + 0.6 / len(self.units)))

    def definitions(self) -> dict[str, dict[str, Keys]]:
        """Those of its faction's that it uses."""
        tables, taken = self.faction.tables, {(unit.name, option) for unit in self.units for option in unit.take}
        profiles = {unit.name: dict(unit.profile) for unit in self.units}
        for name, profile in profiles.items():
            if options := {key: each for key, each in profile.pop("options", {}).items() if (name, key) in taken}:
                profile["options"] = options
        models = [m for p in profiles.values() for m in (p, *p.get("members", []), *p.get("options", {}).values())]
        used = {
            name
            for model in models
            for name in (*weapons_of(model), *model.get("traits", ()), *model.get("powers", ()))
        }
        rules = [keys for table in ("traits", "powers") for name, keys in tables[table].items() if name in used]
        used |= {keys.get("effect", {}).get("applies") for keys in rules}
        kept = {table: {name: keys for name, keys in each.items() if name in used} for table, each in tables.items()}
        return kept | {"profiles": profiles}

    def roster(self, stream: Stream, side: str) -> list[Keys]:
        tables: list[Keys] = []
        for unit in self.units:
            table: Keys = {"profile": f"{self.faction.key}.{unit.name}"}
            table |= {"models": unit.models} if "models" in unit.profile else {}
            table |= ({"take": unit.take} if unit.take else {}) | ({"general": True} if unit.role == "leader" else {})
            tables.append(table | stream.maybe(40 if unit.role in _LURKERS else 0, hidden=stream.one_of(0.5, True)))
        hosts = [
            (unit, table)
            for unit, table in zip(self.units, tables, strict=True)
            if unit.models > 2 and not {"swarm", "unbreakable"} & set(unit.profile.get("traits", ()))
        ]
        for role, noun in _CHARACTERS.items():
            character = next((table for unit, table in zip(self.units, tables, strict=True) if unit.role == role), None)
            if character and hosts and stream.chance(80):
                host, table = hosts.pop(stream.between(0, len(hosts) - 1))
                character["joined"] = table["name"] = f"{side} {host.name} {noun}"
        return tables


def _draft(stream: Stream, faction: Faction, profiles: dict[str, Keys], size: int) -> Army:
    """A core squad, most often a leader, and any others within their limits."""
    core, leader = list(faction.roles)[:2]
    names = [core, *[leader] * stream.chance(90 if size > 3 else 35)]
    while len(names) < size:
        roles = Counter(faction.roles[name] for name in names)
        open_to = [n for n, role in faction.roles.items() if n != leader and roles[role] < _LIMITS.get(role, _MOST)]
        names.append(stream.one_of(core, *open_to, *[name for name in open_to if name not in names] * 4))
    units = []
    for name in sorted(names, key=list(profiles).index):
        profile = profiles[name]
        groups: dict[str, Any] = {each.get("group", key): None for key, each in profile.get("options", {}).items()}
        for group in groups:
            choices = [key for key, each in profile["options"].items() if each.get("group", key) == group]
            groups[group] = stream.one_of(None, *choices)
        models = stream.between(*profile.get("models", (1, 1)))
        units.append(_Unit(name, profile, faction.roles[name], [key for key in groups.values() if key], models))
    return Army(faction, units)


def _even_out(stream: Stream, red: Army, blue: Army) -> float:
    """Add models to the cheaper army, and take them from the dearer. Returns the gap left, as a share."""
    squads = [(sign, unit) for sign, army in ((1, red), (-1, blue)) for unit in army.units if "models" in unit.profile]
    squads, gap, changed = stream.some_of(squads, len(squads)), red.points - blue.points, True
    while changed:
        changed = False
        for sign, unit in squads:
            step, before, (least, most) = -1 if sign * gap > 0 else 1, unit.points, unit.profile["models"]
            unit.models += step
            if least <= unit.models <= most and abs(after := gap + sign * (unit.points - before)) < abs(gap):
                gap, changed = after, True
            else:
                unit.models -= step
    return abs(gap) / red.points


def even_armies(stream: Stream, first: Faction, second: Faction, size: int) -> tuple[Army, Army]:
    """Of about `size` units each. The longer no draft is even, the more their numbers of units may differ."""
    lists = [
        (faction, {name: priced(keys, faction.tables) for name, keys in faction.tables["profiles"].items()})
        for faction in (first, second)
    ]
    drafts = []
    for attempt in range(_DRAFTS):
        leeway = (size + 2 * attempt) // 8
        sizes = size, stream.between(max(_FEWEST, size - leeway), min(_MOST, size + leeway))
        red, blue = (_draft(stream, *each, units) for each, units in zip(lists, stream.some_of(sizes, 2), strict=True))
        drafts.append((_even_out(stream, red, blue) + _EVEN * (red.is_top_heavy or blue.is_top_heavy), red, blue))
        if drafts[-1][0] < _EVEN:
            break
    return min(drafts, key=lambda draft: draft[0])[1:]
