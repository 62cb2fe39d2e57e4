"""Players: heuristic bots, search, and trained agents."""

from dreadfield.agents.bots import Bot
from dreadfield.agents.loading import BUILT_IN_PLAYERS, load_player
from dreadfield.agents.player import Player
from dreadfield.agents.policy import Policy

__all__ = ["BUILT_IN_PLAYERS", "Bot", "Player", "Policy", "load_player"]
