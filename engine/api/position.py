"""What can be read from a battle, hidden facts included."""

from dreadfield.engine.api.unit_view import UnitView, whole
from dreadfield.engine.inputs.errors import InputError, suggest
from dreadfield.engine.model.access import field
from dreadfield.engine.model.enums import Phase, Result, Side, Step
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.flow.victory import score_of
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.engine.text.actions import INDEX_SHIFT, Action, actions_in, keys_in
from dreadfield.engine.text.events import Event
from dreadfield.engine.text.names import Names

_SIDES, _UNDECIDED = [side.label for side in Side], int(Result.UNDECIDED)
_STEPS = {int(step): step.label for step in Step}


class Position:
    """The half of `Battle` that changes nothing."""

    scenario: Scenario
    state: State
    names: Names
    events: list[Event]

    @property
    def over(self) -> bool:
        return int(field(self.state, "result")) != _UNDECIDED

    @property
    def turn(self) -> int:
        return int(self.state.turn)

    @property
    def phase(self) -> str:
        return Phase(self.state.phase).label

    @property
    def to_move(self) -> str | None:
        """Either "red" or "blue", or None once it is over."""
        return None if self.over else _SIDES[int(field(self.state, "to_move"))]

    @property
    def question(self) -> str | None:
        """What is being asked, such as "order", "react" or "reroll"."""
        steps, depth = field(self.state, "frames")["step"], field(self.state, "depth")
        return None if self.over else _STEPS[int(steps[depth - 1])]

    @property
    def winner(self) -> str | None:
        """None while the battle lasts, and after a draw."""
        return Side(self.state.result).label if self.state.result < Result.DRAW else None

    @property
    def scores(self) -> dict[str, float]:
        """Each side's points so far."""
        return {side.label: whole(score_of(self.state, side)) for side in Side}

    @property
    def units(self) -> list[UnitView]:
        """Both rosters, red's first, the fallen included."""
        return [UnitView(self, number) for number in range(len(self.names.units))]

    def unit(self, name: str) -> UnitView:
        if name not in self.names.units:
            raise InputError(f"there is no unit called {name!r}; {suggest(str(name), self.names.units)}")
        return UnitView(self, self.names.units.index(name))

    def legal_actions(self) -> list[Action]:
        """In the order of their indices."""
        return actions_in(self.state, self.names)

    def legal_indices(self) -> list[int]:
        """The indices of `legal_actions`, at a fraction of the cost."""
        return keys_in(self.state, INDEX_SHIFT)
