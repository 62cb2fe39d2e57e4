"""The built-in profiles and weapons, and how a scenario's own are based on them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from dreadfield.engine.inputs.errors import InputError, suggest
from dreadfield.engine.scenario.schema import (
    MAX_TABLES,
    NOTHING,
    PoolTable,
    Profile,
    ScenarioFile,
    UnitTable,
    WeaponTable,
)

T = TypeVar("T", Profile, WeaponTable)
_MOST_BASES = 16


@cache
def catalogue() -> ScenarioFile:
    return ScenarioFile.read(tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text("utf-8")))


def merged(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; anything else is replaced."""
    tables = {key for key, value in above.items() if isinstance(value, dict) and isinstance(below.get(key), dict)}
    return {
        **below,
        **{key: merged(below[key], value) if key in tables else value for key, value in above.items()},
    }


def _overlay(base: T, changes: T) -> T:
    """A list of traits adds to the base's, and `without` takes some away."""
    given = changes.model_dump(exclude_unset=True, include=set(type(base).model_fields))
    if isinstance(base, Profile) and isinstance(changes, Profile):
        traits = dict.fromkeys(base.traits + changes.traits)
        if unknown := [trait for trait in changes.without if trait not in traits]:
            raise InputError(f"without: it has no trait {unknown[0]!r}; {suggest(unknown[0], traits)}")
        given |= {"traits": [trait for trait in traits if trait not in changes.without], "without": []}
    return type(base).read(merged(base.model_dump(), given) | {"based_on": NOTHING})


def _flatten(name: str, own: Mapping[str, T], built_in: Mapping[str, T], kind: type[T], where: str) -> T:
    """Follow `based_on` to its end. A table that shares a built-in's name is based on it unless it says otherwise."""
    table = "profiles" if kind is Profile else "weapons"
    chain: list[str] = []
    while name in own and name != NOTHING:
        if name in chain:
            raise InputError(f"{table}.{name}.based_on: {' -> '.join([*chain, name])} is a circle; break it")
        if len(chain) == _MOST_BASES:
            raise InputError(f"{table}.{chain[0]}.based_on: the limit is a chain of {_MOST_BASES} {table}; shorten it")
        chain.append(name)
        where, base = f"{table}.{name}.based_on", own[name].based_on
        if name in built_in and base in (None, name):
            break
        name = base or NOTHING
    if name not in built_in and name != NOTHING:
        raise InputError(f"{where}: there is no {table[:-1]} {name!r}; {suggest(name, {*own, *built_in})}")
    flat = _overlay(kind(), built_in.get(name, kind()))
    for link in reversed(chain):
        try:
            flat = _overlay(flat, own[link])
        except InputError as error:
            raise InputError(f"{table}.{link}.{error}") from None
    return flat


def profile_named(file: ScenarioFile, name: str, where: str) -> Profile:
    return _flatten(name, file.profiles, catalogue().profiles, Profile, where)


def weapon_named(file: ScenarioFile, name: str, where: str) -> WeaponTable:
    return _flatten(name, file.weapons, catalogue().weapons, WeaponTable, where)


def flattened(file: ScenarioFile) -> ScenarioFile:
    """The file with its own profiles and weapons spelt out, so that none is based on another."""
    for table in ("profiles", "weapons"):
        if NOTHING in getattr(file, table):
            raise InputError(f"{table}.{NOTHING}: that name means no {table[:-1]}; choose another")
    profiles = {name: profile_named(file, name, "") for name in file.profiles}
    weapons = {name: weapon_named(file, name, "") for name in file.weapons}
    return file.model_copy(update={"profiles": profiles, "weapons": weapons})


def self_contained(file: ScenarioFile, profiles: list[Profile]) -> ScenarioFile:
    """A flattened file, with all that it takes from the catalogue. `profiles` are its units' own."""
    used = [entry.profile for entry in file.entries().values() if entry.profile not in file.profiles]
    named = file.profiles | {name: profile_named(file, name, "") for name in dict.fromkeys(used)}
    carried = [name for profile in [*named.values(), *profiles] for name in weapons_of(profile).values()]
    feared = {kind for profile in [*named.values(), *profiles] for kind in profile.fears}
    carried += [name for name, weapon in catalogue().weapons.items() if weapon.kind in feared]
    borrowed = {name: weapon_named(file, name, "") for name in dict.fromkeys(carried) if name not in file.weapons}
    update: dict[str, Any] = {"profiles": named, "weapons": file.weapons | borrowed}
    for table, entries in update.items():
        if len(entries) > MAX_TABLES:
            raise InputError(f"{table}: with the catalogue's there are {len(entries)}, and the limit is {MAX_TABLES}")
    return file.model_copy(update=update)


def profile_of(file: ScenarioFile, entry: UnitTable | PoolTable, where: str) -> Profile:
    """A unit's profile with the unit's own overrides."""
    if entry.based_on is not None:
        raise InputError(f"{where}.based_on: a unit is based on its profile; remove the key")
    if entry.profile == NOTHING:
        raise InputError(f"{where}.profile: a unit needs one; {suggest('', {*file.profiles, *catalogue().profiles})}")
    profile = profile_named(file, entry.profile, f"{where}.profile")
    try:
        return _overlay(profile, entry)
    except InputError as error:
        raise InputError(f"{where}.{error}") from None


def weapons_of(profile: Profile) -> dict[str, str]:
    """The weapons that a profile names, by key."""
    keys = ("weapon", "special_weapon", "melee_weapon", "hull_weapon", "pintle_weapon")
    named = {key: getattr(profile, key) for key in keys} | {
        f"cannon.{shell}": name for shell, name in profile.cannon.items()
    }
    return {key: name for key, name in named.items() if name != NOTHING}
