"""A network for users' own training: it reads the observation row by row, and scores each action from its row.

No weight depends on the size of the battle. Importing this imports torch. docs/research.md shows its use.
"""

from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from dreadfield.engine import InputError
from dreadfield.envs.observation.layout import Layout
from dreadfield.envs.versions import VERSIONS

_SIDES = ("friend", "enemy")
_OF_A_UNIT = ("members", "rules")
"""Blocks such as `friend_members`, which have so many rows for each unit."""
_IN_USE = {"order": "action", "vehicle": "vehicle.present"}
"""The column that is 0 in an empty slot, for the kinds of row that do not call it `present`."""
_POOL = 0.25
"""Rows are summed, so that empty slots change nothing. This keeps the sum of a usual army near the size of a row."""
_ORDER_SCALE = 256
"""An order's row opens with its action's index plus one, over this. Indices vary by layout, so no weight reads it."""


def _layout_of(space: spaces.Space[Any]) -> Layout:
    flat = space.get("observation") if isinstance(space, spaces.Dict) else space
    if not isinstance(recorded := getattr(flat, "layout", None), dict):
        raise InputError(
            "this is not the observation space of one Dreadfield game; of a Gymnasium batch, give"
            " single_observation_space, and use no wrapper that changes the observations"
        )
    return Layout(**recorded)


def _verbs_by_block(layout: Layout) -> dict[str, tuple[str, ...]]:
    """Also for a block that has no rows in this layout, since it may in another."""
    return {name: verbs for name, verbs in VERSIONS[layout.version].verbs.items() if name in layout.blocks}


