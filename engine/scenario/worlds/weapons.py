"""Inventing weapons: each is of a familiar type, with numbers and qualities of its own."""

from typing import Any

from dreadfield.engine.scenario.worlds.stream import Stream

Keys = dict[str, Any]
Named = tuple[str, Keys]

_MAKES = (
    "arc",
    "bone",
    "coil",
    "ember",
    "glass",
    "gloom",
    "iron",
    "needle",
    "rail",
    "shard",
    "steam",
    "storm",
    "thorn",
)


def _weapon(stream: Stream, nouns: str, dice: str, bonus: int, **keys: Any) -> Named:
    keys = {"damage": f"{dice}+{bonus}" if bonus else dice} | {key: value for key, value in keys.items() if value}
    return f"{stream.one_of(*_MAKES)}-{stream.one_of(*nouns.split())}", keys


def sidearm(stream: Stream) -> Named:
    keys = {"range": stream.one_of(8, 10, 12, 12), "penetration": stream.one_of(0, 0, 1, 3)}
    return _weapon(stream, "pistol handgun dart", "D10", stream.between(1, 4), **keys | stream.maybe(20, semi_auto=2))


def small_arm(stream: Stream) -> Named:
    keys: Keys = {"range": stream.one_of(16, 18, 18, 24, 24, 24, 30), "penetration": stream.one_of(0, 0, 0, 1, 2)}
    keys |= stream.maybe(45 if keys["range"] < 24 else 10, semi_auto=stream.between(2, 3))
    keys |= stream.maybe(20, **{stream.one_of("reliable", "tearing", "move_or_fire"): True})
    dice, bonus = stream.one_of(("D10", 2), ("D10", 3), ("D10", 3), ("D10", 4), ("D10", 5), ("2D6", 1), ("2D6", 2))
    return _weapon(stream, "rifle musket carbine bow caster", dice, bonus, **keys)


def marksmans_gun(stream: Stream) -> Named:
    keys: Keys = {"range": stream.one_of(30, 36, 36, 48), "penetration": stream.between(1, 3), "accurate": True}
    keys |= stream.maybe(40, move_or_fire=True)
    return _weapon(stream, "jezail longshot arbalest", "D10", stream.between(4, 6), **keys)


def automatic(stream: Stream) -> Named:
    keys: Keys = {"range": stream.one_of(24, 30, 36), "penetration": stream.between(0, 4)}
    keys |= {"full_auto": stream.between(3, 6)} | stream.maybe(20, tearing=True) | stream.maybe(10, storm=True)
    return _weapon(stream, "repeater gatling chaingun", "D10", stream.between(3, 6), **keys)


def sprayer(stream: Stream) -> Named:
    keys: Keys = {"range": stream.one_of(6, 8, 8, 10), "penetration": stream.between(0, 3), "spray": True}
    keys |= stream.maybe(65, flame=True, kind="fire") | stream.maybe(40, fearsome=True)
    return _weapon(stream, "thrower spitter torch", "D10", stream.between(3, 5), **keys)


def lobber(stream: Stream) -> Named:
    keys: Keys = {"range": stream.one_of(18, 24, 30, 36), "blast": stream.one_of(1, 1.5, 1.5, 2, 2.5)}
    keys |= stream.maybe(40, concussive=1) | stream.maybe(40, move_or_fire=True)
    return _weapon(stream, "mortar bombard lobber", stream.one_of("D10", "D10", "2D6"), stream.between(2, 5), **keys)


def piercer(stream: Stream) -> Named:
    """For monsters and vehicles."""
    dice = stream.between(2, 4)
    keys: Keys = {"range": stream.one_of(12, 18, 24, 36), "penetration": stream.between(2 * dice, 4 * dice)}
    keys |= stream.maybe(35, move_or_fire=True) | stream.maybe(15, proven=3)
    return _weapon(stream, "lance rocket harpoon", f"{dice}D10", stream.between(dice, 3 * dice), **keys)


def shell(stream: Stream, explosive: bool) -> Named:
    keys: Keys = {"range": stream.one_of(30, 36, 48, 60), "reliable": stream.chance(50)}
    if explosive:
        keys |= {"penetration": stream.between(2, 6), "blast": stream.one_of(1.5, 2, 3, 4)}
        return _weapon(stream, "shell bomb", "2D10", stream.between(2, 8), **keys | stream.maybe(40, concussive=2))
    keys["penetration"] = stream.between(6, 12)
    return _weapon(stream, "shot bolt", f"{stream.between(2, 4)}D10", stream.between(5, 10), **keys)


def hand_weapon(stream: Stream) -> Named:
    keys: Keys = {"adds_strength": True, "penetration": stream.one_of(0, 0, 1, 2), "parries": stream.chance(40)}
    nouns = "sabre blade glaive" if keys["parries"] else "spear club hatchet"
    return _weapon(stream, nouns, "D10", stream.one_of(0, 0, 1, 2), **keys | stream.maybe(15, tearing=True))


def great_weapon(stream: Stream, nouns: str = "maul cleaver hammer") -> Named:
    keys: Keys = {"adds_strength": True, "penetration": stream.between(3, 8)}
    keys |= stream.maybe(10, flame=True, kind="fire") | stream.maybe(10, tearing=True)
    return _weapon(stream, nouns, stream.one_of("2D6", "2D10", "2D10"), stream.one_of(0, 0, 2), **keys)


def natural_weapon(stream: Stream) -> Named:
    return great_weapon(stream, "talons jaws horns")


def support_weapon(stream: Stream) -> Named:
    return stream.one_of(automatic, sprayer, lobber, piercer, piercer)(stream)
