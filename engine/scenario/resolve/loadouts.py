"""What a unit is made of once it has bought its options. A *loadout* is one choice among a profile's options."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dreadfield.engine.inputs.errors import InputError, require, require_known
from dreadfield.engine.inputs.read_only import read_only
from dreadfield.engine.model.state import MAX_KINDS
from dreadfield.engine.scenario.resolve.bases import Keys, overlaid
from dreadfield.engine.scenario.schema import NOTHING, Profile
from dreadfield.engine.scenario.schema.profiles import MAX_POINTS

Loadout = tuple[str, ...]
_NOT_OF_A_MODEL = ("name", "models", "group", "points")


@dataclass(frozen=True)
class Kind:
    """Some models of a unit that are all alike."""

    name: str
    """A member's or an option's. The ordinary models have none."""
    models: int
    """0 for the first kind, whose models are all the rest."""
    profile: Profile
    """With every option that the models take, and their whole points. Its `models` are the unit's."""
    part: str = ""
    """The key, below its profile's, to blame for a mistake: `.members[1]`."""


class Outfitter:
    """The loadouts of one profile, from all its keys."""

    def __init__(self, keys: Keys, where: str) -> None:
        self._options: dict[str, Keys] = keys["options"]
        self._members: list[Keys] = keys["members"]
        self._plain: Keys = keys | {"members": [], "options": {}}
        self._where = where
        models = keys["models"]
        self._least, self._most = models if isinstance(models, list) else (models, models)
        self._profiles: dict[tuple[object, ...], Profile] = {}
        cause = f"there are {self._needed(())}, and the unit may have only {self._least}; they count within its models"
        require(self._needed(()) <= self._least, f"{where}.members", cause)

    def taking(self, take: Sequence[str]) -> Loadout:
        """The loadout that a unit's `take` asks for."""
        where, groups = f"{self._where}.take", dict[str, str]()
        for name in take:
            require_known(name, self._options, where, "its profile has no option")
            require(take.count(name) == 1, where, f"{name!r} is there twice; an option is bought once")
            if group := self._options[name].get("group"):
                cause = f"{groups.get(group)!r} and {name!r} are both of the group {group!r}; take only one"
                require(groups.setdefault(group, name) == name, where, cause)
        return tuple(name for name in self._options if name in take)

    def singles(self) -> list[Loadout]:
        """No option, and each alone."""
        return [(), *((name,) for name in self._options)]

    def count(self) -> int:
        """At most so many loadouts."""
        return math.prod(map(len, self._choices()))

    def loadouts(self, most: int) -> list[Loadout]:
        """All that the unit has models for; or if those are too many, each option alone and a fixed sample."""
        choices, rng = self._choices(), random.Random(self._where)
        picks: Iterator[Sequence[str]] = itertools.product(*choices)
        if self.count() > most:
            picks = ([group[int(rng.random() * len(group))] for group in choices] for _ in range(8 * most))
        combined = (tuple(name for name in self._options if name in pick) for pick in picks)
        fitting = (loadout for loadout in combined if not self._fault(loadout))
        return list(dict.fromkeys([*self.singles(), *fitting]))[: max(most, len(self.singles()))]

    def kinds(self, loadout: Loadout, where: str | None = None) -> tuple[Kind, ...]:
        """In the order in which they fall: ordinary models, those with an option, then members."""
        if cause := self._fault(loadout):
            raise InputError(cause, where or self._where + self._part(loadout, ".members"))
        shared = tuple(name for name in loadout if name not in self._counted(loadout))
        needed, parts = self._needed(loadout), list[tuple[str, int, int | None, Loadout, str]]()
        if needed < self._most:
            parts.append(("", 0, None, shared, self._part(shared, "")))
        for name in self._counted(loadout):
            parts.append((name, self._options[name]["models"], None, (*shared, name), f".options.{name}"))
        for number, member in enumerate(self._members):
            parts.append((member["name"], member.get("models", 1), number, shared, f".members[{number + 1}]"))
        least = max(self._least, needed)
        return tuple(
            Kind(name, models if place else 0, self._profile(member, options, least, not place, part), part)
            for place, (name, models, member, options, part) in enumerate(parts)
        )

    def _profile(self, member: int | None, options: Loadout, least: int, first: bool, part: str) -> Profile:
        if (key := (member, options, least, first)) not in self._profiles:
            keys: Keys = self._plain if first else self._plain | {"special_weapon": NOTHING}
            own: Keys = {} if member is None else self._members[member]
            points: float = (keys | own)["points"] + sum(self._options[name].get("points", 0) for name in options)
            cause = f"a model would cost {points:g} with its options, and must cost from 0 to {MAX_POINTS}"
            require(0 <= points <= MAX_POINTS, f"{self._where}{part}.points", cause)
            for changes in (own, *(self._options[name] for name in options)):
                keys = overlaid(keys, {key: value for key, value in changes.items() if key not in _NOT_OF_A_MODEL})
            keys |= {"points": round(points, 9), "models": [least, self._most]}
            self._profiles[key] = read_only(Profile.read(keys, self._where + part))
        return self._profiles[key]

    def _choices(self) -> list[list[str]]:
        """For each group, and each option outside any: none, or one of them."""
        groups: dict[object, list[str]] = {}
        for name, option in self._options.items():
            groups.setdefault(option.get("group") or (name,), [""]).append(name)
        return list(groups.values())

    def _counted(self, loadout: Loadout) -> list[str]:
        return [name for name in loadout if self._options[name].get("models")]

    def _needed(self, loadout: Loadout) -> int:
        """Its models that are not ordinary."""
        counted = [self._options[name] for name in self._counted(loadout)]
        return sum(part.get("models", 1) for part in (*self._members, *counted))

    def _fault(self, loadout: Loadout) -> str:
        needed = self._needed(loadout)
        if needed > self._most:
            return f"its members and options need {needed} models, and it has {self._most} at most; give it more"
        kinds = (needed < self._most) + len(self._counted(loadout)) + len(self._members)
        return f"it would have {kinds} kinds of model, and the limit is {MAX_KINDS}" if kinds > MAX_KINDS else ""

    @staticmethod
    def _part(options: Loadout, otherwise: str) -> str:
        return f".options.{options[-1]}" if options else otherwise


def share_out(outfitters: dict[str, Outfitter], room: int) -> dict[str, list[Loadout]]:
    """The loadouts that armies draw from: all of them, or as even a share of `room` as each profile can use."""
    spare = room - sum(len(outfitter.singles()) for outfitter in outfitters.values())
    cause = f"the factions have {room - spare} profiles and options in all, and the limit is {room}"
    require(spare >= 0, "armies", cause)
    chosen = {}
    for done, key in enumerate(sorted(outfitters, key=lambda key: outfitters[key].count())):
        singles = len(outfitters[key].singles())
        chosen[key] = outfitters[key].loadouts(singles + spare // (len(outfitters) - done))
        spare -= len(chosen[key]) - singles
    return {key: chosen[key] for key in outfitters}
