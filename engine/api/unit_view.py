"""A unit as a program reads it."""

import cmath
import math
from collections.abc import Iterable
from typing import Any, Protocol

from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, NOBODY, NOWHERE, Cover, Fate, Nature, Role, Shell, Side
from dreadfield.engine.model.state import Kind, State, Unit
from dreadfield.engine.model.verbs import ABILITIES, ability_name
from dreadfield.engine.rules.core.kinds import best_leadership, full_cost, standing
from dreadfield.engine.rules.house.traits import house_traits
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.engine.text.house_rules import descriptions
from dreadfield.engine.text.names import Names

_CHARACTERISTICS = (
    *("move", "weapon_skill", "ballistic_skill", "strength", "toughness", "wounds", "initiative", "attacks"),
    *("leadership", "armour", "action_points"),
)
_OWN_CONDITIONS = ("shaken", "dazed", "raging", "asleep", "stunned", "burning", "fogged", "holds_stun")
_SHARED_CONDITIONS = ("broken", "engaged", "cowed", "overwatch", "hidden", "inspired", "terror_tested")
_VEHICLE_CONDITIONS = (
    "stalled",
    "impaired",
    "crippled",
    "immobilised",
    "turret_locked",
    "on_fire",
    "hatch_open",
    "vox",
)


def pair(point: Point) -> tuple[float, float]:
    return float(point.real), float(point.imag)


def whole(points: float) -> float:
    """Points are a whole number unless they have a fraction."""
    return int(points) if points == int(points) else round(float(points), 6)


def degrees(heading: Point) -> float:
    """As in a scenario file: 0 is along the x axis, and 90 toward blue's edge."""
    return round(math.degrees(cmath.phase(heading)), 6) % 360


def _characteristics(kind: Kind) -> dict[str, float]:
    return {name: getattr(kind, name).item() for name in _CHARACTERISTICS} | {"points": whole(kind.points)}


class _Source(Protocol):
    """What a unit is read from."""

    scenario: Scenario
    state: State
    names: Names


