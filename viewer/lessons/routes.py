"""Each lesson is played at a table of its own, under /lessons/NAME/, so the pupil's own game is left alone."""

from contextlib import suppress

from fastapi import FastAPI, HTTPException

from dreadfield.engine import InputError
from dreadfield.viewer.game import Game
from dreadfield.viewer.lessons.coach import coaching, is_complete
from dreadfield.viewer.lessons.lesson import LESSONS, load_lesson
from dreadfield.viewer.side_tables import SideTables, TableFor, kept_file
from dreadfield.viewer.story import Json


def add_lessons(app: FastAPI, table_for: TableFor) -> None:
    def open_table(name: str, game: Game | None = None) -> FastAPI:
        table = table_for(game or _kept_game(name) or load_lesson(name).begin(), kept_file(f"lesson-{name}"))
        table.get("/api/lesson", response_model=None)(lambda: _describe(name, table.state.host.current))
        return table

    def start_again(name: str) -> Json:
        tables[name] = open_table(name, load_lesson(name).begin())
        return {"address": f"/lessons/{name}/"}

    tables = SideTables(app, "lessons", open_table)
    app.get("/api/lessons", response_model=None)(_contents)
    app.post("/api/lessons/{name}", response_model=None)(start_again)


def _kept_game(name: str) -> Game | None:
    """None if it was never begun, or if the lesson has been rewritten since."""
    lesson = load_lesson(name)
    with suppress(InputError):
        game = Game.load(kept_file(f"lesson-{name}"), lesson.opponent())
        return game if lesson.is_played_in(game) else None
    return None


def _contents() -> Json:
    def entry(name: str) -> Json:
        lesson, game = load_lesson(name), _kept_game(name)
        progress = "new" if game is None else "done" if is_complete(lesson, game.battle) else "begun"
        return {
            "name": name,
            "title": lesson.setting.name,
            "about": lesson.setting.file.description,
            "progress": progress,
        }

    return {"lessons": [entry(name) for name in LESSONS]}


def _describe(name: str, game: Game) -> Json:
    lesson, later = load_lesson(name), LESSONS[LESSONS.index(name) + 1 :]
    if not lesson.is_played_in(game):
        raise HTTPException(409, "another game has taken this lesson's table; start the lesson again")
    following = {"name": later[0], "title": load_lesson(later[0]).setting.name} if later else None
    begun = len(game.story["steps"]) > len(lesson.begin().story["steps"])
    return {"ticket": game.ticket, "begun": begun, "next": following} | coaching(lesson, game.battle)
