"""Planning a unit as it stands before the deal: its characteristics, its weapons and its vehicle."""

from dreadfield.engine.model.enums import NOBODY, NOWHERE, Nature, Role, Shell
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.kinds import AS_DRAWN, kind_at
from dreadfield.engine.scenario.plan.house_rules import trait_bits
from dreadfield.engine.scenario.plan.numbering import Numbers
from dreadfield.engine.scenario.resolve import Entry
from dreadfield.engine.scenario.schema import NOTHING, Profile, Skills

_CHARACTERISTICS = [
    "move",
    "weapon_skill",
    "ballistic_skill",
    "strength",
    "toughness",
    "wounds",
    "initiative",
    "attacks",
    "armour",
    "action_points",
    "points",
    "force_field",
    "ward",
]


def set_unit(unit: Unit, entry: Entry, state: State, numbers: Numbers) -> None:
    profile = entry.profile
    _set_kinds(unit, entry, numbers)
    if profile.metres_per_inch:
        unit.move *= profile.metres_per_inch / state.rules.metres_per_inch
    unit.building, unit.dreads, unit.struck_by, unit.breaks_from = NOWHERE, NOBODY, NOBODY, NOBODY
    unit.shot_by = NOBODY
    unit.bulk, unit.nature = profile.size, Nature.labelled(profile.nature)
    feared = {name for kind in entry.kinds for name in kind.profile.fears}
    unit.fears = sum(1 << numbers.weapon_kinds[name] for name in feared if name in numbers.weapon_kinds)
    unit.special_gun = numbers.weapons[profile.special_weapon]
    unit.rerolls = state.rules.hero_rerolls if "hero" in profile.traits else 0
    if profile.integrity:
        _set_vehicle(unit, profile, state, numbers)


def _set_kinds(unit: Unit, entry: Entry, numbers: Numbers) -> None:
    unit.other_count = len(entry.kinds) - 1
    unit.traits = trait_bits({name for kind in entry.kinds for name in kind.profile.traits}, numbers)[0]
    for number, given in enumerate(entry.kinds):
        kind, profile = kind_at(unit, number), given.profile
        for name in _CHARACTERISTICS:
            setattr(kind, name, getattr(profile, name))
        kind.first_model = sum(later.models for later in entry.kinds[number + 1 :])
        built_in, kind.house_traits = trait_bits(profile.traits, numbers)
        kind.lacks = unit.traits & ~built_in
        kind.gun, kind.blade = numbers.weapons[profile.weapon], numbers.weapons[profile.melee_weapon]
        kind.second_gun = numbers.weapons[profile.second_weapon]
        if number:
            kind.second_gun = kind.second_gun or numbers.weapons[profile.special_weapon]
            kind.leadership = AS_DRAWN if profile.leadership == entry.profile.leadership else profile.leadership[1]


def _set_vehicle(unit: Unit, profile: Profile, state: State, numbers: Numbers) -> None:
    vehicle, unit.is_vehicle = unit.vehicle, True
    vehicle.integrity = vehicle.full_integrity = profile.integrity
    vehicle.armour[:], vehicle.manoeuvrability = list(profile.hull_armour), profile.manoeuvrability
    vehicle.turret, vehicle.run_up = 1, 2 * profile.base
    for role in profile.crew:
        crewman = vehicle.crew[Role.labelled(role)]
        crewman.wounds = profile.wounds
        for skill, value in profile.skills.get(role, Skills()):
            setattr(crewman, skill, profile.ballistic_skill if value is None else value)
    for mount, name in ((Role.COMMANDER, profile.pintle_weapon), (Role.LOADER, profile.hull_weapon)):
        gun, weapon = vehicle.guns[mount], state.weapons[numbers.weapons[name]]
        gun.weapon, gun.rounds, gun.clips = numbers.weapons[name], weapon.magazine, weapon.clips - 1
    shells = [shell for shell in Shell if profile.cannon.get(shell.label, NOTHING) != NOTHING]
    for shell in shells:
        vehicle.shells[shell] = vehicle.guns[Role.GUNNER].weapon = numbers.weapons[profile.cannon[shell.label]]
    first = Shell.labelled(profile.shell) if profile.shell else shells[0] if shells else Shell.NONE
    vehicle.shell = vehicle.next_shell = first if profile.shells else Shell.NONE
    vehicle.guns[Role.GUNNER].rounds = profile.shells - (vehicle.shell != Shell.NONE)
