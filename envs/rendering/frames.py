"""A battle as one side knows it, drawn as text or as a picture, with that side's edge at the bottom."""

import math
from string import ascii_uppercase
from typing import Any

from dreadfield.engine import Battle, InputError
from dreadfield.engine.api.view import table_of
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.state import MAX_UNITS

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}

Scene = dict[str, Any]
"""CORE-11: a side's view of the table. Nothing else is drawn from, so a frame gives nothing away."""

_COLUMNS, _MOST_ROWS = 72, 36
_MARKS = {"wood": '"', "ruin": ":", "minefield": "!", "rock": "#", "building": "=", "crate": "$", "objective": "*"}
_TAGS = ascii_uppercase + "?" * (MAX_UNITS - len(ascii_uppercase))


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise InputError(f"there is no render_mode {mode!r}; choose from {', '.join(METADATA['render_modes'])}")
    return mode


def render(battle: Battle, side: Side, mode: str | None) -> Any:
    if mode is None:
        return None
    if mode == "ansi":
        return _as_text(_scene(battle, side))
    from dreadfield.envs.rendering.picture import as_picture

    return as_picture(_scene(battle, side))


def _scene(battle: Battle, side: Side) -> Scene:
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


def _as_text(scene: Scene) -> str:
    width, depth = scene["table"]
    inches = max(width / _COLUMNS, depth / _MOST_ROWS / 2)  # A letter is twice as tall as it is wide.
    columns, rows = math.ceil(width / inches), math.ceil(depth / inches / 2)
    grid = [["."] * columns for _ in range(rows)]

    def stamp(mark: str, at: list[float], size: list[float]) -> None:
        across, down = share_of(scene, at)
        for row in _cells(down, size[1] / depth, rows):
            for column in _cells(across, size[0] / width, columns):
                grid[row][column] = mark

    for kind, mark in _MARKS.items():
        for site in scene["sites"]:
            if site["kind"] == kind and not site.get("looted"):
                stamp(mark, site["at"], [0, 0] if kind in ("crate", "objective") else site["size"])
    for unit in scene["units"]:
        if unit["at"] and not unit["joined"]:
            stamp(unit["tag"], unit["at"], [unit["radius"]] * 2)
    key = "  ".join(f"{mark} {kind}" for kind, mark in _MARKS.items())
    return "\n".join([scene["heading"], *map("".join, grid), key, *map(_roll_call, scene["units"])]) + "\n"


def _cells(middle: float, extent: float, cells: int) -> range:
    first, last = (max(0, min(cells - 1, int(edge * cells))) for edge in (middle - extent / 2, middle + extent / 2))
    return range(first, last + 1)


def _roll_call(unit: dict[str, Any]) -> str:
    if unit["fate"] != "fighting":
        return f"{unit['tag']} {unit['name']}: {unit['fate']}"
    company = [f"with {unit['joined']}"] if unit["joined"] else []
    notes = [f"{unit['models']} of {unit['full_models']}", *company, *unit["conditions"]]
    return f"{unit['tag']} {unit['name']}: {', '.join(notes)}"
