"""A player by name, so that it can be sent to another machine and its finished games recognised."""

import secrets
from dataclasses import dataclass, field, replace
from functools import cache
from typing import cast

from dreadfield.agents import BUILT_IN_PLAYERS, Bot, Player, load_player
from dreadfield.agents.loading import saved_agent_in, thinks
from dreadfield.agents.lookahead.thinking import Think, Thinking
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
    think: Think = None

    def __post_init__(self) -> None:
        if self.loaded is None:
            object.__setattr__(self, "loaded", _load(self.source, self.think))

    @classmethod
    def of(cls, player: "Player | Contender") -> "Contender":
        """A player that is already loaded could be anything, so its games match those of no other."""
        if isinstance(player, Contender):
            return player
        return cls(repr(player), loaded=Loaded(player, secrets.token_hex(), is_users_code=True))

    def bound_by(self, doctrine: Doctrine) -> "Contender":
        return replace(self, doctrine=doctrine)

    def without_look_ahead(self) -> "Contender":
        """Its bare network if it has one and looks ahead, and otherwise itself."""
        from dreadfield.agents.lookahead.player import LookAhead
        from dreadfield.agents.neural.player import NeuralPlayer

        if not isinstance(player := self.player(), LookAhead):
            return self
        bare = NeuralPlayer(player.name, player.agent, 0)
        return Contender(f"{self.source}@instinct", self.doctrine, Loaded(bare, bare.identity()))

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
        """Whether its name alone makes it, on any machine."""
        return self.source.casefold() in _BUILT_IN and not (self.think and thinks(self.source))


@dataclass(frozen=True)
class Loaded:
    player: Player
    identity: str
    """A name, or a digest of a saved agent as it was loaded; with how it plays and how long it thinks."""
    is_users_code: bool = False


def _load(source: str, think: Think) -> Loaded:
    if source.casefold() in _BUILT_IN:
        return _built_in(source.casefold(), str(Thinking.of(think)) if think is not None and thinks(source) else None)
    if saved_agent_in(source) is None:
        with USERS_FILES.noted():
            return Loaded(load_player(source, 0), source, is_users_code=True)
    from dreadfield.agents.neural.player import NeuralPlayer

    player = cast(NeuralPlayer, load_player(source, 0, think))
    return Loaded(player, player.identity())


@cache
def _built_in(name: str, think: Think) -> Loaded:
    if name == NOISY:
        return Loaded(Bot("tactician", 0, noise=_NOISE), name)
    if name == STRANGER:
        return Loaded(Bot("tactician", 0, weights=_STRANGE_WEIGHTS), name)
    return Loaded(load_player(name, 0, think), f"{name} {think}" if think else name)
