"""The keys of terrain, objectives and the mission."""

from typing import Annotated

from pydantic import Field

from dreadfield.engine.inputs.validation import one_of
from dreadfield.engine.model.enums import Ground
from dreadfield.engine.model.state import MAX_OBJECTIVES, MAX_TURNS
from dreadfield.engine.scenario.schema.values import Chance, Inches, ScenarioTable, SideName, Span

DOORS = ("blue", "right", "red", "left")
"""The wall that a door is in: facing blue's edge, the right, and so on round the compass."""
TERRAIN_KEYS = {"door": "building", "sealed": "building", "prize": "crate", "owner": "minefield"}
"""The keys that only one kind of terrain has."""

Extent = Annotated[float, Field(ge=0.5, le=240)]
Count = Annotated[int, Field(ge=0, le=MAX_OBJECTIVES)]
Pieces = Annotated[tuple[Count, Count], *Span]
Turn = Annotated[int, Field(ge=1, le=MAX_TURNS)]


class Scenery(ScenarioTable):
    """Terrain drawn anew for each battle: so many pieces in each half of the table, and objectives in all."""

    home = "put it under [scenery]"

    mirrored: bool = False
    rock: Pieces = (0, 0)
    building: Pieces = (0, 0)
    wood: Pieces = (0, 0)
    ruin: Pieces = (0, 0)
    crate: Pieces = (0, 0)
    objective: Pieces = (0, 0)
    minefield: Pieces = (0, 0)


class TerrainTable(ScenarioTable):
    """An upright rectangle."""

    kind: Annotated[str, one_of(*(ground for ground in Ground if ground != Ground.OBJECTIVE))]
    at: tuple[Inches, Inches]
    size: tuple[Extent, Extent] | None = None
    spread: tuple[Inches, Inches] = (0, 0)
    door: Annotated[str, one_of(*DOORS)] = "red"
    sealed: bool = False
    prize: Chance = 0.5
    owner: SideName | None = None
    """The side that knows where a minefield lies."""


class ObjectiveTable(ScenarioTable):
    at: tuple[Inches, Inches]
    worth: Annotated[int, Field(ge=0, le=10_000)] | None = None
    """If left out, the rule `objective_worth`."""


class Mission(ScenarioTable):
    """How the battle is won."""

    home = "put it under [mission]"

    kill_points: bool = True
    """If false, neither kills nor captures score. A wipe-out still wins."""
    first: SideName | None = None
    """The side that leads on turn 1."""
    score_from: Turn = 2
    """The first turn that scores objectives."""
