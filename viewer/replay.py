"""A finished or unfinished game as a small file, which opens without running the rules."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, SupportsIndex

from dreadfield.engine import Battle, InputError
from dreadfield.engine.inputs.files import MEGABYTE, read_document, write_whole
from dreadfield.engine.inputs.safekeeping import write_with_backup
from dreadfield.engine.inputs.validation import check_format
from dreadfield.engine.scenario.loading import ScenarioLike, load_scenario, titled
from dreadfield.engine.storage.codec import expect
from dreadfield.viewer import schema
from dreadfield.viewer.pages import check_page_name, replay_page
from dreadfield.viewer.story import Json, Narrator

KIND = "dreadfield-replay"
FORMAT = 1
MAX_FILE_SIZE = 32 * MEGABYTE
GAME_KIND, GAME_FORMAT = "dreadfield-game", 1
"""Of the file that `play` keeps, which opens as a replay too."""


def check_heading(document: Mapping[str, Any], kind: str, latest: int) -> None:
    if document.get("kind") != kind:
        raise InputError(f"kind: expected {kind!r}, not {document.get('kind')!r:.40}")
    check_format(document.get("format"), latest)


class _ReplayFile(schema.Story):
    kind: str
    format: int
    seed: int
    setup: dict[str, Any] | None = None


def _replay_in(game: Json) -> Json:
    """Until a game is over, its replay shows only what the person's side has seen."""
    check_heading(game, GAME_KIND, GAME_FORMAT)
    battle = expect(game.get("battle"), dict, "battle")
    told = "whole" if "result" in expect(battle.get("state"), dict, "battle.state") else "seen"
    heading = {"kind": KIND, "format": FORMAT, "seed": battle.get("seed"), "setup": battle.get("scenario")}
    story: Json = expect(game.get(told), dict, told)
    return story | heading


@dataclass(frozen=True)
class Moment:
    """Where a replay's page opens, and why."""

    event: int
    """Among all the events of the game, from 0."""
    unit: str | None
    """It is marked throughout."""
    note: str
    back: str
    """The address of the page that sent the reader, relative to this one."""


class Replay:
    """It shows everything, hidden units included."""

    def __init__(self, story: Json, seed: int, setup: Json | None = None) -> None:
        """`setup` is the resolved scenario, with which a review can play the game again."""
        self.document: Json = {"kind": KIND, "format": FORMAT, "seed": seed} | story
        if setup:
            self.document["setup"] = setup

    @classmethod
    def record(
        cls, scenario: ScenarioLike, seed: int, actions: Iterable[SupportsIndex], players: Mapping[str, str]
    ) -> "Replay":
        """Play a game again from its seed and the indices of its actions. `players` names "red" and "blue"."""
        if set(players) != {"red", "blue"}:
            raise InputError(f"players must name 'red' and 'blue', not {list(players)}")
        battle = Battle(titled(load_scenario(scenario), scenario), seed)
        narrator = Narrator.begin(battle, players)
        for index in actions:
            action = battle.action(index)
            narrator.tell(battle, action, battle.apply(action))
        return cls(narrator.story, battle.seed, battle.scenario.resolved())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        """A replay, or the file in which `play` keeps a game."""
        document = read_document(Path(path), MAX_FILE_SIZE)
        try:
            if document.get("kind") == GAME_KIND:
                document = _replay_in(document)
            check_heading(document, KIND, FORMAT)
            file = _ReplayFile.read(document)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return cls(file.model_dump(mode="json", exclude_unset=True), file.seed)

    @property
    def story(self) -> Json:
        """All that a page needs."""
        return {key: value for key, value in self.document.items() if key != "setup"}

    def json(self) -> str:
        return json.dumps(self.document, separators=(",", ":")) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(Path(path), self.json())

    def html(self, moment: Moment | None = None) -> str:
        """One page that needs neither a server nor a network."""
        return replay_page(self.story | ({"moment": asdict(moment)} if moment else {}))

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file. One that it replaces is backed up."""
        check_page_name(path)
        write_with_backup(Path(path), self.html())
