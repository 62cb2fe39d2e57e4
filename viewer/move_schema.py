"""The bodies that `dreadfield serve` takes and gives. Its OpenAPI document is made from these."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from dreadfield.engine import Action, Event
from dreadfield.engine.inputs.validation import Table, one_of
from dreadfield.viewer.orders.odds import Odds
from dreadfield.viewer.schema import SideName

Seed = Annotated[int, Field(ge=0, lt=1 << 63, strict=True)]
Viewer = Annotated[SideName, one_of("red", "blue")]


class NewBattle(Table):
    model_config = ConfigDict(use_attribute_docstrings=True)

    scenario: Annotated[Any, WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "object"}]})] = "skirmish"
    """A built-in name, or a whole scenario as `dreadfield check FILE --json` prints it."""
    seed: Seed | None = None
    """The same seed deals the same battle. By default, a new one."""
    side: Viewer | None = None
    """Whose view, orders and events to give. By default, the view and orders of the side to move, and every event."""


class Move(Table):
    model_config = ConfigDict(use_attribute_docstrings=True)

    battle: dict[str, Any]
    """As the last answer gave it, or as a saved battle's file holds it."""
    index: Annotated[int, Field(strict=True)] | None = None
    """That of one of its orders."""
    player: Annotated[str, Field(max_length=2000)] | None = None
    """A built-in player, to choose in place of `index`."""
    seed: Seed | None = None
    """Another seed gives another of the moves that this player might choose. It does not change the dice."""
    side: Viewer | None = None
    """As for a new battle."""


class _Described(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Order(_Described):
    index: int
    verb: str
    unit: str | None
    target: str | None
    ability: str | None
    label: str
    """Words for a button."""
    note: str | None
    odds: list[Odds]
    to: list[float] | None
    """Where a move would end: x and y, in inches."""


class Answer(_Described):
    battle: dict[str, Any]
    """The saved battle, to send with the next move. It holds hidden units and the dice to come."""
    over: bool
    to_move: SideName | None
    action: Action | None
    """The order that was just played."""
    events: list[Event]
    """What came of it."""
    prompt: str | None
    """The question now asked, in words."""
    orders: list[Order]
    """Its legal answers."""
    view: dict[str, Any]
    """All that one side may know: its units and the enemy's, the sites, the scores, the winner and the log."""


class Choices(_Described):
    scenarios: list[str]
    players: list[str]


class Refusal(_Described):
    error: str
    """The cause, in one line."""
