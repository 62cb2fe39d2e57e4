"""The "rgb_array" frame. It needs no display."""

import cmath
import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from dreadfield.envs.rendering.scene import Scene, share_of

WIDTH, HEIGHT = 640, 512
"""Multiples of 16, as video encoders like them."""
_HEADING, _MARGIN = 28, 8
_ZOOM = 2
"""Pillow draws jagged edges, so a frame is drawn larger and shrunk."""
_GROUND = {
    "wood": "#4f7a45",
    "ruin": "#a89f8c",
    "minefield": "#d9a441",
    "rock": "#5d5a55",
    "building": "#8a6f55",
    "crate": "#6b4520",
}
_SIDES = {"red": "#c0392b", "blue": "#2465b0"}
_BACKDROP, _FELT, _CHALK, _GOLD, _PALE = "#1e2124", "#cfc9a5", "#ffffff", "#f4c20d", "#e9e6df"


@cache
def _font(points: int) -> Any:
    return ImageFont.load_default(points * _ZOOM)


def as_picture(scene: Scene) -> NDArray[np.uint8]:
    image = Image.new("RGB", (WIDTH * _ZOOM, HEIGHT * _ZOOM), _BACKDROP)
    easel = _Easel(image, scene)
    for kind in (*_GROUND, "objective"):
        for site in scene["sites"]:
            if site["kind"] == kind and not site.get("looted"):
                easel.draw_site(site)
    for unit in scene["units"]:
        if not unit["joined"]:
            easel.draw_unit(unit)
    return np.array(image.reduce(_ZOOM))


class _Easel:
    def __init__(self, image: Image.Image, scene: Scene) -> None:
        self._pen, self._scene = ImageDraw.Draw(image), scene
        width, depth = scene["table"]
        self._inch = _ZOOM * min((WIDTH - 2 * _MARGIN) / width, (HEIGHT - _HEADING - _MARGIN) / depth)
        self._size: complex = complex(width, depth) * self._inch
        self._corner: complex = (complex(WIDTH, HEIGHT + _HEADING - _MARGIN) * _ZOOM - self._size) / 2
        self._pen.rectangle(_box(self._corner + self._size / 2, self._size / 2), _FELT)
        self._pen.text((_MARGIN * _ZOOM, _HEADING * _ZOOM / 2), scene["heading"], _CHALK, _font(14), "lm")

    def _spot(self, at: list[float]) -> complex:
        across, down = share_of(self._scene, at)
        return self._corner + complex(across * self._size.real, down * self._size.imag)

    def draw_site(self, site: dict[str, Any]) -> None:
        spot = self._spot(site["at"])
        if site["kind"] == "objective":
            self._pen.regular_polygon((spot.real, spot.imag, 7 * _ZOOM), 4, 45, _GOLD, _BACKDROP, _ZOOM)
        else:
            self._pen.rectangle(_box(spot, complex(*site["size"]) * self._inch / 2), _GROUND[site["kind"]])

    def draw_unit(self, unit: dict[str, Any]) -> None:
        """A disc with a tick for its facing: pale if Broken, and hollow if hidden or where it was last seen."""
        if not (at := unit["at"] or (unit["fate"] == "fighting" and unit["last_seen"])):
            return
        spot, radius, colour = self._spot(at), max(unit["radius"] * self._inch, 7 * _ZOOM), _SIDES[unit["side"]]
        fill = None if unit["hidden"] else _PALE if "broken" in unit["conditions"] else colour
        if unit["at"]:
            ahead = cmath.rect(1 if self._scene["side"] == "red" else -1, -math.radians(unit["facing"]))
            ends = (spot + ahead * radius, spot + ahead * (radius + 5 * _ZOOM))
            self._pen.line([(end.real, end.imag) for end in ends], colour, 3 * _ZOOM)
        self._pen.ellipse(_box(spot, radius * (1 + 1j)), fill, colour, 2 * _ZOOM)
        label = unit["tag"] + (str(unit["models"]) if unit["full_models"] > 1 else "")
        self._pen.text((spot.real, spot.imag), label, _CHALK if fill == colour else colour, _font(11), "mm")


def _box(middle: complex, half: complex) -> tuple[float, float, float, float]:
    return middle.real - half.real, middle.imag - half.imag, middle.real + half.real, middle.imag + half.imag
