"""The second stage: every definition comes to stand alone, and every name to be the key of the one that it means."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dreadfield.engine.deal.plan import MAX_LOADOUTS
from dreadfield.engine.inputs.errors import require
from dreadfield.engine.inputs.read_only import read_only
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.model.enums import Side
from dreadfield.engine.scenario import catalogue
from dreadfield.engine.scenario.parse import Parsed
from dreadfield.engine.scenario.resolve.bases import Bases
from dreadfield.engine.scenario.resolve.loadouts import Kind, Loadout, Outfitter, share_out
from dreadfield.engine.scenario.resolve.names import Names, weapons_of
from dreadfield.engine.scenario.schema import (
    BUILT_IN_TRAITS,
    DEFINITIONS,
    MAX_TABLES,
    NOTHING,
    TERRAIN_KEYS,
    ModelKeys,
    PoolTable,
    PowerTable,
    Profile,
    ScenarioFile,
    TraitTable,
    UnitTable,
    WeaponTable,
)

_JOINS = 0.7
"""The chance that a character who is drawn from a faction starts in a squad."""


@dataclass(frozen=True)
class Entry:
    """A unit that may be fielded: a listed one, one of the pool, or a faction's profile with one loadout."""

    key: str
    """Such as `red[2]`, `armies.pool[1]` or `iron-guard.rifle-squad+flamer`. Saved battles hold it."""
    where: str
    """The table to blame for a mistake."""
    side: Side | None
    """If only one side fields it."""
    table: UnitTable | PoolTable
    taken: Loadout
    kinds: tuple[Kind, ...]
    faction: str = ""
    """If it is drawn from one."""

    @property
    def profile(self) -> Profile:
        """That of its ordinary models."""
        return self.kinds[0].profile

    def points(self, models: int) -> float:
        """What a unit of so many models costs, but for a psychic's level."""
        others = sum(kind.models * (kind.profile.points - self.profile.points) for kind in self.kinds)
        return round(int(models) * self.profile.points + others, 9)


@dataclass(frozen=True)
class Resolved:
    file: ScenarioFile
    """It takes nothing from the catalogue or from another file, and no definition in it is based on another."""
    entries: tuple[Entry, ...]
    """Red's listed units, blue's, then those that are drawn. This is the order of the plan's recruits."""
    samples: tuple[Entry, ...]
    """Each profile, fielded or not, with no option and with each alone."""
    bases: frozenset[tuple[str, str]]
    """The definitions that others were based on, each with its table."""

    def listed(self, side: Side) -> list[tuple[Entry, UnitTable]]:
        return [(each, each.table) for each in self.entries if isinstance(each.table, UnitTable) and each.side == side]

    def profile_names(self) -> set[str]:
        """All that `hates` or `against` may call a profile."""
        keys = [each for key, profile in self.file.profiles.items() for each in (key, *profile.counts_as)]
        return {*keys, *map(self.file.bare, keys), *catalogue.catalogue().profiles}

    def profiles_called(self, name: str) -> list[str]:
        """Those that `hates` or `against` means by a name: any faction's of that name, and all based on them."""
        file = self.file
        return [
            key
            for key, profile in file.profiles.items()
            if any(fold(name) in (each, file.bare(each)) for each in (key, *profile.counts_as))
        ]

    def traits_called(self, name: str) -> list[str]:
        """Those that `against` means by a name: the built-in one, and any faction's."""
        return [
            key for key in dict.fromkeys([*BUILT_IN_TRAITS, *self.file.traits]) if name in (key, self.file.bare(key))
        ]

    def document(self) -> dict[str, Any]:
        """Plain data that resolves to the same."""
        file = self.file
        document = file.model_dump(mode="json", exclude_none=True, exclude={"red", "blue", "armies"})
        document |= {"red": [unit.written() for unit in file.red], "blue": [unit.written() for unit in file.blue]}
        if (armies := file.armies) and armies.factions:
            document["armies"] = armies.written()
        elif armies:
            pool = [entry.written() for entry in armies.pool]
            document["armies"] = armies.model_dump(mode="json", exclude={"red", "blue", "pool"}) | {"pool": pool}
        document["terrain"] = [
            {key: value for key, value in piece.items() if TERRAIN_KEYS.get(key, piece["kind"]) == piece["kind"]}
            for piece in document["terrain"]
        ]
        return document


def models_in(profile: Profile) -> list[ModelKeys]:
    return [profile, *profile.members, *profile.options.values()]


