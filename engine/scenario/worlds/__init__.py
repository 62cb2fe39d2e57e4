"""Inventing a world: a whole scenario, as the plain data of a file, from a number.

A world is the same on every machine and in every release, so nothing here reads the catalogue, the engine's tables or
a library's random numbers. Any edit to this folder changes the worlds, and a test holds their checksum.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from dreadfield.engine.scenario.worlds.armies import Army, even_armies
from dreadfield.engine.scenario.worlds.battlefield import battlefield, rule_settings
from dreadfield.engine.scenario.worlds.factions import rival_factions
from dreadfield.engine.scenario.worlds.stream import Stream

ROOM = {
    "unit_slots": 16,
    "site_slots": 16,
    "mine_slots": 2,
    "member_slots": 2,
    "vehicle_slots": 2,
    "rule_slots": 4,
    "power_slots": 2,
}
"""No world needs more rows of an observation than these."""
_SIZES = {2: 2, 3: 3, 4: 4, 5: 5, 6: 5, 7: 4, 8: 4, 9: 3, 10: 2, 11: 2, 12: 2, 13: 1, 14: 1, 15: 1, 16: 2}
"""Units a side, and how common each size is."""
TAKES_FILE = Path(__file__).with_name("takes.json")
TAKES = 10


@cache
def _takes() -> str:
    """A digit for each world of the test: its first take that proved even in play, by `benchmarks/worlds.py even`."""
    return "".join(json.loads(TAKES_FILE.read_text("utf-8")))


def invent(number: int, take: int | None = None) -> dict[str, Any]:
    """Every take of a world has the same factions and size, with other armies, another table and another mission."""
    stream = Stream(number)
    size = stream.weighted(_SIZES)
    factions = rival_factions(stream, size)
    for _ in range(int(_takes()[number : number + 1] or 0) if take is None else take):
        stream = Stream(stream.bits())
    red, blue = even_armies(stream, *factions, size)
    points = round((red.points + blue.points) / 2)
    return {
        "format": 2,
        "name": f"World {number}",
        "description": f"{red.faction.title} against {blue.faction.title}, at about {points} points.",
        **battlefield(stream, max(len(red.units), len(blue.units)), points),
        "rules": rule_settings(stream, points),
        "factions": {army.faction.key: army.faction.title for army in (red, blue)},
        **_definitions(red, blue),
        "red": red.roster(stream, "Red"),
        "blue": blue.roster(stream, "Blue"),
    }


def _definitions(*armies: Army) -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = {}
    for army in armies:
        for table, definitions in army.definitions().items():
            tables.setdefault(table, {}).update({f"{army.faction.key}.{n}": each for n, each in definitions.items()})
    return {table: definitions for table, definitions in tables.items() if definitions}
