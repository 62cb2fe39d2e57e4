"""An agent's files, safetensors and JSON, read without torch and matched to this release by name."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import Field

from dreadfield.agents.neural.effects import EFFECT_COLUMNS
from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.inputs.files import MEGABYTE, read_document
from dreadfield.engine.inputs.validation import Table
from dreadfield.envs.observation.columns import PROSPECT_COLUMNS, STANDING_COLUMNS, columns_of
from dreadfield.envs.versions import ROLES, V0, VERSIONS, Version

Tensors = Mapping[str, NDArray[Any]]
Names = Mapping[str, Sequence[str]]

FORMAT = 1
CARD, WEIGHTS = "agent.json", "weights.safetensors"
MAX_WEIGHTS = 200 * MEGABYTE
MAX_WIDTH = 2048
PLAIN_ACTIONS = (*V0.verbs["nothing"], *(f"{verb}.{role}" for verb in V0.verbs["crewman"] for role in ROLES), "cast")
"""The last stands for every power of a scenario's own, so that none is known by its slot."""
UNIT_VERBS, PLACE_VERBS = V0.verbs["enemy"] + V0.verbs["friend"], V0.verbs["direction"] + V0.verbs["site"]
_INPUTS = {
    "header_in": "header_columns",
    "place_in": "place_columns",
    "standing_in": "standing_columns",
    "prospect_in": "prospect_columns",
} | dict.fromkeys(("unit_in", "actor_in", "subject_in"), "unit_columns")
_OUTPUTS = {
    "plain_out": "plain_actions",
    "unit_out": "unit_verbs",
    "place_out": "place_verbs",
    "effect_out": "effect_columns",
}
_UNBIASED = ("unit_in", "actor_in", "subject_in", "place_in", "standing_in", "unit_again", "place_again", "unit_value")
_UNTRIED = -20.0
"""The logit of an action that is newer than the agent."""

Width = Annotated[int, Field(ge=2, le=MAX_WIDTH)]


@dataclass(frozen=True)
class Shape:
    unit: int
    place: int
    prospect: int
    trunk: int
    blind: bool = False
    """It sees only the turn number: a baseline that shows how much of its strength comes from looking."""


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


@dataclass(frozen=True, eq=False)
class Weights:
    """An agent as plain arrays, with the names of the columns and actions that they stand for."""

    tensors: Tensors
    shape: Shape
    names: Names
    margin: float = 0.0
    training: dict[str, Any] = field(default_factory=dict)

    @property
    def version(self) -> Version:
        """The earliest environment, and so the quickest, that shows every column that it reads."""
        for version in VERSIONS:
            if all(set(self.names.get(listing, ())) <= set(names) for listing, names in names_in(version).items()):
                return version
        return VERSIONS[-1]

    @property
    def casts(self) -> bool:
        """Whether it has ever been able to choose a scenario's own powers."""
        return bool(self.tensors["effect_out.bias"].any()) if "effect_columns" in self.names else False

    def digest(self) -> str:
        """Of all that decides its play."""
        digest = hashlib.sha256(repr((self.shape, self.margin, self.names)).encode())
        for key in sorted(self.tensors):
            digest.update(key.encode() + self.tensors[key].tobytes())
        return digest.hexdigest()


def names_in(version: Version) -> dict[str, tuple[str, ...]]:
    """What a network reads and scores, if it is given this version's observation and foresight."""
    rows = version.observations["full"]
    return {f"{kind}_columns": columns_of(rows[kind]) for kind in ("header", "unit", "place")} | {
        "standing_columns": STANDING_COLUMNS,
        "prospect_columns": PROSPECT_COLUMNS,
        "effect_columns": EFFECT_COLUMNS,
        "plain_actions": PLAIN_ACTIONS,
        "unit_verbs": UNIT_VERBS,
        "place_verbs": PLACE_VERBS,
    }


