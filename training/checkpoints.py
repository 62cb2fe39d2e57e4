"""A run, whole, in one safetensors file: tensors by name, and the rest as JSON in its header."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch

from dreadfield.agents.neural.network import Shape
from dreadfield.agents.neural.saved import NAMES, by_name, network_from, tensors_of
from dreadfield.agents.neural.weights import Names
from dreadfield.engine import InputError, Scenario
from dreadfield.engine.inputs.files import write_whole
from dreadfield.engine.model.enums import Side
from dreadfield.engine.saves import state_from_data, state_to_data
from dreadfield.engine.scenario.loading import Worlds, stored_scenario
from dreadfield.envs.batch import Batch
from dreadfield.envs.games import Game
from dreadfield.envs.shelf import world_in
from dreadfield.training.league import League
from dreadfield.training.learner import GuidedPPO
from dreadfield.training.policy import EntityPolicy
from dreadfield.training.recipe import Pool, Progress, Rival
from dreadfield.training.settings import Settings
from dreadfield.training.soap import first_state

FORMAT = 1
CHECKPOINT = "checkpoint.safetensors"
_MAY_CHANGE = ("minutes", "steps", "device", "workers", "threads", "gate_games", "checkpoint_seconds")
_BEFORE_THEY_WERE_SETTINGS = {"optimizer": "adam", "update_share": 1, "forecast": 0}


def _digest(text: str, tensors: dict[str, torch.Tensor]) -> str:
    return hashlib.sha256(
        b"".join([text.encode(), *(tensors[key].numpy().tobytes() for key in sorted(tensors))])
    ).hexdigest()


def _game_to_data(scenario: Scenario, game: Game) -> dict[str, Any]:
    streams = [int(stream.seed) for stream in (game.seeds, game.seats[0].player_rng, game.seats[1].player_rng)]
    return {
        "seat": Side(game.seat).label,
        "seed": int(game.seed),
        "steps": int(game.steps),
        "streams": streams,
        "state": state_to_data(scenario, game.state),
    }


def _game_from_data(scenario: Scenario, data: dict[str, Any], game: Game) -> None:
    state_from_data(scenario, data["state"], game.state)
    game.seat, game.seed, game.steps = Side.labelled(data["seat"]), data["seed"], data["steps"]
    game.seeds.seed, game.seats[0].player_rng.seed, game.seats[1].player_rng.seed = data["streams"]
    if game.state.offer_count == 0 or game.state.to_move != game.seat:
        raise InputError("a game is not waiting for the learner")


def _worlds_to_data(batch: Batch) -> dict[str, Any] | None:
    if not isinstance(batch.scenario, Worlds):
        return None
    numbers = [batch.scenario_of(game).world_number for game in batch.games]
    return {"first": batch.shelf.first, "dealt": batch.shelf.dealt, "games": numbers}


def _worlds_from_data(data: dict[str, Any], batch: Batch) -> None:
    batch.shelf.first, batch.shelf.dealt = int(data["first"]), int(data["dealt"])
    worlds = {number: world_in(batch.layout, batch.scenario, number) for number in set(data["games"])}
    batch.put_in([worlds[number] for number in data["games"]])


def _head_of(model: GuidedPPO) -> dict[str, torch.nn.Parameter]:
    """What the policy learns besides its network."""
    return dict(model.policy.forecast.named_parameters("forecast")) if model.policy.forecast else {}


def _learnt_by(model: GuidedPPO) -> dict[str, torch.nn.Parameter]:
    return dict(model.policy.network.named_parameters()) | _head_of(model)


def save_checkpoint(model: GuidedPPO, folder: Path) -> None:
    write_whole(folder / CHECKPOINT, checkpoint_of(model))


def checkpoint_of(model: GuidedPPO) -> bytes:
    network, pool, league = model.policy.network, model.pool, model.league
    networks = {"learner": network} | {f"rival{number}": rival.network for number, rival in enumerate(pool.rivals)}
    tensors = {f"{owner}/{key}": tensor for owner, one in networks.items() for key, tensor in tensors_of(one).items()}
    tensors |= {f"head/{key}": parameter.detach().cpu() for key, parameter in _head_of(model).items()}
    for key, parameter in _learnt_by(model).items():
        moments = model.policy.optimizer.state.get(parameter, {})
        tensors |= {f"{moment}/{key}": value.cpu().contiguous() for moment, value in moments.items()}
    counts = {"steps": model.num_timesteps, "snapshots": pool.snapshots, "rival": pool.seated}
    document = {
        "format": FORMAT,
        "settings": model.settings.model_dump(mode="json"),
        "scenarios": [scenario.resolved() for scenario in league.scenarios],
        "shape": asdict(network.shape),
        "names": NAMES,
        "progress": asdict(model.progress) | counts,
        "rivals": [rival.score for rival in pool.rivals],
        "games": [[_game_to_data(batch.scenario_of(game), game) for game in batch.games] for batch in league.batches],
        "worlds": [_worlds_to_data(batch) for batch in league.batches],
    }
    text = json.dumps(document)
    return safetensors.torch.save(tensors, {"run": text, "sha256": _digest(text, tensors)})


def checkpoint_in(folder: Path) -> Path:
    if not (path := folder / CHECKPOINT).is_file():
        raise InputError(f"{folder}: there is no {CHECKPOINT} to resume from")
    return path


def load_checkpoint(folder: Path, **changes: Any) -> GuidedPPO:
    """`changes` are to its settings."""
    path = checkpoint_in(folder)
    try:
        return model_from(path.read_bytes(), **changes)
    except (safetensors.SafetensorError, OSError, ValueError, LookupError, TypeError, OverflowError) as error:
        raise InputError(f"{path}: cannot resume from it: {error}") from None


def model_from(checkpoint: bytes, **changes: Any) -> GuidedPPO:
    tensors = safetensors.torch.load(checkpoint)
    # The library gives the header only of a file. It is JSON, after eight bytes that hold its length.
    header = json.loads(checkpoint[8 : 8 + int.from_bytes(checkpoint[:8], "little")])["__metadata__"]
    if _digest(header["run"], tensors) != header["sha256"]:
        raise InputError("it does not match its checksum")
    document = json.loads(header["run"])
    if document["format"] > FORMAT:
        raise InputError(f"format {document['format']} is from a later release of Dreadfield; upgrade to open it")
    return _restore(document, tensors, changes)


def _restore(document: dict[str, Any], tensors: dict[str, torch.Tensor], changes: dict[str, Any]) -> GuidedPPO:
    def owned_by(owner: str) -> dict[str, torch.Tensor]:
        return {key.removeprefix(f"{owner}/"): tensor for key, tensor in tensors.items() if key.startswith(f"{owner}/")}

    saved = Settings.read(_BEFORE_THEY_WERE_SETTINGS | document["settings"])
    shape, names = Shape(**document["shape"]), document["names"]
    settings = saved.changed(**changes)
    if fixed := [
        name for name in changes if name not in _MAY_CHANGE and getattr(settings, name) != getattr(saved, name)
    ]:
        raise InputError(f"it was started with another {fixed[0]}; leave that out, or start a new run with --from")
    settings.changed(
        unit_width=shape.unit, place_width=shape.place, prospect_width=shape.prospect, trunk_width=shape.trunk
    )  # Checks their limits.
    league = League(settings, [stored_scenario(resolved) for resolved in document["scenarios"]])
    model = GuidedPPO(EntityPolicy, league, network=network_from(owned_by("learner"), shape, names))
    progress = document["progress"]
    model.num_timesteps = progress["steps"]
    model.progress = Progress(progress["seconds"], progress["rollouts"], progress["curve"])
    model.progress.cpu_seconds = float(progress.get("cpu_seconds", progress["seconds"]))
    model.progress.earlier = dict(progress.get("earlier") or {}) or None
    rivals = [
        Rival(network_from(owned_by(f"rival{n}"), shape, names).eval(), score)
        for n, score in enumerate(document["rivals"])
    ]
    model.pool = Pool(rivals, progress["snapshots"], progress["rival"])
    league.seat_rival(model.pool.rival.network if model.pool.rival else None)
    for key, parameter in _head_of(model).items():
        if (kept := tensors[f"head/{key}"]).shape != parameter.shape:
            raise InputError(f"{key} does not fit the network")
        parameter.detach().copy_(kept)
    for key, parameter in _learnt_by(model).items():
        if f"step/{key}" in tensors:  # Else it has taken no step, or the layer is newer than the checkpoint.
            model.policy.optimizer.state[parameter] = _moments(settings, key, parameter, tensors, names)
    for batch, worlds in zip(league.batches, document.get("worlds", []), strict=False):
        if worlds:
            _worlds_from_data(worlds, batch)
    for batch, games in zip(league.batches, document["games"], strict=True):
        for game, data in zip(batch.games, games, strict=True):
            _game_from_data(batch.scenario_of(game), data, game)
    league.carry_on()
    return model


def _moments(
    settings: Settings, key: str, parameter: torch.Tensor, tensors: dict[str, torch.Tensor], names: Names
) -> dict[str, torch.Tensor]:
    """The optimizer's state for one layer. SOAP's does not go by columns, so it begins anew if those have changed."""
    if settings.optimizer == "adam":
        wanted = dict.fromkeys(("exp_avg", "exp_avg_sq"), parameter) | {"step": parameter.new_zeros(())}
        saved = {name: by_name(key, tensors[f"{name}/{key}"], names) for name in wanted if name != "step"}
    elif {listing: tuple(each) for listing, each in names.items()} == NAMES:
        wanted = first_state(parameter)
        saved = {name: tensors[f"{name}/{key}"] for name in wanted}
    else:
        return {}
    saved["step"] = tensors[f"step/{key}"].reshape(())
    if any(saved[name].shape != like.shape for name, like in wanted.items()):
        raise InputError(f"the optimizer's state does not fit {key}")
    return {name: saved[name].to(like) for name, like in wanted.items()}
