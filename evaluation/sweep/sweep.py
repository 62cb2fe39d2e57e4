"""`sweep` and `compare`: what a change to a scenario does to play, on the same seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dreadfield.agents.lookahead.thinking import Think
from dreadfield.engine import InputError, Scenario
from dreadfield.evaluation.breakdown.chronicles import Chronicle
from dreadfield.evaluation.breakdown.performance import FIGURES
from dreadfield.evaluation.matches import seeds_for
from dreadfield.evaluation.output.sheets import Json, heading, write_csv, write_json
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Tally
from dreadfield.evaluation.running.workers import Workers
from dreadfield.evaluation.stats.estimates import z_for
from dreadfield.evaluation.stats.ratings import Numbers
from dreadfield.evaluation.sweep.measures import FIRST, RED, Measure, army_with, measures_of
from dreadfield.evaluation.sweep.subjects import subject_named, subject_varied

_IN_STEP = 0.95
MAX_VALUES = 50
MAX_GAMES = 500_000
CHANGE_COLUMNS = ("measure", "old", "new", "change", "low", "high", "words")


@dataclass(frozen=True)
class Trial:
    """Who plays each version of the scenario. With nobody to play `against`, the player meets itself."""

    player: str = "tactician"
    against: str | None = None
    games: int = 2000
    seed: int = 0
    think: Think = None

    @property
    def paired(self) -> bool:
        """Against itself, a swap of seats gives the same game."""
        return self.against not in (None, self.player)

    def play(self, workers: Workers, scenarios: Sequence[Scenario]) -> Iterator[tuple[Scenario, Tally]]:
        if (total := self.games * len(scenarios)) > MAX_GAMES:
            raise InputError(f"that is {total:,} games in all, and the limit is {MAX_GAMES:,}; lower --games")
        seeds = seeds_for(self.games if self.paired else 2 * self.games, self.seed)
        first, second = (Contender(name, think=self.think) for name in (self.player, self.against or self.player))
        started = [workers.start(Chronicle(scenario, first, second, seeds, self.paired)) for scenario in scenarios]
        return ((scenario, chronicle()) for scenario, chronicle in zip(scenarios, started, strict=True))

    def described(self) -> Json:
        return {"player": self.player, "against": self.against or self.player, "games": self.games, "seed": self.seed}


def sweep(
    workers: Workers, scenario: Scenario, name: str, values: Sequence[Any], trial: Trial, unit: str | None = None
) -> Json:
    """Follows the army with more of `unit`, or of the unit or weapon that is varied; else the first player."""
    if not 2 <= len(values) <= MAX_VALUES:
        raise InputError(f"--vary {name}: give 2 to {MAX_VALUES} values, as in terror_range=4,8,12")
    versions = [scenario.changed({name: value}) for value in values]
    subject = subject_named(scenario, unit) if unit else subject_varied(scenario, name)
    measured, figures = [], []
    for version, chronicle in trial.play(workers, versions):
        rows = subject.performers(version, chronicle) if subject else None
        measured.append(measures_of(version, chronicle, trial.paired, rows))
        summary = rows.summary("unit") if rows else []
        figures.append(
            {key: summary[0][key]["mean"] if summary and summary[0][key] else None for key in FIGURES if rows}
        )
    wanted = [army_with(subject.name)] if subject else []
    followed = next(key for key in (*wanted, FIRST, RED) if all(key in each for each in measured))
    points = []
    for value, measures, own in zip(values, measured, figures, strict=True):
        mean, change = measures[followed].mean(), measures[followed].change_from(measured[0][followed])
        low, high = mean.interval()
        least, most = (0.0, 0.0) if measures is measured[0] else change.interval()
        point = {"value": value, "games": mean.games, "score": mean.value, "low": low, "high": high}
        point |= {"change": change.value, "change_low": least, "change_high": most} | own
        points.append(point | {"changes": _changes(measured[0], measures, len(values) - 1)})
    described = {"scenario": scenario.name, "vary": name, "measure": followed, "follows": subject and subject.name}
    return heading("sweep", trial.think) | described | trial.described() | {"points": points}


def compare(workers: Workers, old: Scenario, new: Scenario, trial: Trial) -> Json:
    before, after = (measures_of(*played, trial.paired) for played in trial.play(workers, [old, new]))
    headline = FIRST if FIRST in before else RED
    return heading("compare", trial.think) | {
        "old": old.name,
        "new": new.name,
        **trial.described(),
        "edits": [{"key": key, "old": a, "new": b} for key, a, b in _edits("", old.resolved(), new.resolved())],
        "score": _change(headline, before[headline], after[headline], z_for()),
        "measures": len(before.keys() & after.keys()),
        "changes": _changes(before, after),
    }


def _change(name: str, old: Measure, new: Measure, z: float) -> Json:
    change = new.change_from(old)
    figures = (name, old.mean().value, new.mean().value, change.value, *change.interval(z), old.words or name)
    return dict(zip(CHANGE_COLUMNS, figures, strict=True))


def _changes(old: dict[str, Measure], new: dict[str, Measure], comparisons: int = 1) -> list[Json]:
    """Those that are beyond chance, given how many were looked at, by their topic and then the surest first.

    One that moves in step with an earlier one, seed by seed, says the same thing and is left out.
    """
    shared = [name for name in old if name in new]
    changes = [_change(name, old[name], new[name], z_for(len(shared) * comparisons)) for name in shared]
    kept, patterns = [], list[Numbers]()
    for change in (change for change in changes if change["low"] > 0 or change["high"] < 0):
        pattern = new[change["measure"]].strays() - old[change["measure"]].strays()
        pattern /= np.linalg.norm(pattern) or 1
        if all(abs(pattern @ other) < _IN_STEP for other in patterns):
            kept.append(change)
            patterns.append(pattern)
    return sorted(kept, key=lambda c: (old[c["measure"]].topic, -abs(c["change"]) / (c["high"] - c["low"])))


def _edits(key: str, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _edits(f"{key}.{name}".lstrip("."), old.get(name), new.get(name))
    elif isinstance(old, list) and isinstance(new, list) and any(isinstance(entry, dict) for entry in old + new):
        for number in range(max(len(old), len(new))):
            yield from _edits(
                f"{key}[{number + 1}]", *(side[number] if number < len(side) else None for side in (old, new))
            )
    elif old != new:
        yield key, old, new


def save_sweep(result: Json, folder: Path) -> None:
    from dreadfield.evaluation.output.plots import plot_sweep

    write_json(folder / "sweep.json", result)
    write_csv(folder / "sweep.csv", result["points"], [key for key in result["points"][0] if key != "changes"])
    plot_sweep(result, folder / "sweep.png")


def save_comparison(result: Json, folder: Path) -> None:
    from dreadfield.evaluation.output.plots import plot_comparison

    write_json(folder / "compare.json", result)
    write_csv(folder / "compare.csv", result["changes"], CHANGE_COLUMNS)
    plot_comparison(result, folder / "compare.png")