class EntityExtractor(BaseFeaturesExtractor):
    """Gives a summary of `summary_width`, `row_width` for each row that actions point at, and a number for each action.

    The last are the scores of the rows of orders, which only "foresight" has.
    """

    def __init__(self, observation_space: spaces.Space[Any], row_width: int = 48, summary_width: int = 128) -> None:
        layout = _layout_of(observation_space)
        blocks, pointed = layout.blocks, list(_verbs_by_block(layout))
        sizes = [summary_width, *(len(blocks[name].rows) * row_width for name in pointed), layout.actions]
        super().__init__(observation_space, sum(sizes))
        self.layout, self.row_width, self.summary_width = layout, row_width, summary_width
        self.pointed, self.sizes = pointed, sizes
        self._pooled = [name for name in blocks if name != "header" and not name.endswith(_OF_A_UNIT)]
        columns = {block.kind: len(block.columns) - (block.kind == "order") for block in blocks.values()}
        self.readers = nn.ModuleDict({kind: nn.Linear(count, row_width) for kind, count in columns.items()})
        self.summary = nn.Sequential(
            nn.Linear((len(self._pooled) + 3) * row_width, summary_width),  # With the header, actor and subject.
            nn.ReLU(),
            nn.Linear(summary_width, summary_width),
            nn.ReLU(),
        )
        if "order" in blocks:
            self.orders = RowScorer(row_width, summary_width, 1)

    def forward(self, observations: Tensor | dict[str, Tensor]) -> Tensor:
        tables = self.layout.split(observations)
        header = self.readers["header"](tables.pop("header")).relu()
        rows = {name: self._read(name, tables) for name in tables}
        for side in _SIDES:
            for name in (f"{side}_{part}" for part in _OF_A_UNIT):
                if name in rows and (each := rows[name].shape[-2] // self.layout.unit_slots):
                    rows[side] = rows[side] + torch.unflatten(rows[name], -2, (-1, each)).sum(-2)
        asked = [self._marked(flag, tables, rows) for flag in ("is_actor", "is_subject")]
        pools = [_POOL * rows[name].sum(-2) for name in self._pooled]
        summary = self.summary(torch.cat([header, *asked, *pools], -1))
        scores = summary.new_zeros(*summary.shape[:-1], 1 + self.layout.actions)  # The first takes the unused rows.
        if "order" in rows:
            places = (self._column(tables, "order", "action") * _ORDER_SCALE).round().long()
            scores = scores.scatter_add(-1, places.squeeze(-1), self.orders(rows["order"], summary).squeeze(-1))
        return torch.cat([summary, *(rows[name].flatten(-2) for name in self.pointed), scores[..., 1:]], -1)

    def _column(self, tables: dict[str, Tensor], name: str, column: str) -> Tensor:
        return tables[name].narrow(-1, self.layout.blocks[name].columns.index(column), 1)

    def _read(self, name: str, tables: dict[str, Tensor]) -> Tensor:
        kind = self.layout.blocks[name].kind
        used = self._column(tables, name, _IN_USE.get(kind, "present")) > 0
        facts = tables[name][..., 1:] if kind == "order" else tables[name]
        return torch.relu(self.readers[kind](facts)) * used

    def _marked(self, flag: str, tables: dict[str, Tensor], rows: dict[str, Tensor]) -> Tensor:
        friend, enemy = ((rows[side] * self._column(tables, side, flag)).sum(-2) for side in _SIDES)
        return friend + enemy


class RowScorer(nn.Module):
    """So many scores for each row, in the light of the summary."""

    def __init__(self, row_width: int, summary_width: int, scores: int) -> None:
        super().__init__()
        self.key, self.query = nn.Linear(row_width, row_width, bias=False), nn.Linear(summary_width, row_width)
        self.out = _scoring(row_width, scores)

    def forward(self, rows: Tensor, summary: Tensor) -> Tensor:
        scores: Tensor = self.out((self.key(rows) + self.query(summary).unsqueeze(-2)).relu())
        return scores


def _scoring(inputs: int, scores: int) -> nn.Linear:
    """Its weights start small, so that a new policy tries all legal actions about alike."""
    layer = nn.Linear(inputs, scores)
    nn.init.normal_(layer.weight, std=0.01)
    nn.init.zeros_(layer.bias)
    return layer


class PointerHead(nn.Module):
    """From an extractor's features to a logit for each action, legal or not."""

    places: Tensor

    def __init__(self, extractor: EntityExtractor) -> None:
        super().__init__()
        layout, self._sizes, self._row_width = extractor.layout, extractor.sizes, extractor.row_width
        actions, verbs = layout.action_rows(), _verbs_by_block(layout)
        made = [index for index, action in enumerate(actions) if action.block is None]
        self.plain = _scoring(extractor.summary_width, len(made))
        self.pointers = nn.ModuleDict(
            {name: RowScorer(extractor.row_width, extractor.summary_width, len(verbs[name])) for name in verbs}
        )
        indices = {tuple(action): index for index, action in enumerate(actions)}
        for name in verbs:
            made += [indices[verb, name, row] for row in range(len(layout.blocks[name].rows)) for verb in verbs[name]]
        self.register_buffer("places", torch.tensor(made).argsort(), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        summary, *tables, orders = torch.split(features, self._sizes, -1)
        scores = [self.plain(summary)]
        for pointer, table in zip(self.pointers.values(), tables, strict=True):
            if count := table.shape[-1] // self._row_width:
                scores.append(pointer(torch.unflatten(table, -1, (count, self._row_width)), summary).flatten(-2))
        return torch.cat(scores, -1).index_select(-1, self.places) + orders


class ValueHead(nn.Module):
    """From an extractor's features to one number."""

    def __init__(self, extractor: EntityExtractor) -> None:
        super().__init__()
        self._width = width = extractor.summary_width
        self.layers = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, features: Tensor) -> Tensor:
        value: Tensor = self.layers(features[..., : self._width])
        return value


class PointerPolicy(MaskableActorCriticPolicy):
    """The three as a policy for stock `MaskablePPO`. Set the widths in `features_extractor_kwargs`."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        if options.get("net_arch"):
            raise InputError("PointerPolicy has no net_arch; set row_width and summary_width of its features extractor")
        super().__init__(*arguments, **{"features_extractor_class": EntityExtractor, **options, "net_arch": []})

    def _build(self, lr_schedule: Schedule) -> None:
        if not isinstance(extractor := self.features_extractor, EntityExtractor):
            raise InputError("the features extractor of a PointerPolicy is an EntityExtractor, or a subclass of it")
        self._build_mlp_extractor()  # With no layers, it passes the features on.
        self.action_net, self.value_net = PointerHead(extractor), ValueHead(extractor)  # type: ignore[assignment]
        self.optimizer = self.optimizer_class(self.parameters(), **{"lr": lr_schedule(1), **self.optimizer_kwargs})
