"""A lesson's file: its battle, how the tutor plays, and what the coach has to say."""

import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from dreadfield.agents import Player
from dreadfield.agents.users_players import PythonPlayer
from dreadfield.engine import Action, Battle, Event, InputError, Scenario
from dreadfield.engine.inputs.errors import suggest
from dreadfield.engine.inputs.validation import Table
from dreadfield.viewer.game import Game

LESSONS = ("first-battle", "terror", "panic", "psionics", "tank")
"""In the order in which they are best taken."""
PUPIL = "red"


class Moment(Table):
    """Something that may happen. The coach speaks of it the first time that it does."""

    when: dict[str, list[str] | str | bool]
    """Fields of an event, each with the value that it must have, or a list of those that it may."""
    goal: str | None = None
    """With one, it is among the things that the lesson asks for."""
    says: str | None = None

    def is_met_by(self, event: Event) -> bool:
        def fits(found: object, wanted: object) -> bool:
            allowed = wanted if isinstance(wanted, list) else [wanted]
            return any(each in allowed for each in (found if isinstance(found, tuple) else [found]))

        return all(fits(getattr(event, field), wanted) for field, wanted in self.when.items())


class Advice(Table):
    """It is given if its order is on offer and its conditions hold, unless earlier advice is."""

    order: str
    """As an action prints itself, less the unit: "charge Raiders"."""
    says: str
    unit: str | None = None
    question: str | None = None
    role: str | None = None
    turn: int | None = None
    after: str | None = None
    until: str | None = None
    """These two name moments."""


class Lesson(Table):
    seed: int
    tutor: list[str]
    """The enemy takes the first of these orders, or verbs, that it can. Failing that, it holds."""
    recap: str
    scenario: dict[str, Any]
    moments: dict[str, Moment]
    advice: list[Advice]

    @model_validator(mode="after")
    def _check_moments(self) -> Self:
        for name in {each for advice in self.advice for each in (advice.after, advice.until)} - {None, *self.moments}:
            raise ValueError(f"there is no moment called {name!r}")
        return self

    @cached_property
    def setting(self) -> Scenario:
        return Scenario(self.scenario)

    def opponent(self) -> Player:
        return PythonPlayer("tutor", self._tutors_order, seed=0)

    def begin(self) -> Game:
        return Game.begin(Battle(self.setting, self.seed), PUPIL, self.opponent())

    def is_played_in(self, game: Game) -> bool:
        return game.side == PUPIL and game.battle.scenario.resolved() == self.setting.resolved()

    def _tutors_order(self, battle: Battle) -> Action:
        legal = battle.legal_actions()
        liked = (action for wish in self.tutor for action in legal if wish in (action.verb, words_of(action)))
        return next(liked, legal[0])


def words_of(action: Action) -> str:
    return str(action).removeprefix(f"{action.unit}: ")


@cache
def load_lesson(name: str) -> Lesson:
    if name not in LESSONS:
        raise InputError(f"there is no lesson called {name!r:.80}; {suggest(name, LESSONS)}")
    return Lesson.read(tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8")), name)
