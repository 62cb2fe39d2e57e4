"""The columns of directions and sites."""

from typing import Annotated

from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Length, Record
from dreadfield.envs.versions import GROUNDS


class PlaceRow(Record):
    """The eight compass directions, then the sites in the order of the actions, then the known minefields."""

    present: Column
    kind: Annotated[list[Column], Length(len(GROUNDS)), GROUNDS]
    x: Column
    y: Column
    extent: Column
    """Its longer side."""
    toward_x: Column
    toward_y: Column
    gap: Column
    """From the actor to the site, or to being in range of an objective."""
    reached: Column
    """1 if the actor is there, two thirds within a move, a third within a run."""
    friends: Column
    """Other unbroken models, in tens, at an objective or in a building."""
    enemies: Column
    shut: Column
    """A sealed door, or a crate that is known to be empty."""
    prize: Column
    """A crate that is known to hold one."""


class StepRow(Record):
    """The spot one straight Move that way, when the actor is to move."""

    step_cover: Column
    step_blocked: Column
    step_objective: Column
    """How much nearer the nearest objective it is, in Moves."""
    step_scores: Column
    step_enemy: Column
    """How much nearer the nearest enemy it is, in Moves."""
    step_ahead: Column
    """How nearly the actor faces that way, from -1 to 1."""


class SiteDetails(Record):
    width: Column
    depth: Column
    worth: Column
    """What an objective scores each turn."""
    door_x: Column
    """The way that a building's door faces; 0 once it is destroyed."""
    door_y: Column
    own: Column
    """The observer laid these mines."""