def tensor_shapes(shape: Shape, names: Names) -> dict[str, tuple[int, ...]]:
    """As torch stores them: a layer's weights have a row for each output."""
    unit, place, prospect, trunk = shape.unit, shape.place, shape.prospect, shape.trunk
    firsts = {"unit_in": unit, "standing_in": unit, "place_in": place, "prospect_in": prospect}
    lasts = {"plain_out": trunk, "unit_out": unit, "place_out": place, "effect_out": trunk}
    layers = {layer: (firsts.get(layer, trunk), len(names[listing])) for layer, listing in _INPUTS.items()}
    layers |= {layer: (len(names[listing]), lasts[layer]) for layer, listing in _OUTPUTS.items()}
    layers |= dict.fromkeys(("question", "verdict"), (unit + place, trunk))
    layers |= dict.fromkeys(("aims", "stakes"), (prospect, trunk))
    layers |= {"pooled": (trunk, trunk + 3 * unit + 2 * place), "deeper": (trunk, trunk)}
    layers |= {"unit_again": (unit, unit), "place_again": (place, place), "prospect_again": (prospect, prospect)}
    layers |= {"unit_value": (1, unit), "value.0": (trunk // 2, trunk), "value.2": (1, trunk // 2)}
    biases: dict[str, tuple[int, ...]] = {
        f"{key}.bias": size[:1] for key, size in layers.items() if key not in _UNBIASED
    }
    return {f"{layer}.weight": size for layer, size in layers.items()} | biases


def read_weights(folder: Path) -> Weights:
    """Checked, and arranged for the version of the environment that they need."""
    document = read_document(folder / CARD, MEGABYTE)
    try:
        if isinstance(document.get("format"), int) and document["format"] > FORMAT:
            raise InputError(f"format {document['format']} is from a later release of Dreadfield; upgrade to open it")
        card = _Card.read(document)
        shape = Shape(card.unit, card.place, card.prospect, card.trunk, card.blind)
        saved = Weights(_read_tensors(folder / WEIGHTS, card.sha256), shape, card.names, card.margin, card.training)
        return arranged(saved, names_in(saved.version))
    except InputError as error:
        raise InputError(f"{folder}: the agent cannot be loaded: {error}") from None


def _read_tensors(path: Path, sha256: str) -> Tensors:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_WEIGHTS + 1)
        if len(raw) > MAX_WEIGHTS:
            raise InputError(f"{path.name} is larger than the limit of {MAX_WEIGHTS // MEGABYTE} MB")
        if hashlib.sha256(raw).hexdigest() != sha256:
            raise InputError(f"{path.name} is damaged or cut off: it does not match the checksum in {CARD}")
        return safetensors.numpy.load(raw)
    except KeyError as kind:
        raise InputError(f"{path.name} holds numbers of the type {kind}; save them as float32") from None
    except (OSError, safetensors.SafetensorError) as error:
        raise InputError(f"{path.name}: {getattr(error, 'strerror', error)}") from None


def arranged(weights: Weights, names: Names) -> Weights:
    """The same agent in float32, for columns and actions in this order."""
    tensors = {}
    for key, size in tensor_shapes(weights.shape, names).items():
        saved = weights.tensors.get(key)
        if key.startswith("effect_out") and "effect_columns" not in weights.names:  # It is older than that layer.
            tensors[key] = np.zeros(size, np.float32)
            continue
        if saved is None or saved.dtype.kind != "f" or not (abs(saved) <= np.finfo(np.float32).max).all():
            raise InputError(f"the weights {key} are missing, or hold NaN or infinity")
        tensors[key] = rearranged(key, saved.astype(np.float32), weights.names, names, _UNTRIED)
        if tensors[key].shape != size:
            raise InputError(f"the weights {key} have the shape {saved.shape}, not {size}")
    return Weights(tensors, weights.shape, names, weights.margin, weights.training)


def rearranged(key: str, tensor: NDArray[Any], old: Names, new: Names, new_bias: float = 0.0) -> NDArray[Any]:
    """A first or last layer, from the names that it was saved with to others. A newer column is ignored."""
    layer, _, part = key.partition(".")
    axis, listing = (
        (1, _INPUTS.get(layer) if part == "weight" else None) if layer in _INPUTS else (0, _OUTPUTS.get(layer))
    )
    if listing is None:
        return tensor
    saved, current, words = old.get(listing, []), new[listing], listing.replace("_", " ")
    if not saved or tensor.ndim <= axis or tensor.shape[axis] != len(saved):
        raise InputError(f"the weights {key} do not fit its {len(saved)} {words}")
    if unknown := [name for name in saved if name not in current]:
        raise InputError(f"this release has no {unknown[0]!r} among its {words}; upgrade Dreadfield")
    blank = np.full_like(tensor.take([0], axis), new_bias if part == "bias" else 0.0)
    order = [saved.index(name) if name in saved else len(saved) for name in current]
    return np.concatenate([tensor, blank], axis).take(order, axis)
