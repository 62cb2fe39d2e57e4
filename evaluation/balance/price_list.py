"""Every price that a drawn army pays. An *item* is what has one: a unit's ordinary model, a member or an option."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mean
from typing import Any, Literal

import numpy as np

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.deal.plan import PSYCHIC_POINTS
from dreadfield.engine.inputs.errors import suggest
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.scenario.resolve import Entry, models_in
from dreadfield.engine.scenario.resolve.names import renamed
from dreadfield.engine.scenario.schema import UnitTable
from dreadfield.evaluation.pricing.loadouts import loadouts_of
from dreadfield.evaluation.stats.ratings import Numbers

Place = tuple[str | int, ...]
"""The keys that lead to a price in a resolved scenario."""
Kind = Literal["unit", "member", "option"]
_NO_BEARING = {"points", "in_army", "based_on", "counts_as", "options"}
_SCALE_IF_FREE = 5.0


@dataclass(frozen=True)
class Item:
    name: str
    army: str
    """The faction, or the side of a pool, that alone may field it."""
    kind: Kind
    listed: float
    scale: float
    """A size for its price, since that may be nothing: its own cost, or for an option that of its bearer."""
    extra: float = 0.0
    """PSI-1: what a psychic's level adds to its price."""
    likeness: str = ""
    """Equal for twins: units that differ in nothing but name and price."""
    places: tuple[Place, ...] = ()
    profile: str = ""
    """In a pool, the profile that could hold its price, if nothing else would pay that."""


@dataclass(frozen=True)
class _Charge:
    """How often a unit pays one price."""

    place: Place
    kind: Kind
    part: str
    each_model: int
    each_unit: int


def items_of(scenario: Scenario) -> list[Item]:
    """A listed unit is fielded whatever it costs, so it has none."""
    document, file, items = scenario.resolved(), scenario.file, dict[object, Item]()
    for loadout in loadouts_of(scenario):
        entry = loadout.entry
        unit = file.bare(entry.table.profile) if entry.faction else loadout.plain
        army = entry.faction or ("" if entry.side is None else entry.side.label)
        for charge in _charges(scenario, entry):
            listed, key = price_at(document, charge.place), (entry.faction, unit)
            if charge.kind == "unit":
                least, most = entry.profile.psi_level or (0, 0)
                extra = float(mean(PSYCHIC_POINTS[least : most + 1]))
                likeness = "" if entry.taken else _likeness(scenario, entry)
                item = Item(unit, army, "unit", listed, listed + extra or _SCALE_IF_FREE, extra, likeness)
            elif charge.kind == "member":
                item = Item(f"{charge.part} in {unit}", army, "member", listed, listed or items[key].scale)
            else:
                item = Item(f"{unit} with {charge.part}", army, "option", listed, items[key].scale)
            known = items.setdefault(own := key if charge.kind == "unit" else charge.place, item)
            places = tuple(dict.fromkeys((*known.places, charge.place)))
            items[own] = replace(known, places=places, army=army if army == known.army else "")
    return [replace(item, profile=_sole_profile(scenario, item)) for item in items.values()]


def counts_of(scenario: Scenario, items: Sequence[Item]) -> tuple[Numbers, Numbers]:
    """By entry and item, how many a unit buys for each of its models, and how many besides."""
    numbers = {place: number for number, item in enumerate(items) for place in item.places}
    each_model, each_unit = np.zeros((2, len(scenario.entries), len(items)))
    for row, entry in enumerate(scenario.entries):
        for charge in _charges(scenario, entry):
            each_model[row, numbers[charge.place]] = charge.each_model
            each_unit[row, numbers[charge.place]] = charge.each_unit
    return each_model, each_unit


def priced(scenario: Scenario, items: Sequence[Item], prices: Numbers) -> Scenario:
    """Raises InputError if no army can be drawn at these prices."""
    document = scenario.resolved()
    for item, price in zip(items, prices.tolist(), strict=True):
        for place in item.places:
            table_at(document, place[:-1])["points"] = price
    return Scenario(document)


