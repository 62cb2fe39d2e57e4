"""What the rules forbid a scenario's table and armies, beyond the limits on single keys."""

from collections.abc import Collection

from dreadfield.engine.inputs.errors import InputError, suggest
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.model.enums import Ground
from dreadfield.engine.model.state import MAX_OBJECTIVES, MAX_TERRAIN, MAX_UNITS
from dreadfield.engine.rules.core.units import footprint
from dreadfield.engine.scenario.catalogue import catalogue
from dreadfield.engine.scenario.schema import TERRAIN_KEYS, PoolTable, Profile, ScenarioFile, TerrainTable, UnitTable

EVERYONE = "everyone"
_UNBREAKABLE = {"unbreakable", "swarm", "robot"}
_ENEMY = {"red": "blue", "blue": "red"}


def require(condition: object, where: str, cause: str) -> None:
    if not condition:
        raise InputError(f"{where}: {cause}")


def require_known(name: str, known: Collection[str], where: str, cause: str) -> None:
    if name not in known:
        raise InputError(f"{where}: {cause} {name!r}; {suggest(name, known)}")


def check_armies(file: ScenarioFile, profiles: dict[str, Profile]) -> None:
    """`profiles` holds each entry's own profile, by its key."""
    names: set[str] = set()
    for side in _ENEMY:
        _check_roster(file, side, profiles)
    for key, entry in file.entries().items():
        if isinstance(entry, PoolTable):
            _check_pool_entry(file, entry, profiles[key], key)
        elif entry.name:
            require(fold(entry.name) not in names, f"{key}.name", f"another unit is called {entry.name!r}; rename one")
            names.add(fold(entry.name))
        _check_grudges(file, entry, profiles[key], key)


def _check_roster(file: ScenarioFile, side: str, profiles: dict[str, Profile]) -> None:
    roster: dict[str, UnitTable] = {f"{side}[{n}]": unit for n, unit in enumerate(getattr(file, side), 1)}
    require(roster or file.armies, side, f"the side has no units; add a [[{side}]] table or [armies]")
    if psychics := [key for key in roster if profiles[key].psi_level][1:]:
        raise InputError(f"{psychics[0]}: a side has at most one psychic, and {side} has {len(psychics) + 1} (PSI-1)")
    if generals := [key for key, unit in roster.items() if unit.general][1:]:
        raise InputError(f"{generals[0]}.general: a roster names at most one general; remove one (CORE-2)")
    squads = {fold(unit.name): profiles[key] for key, unit in roster.items() if unit.name}
    for key, unit in roster.items():
        require(unit.at or unit.spread == (0, 0), f"{key}.spread", "needs an at to spread round")
        if unit.joined:
            _check_joining(file, unit, profiles[key], squads, key)
    if file.armies:
        cause = f"with its listed units {side} would pass the limit of {MAX_UNITS}"
        require(len(roster) + file.armies.units[1] <= MAX_UNITS, "armies.units", cause)
        pool = [
            profiles[key]
            for key, entry in file.entries().items()
            if isinstance(entry, PoolTable) and entry.side in (None, side)
        ]
        ordinary = any(not (profile.integrity or profile.psi_level) for profile in pool)
        require(ordinary, "armies.pool", f"{side} needs something to draw that is neither a vehicle nor a psychic")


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


def _check_pool_entry(file: ScenarioFile, entry: PoolTable, profile: Profile, key: str) -> None:
    require(not entry.joins or "character" in profile.traits, f"{key}.joins", "only a character joins squads (CHAR-1)")
    mirrored = file.armies and file.armies.mirrored
    require(not (entry.side and mirrored), f"{key}.side", "mirrored armies draw the same units; remove the key")


def _check_grudges(file: ScenarioFile, entry: UnitTable | PoolTable, profile: Profile, key: str) -> None:
    """A unit of the pool may serve either side, so it hates no unit by name, and a side only if it has one."""
    known = {EVERYONE, *file.profiles, *catalogue().profiles}
    if side := (entry.side if isinstance(entry, PoolTable) else key.partition("[")[0]):
        known.add(_ENEMY[side])
    if side and isinstance(entry, UnitTable):
        known |= {fold(foe.name) for foe in getattr(file, _ENEMY[side]) if foe.name}
    for hated in profile.hates:
        require_known(fold(hated), known, f"{key}.hates", "no enemy unit, profile or side that it could hate is called")


def check_table(file: ScenarioFile) -> None:
    width, depth = file.table
    for key in ("red", "blue", "terrain", "objectives"):
        for number, thing in enumerate(getattr(file, key), 1):
            across, deep = getattr(thing, "spread", (0, 0))
            on_table = thing.at is None or (
                across / 2 <= thing.at[0] <= width - across / 2 and deep / 2 <= thing.at[1] <= depth - deep / 2
            )
            subject = "its spread reaches" if across or deep else "it is"
            require(on_table, f"{key}[{number}].at", f"{subject} off the table, which is {width:g} by {depth:g}")
    usual = file.zone == ScenarioFile.model_fields["zone"].default
    require(usual or file.zone <= depth / 2, "zone", f"the zones would overlap; the limit is {depth / 2:g}")
    for number, piece in enumerate(file.terrain, 1):
        _check_piece(piece, f"terrain[{number}]")
    most = {ground: getattr(file.scenery, ground.label)[1] for ground in Ground}
    pieces = len(file.terrain) + 2 * (sum(most.values()) - most[Ground.OBJECTIVE])
    cause = f"there could be {pieces} pieces of terrain, and the limit is {MAX_TERRAIN}"
    require(pieces <= MAX_TERRAIN, "scenery", cause)
    objectives = len(file.objectives) + most[Ground.OBJECTIVE]
    require(objectives <= MAX_OBJECTIVES, "scenery.objective", f"the limit is {MAX_OBJECTIVES} objectives in all")


def _check_piece(piece: TerrainTable, where: str) -> None:
    for key, kind in TERRAIN_KEYS.items():
        cause = f"only a {kind} has one, and this is a {piece.kind}; remove the key"
        require(kind == piece.kind or key not in piece.model_fields_set, f"{where}.{key}", cause)
    cause = 'a minefield needs one: "red" or "blue" (SITE-4)'
    require(piece.kind != "minefield" or piece.owner, f"{where}.owner", cause)
