"""Which definition a name means, in the file that it is written in."""

from collections.abc import Callable, Collection
from typing import Any

from dreadfield.engine.inputs.errors import InputError, suggest
from dreadfield.engine.scenario import catalogue
from dreadfield.engine.scenario.schema import BUILT_IN_POWERS, BUILT_IN_TRAITS, NOTHING, ModelKeys, ScenarioFile

WEAPON_KEYS = ("weapon", "second_weapon", "special_weapon", "melee_weapon", "hull_weapon", "pintle_weapon")
BLOCK = "block"
"""Every psychic can, but may list it among its powers all the same."""
Rename = Callable[[str, str, str], str]
"""From a table, a name in it and the key that holds the name, to another name."""


def weapons_of(model: ModelKeys) -> dict[str, str]:
    """The weapons that a model names, by key."""
    named = {key: getattr(model, key) for key in WEAPON_KEYS}
    named |= {f"cannon.{shell}": name for shell, name in model.cannon.items()}
    return {key: name for key, name in named.items() if name != NOTHING}


def renamed(keys: dict[str, Any], where: str, rename: Rename) -> dict[str, Any]:
    """A profile's keys, with each weapon, trait and power that it or its members and options name renamed."""

    def weapon(name: str, key: str) -> str:
        return name if name == NOTHING else rename("weapons", name, f"{where}.{key}")

    new: dict[str, Any] = {key: weapon(keys[key], key) for key in WEAPON_KEYS if key in keys}
    if "cannon" in keys:
        new["cannon"] = {shell: weapon(name, f"cannon.{shell}") for shell, name in keys["cannon"].items()}
    for table in ("traits", "powers"):
        if keys.get(table):
            new[table] = [rename(table, name, f"{where}.{table}") for name in keys[table]]
    return keys | new | with_parts(keys, where, lambda part, at: renamed(part, at, rename))


def with_parts(
    keys: dict[str, Any], where: str, change: Callable[[dict[str, Any], str], dict[str, Any]]
) -> dict[str, Any]:
    """A profile's members and options, if it has those keys, each after a change."""
    new: dict[str, Any] = {}
    if "members" in keys:
        new["members"] = [change(member, f"{where}.members[{n}]") for n, member in enumerate(keys["members"], 1)]
    if "options" in keys:
        new["options"] = {name: change(option, f"{where}.options.{name}") for name, option in keys["options"].items()}
    return new


def built_in(table: str) -> Collection[str]:
    named = {"traits": BUILT_IN_TRAITS, "powers": [*BUILT_IN_POWERS, BLOCK]}
    return named[table] if table in named else getattr(catalogue.catalogue(), table)


class Names:
    """A file's own name comes first, then that of a faction that it includes, then the scenario's, then a built-in.

    From outside a faction, a built-in trait or power comes before the faction's own of the same name.
    """

    def __init__(self, file: ScenarioFile, sees: dict[str, list[str]]) -> None:
        self.file, self._sees = file, sees

    def find(self, table: str, name: str, where: str, faction: str, nearest: str = "") -> str:
        """The key of what `name` means to a faction, or with "" to the scenario. The `nearest` faction wins a tie."""
        defined = getattr(self.file, table)
        if (own := f"{faction}.{name}" if faction else name) in defined:
            return own
        if table in ("traits", "powers") and name in built_in(table):
            return name
        if nearest and f"{nearest}.{name}" in defined:
            return f"{nearest}.{name}"
        if borrowed := self.borrowed(table, name, where, faction):
            return borrowed
        if name in defined or name in built_in(table):
            return name
        seen = ("", faction, *self._sees.get(faction, []))
        known = [self.file.bare(key) if self.file.faction_of(key) in seen else key for key in defined]
        typed = name.removeprefix("cast-") if table == "powers" else name
        hint = suggest(typed, [*defined] if self.file.faction_of(name) else [*known, *built_in(table)])
        raise InputError(f"there is no {table[:-1]} {name!r}; {hint}", where)

    def borrowed(self, table: str, name: str, where: str, faction: str) -> str | None:
        """The definition of this name in one of the factions that a faction, or the scenario, includes."""
        others = dict.fromkeys(self._sees.get(faction, []))
        keys = [key for other in others if (key := f"{other}.{name}") in getattr(self.file, table)]
        if len(keys) > 1:
            raise InputError(f"several factions have a {name!r}; write {' or '.join(map(repr, keys))}", where)
        return keys[0] if keys else None

    def adopted(self, table: str, key: str, faction: str) -> str:
        """A faction's `rifle` also arms what that faction inherits."""
        own = f"{faction}.{self.file.bare(key)}"
        return own if faction and own in getattr(self.file, table) else key
