"""Loading a scenario, by name, path or dict."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from dreadfield.engine.errors import InputError, suggest
from dreadfield.engine.files import MEGABYTE, read_document
from dreadfield.engine.records import new
from dreadfield.engine.setup.catalogue import (
    catalogue,
    merged,
    profile_named,
    profile_of,
    weapon_named,
    weapons_of,
)
from dreadfield.engine.setup.checks import check_armies, check_profile, check_table
from dreadfield.engine.setup.deal import deal
from dreadfield.engine.setup.planning import Planner, trait_numbers
from dreadfield.engine.setup.schema import FORMAT, ScenarioFile
from dreadfield.engine.state import State
from dreadfield.engine.terms import NOBODY
from dreadfield.engine.validation import fold

_FOLDER = Path(__file__).with_name("scenarios")
SCENARIOS = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))
MAX_FILE_SIZE = 1 * MEGABYTE
_TRIAL_DEALS = 16


class Scenario:
    """A checked scenario. It never changes, and any number of battles may be dealt from it."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        if isinstance(version := document.get("format"), int) and version > FORMAT:
            raise InputError(f"format: {version} is from a later release of Dreadfield; upgrade to open it")
        file = ScenarioFile.read(dict(document))
        check_table(file)
        self.profiles = {key: profile_of(file, entry, key) for key, entry in file.entries().items()}
        """Each entry's own profile, by its key, in the order of the plan's recruits."""
        named = {
            name: profile_named(file, name, "")
            for name in [*file.profiles, *(e.profile for e in file.entries().values())]
        }
        own = {f"profiles.{name}": named[name] for name in file.profiles}
        for key, profile in (own | self.profiles).items():
            check_profile(file, profile, key)
        check_armies(file, self.profiles)
        carried = [
            name for profile in [*named.values(), *self.profiles.values()] for name in weapons_of(profile).values()
        ]
        feared = {kind for profile in [*named.values(), *self.profiles.values()] for kind in profile.fears}
        carried += [name for name, weapon in catalogue().weapons.items() if weapon.kind in feared]
        weapons = {name: weapon_named(file, name, "") for name in [*file.weapons, *carried]}
        self.file = file.model_copy(update={"profiles": named, "weapons": weapons})
        planner = Planner(self.file, self.profiles)
        self.name, self.plan = file.name, planner.plan
        self.weapon_names = {number: name for name, number in planner.weapons.items()}
        self.trait_numbers = trait_numbers(file)
        state = new(State)
        for seed in range(_TRIAL_DEALS):
            self.deal(state, seed)

    def deal(self, state: State, seed: int) -> None:
        if (homeless := deal(state, self.plan, seed)) != NOBODY:
            key = list(self.profiles)[state.units[homeless].recruit]
            cure = "it overlaps the table's edge, a wall or another unit; move it, or enlarge the table"
            raise InputError(f"{key}.at: there is no room for the unit: {cure} (CORE-2)")

    def resolved(self) -> dict[str, Any]:
        """The scenario with every rule, profile and weapon spelt out, so that the catalogue plays no part."""
        document = self.file.model_dump(mode="json", exclude_none=True)
        holders = {"red": document, "blue": document, "pool": document.get("armies")}
        rosters: dict[str, Any] = {
            "red": self.file.red,
            "blue": self.file.blue,
            "pool": self.file.armies.pool if self.file.armies else [],
        }
        for key, holder in holders.items():
            if holder:
                holder[key] = [entry.model_dump(mode="json", exclude_unset=True) for entry in rosters[key]]
        return document

    def changed(self, changes: Mapping[str, Any]) -> "Scenario":
        """A copy with other values, named as in `terror_range`, `turns` or `profiles.trooper.points`."""
        document = self.resolved()
        for name, value in changes.items():
            path = name.split(".")
            if path[0] not in ScenarioFile.model_fields:
                path.insert(0, "profiles" if len(path) > 1 else "rules")
            if path[0] in ("profiles", "weapons", "traits") and len(path) > 1:
                path[1] = fold(path[1])
                if path[1] not in document[path[0]]:
                    raise InputError(
                        f"{name}: the scenario uses no {path[0][:-1]} {path[1]!r}; {suggest(path[1], document[path[0]])}"
                    )
            for key in reversed(path):
                value = {key: value}
            document = merged(document, value)
        return Scenario(document)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, (self.resolved(),)

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}>"


ScenarioLike = Scenario | str | os.PathLike[str] | Mapping[str, Any]


def load_scenario(source: ScenarioLike = "skirmish", rules: Mapping[str, Any] | None = None) -> Scenario:
    """A built-in scenario, a TOML file or a dict of the same keys, with `rules` overriding its own."""
    if isinstance(source, Scenario):
        scenario = source
    elif isinstance(source, Mapping):
        scenario = Scenario(source)
    elif isinstance(source, str) and fold(source) in SCENARIOS:
        scenario = _built_in(fold(source))
    elif Path(source).suffix or os.path.exists(source):  # noqa: PTH110 - Path.exists raises at a name too long
        scenario = _read(Path(source))
    else:
        raise InputError(f"there is no scenario or file called {str(source)!r}; {suggest(str(source), SCENARIOS)}")
    return scenario.changed(rules) if rules else scenario


@cache
def _built_in(name: str) -> Scenario:
    return _read(_FOLDER / f"{name}.toml")


def _read(path: Path) -> Scenario:
    document = read_document(path, MAX_FILE_SIZE, "JSON" if path.suffix == ".json" else "TOML")
    try:
        return Scenario(document)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
