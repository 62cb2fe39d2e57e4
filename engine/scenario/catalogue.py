"""The built-in profiles and weapons, and the folders of built-in scenarios and factions."""

import tomllib
from functools import cache
from pathlib import Path

from dreadfield.engine.inputs.read_only import read_only
from dreadfield.engine.scenario.schema import ScenarioFile

_FOLDER = Path(__file__).parent
SCENARIO_FILES = {path.stem: path for path in sorted(_FOLDER.glob("built_in/*.toml"))}
FACTION_FILES = {path.stem: path for path in sorted(_FOLDER.glob("factions/*.toml"))}


@cache
def catalogue() -> ScenarioFile:
    return read_only(ScenarioFile.read(tomllib.loads((_FOLDER / "catalogue.toml").read_text("utf-8"))))
