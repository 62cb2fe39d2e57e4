"""What the rules forbid a scenario, beyond the limits on single keys."""

from dreadfield.engine.errors import InputError, suggest
from dreadfield.engine.setup.catalogue import catalogue, weapon_named, weapons_of
from dreadfield.engine.setup.schema import NOTHING, PoolTable, Profile, ScenarioFile, UnitTable
from dreadfield.engine.state import MAX_OBJECTIVES, MAX_TERRAIN, MAX_UNITS
from dreadfield.engine.terms import Ground, Trait
from dreadfield.engine.validation import fold

BUILT_IN_TRAITS = [trait.label for trait in Trait if trait < Trait.BLESSED]
EVERYONE = "everyone"
_UNBREAKABLE = {"unbreakable", "swarm", "robot"}
_MELEE_ONLY = "melee_weapon"


def _require(condition: object, where: str, cause: str) -> None:
    if not condition:
        raise InputError(f"{where}: {cause}")


def check_profile(file: ScenarioFile, profile: Profile, where: str) -> None:
    known = [*BUILT_IN_TRAITS, *file.traits]
    for trait in profile.traits:
        _require(trait in known, f"{where}.traits", f"there is no trait {trait!r}; {suggest(trait, known)}")
    for key, name in weapons_of(profile).items():
        weapon = weapon_named(file, name, f"{where}.{key}")
        _require(
            key != _MELEE_ONLY or weapon.range == 0,
            f"{where}.{key}",
            f"{name!r} is a gun; choose a weapon with no range",
        )
        fires = weapon.range > 0 and (weapon.single or weapon.semi_auto or weapon.full_auto)
        _require(
            key == _MELEE_ONLY or fires,
            f"{where}.{key}",
            f"{name!r} cannot be fired; give it a range and a rate of fire",
        )
    kinds = {weapon.kind for weapon in (catalogue().weapons | file.weapons).values() if weapon.kind}
    for kind in profile.fears:
        _require(kind in kinds, f"{where}.fears", f"no weapon is of the kind {kind!r}; {suggest(kind, kinds)}")
    alone = profile.integrity or {"character", "monster", "robot"} & set(profile.traits)
    _require(
        not alone or profile.models == (1, 1),
        f"{where}.models",
        "a character, monster, robot or vehicle is one model (CORE-2)",
    )
    _check_vehicle(profile, where)
    if profile.psi_level is not None:
        _check_psychic(profile, profile.psi_level, f"{where}.psi_level")


def _check_psychic(profile: Profile, levels: tuple[int, int], where: str) -> None:
    _require(levels[0] >= 1 and levels[1] <= 3, where, "a psychic is of level 1, 2 or 3 (PSI-1)")
    for trait in ("zombie", "rage-victim", "werewolf"):
        _require(
            trait not in profile.traits,
            where,
            f"a {trait} cannot be a psychic; of supernatural creatures only vampires can (PSI-1)",
        )
    mindful = profile.nature == "living" or "vampire" in profile.traits
    _require(mindful, where, "only the living and vampires can be psychics (PSI-1)")
    _require("character" in profile.traits, where, "a psychic is a character; add that trait (PSI-1)")


def _check_vehicle(profile: Profile, where: str) -> None:
    if not profile.integrity:
        mounted = {"hull_weapon", "pintle_weapon", "cannon.he", "cannon.ap", "cannon.hei"} & set(weapons_of(profile))
        _require(not mounted, f"{where}.{min(mounted, default='')}", "only a vehicle mounts one; give it integrity")
        return
    _require(profile.crew, f"{where}.crew", "a vehicle needs at least one crew member (VEHICLE-1)")
    _require("character" not in profile.traits, f"{where}.traits", "a vehicle cannot be a character (CORE-2)")
    _require(profile.nature == "machine", f"{where}.nature", 'a vehicle\'s nature is "machine"')
    carried = {"weapon", "special_weapon", _MELEE_ONLY} & set(weapons_of(profile))
    _require(
        not carried,
        f"{where}.{min(carried, default='')}",
        "a vehicle has a cannon, hull_weapon and pintle_weapon instead (TANK-5)",
    )
    stocked = profile.shell in (None, NOTHING) or f"cannon.{profile.shell}" in weapons_of(profile)
    _require(stocked, f"{where}.shell", f"the cannon has no {profile.shell!r} shell; add one to its cannon table")


