"""A battle as one side knows it, drawn as text or as a picture, with that side's edge at the bottom."""

import math
from typing import Any

from dreadfield.engine import Battle, InputError
from dreadfield.engine.model.enums import Side
from dreadfield.envs.rendering.scene import Scene, scene_of, share_of

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}

_COLUMNS, _MOST_ROWS = 72, 36
_MARKS = {"wood": '"', "ruin": ":", "minefield": "!", "rock": "#", "building": "=", "crate": "$", "objective": "*"}


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise InputError(f"there is no render_mode {mode!r}; choose from {', '.join(METADATA['render_modes'])}")
    return mode


def render(battle: Battle, side: Side, mode: str | None) -> Any:
    if mode is None:
        return None
    if mode == "ansi":
        return _as_text(scene_of(battle, side))
    from dreadfield.envs.rendering.picture import as_picture

    return as_picture(scene_of(battle, side))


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
