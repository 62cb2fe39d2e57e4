"""What the rules forbid a scenario's listed units and its pool."""

from dreadfield.engine.inputs.errors import InputError, require, require_known
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.state import MAX_UNITS
from dreadfield.engine.rules.core.units import footprint
from dreadfield.engine.scenario.resolve import Entry, Resolved, models_in
from dreadfield.engine.scenario.schema import Armies, PoolTable, Profile, ScenarioFile, UnitTable

EVERYONE = "everyone"
_UNBREAKABLE = {"unbreakable", "swarm", "robot"}


def check_armies(resolved: Resolved) -> None:
    file, names = resolved.file, set[str]()
    for side in Side:
        _check_roster(resolved, side)
    if file.armies and not file.armies.factions:
        _check_pool(resolved, file.armies)
    foes = resolved.profile_names() | _hated_by_factions(file)
    for entry in resolved.entries:
        if isinstance(entry.table, UnitTable) and (name := entry.table.name):
            require(fold(name) not in names, f"{entry.where}.name", f"another unit is called {name!r}; rename one")
            names.add(fold(name))
        if not entry.faction:
            _check_grudges(file, entry, foes)


def _check_roster(resolved: Resolved, side: Side) -> None:
    label, armies, roster = side.label, resolved.file.armies, resolved.listed(side)
    require(roster or armies, label, f"the side has no units; add a [[{label}]] table or [armies]")
    if psychics := [entry.where for entry, _ in roster if entry.profile.psi_level][1:]:
        raise InputError(f"a side has at most one psychic, and {label} has {len(psychics) + 1} (PSI-1)", psychics[0])
    if generals := [entry.where for entry, unit in roster if unit.general][1:]:
        raise InputError("a roster names at most one general; remove one (CORE-2)", f"{generals[0]}.general")
    squads = {fold(unit.name): entry.profile for entry, unit in roster if unit.name}
    for entry, unit in roster:
        require(unit.at or unit.spread == (0, 0), f"{entry.where}.spread", "needs an at to spread round")
        if unit.joined:
            _check_joining(resolved.file, unit, entry.profile, squads, entry.where)
    if armies and (armies.pool or "units" in armies.model_fields_set):
        cause = f"with its listed units {label} would pass the limit of {MAX_UNITS}"
        require(len(roster) + armies.units[1] <= MAX_UNITS, "armies.units", cause)


def _check_joining(
    file: ScenarioFile, unit: UnitTable, character: Profile, squads: dict[str, Profile], key: str
) -> None:
    where = f"{key}.joined"
    require_known(fold(unit.joined), squads, where, "its side has no unit called")
    squad = squads[fold(unit.joined)]
    require("character" in character.traits, where, "only a character joins a squad (CHAR-1)")
    require(squad.models[0] > 1, where, f"{unit.joined!r} is not a squad of two or more models (CHAR-1)")
    for own, given in (("at", unit.at is not None), ("facing", unit.facing is not None), ("hidden", unit.hidden)):
        require(not given, f"{key}.{own}", f"a character that has joined a squad shares its {own}; remove the key")
    fits = character.base <= footprint(squad.base, squad.models[0])
    require(fits, where, "the character's base is wider than the whole squad; make it smaller (CHAR-1)")
    require("swarm" not in squad.traits, where, "no character may join a swarm (CHAR-8)")
    allowed = not _UNBREAKABLE & set(squad.traits) or _UNBREAKABLE & set(character.traits)
    cause = "only an Unbreakable character may join an Unbreakable unit (CHAR-8)"
    require(allowed or dict(file.rules)["anyone_joins_unbreakable"], where, cause)


def _check_pool(resolved: Resolved, armies: Armies) -> None:
    cure = 'add a pool, or a faction for each side, as in red = "orks.toml"'
    require(armies.pool, "armies", f"there is nothing to draw from; {cure}")
    pool = {entry.where: (entry, entry.table) for entry in resolved.entries if isinstance(entry.table, PoolTable)}
    for side in Side:
        profiles = [entry.profile for entry, _ in pool.values() if entry.side in (None, side)]
        ordinary = any(not (profile.integrity or profile.psi_level) for profile in profiles)
        cause = f"{side.label} needs something to draw that is neither a vehicle nor a psychic"
        require(ordinary, "armies.pool", cause)
    for where, (entry, table) in pool.items():
        cause = "only a character joins squads (CHAR-1)"
        require(not table.joins or "character" in entry.profile.traits, f"{where}.joins", cause)
        cause = "mirrored armies draw the same units; remove the key"
        require(not (table.side and armies.mirrored), f"{where}.side", cause)


def _hated_by_factions(file: ScenarioFile) -> set[str]:
    """A faction may hate those of another that is not in this scenario."""
    profiles = [profile for key, profile in file.profiles.items() if file.faction_of(key)]
    return {fold(name) for profile in profiles for model in models_in(profile) for name in model.hates}


def _check_grudges(file: ScenarioFile, entry: Entry, profiles: set[str]) -> None:
    """A unit of the pool may serve either side, so it hates no unit by name, and a side only if it has one."""
    known = {EVERYONE, *profiles}
    if entry.side is not None:
        enemy = Side(1 - entry.side).label
        known.add(enemy)
        if isinstance(entry.table, UnitTable):
            known |= {fold(foe.name) for foe in getattr(file, enemy) if foe.name}
    for kind in entry.kinds:
        for hated in kind.profile.hates:
            cause = "no enemy unit, profile or side that it could hate is called"
            require_known(fold(hated), known, f"{entry.where}{kind.part}.hates", cause)
