"""Actions as a player reads them."""

from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from dreadfield.engine.model.access import field, field_names
from dreadfield.engine.model.enums import NOBODY, Role
from dreadfield.engine.model.state import Offer, State
from dreadfield.engine.model.verbs import ABILITIES, DIRECTIONS, OBJECT_OF, Object, Verb, ability_name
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


def actions_in(state: State, names: Names) -> list[Action]:
    """The legal actions, in the order of their indices."""
    known = _known(names, int(field(state, "frames")["unit"][field(state, "depth") - 1]))
    offers = field(state, "offers")[: field(state, "offer_count")].tolist()
    return sorted(map(known.__getitem__, offers), key=attrgetter("index"))


class _Actions(dict[tuple[int, ...], Action]):
    """One unit's actions, by the fields of their offers. Each is worded once, when it is first offered."""

    def __init__(self, names: Names, asked: int) -> None:
        self._names, self._unit = names, None if asked == NOBODY else names.units[asked]

    def __missing__(self, values: tuple[int, ...]) -> Action:
        offer = dict(zip(field_names(Offer), values, strict=True))
        self[values] = _describe(self._names, self._unit, offer["index"], Verb(offer["verb"]), offer["target"])
        return self[values]


_known = lru_cache(maxsize=1024)(_Actions)


def _describe(names: Names, unit: str | None, index: int, verb: Verb, target: int) -> Action:
    kind, label, named = int(OBJECT_OF[verb]), verb.label, None
    if kind == Object.POWER:
        return Action(index, "cast", unit, ability=names.powers[target])
    if kind == Object.CREWMAN:
        named = Role(target).label
    elif kind == Object.DIRECTION:
        named = DIRECTIONS[target]
    elif kind != Object.NOTHING:
        named = (names.sites if kind == Object.SITE else names.units)[target]
    if verb in ABILITIES:
        return Action(index, "cast", unit, ability=ability_name(verb))
    return Action(index, label, unit, named)
