"""`dreadfield benchmark`."""

from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    Fresh,
    OutFolder,
    RayAddress,
    Think,
    WorkerCount,
    check_out,
    warn_if_none_think,
)
from dreadfield.cli.printing import INTERVAL, print_json, print_table


def benchmark(
    runs: Annotated[list[str], typer.Argument(help="A player, or several runs of one training method.")],
    games: Annotated[
        int, typer.Option(min=2, max=100_000, help="In each leg. Any other number is not standard.")
    ] = 500,
    seed: Annotated[int, typer.Option(min=0, max=2**62, help="Any other seed is not standard.")] = 0,
    steps: Annotated[
        list[int] | None,
        typer.Option(min=0, help="A point of a learning curve, put for {steps} in each run's name. Repeat it."),
    ] = None,
    out: OutFolder = None,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
    think: Think = None,
) -> None:
    """Play the fixed suite. With several runs, the interval is across runs."""
    from dreadfield.engine.inputs.errors import InputError, quoted
    from dreadfield.evaluation import benchmark as suite
    from dreadfield.evaluation.running.workers import Workers

    if odd := [run for run in runs if ("{steps}" in run) != bool(steps)]:
        raise InputError(f"{quoted(odd[0])}: a learning curve needs both --steps, and {{steps}} in each run's name")
    curves = [{step: run.replace("{steps}", str(step)) for step in steps or ()} for run in runs]
    warn_if_none_think(think, *runs, *(name for curve in curves for name in curve.values()))
    check_out(out)
    with Workers(workers, ray, fresh=fresh) as pool:
        result = suite.benchmark(pool, curves if steps else runs, games, seed, think)
        if out:
            suite.save(result, out)
    if as_json:
        print_json(result)
        return
    rows = [(f"{leg['scenario']} against {leg['opponent']}", leg) for leg in result["legs"]]
    rows += [(run["run"], run) for run in result["runs"] if len(runs) > 1]
    overall = [(f"All, after {point['steps']:,} steps", point) for point in result.get("curve", ())]
    rows += overall or [(f"All, {result['interval']}", result)]
    versions = ", ".join(f"{part} {version}" for part, version in result["versions"].items())
    print(f"Suite {result['suite']}{'' if result['standard'] else ', not standard'} ({versions})")
    print("Observation:", ", ".join(dict.fromkeys(run["observation"] for run in result["runs"])))
    print_table(
        ["", "Games", "Score", *INTERVAL],
        [(name, *(row[key] for key in ("games", "score", "low", "high"))) for name, row in rows],
    )
