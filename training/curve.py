"""The learning curve, as a picture."""

import io
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from dreadfield.engine.inputs.files import write_whole

_POINTS = 60


def draw_curve(curve: list[dict[str, float]], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name in dict.fromkeys(name for point in curve for name in point if name.startswith("score/")):
        points = np.array([(point["steps"] / 1e6, point[name]) for point in curve if name in point])
        smooth = np.array([part.mean(axis=0) for part in np.array_split(points, min(_POINTS, len(points)))])
        axes.plot(*smooth.T, label=" " + name.removeprefix("score/").replace("$", r"\$"))
    axes.axhline(0.5, color="grey", linewidth=0.5)
    axes.set(xlabel="Millions of steps", ylabel="Score in training, while exploring", ylim=(0, 1))
    if len(axes.lines) > 1:
        axes.legend(fontsize="small", ncols=2)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    write_whole(path, picture.getvalue())