class UnitView:
    """A read-only window on one unit, hidden or not. It follows the battle as that goes on."""

    __slots__ = ("_battle", "_number", "_own")

    def __init__(self, battle: _Source, number: int) -> None:
        self._battle, self._number = battle, number
        self._own: Unit = battle.state.units[number]

    def __reduce__(self) -> tuple[Any, ...]:
        return UnitView, (self._battle, self._number)

    def __repr__(self) -> str:
        where = '({:.1f}", {:.1f}")'.format(*self.at) if self.at else self.fate
        return (
            f"<{self.name}: {self.side}, {self.models} of {self.full_models}, {', '.join([where, *self.conditions])}>"
        )

    @property
    def _body(self) -> Unit:
        """CHAR-2: a character shares its squad's place and state of mind."""
        host = int(self._own.host)
        return self._own if host in (NOBODY, self._number) else self._battle.state.units[host]

    @property
    def name(self) -> str:
        return self._battle.names.units[self._number]

    @property
    def side(self) -> str:
        return Side(self._own.side).label

    @property
    def profile(self) -> str:
        return self._battle.names.profiles[self._number]

    @property
    def general(self) -> bool:
        return bool(self._own.general)

    @property
    def characteristics(self) -> dict[str, float]:
        """CORE-3: the numbers of its ordinary models, before modifiers."""
        return _characteristics(self._own) | {"psi_level": int(self._own.psi_level)}

    @property
    def leadership(self) -> int:
        """The best among its living models, without the characters that have joined them."""
        return int(best_leadership(self._own))

    @property
    def points(self) -> float:
        """What it cost, with its members and options."""
        return whole(full_cost(self._own, self._own.full_models))

    @property
    def ward(self) -> int | None:
        """The D6 on which its ordinary models cancel a wound."""
        return int(self._own.ward) or None

    @property
    def options(self) -> list[str]:
        """The upgrades that it has bought."""
        return list(self._battle.scenario.entries[self._own.recruit].taken)

    @property
    def members(self) -> list[dict[str, Any]]:
        """Each kind of model that differs from its ordinary ones, in the order in which they fall."""
        own, scenario = self._own, self._battle.scenario
        return [
            {
                "name": given.name,
                "models": int(standing(own, number)),
                "full_models": given.models,
                "characteristics": _characteristics(kind),
                "traits": [scenario.file.bare(trait) for trait in given.profile.traits],
                "weapons": self._named([kind.gun, kind.second_gun, kind.blade]),
                "ward": int(kind.ward) or None,
            }
            for number, (kind, given) in enumerate(
                zip(own.others, scenario.entries[own.recruit].kinds[1:], strict=False), 1
            )
        ]

    def _named(self, weapons: Iterable[int]) -> list[str]:
        return [self._battle.names.weapons[int(weapon)] for weapon in weapons if weapon]

    @property
    def nature(self) -> str:
        return Nature(self._own.nature).label

    @property
    def traits(self) -> list[str]:
        """Those that it has now, granted and applied ones included."""
        bits = int(self._own.traits) | int(house_traits(self._own)) << FIRST_HOUSE_TRAIT
        return [name for bit, name in enumerate(self._battle.names.traits) if bits >> bit & 1]

    @property
    def powers(self) -> list[str]:
        """The abilities that a psychic knows: the built-in ones, then the scenario's own, by slot."""
        if not (own := self._own).psi_level:
            return []
        unknown = int(own.unknown_abilities)
        known = [ability_name(verb) for bit, verb in enumerate(ABILITIES) if not unknown >> bit & 1]
        return known + [self._battle.names.powers[number] for number in own.powers[: own.power_count]]

    @property
    def house_rules(self) -> dict[str, str]:
        """What each of the scenario's own traits and powers that it has does, in words."""
        told = descriptions(self._battle.scenario)
        return {name: told[name] for name in (*self.traits, *self.powers) if name in told} if told else {}

    @property
    def uses_left(self) -> dict[str, int]:
        """For each of its traits that has only so many."""
        state, names = self._battle.state, self._battle.names.traits[FIRST_HOUSE_TRAIT:]
        rules = zip(names, state.house_rules, self._own.used, strict=False) if names else ()
        return {name: int(rule.uses - used) for name, rule, used in rules if rule.uses and name in self.traits}

    @property
    def weapons(self) -> list[str]:
        """Those that it began with, its members' included."""
        own, guns = self._own, self._own.vehicle.guns
        if own.is_vehicle:
            return self._named([*own.vehicle.shells, guns[Role.LOADER].weapon, guns[Role.COMMANDER].weapon])
        carried = self._named([own.gun, own.second_gun, own.special_gun, own.blade])
        return list(dict.fromkeys([*carried, *(name for member in self.members for name in member["weapons"])]))

    @property
    def models(self) -> int:
        """Those still in the fight, without the characters that have joined them."""
        return int(self._own.models)

    @property
    def full_models(self) -> int:
        return int(self._own.full_models)

    @property
    def wounds_left(self) -> list[int]:
        """For each model that it began with; 0 for the fallen."""
        return [int(wounds) for wounds in self._own.wounds_left[: self.full_models]]

    @property
    def alive(self) -> bool:
        return bool(self._own.host != NOBODY)

    @property
    def fate(self) -> str:
        """One of "fighting", "killed", "fled", "captured" and "collapsed"."""
        return Fate(self._own.fate).label

    @property
    def joined(self) -> str | None:
        """The squad that this character is in."""
        host = self._own.host
        return None if host in (NOBODY, self._number) else self._battle.names.units[host]

    @property
    def at(self) -> tuple[float, float] | None:
        """Its centre in inches, with red's edge at y = 0. None once it has left the table."""
        return pair(self._body.at) if self.alive else None

    @property
    def facing(self) -> float:
        """In degrees: 0 is along the x axis, and 90 toward blue's edge."""
        return degrees(self._body.facing)

    @property
    def radius(self) -> float:
        return float(self._own.radius)

    @property
    def cover(self) -> str:
        return Cover(self._body.cover).label

    @property
    def building(self) -> str | None:
        inside = self._body.building
        return None if inside == NOWHERE else self._battle.names.sites[inside]

    @property
    def action_points(self) -> int:
        """What is left of this turn's."""
        return int(self._own.ap)

    @property
    def fighting(self) -> list[str]:
        """The enemies that it is in contact with."""
        body, names = self._body, self._battle.names.units
        first, contacts = int(self._battle.state.unit_starts[1 - body.side]), int(body.contacts)
        return [names[first + slot] for slot in range(contacts.bit_length()) if contacts >> slot & 1]

    @property
    def conditions(self) -> list[str]:
        """All that hold now, such as "broken", "overwatch" or "turret-locked"."""
        own, body = self._own, self._body
        held = [name for name in _SHARED_CONDITIONS if getattr(body, name)]
        held += [name for name in _OWN_CONDITIONS if getattr(own, name)]
        held += [name for name in _VEHICLE_CONDITIONS if own.is_vehicle and getattr(own.vehicle, name)]
        return [name.replace("_", "-") for name in held] if self.alive else []

    @property
    def broken(self) -> bool:
        return bool(self._body.broken)

    @property
    def shaken(self) -> bool:
        return bool(self._own.shaken)

    @property
    def raging(self) -> bool:
        return bool(self._own.raging)

    @property
    def asleep(self) -> bool:
        return bool(self._own.asleep)

    @property
    def engaged(self) -> bool:
        return bool(self._body.engaged)

    @property
    def hidden(self) -> bool:
        return bool(self._own.hidden)

    @property
    def vehicle(self) -> dict[str, Any] | None:
        """Integrity, armour, turret (in degrees from the hull), shell, crew and guns; None on foot."""
        if not self._own.is_vehicle:
            return None
        vehicle = self._own.vehicle
        guns = {
            Role(role).label: {
                "weapon": "cannon" if role == Role.GUNNER else self._battle.scenario.weapon_names[int(gun.weapon)],
                "rounds": int(gun.rounds),
                "faults": [fault for fault in ("jammed", "disabled", "blinded", "lost") if getattr(gun, fault)],
            }
            for role, gun in enumerate(vehicle.guns)
            if gun.weapon
        }
        return {
            "integrity": int(vehicle.integrity),
            "full_integrity": int(vehicle.full_integrity),
            "armour": [int(plate) for plate in vehicle.armour],
            "turret": degrees(vehicle.turret),
            "shell": None if vehicle.shell == Shell.NONE else Shell(vehicle.shell).label,
            "loading": int(vehicle.loading),
            "crew": [role.label for role in Role if vehicle.crew[role].wounds > 0],
            "guns": guns,
        }
