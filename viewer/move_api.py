"""The routes of `dreadfield serve`. Each request brings its own battle, so no game is kept. See docs/serve.md."""

import json
import marshal
import secrets
import threading
from functools import cache, lru_cache
from importlib import metadata
from typing import Any

import numpy as np
from fastapi import FastAPI, Response
from pydantic import BaseModel
from pydantic_core import to_json

from dreadfield.agents import BUILT_IN_PLAYERS, Player, load_player
from dreadfield.agents.lookahead.thinking import Think
from dreadfield.engine import SCENARIOS, Action, Battle, Event, InputError, Scenario, load_scenario
from dreadfield.engine.api.battle import SEEDS, side_named
from dreadfield.engine.api.view import may_know, plain
from dreadfield.engine.inputs.errors import quoted, suggest
from dreadfield.engine.inputs.files import MEGABYTE
from dreadfield.engine.saves import battle_to_data
from dreadfield.engine.storage import documents
from dreadfield.viewer.http_api import AnyJson
from dreadfield.viewer.move_schema import Answer, Choices, Move, NewBattle, Refusal
from dreadfield.viewer.orders import orders_for, prompt_for
from dreadfield.viewer.server import guarded_app

MAX_BODY = 8 * MEGABYTE
MAX_SCENARIO = MEGABYTE
_EXACT_IN_JAVASCRIPT = 1 << 53
_ONE_AT_A_TIME = threading.Lock()
"""Requests that shared Python's one core would all be late. A player's thinking does not hold it."""
_PAGE = '<!doctype html><title>Dreadfield</title><p>Moves for other programs: see <a href="/openapi.json">OpenAPI</a>.'


def new_battle(body: AnyJson) -> Response:
    """Deal a battle."""
    asked = NewBattle.read(body)
    if isinstance(asked.scenario, dict):
        try:
            scenario = _scenario_from(asked.scenario)
        except InputError as error:
            raise InputError(f"scenario: {error}") from None
    elif asked.scenario in SCENARIOS:  # Any other name might be a path.
        scenario = load_scenario(asked.scenario)
    else:
        raise InputError(
            f"scenario: {quoted(asked.scenario)} is not built in; {suggest(str(asked.scenario), SCENARIOS)}"
        )
    battle = Battle(scenario, secrets.randbelow(_EXACT_IN_JAVASCRIPT) if asked.seed is None else asked.seed)
    return _describe(battle, None, battle.events, asked.side)


def _move(body: AnyJson, think: Think = None) -> Response:
    asked = Move.read(body)
    try:
        with _ONE_AT_A_TIME:
            battle = Battle._restored(documents.from_signed_data(asked.battle, _scenario_from))
    except InputError as error:
        raise InputError(f"battle: {error}") from None
    if asked.player is not None and asked.index is None:
        action = _player_named(asked.player, think).reseeded(_seed_for(battle, asked.seed)).choose(battle)
    elif asked.index is not None and asked.player is None:
        action = battle.action(asked.index)
    else:
        raise InputError("give either the index of an order, or a player to choose one")
    with _ONE_AT_A_TIME:
        return _describe(battle, action, battle.apply(action), asked.side)


def choices() -> Choices:
    """The names that a request may use."""
    return Choices(scenarios=list(SCENARIOS), players=list(BUILT_IN_PLAYERS))


def _scenario_from(document: dict[str, Any]) -> Scenario:
    """Checking one takes longer than all the rest of a move, so it is looked up by its bytes."""
    if len(packed := marshal.dumps(document, 2)) > MAX_SCENARIO:
        raise InputError(f"it is larger than the limit of {MAX_SCENARIO // MEGABYTE} MB")
    return _checked_scenario(packed)


@lru_cache(maxsize=256)
def _checked_scenario(packed: bytes) -> Scenario:
    return Scenario(marshal.loads(packed))


@cache
def _player_named(name: str, think: Think) -> Player:
    if name not in BUILT_IN_PLAYERS:  # Any other name might import code.
        raise InputError(f"player: {quoted(name)} is not built in; {suggest(name, BUILT_IN_PLAYERS)}")
    return load_player(name, think=think)


def _seed_for(battle: Battle, asked: int | None) -> int:
    """The same request gets the same answer, from any server."""
    position = [battle.seed, int(battle.state.dice.seed), len(battle.events), *map(int, battle.legal_indices())]
    return int(np.random.default_rng([*position, asked or 0]).integers(SEEDS))


def _describe(battle: Battle, action: Action | None, events: list[Event], side: str | None) -> Response:
    saved, viewer = battle_to_data(battle), side_named(side or battle.to_move or "red")
    log, battle.events = battle.events, []  # It is long, and already spelt out in `saved`.
    view = battle.view(viewer.label)
    view["events"] = [data for data, event in zip(saved["events"], log, strict=True) if may_know(viewer, event)]
    asked = battle.to_move == viewer.label
    answer = {
        "battle": saved,
        "over": battle.over,
        "to_move": battle.to_move,
        "action": action and plain(action),
        "events": [plain(event) for event in events if side is None or may_know(viewer, event)],
        "prompt": prompt_for(battle) if asked else None,
        "orders": orders_for(battle) if asked else [],
        "view": view,
    }
    return Response(to_json(answer), media_type="application/json")


def warm_up() -> None:
    """Load, or compile, what the first requests would otherwise wait for."""
    dealt = json.loads(bytes(new_battle({}).body))
    _move({"battle": dealt["battle"], "player": "tactician"})


def _documented(body: type[BaseModel]) -> dict[str, Any]:
    """The routes read their own bodies, so that an error is one line that names its key."""
    refusal = {"model": Refusal, "description": "A bad body (400), another site (403), too large (413), not JSON (415)"}
    return {
        "response_model": Answer,
        "responses": {"4XX": refusal},
        "openapi_extra": {"requestBody": {"content": {"application/json": {"schema": body.model_json_schema()}}}},
    }


def move_app(any_host: bool = False, think: Think = None) -> FastAPI:
    """With `any_host` it answers to any name, and not only as this computer."""

    def move(body: AnyJson) -> Response:
        """Play one decision of a battle: the order with this index, or that which a built-in player chooses."""
        return _move(body, think)

    app = guarded_app(_PAGE, MAX_BODY, any_host)
    app.title, app.version = "Dreadfield", metadata.version("dreadfield")
    app.post("/api/new", operation_id="new", **_documented(NewBattle))(new_battle)
    app.post("/api/move", operation_id="move", **_documented(Move))(move)
    app.get("/api/choices", operation_id="choices")(choices)
    app.get("/openapi.json", include_in_schema=False)(app.openapi)
    return app
