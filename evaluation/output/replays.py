"""Saving chosen games as replays."""

from pathlib import Path

from dreadfield.engine.inputs.safekeeping import write_with_backup
from dreadfield.engine.model.enums import Side
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games, Tally, moves_in
from dreadfield.viewer.replay import Moment, Replay

MOVES = (
    *("move", "run", "move-at", "run-at", "move-to", "run-to", "move-beside", "take-cover", "charge"),
    *("drive", "drive-far", "evade", "floor-it", "ram", "reverse"),
)
NEVER_MOVE = Doctrine(never=MOVES)


def doctrine_name(doctrine: Doctrine) -> str:
    """Such as "always charge, never flee"."""
    never = ("move at all",) if doctrine.never == MOVES else doctrine.never
    return ", ".join([*(f"always {option}" for option in doctrine.always), *(f"never {option}" for option in never)])


def _title(contender: Contender) -> str:
    doctrine = doctrine_name(contender.doctrine)
    name = Path(contender.source).name or contender.source
    return (f"{name} ({doctrine})" if doctrine else name)[:80]


def recorded_replay(job: Games, tally: Tally, game: int) -> Replay:
    """The very game that was scored in this row of the tally, which must be one of the job's `recorded`."""
    seed, seat = divmod(game, 1 + job.paired)
    names = {Side(seat).label: _title(job.first), Side(1 - seat).label: _title(job.second)}
    return Replay.record(job.scenario, int(job.seeds[seed]), moves_in(tally, game), names)


def save_replay(replay: Replay, folder: Path, name: str, moment: Moment | None = None) -> None:
    """As NAME.json, and as NAME.html, which opens in a browser."""
    write_with_backup(folder / f"{name}.json", replay.json())
    write_with_backup(folder / f"{name}.html", replay.html(moment))


def save_replays(job: Games, tally: Tally, folder: Path) -> None:
    """Those of all the games that were recorded."""
    for game in range(len(tally["lengths"])):
        save_replay(recorded_replay(job, tally, game), folder, f"game-{game + 1}")
