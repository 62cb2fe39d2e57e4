"""The published baseline, which is examples/maskable_ppo.py as it stands, on three seeds.

python benchmarks/baseline.py train runs/baseline      # ten CPU minutes a seed; --seed trains just one
python benchmarks/baseline.py score runs/baseline      # against tactician, the suite, and the learning curve
python benchmarks/baseline.py compare runs/compared    # the same learner on "lean" and "full", at equal steps
python benchmarks/baseline.py imitate [--soap]         # examples/imitation.py on the two

A run that the folder already holds is not trained again. Models are loaded from it, so it must be your own.
"""

import runpy
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from sb3_contrib import MaskablePPO

from dreadfield.agents import load_player
from dreadfield.engine import load_scenario
from dreadfield.evaluation.benchmark import benchmark, save, summary
from dreadfield.evaluation.matches import match, seeds_for
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games, pair_means
from dreadfield.evaluation.running.workers import Workers
from dreadfield.training.soap import Soap

EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "maskable_ppo.py"))
IMITATION = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "imitation.py"))
SEEDS = (1, 2, 3)
CURVE = (0, 100_000, 300_000, 1_000_000)
CURVE_GAMES = 100
"""In each leg of the suite."""
GAMES, MATCH_SEED = 1000, 2026

Seeds = Annotated[list[int], typer.Option("--seed")]
app = typer.Typer(help=__doc__, add_completion=False)


def trained(folder, seed, **options):
    """The model at the end of a run, which is kept in the folder with those along its curve."""
    due, final = list(CURVE), folder / "final.zip"

    def keep(model):
        if due and model.num_timesteps >= due[0]:
            model.save(folder / f"{due.pop(0)}.zip")

    if not final.exists():
        folder.mkdir(parents=True, exist_ok=True)
        for stale in CURVE:
            (folder / f"{stale}.zip").unlink(missing_ok=True)
        EXAMPLE["train"](seed=seed, watch=keep, **options).save(folder / "saving.zip")
        (folder / "saving.zip").rename(final)
    return MaskablePPO.load(final, device="cpu")


def shown(found):
    return f"{found['score']:.3f} ({found['low']:.3f}–{found['high']:.3f})"


def against_tactician(workers, name, models):
    """Prints a row for each model, and one for all."""
    scenario, seeds = load_scenario("skirmish"), seeds_for(GAMES, MATCH_SEED)
    jobs = [Games(scenario, Contender.of(load_player(model, 0)), Contender("tactician"), seeds) for model in models]
    scores = np.array([pair_means(workers.start(job)()["score"]) for job in jobs])
    for model, own in zip(models, scores, strict=True):
        print(f"| {name}, seed {model.seed} | {model.num_timesteps:,} | {shown(summary(own[None, None]))} |")
    print(f"| {name}, across the runs | | {shown(summary(scores[:, None]))} |", flush=True)


@app.command()
def train(folder: Path, seeds: Seeds = SEEDS, minutes: float = 10):
    for seed in seeds:
        trained(folder / f"seed-{seed}", seed, minutes=minutes)


@app.command()
def score(folder: Path, seeds: Seeds = SEEDS):
    runs = [folder / f"seed-{seed}" for seed in seeds]
    if missing := [run for run in runs if not (run / "final.zip").exists()]:
        raise typer.BadParameter(f"{missing[0]} holds no finished run; train it first")
    models = [MaskablePPO.load(run / "final.zip", device="cpu") for run in runs]
    reached = [steps for steps in CURVE if all((run / f"{steps}.zip").exists() for run in runs)]
    curves = [{steps: MaskablePPO.load(run / f"{steps}.zip", device="cpu") for steps in reached} for run in runs]
    with Workers(1) as workers:
        against_tactician(workers, "`foresight`", models)
        save(suite := benchmark(workers, models), folder / "suite")
        for leg in suite["legs"]:
            print(f"| `{leg['scenario']}` against `{leg['opponent']}` | {shown(leg)} |")
        print(f"| All of `{suite['suite']}` | {shown(suite)} |", flush=True)
        save(benchmark(workers, curves, CURVE_GAMES), folder / "curve")


@app.command()
def compare(folder: Path, seeds: Seeds = SEEDS[:2], steps: int = 500_000):
    models = {
        seen: [trained(folder / f"{seen}-{steps}-seed-{seed}", seed, observation=seen, steps=steps) for seed in seeds]
        for seen in ("lean", "full")
    }
    with Workers(1) as workers:
        for seen, runs in models.items():
            against_tactician(workers, f"`{seen}`", runs)


@app.command()
def imitate(seed: int = 1, steps: int = 500_000, soap: bool = False):
    for seen in ("lean", "full"):
        optimizer = Soap if soap else torch.optim.Adam
        pupil, agreement = IMITATION["train"]("skirmish", "tactician", seen, steps, seed, optimizer_class=optimizer)
        found = match(load_scenario("skirmish"), pupil, load_player("tactician"), GAMES, MATCH_SEED)
        print(f"| `{seen}` | {np.mean(agreement[-100:]):.1%} | {found.score:.3f} ({found.low:.3f}–{found.high:.3f}) |")


if __name__ == "__main__":
    torch.set_num_threads(1)
    app()