def resolve(parsed: Parsed) -> Resolved:
    file, names = parsed.file, Names(parsed.file, parsed.sees)
    for table in ("profiles", "weapons"):
        for key in getattr(file, table):
            require(file.bare(key) != NOTHING, f"{table}.{key}", f"that name means no {table[:-1]}; choose another")
    bases = Bases(names)
    profiles = {key: _profile(bases, key) for key in file.profiles}
    outfitters = {key: Outfitter(bases.flat("profiles", key), f"profiles.{key}") for key in file.profiles}
    samples = [_loadout(key, each, loadout) for key, each in outfitters.items() for loadout in each.singles()]
    red, blue = (list(_listed(bases, getattr(file, side.label), side.label, side)) for side in Side)
    pool = list(_listed(bases, file.armies.pool if file.armies else [], "armies.pool", None))
    listed = [*red, *blue, *pool]
    profiles |= {key: _profile(bases, key) for entry in listed if (key := entry.table.profile) not in profiles}
    update: dict[str, Any] = {
        "profiles": profiles,
        "weapons": _weapons(bases, file, [*profiles.values(), *(entry.table for entry in listed)]),
        "traits": {key: _with_effect_tied(names, "traits", key, trait) for key, trait in file.traits.items()},
        "powers": {key: _with_effect_tied(names, "powers", key, power) for key, power in file.powers.items()},
        "red": [entry.table for entry in red],
        "blue": [entry.table for entry in blue],
        "armies": file.armies and file.armies.model_copy(update={"pool": [entry.table for entry in pool]}),
    }
    for table in DEFINITIONS:
        cause = f"with those that it borrows there are {len(update[table])}, and the limit is {MAX_TABLES}"
        require(len(update[table]) <= MAX_TABLES, table, cause)
    file = read_only(file.model_copy(update=update))
    return Resolved(file, (*listed, *_drawn(file, outfitters)), tuple(samples), frozenset(bases.used))


def _profile(bases: Bases, key: str) -> Profile:
    return Profile.read(bases.flat("profiles", key), f"profiles.{key}")


def _listed(bases: Bases, units: list[Any], roster: str, side: Side | None) -> Iterator[Entry]:
    for number, unit in enumerate(units, 1):
        where = f"{roster}[{number}]"
        given, keys = bases.of_unit(unit, where)
        table, outfitter = read_only(type(unit).read(given, where)), Outfitter(keys, where)
        taken = outfitter.taking(table.take)
        only = Side.labelled(table.side) if isinstance(table, PoolTable) and table.side else side
        yield Entry(where, where, only, table, taken, outfitter.kinds(taken, f"{where}.take" if taken else None))


def _drawn(file: ScenarioFile, outfitters: dict[str, Outfitter]) -> Iterator[Entry]:
    lines = {
        key: outfitters[key]
        for faction in (file.armies.factions if file.armies else [])
        for key, profile in file.profiles.items()
        if file.faction_of(key) == faction and profile.in_army[1]
    }
    for key, loadouts in share_out(lines, MAX_LOADOUTS).items():
        for loadout in loadouts:
            yield _loadout(key, lines[key], loadout, file.faction_of(key))


def _loadout(key: str, outfitter: Outfitter, taken: Loadout, faction: str = "") -> Entry:
    kinds = outfitter.kinds(taken)
    joins = _JOINS if "character" in kinds[0].profile.traits else 0
    table = read_only(PoolTable.read({"profile": key, "take": list(taken), "joins": joins}, f"profiles.{key}"))
    return Entry("+".join((key, *taken)), f"profiles.{key}", None, table, taken, kinds, faction)


def _weapons(bases: Bases, file: ScenarioFile, profiles: list[Profile]) -> dict[str, WeaponTable]:
    """The file's own, with those of the catalogue that anyone carries or fears."""
    models = [model for profile in profiles for model in models_in(profile)]
    feared = {kind for model in models for kind in model.fears}
    keys = [*file.weapons, *(name for model in models for name in weapons_of(model).values())]
    keys += [name for name, weapon in catalogue.catalogue().weapons.items() if weapon.kind in feared]
    return {key: WeaponTable.read(bases.flat("weapons", key), f"weapons.{key}") for key in dict.fromkeys(keys)}


def _with_effect_tied(names: Names, table: str, key: str, rule: TraitTable | PowerTable) -> TraitTable | PowerTable:
    if not (rule.effect and rule.effect.applies):
        return rule
    trait = names.find("traits", rule.effect.applies, f"{table}.{key}.effect.applies", names.file.faction_of(key))
    return rule.model_copy(update={"effect": rule.effect.model_copy(update={"applies": trait})})