def check_armies(file: ScenarioFile, profiles: dict[str, Profile]) -> None:
    """`profiles` holds each entry's own profile, by its key."""
    entries, drawn = file.entries(), file.armies.units[1] if file.armies else 0
    names: set[str] = set()
    for side, roster in (("red", file.red), ("blue", file.blue)):
        _require(roster or file.armies, side, f"the side has no units; add a [[{side}]] table or [armies]")
        _require(
            len(roster) + drawn <= MAX_UNITS,
            "armies.units",
            f"with its listed units {side} would pass the limit of {MAX_UNITS}",
        )
        keys = [key for key in entries if key.startswith(side)]
        psychics = [key for key in keys if profiles[key].psi_level]
        _require(
            len(psychics) < 2,
            "".join(psychics[1:2]),
            f"a side has at most one psychic, and {side} has {len(psychics)} (PSI-1)",
        )
        _require(sum(unit.general for unit in roster) < 2, side, "a roster names at most one general (CORE-2)")
        squads = {fold(unit.name): profiles[key] for key, unit in zip(keys, roster, strict=True) if unit.name}
        for key, unit in zip(keys, roster, strict=True):
            _require(
                fold(unit.name) not in names,
                f"{key}.name",
                f"another unit is called {unit.name!r}; rename one",
            )
            names |= {fold(unit.name)} if unit.name else set()
            _require(unit.at or unit.spread == (0, 0), f"{key}.spread", "needs an at to spread round")
            if unit.joined:
                _check_joining(file, unit, profiles[key], squads, f"{key}.joined")
        if file.armies:
            pool = [
                profiles[key]
                for key, entry in entries.items()
                if isinstance(entry, PoolTable) and entry.side in (None, side)
            ]
            ordinary = any(not (profile.integrity or profile.psi_level) for profile in pool)
            _require(
                ordinary,
                "armies.pool",
                f"{side} needs something to draw that is neither a vehicle nor a psychic",
            )
    for key, entry in entries.items():
        foes = {
            fold(unit.name)
            for side in ("red", "blue")
            if not key.startswith(side)
            for unit in getattr(file, side)
            if unit.name
        }
        known = {EVERYONE, "red", "blue", *foes, *file.profiles, *catalogue().profiles}
        for hated in profiles[key].hates:
            cause = f"no enemy unit, profile or side is called {hated!r}; {suggest(fold(hated), known)}"
            _require(fold(hated) in known, f"{key}.hates", cause)
        _require(
            not isinstance(entry, PoolTable) or not entry.joins or "character" in profiles[key].traits,
            f"{key}.joins",
            "only a character joins squads (CHAR-1)",
        )


def _check_joining(
    file: ScenarioFile, unit: UnitTable, character: Profile, squads: dict[str, Profile], where: str
) -> None:
    name = fold(unit.joined)
    _require(name in squads, where, f"its side has no unit called {unit.joined!r}; {suggest(name, squads)}")
    squad = squads[name]
    _require("character" in character.traits, where, "only a character joins a squad (CHAR-1)")
    _require(squad.models[0] > 1, where, f"{unit.joined!r} is not a squad of two or more models (CHAR-1)")
    _require(unit.at is None, where, "a character stands with its squad; remove its at")
    _require("swarm" not in squad.traits, where, "no character may join a swarm (CHAR-8)")
    allowed = not _UNBREAKABLE & set(squad.traits) or _UNBREAKABLE & set(character.traits)
    _require(
        allowed or dict(file.rules)["anyone_joins_unbreakable"],
        where,
        "only an Unbreakable character may join an Unbreakable unit (CHAR-8)",
    )


def check_table(file: ScenarioFile) -> None:
    width, depth = file.table
    for key in ("red", "blue", "terrain", "objectives"):
        for number, thing in enumerate(getattr(file, key), 1):
            across, deep = getattr(thing, "spread", (0, 0))
            on_table = thing.at is None or (
                across / 2 <= thing.at[0] <= width - across / 2 and deep / 2 <= thing.at[1] <= depth - deep / 2
            )
            _require(on_table, f"{key}[{number}].at", f"it is off the table, which is {width:g} by {depth:g}")
    for number, piece in enumerate(file.terrain, 1):
        _require(
            piece.kind != "minefield" or piece.owner,
            f"terrain[{number}].owner",
            'a minefield needs one: "red" or "blue" (SITE-4)',
        )
    most = {ground: getattr(file.scenery, ground.label)[1] for ground in Ground}
    pieces = len(file.terrain) + 2 * (sum(most.values()) - most[Ground.OBJECTIVE])
    _require(
        pieces <= MAX_TERRAIN,
        "scenery",
        f"there could be {pieces} pieces of terrain, and the limit is {MAX_TERRAIN}",
    )
    _require(
        len(file.objectives) + most[Ground.OBJECTIVE] <= MAX_OBJECTIVES,
        "scenery.objective",
        f"the limit is {MAX_OBJECTIVES} objectives in all",
    )
    for name, trait in file.traits.items():
        _require(
            name not in [known.label for known in Trait],
            f"traits.{name}",
            "a built-in trait has that name; choose another",
        )
        _require(trait.modifiers or trait.rerolls, f"traits.{name}", "it does nothing; add modifiers or rerolls")
        _require(
            (trait.reach == "self") == (trait.within == 0),
            f"traits.{name}.within",
            'goes with a reach of "friends" or "enemies", and each needs the other',
        )
