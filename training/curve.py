"""The learning curve, as a picture."""

import io
import math
import textwrap
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dreadfield.engine.inputs.files import write_whole

_POINTS = 40
_MOST_COLUMNS = 5


def curve_figure(curve: list[dict[str, float]]) -> Figure:
    """A wide panel for the main scenario, with a line for each opponent, and under it a small one for each other."""
    names = list(dict.fromkeys(name for point in curve for name in point if name.startswith("score/")))
    others = [name for name in names if name.startswith("score/in ")]
    columns = max(1, min(_MOST_COLUMNS, len(others)))
    rows = math.ceil(len(others) / columns)
    figure = Figure(figsize=(9, 4 + 1.7 * rows), layout="constrained")
    grid = figure.add_gridspec(1 + rows, columns, height_ratios=[3, *[1.2] * rows])
    main = figure.add_subplot(grid[0, :], xlabel="Millions of steps", ylabel="Score in training, while exploring")
    for name in names:
        label = name.removeprefix("score/").replace("$", r"\$")
        if name in others:
            row, column = divmod(others.index(name), columns)
            axes = figure.add_subplot(grid[1 + row, column], sharex=main)
            axes.set_title(textwrap.shorten(label, 120 // columns, placeholder="…"), fontsize="small")
            axes.tick_params(labelsize="x-small")
            _draw(axes, curve, name, label)
        else:
            _draw(main, curve, name, f"against {label}")
    for axes in figure.axes:
        axes.axhline(0.5, color="grey", linewidth=0.5)
    if len(names) > len(others):
        main.legend(fontsize="small", loc="upper left", bbox_to_anchor=(0, 1.14), ncols=_MOST_COLUMNS, frameon=False)
    return figure


def _draw(axes: Axes, curve: list[dict[str, float]], name: str, label: str) -> None:
    points = np.array([(point["steps"] / 1e6, point[name]) for point in curve if name in point])
    smooth = np.array([part.mean(axis=0) for part in np.array_split(points, min(_POINTS, len(points)))])
    axes.plot(*smooth.T, label=label)


def draw_curve(curve: list[dict[str, float]], path: Path) -> None:
    picture = io.BytesIO()
    curve_figure(curve).savefig(picture, format="png", dpi=100)
    write_whole(path, picture.getvalue())
