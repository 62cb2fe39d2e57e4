"""The changes to a scenario that might take a finding's effect away."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from dreadfield.engine import Scenario
from dreadfield.engine.model.rule_settings import FORMER_RULES
from dreadfield.engine.scenario.catalogue import catalogue
from dreadfield.engine.scenario.resolve import Entry
from dreadfield.engine.scenario.resolve.bases import from_catalogue
from dreadfield.engine.scenario.resolve.names import weapons_of
from dreadfield.engine.scenario.schema import Profile, RulesTable

_FAMILIES = {
    "fear": ("FEAR", "fear"),
    "terror": ("TERROR", "terror"),
    "stupidity": ("STUPID", "stupid"),
    "frenzy": ("FRENZY", "frenzy"),
    "hatred": ("HATE", "hates"),
    "panic": ("PANIC", "unbreakable"),
    "psi": ("PSI", "psychic"),
}
"""What its switches begin with: the family's ids, and the mark of a unit that it favours or hinders."""
_MOST_HOUSE_RULES = 12


@dataclass(frozen=True)
class Suspect:
    name: str
    """Worded to follow "with", as in "with terror switched off"."""
    changes: dict[str, Any] = field(default_factory=dict)
    rule: str | None = None
    """The id, or the family of ids, in the rulebook."""
    parts: tuple["Suspect", ...] = ()
    """Looked into if the whole is guilty."""
    forbidden: str | None = None
    """An option that is taken from the player, in place of a change to the scenario."""
    sweeping: bool = False
    """It would cure nearly any such fault, and so says little of the cause."""


def families(scenario: Scenario, fired: set[str], profile: Profile | None = None) -> Iterator[Suspect]:
    """The families of rules that came into play; with a profile, only those that single it out."""
    rules = scenario.file.rules.model_dump()
    marks = (
        {*profile.traits, *["hates"] * bool(profile.hates), *["psychic"] * bool(profile.psi_level)} if profile else None
    )
    for family, (ids, mark) in _FAMILIES.items():
        switches = [
            name for name, on in rules.items() if on is True and (name == family or name.startswith(f"{family}_"))
        ]
        if switches and ids in fired and (marks is None or any(each.startswith(mark) for each in marks)):
            parts = [Suspect(f"{name} switched off", {name: False}, ids) for name in switches if len(switches) > 1]
            name = "psionics" if family == "psi" else family
            yield Suspect(f"{name} switched off", dict.fromkeys(switches, False), ids, tuple(parts))


def house_rules(scenario: Scenario, entry: Entry | None = None) -> Iterator[Suspect]:
    """Wherever the scenario departs from the standard rules and the catalogue; with an entry, as bears on it."""
    file, standard = scenario.file, RulesTable().model_dump()
    models = [kind.profile for kind in entry.kinds] if entry else []
    own = {name for model in models for name in (*weapons_of(model).values(), *model.traits, *(model.powers or ()))}
    edits = [
        Suspect(f"{name} back at {str(standard[name]).lower()}", {name: standard[name]})
        for name, value in file.rules.model_dump().items()
        if value not in (standard[name], FORMER_RULES.get(name))  # An older file's default is not its author's doing.
    ]
    for table in ("profiles", "weapons"):
        for name, given in getattr(file, table).items():
            if name in getattr(catalogue(), table) and (not entry or name in (entry.table.profile, *own)):
                old = type(given).read(from_catalogue(table, name)).model_dump(mode="json")
                if keys := [key for key, value in given.model_dump(mode="json").items() if value != old[key]]:
                    title = f"{name}'s {' and '.join(keys)} as in the catalogue"
                    edits.append(Suspect(title, {table: {name: {key: old[key] for key in keys}}}))
    for name, trait in file.traits.items():
        if not entry or name in own:
            # A trait must do something, so it is left a modifier of nothing.
            idle: dict[str, Any] = {"modifiers": dict.fromkeys(trait.modifiers or ["initiative"], 0)}
            idle |= {"rerolls": [], "grants": [], "on": None, "effect": None, "roll": 0, "uses": 0}
            edits.append(Suspect(f"the trait {file.bare(name)} switched off", {"traits": {name: idle}}))
    yield from edits[:_MOST_HOUSE_RULES]
    if len(edits) > 1:
        together: dict[str, Any] = {}
        for key, value in (change for edit in edits for change in edit.changes.items()):
            together[key] = together.get(key, {}) | value if isinstance(value, dict) else value
        yield Suspect(
            "all of the scenario's own rules and numbers undone", together, parts=tuple(edits[_MOST_HOUSE_RULES:])
        )


def table(scenario: Scenario) -> Iterator[Suspect]:
    file = scenario.file
    if file.objectives or file.scenery.objective[1]:
        places = [{"at": each["at"]} for each in scenario.resolved()["objectives"]]
        own_worths = {"objectives": places} if any(each.worth for each in file.objectives) else {}
        yield Suspect("objectives worth nothing", {"objective_worth": 0} | own_worths, "CORE-10")
    if file.terrain:
        pieces = scenario.resolved()["terrain"]
        parts = [
            Suspect(f"no {kind} on the table", {"terrain": [piece for piece in pieces if piece["kind"] != kind]})
            for kind in dict.fromkeys(piece["kind"] for piece in pieces)
        ]
        yield Suspect("the terrain cleared", {"terrain": []}, parts=tuple(parts) if len(parts) > 1 else ())
    if any(file.head_start):
        yield Suspect("no head start", {"head_start": 0})
    if file.mission.first:
        yield Suspect("a roll for who goes first", {"mission.first": None}, "CORE-5")


def armies(scenario: Scenario) -> Iterator[Suspect]:
    """Blue is given red's army, turned about the centre of the table."""
    document, (width, depth) = scenario.resolved(), scenario.file.table
    twins = []
    for unit in document["red"]:
        twin = unit | {key: f"{unit[key][:70]} (twin)" for key in ("name", "joined") if unit.get(key)}
        if unit.get("at"):
            twin["at"] = [width - unit["at"][0], depth - unit["at"][1]]
        if unit.get("facing") is not None:
            twin["facing"] = (unit["facing"] + 180) % 360
        twins.append(twin)
    drawn = document.get("armies", {})
    changes: dict[str, Any] = {"blue": twins} | ({"armies.mirrored": True} if drawn else {})
    if pool := drawn.get("pool"):
        reds = [entry for entry in pool if entry.get("side") != "blue"]
        changes["armies.pool"] = [{key: value for key, value in entry.items() if key != "side"} for entry in reds]
    elif drawn:
        changes["armies.blue"] = []
    yield Suspect("the same army on both sides", changes, sweeping=True)
