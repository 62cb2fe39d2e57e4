"""The rules of Dreadfield, compiled. This package knows nothing of learning."""

from dreadfield.engine import import_time  # noqa: F401 - first, so that it is earlier than all the rest
from dreadfield.engine.api.battle import Battle
from dreadfield.engine.api.unit_view import UnitView
from dreadfield.engine.inputs.errors import IllegalActionError, InputError
from dreadfield.engine.scenario.loading import SCENARIOS, Scenario, load_scenario
from dreadfield.engine.text.actions import Action
from dreadfield.engine.text.events import Event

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
