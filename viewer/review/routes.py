"""The review page and its routes, with a table for each second try."""

import re
import threading
import time
from typing import Annotated, Any

from fastapi import Body, FastAPI, HTTPException

from dreadfield.agents import BUILT_IN_PLAYERS, Player
from dreadfield.engine import Battle, InputError
from dreadfield.engine.inputs.validation import Table
from dreadfield.viewer import schema
from dreadfield.viewer.game import Game, opponent_named
from dreadfield.viewer.pages import review_page
from dreadfield.viewer.review.report import Review
from dreadfield.viewer.server import guarded_app
from dreadfield.viewer.side_tables import SideTables, TableFor, kept_file
from dreadfield.viewer.story import Json

_SECONDS_A_REQUEST = 0.4
_STAND_IN = "champion"


class _Retry(Table):
    decision: int
    """The first that is made anew, from 1."""
    side: schema.SideName


def review_app(review: Review, table_for: TableFor, trusted: Player | None = None) -> FastAPI:
    """Each request for the review takes it a little further, so no work goes on once the page is closed."""
    app, lock = guarded_app(review_page(review.replay.story)), threading.Lock()

    def progress() -> Json:
        with lock:
            stop = time.monotonic() + _SECONDS_A_REQUEST
            while not review.is_done and time.monotonic() < stop:
                review.advance()
            return review.report()

    def retry(body: Annotated[Any, Body()]) -> Json:
        with lock:
            game = _taken_over(review, _Retry.read(body), trusted)
        retries[game.id] = table_for(game, kept_file(f"retry-{game.id}"))
        return {"address": f"retry/{game.id}/"}

    def reopen(name: str) -> FastAPI:
        if not (re.fullmatch("[0-9a-f]{8}", name) and (path := kept_file(f"retry-{name}")).exists()):
            raise HTTPException(404, "there is no second try of that name")
        return table_for(Game.load(path, trusted), path)

    retries = SideTables(app, "retry", reopen)
    app.get("/api/review", response_model=None)(progress)
    app.post("/api/retry", response_model=None)(retry)
    return app


def _taken_over(review: Review, asked: _Retry, trusted: Player | None) -> Game:
    """Against the same opponent, if it can be had."""
    decisions = review.decisions
    if not 1 <= asked.decision <= len(decisions):
        raise InputError(f"decision: expected a number from 1 to {len(decisions)}, not {asked.decision}")
    rival = next(name for side, name in review.replay.document["players"].items() if side != asked.side)
    known = rival in BUILT_IN_PLAYERS or (trusted is not None and rival == trusted.name)
    opponent, first = opponent_named(rival if known else _STAND_IN, trusted), decisions[0].before
    opening = [decision.action.index for decision in decisions[: asked.decision - 1]]
    return Game.begin(Battle(first.scenario, first.seed), asked.side, opponent, opening)