def table_at(document: Any, place: Place) -> Any:
    for key in place:
        document = document[key]
    return document


def price_at(document: dict[str, Any], place: Place) -> float:
    """What gives no price has its profile's; for an option, that of the profile's option."""
    table = table_at(document, place[:-1])
    if "points" in table:
        return float(table["points"])
    if place[-3] == "options":
        profile = document["profiles"][table_at(document, place[:3])["profile"] if place[0] == "armies" else place[1]]
        return float(profile["options"].get(place[-2], {}).get("points", 0))
    owner = ("profiles", table["profile"]) if place[-3] == "pool" else place[:-3]
    return price_at(document, (*owner, "points"))


def find_unit(items: Sequence[Item], name: str) -> int:
    """By its name, with its faction's before it if two are alike."""
    units = {number: item for number, item in enumerate(items) if item.kind == "unit"}
    names = {number: f"{item.army}.{item.name}".lstrip(".") for number, item in units.items()}
    found = [number for number, item in units.items() if fold(name) in (fold(item.name), fold(names[number]))]
    if not found:
        raise InputError(f"no army may field a unit {name!r}; {suggest(name, [item.name for item in units.values()])}")
    if len(found) > 1:
        raise InputError(f"several factions have a {name!r}; write {' or '.join(repr(names[each]) for each in found)}")
    return found[0]


def _charges(scenario: Scenario, entry: Entry) -> Iterator[_Charge]:
    """The unit's own comes first."""
    if isinstance(table := entry.table, UnitTable):
        return
    profile = scenario.file.profiles[table.profile]
    shared: Place = ("profiles", table.profile)
    own = shared
    if not entry.faction:
        pool = [each.key for each in scenario.entries if not isinstance(each.table, UnitTable)]
        own = ("armies", "pool", pool.index(entry.key))
    home, members = (own, table.members) if "members" in table.model_fields_set else (shared, profile.members)
    # In a pool, a member with no price follows that of each entry, which one price of its own could not.
    priced = {n: each for n, each in enumerate(members) if entry.faction or "points" in each.model_fields_set}
    yield _Charge((*own, "points"), "unit", "", 1, -sum(member.models for member in priced.values()))
    for number, member in priced.items():
        yield _Charge((*home, "members", number, "points"), "member", member.name, 0, member.models)
    for name in entry.taken:
        given = [each.options[name] for each in (table, profile) if name in each.options]
        takers = given[0].models or given[-1].models or 0
        holder = own if name in table.options else shared
        yield _Charge((*holder, "options", name, "points"), "option", name, int(not takers), takers)


def _likeness(scenario: Scenario, entry: Entry) -> str:
    """Its models with their weapons, traits and powers spelt out, and any of its names that an enemy singles out."""
    file, key = scenario.file, entry.table.profile

    def spelt_out(table: str, name: str, _: str) -> str:
        return repr(getattr(file, table).get(name, name))

    kinds = [
        (kind.models, renamed(kind.profile.model_dump(mode="json", exclude=_NO_BEARING), "", spelt_out))
        for kind in entry.kinds
    ]
    holders = [*file.profiles.values(), *(each.table for each in scenario.entries)]
    targets = {fold(name) for holder in holders for model in models_in(holder) for name in model.hates}
    targets |= {name for trait in file.traits.values() for name in trait.against}
    names = {name for each in (key, *entry.profile.counts_as) for name in (each, file.bare(each))}
    names |= {name for trait in entry.profile.traits for name in (trait, file.bare(trait))}
    return repr((kinds, sorted(names & targets), entry.table.hidden, getattr(entry.table, "joins", 0)))


def _sole_profile(scenario: Scenario, item: Item) -> str:
    if item.kind != "unit" or item.places[0][0] != "armies" or not (armies := scenario.file.armies):
        return ""
    tables = [table_at(armies.pool, place[2:3]) for place in item.places]
    users = sum(entry.table.profile == tables[0].profile for entry in scenario.entries)
    inherited = not any("points" in table.model_fields_set for table in tables)
    return str(tables[0].profile) if inherited and users == len(tables) else ""
