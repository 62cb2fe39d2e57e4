"""Saved agents as torch networks, for training. Playing needs only `weights.py`."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from dreadfield.agents.neural.network import Network, fresh_network
from dreadfield.agents.neural.weights import (
    CARD,
    FORMAT,
    WEIGHTS,
    Names,
    Shape,
    Weights,
    arranged,
    names_in,
    read_weights,
    rearranged,
)
from dreadfield.engine.inputs.files import write_whole
from dreadfield.envs.versions import V0

NAMES = names_in(V0)
"""What `Network` reads and scores."""


@dataclass(frozen=True)
class Agent:
    network: Network
    margin: float = 0.0
    """What a point of lead was worth in its training, beside 1 for a win. Its values are in those terms."""
    training: dict[str, Any] = field(default_factory=dict)
    """How it was made."""

    def weights(self) -> Weights:
        """As they are now, for a player."""
        tensors = {key: tensor.numpy() for key, tensor in tensors_of(self.network).items()}
        return Weights(tensors, self.network.shape, NAMES, self.margin, self.training)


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
    weights = read_weights(folder)
    return Agent(_network_with(weights).eval(), weights.margin, weights.training)


def network_from(tensors: dict[str, torch.Tensor], shape: Shape, names: Names) -> Network:
    return _network_with(Weights({key: tensor.numpy() for key, tensor in tensors.items()}, shape, names))


def _network_with(weights: Weights) -> Network:
    tensors, network = arranged(weights, NAMES).tensors, fresh_network(weights.shape, 0)
    network.load_state_dict({key: torch.from_numpy(tensor) for key, tensor in tensors.items()})
    return network


def by_name(key: str, tensor: torch.Tensor, names: Names) -> torch.Tensor:
    """Numbers that go with a layer's weights, from the names that they were saved with to today's."""
    return torch.from_numpy(rearranged(key, tensor.numpy(), names, NAMES))
