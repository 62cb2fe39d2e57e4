"""Events in plain words."""

from dreadfield.engine.names import Names
from dreadfield.engine.says import Say
from dreadfield.engine.state import Event
from dreadfield.engine.terms import NOBODY


def sentence(event: Event, names: Names) -> str:
    return f"{'' if event.unit == NOBODY else names.units[event.unit]} {Say(event.say).label} {event.value}."
