"""Loading a scenario, by name, path or dict."""

import copy
import os
import pickle
import re
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NoReturn, Self, cast

import numpy as np

from dreadfield.engine.deal.deal import deal
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.inputs.errors import InputError, quoted, require, suggest
from dreadfield.engine.inputs.read_only import read_only, refuse
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.jit.records import copy_record, new_array
from dreadfield.engine.model.state import State
from dreadfield.engine.scenario.catalogue import FACTION_FILES, SCENARIO_FILES
from dreadfield.engine.scenario.changes import change
from dreadfield.engine.scenario.check import check, check_definitions
from dreadfield.engine.scenario.check.warnings import warnings_of
from dreadfield.engine.scenario.parse import Parsed, parse, read_file
from dreadfield.engine.scenario.parse.origins import Source
from dreadfield.engine.scenario.plan import set_slots, write_plan
from dreadfield.engine.scenario.plan.numbering import Numbers
from dreadfield.engine.scenario.resolve import Entry, Resolved, resolve
from dreadfield.engine.scenario.schema import DEFINITIONS, Mission, Profile, RulesTable, ScenarioFile
from dreadfield.engine.scenario.trial import try_out
from dreadfield.engine.scenario.worlds import ROOM, invent

WORLDS = "worlds"
SCENARIOS = (*SCENARIO_FILES, WORLDS)
"""The names of the built-in scenarios."""
HELD_OUT = range(1 << 62)
"""The seeds, and so the worlds, that matches play and that no environment deals."""
_ONE_WORLD = re.compile(r"world-([0-9]{1,19})")
_IN_EVERY_WORLD = {"rules", "mission", "turns", "head_start", *RulesTable.model_fields, *Mission.model_fields}
_UNTITLED = ScenarioFile.model_fields["name"].default


class Scenario:
    """A checked scenario. It cannot be changed, and any number of battles may be dealt from it.

    `Scenario(document)` reads no file, so it is the way to open one that was stored or sent.
    """

    name: str
    file: ScenarioFile
    entries: tuple[Entry, ...]
    """The units that may be fielded, in the order of the plan's recruits."""
    profiles: dict[str, Profile]
    """The profile of each entry's ordinary models, by the entry's key."""
    plan: Plan
    numbers: Numbers
    weapon_names: dict[int, str]
    trait_numbers: dict[str, int]
    room: Mapping[str, int] = read_only({})
    """The slots for other rows of an observation that it has been widened to."""
    dealt_from: "Worlds | None" = None
    world_number: int | None = None
    """These two are set if `worlds` dealt it."""
    _parsed: Parsed
    _resolved: Resolved

    def __init__(self, document: Mapping[str, Any]) -> None:
        if vars(self):
            refuse()
        self._build(parse(document, Source(), may_read=False))

    @classmethod
    def _of(cls, document: Mapping[str, Any], source: Source) -> Self:
        """Of a user's own document, which may name files."""
        scenario = cls.__new__(cls)
        scenario._build(parse(document, source, may_read=True))
        return scenario

    def _build(self, parsed: Parsed) -> None:
        plans = new_array(Plan, 1)
        with parsed.origins.blamed():
            resolved = resolve(parsed)
            check(resolved)
            numbers = write_plan(plans[0], resolved)
            try_out(plans[0], resolved)
        file = resolved.file
        vars(self).update(
            name=file.name,
            file=file,
            entries=resolved.entries,
            profiles=read_only({entry.key: entry.profile for entry in resolved.entries}),
            plan=_sealed(plans),
            numbers=numbers,
            weapon_names=read_only({number: file.bare(key) for key, number in numbers.weapons.items()}),
            trait_numbers=numbers.traits,
            _parsed=parsed,
            _resolved=resolved,
        )

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """What is allowed but is probably a slip, a line for each."""
        return warnings_of(self._parsed, self._resolved)

    def for_seed(self, seed: int) -> "Scenario":
        """The scenario that the battle with this seed is dealt from: itself, unless it is `worlds`."""
        return self

    def single(self) -> Self:
        """Itself, for work that makes no sense in `worlds`, which refuses."""
        return self

    def deal(self, state: State, seed: int) -> None:
        deal(state, self.plan, seed)

    def resolved(self) -> dict[str, Any]:
        """The scenario with every rule, profile and weapon spelt out, so that no other file plays a part."""
        document: dict[str, Any] = pickle.loads(self._document)  # The quickest way to a copy of the caller's own.
        return document

    @cached_property
    def _document(self) -> bytes:
        return pickle.dumps(self._resolved.document())

    def changed(self, changes: Mapping[str, Any]) -> "Scenario":
        """A copy with other values, named as in `terror_range`, `turns`, `trooper.points` or `red[2].models`."""
        document = self.resolved()
        for name, value in changes.items():
            change(document, name, copy.deepcopy(value))
        return Scenario._of(document, Source())

    def widened(self, unit_slots: int, site_slots: int, mine_slots: int, **others: int) -> "Scenario":
        """The same, with room in its actions and observation for at least so many, so that several stack."""
        plans, own = new_array(Plan, 1), self.plan
        copy_record(plans[0], own)
        slots = np.maximum((unit_slots, site_slots, mine_slots), (own.unit_slots, own.site_slots, own.mine_slots))
        plans[0].power_slots = max(own.power_slots, others.get("power_slots", 0))
        set_slots(plans[0], *slots.tolist())
        twin = Scenario.__new__(Scenario)
        vars(twin).update(vars(self), plan=_sealed(plans), room=read_only({**self.room, **others}))
        return twin

    __setattr__ = __delattr__ = refuse

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        plan = self.plan
        slots = int(plan.unit_slots), int(plan.site_slots), int(plan.mine_slots)
        origin = {"dealt_from": self.dealt_from, "world_number": self.world_number}
        return _unpickled, (self.resolved(), dict(self.room), *slots), origin

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}>"


