"""The options of the commands that play many games."""

from pathlib import Path
from typing import Annotated

import typer

WorkerCount = Annotated[
    int | None, typer.Option("--workers", min=1, max=1024, help="Jobs at a time.", show_default="one for each core")
]
RayAddress = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Play on this running Ray cluster: HOST:PORT, or auto.")
]
OutFolder = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="Also write the results here.")]
ScenarioArgument = Annotated[str, typer.Argument(help="A built-in scenario, or a TOML file.")]


def check_out(folder: Path | None) -> None:
    from dreadfield.evaluation.sheets import check_folder

    if folder:
        check_folder(folder)
