"""A player by name, so that it can be sent to another machine and its finished games recognised."""

import os
import secrets
from dataclasses import dataclass, field, replace
from functools import cache
from typing import cast

from dreadfield.agents import BUILT_IN_PLAYERS, Bot, Player, load_player
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.running.arena import FREE
from dreadfield.evaluation.running.sources import USERS_FILES

NOISY, STRANGER = "noisy-tactician", "stranger"
_BUILT_IN = (*BUILT_IN_PLAYERS, NOISY, STRANGER)
_NOISE = 16.0
_STRANGE_WEIGHTS = {
    "charge": 2.2,
    "future_charge": 1.0,
    "future_fire": 0.15,
    "exposure": 0.05,
    "being_charged": 0.0,
    "terror": 0.2,
    "objective": 0.6,
    "crate": 1.5,
    "overwatch": 1.5,
    "hiding": 1.5,
    "psi_risk": 0.3,
}
"""A reckless brawler and looter. Training never meets it."""


@dataclass(frozen=True)
class Contender:
    """`source` is a name that `load_player` takes, `noisy-tactician` or `stranger`.

    It is loaded once, when it is made, so a later change to its files changes none of its games.
    """

    source: str
    doctrine: Doctrine = FREE
    loaded: "Loaded | None" = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.loaded is None:
            object.__setattr__(self, "loaded", _load(self.source))

    @classmethod
    def of(cls, player: "Player | Contender") -> "Contender":
        """A player that is already loaded could be anything, so its games match those of no other."""
        if isinstance(player, Contender):
            return player
        return cls(repr(player), loaded=Loaded(player, secrets.token_hex(), is_users_code=True))

    def bound_by(self, doctrine: Doctrine) -> "Contender":
        return replace(self, doctrine=doctrine)

    def player(self) -> Player:
        return cast(Loaded, self.loaded).player

    @property
    def identity(self) -> str:
        return cast(Loaded, self.loaded).identity

    @property
    def is_users_code(self) -> bool:
        return cast(Loaded, self.loaded).is_users_code

    @property
    def is_built_in(self) -> bool:
        return self.source.casefold() in _BUILT_IN


@dataclass(frozen=True)
class Loaded:
    player: Player
    identity: str
    """A name; for a saved agent, a digest of the network as it was loaded."""
    is_users_code: bool = False


def _load(source: str) -> Loaded:
    if source.casefold() in _BUILT_IN:
        return _built_in(source.casefold())
    if not os.path.isdir(source):  # noqa: PTH112 - Path.is_dir raises at a name too long
        with USERS_FILES.noted():
            return Loaded(load_player(source, 0), source, is_users_code=True)
    from dreadfield.agents.neural.player import NeuralPlayer

    player = cast(NeuralPlayer, load_player(source, 0))
    return Loaded(player, player.agent.digest())


@cache
def _built_in(name: str) -> Loaded:
    if name == NOISY:
        return Loaded(Bot("tactician", 0, noise=_NOISE), name)
    if name == STRANGER:
        return Loaded(Bot("tactician", 0, weights=_STRANGE_WEIGHTS), name)
    return Loaded(load_player(name, 0), name)
