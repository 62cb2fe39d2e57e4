"""The rules of Dreadfield, compiled. This package knows nothing of learning."""

from dreadfield.engine.actions import Action
from dreadfield.engine.battle import Battle
from dreadfield.engine.errors import IllegalActionError, InputError
from dreadfield.engine.events import Event
from dreadfield.engine.scenario import SCENARIOS, Scenario, load_scenario
from dreadfield.engine.unit_view import UnitView

__all__ = [
    "SCENARIOS",
    "Action",
    "Battle",
    "Event",
    "IllegalActionError",
    "InputError",
    "Scenario",
    "UnitView",
    "load_scenario",
]
