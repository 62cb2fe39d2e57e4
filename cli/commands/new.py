"""`dreadfield new`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from dreadfield.cli.options import AsJson
from dreadfield.cli.printing import print_json

_STARTER = Path(__file__).parents[1] / "starter"


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")],
    world: Annotated[
        int | None, typer.Option(min=0, max=2**63 - 1, metavar="N", help="Write this one of the worlds instead.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a commented scenario and two small factions, to play at once and then edit."""
    from dreadfield.engine.inputs.errors import InputError
    from dreadfield.engine.inputs.files import write_whole
    from dreadfield.engine.scenario.schema.json_schema import FILE_NAME, json_schema
    from dreadfield.engine.scenario.worlds.writing import world_file

    files = {folder / path.name: path.read_text("utf-8") for path in sorted(_STARTER.glob("*.toml"))}
    if world is not None:
        files = {folder / "scenario.toml": f"#:schema {FILE_NAME}\n{world_file(world)}"}
    files[folder / FILE_NAME] = json_schema()
    if taken := [path for path in files if os.path.lexists(path)]:
        raise InputError(f"{taken[0]} is there already, so nothing was written; choose another folder")
    for path, text in files.items():
        write_whole(path, text)
    scenario = folder / "scenario.toml"
    if as_json:
        print_json({"scenario": str(scenario), "files": [str(path) for path in files]})
        return
    argument = f'"{scenario}"' if " " in str(scenario) else scenario
    print(f"Wrote {', '.join(path.name for path in files)} in {folder}. Next:")
    print(f"  dreadfield roster {argument}")
    print(f"  dreadfield play --scenario {argument}")
    print(f"  dreadfield match tactician tactician --scenario {argument}")
