"""From a player's name to the player."""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

from dreadfield.agents.bots import Bot
from dreadfield.agents.guard import PlayerError, UsersCall, explained
from dreadfield.agents.player import Player
from dreadfield.agents.users_players import PythonPlayer
from dreadfield.engine.inputs.errors import InputError, suggest

BOTS = ("random", "holder", "rusher", "tactician")
LEVELS = {"easy": (20.0, 7), "normal": (14.0, 4), "hard": (7.0, 3), "champion": (0.0, 1)}
"""The champion's temperature and shortlist at each level: how often it errs, and among how many moves."""
BUILT_IN_PLAYERS = (*BOTS, "search", *LEVELS)
CHAMPION = Path(__file__).with_name("champion")


def load_player(source: Any, seed: int | None = None) -> Player:
    """A built-in name, a saved agent's folder, `module:attribute`, an SB3 model, or anything with `choose(battle)`.

    `module:attribute` imports code, so check a name from a file or a request against BUILT_IN_PLAYERS first.
    """
    if isinstance(source, Player):
        return source
    if not isinstance(source, str | os.PathLike):
        return _adopt(source, getattr(source, "__name__", type(source).__name__), seed)
    name = os.fspath(source)
    if isinstance(source, str) and name.casefold() in BUILT_IN_PLAYERS:
        return _built_in(name.casefold(), seed)
    if os.path.isdir(name):  # noqa: PTH112 - Path.is_dir raises at a name too long
        return _trained(Path(name), name, seed)
    if isinstance(source, str) and ":" in name:
        return _adopt(_imported(name), name, seed)
    raise InputError(f"there is no player or agent's folder called {name!r}; {suggest(name, BUILT_IN_PLAYERS)}")


def _built_in(name: str, seed: int | None) -> Player:
    if name in BOTS:
        return Bot(name, seed)
    if name == "search":
        from dreadfield.agents.search import Search

        return Search(seed=seed)
    return _trained(CHAMPION, name, seed, *LEVELS[name])


def _trained(
    folder: Path, name: str, seed: int | None, temperature: float = 0.0, shortlist: int | None = None
) -> Player:
    from dreadfield.agents.neural.player import NeuralPlayer
    from dreadfield.agents.neural.saved import load_agent

    return NeuralPlayer(name, load_agent(folder), seed, temperature, shortlist)


def _imported(name: str) -> Any:
    module, _, attribute = name.partition(":")
    if "" not in sys.path:
        sys.path.append("")  # An installed command, unlike `python`, does not look in the current folder.
    try:
        with UsersCall(name):
            return getattr(importlib.import_module(module), attribute)
    except PlayerError:
        raise
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        if isinstance(fault := explained(error), PlayerError) and fault.frames:
            raise fault from None
        raise InputError(f"cannot load the player {name!r}: {error}") from None


def _adopt(thing: Any, name: str, seed: int | None) -> Player:
    if isinstance(thing, type):
        with UsersCall(name):
            thing = thing()
    if isinstance(thing, Player):
        return thing
    if hasattr(thing, "choose"):
        return PythonPlayer(name, thing.choose, seed)
    if hasattr(thing, "to_agent"):  # Our own algorithm, whose network reads more than the environment's observation.
        from dreadfield.agents.neural.player import NeuralPlayer

        return NeuralPlayer(name, thing.to_agent(), seed)
    if hasattr(thing, "predict"):
        from dreadfield.agents.sb3_player import StockPlayer

        return StockPlayer(name, thing, seed)
    if callable(thing):
        return PythonPlayer(name, thing, seed)
    raise InputError(f"{name} is not a player: it needs choose(battle) or predict(observation), or to be a function")
