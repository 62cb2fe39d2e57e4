"""A study's chart: how often the player takes the risk, and how often the rollouts advise it."""

import io
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from dreadfield.engine.inputs.safekeeping import write_with_backup
from dreadfield.evaluation.study.risks import FEATURES
from dreadfield.evaluation.study.study import Study

_BINS = 6


def draw_study(study: Study, player: str, path: Path) -> None:
    varying = [(name, column) for name, column in zip(FEATURES, study.features.T, strict=True) if np.ptp(column) > 0]
    varying = varying or [(FEATURES[0], study.features[:, 0])]
    figure = Figure(figsize=(1 + 2.3 * len(varying), 3), layout="constrained")
    row = figure.subplots(1, len(varying), sharey=True, squeeze=False)[0]
    for axes, (name, column) in zip(row, varying, strict=True):
        values = np.unique(column)
        bins = np.searchsorted(
            values if len(values) <= _BINS else np.quantile(column, np.arange(1, _BINS) / _BINS), column
        )
        groups = [bins == number for number in np.unique(bins)]
        for label, choices, style in ((player, study.took, "o-"), ("the rollouts' advice", study.advised, "s--")):
            plain = " " + label.replace("$", r"\$")
            axes.plot([column[g].mean() for g in groups], [choices[g].mean() for g in groups], style, label=plain)
        axes.set(xlabel=name, ylim=(-0.03, 1.03))
    row[0].set_ylabel("Casts" if study.summary["risk"] == "psionics" else "Charges a cause of Terror")
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=90)
    write_with_backup(path, picture.getvalue())
