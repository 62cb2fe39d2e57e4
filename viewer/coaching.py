"""What is served beside a game or a replay: the lessons, and its review."""

from fastapi import FastAPI, HTTPException

from dreadfield.viewer.lessons.routes import add_lessons
from dreadfield.viewer.pages import replay_page
from dreadfield.viewer.replay import Replay
from dreadfield.viewer.review import Review
from dreadfield.viewer.review.routes import review_app
from dreadfield.viewer.server import guarded_app
from dreadfield.viewer.side_tables import SideTables, TableFor


def add_coaching(app: FastAPI, table_for: TableFor) -> None:
    """To the app of a play page. A review goes by its game's id, so it stays open when another game begins."""

    def open_review(name: str) -> FastAPI:
        game = app.state.host.current
        if name != game.id:
            raise HTTPException(404, "that game is no longer on this table; `dreadfield review` opens a saved one")
        if not game.battle.over:
            raise HTTPException(409, "a review shows hidden units, so it waits until the battle is over")
        return review_app(Review(game.replay()), table_for, game.opponent)

    add_lessons(app, table_for)
    SideTables(app, "review", open_review)


def replay_app(replay: Replay, table_for: TableFor) -> FastAPI:
    app = guarded_app(replay_page(replay.story | {"reviewed_at": "review/game/"}))
    app.mount("/review/game", review_app(Review(replay), table_for))
    return app
