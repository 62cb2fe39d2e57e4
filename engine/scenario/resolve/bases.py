"""Following `based_on`, so that each profile and weapon stands alone. Keys are plain data until they are complete."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from dreadfield.engine.inputs.errors import InputError, require, suggest
from dreadfield.engine.scenario import catalogue
from dreadfield.engine.scenario.resolve.names import Names, built_in, renamed, with_parts
from dreadfield.engine.scenario.schema import NOTHING, ModelKeys, PoolTable, Profile, UnitTable, WeaponTable
from dreadfield.engine.scenario.schema.values import merged

Keys = dict[str, Any]
_MOST_BASES = 16


@cache
def _defaults(table: str) -> Keys:
    return (Profile() if table == "profiles" else WeaponTable()).model_dump(mode="json") | {"based_on": NOTHING}


def from_catalogue(table: str, name: str) -> Keys:
    return merged(_defaults(table), getattr(catalogue.catalogue(), table)[name].written())


def _is_called(trait: str, names: Iterable[str]) -> bool:
    return any(trait == name or trait.endswith(f".{name}") for name in names)


def overlaid(base: Keys, changes: Keys) -> Keys:
    """A list of traits adds to the base's, and `without` takes some away."""
    keys = merged(base, changes) | {"based_on": NOTHING}
    if "traits" in base:
        traits = dict.fromkeys([*base["traits"], *changes.get("traits", [])])
        keys |= {"traits": [trait for trait in traits if not _is_called(trait, keys["without"])], "without": []}
    return keys


class Bases:
    """Every name in what it returns is the key of a definition."""

    def __init__(self, names: Names) -> None:
        self._names, self._file = names, names.file
        self._flat: dict[tuple[str, str], Keys] = {}
        self._chain: list[str] = []
        self._depth: dict[tuple[str, str], int] = {}
        self.used: set[tuple[str, str]] = set()
        """The definitions that others are based on, each with its table."""

    def flat(self, table: str, key: str) -> Keys:
        """All the keys of a profile or a weapon, the file's or the catalogue's."""
        if (table, key) not in self._flat:
            own = key in getattr(self._file, table)
            self._flat[table, key] = self._flatten(table, key) if own else from_catalogue(table, key)
        return self._flat[table, key]

    def of_unit(self, unit: UnitTable | PoolTable, where: str) -> tuple[Keys, Keys]:
        """The keys that a unit gives, and all those of its profile with these over them."""
        for key in {"based_on", "counts_as"} & unit.model_fields_set:
            require(not getattr(unit, key), f"{where}.{key}", "a unit is based on its profile; remove the key")
        known = suggest("", {*self._file.profiles, *built_in("profiles")}) if unit.profile == NOTHING else ""
        require(unit.profile != NOTHING, f"{where}.profile", f"a unit needs one; {known}")
        profile = self._names.find("profiles", unit.profile, f"{where}.profile", "")
        given = self._bound(unit.written(), where, "", self._file.faction_of(profile)) | {"profile": profile}
        overrides = {key: value for key, value in given.items() if key in Profile.model_fields and key != "counts_as"}
        return given, self._over(self.flat("profiles", profile), overrides, where)

    def _flatten(self, table: str, key: str) -> Keys:
        where, faction = f"{table}.{key}", self._file.faction_of(key)
        if key in self._chain:
            circle = " -> ".join(map(self._file.bare, [*self._chain[self._chain.index(key) :], key]))
            raise InputError(f"{circle} is a circle; break it", f"{where}.based_on")
        too_long = f"the limit is a chain of {_MOST_BASES} {table}; shorten it"
        require(len(self._chain) < _MOST_BASES, f"{table}.{[*self._chain, key][0]}.based_on", too_long)
        self._chain.append(key)
        given, name = getattr(self._file, table)[key].written(), self._base_of(table, key)
        base = (
            _defaults(table) if name is None else from_catalogue(table, key) if name == key else self.flat(table, name)
        )
        self._depth[table, key] = 1 + self._depth.get((table, name or ""), 0)
        require(self._depth[table, key] <= _MOST_BASES, f"{where}.based_on", too_long)
        lineage = [name] if name and name != key else []
        self.used |= {(table, name) for name in lineage}
        if table == "profiles":
            given = self._bound(given, where, faction)
            given["counts_as"] = list(dict.fromkeys([*given.get("counts_as", []), *lineage, *base["counts_as"]]))
            base = self._adopted(base, faction)
        self._chain.pop()
        return self._over(base, given, where)

    def _base_of(self, table: str, key: str) -> str | None:
        """Unless it says otherwise, a table is based on the one whose name it hides. Its own key is the catalogue's."""
        file, where = self._file, f"{table}.{key}.based_on"
        faction, name, given = file.faction_of(key), file.bare(key), getattr(file, table)[key].based_on
        if given == NOTHING:
            return None
        if given not in (None, name):
            return self._names.find(table, given, where, faction)
        if not faction and name in built_in(table):
            return name
        hidden = self._names.borrowed(table, name, where, faction) or (name if name in built_in(table) else None)
        require(hidden or not given, where, f"{name} -> {name} is a circle; break it")
        return hidden

    def _adopted(self, keys: Keys, faction: str) -> Keys:
        return renamed(keys, "", lambda table, name, _: self._names.adopted(table, name, faction)) if faction else keys

    def _bound(self, given: Keys, where: str, faction: str, nearest: str = "") -> Keys:
        """A profile's keys with their names tied, and with what its members and options are based on filled in."""

        def based(part: Keys, at: str) -> Keys:
            if part.get("based_on") in (None, NOTHING):
                return part
            name = self._names.find("profiles", part["based_on"], f"{at}.based_on", faction, nearest)
            self.used.add(("profiles", name))
            skipped = {"special_weapon", "points"} if ".options." in at.removeprefix(where) else {"special_weapon"}
            base = self._adopted(self.flat("profiles", name), faction)
            model = {key: base[key] for key in ModelKeys.model_fields if key in base and key not in skipped}
            return overlaid(model, part) | {"without": part.get("without", [])}

        given = renamed(given, where, lambda table, name, at: self._names.find(table, name, at, faction, nearest))
        return given | with_parts(given, where, based)

    def _over(self, base: Keys, given: Keys, where: str) -> Keys:
        """`overlaid`, having checked that every trait that is to be taken away is there."""
        keys = overlaid(base, given)
        parts = [*keys.get("members", []), *keys.get("options", {}).values()]
        traits = [trait for each in (base, given, *parts) for trait in each.get("traits", [])]

        def check(part: Keys, at: str) -> Keys:
            for name in part.get("without", []):
                if not any(_is_called(trait, [name]) for trait in traits):
                    hint = suggest(name, map(self._file.bare, traits))
                    raise InputError(f"it has no trait {name!r}; {hint}", f"{at}.without")
            return part

        with_parts(check(given, where), where, check)
        return keys
