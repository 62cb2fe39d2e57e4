"""Loadouts: the ways in which a scenario fields each profile, with the names that reports give them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.inputs.errors import suggest
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.scenario.resolve import Entry
from dreadfield.engine.scenario.resolve.names import weapons_of
from dreadfield.engine.scenario.schema import NOTHING, UnitTable
from dreadfield.engine.text.house_rules import short_names

_NO_PART_OF_IT = {"models", "points", "in_army", "based_on"}


@dataclass(frozen=True)
class Loadout:
    """One for each of a scenario's entries. Entries that differ only in their size or side share a name."""

    entry: Entry
    name: str
    plain: str
    """The name without its options."""
    unpriced: str
    """The name without its price, by which two versions of a scenario are matched."""

    @property
    def listed(self) -> bool:
        return isinstance(self.entry.table, UnitTable)

    @property
    def from_faction(self) -> bool:
        return bool(self.entry.faction)

    def bearers(self, models: int) -> dict[str, tuple[float, float]]:
        """For each weapon, the models that carry it in a unit of this size, and their points."""
        found: dict[str, tuple[float, float]] = {}
        ordinary = models - sum(kind.models for kind in self.entry.kinds)
        for kind in self.entry.kinds if ordinary else self.entry.kinds[1:]:
            carried = weapons_of(kind.profile)
            for weapon in dict.fromkeys(carried.values()):
                special = [key for key in carried if carried[key] == weapon] == ["special_weapon"]
                bearers, (so_far, points) = 1 if special else kind.models or ordinary, found.get(weapon, (0, 0))
                found[weapon] = so_far + bearers, points + bearers * kind.profile.points
        return found

    def answers_to(self, name: str) -> bool:
        table = self.entry.table
        own = (self.name, self.plain, self.entry.key, getattr(table, "name", None) or "", table.profile)
        return fold(name) in {fold(each) for each in (*own, table.profile.rpartition(".")[2])}


@lru_cache(maxsize=64)
def loadouts_of(scenario: Scenario) -> list[Loadout]:
    """Such as "trooper", "trooper with flamer" and "trooper at 8 points"."""
    entries, file = scenario.entries, scenario.file
    profiles = short_names(scenario.file, (entry.table.profile for entry in entries))
    bases = {key: file.profiles[key].model_dump(mode="json") for key in profiles}
    changes = [_changes(entry, bases[entry.table.profile]) for entry in entries]
    by_profile: dict[str, list[dict[str, Any]]] = {}
    for entry, own in zip(entries, changes, strict=True):
        by_profile.setdefault(entry.table.profile, []).append(own)
    loadouts, seen = [], dict[str, list[dict[str, Any]]]()
    for entry, own in zip(entries, changes, strict=True):
        table, alike = entry.table, by_profile[entry.table.profile]
        telling = {key: value for key, value in own.items() if any(other.get(key) != value for other in alike)}
        repriced = "points" in table.model_fields_set and table.points != bases[table.profile]["points"]
        title = getattr(table, "name", None) if own or repriced else None
        words = [] if title else [_words(scenario, key, value) for key, value in telling.items()]
        stem, price = title or profiles[table.profile], f" at {table.points:g} points" * (repriced and not title)
        variants = seen.setdefault(_with(stem, words), [])
        variants += [own] * (own not in variants)
        number = f" ({variants.index(own) + 1})" if variants.index(own) else ""
        whole = _with(stem, words if title else [*words, *entry.taken]) + number
        loadouts.append(Loadout(entry, whole + price, _with(stem, words) + number + price, whole))
    return loadouts


def _changes(entry: Entry, base: dict[str, Any]) -> dict[str, Any]:
    written = entry.table.model_dump(mode="json", exclude_unset=True)
    return {key: value for key, value in written.items() if key not in _NO_PART_OF_IT and base.get(key, value) != value}


def _with(stem: str, words: list[str]) -> str:
    return f"{stem} with {' and '.join(words)}" if words else stem


def _words(scenario: Scenario, key: str, value: Any) -> str:
    label = key.replace("_", " ")
    if key.endswith("weapon"):
        return f"no {label}" if value == NOTHING else scenario.file.bare(value)
    if key in ("traits", "without") and value:
        return " and ".join(f"{'no ' * (key == 'without')}{scenario.file.bare(trait)}" for trait in value)
    if isinstance(value, int | float | str):
        return f"{label} {value:g}" if isinstance(value, float) else f"{label} {value}"
    return f"its own {label}"


def called(scenario: Scenario, name: str) -> list[Loadout]:
    """Those that go by a name: a loadout's, a listed unit's, a profile's, or a key such as `armies.pool[2]`."""
    return [loadout for loadout in loadouts_of(scenario) if loadout.answers_to(name)]


def unknown(scenario: Scenario, name: str, also: Iterable[str] = ()) -> InputError:
    known = [*dict.fromkeys(loadout.plain for loadout in loadouts_of(scenario)), *also]
    return InputError(f"the scenario fields no unit {name!r}; {suggest(name, known)}")
