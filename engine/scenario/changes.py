"""Changing one value of a resolved scenario, by a name such as `terror_range` or `red[2].models`."""

import re
from typing import Any

from dreadfield.engine.inputs.errors import InputError, quoted, suggest
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.scenario.catalogue import merged
from dreadfield.engine.scenario.schema import RulesTable, ScenarioFile

_NAMED = ("profiles", "weapons", "traits")


def change(document: dict[str, Any], name: str, value: Any) -> None:
    """A table is merged into the one that it names; any other value replaces the old."""
    path, holder = _path(document, name), document
    for depth, part in enumerate(path):
        if not isinstance(holder, dict | list):
            raise InputError(f"{name}: {path[depth - 1]} is a single value; name it without {part!r}")
        key = _place_in(holder, part, name) if isinstance(holder, list) else part
        old = holder[key] if isinstance(holder, list) else holder.get(key)
        if depth < len(path) - 1:
            holder[key] = holder = {} if old is None else old
        else:
            holder[key] = merged(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    if len(path) <= 2:  # Later changes are looked up in these tables, so they must keep their shape.
        ScenarioFile.read({key: document[key] for key in (*_NAMED, "red", "blue") if key == path[0]})


def _place_in(entries: list[Any], part: str, name: str) -> Any:
    numbers = [str(number + 1) for number in range(len(entries))]
    if part not in numbers:
        raise InputError(f"{name}: {part!r} is not the number of an entry, as in red[1].models; {suggest('', numbers)}")
    return numbers.index(part)


def _path(document: dict[str, Any], name: str) -> list[str]:
    """The full path: `rules.`, `profiles.`, `weapons.` and `traits.` may be left out of a name."""
    if not isinstance(name, str) or not all(parts := re.sub(r"\[(\d+)]", r".\1", name).split(".")):
        raise InputError(f"{quoted(name)} is not a name such as terror_range or profiles.trooper.points")
    path = [fold(part).replace("-", "_") for part in parts]
    if path[0] not in ScenarioFile.model_fields:
        tables = {"rules": RulesTable.model_fields} if len(path) == 1 else {key: document[key] for key in _NAMED}
        homes = [key for key, table in tables.items() if path[0] in table or fold(path[0]) in table]
        if not homes:
            known = [*ScenarioFile.model_fields, *(known for table in tables.values() for known in table)]
            what = "there is no such rule" if len(path) == 1 else f"the scenario uses nothing called {parts[0]!r}"
            raise InputError(f"{name}: {what}; {suggest(parts[0], known)}")
        path.insert(0, homes[0])
    if path[0] in _NAMED and len(path) > 1:
        path[1], table = fold(path[1]), document[path[0]]
        if path[1] not in table:
            raise InputError(f"{name}: the scenario uses no {path[0][:-1]} {path[1]!r}; {suggest(path[1], table)}")
    if path[0] == "traits" and len(path) == 4:
        path[3] = fold(path[3])
    if path[0] == "profiles" and len(path) == 3:
        _check_heeded(document, path[1], path[2], name)
    return path


def _check_heeded(document: dict[str, Any], profile: str, key: str, name: str) -> None:
    """A change to a profile does nothing if each of its units has a value of its own."""
    pool = armies.get("pool") if isinstance(armies := document.get("armies"), dict) else []
    lists = {"red": document["red"], "blue": document["blue"], "armies.pool": pool}
    users = {
        f"{roster}[{number}]": entry
        for roster, entries in lists.items()
        for number, entry in enumerate(entries if isinstance(entries, list) else [], 1)
        if isinstance(entry, dict) and entry.get("profile") == profile
    }
    replaces = key != "traits" and not isinstance(document["profiles"][profile].get(key), dict)
    if replaces and users and all(key in entry for entry in users.values()):
        raise InputError(f"{name}: every {profile} in the scenario sets its own; change {next(iter(users))}.{key}")
