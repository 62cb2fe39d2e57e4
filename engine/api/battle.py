"""One battle, for a program to play move by move."""

import copy
import operator
import os
import secrets
from typing import Any, SupportsIndex

from dreadfield.engine.analysis.redraw import redraw
from dreadfield.engine.api.unit_view import UnitView
from dreadfield.engine.api.view import view_of
from dreadfield.engine.inputs.errors import IllegalActionError, InputError, suggest
from dreadfield.engine.jit.records import copy_record, new
from dreadfield.engine.model.enums import Phase, Result, Side, Step
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.engine.rules.flow.victory import score_of
from dreadfield.engine.scenario.loading import ScenarioLike, load_scenario
from dreadfield.engine.text.actions import Action, describe
from dreadfield.engine.text.events import Event, play_logged
from dreadfield.engine.text.names import names_in

SEEDS = 1 << 63


def checked_seed(seed: SupportsIndex | None) -> int:
    """A seed that the kernels take; a fresh one in place of None."""
    if seed is None:
        return secrets.randbelow(SEEDS)
    if not isinstance(seed, SupportsIndex) or not 0 <= operator.index(seed) < SEEDS:
        raise InputError(f"a seed is a whole number from 0 to 2**63 - 1, not {seed!r}")
    return operator.index(seed)


def side_named(side: str) -> Side:
    if side not in (sides := [known.label for known in Side]):
        raise InputError(f"there is no side called {side!r}; {suggest(str(side), sides)}")
    return Side.labelled(side)


class Battle:
    """Everything here but `view` sees hidden facts too."""

    def __init__(self, scenario: ScenarioLike = "skirmish", seed: int | None = None) -> None:
        self.scenario, self.seed, self.state = load_scenario(scenario), checked_seed(seed), new(State)
        self.scenario.deal(self.state, self.seed)
        self.names = names_in(self.scenario, self.state)
        self.events: list[Event] = play_logged(self.state, self.names, RESUME)

    @classmethod
    def of(cls, scenario: ScenarioLike, state: State, seed: int = 0) -> "Battle":
        """A battle over a kernel's state, which it shares. Its log starts empty."""
        battle = cls.__new__(cls)
        battle.scenario, battle.seed, battle.state = load_scenario(scenario), seed, state
        battle.names, battle.events = names_in(battle.scenario, state), []
        return battle

    @property
    def over(self) -> bool:
        return bool(self.state.result != Result.UNDECIDED)

    @property
    def turn(self) -> int:
        return int(self.state.turn)

    @property
    def phase(self) -> str:
        return Phase(self.state.phase).label

    @property
    def to_move(self) -> str | None:
        return None if self.over else Side(self.state.to_move).label

    @property
    def question(self) -> str | None:
        """What is being asked, such as "order", "react" or "reroll"."""
        return None if self.over else Step(self.state.frames[self.state.depth - 1].step).label

    @property
    def winner(self) -> str | None:
        """None while the battle lasts, and after a draw."""
        return Side(self.state.result).label if self.state.result < Result.DRAW else None

    @property
    def scores(self) -> dict[str, int]:
        return {side.label: int(score_of(self.state, side)) for side in Side}

    @property
    def units(self) -> list[UnitView]:
        """Both rosters, red's first, the fallen included."""
        return [UnitView(self, number) for number in range(len(self.names.units))]

    def unit(self, name: str) -> UnitView:
        if name not in self.names.units:
            raise InputError(f"there is no unit called {name!r}; {suggest(str(name), self.names.units)}")
        return UnitView(self, self.names.units.index(name))

    def view(self, side: str) -> dict[str, Any]:
        """CORE-11: all that "red" or "blue" may know, as plain JSON data."""
        return view_of(self, side_named(side))

    def legal_actions(self) -> list[Action]:
        offers = self.state.offers[: self.state.offer_count]
        return sorted((describe(self.state, self.names, offer) for offer in offers), key=operator.index)

    def action(self, index: SupportsIndex) -> Action:
        """The legal action with this index."""
        return describe(self.state, self.names, self.state.offers[self._choice(index)])

    def apply(self, action: Action | SupportsIndex) -> list[Event]:
        """Play a legal action, or its index, and return what happened. An illegal one raises, changing nothing."""
        happened = play_logged(self.state, self.names, self._choice(action))
        self.events += happened
        return happened

    def _choice(self, action: Action | SupportsIndex) -> int:
        """Its position among the kernel's offers."""
        if not isinstance(action, SupportsIndex):
            raise InputError(f"an action is one of legal_actions() or its index, not {action!r}")
        for choice, offer in enumerate(self.state.offers[: self.state.offer_count]):
            if offer.index == operator.index(action) and (
                not isinstance(action, Action) or action == describe(self.state, self.names, offer)
            ):
                return choice
        cause = "the battle is over" if self.over else f"{self.to_move} is asked: {self.question}"
        raise IllegalActionError(f"action {action} is not legal now; {cause}")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a JSON file from which `load` continues exactly. It holds hidden facts too."""
        from dreadfield.engine.saves import save_battle

        save_battle(self, path)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Battle":
        from dreadfield.engine.saves import load_battle

        return load_battle(path)

    def copy(self) -> "Battle":
        twin = copy.copy(self)
        twin.state, twin.events = new(State), list(self.events)
        copy_record(twin.state, self.state)
        return twin

    def redrawn(self, side: str, seed: int | None = None) -> "Battle":
        """A copy in which all that `side` cannot know is drawn anew, the coming dice included."""
        twin, viewer = self.copy(), side_named(side)
        twin.seed, twin.events = checked_seed(seed), [e for e in self.events if e.only_for in (None, viewer.label)]
        redraw(twin.state, self.scenario.plan, viewer, twin.seed)
        twin.names = names_in(self.scenario, twin.state)
        return twin

    def __deepcopy__(self, _memo: object) -> "Battle":
        return self.copy()
