"""A game between a person and a player, which can be put down at any decision and taken up again."""

import copy
import hashlib
import json
import os
import secrets
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import Field

from dreadfield.agents import BUILT_IN_PLAYERS, Player, load_player
from dreadfield.agents.guard import watched
from dreadfield.agents.lookahead.thinking import Think
from dreadfield.engine import Action, Battle, InputError, Scenario
from dreadfield.engine.inputs.errors import suggest
from dreadfield.engine.inputs.files import MEGABYTE, read_document, write_whole
from dreadfield.engine.inputs.safekeeping import back_up, claimed
from dreadfield.engine.inputs.validation import Table
from dreadfield.engine.model.enums import Side
from dreadfield.engine.saves import battle_from_data, battle_to_data
from dreadfield.viewer import schema
from dreadfield.viewer.orders.odds import SECOND_HALVES
from dreadfield.viewer.replay import GAME_FORMAT, GAME_KIND, Replay, check_heading
from dreadfield.viewer.story import Json, Narrator

KIND, FORMAT = GAME_KIND, GAME_FORMAT
MAX_FILE_SIZE = 128 * MEGABYTE
PERSON = "you"
_MOST_LOOKED_AT = 20


class _GameFile(Table):
    kind: str
    format: int
    id: schema.Text
    side: schema.SideName
    opponent: schema.Text
    battle: dict[str, Any]
    whole: schema.Story
    seen: schema.Story
    pending: Annotated[list[int], Field(max_length=2)] = []
    """The answers that have begun an order since this position."""


def opponent_named(name: str, trusted: Player | None, think: Think = None) -> Player:
    """A name from a request or a file may not import code: it is built in, or the one that the user typed."""
    if trusted and name == trusted.name:
        return trusted
    if name not in BUILT_IN_PLAYERS:
        raise InputError(f"opponent: {name!r:.80} is not a built-in player; {suggest(name, BUILT_IN_PLAYERS)}")
    return load_player(name, think=think)


def usual_file(scenario: Scenario, opponent: str, side: str, seed: int | None) -> Path:
    """One file for each way of starting, so that the same command resumes its game and another leaves it alone."""
    settings = json.dumps([scenario.resolved(), opponent, side, seed], sort_keys=True)
    return (
        platformdirs.user_state_path("dreadfield") / f"game-{hashlib.sha256(settings.encode()).hexdigest()[:12]}.json"
    )


def unfinished_beside(path: Path, scenario: Scenario, side: str, opponent: Player) -> Path | None:
    """The latest game like this one under another usual name, as after an edit to the scenario or an upgrade."""
    files = sorted(path.parent.glob("game-*.json"), key=os.path.getmtime, reverse=True)
    for file in files[:_MOST_LOOKED_AT]:
        with suppress(InputError, KeyError, TypeError):  # A damaged one is no help.
            game = read_document(file, MAX_FILE_SIZE)
            found = game["battle"]["scenario"]["name"], game["side"], game["opponent"]
            if (
                file != path
                and found == (scenario.name, side, opponent.name)
                and "result" not in game["battle"]["state"]
            ):
                return file
    return None


def sole_use_of(path: Path) -> AbstractContextManager[None]:
    """Two servers on one file would each overwrite the other's moves."""
    taken = f"{path}: another `dreadfield play` is using this game; go on there, stop it, or choose another --save"
    return claimed(path.parent / f".{path.name[:200]}.lock", taken)


