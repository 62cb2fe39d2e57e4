"""Saved agents: safetensors and JSON, matched to this release by the names of columns and actions."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import safetensors
import safetensors.torch
import torch
from pydantic import Field

from dreadfield.agents.neural.network import PLACE_VERBS, PLAIN_ACTIONS, UNIT_VERBS, Network, Shape, fresh_network
from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.inputs.files import MEGABYTE, read_document, write_whole
from dreadfield.engine.inputs.validation import Table
from dreadfield.envs.observation.columns import (
    HEADER_COLUMNS,
    PLACE_COLUMNS,
    PROSPECT_COLUMNS,
    STANDING_COLUMNS,
    UNIT_COLUMNS,
)

FORMAT = 1
CARD, WEIGHTS = "agent.json", "weights.safetensors"
MAX_WEIGHTS = 200 * MEGABYTE
NAMES = {
    "header_columns": HEADER_COLUMNS,
    "unit_columns": UNIT_COLUMNS,
    "place_columns": PLACE_COLUMNS,
    "standing_columns": STANDING_COLUMNS,
    "prospect_columns": PROSPECT_COLUMNS,
    "plain_actions": PLAIN_ACTIONS,
    "unit_verbs": UNIT_VERBS,
    "place_verbs": PLACE_VERBS,
}
_INPUTS = {
    "header_in": "header_columns",
    "place_in": "place_columns",
    "standing_in": "standing_columns",
    "prospect_in": "prospect_columns",
} | dict.fromkeys(("unit_in", "actor_in", "subject_in"), "unit_columns")
_OUTPUTS = {"plain_out": "plain_actions", "unit_out": "unit_verbs", "place_out": "place_verbs"}
_UNTRIED = -20.0
"""The logit of an action that is newer than the agent."""

Width = Annotated[int, Field(ge=2, le=2048)]


class _Card(Table):
    kind: Literal["dreadfield-agent"]
    format: Literal[1]
    sha256: str
    unit: Width
    place: Width
    prospect: Width
    trunk: Width
    blind: bool
    margin: Annotated[float, Field(ge=0, le=1)]
    names: dict[str, list[str]]
    training: dict[str, Any]


@dataclass(frozen=True)
class Agent:
    network: Network
    margin: float = 0.0
    """What a point of lead was worth in its training, beside 1 for a win. Its values are in those terms."""
    training: dict[str, Any] = field(default_factory=dict)
    """How it was made."""


def tensors_of(network: Network) -> dict[str, torch.Tensor]:
    """Clones, since a state dict follows the live weights."""
    return {name: tensor.detach().cpu().clone() for name, tensor in network.state_dict().items()}


def save_agent(agent: Agent, folder: Path) -> None:
    weights = safetensors.torch.save(tensors_of(agent.network))
    card = {"kind": "dreadfield-agent", "format": FORMAT, "sha256": hashlib.sha256(weights).hexdigest()}
    card |= asdict(agent.network.shape) | {"margin": agent.margin, "training": agent.training, "names": NAMES}
    write_whole(folder / WEIGHTS, weights)
    write_whole(folder / CARD, json.dumps(card, indent=1) + "\n")


def load_agent(folder: Path) -> Agent:
    document = read_document(folder / CARD, MEGABYTE)
    try:
        if isinstance(document.get("format"), int) and document["format"] > FORMAT:
            raise InputError(f"format {document['format']} is from a later release of Dreadfield; upgrade to open it")
        card = _Card.read(document)
        network = network_from(
            _read_weights(folder / WEIGHTS, card.sha256),
            Shape(card.unit, card.place, card.prospect, card.trunk, card.blind),
            card.names,
        )
    except InputError as error:
        raise InputError(f"{folder}: the agent cannot be loaded: {error}") from None
    return Agent(network.eval(), card.margin, card.training)


def _read_weights(path: Path, sha256: str) -> dict[str, torch.Tensor]:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_WEIGHTS + 1)
        if len(raw) > MAX_WEIGHTS:
            raise InputError(f"{path.name} is larger than the limit of {MAX_WEIGHTS // MEGABYTE} MB")
        if hashlib.sha256(raw).hexdigest() != sha256:
            raise InputError(f"{path.name} is damaged or cut off: it does not match the checksum in {CARD}")
        return safetensors.torch.load(raw)
    except (OSError, safetensors.SafetensorError) as error:
        raise InputError(f"{path.name}: {getattr(error, 'strerror', error)}") from None


def network_from(tensors: dict[str, torch.Tensor], shape: Shape, names: dict[str, list[str]]) -> Network:
    network = fresh_network(shape, 0)
    weights = {}
    for key, blank in network.state_dict().items():
        if key not in tensors or not tensors[key].is_floating_point() or not tensors[key].isfinite().all():
            raise InputError(f"the weights {key} are missing, or hold NaN or infinity")
        weights[key] = by_name(key, tensors[key].float(), names, _UNTRIED)
        if weights[key].shape != blank.shape:
            raise InputError(f"the weights {key} have the shape {tuple(tensors[key].shape)}, not {tuple(blank.shape)}")
    network.load_state_dict(weights)
    return network


def by_name(key: str, tensor: torch.Tensor, names: dict[str, list[str]], new_bias: float = 0.0) -> torch.Tensor:
    """Rearrange a first or last layer from the names it was saved with to today's. A newer column is ignored."""
    layer, _, part = key.partition(".")
    axis, listing = (
        (1, _INPUTS.get(layer) if part == "weight" else None) if layer in _INPUTS else (0, _OUTPUTS.get(layer))
    )
    if listing is None:
        return tensor
    saved, current = names.get(listing, []), NAMES[listing]
    if not saved or tensor.dim() <= axis or tensor.shape[axis] != len(saved):
        raise InputError(f"the weights {key} do not fit its {len(saved)} {listing.replace('_', ' ')}")
    if unknown := [name for name in saved if name not in current]:
        raise InputError(
            f"this release has no {unknown[0]!r} among its {listing.replace('_', ' ')}; upgrade Dreadfield"
        )
    blank = torch.full_like(tensor.narrow(axis, 0, 1), new_bias if part == "bias" else 0.0)
    order = torch.tensor([saved.index(name) if name in saved else len(saved) for name in current])
    return torch.cat([tensor, blank], axis).index_select(axis, order)
