"""A player by name, so that it can be sent to another machine and its finished games recognised."""

import hashlib
import os
import sys
import threading
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from dreadfield.agents import BUILT_IN_PLAYERS, Bot, Player, load_player
from dreadfield.agents.loading import CHAMPION
from dreadfield.envs.games import Doctrine
from dreadfield.evaluation.running.arena import FREE

NOISY, STRANGER = "noisy-tactician", "stranger"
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
_LOADING = threading.Lock()


@dataclass(frozen=True)
class Contender:
    """`source` is a name that `load_player` takes, `noisy-tactician` or `stranger`."""

    source: str
    doctrine: Doctrine = FREE

    def __post_init__(self) -> None:
        self.player()

    def bound_by(self, doctrine: Doctrine) -> "Contender":
        return replace(self, doctrine=doctrine)

    def player(self) -> Player:
        with _LOADING:
            return _load(self.source, self.identity)

    @property
    def is_users_code(self) -> bool:
        return ":" in self.source and not os.path.isdir(self.source)  # noqa: PTH112 - Path raises at a name too long

    @cached_property
    def identity(self) -> str:
        """Changes when a saved agent's files do."""
        if self.is_users_code:
            return self.source
        folder = CHAMPION if self.source.casefold() in BUILT_IN_PLAYERS else self.source
        files = sorted(Path(folder).iterdir()) if os.path.isdir(folder) else []  # noqa: PTH112
        return f"{self.source} {[(file.name, file.stat().st_mtime_ns) for file in files if file.is_file()]}"

    def code_digest(self) -> str:
        """Changes when the module of a user's player does."""
        file = getattr(sys.modules.get(self.source.partition(":")[0]), "__file__", None)
        return hashlib.sha256(Path(file).read_bytes()).hexdigest() if self.is_users_code and file else ""


@lru_cache(maxsize=64)
def _load(source: str, _identity: str) -> Player:
    if source.casefold() == NOISY:
        return Bot("tactician", 0, noise=_NOISE)
    if source.casefold() == STRANGER:
        return Bot("tactician", 0, weights=_STRANGE_WEIGHTS)
    return load_player(source, 0)
