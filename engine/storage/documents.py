"""Saved battles: the scenario, the state and the events, as versioned JSON. docs/formats.md describes it."""

import hashlib
import json
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, FailFast, TypeAdapter, ValidationError

from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.inputs.files import MEGABYTE, read_document, write_whole
from dreadfield.engine.inputs.validation import check_format, explain
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.state import State
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.engine.storage.codec import Whole, expect, look_up
from dreadfield.engine.storage.saved_states import state_from_data, state_to_data
from dreadfield.engine.text.events import Event

ScenarioReader = Callable[[dict[str, Any]], Scenario]

KIND = "dreadfield-battle"
FORMAT = 1
MAX_FILE_SIZE = 64 * MEGABYTE
_KEYS = dict.fromkeys(["kind", "format", "seed", "scenario", "state", "events"])
_SEED = Whole(0, (1 << 63) - 1)


class Saved(NamedTuple):
    """All of a battle, hidden facts and the dice to come included."""

    scenario: Scenario
    seed: int
    state: State
    events: list[Event]


def to_data(battle: Saved) -> dict[str, Any]:
    return {
        "kind": KIND,
        "format": FORMAT,
        "seed": battle.seed,
        "scenario": battle.scenario.resolved(),
        "state": state_to_data(battle.scenario, battle.state),
        "events": _events().dump_python(battle.events, mode="json"),
    }


def from_data(data: Any, scenario_of: ScenarioReader = Scenario) -> Saved:
    _check_kind(data)
    for key in data:
        look_up(key, _KEYS, "key")
    seed = _SEED.decode(data.get("seed"), "seed")
    document, state = expect(data.get("scenario"), dict, "scenario"), new(State)
    try:
        scenario = scenario_of(document)
    except InputError as error:
        raise InputError(f"scenario: {error}") from None
    state_from_data(scenario, data.get("state"), state)
    try:
        return Saved(scenario, seed, state, _events().validate_python(data.get("events")))
    except ValidationError as invalid:
        raise explain(invalid, "events") from None


def save(battle: Saved, path: str | os.PathLike[str]) -> None:
    data = to_data(battle)
    text = json.dumps(data | {"checksum": _checksum(data)}, separators=(",", ":")) + "\n"
    if len(text) > MAX_FILE_SIZE:
        cure = "drop the oldest of battle.events"
        raise InputError(f"{path}: the battle would pass the limit of {MAX_FILE_SIZE // MEGABYTE} MB; {cure}")
    write_whole(Path(path), text)


def load(path: str | os.PathLike[str]) -> Saved:
    data = read_document(Path(path), MAX_FILE_SIZE)
    try:
        return from_signed_data(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def from_signed_data(signed: dict[str, Any], scenario_of: ScenarioReader = Scenario) -> Saved:
    """What a file holds, which may include a checksum."""
    data = {key: value for key, value in signed.items() if key != "checksum"}
    battle = from_data(data, scenario_of)  # First, since it can name the key that is wrong.
    if signed.get("checksum") is not None and signed["checksum"] != _checksum(data):
        raise InputError('checksum: the file has changed since it was saved; if you meant that, remove "checksum"')
    return battle


def _check_kind(data: Any) -> None:
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise InputError(f'this is not a saved battle: its "kind" is not "{KIND}"')
    check_format(data.get("format"), FORMAT)


def _checksum(data: dict[str, Any]) -> str:
    """Blind to layout, to the order of keys, and to 8 for 8.0."""
    plain = json.loads(json.dumps(data), parse_int=float)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


@cache
def _events() -> TypeAdapter[list[Event]]:
    return TypeAdapter(Annotated[list[Event], FailFast()], config=ConfigDict(extra="forbid"))
