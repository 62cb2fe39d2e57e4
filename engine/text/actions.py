"""Actions as a player reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dreadfield.engine.jit.compiler import Ints, kernel, rule
from dreadfield.engine.model.enums import Role
from dreadfield.engine.model.state import MAX_OFFERS, State
from dreadfield.engine.model.verbs import ABILITIES, DIRECTIONS, OBJECT_OF, Object, Verb, ability_name
from dreadfield.engine.text.names import Names

INDEX_SHIFT = 32
_FIXED_TARGETS: dict[int, Sequence[str]] = {Object.CREWMAN: [role.label for role in Role], Object.DIRECTION: DIRECTIONS}
_VERBS = [
    (
        "cast" if verb in ABILITIES else verb.label,
        int(OBJECT_OF[verb]),
        ability_name(verb) if verb in ABILITIES else None,
    )
    for verb in Verb
]
"""For each verb: what an action calls it, the kind of its target, and the ability that it casts."""


@dataclass(frozen=True, slots=True)
class Action:
    """One legal answer to the question that a battle is asking. `str` gives it in words."""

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


@rule
def key_of(state: State, choice: int) -> int:
    """All that an offer's `Action` says, as one number. Keys sort as indices do."""
    offer, asked = state.offers[choice], state.frames[state.depth - 1].unit
    return offer.index << INDEX_SHIFT | offer.verb << 16 | (offer.target + 1) << 8 | asked + 1


@kernel
def list_keys(state: State, keys: Ints, shift: int) -> int:
    """Put the legal actions' keys, shifted right, at the front of `keys`, in order, and return how many."""
    for count in range(state.offer_count):
        key, place = key_of(state, count) >> shift, count
        while place and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key
    return state.offer_count


def keys_in(state: State, shift: int = 0) -> list[int]:
    keys = np.empty(MAX_OFFERS, np.int64)
    return keys[: list_keys(state, keys, shift)].tolist()  # type: ignore[no-any-return]


class _Actions(dict[int, Action]):
    """One roster's actions, by their keys. Each is worded once, when it is first offered."""

    def __init__(self, names: Names) -> None:
        self._names, self._asked = names, (None, *names.units)
        self._targets = _FIXED_TARGETS | {Object.SITE: names.sites, Object.POWER: names.powers}

    def __missing__(self, key: int) -> Action:
        (verb, kind, ability), target = _VERBS[key >> 16 & 0xFFFF], None
        if kind != Object.NOTHING and not ability:
            target = self._targets.get(kind, self._names.units)[(key >> 8 & 0xFF) - 1]
        if kind == Object.POWER:
            target, ability = None, target
        action = self[key] = Action(int(key >> INDEX_SHIFT), verb, self._asked[key & 0xFF], target, ability)
        return action


actions_of = lru_cache(maxsize=256)(_Actions)


def actions_in(state: State, names: Names) -> list[Action]:
    """The legal actions, in the order of their indices."""
    return [*map(actions_of(names).__getitem__, keys_in(state))]