def set_aside(path: Path) -> Path | None:
    """Before a new game takes this file: the backup of the game in it, even a damaged one. Other files are refused."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_SIZE)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if content and f'"{KIND}"'.encode() not in content:
        raise InputError(f"{path}: this is no saved game, so --new will not replace it; choose another --save")
    return back_up(path) if content else None


class Game:
    """Between calls it is always the person's move, or the battle is over."""

    def __init__(self, battle: Battle, side: str, opponent: Player, whole: Json, seen: Json, id: str) -> None:
        self.battle, self.side, self.opponent, self.id = battle, side, opponent, id
        self._whole, self._seen = Narrator(whole, None), Narrator(seen, Side.labelled(side))
        self.pending: list[int] = []
        """The answers given so far to an order of several steps, while no die has been rolled for it."""
        self._undeclared: Game | None = None

    @classmethod
    def begin(cls, battle: Battle, side: str, opponent: Player, opening: Iterable[int] = ()) -> "Game":
        """The actions of the `opening` are played first, for both sides."""
        if side not in (sides := [seat.label for seat in Side]):
            raise InputError(f"there is no side called {side!r}; {suggest(side, sides)}")
        whole = Narrator.begin(battle, dict.fromkeys(sides, opponent.name) | {side: "human"})
        seen = Narrator.begin(battle, dict.fromkeys(sides, opponent.name) | {side: PERSON}, Side.labelled(side))
        game = cls(battle, side, opponent, whole.story, seen.story, secrets.token_hex(4))
        for index in opening:
            game._play(battle.action(index))
        game._let_opponent_move()
        return game

    @classmethod
    def open(
        cls, path: Path, battle: Battle, side: str, opponent: Player, afresh: bool = False, think: Think = None
    ) -> tuple["Game", bool]:
        """The game in this file, or else a new one; and whether it was resumed."""
        if not afresh and os.path.exists(path):  # noqa: PTH110 - Path.exists raises at a name too long
            return cls.load(path, opponent, think), True
        return cls.begin(battle, side, opponent), False

    @property
    def story(self) -> Json:
        """The battle so far, as the person's side has seen it."""
        return self._seen.story

    @property
    def ticket(self) -> str:
        """Names the decision now open, so that an answer meant for an earlier one can be refused."""
        return "-".join(map(str, (self.id, len(self.story["steps"]), *self.pending)))

    def after(self, index: int) -> "Game":
        """The game once the person has taken an action and the opponent has replied. This one is unchanged."""
        action, game = self.battle.action(index), copy.copy(self)
        game.battle, game._whole, game._seen = self.battle.copy(), self._whole.copy(), self._seen.copy()
        game._play(action)
        begun = game.battle.question in SECOND_HALVES and game.battle.state.dice.seed == self.battle.state.dice.seed
        game.pending, game._undeclared = ([*self.pending, action.index], self.cancelled()) if begun else ([], None)
        game._let_opponent_move()
        return game

    def cancelled(self) -> "Game":
        """The game as it was before the `pending` answers."""
        return self._undeclared or self

    def replay(self) -> Replay:
        return Replay(self._whole.story, self.battle.seed, self.battle.scenario.resolved())

    def _play(self, action: Action) -> None:
        events = self.battle.apply(action)
        for narrator in (self._whole, self._seen):
            narrator.tell(self.battle, action, events)

    def _let_opponent_move(self) -> None:
        while self.battle.to_move not in (None, self.side):
            self._play(watched(lambda: self.opponent.choose(self.battle)))

    def save(self, path: Path) -> None:
        document = {"kind": KIND, "format": FORMAT, "id": self.id, "side": self.side, "opponent": self.opponent.name}
        kept = self.cancelled()
        parts: Json = {"battle": battle_to_data(kept.battle), "whole": kept._whole.story, "seen": kept.story}
        parts |= {"pending": self.pending} if self.pending else {}
        write_whole(path, json.dumps(document | parts, separators=(",", ":")) + "\n")

    @classmethod
    def load(cls, path: Path, trusted: Player | None = None, think: Think = None) -> "Game":
        document = read_document(path, MAX_FILE_SIZE)
        try:
            check_heading(document, KIND, FORMAT)
            file = _GameFile.read(document)
            battle = battle_from_data(file.battle)
            stories = [story.model_dump(mode="json", exclude_unset=True) for story in (file.whole, file.seen)]
            for story in (file.whole, file.seen):
                if tuple(unit.name for unit in story.start.units) != battle.names.units or not story.steps:
                    raise InputError("the story that it holds is not that of its battle")
            opponent = opponent_named(file.opponent, trusted, think)
            game = cls(battle, file.side, opponent, stories[0], stories[1], file.id)
            for narrator in (game._whole, game._seen):
                narrator.catch_up(battle)
            for index in file.pending:
                game = game.after(index)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        game._let_opponent_move()
        return game
