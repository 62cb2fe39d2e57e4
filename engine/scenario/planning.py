"""Turning a checked scenario file into the kernel's plan."""

import cmath
import math

from dreadfield.engine.deal.plan import Plan, Recruit, Span
from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.jit.records import fields_of, new
from dreadfield.engine.model.enums import (
    FIRST_HOUSE_TRAIT,
    NOBODY,
    NOWHERE,
    Door,
    Ground,
    Nature,
    Reach,
    Result,
    Role,
    Shell,
    Side,
    Stat,
    Trait,
    When,
)
from dreadfield.engine.model.state import MAX_MODIFIERS, MAX_UNITS, MAX_WEAPONS, Modifier, State, Unit, Weapon
from dreadfield.engine.model.verbs import action_starts
from dreadfield.engine.rules.combat.blasts import EXPLOSION
from dreadfield.engine.scenario.catalogue import weapons_of
from dreadfield.engine.scenario.checks import EVERYONE
from dreadfield.engine.scenario.schema import (
    DOORS,
    NOTHING,
    PoolTable,
    Profile,
    ScenarioFile,
    Skills,
    UnitTable,
    WeaponTable,
)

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
]
_MOST_NAMES = 63
"""Sets of profiles and of kinds of weapon are bit masks."""


def trait_numbers(file: ScenarioFile) -> dict[str, int]:
    house = {name: FIRST_HOUSE_TRAIT + number for number, name in enumerate(file.traits)}
    return {trait.label: int(trait) for trait in Trait} | house


def _set_span(span: Span, given: tuple[int, int]) -> None:
    span.least, span.most = given


def _numbered(names: list[str], first: int, limit: int, what: str) -> dict[str, int]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names), first)}
    if first + len(numbers) > limit:
        raise InputError(f"{what}: {len(numbers)} are in use, and the limit is {limit - first}")
    return numbers


