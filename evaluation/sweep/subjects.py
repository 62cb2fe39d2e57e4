"""What a sweep follows: a profile, one loadout or entry, an option, or a weapon."""

import re
from dataclasses import dataclass

import numpy as np

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.scenario.schema import NOTHING
from dreadfield.engine.text.house_rules import short_names
from dreadfield.evaluation.breakdown.performance import Performers, unit_performers, weapon_performers
from dreadfield.evaluation.pricing.loadouts import Loadout, called, loadouts_of, unknown
from dreadfield.evaluation.running.jobs import Tally


@dataclass(frozen=True)
class Subject:
    """It is known by keys, which are the same in every version of the scenario, where a loadout's name may not be."""

    name: str
    entries: frozenset[str] = frozenset()
    weapon: str | None = None

    def performers(self, scenario: Scenario, chronicle: Tally) -> Performers:
        if self.weapon:
            weapons = weapon_performers(scenario, chronicle)
            return weapons.only(weapons.kinds == scenario.numbers.weapons.get(self.weapon, -1), self.name)
        own = np.array([entry.key in self.entries for entry in scenario.entries])
        return unit_performers(scenario, chronicle).only(own[chronicle["recruit"]], self.name)


def subject_named(scenario: Scenario, name: str) -> Subject:
    if subject := _units(scenario, name) or _weapon(scenario, name):
        return subject
    raise InputError(f"--unit: {unknown(scenario, name, _weapons(scenario).values())}")


def subject_varied(scenario: Scenario, key: str) -> Subject | None:
    """Whatever owns a key such as `horror.points`, `armies.pool[3].weapon` or `weapons.rifle.range`."""
    key = re.sub(r"^(red|blue|armies\.pool)\.(\d+)", r"\1[\2]", key.strip().lower())
    parts = key.split(".")
    table = parts.pop(0) if parts[0] in ("profiles", "weapons", "red", "blue") else ""
    for length in range(len(parts) - 1, 0, -1):
        name, rest = ".".join(parts[:length]), parts[length:]
        if table != "weapons" and (
            units := _units(scenario, name, fold(rest[1]) if rest[:-1][:1] == ["options"] else None)
        ):
            return units
        if table != "profiles" and (weapon := _weapon(scenario, name)):
            return weapon
    return None


def _units(scenario: Scenario, name: str, option: str | None = None) -> Subject | None:
    """A profile's name means all its loadouts. An option, as in "rifle-squad with plasma", all that take it."""
    found = [each for each in called(scenario, name) if option in (None, *each.entry.taken)]
    for each in loadouts_of(scenario) if option is None else ():
        if each not in found and any(fold(f"{each.plain} with {taken}") == fold(name) for taken in each.entry.taken):
            found.append(each)
    if not found:
        return None
    return Subject(_title(found, name, option), frozenset(each.entry.key for each in found))


def _title(found: list[Loadout], name: str, option: str | None) -> str:
    if option:
        return f"{found[0].plain} with {option}"
    return found[0].unpriced if fold(found[0].entry.key) == fold(name) or " " in name.strip() else fold(name)


def _weapons(scenario: Scenario) -> dict[str, str]:
    return short_names(scenario.file, (key for key in scenario.numbers.weapons if key != NOTHING))


def _weapon(scenario: Scenario, name: str) -> Subject | None:
    weapons = _weapons(scenario).items()
    return next((Subject(short, weapon=key) for key, short in weapons if fold(name) in (key, short)), None)
