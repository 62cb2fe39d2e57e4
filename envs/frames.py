"""A battle as one side knows it, drawn as text or as a picture."""

from typing import Any

from dreadfield.engine import Battle, InputError
from dreadfield.engine.terms import Side

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise InputError(f"there is no render_mode {mode!r}; choose from {', '.join(METADATA['render_modes'])}")
    return mode


def render(battle: Battle, side: Side, mode: str | None) -> Any:
    raise NotImplementedError