class Planner:
    """`file` holds flattened profiles and weapons, and `profiles` each entry's own, by its key."""

    def __init__(self, file: ScenarioFile, profiles: dict[str, Profile]) -> None:
        self.file, self.profiles, self.plan = file, profiles, new(Plan)
        carried = [name for profile in profiles.values() for name in weapons_of(profile).values()]
        self.weapons = {NOTHING: 0} | _numbered(carried, EXPLOSION + 1, MAX_WEAPONS, "weapons")
        self.kinds = _numbered(
            [kind for name in carried if (kind := file.weapons[name].kind)], 1, _MOST_NAMES, "weapons' kinds"
        )
        self.profile_numbers = _numbered(
            [entry.profile for entry in file.entries().values()], 0, _MOST_NAMES, "profiles"
        )
        self.traits = trait_numbers(file)
        self._set_rules(self.plan.start)
        self._set_modifiers(self.plan.start)
        self._set_armies(self.plan)
        self._set_table(self.plan)

    def _set_rules(self, state: State) -> None:
        for name, value in dict(self.file.rules).items():
            setattr(state.rules, name, value)
        rules = state.rules
        self._set_weapon(state.weapons[EXPLOSION], WeaponTable(dice=rules.explosion_dice))
        state.weapons[EXPLOSION].blast = rules.explosion_metres / rules.metres_per_inch
        for name, number in self.weapons.items():
            self._set_weapon(
                state.weapons[number], self.file.weapons[name] if number else WeaponTable(adds_strength=True)
            )

    def _set_weapon(self, weapon: Weapon, given: WeaponTable) -> None:
        for name in fields_of(Weapon).keys() & WeaponTable.model_fields.keys():
            setattr(weapon, name, getattr(given, name))
        scale = self.plan.start.rules.metres_per_inch if given.metres else 1
        weapon.reach, weapon.blast = given.range / scale, given.blast / scale
        weapon.sides = 10
        weapon.category = self.kinds.get(given.kind or "", 0)

    def _set_modifiers(self, state: State) -> None:
        """CORE-1: +1 to hit is +10 on a d100. Blessing, Extra power and Guided shot are traits like any other."""
        blessing, reach = int(state.rules.blessing_bonus), round(state.rules.guided_range_bonus)
        for stat in (Stat.BALLISTIC_SKILL, Stat.COMBAT_SCORE, Stat.TOUGHNESS):
            self._add_modifier(Trait.BLESSED, stat, blessing * (10 if stat == Stat.BALLISTIC_SKILL else 1))
        for trait, stats in (
            (
                Trait.EMPOWERED,
                (Stat.BALLISTIC_SKILL, Stat.COMBAT_SCORE, Stat.STRENGTH, Stat.SHOT_DAMAGE, Stat.TOUGHNESS),
            ),
            (Trait.GUIDED, (Stat.BALLISTIC_SKILL, Stat.SHOT_DAMAGE)),
        ):
            for stat in stats:
                self._add_modifier(trait, stat, 10 if stat == Stat.BALLISTIC_SKILL else 1).per_psi_level = True
        self._add_modifier(Trait.GUIDED, Stat.RANGE, reach)
        for name, house in self.file.traits.items():
            for label in dict.fromkeys([*house.modifiers, *house.rerolls]):
                modifier = self._add_modifier(self.traits[name], Stat.labelled(label), house.modifiers.get(label, 0))
                modifier.reroll, modifier.when = label in house.rerolls, When.labelled(house.when)
                modifier.reach, modifier.within = Reach.labelled(house.reach), house.within
                state.aura_stats |= (house.reach != "self") << Stat.labelled(label)

    def _add_modifier(self, trait: int, stat: Stat, amount: int) -> Modifier:
        state = self.plan.start
        if state.modifier_count == MAX_MODIFIERS:
            room = sum(modifier.trait >= FIRST_HOUSE_TRAIT for modifier in state.modifiers)
            raise InputError(f"traits: there are too many modifiers and re-rolls; the limit is {room} in all")
        modifier = state.modifiers[state.modifier_count]
        modifier.trait, modifier.stat, modifier.amount = trait, stat, amount
        state.modifier_count += 1
        state.modifying_traits |= 1 << trait
        return modifier

    def _set_armies(self, plan: Plan) -> None:
        file, entries = self.file, self.file.entries()
        plan.recruit_starts[:] = [0, len(file.red), len(file.red) + len(file.blue), len(entries)]
        for recruit, (key, entry) in zip(plan.recruits, entries.items(), strict=False):
            self._set_recruit(recruit, entry, self.profiles[key], key)
        names = [(getattr(entry, "name", None) or entry.profile, entry.model_dump_json()) for entry in entries.values()]
        for rank, number in enumerate(sorted(range(len(names)), key=names.__getitem__)):
            plan.recruits[number].unit.rank, plan.recruits[number].unit.shot_by = rank, NOBODY
        if armies := file.armies:
            plan.points, plan.mirrored_armies = armies.points, armies.mirrored
            plan.vehicle_chance, plan.psychic_chance = armies.vehicle_chance, armies.psychic_chance
            if armies.mirrored and any(self.profiles[key].psi_level for key in entries if key.startswith("blue")):
                plan.psychic_chance = 0
            _set_span(plan.drawn_units, armies.units)
        plan.unit_slots = max(len(file.red), len(file.blue)) + plan.drawn_units.most

    def _set_recruit(self, recruit: Recruit, entry: UnitTable | PoolTable, profile: Profile, key: str) -> None:
        unit = recruit.unit
        self._set_unit(unit, profile)
        _set_span(recruit.models, profile.models)
        _set_span(recruit.leadership, profile.leadership)
        _set_span(recruit.psi_level, profile.psi_level or (0, 0))
        recruit.base_radius, recruit.profile = profile.base, self.profile_numbers[entry.profile]
        recruit.hidden, recruit.joined = entry.hidden, NOBODY
        friends, foes = (self.file.red, self.file.blue) if key.startswith("red") else (self.file.blue, self.file.red)
        if isinstance(entry, PoolTable):
            recruit.weight, recruit.joins = entry.weight, entry.joins
            recruit.sides = 1 << Side.labelled(entry.side) if entry.side else 0b11
        else:
            unit.general, recruit.placed = entry.general, entry.at is not None
            unit.at, recruit.spread = complex(*entry.at or (0, 0)), complex(*entry.spread)
            if entry.facing is not None:
                heading = cmath.rect(1, math.radians(entry.facing))
                unit.facing = complex(round(heading.real, 12), round(heading.imag, 12))
            if entry.joined:
                recruit.joined = [fold(friend.name) for friend in friends].index(fold(entry.joined))
        for hated in map(fold, profile.hates):
            named = [slot for slot, foe in enumerate(foes) if fold(foe.name) == hated and isinstance(entry, UnitTable)]
            if named:
                unit.hates |= 1 << named[0]
            elif hated in (EVERYONE, "red", "blue"):
                unit.hates = (1 << MAX_UNITS) - 1
            elif hated in self.profile_numbers:
                recruit.hated_profiles |= 1 << self.profile_numbers[hated]

    def _set_unit(self, unit: Unit, profile: Profile) -> None:
        for name in _CHARACTERISTICS:
            setattr(unit, name, getattr(profile, name))
        unit.building, unit.dreads, unit.struck_by, unit.breaks_from = NOWHERE, NOBODY, NOBODY, NOBODY
        unit.bulk, unit.nature = profile.size, Nature.labelled(profile.nature)
        unit.traits = sum(1 << self.traits[trait] for trait in profile.traits)
        unit.fears = sum(1 << self.kinds[kind] for kind in set(profile.fears) if kind in self.kinds)
        unit.gun, unit.special_gun = self.weapons[profile.weapon], self.weapons[profile.special_weapon]
        unit.blade = self.weapons[profile.melee_weapon]
        unit.rerolls = self.plan.start.rules.hero_rerolls if "hero" in profile.traits else 0
        if profile.integrity:
            self._set_vehicle(unit, profile)

    def _set_vehicle(self, unit: Unit, profile: Profile) -> None:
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
            gun, weapon = vehicle.guns[mount], self.plan.start.weapons[self.weapons[name]]
            gun.weapon, gun.rounds, gun.clips = self.weapons[name], weapon.magazine, weapon.clips - 1
        shells = [shell for shell in Shell if profile.cannon.get(shell.label, NOTHING) != NOTHING]
        for shell in shells:
            vehicle.shells[shell] = vehicle.guns[Role.GUNNER].weapon = self.weapons[profile.cannon[shell.label]]
        first = Shell.labelled(profile.shell) if profile.shell else shells[0] if shells else Shell.NONE
        vehicle.shell = vehicle.next_shell = first if profile.shells else Shell.NONE
        vehicle.guns[Role.GUNNER].rounds = profile.shells - (vehicle.shell != Shell.NONE)

    def _set_table(self, plan: Plan) -> None:
        file, state = self.file, plan.start
        state.table, state.zone, state.result = complex(*file.table), file.zone, Result.UNDECIDED
        state.mission.kill_points, state.mission.first, state.mission.score_from = True, NOBODY, 2
        _set_span(plan.turns, file.turns)
        _set_span(plan.head_start, file.head_start)
        plan.piece_count, plan.mirrored_scenery = (
            len(file.terrain) + len(file.objectives),
            file.scenery.mirrored,
        )
        for piece, given in zip(plan.pieces, file.terrain, strict=False):
            site = piece.site
            site.ground, site.at, piece.spread = (
                Ground.labelled(given.kind),
                complex(*given.at),
                complex(*given.spread),
            )
            site.half = complex(*given.size or ((1, 1) if site.ground == Ground.CRATE else (4, 4))) / 2
            site.door, site.door_side = (
                Door.SEALED if given.sealed else Door.OPEN,
                2 * DOORS.index(given.door),
            )
            piece.prize = given.prize if site.ground == Ground.CRATE else 0
            if given.owner and site.ground == Ground.MINEFIELD:
                site.owner = Side.labelled(given.owner)
                site.known[site.owner] = True
        for piece, objective in zip(plan.pieces[len(file.terrain) :], file.objectives, strict=False):
            piece.site.ground, piece.site.at = Ground.OBJECTIVE, complex(*objective.at)
        most = dict.fromkeys(Ground, 0)
        for piece in plan.pieces[: plan.piece_count]:
            piece.site.occupant = NOBODY
            most[Ground(piece.site.ground)] += 1
        for ground in Ground:
            _set_span(plan.scenery[ground], getattr(file.scenery, ground.label))
            most[ground] += int(plan.scenery[ground].most) * (1 if ground == Ground.OBJECTIVE else 2)
        plan.mine_slots = most.pop(Ground.MINEFIELD)
        plan.site_slots = sum(most.values())
        state.action_starts[:] = action_starts(plan.unit_slots, plan.site_slots)
