"""Saving chosen games as replays."""

from dataclasses import replace
from itertools import count, zip_longest
from pathlib import Path

from dreadfield.engine.inputs.safekeeping import write_with_backup
from dreadfield.engine.model.enums import Side
from dreadfield.engine.scenario.loading import ScenarioLike, titled
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.running.contenders import Contender
from dreadfield.evaluation.running.jobs import Games, Tally, moves_in
from dreadfield.viewer.replay import Moment, Replay

MOVES = (
    *("move", "run", "move-at", "run-at", "move-to", "run-to", "move-beside", "take-cover", "charge"),
    *("drive", "drive-far", "evade", "floor-it", "ram", "reverse"),
)
NEVER_MOVE = Doctrine(never=MOVES)
_LONGEST = 80


def doctrine_name(doctrine: Doctrine) -> str:
    """Such as "always charge, never flee"."""
    never = ("move at all",) if doctrine.never == MOVES else doctrine.never
    return ", ".join([*(f"always {option}" for option in doctrine.always), *(f"never {option}" for option in never)])


def _titles(*contenders: Contender) -> list[str]:
    """A folder goes by its last name, or by as many more as tell it from the other's."""
    paths = [Path(contender.source).parts or (contender.source,) for contender in contenders]
    depth = next(n for n in count(1) if len({path[-n:] for path in paths}) == len(set(paths)))
    names, doctrines = (str(Path(*path[-depth:])) for path in paths), (doctrine_name(c.doctrine) for c in contenders)
    titles = [f"{name} ({doctrine})" if doctrine else name for name, doctrine in zip(names, doctrines, strict=True)]
    fork = next((n for n, letters in enumerate(zip_longest(*titles)) if len(set(letters)) > 1), 0)
    if max(map(len, titles)) > _LONGEST and fork > _LONGEST // 2:
        titles = [f"{title[: _LONGEST // 4]}…{title[fork - _LONGEST // 4 :]}" for title in titles]
    return [title[:_LONGEST] for title in titles]


def recorded_replay(job: Games, tally: Tally, game: int) -> Replay:
    """The very game that was scored in this row of the tally, which must be one of the job's `recorded`."""
    seed, seat = divmod(game, 1 + job.paired)
    names = dict(zip((Side(seat).label, Side(1 - seat).label), _titles(job.first, job.second), strict=True))
    return Replay.record(job.scenario, int(job.seeds[seed]), moves_in(tally, game), names)


def save_replay(replay: Replay, folder: Path, name: str, moment: Moment | None = None) -> None:
    """As NAME.json, and as NAME.html, which opens in a browser."""
    write_with_backup(folder / f"{name}.json", replay.json())
    write_with_backup(folder / f"{name}.html", replay.html(moment))


def save_replays(job: Games, tally: Tally, folder: Path, most: int, source: ScenarioLike) -> None:
    """The first of the games that were recorded. Two equal players play each seed alike, and that is saved once."""
    job, firsts = replace(job, scenario=titled(job.scenario, source)), dict[object, int]()
    equal = job.first.identity == job.second.identity
    for game in range(len(tally["lengths"])):
        firsts.setdefault((game // (1 + job.paired), *moves_in(tally, game)) if equal else game, game)
    for game in list(firsts.values())[:most]:
        save_replay(recorded_replay(job, tally, game), folder, f"game-{game + 1}")
