"""One battle, for a program to play move by move."""

import importlib
import operator
import os
import secrets
from collections.abc import Mapping
from typing import Any, Self, SupportsIndex

from dreadfield.engine.analysis.redraw import redraw
from dreadfield.engine.api.moves import find_choice, find_key, play_index
from dreadfield.engine.api.position import Position
from dreadfield.engine.api.set_up import set_up
from dreadfield.engine.api.view import view_of
from dreadfield.engine.inputs.errors import IllegalActionError, InputError, quoted, suggest
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.access import copy_of
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.engine.scenario.loading import ScenarioLike, load_scenario
from dreadfield.engine.storage import documents
from dreadfield.engine.storage.saved_states import state_from_data, state_to_data
from dreadfield.engine.text.actions import Action, actions_of
from dreadfield.engine.text.events import Event
from dreadfield.engine.text.log_reader import play_logged
from dreadfield.engine.text.names import names_in

SEEDS = 1 << 63


def checked_seed(seed: SupportsIndex | None) -> int:
    """A seed that the kernels take; a fresh one in place of None."""
    if seed is None:
        return secrets.randbelow(SEEDS)
    if not isinstance(seed, int | SupportsIndex) or not 0 <= operator.index(seed) < SEEDS:
        raise InputError(f"a seed is a whole number from 0 to 2**63 - 1, not {seed!r}")
    return operator.index(seed)


def side_named(side: str) -> Side:
    if side not in (sides := [known.label for known in Side]):
        raise InputError(f"there is no side called {side!r}; {suggest(str(side), sides)}")
    return Side.labelled(side)


class Battle(Position):
    """Everything here but `view` sees hidden facts too."""

    def __init__(self, scenario: ScenarioLike = "skirmish", seed: int | None = None) -> None:
        self.seed, self.state = checked_seed(seed), new(State)
        self.scenario = load_scenario(scenario).for_seed(self.seed)
        self.scenario.deal(self.state, self.seed)
        self.names = names_in(self.scenario, self.state)
        self.events = play_logged(self.state, self.names, RESUME)

    @classmethod
    def of(cls, scenario: ScenarioLike, state: State, seed: int = 0) -> Self:
        """A battle over a kernel's state, which it shares. Its log starts empty."""
        battle = cls.__new__(cls)
        battle.scenario, battle.seed, battle.state = load_scenario(scenario).for_seed(seed), seed, state
        battle.names, battle.events = names_in(battle.scenario, state), []
        return battle

    @classmethod
    def from_position(cls, scenario: ScenarioLike, position: Mapping[str, Any], seed: int | None = None) -> Self:
        """The scenario's battle at a later turn and phase, with its units as `position` has them."""
        scenario, state = load_scenario(scenario).for_seed(seed := checked_seed(seed)), new(State)
        scenario.deal(state, seed)
        battle = cls.of(scenario, state, seed)
        set_up(state, battle.names, position)
        battle.events = play_logged(state, battle.names, RESUME)
        return battle

    def view(self, side: str) -> dict[str, Any]:
        """CORE-11: all that "red" or "blue" may know, as plain JSON data."""
        return view_of(self, side_named(side))

    def action(self, index: SupportsIndex) -> Action:
        """The legal action with this index."""
        if (key := find_key(self.state, self._index_of(index))) < 0:
            raise self._illegal(index)
        return actions_of(self.names)[key]

    def apply(self, action: Action | SupportsIndex, log: bool = True) -> list[Event]:
        """Play a legal action, or its index, and return what happened. An illegal one raises, changing nothing.

        With `log=False` the same happens, many times faster, but no event is made, kept or returned.
        """
        index = self._index_of(action)
        if not log:
            if not play_index(self.state, index):
                raise self._illegal(action)
            return []
        if (choice := find_choice(self.state, index)) < 0:
            raise self._illegal(action)
        happened = play_logged(self.state, self.names, choice)
        self.events += happened
        return happened

    def play_out(self, red: Any, blue: Any) -> str | None:
        """Let two players, as `load_player` takes them, finish this battle, with no log. Returns the winner."""
        # The one place where the engine looks up to `agents`, and only when asked to.
        importlib.import_module("dreadfield.agents.play_out").play_out(self, red, blue)
        return self.winner

    def _index_of(self, action: Action | SupportsIndex) -> int:
        """-1 for an action that was meant for another position, or that no kernel could take."""
        try:
            index = operator.index(action)
        except TypeError:
            raise InputError(f"an action is one of legal_actions() or its index, not {quoted(action)}") from None
        if not 0 <= index < SEEDS:
            return -1
        if isinstance(action, Action):
            legal = (key := find_key(self.state, index)) >= 0 and actions_of(self.names)[key]
            return index if legal is action or legal == action else -1
        return index

    def _illegal(self, action: Action | SupportsIndex) -> IllegalActionError:
        cause = "the battle is over" if self.over else f"{self.to_move} is asked: {self.question}"
        return IllegalActionError(f"action {action} is not legal now; {cause}")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a JSON file from which `load` continues exactly. It holds hidden facts too."""
        documents.save(self._saved(), path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open a file that `save` wrote."""
        return cls._restored(documents.load(path))

    def _saved(self) -> documents.Saved:
        return documents.Saved(self.scenario, self.seed, self.state, self.events)

    @classmethod
    def _restored(cls, saved: documents.Saved) -> Self:
        battle = cls.of(saved.scenario, saved.state, saved.seed)
        battle.events = saved.events
        return battle

    def copy(self) -> Self:
        """An independent battle, with the same dice to come."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, state=copy_of(self.state), events=list(self.events))
        return twin

    def redrawn(self, side: str, seed: int | None = None) -> Self:
        """A copy in which all that `side` cannot know is drawn anew, the coming dice included."""
        twin, viewer = self.copy(), side_named(side)
        twin.seed, twin.events = checked_seed(seed), [e for e in self.events if e.only_for in (None, side)]
        redraw(twin.state, self.scenario.plan, viewer, twin.seed)
        twin.names = names_in(self.scenario, twin.state)
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """By name, as in a saved battle: a pickled record cannot be written to, and its layout changes by release."""
        return self.__dict__ | {"state": state_to_data(self.scenario, self.state)}

    def __setstate__(self, pickled: dict[str, Any]) -> None:
        self.__dict__.update(pickled, state=new(State))
        state_from_data(self.scenario, pickled["state"], self.state)
