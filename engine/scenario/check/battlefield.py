"""What the rules forbid a scenario's table and terrain."""

from dreadfield.engine.inputs.errors import require
from dreadfield.engine.model.enums import Ground
from dreadfield.engine.model.state import MAX_OBJECTIVES, MAX_TERRAIN
from dreadfield.engine.scenario.schema import TERRAIN_KEYS, ScenarioFile, TerrainTable


def check_battlefield(file: ScenarioFile) -> None:
    width, depth = file.table
    for key in ("red", "blue", "terrain", "objectives"):
        for number, thing in enumerate(getattr(file, key), 1):
            across, deep = getattr(thing, "spread", (0, 0))
            on_table = thing.at is None or (
                across / 2 <= thing.at[0] <= width - across / 2 and deep / 2 <= thing.at[1] <= depth - deep / 2
            )
            subject = "its spread reaches" if across or deep else "it is"
            require(on_table, f"{key}[{number}].at", f"{subject} off the table, which is {width:g} by {depth:g}")
    usual = file.zone == ScenarioFile.model_fields["zone"].default
    require(usual or file.zone <= depth / 2, "zone", f"the zones would overlap; the limit is {depth / 2:g}")
    for number, piece in enumerate(file.terrain, 1):
        _check_piece(piece, f"terrain[{number}]")
    most = {ground: getattr(file.scenery, ground.label)[1] for ground in Ground}
    pieces = len(file.terrain) + 2 * (sum(most.values()) - most[Ground.OBJECTIVE])
    cause = f"there could be {pieces} pieces of terrain, and the limit is {MAX_TERRAIN}"
    require(pieces <= MAX_TERRAIN, "scenery", cause)
    objectives = len(file.objectives) + most[Ground.OBJECTIVE]
    require(objectives <= MAX_OBJECTIVES, "scenery.objective", f"the limit is {MAX_OBJECTIVES} objectives in all")


def _check_piece(piece: TerrainTable, where: str) -> None:
    for key, kind in TERRAIN_KEYS.items():
        cause = f"only a {kind} has one, and this is a {piece.kind}; remove the key"
        require(kind == piece.kind or key not in piece.model_fields_set, f"{where}.{key}", cause)
    cause = 'a minefield needs one: "red" or "blue" (SITE-4)'
    require(piece.kind != "minefield" or piece.owner, f"{where}.owner", cause)
