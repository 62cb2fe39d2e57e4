"""What the play page offers beside its game: lessons, and a review once the battle is over."""

from fastapi import FastAPI

from dreadfield.viewer.lessons.routes import add_lessons
from dreadfield.viewer.side_tables import TableFor


def add_coaching(app: FastAPI, table_for: TableFor) -> None:
    add_lessons(app, table_for)
