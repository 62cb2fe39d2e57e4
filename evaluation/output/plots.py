"""The pictures that `sweep`, `compare` and `benchmark` draw. Users' names are never read as mathematics."""

import io
import json
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from dreadfield.engine.inputs.safekeeping import write_with_backup
from dreadfield.evaluation.output.sheets import Json

_INK = "#2163c4"
_MOST_CHANGES = 20


def plot_sweep(result: Json, path: Path) -> None:
    points = result["points"]
    values = [point["value"] for point in points]
    numeric = all(type(value) in (int, float) for value in values)
    places = np.array(values if numeric else range(len(values)), np.float64)
    order = np.argsort(places)
    figure = Figure((10, 4), layout="constrained")
    figure.suptitle(f"{result['scenario']}: {result['measure']}, with 95% intervals", parse_math=False)
    panels = (
        ("score", "low", "high", 0.5, "Score"),
        ("change", "change_low", "change_high", 0, "Change from the first value"),
    )
    for axes, (*keys, level, title) in zip(figure.subplots(1, 2), panels, strict=True):
        middle, low, high = (np.array([point[key] for point in points])[order] for key in keys)
        axes.errorbar(
            places[order], middle, (middle - low, high - middle), fmt="o-" if numeric else "o", color=_INK, capsize=4
        )
        axes.axhline(level, color="grey", linewidth=0.8)
        axes.set_xticks(
            places, [json.dumps(value, ensure_ascii=False).strip('"') for value in values], parse_math=False
        )
        axes.set_xlabel(result["vary"], parse_math=False)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.margins(x=0.15)
        _finish(axes, title)
    _save(figure, path)


def plot_comparison(result: Json, path: Path) -> None:
    others = [change for change in result["changes"] if change["measure"] != result["score"]["measure"]]
    changes = [result["score"], *others[:_MOST_CHANGES]][::-1]
    sizes = np.array([max(change["old"], change["new"], 1e-9) for change in changes])
    middle, low, high = (np.array([change[key] for change in changes]) / sizes for key in ("change", "low", "high"))
    figure = Figure((10, 1.5 + 0.3 * len(changes)), layout="constrained")
    figure.suptitle(f"From {result['old']} to {result['new']}", parse_math=False)
    axes = figure.subplots()
    axes.errorbar(middle, range(len(changes)), xerr=(middle - low, high - middle), fmt="o", color=_INK, capsize=3)
    axes.axvline(0, color="grey", linewidth=0.8)
    labels = [f"{change['words']}: {change['old']:.3g} → {change['new']:.3g}" for change in changes]
    axes.set_yticks(range(len(changes)), labels, parse_math=False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _finish(axes, "Change, as a share of the larger figure")
    _save(figure, path)


def plot_learning_curve(result: Json, path: Path) -> None:
    curve = result["curve"]
    steps, middle, low, high = ([point[key] for point in curve] for key in ("steps", "score", "low", "high"))
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(steps, [[run["score"] for run in point["runs"]] for point in curve], color="grey", linewidth=0.6)
    axes.fill_between(steps, low, high, color=_INK, alpha=0.15, linewidth=0)
    axes.plot(steps, middle, "o-", color=_INK)
    axes.set(xlabel="Steps of training", ylim=(0, 1))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    suite = result["suite"] + ("" if result["standard"] else " (not standard)")
    _finish(axes, f"Score on {suite}, with its 95% interval {result['interval']}")
    _save(figure, path)


def _finish(axes: Axes, title: str) -> None:
    axes.set_title(title, fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)


def _save(figure: Figure, path: Path) -> None:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=120)
    write_with_backup(path, image.getvalue())
