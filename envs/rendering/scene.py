"""What a frame shows."""

from string import ascii_uppercase
from typing import Any

from dreadfield.engine import Battle
from dreadfield.engine.api.view import table_of
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.state import MAX_UNITS

Scene = dict[str, Any]
"""CORE-11: a side's view of the table. Nothing else is drawn from, so a frame gives nothing away."""

_TAGS = ascii_uppercase + "?" * (MAX_UNITS - len(ascii_uppercase))


def scene_of(battle: Battle, side: Side) -> Scene:
    """Adds a `heading`, and to each unit its `tag`: its place in the roster as a letter, a capital for a friend."""
    scene: Scene = table_of(battle, side) | {"side": side.label}
    state = f"{scene['winner']} wins" if scene["winner"] else "a draw" if scene["over"] else scene["phase"]
    scores = ", ".join(f"{name} {points}" for name, points in scene["scores"].items())
    scene["heading"] = f"Turn {scene['turn']} of {scene['turns']}: {state}. Score: {scores}. You are {side.label}."
    for owner in Side:
        roster = [unit for unit in scene["units"] if unit["side"] == owner.label]
        for unit, tag in zip(roster, _TAGS if owner == side else _TAGS.lower(), strict=False):
            unit["tag"] = tag
    return scene


def share_of(scene: Scene, at: list[float]) -> tuple[float, float]:
    """How far across and down the frame's table a place lies, from 0 to 1."""
    across, up = at[0] / scene["table"][0], at[1] / scene["table"][1]
    return (across, 1 - up) if scene["side"] == "red" else (1 - across, up)
