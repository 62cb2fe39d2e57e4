"""Saved battles, as files or as plain data. docs/formats.md describes them."""

import os
from typing import Any

from dreadfield.engine.api.battle import Battle
from dreadfield.engine.storage import documents
from dreadfield.engine.storage.documents import FORMAT, KIND, MAX_FILE_SIZE
from dreadfield.engine.storage.saved_states import state_from_data, state_to_data

__all__ = [
    "FORMAT",
    "KIND",
    "MAX_FILE_SIZE",
    "battle_from_data",
    "battle_to_data",
    "load_battle",
    "save_battle",
    "state_from_data",
    "state_to_data",
]


def battle_to_data(battle: Battle) -> dict[str, Any]:
    """Plain JSON data that holds all of a battle, hidden facts and the dice to come included."""
    return documents.to_data(battle._saved())


def battle_from_data(data: Any) -> Battle:
    """The reverse of `battle_to_data`."""
    return Battle._restored(documents.from_data(data))


def save_battle(battle: Battle, path: str | os.PathLike[str]) -> None:
    """Write a file from which the battle goes on exactly."""
    battle.save(path)


def load_battle(path: str | os.PathLike[str]) -> Battle:
    """Open a saved battle, of this release or an earlier one. It runs no code from the file."""
    return Battle.load(path)
