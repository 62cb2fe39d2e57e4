"""The play page and its JSON routes. docs/play.md describes them."""

import threading
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import Body, FastAPI, HTTPException, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import Field

from dreadfield.agents import BUILT_IN_PLAYERS, Player, load_player
from dreadfield.agents.guard import watched
from dreadfield.agents.lookahead.thinking import Think
from dreadfield.engine import SCENARIOS, Battle, InputError
from dreadfield.engine.api.view import plain
from dreadfield.engine.inputs.errors import suggest
from dreadfield.engine.inputs.validation import Table, one_of
from dreadfield.viewer.coaching import add_coaching
from dreadfield.viewer.game import Game, opponent_named, set_aside
from dreadfield.viewer.orders import prompt_for
from dreadfield.viewer.orders.coaching import coaching_for
from dreadfield.viewer.pages import play_page
from dreadfield.viewer.replay import Replay
from dreadfield.viewer.server import guarded_app
from dreadfield.viewer.story import Json

AnyJson = Annotated[Any, Body()]
Name = Annotated[str, Field(max_length=2000)]
_NOTHING_ASKED: Json = {"orders": [], "situation": [], "missing": [], "crewman": None}


class NewGame(Table):
    """What is left out stays as in the present game, except the seed."""

    scenario: Name | None = None
    opponent: Name | None = None
    side: Annotated[str, one_of("red", "blue")] | None = None
    seed: int | None = None


class Ticketed(Table):
    ticket: Name | None = None


class Answer(Ticketed):
    index: int


class Host:
    """Keeps one game, and its file. A request that fails changes neither."""

    def __init__(self, game: Game, path: Path, adviser: str, think: Think) -> None:
        self._path, self._lock, self._trusted = path, threading.Lock(), game.opponent
        self._adviser, self._think = cache(lambda: load_player(adviser, 0, think)), think
        if adviser not in BUILT_IN_PLAYERS:  # It may be mistyped. The others can wait, as some are slow to load.
            self._adviser()
        self._keep(game)

    @property
    def current(self) -> Game:
        return self._game

    def _keep(self, game: Game) -> None:
        game.save(self._path)
        self._game = game

    def choices(self) -> Response:
        return JSONResponse({"scenarios": SCENARIOS, "opponents": BUILT_IN_PLAYERS})

    def game(self) -> Response:
        return _describe(self._game)

    def story(self) -> Response:
        game = self._game
        return JSONResponse({"ticket": game.ticket, "story": game.story})

    def new_game(self, body: AnyJson) -> Response:
        asked = NewGame.read(body)
        if asked.scenario is not None and asked.scenario not in SCENARIOS:  # Any other name might be a path.
            raise InputError(f"scenario: {asked.scenario!r:.80} is not built in; {suggest(asked.scenario, SCENARIOS)}")
        with self._lock:
            old = self._game
            opponent = (
                old.opponent if asked.opponent is None else opponent_named(asked.opponent, self._trusted, self._think)
            )
            battle = Battle(asked.scenario or old.battle.scenario, asked.seed)
            game = Game.begin(battle, asked.side or old.side, opponent)
            if not old.battle.over:
                set_aside(self._path)
            self._keep(game)
            return self.game()

    def act(self, body: AnyJson) -> Response:
        answer = Answer.read(body)
        with self._lock:
            self._check(answer)
            self._keep(self._game.after(answer.index))
            return self.game()

    def cancel(self, body: AnyJson) -> Response:
        asked = Ticketed.read(body)
        with self._lock:
            self._check(asked)
            if not self._game.pending:
                raise HTTPException(409, "no order has been begun, or its dice have been rolled")
            self._keep(self._game.cancelled())
            return self.game()

    def _check(self, request: Ticketed) -> None:
        if request.ticket not in (None, self._game.ticket):
            raise HTTPException(409, "the game has moved on since that ticket was given")

    def hint(self) -> Response:
        with self._lock:
            game = self._game
            if game.battle.over:
                raise HTTPException(409, "the battle is over")
            adviser: Player = self._adviser()
            action, chance = watched(lambda: (adviser.choose(game.battle), float(adviser.win_chance(game.battle))))
        return JSONResponse(
            {"ticket": game.ticket, "player": adviser.name, "action": plain(action), "win_chance": chance}
        )

    def replay_file(self) -> Response:
        return Response(self._replay().json(), media_type="application/json")

    def replay_page(self) -> Response:
        return HTMLResponse(self._replay().html())

    def _replay(self) -> Replay:
        if not self._game.battle.over:
            raise HTTPException(409, "a replay shows hidden units, so it waits until the battle is over")
        return self._game.replay()


def _describe(game: Game) -> Response:
    battle = game.battle
    described: Json = {
        "id": game.id,
        "ticket": game.ticket,
        "opponent": game.opponent.name,
        "prompt": None if battle.over else prompt_for(battle),
        **(_NOTHING_ASKED if battle.over else coaching_for(battle)),
        "can_cancel": bool(game.pending),
        "view": battle.view(game.side),
    }
    return JSONResponse(described)


def play_app(game: Game, path: Path, adviser: str = "champion", think: Think = None) -> FastAPI:
    """Serve a game, saving it to `path` after every decision. Hints come from the player named `adviser`."""
    app, host = guarded_app(play_page()), Host(game, path, adviser, think)
    app.state.host = host
    app.get("/api/choices")(host.choices)
    app.get("/api/game")(host.game)
    app.post("/api/game")(host.new_game)
    app.post("/api/action")(host.act)
    app.post("/api/cancel")(host.cancel)
    app.get("/api/hint")(host.hint)
    app.get("/api/story")(host.story)
    app.get("/api/replay.json")(host.replay_file)
    app.get("/api/replay.html")(host.replay_page)
    add_coaching(app, partial(play_app, adviser=adviser, think=think))
    return app