class Worlds(Scenario):
    """The scenario `worlds`, which is another for each seed. It has no armies or table until `for_seed` picks one."""

    name = "Worlds"
    warnings = ()
    _changes: dict[str, Any]

    def __init__(self, changes: Mapping[str, Any] = {}, room: Mapping[str, int] = ROOM) -> None:
        if vars(self):
            refuse()
        require(isinstance(changes, Mapping), WORLDS, f"its changes are a table, not {quoted(changes)}")
        for name in changes:
            cause = (
                "worlds share only their rules, mission, turns and head_start; change the rest in one, as in world-7"
            )
            require(fold(str(name).partition(".")[0]).replace("-", "_") in _IN_EVERY_WORLD, str(name), cause)
        vars(self).update(_changes=copy.deepcopy(dict(changes)), room=read_only(dict(room)))
        if changes:
            self.for_seed(0)

    @lru_cache(maxsize=8)  # noqa: B019 - it holds little but these
    def for_seed(self, seed: int) -> Scenario:
        world = Scenario._of(invent(int(seed)), Source())
        world = world.changed(self._changes) if self._changes else world
        vars(world).update(dealt_from=self, world_number=int(seed))
        return world

    def resolved(self) -> dict[str, Any]:
        """Not a scenario file, but `load_scenario` opens it."""
        return {"name": self.name, WORLDS: copy.deepcopy(self._changes)}

    def changed(self, changes: Mapping[str, Any]) -> "Worlds":
        return Worlds({**self._changes, **changes})

    def widened(self, unit_slots: int, site_slots: int, mine_slots: int, **others: int) -> "Worlds":
        wanted = {"unit_slots": unit_slots, "site_slots": site_slots, "mine_slots": mine_slots, **others}
        return Worlds(self._changes, {name: max(slots, wanted.get(name, 0)) for name, slots in self.room.items()})

    def __getattr__(self, name: str) -> NoReturn:
        if name in Scenario.__annotations__:
            self.single()
        raise AttributeError(name)

    def single(self) -> NoReturn:
        raise InputError(
            "worlds has other armies and rules for each seed, and this needs one scenario; name one, such as world-7"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Worlds, (self._changes, dict(self.room))


def _sealed(plans: list[Plan]) -> Plan:
    cast(Any, plans).flags.writeable = False
    return plans[0]


def _unpickled(document: dict[str, Any], room: dict[str, int], *slots: int) -> Scenario:
    return Scenario(document).widened(*slots, **room)


ScenarioLike = Scenario | str | os.PathLike[str] | Mapping[str, Any]


def load_scenario(source: ScenarioLike = "skirmish", rules: Mapping[str, Any] | None = None) -> Scenario:
    """A built-in scenario, a TOML file or a dict of the same keys, with `rules` overriding its own."""
    if isinstance(source, Scenario):
        scenario = source
    elif isinstance(source, Mapping):
        scenario = stored_scenario(source) if WORLDS in source else Scenario._of(source, Source())
    elif isinstance(source, str) and is_built_in(source):
        scenario = _built_in(fold(source))
    elif not isinstance(source, str | os.PathLike):
        raise InputError(f"a scenario is a name, a path or a dict, not {quoted(source)}")
    elif Path(source).suffix or os.path.exists(source):  # noqa: PTH110 - Path.exists raises at a name too long
        scenario = Scenario._of(*read_file(Path(source)))
    else:
        raise InputError(f"there is no scenario or file called {str(source)!r}; {suggest(str(source), SCENARIOS)}")
    return scenario.changed(rules) if rules else scenario


def titled(scenario: Scenario, source: ScenarioLike) -> Scenario:
    """One with no name takes its file's, for showing to people. Checkpoints and kept games know it without."""
    if scenario.name != _UNTITLED or not isinstance(source, str | os.PathLike):
        return scenario
    title = "".join(filter(str.isprintable, Path(source).stem)).strip()[:60]
    return scenario.changed({"name": title}) if title else scenario


def stored_scenario(document: Mapping[str, Any]) -> Scenario:
    """What `resolved` gave, be it of one scenario or of `worlds`. It reads no file."""
    return Worlds(document[WORLDS]) if document.keys() == {"name", WORLDS} else Scenario(document)


def is_built_in(name: str) -> bool:
    return fold(name) in SCENARIOS or bool(_ONE_WORLD.fullmatch(fold(name)))


def check_faction(name: str) -> tuple[dict[str, Any], tuple[str, ...]] | None:
    """A faction alone, built in or a file: its resolved definitions and its warnings. None if it is no faction."""
    is_file = not is_built_in(name) and os.path.isfile(name)  # noqa: PTH113 - as in `load_scenario`
    if fold(name) not in FACTION_FILES and not (is_file and "faction" in read_file(Path(name))[0]):
        return None
    parsed = parse({"include": [name]}, Source(), may_read=True)
    with parsed.origins.blamed():
        check_definitions(resolved := resolve(parsed))
    document = resolved.document()
    return {key: document[key] for key in ("format", "factions", *DEFINITIONS)}, warnings_of(parsed, resolved)


def _built_in(name: str) -> Scenario:
    world = _ONE_WORLD.fullmatch(name)
    return Scenario._of(invent(int(world[1])), Source()) if world else _listed(name)


@cache
def _listed(name: str) -> Scenario:
    return Worlds() if name == WORLDS else Scenario._of(*read_file(SCENARIO_FILES[name]))
