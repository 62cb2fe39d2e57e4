"""Inventing the table, its terrain, the mission, and a few changes to the rules."""

from dreadfield.engine.scenario.worlds.stream import Stream
from dreadfield.engine.scenario.worlds.weapons import Keys

_TABLES = {4: ((36, 24), (36, 30), (36, 36), (48, 36)), 9: ((48, 36), (48, 36), (44, 30), (48, 48), (60, 36))}
_TABLES[16] = ((60, 40), (60, 44), (72, 36), (72, 48))
"""Widths and depths, by the most units a side."""
_LANDSCAPES = (
    ("wood", "ruin", "rock", "building", "crate"),
    ("wood", "wood", "wood", "rock"),
    ("ruin", "ruin", "building", "building", "crate"),
    ("rock", "rock", "ruin"),
)
_MOST_PIECES = 6
"""In each half of the table."""
_SETTINGS: dict[str, tuple[object, ...]] = {
    "shaken_action_points": (2, 4),
    "objective_range": (2, 4, 6),
    "run_moves": (1.5, 2.5),
    "difficult_ground_pace": (0.75, 1),
    "charge_moves": (1.5, 2.5),
    "overwatch_cost": (2, 3),
    "overwatch_range": (8, 18, 24),
    "hide_distance": (6, 12),
    "aim_per_action_point": (0, 10),
    "short_range_bonus": (0, 20),
    "soft_cover": (-5, -20),
    "hard_cover": (-10, -30),
    "gang_limit": (2, 4),
    "charge_bonus": (0, 2),
    "outnumber_bonus": (0, 2),
    "flank_bonus": (0, 2),
    "flee_dice": (1, 3),
    "rally_share": (0, 0.5),
    "edge_halts_flight": (False,),
    "rally_before_flight": (False,),
    "terror_range": (4, 6, 12),
    "terror_retest_after_failure": (True,),
    "stupidity": (False,),
    "panic_share": (0.33, 0.5),
    "panic_at_shooting": (False,),
    "panic_at_slain_general": (False,),
    "lost_melee_range": (6, 8),
    "fleeing_friends_range": (2, 6, 8),
    "squads_shield_characters": (False,),
    "psi_success": (7, 9),
    "psi_double_one_kills": (False,),
    "psi_range": (18, 30),
    "psi_block": (False,),
}
"""Rules that a group of players might change, and to what."""


def _worth(points: int, percent: int) -> int:
    """A share of an army, as a round number."""
    return 5 * max(1, points * percent // 500)


def battlefield(stream: Stream, units: int, points: int) -> Keys:
    width, depth = stream.one_of(*next(tables for most, tables in _TABLES.items() if units <= most))
    zone, turns = stream.one_of(*(zone for zone in (6, 8, 8, 10, 12) if 4 * zone <= depth + 2)), stream.between(4, 7)
    keys: Keys = {"table": [width, depth], "zone": zone, "turns": stream.one_of(6, turns, [turns, turns + 1])}
    landscape, scenery = stream.one_of(*_LANDSCAPES), dict[str, int]()
    for _ in range(min(_MOST_PIECES, stream.between(1, 2 + width * depth // 600))):
        ground = stream.one_of(*landscape)
        scenery[ground] = scenery.get(ground, 0) + 1
    keys["scenery"] = {ground: stream.one_of(count, count, [count - 1, count]) for ground, count in scenery.items()}
    keys["scenery"] |= stream.maybe(20, minefield=1) | stream.maybe(40, mirrored=True)
    mission = stream.weighted({"battle": 2, "scattered": 5, "hill": 2, "line": 2, "bases": 1})
    middle, ends = [width / 2, depth / 2], [[width / 4, depth / 2], [3 * width / 4, depth / 2]]
    if mission == "scattered":
        keys["scenery"]["objective"] = stream.between(2, 4)
    elif mission != "battle":
        others = {"hill": [], "line": ends, "bases": [[width / 2, zone], [width / 2, depth - zone]]}[mission]
        keys["objectives"] = [{"at": middle, "worth": _worth(points, stream.between(8, 16))}]
        keys["objectives"] += [{"at": at} for at in others]
    terms = stream.maybe(15, first=stream.one_of("red", "blue"))
    if mission != "battle":
        terms |= stream.maybe(20, kill_points=False) | stream.maybe(35, score_from=stream.one_of(1, 3, 4))
    return keys | ({"mission": terms} if terms else {})


def rule_settings(stream: Stream, points: int) -> Keys:
    worths = {name: _worth(points, stream.between(3, 9)) for name in ("objective_worth", "prize_worth")}
    changed = stream.some_of(list(_SETTINGS), stream.one_of(0, 1, 2, 3, 4, 6))
    return worths | {name: stream.one_of(*_SETTINGS[name]) for name in changed}
