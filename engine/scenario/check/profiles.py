"""What the rules forbid a profile or a weapon, once its bases are filled in."""

from collections.abc import Iterable

from dreadfield.engine.inputs.errors import require, require_known
from dreadfield.engine.inputs.validation import Table
from dreadfield.engine.model.enums import Trait
from dreadfield.engine.scenario import catalogue
from dreadfield.engine.scenario.resolve import Resolved
from dreadfield.engine.scenario.resolve.names import weapons_of
from dreadfield.engine.scenario.schema import NOTHING, Profile, ScenarioFile, WeaponTable

_VEHICLE_TRAITS = [trait.label for trait in Trait if trait.row.bearer == "vehicle"]
_FOOT_TRAITS = [trait.label for trait in Trait if trait.row.bearer == "foot"]
_NEVER_PSYCHIC = [trait.label for trait in Trait if trait.row.bars_psionics]
_VEHICLE_KEYS = (
    *("hull_armour", "manoeuvrability", "cruising_speed", "crew", "skills"),
    *("cannon", "shell", "shells", "hull_weapon", "pintle_weapon"),
)
_FOOT_KEYS = ("weapon", "second_weapon", "special_weapon", "melee_weapon")
_GUN_KEYS = (
    *("single", "semi_auto", "full_auto", "blast", "concussive", "accurate", "reliable", "spray", "storm"),
    *("move_or_fire", "engine_fed", "magazine", "clips", "reload"),
)


def _refuse_keys(table: Table, keys: Iterable[str], where: str, cause: str) -> None:
    """Keys that mean nothing here must have their defaults."""
    fields = type(table).model_fields
    for key in keys:
        require(getattr(table, key) == fields[key].default, f"{where}.{key}", cause)


def check_weapons(file: ScenarioFile) -> None:
    for key, weapon in file.weapons.items():
        _check_weapon(weapon, f"weapons.{key}")


def _check_weapon(weapon: WeaponTable, where: str) -> None:
    if weapon.range == 0:
        _refuse_keys(weapon, _GUN_KEYS, where, "only a gun has that; remove the key, or give the weapon a range")
        return
    _refuse_keys(weapon, ["parries"], where, "a gun cannot parry; remove the key or the range (MELEE-2)")
    fires = weapon.single or weapon.semi_auto or weapon.full_auto
    require(fires, f"{where}.single", "the gun has no rate of fire; give it single, semi_auto or full_auto")
    require(not (weapon.spray and weapon.blast), f"{where}.blast", "a weapon sprays or blasts; remove one (SHOOT-3)")


def check_profiles(resolved: Resolved) -> None:
    """Each kind of model, as its members and options leave it."""
    file, checked = resolved.file, set[int]()
    kinds = {weapon.kind for weapon in (catalogue.catalogue().weapons | file.weapons).values() if weapon.kind}
    for entry in (*resolved.samples, *resolved.entries):
        for kind in entry.kinds:
            if id(kind.profile) not in checked:
                checked.add(id(kind.profile))
                _check_profile(file, kind.profile, kinds, entry.where + kind.part)


def _check_profile(file: ScenarioFile, profile: Profile, kinds: set[str], where: str) -> None:
    for key, carried in weapons_of(profile).items():
        weapon, name = file.weapons[carried], file.bare(carried)
        if key == "melee_weapon":
            require(weapon.range == 0, f"{where}.{key}", f"{name!r} is a gun; choose a weapon with no range")
        else:
            require(weapon.range > 0, f"{where}.{key}", f"{name!r} cannot be fired; give it a range")
    for kind in profile.fears:
        require_known(kind, kinds, f"{where}.fears", "no weapon is of the kind")
    alone = profile.integrity or {"character", "monster", "robot"} & set(profile.traits)
    cause = "a character, monster, robot or vehicle is one model (CORE-2)"
    require(not alone or profile.models == (1, 1), f"{where}.models", cause)
    if profile.psi_level is not None:
        _check_psychic(profile, profile.psi_level, f"{where}.psi_level")
    require(profile.psi_level or not profile.powers, f"{where}.powers", "only a psychic has them; give it a psi_level")
    if profile.integrity:
        _check_vehicle(profile, where)
        return
    _refuse_keys(profile, _VEHICLE_KEYS, where, "only a vehicle has that; remove the key, or give it integrity")
    for trait in _VEHICLE_TRAITS:
        require(trait not in profile.traits, f"{where}.traits", f"only a vehicle can be {trait!r}; remove the trait")


def _check_psychic(profile: Profile, levels: tuple[int, int], where: str) -> None:
    require(levels[0] >= 1 and levels[1] <= 3, where, "a psychic is of level 1, 2 or 3 (PSI-1)")
    for trait in _NEVER_PSYCHIC:
        cause = f"a {trait} cannot be a psychic; of supernatural creatures only vampires can (PSI-1)"
        require(trait not in profile.traits, where, cause)
    mindful = profile.nature == "living" or "vampire" in profile.traits
    require(mindful, where, "only the living and vampires can be psychics (PSI-1)")
    require("character" in profile.traits, where, "a psychic is a character; add that trait (PSI-1)")


def _check_vehicle(profile: Profile, where: str) -> None:
    require(profile.crew, f"{where}.crew", "a vehicle needs at least one crew member (VEHICLE-1)")
    for trait in _FOOT_TRAITS:
        cause = f"a vehicle cannot have the trait {trait!r}; remove it (CORE-2)"
        require(trait not in profile.traits, f"{where}.traits", cause)
    require(profile.nature == "machine", f"{where}.nature", 'a vehicle\'s nature is "machine"')
    _refuse_keys(profile, _FOOT_KEYS, where, "a vehicle has a cannon, hull_weapon and pintle_weapon instead (TANK-5)")
    stocked = profile.shell in (None, NOTHING) or f"cannon.{profile.shell}" in weapons_of(profile)
    require(stocked, f"{where}.shell", f"the cannon has no {profile.shell!r} shell; add one to its cannon table")
