"""Changing one value of a resolved scenario, by a name such as `terror_range` or `red[2].models`."""

import re
from typing import Any

from dreadfield.engine.inputs.errors import InputError, quoted, require, suggest
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.scenario.schema import DEFINITIONS, Mission, RulesTable, ScenarioFile, StatLine, WeaponTable
from dreadfield.engine.scenario.schema.values import ScenarioTable, merged

_SETTINGS: dict[str, type[ScenarioTable]] = {"rules": RulesTable, "mission": Mission}
_SHAPED = (*DEFINITIONS, "red", "blue", "factions")
"""Later changes are looked up in these tables, so they must keep their shape."""


def change(document: dict[str, Any], name: str, value: Any) -> None:
    """A table is merged into the one that it names; any other value replaces the old."""
    path, holder = _path(document, name), document
    for depth, part in enumerate(path):
        if not isinstance(holder, dict | list):
            raise InputError(f"{path[depth - 1]} is a single value; name it without {part!r}", name)
        key = _place_in(holder, part, name) if isinstance(holder, list) else _key_in(holder, part)
        old, last = holder[key] if isinstance(holder, list) else holder.get(key), depth == len(path) - 1
        if path[depth - 1] == "options" and old is None and not last:
            raise InputError(f"there is no option {part!r}; {suggest(part, holder)}", name)
        if last:
            holder[key] = merged(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
        else:
            holder[key] = holder = {} if old is None else old
    _spell_out(document, path[0], name)
    if len(path) <= 2 and path[0] in _SHAPED:
        ScenarioFile.read({path[0]: document[path[0]]})


def _key_in(table: dict[str, Any], part: str) -> Any:
    return next((key for key in table if fold(key) == fold(part)), part)


def _place_in(entries: list[Any], part: str, name: str) -> Any:
    """An entry goes by its number, or by its name if it has one."""
    places = {
        fold(entry["name"]): n for n, entry in enumerate(entries) if isinstance(entry, dict) and entry.get("name")
    }
    places |= {str(number + 1): number for number in range(len(entries))}
    cause = f"{part!r} is not the number of an entry, as in red[1].models; {suggest(part, places)}"
    require(fold(part) in places, name, cause)
    return places[fold(part)]


def _spell_out(document: dict[str, Any], table: str, name: str) -> None:
    """A new `stat_line` or `damage` replaces the keys that it stands for, where in a file it would clash with them."""
    if table == "weapons" and isinstance(document[table], dict):
        for key, weapon in document[table].items():
            if isinstance(weapon, dict) and "damage" in weapon:
                weapon |= WeaponTable.read({"damage": weapon.pop("damage")}, f"weapons.{key}").written()
    waiting = [document[table]] if table in ("profiles", "red", "blue", "armies") else []
    while waiting:
        if isinstance(holder := waiting.pop(), dict) and "stat_line" in holder:
            holder |= StatLine.read(holder.pop("stat_line"), name).characteristics()
        waiting += holder.values() if isinstance(holder, dict) else holder if isinstance(holder, list) else []


def _path(document: dict[str, Any], name: str) -> list[str]:
    """The full path. The table of a rule or a definition may be left out of a name, and so may a faction."""
    if not isinstance(name, str) or not all(parts := re.sub(r"\[(\d+)]", r".\1", name).split(".")):
        raise InputError(f"{quoted(name)} is not a name such as terror_range or profiles.trooper.points")
    path = [fold(part).replace("-", "_") for part in parts]
    if path[0] in DEFINITIONS and len(path) > 1:
        path = _to_definition(document, [path[0]], path[1:], name)
    elif path[0] not in ScenarioFile.model_fields and len(path) > 1:
        path = _to_definition(document, list(DEFINITIONS), path, name)
    elif path[0] not in ScenarioFile.model_fields:
        homes = {key: home for home, table in _SETTINGS.items() for key in table.model_fields}
        require(
            path[0] in homes, name, f"there is no such rule; {suggest(parts[0], [*ScenarioFile.model_fields, *homes])}"
        )
        path.insert(0, homes[path[0]])
    if path[0] == "profiles" and len(path) == 3:
        _check_heeded(document, path[1], path[2], name)
    return path


def _to_definition(document: dict[str, Any], tables: list[str], path: list[str], name: str) -> list[str]:
    """A path that begins with a definition's name, with its table and its key in place of that."""
    length = 2 if fold(path[0]) in document["factions"] and len(path) > 1 else 1
    wanted, rest = fold(".".join(path[:length])), path[length:]
    keys = [
        (table, key)
        for table in ("profiles", "weapons", "traits", "powers")
        if table in tables
        for key in document[table]
    ]
    bare = {key: key.partition(".")[2] if key.partition(".")[0] in document["factions"] else key for _, key in keys}
    found = [(table, key) for table, key in keys if wanted in (key, bare[key])]
    if not found:
        what = f"no {tables[0][:-1]}" if len(tables) == 1 else "nothing called"
        known = [*bare] if length == 2 else [*bare.values(), *document["factions"]]
        known += ScenarioFile.model_fields if len(tables) > 1 else []
        raise InputError(f"the scenario uses {what} {wanted!r}; {suggest(wanted, known)}", name)
    rivals = [key for table, key in found if table == found[0][0]]
    cause = f"several factions have a {wanted!r}; write {' or '.join(map(repr, rivals))}"
    require(wanted in rivals or len(rivals) == 1, name, cause)
    return [found[0][0], wanted if wanted in rivals else rivals[0], *rest]


def _check_heeded(document: dict[str, Any], profile: str, key: str, name: str) -> None:
    """A change to a profile does nothing if each of its units has a value of its own."""
    armies = document["armies"] if isinstance(document.get("armies"), dict) else {}
    lists = {"red": document["red"], "blue": document["blue"], "armies.pool": armies.get("pool")}
    users = {
        f"{roster}[{number}]": entry
        for roster, entries in lists.items()
        for number, entry in enumerate(entries if isinstance(entries, list) else [], 1)
        if isinstance(entry, dict) and entry.get("profile") == profile
    }
    replaces = key != "traits" and not isinstance(document["profiles"][profile].get(key), dict)
    drawn = "." in profile and (armies.get("red") or armies.get("blue"))
    if replaces and users and not drawn and all(key in entry for entry in users.values()):
        raise InputError(f"every {profile} in the scenario sets its own; change {next(iter(users))}.{key}", name)
