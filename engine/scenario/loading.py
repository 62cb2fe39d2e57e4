"""Loading a scenario, by name, path or dict."""

import copy
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from dreadfield.engine.deal.deal import deal
from dreadfield.engine.inputs.errors import InputError, quoted, suggest
from dreadfield.engine.inputs.files import MEGABYTE, read_document
from dreadfield.engine.inputs.validation import check_format, fold
from dreadfield.engine.model.rule_settings import FORMER_RULES
from dreadfield.engine.model.state import State
from dreadfield.engine.scenario.catalogue import flattened, profile_of, self_contained
from dreadfield.engine.scenario.changes import change
from dreadfield.engine.scenario.checks import check_armies, check_table
from dreadfield.engine.scenario.planning import Planner, trait_numbers
from dreadfield.engine.scenario.profile_checks import check_house_rules, check_profile, check_weapon
from dreadfield.engine.scenario.schema import FORMAT, TERRAIN_KEYS, ScenarioFile
from dreadfield.engine.scenario.trials import try_out

_FOLDER = Path(__file__).with_name("built_in")
SCENARIOS = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))
MAX_FILE_SIZE = 1 * MEGABYTE


class Scenario:
    """A checked scenario. It never changes, and any number of battles may be dealt from it."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        check_format(document.get("format", FORMAT), FORMAT)
        if document.get("format", 1) in (1, "1") and isinstance(rules := document.get("rules", {}), dict):
            document = {**document, "format": FORMAT, "rules": FORMER_RULES | rules}
        file = flattened(ScenarioFile.read(dict(document)))
        check_table(file)
        check_house_rules(file)
        for name, weapon in file.weapons.items():
            check_weapon(weapon, f"weapons.{name}")
        self.profiles = {key: profile_of(file, entry, key) for key, entry in file.entries().items()}
        """Each entry's own profile, by its key, in the order of the plan's recruits."""
        own = {f"profiles.{name}": profile for name, profile in file.profiles.items()}
        for key, profile in (own | self.profiles).items():
            check_profile(file, profile, key)
        check_armies(file, self.profiles)
        self.file = self_contained(file, list(self.profiles.values()))
        planner = Planner(self.file, self.profiles)
        self.name, self.plan = file.name, planner.plan
        self.weapon_names = {number: name for name, number in planner.weapons.items()}
        self.trait_numbers = trait_numbers(file)
        try_out(self.plan, self.file)

    def deal(self, state: State, seed: int) -> None:
        deal(state, self.plan, seed)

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
        document["terrain"] = [
            {key: value for key, value in piece.items() if TERRAIN_KEYS.get(key, piece["kind"]) == piece["kind"]}
            for piece in document["terrain"]
        ]
        return document

    def changed(self, changes: Mapping[str, Any]) -> "Scenario":
        """A copy with other values, named as in `terror_range`, `turns`, `trooper.points` or `red[2].models`."""
        document = self.resolved()
        for name, value in changes.items():
            change(document, name, copy.deepcopy(value))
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
    elif not isinstance(source, str | os.PathLike):
        raise InputError(f"a scenario is a name, a path or a dict, not {quoted(source)}")
    elif Path(source).suffix or os.path.exists(source):  # noqa: PTH110 - Path.exists raises at a name too long
        scenario = _read(Path(source))
    else:
        raise InputError(f"there is no scenario or file called {str(source)!r}; {suggest(str(source), SCENARIOS)}")
    return scenario.changed(rules) if rules else scenario


@cache
def _built_in(name: str) -> Scenario:
    return _read(_FOLDER / f"{name}.toml")


def _read(path: Path) -> Scenario:
    document = read_document(path, MAX_FILE_SIZE, "JSON" if path.suffix.lower() == ".json" else "TOML")
    try:
        return Scenario(document)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
