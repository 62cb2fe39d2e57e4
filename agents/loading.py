"""From a player's name to the player."""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

from dreadfield.agents.bots import Bot
from dreadfield.agents.guard import PlayerError, UsersCall, explained
from dreadfield.agents.lookahead.thinking import Think, Thinking
from dreadfield.agents.neural.weights import Weights, read_weights
from dreadfield.agents.player import Player
from dreadfield.agents.users_players import PythonPlayer
from dreadfield.engine.inputs.errors import InputError, suggest

BOTS = ("random", "holder", "rusher", "tactician")
LEVELS = ("easy", "normal", "hard", "champion", "master")
"""From the weakest up. Each is a way to play a network, and so is `instinct`."""
_WAYS = ("instinct", *LEVELS)
_LOOSENESS = {"easy": (17.0, 6), "normal": (9.5, 4), "hard": (4.0, 2), "instinct": (0.0, 1)}
"""For those that do not look ahead: how often the network errs, and among how many of its favourite moves."""
_MASTERS_SECONDS = 1.0
BUILT_IN_PLAYERS = (*BOTS, "search", *_WAYS)
CHAMPION = Path(__file__).with_name("champion")


def load_player(source: Any, seed: int | None = None, think: Think = None) -> Player:
    """A built-in name, a saved agent's folder, `module:attribute`, an SB3 model, or anything with `choose(battle)`.

    A folder plays as `instinct` does, unless it is written as FOLDER@LEVEL or is given time to `think`.
    `module:attribute` imports code, so check a name from a file or a request against BUILT_IN_PLAYERS first.
    """
    thinking = None if think is None else Thinking.of(think)
    if isinstance(source, Player):
        return source
    if not isinstance(source, str | os.PathLike):
        return _adopt(source, getattr(source, "__name__", type(source).__name__), seed, thinking)
    name = os.fspath(source)
    if isinstance(source, str) and name.casefold() in BUILT_IN_PLAYERS:
        return _built_in(name.casefold(), seed, thinking)
    if agent := saved_agent_in(name):
        return _trained(read_weights(agent[0]), agent[1], name, seed, thinking)
    if isinstance(source, str) and ":" in name:
        return _adopt(_imported(name), name, seed, None)
    raise InputError(f"there is no player or agent's folder called {name!r}; {suggest(name, BUILT_IN_PLAYERS)}")


def saved_agent_in(name: str) -> tuple[Path, str | None] | None:
    """The folder that a name stands for, if any, and the level that follows it."""
    folder, _, level = name.rpartition("@")
    if os.path.isdir(name):  # noqa: PTH112 - Path.is_dir raises at a name too long
        return Path(name), None
    if not os.path.isdir(folder):  # noqa: PTH112
        return None
    if level.casefold() not in _WAYS:
        raise InputError(f"{name}: there is no level {level!r}; {suggest(level, _WAYS)}")
    return Path(folder), level.casefold()


def thinks(name: str) -> bool:
    """Whether `think` means anything to the player of this name."""
    if name.casefold() in BUILT_IN_PLAYERS:
        return name.casefold() == "master"
    return (agent := saved_agent_in(name)) is not None and agent[1] in (None, "master")


def _built_in(name: str, seed: int | None, thinking: Thinking | None) -> Player:
    if name in BOTS:
        return Bot(name, seed)
    if name == "search":
        from dreadfield.agents.search import Search

        return Search(seed=seed)
    return _trained(read_weights(CHAMPION), name, name, seed, thinking)


def _trained(agent: Weights, way: str | None, name: str, seed: int | None, thinking: Thinking | None) -> Player:
    from dreadfield.agents.lookahead.player import LookAhead
    from dreadfield.agents.neural.player import NeuralPlayer

    way = way or ("master" if thinking else "instinct")
    if way in _LOOSENESS:
        return NeuralPlayer(name, agent, seed, *_LOOSENESS[way])
    thinking = (thinking or Thinking(_MASTERS_SECONDS)) if way == "master" else None
    return LookAhead(name, agent, seed, thinking)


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


def _adopt(thing: Any, name: str, seed: int | None, thinking: Thinking | None) -> Player:
    if isinstance(thing, type):
        with UsersCall(name):
            thing = thing()
    if isinstance(thing, Player):
        return thing
    if hasattr(thing, "choose"):
        return PythonPlayer(name, thing.choose, seed)
    if hasattr(thing, "to_agent"):  # Our own algorithm, whose network reads more than the environment's observation.
        return _trained(thing.to_agent().weights(), None, name, seed, thinking)
    if hasattr(thing, "predict"):
        from dreadfield.agents.sb3_player import StockPlayer

        return StockPlayer(name, thing, seed)
    if callable(thing):
        return PythonPlayer(name, thing, seed)
    raise InputError(f"{name} is not a player: it needs choose(battle) or predict(observation), or to be a function")
