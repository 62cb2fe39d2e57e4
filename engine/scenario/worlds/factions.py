"""Inventing a faction: a people with a way of war, and the profiles that its army list would have."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

from dreadfield.engine.scenario.worlds import house_rules, weapons
from dreadfield.engine.scenario.worlds.prices import HUMAN
from dreadfield.engine.scenario.worlds.stream import Stream
from dreadfield.engine.scenario.worlds.weapons import Keys, Named


class Style(NamedTuple):
    titles: str
    leanings: dict[str, int]
    """How its people differ from humans."""
    roles: str
    """Those that it favours. The first is its core."""
    traits: tuple[str, ...]
    """All its people may have one of these."""


_STYLES = (
    Style("Regiment Guard Legion", {}, "line gun-team vehicle vehicle scouts elite", ()),
    Style("Militia Levy Commune", {"leadership": -1, "armour": -1}, "line mob gun-team vehicle psychic", ()),
    Style("Horde Clans Warband", {"ballistic_skill": -10, "toughness": 1}, "mob assault riders brutes", ("frenzy",)),
    Style(
        "Order Knights Chapter", {"weapon_skill": 1, "armour": 2, "leadership": 1}, "line elite riders", ("stubborn",)
    ),
    Style("Dead Wake Procession", {"initiative": -2, "toughness": 1}, "mob assault psychic monster", ("fear",)),
    Style("Cult Coven Choir", {"armour": -2}, "line psychic psychic monster mob brutes", ("immune-to-fear",)),
    Style("Brood Hive Pack", {"move": 2, "initiative": 1, "armour": -1}, "assault swarm monster monster brutes", ()),
    Style("Corsairs Nomads Exiles", {"move": 1, "ballistic_skill": 10, "toughness": -1}, "line scouts riders", ()),
    Style("Foundry Guild Combine", {"move": -1, "armour": 1}, "line robot robot vehicle", ("immune-to-panic",)),
)
_UNDEAD = _STYLES[4]
_CIVIL_WARS = 15
"""In so many worlds of a hundred, both sides choose from one army list."""
_HOMES = ("Amber", "Ashen", "Brass", "Cinder", "Dusk", "Fen", "Frost", "Gilded", "Hollow", "Ivory", "Salt", "Verdant")
_SQUAD_ROLES = ("line", "assault", "elite", "mob", "scouts", "gun-team", "riders", "brutes", "swarm")
_ROLES = (*_SQUAD_ROLES, "champion", "psychic", "monster", "robot", "vehicle")
_ABILITIES = ("attack", "fog", "bless", "heal", "scan", "stun", "hypno", "jinx", "power", "guide")
_RANGES = {
    "move": (3, 10),
    "weapon_skill": (2, 8),
    "ballistic_skill": (20, 60),
    "strength": (2, 8),
    "toughness": (5, 12),
    "initiative": (1, 7),
    "leadership": (6, 10),
    "armour": (0, 8),
    "action_points": (5, 8),
}
_MELEE, _SHOOTING = ("melee", "melee", "always", "nerve"), ("shooting", "shooting", "always", "nerve")


class Faction:
    """Its definitions are under their bare names, and have no prices yet."""

    def __init__(self, stream: Stream, home: str, style: Style, size: int) -> None:
        self.title = f"{home} {stream.one_of(*style.titles.split())}"
        self._stream = stream
        self.tables: dict[str, dict[str, Keys]] = {"weapons": {}, "traits": {}, "powers": {}, "profiles": {}}
        self.roles: dict[str, str] = {}
        """Of each profile. The first is the core of an army, and the second its leader."""
        self._people = {key: HUMAN[key] + style.leanings.get(key, 0) for key in _RANGES}
        for key in stream.some_of(list(_RANGES), stream.between(1, 2)):
            self._people[key] += stream.one_of(-1, 1, 1) * (5 if key == "ballistic_skill" else 1)
        self._undead = style is _UNDEAD
        self._inborn = (
            [stream.one_of(*style.traits)] if style.traits and stream.chance(90 if self._undead else 50) else []
        )
        name, keys = house_rules.mark(stream)
        self._mark = self._define("traits", (name, keys)), keys
        favoured = style.roles.split()
        fights = _SHOOTING if favoured[0] == "line" else _MELEE
        self._signature = [self._define("traits", house_rules.knack(stream, fights))] if stream.chance(50) else []
        self._gun, self._sidearm = self._arm(weapons.small_arm), self._arm(weapons.sidearm)
        self._blade = self._arm(weapons.hand_weapon)
        others = [stream.one_of(*(favoured if stream.chance(55) else _ROLES)) for _ in range(1 + 2 * size // 3)]
        for role in (favoured[0], "leader", *others):
            nouns, keys = getattr(self, f"_{role.replace('-', '_')}")()
            self.roles[self._define("profiles", (stream.one_of(*nouns.split()), keys))] = role

    @property
    def key(self) -> str:
        return self.title.lower().replace(" ", "-")

    def _define(self, table: str, named: Named) -> str:
        name, keys = named
        names = (name, *(f"{rank}-{name}" for rank in ("elder", "black", "wild", "high", "grim", "pale", "old", "new")))
        name = next((each for each in names if each not in self.tables[table]), f"{name}-{len(self.tables[table])}")
        self.tables[table][name] = keys
        return name

    def _arm(self, invent: Callable[[Stream], Named]) -> str:
        return self._define("weapons", invent(self._stream))

    def _house_rule(self, uses: tuple[str, ...], heals: bool) -> str:
        stream = self._stream
        named = house_rules.trigger(stream, self._mark, heals) if stream.chance(45) else house_rules.knack(stream, uses)
        return self._define("traits", named)

    def _model(self, traits: list[str], rule: int = 0, uses: tuple[str, ...] = _MELEE, **keys: Any) -> Keys:
        """One of its people. Characteristics in `keys` add to theirs, and `rule` is the chance of a house rule."""
        line = {
            key: max(least, min(most, self._people[key] + keys.pop(key, 0))) for key, (least, most) in _RANGES.items()
        }
        own = [self._house_rule(uses, keys.get("wounds", 1) > 1)] if self._stream.chance(rule) else []
        traits = list(dict.fromkeys([*traits, *self._inborn, *self._signature, *own]))
        keys = line | ({"nature": "undead"} if self._undead else {}) | keys | {"traits": traits}
        return {key: value for key, value in keys.items() if value != HUMAN.get(key) and value != []}

    def _perhaps(self, percent: int, *traits: str) -> list[str]:
        return [self._stream.one_of(*traits)] if self._stream.chance(percent) else []

    def _mixed(self, squad: Keys, shoots: bool) -> Keys:
        """A squad, perhaps with a sergeant and with upgrades."""
        stream, stat = self._stream, (HUMAN | squad).__getitem__
        if stream.chance(50):
            sergeant: Keys = {"name": stream.one_of("sergeant", "headman", "first-blade"), "melee_weapon": self._blade}
            sergeant |= {"leadership": min(10, stat("leadership") + 1)}
            squad["members"] = [sergeant | stream.maybe(50, attacks=stat("attacks") + 1)]
        options: dict[str, Keys] = {}
        for _ in range(stream.one_of(0, 1, 1, 2)):
            name = self._arm(weapons.support_weapon if shoots else weapons.great_weapon)
            key = stream.one_of("weapon", "weapon", "second_weapon") if shoots else "melee_weapon"
            options[name] = {"models": stream.one_of(1, 1, 1, 2), key: name, "group": "special"}
        if stream.chance(30):
            kit: Keys = {"shields": {"armour": stat("armour") + 1}, "charms": {"ward": "6+"}}
            kit |= {"wings": {"move": stat("move") + 3, "traits": ["flying"]}}
            options[name] = kit[name := stream.one_of("shields", "shields", "charms", "wings")]
        return squad | ({"options": options} if options else {})

    def _line(self) -> Named:
        least = self._stream.between(5, 7)
        squad = self._model([], 25, _SHOOTING, models=[least, least + 5], weapon=self._gun)
        return "rifleman warden regular musketeer", self._mixed(squad, shoots=True)

    def _mob(self) -> Named:
        stream = self._stream
        armed: Keys = stream.one_of({"weapon": self._gun}, {"weapon": self._sidearm}, {"melee_weapon": self._blade})
        traits = self._perhaps(70 if self._undead else 15, "unbreakable", "immune-to-panic")
        keys: Keys = {"weapon_skill": -stream.between(0, 1), "ballistic_skill": -5, "leadership": -1, "armour": -1}
        squad = self._model(traits, 30, models=[8, stream.between(14, 18)], **keys, **armed)
        return "thrall rabble drudge follower", self._mixed(squad, shoots="weapon" in armed)

    def _assault(self) -> Named:
        stream = self._stream
        keys: Keys = {"move": stream.between(1, 2), "weapon_skill": 1, "strength": stream.between(0, 1)}
        keys |= {"attacks": stream.between(1, 2), "melee_weapon": self._blade} | stream.maybe(50, weapon=self._sidearm)
        keys |= stream.maybe(20, hates=["everyone"])
        squad = self._model(self._perhaps(35, "frenzy", "fear", "stubborn"), 45, models=[5, 10], **keys)
        return "raider reaver slayer brawler", self._mixed(squad, shoots=False)

    def _elite(self) -> Named:
        stream = self._stream
        keys: Keys = {"weapon_skill": 1, "ballistic_skill": 10, "leadership": 1, "armour": stream.between(1, 3)}
        keys |= {"action_points": stream.between(0, 1), "weapon": self._arm(weapons.small_arm)}
        keys |= stream.maybe(25, wounds=2) | stream.maybe(25, ward="5+") | stream.maybe(50, melee_weapon=self._blade)
        squad = self._model(self._perhaps(50, "stubborn", "immune-to-fear"), 55, _SHOOTING, models=[4, 8], **keys)
        return "paladin lifeguard chosen sentinel", self._mixed(squad, shoots=True)

    def _scouts(self) -> Named:
        keys: Keys = {"move": 1, "ballistic_skill": 5, "armour": -1, "weapon": self._arm(weapons.marksmans_gun)}
        return "ranger sniper tracker", self._model([], 35, _SHOOTING, models=[3, 6], **keys)

    def _gun_team(self) -> Named:
        stream, gun = self._stream, self._arm(weapons.support_weapon)
        gunner = {"name": "gunner", "models": stream.one_of(1, 1, 2), "weapon": gun, "second_weapon": self._sidearm}
        keys: Keys = stream.one_of({"special_weapon": gun}, {"members": [gunner]})
        return "sapper cannoneer gun-crew", self._model([], 20, _SHOOTING, models=[3, 5], weapon=self._gun, **keys)

    def _riders(self) -> Named:
        stream = self._stream
        keys: Keys = {"move": stream.between(3, 4), "strength": 1, "armour": stream.between(0, 2), "base": 0.7}
        keys |= {"attacks": 2, "melee_weapon": self._blade} | stream.maybe(40, weapon=self._gun)
        traits = self._perhaps(45, "flying", "flying", "stupid-mount", "fear")
        return "outrider lancer dragoon", self._model(traits, 50, models=[3, 6], **keys | stream.maybe(30, wounds=2))

    def _brutes(self) -> Named:
        stream = self._stream
        keys: Keys = {"move": stream.between(0, 2), "strength": stream.between(2, 3), "toughness": 1, "initiative": -1}
        keys |= {"wounds": stream.between(2, 3), "attacks": stream.between(2, 3), "base": 0.8}
        traits = self._perhaps(70, "fear") + self._perhaps(35, "stupid")
        keys |= stream.maybe(25, fears=["fire"]) | stream.maybe(50, melee_weapon=self._blade)
        return "ogre hulk abomination", self._model(traits, 55, models=[2, 4], **keys)

    def _swarm(self) -> Named:
        keys: Keys = {
            "move": 2,
            "weapon_skill": -1,
            "strength": -1,
            "toughness": -2,
            "armour": -4,
            "size": -10,
            "base": 0.7,
        }
        traits = ["swarm", *self._perhaps(30, "flying")]
        return "vermin mites skitterers", self._model(traits, 35, models=[3, 5], wounds=3, attacks=3, **keys)

    def _character(self, might: int, **keys: Any) -> Keys:
        stream = self._stream
        keys |= {"weapon_skill": 1 + might, "ballistic_skill": 10, "strength": might // 2, "toughness": might // 2}
        keys |= {"initiative": 1, "leadership": stream.between(1, 2), "armour": might, "action_points": 1}
        keys |= {"wounds": 2 + might // 2, "attacks": 1 + might, "weapon": self._sidearm}
        keys |= {"melee_weapon": self._arm(weapons.great_weapon) if stream.chance(30 * might) else self._blade}
        traits = ["character", *self._perhaps(30 * might, "hero"), *self._perhaps(30, "stubborn", "immune-to-terror")]
        return self._model(traits, **keys | stream.maybe(20 * might, ward=stream.one_of("4+", "5+", "6+")))

    def _leader(self) -> Named:
        leader = self._character(self._stream.one_of(1, 1, 2))
        if self._stream.chance(60):
            leader["traits"].append(self._define("traits", house_rules.aura(self._stream)))
        return "marshal warlord chieftain commander", leader

    def _champion(self) -> Named:
        return "duellist executioner avenger", self._character(2, rule=70)

    def _psychic(self) -> Named:
        """It has no house trait, to leave its rows of an observation for its powers."""
        stream = self._stream
        psychic = self._character(stream.one_of(0, 0, 1), psi_level=stream.between(1, 3))
        psychic["traits"] = [trait for trait in psychic["traits"] if trait not in self._signature]
        psychic["traits"] += ["vampire"] * self._undead
        own = [self._define("powers", house_rules.power(stream, self._mark)) for _ in range(stream.one_of(0, 1, 2, 2))]
        known = {"powers": stream.some_of(_ABILITIES, stream.between(1, 4)) + own} if own else {}
        return "seer sorcerer shaman mystic", psychic | known

    def _monster(self) -> Named:
        stream, bulk = self._stream, self._stream.between(0, 2)
        keys: Keys = {"move": stream.between(1, 4), "weapon_skill": stream.between(1, 3), "strength": 2 + bulk}
        keys |= {"toughness": 2 + bulk // 2, "wounds": 4 + bulk, "attacks": 3 + bulk // 2, "leadership": 2}
        keys |= {"armour": stream.between(0, 2), "size": 10 * bulk, "base": 0.8 + bulk / 4}
        keys |= {"melee_weapon": self._arm(weapons.natural_weapon)}
        keys |= {"weapon": self._arm(weapons.sprayer)} if stream.chance(25) else {}
        traits = ["monster", "terror" if stream.chance(40 * bulk) else "fear"]
        traits += self._perhaps(45, "flying", "flying", "frenzy", "stupid")
        return "wyrm behemoth devourer chimera", self._model(traits, 65, **keys)

    def _robot(self) -> Named:
        stream = self._stream
        keys: Keys = {
            "ballistic_skill": 10,
            "strength": 3,
            "toughness": 2,
            "initiative": -1,
            "armour": stream.between(1, 3),
        }
        keys |= {"wounds": stream.between(3, 5), "attacks": 2, "size": 10, "base": 0.8, "nature": "machine"}
        keys |= {"weapon": self._arm(weapons.support_weapon), "melee_weapon": self._arm(weapons.great_weapon)}
        return "automaton strider golem", self._model(["robot"], 30, _SHOOTING, **keys)

    def _vehicle(self) -> Named:
        stream, bulk = self._stream, self._stream.one_of(0, 0, 0, 1, 1, 2)
        front, aim = stream.between(12, 17) + 8 * bulk, self._people["ballistic_skill"] + 5
        keys: Keys = {"nature": "machine", "integrity": stream.between(15, 25) + 12 * bulk, "leadership": 8}
        keys |= {"hull_armour": [front, front * 4 // 5, front * 3 // 5], "move": stream.between(7, 10) - 2 * bulk}
        keys |= {"base": 1.25 + bulk / 4, "size": 20 + 5 * bulk, "ballistic_skill": aim}
        keys |= {"skills": {"driver": {"operate": stream.one_of(50, 70, 90)}, "gunner": {"operate": 55}}}
        shells = stream.one_of(*[[]] * (not bulk), ["ap"], ["he"], ["he", "ap"])
        guns = stream.one_of(["hull_weapon"], ["pintle_weapon"], ["hull_weapon", "pintle_weapon"])
        keys |= {gun: self._arm(stream.one_of(weapons.automatic, weapons.automatic, weapons.sprayer)) for gun in guns}
        if shells:
            keys["cannon"] = {name: self._define("weapons", weapons.shell(stream, name == "he")) for name in shells}
        traits = self._perhaps(75, "enclosed") + self._perhaps(20 + 40 * bulk, "tracked")
        traits += self._perhaps(30, "rugged", "reinforced")
        traits += [self._define("traits", house_rules.knack(stream, ("shooting",)))] if stream.chance(25) else []
        return ("war-wagon runabout", "crawler gun-carrier", "ironclad landship")[bulk], keys | {"traits": traits}


def rival_factions(stream: Stream, size: int) -> tuple[Faction, Faction]:
    """Two, each with enough profiles for an army of so many units."""
    home, other = stream.some_of(_HOMES, 2)
    first = Faction(stream, home, stream.one_of(*_STYLES), size)
    if stream.chance(_CIVIL_WARS):
        rebels = copy.copy(first)
        rebels.title = f"{home} Rebels"
        return first, rebels
    return first, Faction(stream, other, stream.one_of(*_STYLES), size)
