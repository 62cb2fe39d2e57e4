"""`dreadfield benchmark`."""

from typing import Annotated

import typer

from dreadfield.cli.options import (
    AsJson,
    Fresh,
    OutFolder,
    RayAddress,
    WorkerCount,
    check_out,
)
from dreadfield.cli.printing import INTERVAL, print_json, print_table


def benchmark(
    runs: Annotated[list[str], typer.Argument(help="A player, or several runs of one training method.")],
    games: Annotated[
        int, typer.Option(min=2, max=100_000, help="In each leg. Any other number is not standard.")
    ] = 500,
    seed: Annotated[int, typer.Option(min=0, max=2**62, help="Any other seed is not standard.")] = 0,
    out: OutFolder = None,
    workers: WorkerCount = None,
    ray: RayAddress = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
) -> None:
    """Play the fixed suite. With several runs, the interval is across runs."""
    from dreadfield.evaluation import benchmark as suite
    from dreadfield.evaluation.output.sheets import write_json
    from dreadfield.evaluation.running.workers import Workers

    check_out(out)
    with Workers(workers, ray, fresh=fresh) as pool:
        result = suite.benchmark(pool, runs, games, seed)
        if out:
            write_json(out / "benchmark.json", result)
    if as_json:
        print_json(result)
        return
    rows = [(f"{leg['scenario']} against {leg['opponent']}", leg) for leg in result["legs"]]
    rows += [(run["run"], run) for run in result["runs"] if len(runs) > 1]
    rows.append((f"All, {result['interval']}", result))
    versions = ", ".join(f"{part} {version}" for part, version in result["versions"].items())
    print(f"Suite {result['suite']}{'' if result['standard'] else ', not standard'} ({versions})")
    print_table(
        ["", "Games", "Score", *INTERVAL],
        [(name, *(row[key] for key in ("games", "score", "low", "high"))) for name, row in rows],
    )
