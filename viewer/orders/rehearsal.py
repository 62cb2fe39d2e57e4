"""Trying an order out on a copy of the battle, so that the rules themselves say what it needs and where it leads."""

from dreadfield.engine import Battle
from dreadfield.engine.jit.records import copy_record, new
from dreadfield.engine.model.enums import Ground
from dreadfield.engine.model.state import MAX_SCRIPT, State

_OFF_TABLE = -1000 - 1000j
_UNKILLABLE = 100


def rehearsal(battle: Battle) -> Battle:
    """A copy in which every die rolls a 1, so that each test is met and passed, and nothing falls, fires or interrupts.

    CORE-11: whatever the side to move may not know is taken off its table.
    """
    state = new(State)
    copy_record(state, battle.state)
    state.dice.seed = 0
    state.traits_on[:] = [0] * len(state.traits_on)
    state.script.on, state.script.count, state.script.used = True, MAX_SCRIPT, 0
    state.script.rolls[:] = [1] * MAX_SCRIPT
    for unit in state.units[: state.unit_starts[2]]:
        unit.wounds_left[:] = [wounds and _UNKILLABLE for wounds in unit.wounds_left]
        if unit.side != state.to_move:
            unit.overwatch = False
            for crewman in unit.vehicle.crew:
                crewman.reaction = False
            if unit.hidden:
                unit.at = _OFF_TABLE
    for site in state.sites[state.site_starts[Ground.MINEFIELD] : state.site_starts[Ground.MINEFIELD + 1]]:
        if not site.known[state.to_move]:
            site.at = _OFF_TABLE
    return Battle.of(battle.scenario, state)
