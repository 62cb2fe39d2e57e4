"""Actions as a player reads them."""

from dataclasses import dataclass

from dreadfield.engine.model.enums import NOBODY, Role
from dreadfield.engine.model.state import Offer, State
from dreadfield.engine.model.verbs import DIRECTIONS, OBJECT_OF, Object, Verb
from dreadfield.engine.text.names import Names


@dataclass(frozen=True, slots=True)
class Action:
    index: int
    """Its place in the action space."""
    verb: str
    unit: str | None
    """The unit that is being asked; None for the choice of who goes first."""
    target: str | None = None
    ability: str | None = None
    """What a "cast" casts."""

    def __index__(self) -> int:
        return self.index

    def __str__(self) -> str:
        words = " ".join(word for word in (self.verb, self.ability, self.target) if word)
        return f"{self.unit}: {words}" if self.unit else words


def describe(state: State, names: Names, offer: Offer) -> Action:
    verb, target, asked = Verb(offer.verb), int(offer.target), state.frames[state.depth - 1].unit
    kind, named = OBJECT_OF[verb], None
    if kind == Object.CREWMAN:
        named = Role(target).label
    elif kind == Object.DIRECTION:
        named = DIRECTIONS[target]
    elif kind != Object.NOTHING:
        named = (names.sites if kind == Object.SITE else names.units)[target]
    unit = None if asked == NOBODY else names.units[asked]
    if verb.label.startswith("cast-"):
        return Action(int(offer.index), "cast", unit, ability=verb.label.removeprefix("cast-"))
    return Action(int(offer.index), verb.label, unit, named)
