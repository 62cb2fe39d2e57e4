"""An agent's weights and working memory, laid out for `forward.py`."""

from enum import auto
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents.neural.effects import EFFECT_WIDTH
from dreadfield.agents.neural.features import effects_start
from dreadfield.agents.neural.products import LANES, Terms
from dreadfield.agents.neural.weights import Weights, arranged, names_in
from dreadfield.engine import Scenario
from dreadfield.engine.jit.compiler import FloatRows
from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Large, Length, Named, Record, Tiny, copy_record, fields_of, new
from dreadfield.engine.model.state import MAX_OFFERS, MAX_SITES, MAX_UNITS
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.scenario.caching import cache_by_scenario
from dreadfield.envs.observation.cache import RowCache
from dreadfield.envs.observation.layout import ABSENT, Layout, Offsets
from dreadfield.envs.observation.observer import observer_for
from dreadfield.envs.observation.order_features import Sizing
from dreadfield.envs.versions import VERSIONS


class Row(Named):
    """The rows of working memory. After these come a row for each unit, another for each, and one for each place."""

    ZEROS = 0
    FIRST_CONTEXT = auto()
    CONTEXT = auto()
    FOR_UNITS = auto()
    FOR_PLACES = auto()
    UNIT_VERDICT = auto()
    PLACE_VERDICT = auto()
    PLAIN = auto()
    AIMS = auto()
    STAKES = auto()
    HIDDEN = auto()
    OUTPUT = auto()
    POOLS = auto()


POOLS = 5
"""Friends, enemies, near enemies, objectives and all places."""
CODES = Row.POOLS + POOLS
Shapes = tuple[tuple[str, int, int], ...]
"""Each layer's name, rows and width."""


class Layer(Record):
    """Its weights have a row for each input, and then one for the bias."""

    start: Large
    inputs: Large
    width: Large
    """Its outputs, with the padding."""


class Layers(Record):
    """Those of `Network`, under the same names. `question` and `verdict` are split by what they are for."""

    header_in: Layer
    actor_in: Layer
    subject_in: Layer
    unit_question: Layer
    place_question: Layer
    unit_in: Layer
    standing_in: Layer
    place_in: Layer
    pooled: Layer
    deeper: Layer
    unit_verdict: Layer
    unit_again: Layer
    value_hidden: Layer
    value_out: Layer
    unit_value: Layer
    place_verdict: Layer
    place_again: Layer
    plain_out: Layer
    unit_out: Layer
    place_out: Layer
    aims: Layer
    stakes: Layer
    prospect_in: Layer
    prospect_again: Layer
    effect_out: Layer


class Columns(Record):
    """Where, within their rows, are the columns that steer the network as well as feed it."""

    turn: Large
    is_actor: Large
    is_subject: Large
    enemy: Large
    near: Large
    objective: Large


class Net(Record):
    """What a kernel needs to know of a network in one scenario. It is also working memory, so each call has its own."""

    layers: Layers
    columns: Columns
    blind: bool
    margin: float
    outputs: Annotated[list[int], Length(len(Verb))]
    """Each verb's first output in the layer that scores it, or ABSENT if the network has never heard of it."""
    offsets: Offsets
    seen: Large
    """The width of the observation, which foresight follows."""
    actions: Large
    mask: Annotated[list[Tiny], Length(len(Verb) * MAX_SITES)]
    cache: RowCache
    sizing: Sizing
    terms: Terms
    effects: Annotated[list[Column], Length(MAX_UNITS * EFFECT_WIDTH)]
    logits: Annotated[list[float], Length(MAX_OFFERS)]
    """For each offer."""


class Workspace(NamedTuple):
    """The arguments that kernels pass on to the network."""

    net: Net
    weights: FloatRows
    rows: FloatRows
    inputs: FloatRows
    """A row for each position of a batch."""


class Packed:
    """Threads may share it, since all that changes is in a `Workspace`."""

    def __init__(self, weights: Weights) -> None:
        self.version, self.margin, self.blind = weights.version.number, weights.margin, weights.shape.blind
        self.casts = weights.casts
        matrices = _matrices(arranged(weights, names_in(weights.version)))
        self.shapes = tuple((name, len(matrix), matrix.shape[1]) for name, matrix in matrices.items())
        self.weights = _aligned(sum(matrix.size for matrix in matrices.values()) // LANES, LANES)
        np.concatenate([matrix.ravel() for matrix in matrices.values()], out=self.weights.ravel())

    def workspace(self, scenario: Scenario, batch: int = 1) -> Workspace:
        template, rows, width = _fitted(scenario, self.version, self.shapes)
        copy_record(net := new(Net), template)
        net.blind, net.margin = self.blind, self.margin
        if not self.casts:
            net.outputs[Verb.CAST] = ABSENT
        return Workspace(net, self.weights, _aligned(*rows), np.empty((batch, width), np.float32))


@cache_by_scenario
def _fitted(scenario: Scenario, version: int, shapes: Shapes) -> tuple[Net, tuple[int, int], int]:
    """Its record, the shape of its rows, and the width of its input."""
    net, layout, names, start = new(Net), Layout.of(scenario, version), names_in(VERSIONS[version]), 0
    for name, rows, width in shapes:
        layer = getattr(net.layers, name)
        layer.start, layer.inputs, layer.width, start = start, rows - 1, width, start + rows * width
    for name in ("is_actor", "is_subject", "enemy", "near"):
        setattr(net.columns, name, names["unit_columns"].index(name))
    net.columns.turn = names["header_columns"].index("turn")
    net.columns.objective = names["place_columns"].index("kind.objective")
    outputs = {
        action.partition(".")[0]: place
        for listing in ("plain_actions", "unit_verbs", "place_verbs")
        for place, action in reversed(list(enumerate(names[listing])))
    }
    net.outputs[:] = [outputs.get(verb.label, ABSENT) for verb in sorted(Verb)]
    net.seen, net.actions = layout.width, layout.actions
    copy_record(net.offsets, observer_for(scenario, layout).offsets)
    widest = max(width for *_, width in shapes)
    return net, (CODES + 4 * layout.unit_slots + layout.places, widest), effects_start(layout)


def _matrices(weights: Weights) -> dict[str, NDArray[np.float32]]:
    tensors, unit = weights.tensors, weights.shape.unit
    sources = {name: (name, slice(None)) for name in fields_of(Layers)}
    sources |= {"value_hidden": ("value.0", slice(None)), "value_out": ("value.2", slice(None))}
    for layer in ("question", "verdict"):
        sources |= {f"unit_{layer}": (layer, slice(unit)), f"place_{layer}": (layer, slice(unit, None))}
    matrices = {}
    for name, (layer, outputs) in sources.items():
        weight = tensors[f"{layer}.weight"]
        matrix = np.vstack([weight.T, tensors.get(f"{layer}.bias", np.zeros_like(weight[:, 0]))])[:, outputs]
        matrices[name] = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % LANES)))
    matrices["prospect_in"][weights.names["prospect_columns"].index("action")] = 0  # It only says whose row this is.
    return matrices


def _aligned(rows: int, width: int) -> NDArray[Any]:
    """Zeros that begin on a cache line, so that no vector straddles two."""
    spare = np.zeros(rows * width + LANES, np.float32)
    first = -spare.ctypes.data // spare.itemsize % LANES
    return spare[first : first + rows * width].reshape(rows, width)
