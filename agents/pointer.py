"""A network for users' own training: it reads the observation row by row, and scores each action from its row.

No weight depends on the size of the battle. Importing this imports torch. docs/research.md shows its use.
"""

from typing import Any, NamedTuple

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from dreadfield.engine import InputError
from dreadfield.envs.observation.columns.foresight import ACTION_SCALE
from dreadfield.envs.observation.layout import Layout
from dreadfield.envs.versions import VERSIONS

_SIDES = ("friend", "enemy")
_OF_A_UNIT = ("members", "rules")
"""Blocks such as `friend_members`, which have so many rows for each unit."""
_IN_USE = {"order": "action", "vehicle": "vehicle.present"}
"""The column that is 0 in an empty slot, for the kinds of row that do not call it `present`."""
_POOL = 0.25
"""Rows are summed, so that empty slots change nothing. This keeps the sum of a usual army near the size of a row."""
_ROW_GAIN, _ORDER_GAIN = 4, 30
"""A shortcut's few weights must grow large, and Adam moves every weight at about one pace. These hurry them."""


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


def _hidden(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.kaiming_normal_(layer.weight)
    return layer


def _scoring(inputs: int, scores: int) -> nn.Linear:
    """Its weights start small, so that a new policy tries all legal actions about alike."""
    layer = nn.Linear(inputs, scores)
    nn.init.normal_(layer.weight, std=0.003)
    nn.init.zeros_(layer.bias)
    return layer


class _Rows(NamedTuple):
    """The rows of a block that are in use, with the game and slot of each. Most slots are empty, and are not read."""

    facts: Tensor
    games: Tensor
    slots: Tensor


def _spread(values: Tensor, games: Tensor, slots: Tensor, count: int, room: int) -> Tensor:
    """A table of `room` slots for each of `count` games, with each row of values added into its slot."""
    width = values.shape[1]
    return values.new_zeros(count * room, width).index_add_(0, games * room + slots, values).view(count, room, width)


class EntityExtractor(BaseFeaturesExtractor):
    """Gives a summary of `summary_width`, then `row_width` for each row that actions point at, then the shortcuts.

    A shortcut skips the summary's layers: from a row to its actions, from an order's row, and to the value.
    """

    def __init__(self, observation_space: spaces.Space[Any], row_width: int = 32, summary_width: int = 64) -> None:
        layout = _layout_of(observation_space)
        blocks, verbs = layout.blocks, _verbs_by_block(layout)
        pointing = sum(action.block is not None for action in layout.action_rows())
        sizes = [summary_width, *(len(blocks[name].rows) * row_width for name in verbs), pointing, layout.actions, 1]
        super().__init__(observation_space, sum(sizes))
        self.layout, self.row_width, self.summary_width, self.sizes = layout, row_width, summary_width, sizes
        self._pooled = [name for name in blocks if not name.endswith(("header", "order", *_OF_A_UNIT))]
        columns = {block.kind: len(block.columns) for block in blocks.values() if block.kind != "order"}
        self.readers = nn.ModuleDict({kind: _hidden(count, row_width) for kind, count in columns.items()})
        self.summary = nn.Sequential(
            _hidden((len(self._pooled) + 3) * row_width, summary_width),  # With the header, actor and subject.
            nn.ReLU(),
            _hidden(summary_width, summary_width),
            nn.ReLU(),
        )
        self.shortcuts = nn.ModuleDict({name: _scoring(len(blocks[name].columns), len(verbs[name])) for name in verbs})
        self.header_value, self.army_value = _scoring(columns["header"], 1), _scoring(row_width, 1)
        if "order" in blocks:
            self.orders = OrderScorer(len(blocks["order"].columns) - 1, row_width, summary_width)

    def forward(self, observations: Tensor | dict[str, Tensor]) -> Tensor:
        flat = observations["observation"] if isinstance(observations, dict) else observations
        tables = self.layout.split(flat.reshape(-1, flat.shape[-1]))
        header = tables.pop("header").contiguous()
        used = {name: self._in_use(name, table) for name, table in tables.items() if table.shape[1]}
        count, rooms = len(header), {name: table.shape[1] for name, table in tables.items()}
        codes = self._encode(used, count, rooms)
        asked = [self._marked(flag, tables, codes) for flag in ("is_actor", "is_subject")]
        nothing = header.new_zeros(count, self.row_width)
        pools = {name: _POOL * codes[name].sum(1) if name in codes else nothing for name in self._pooled}
        summary = self.summary(torch.cat([self.readers["header"](header).relu(), *asked, *pools.values()], 1))
        pointed = {name: used[name] for name in self.shortcuts if name in used}
        shortcuts = [
            _spread(_ROW_GAIN * self.shortcuts[name](facts), games, slots, count, rooms[name])
            for name, (facts, games, slots) in pointed.items()
        ]
        value = self.header_value(header) + self.army_value(pools["friend"] - pools["enemy"])
        parts = [summary, *(codes[name] for name in pointed), *shortcuts, self._score_orders(used, summary), value]
        return torch.cat([part.flatten(1) for part in parts], 1).view(*flat.shape[:-1], self.features_dim)

    def _column(self, name: str, table: Tensor, column: str) -> Tensor:
        return table[..., self.layout.blocks[name].columns.index(column)]

    def _in_use(self, name: str, table: Tensor) -> _Rows:
        flags = self._column(name, table, _IN_USE.get(self.layout.blocks[name].kind, "present"))
        games, slots = flags.nonzero(as_tuple=True)
        return _Rows(table[games, slots], games, slots)

    def _encode(self, used: dict[str, _Rows], count: int, rooms: dict[str, int]) -> dict[str, Tensor]:
        """`row_width` for each slot of each block. A unit's members and house rules are added into the unit's."""
        codes: dict[str, Tensor] = {}
        for name, (facts, games, slots) in used.items():
            if name != "order":
                rows = self.readers[self.layout.blocks[name].kind](facts).relu_()
                if name.endswith(_OF_A_UNIT):
                    side = name.partition("_")[0]
                    units = slots // (rooms[name] // rooms[side])
                    codes[side] = codes[side] + _spread(rows, games, units, count, rooms[side])
                else:
                    codes[name] = _spread(rows, games, slots, count, rooms[name])
        return codes

    def _marked(self, flag: str, tables: dict[str, Tensor], codes: dict[str, Tensor]) -> Tensor:
        friend, enemy = ((codes[side] * self._column(side, tables[side], flag)[..., None]).sum(1) for side in _SIDES)
        return friend + enemy

    def _score_orders(self, used: dict[str, _Rows], summary: Tensor) -> Tensor:
        """A score for each action, which is 0 unless an order's row describes it. Only "foresight" has such rows."""
        if "order" not in used:
            return summary.new_zeros(len(summary), self.layout.actions)
        facts, games, _ = used["order"]
        # A row opens with its action's index. Indices vary by layout, so no weight reads it.
        actions = (facts[:, 0] * ACTION_SCALE).round().long() - 1
        scores = self.orders(facts[:, 1:].contiguous(), summary, games)
        return _spread(scores, games, actions, len(summary), self.layout.actions)


class OrderScorer(nn.Module):
    """Mostly a weighted sum of an order's odds, whose weights shift with the summary of its game."""

    def __init__(self, columns: int, row_width: int, summary_width: int) -> None:
        super().__init__()
        self.shortcut, self.stakes = nn.Parameter(torch.zeros(columns)), _scoring(summary_width, columns)
        self.key, self.query = _hidden(columns, row_width), nn.Linear(summary_width, row_width)
        self.out = _scoring(row_width, 1)

    def forward(self, orders: Tensor, summary: Tensor, games: Tensor) -> Tensor:
        weights: Tensor = (_ORDER_GAIN * self.shortcut + self.stakes(summary)).index_select(0, games)
        rest: Tensor = self.out((self.key(orders) + self.query(summary).index_select(0, games)).relu_())
        return (orders * weights).sum(1, keepdim=True) + rest


class RowScorer(nn.Module):
    """So many scores for each row, in the light of the summary."""

    def __init__(self, row_width: int, summary_width: int, scores: int) -> None:
        super().__init__()
        self.query, self.out = nn.Linear(summary_width, row_width), _scoring(row_width, scores)

    def forward(self, rows: Tensor, summary: Tensor) -> Tensor:
        scores: Tensor = self.out((rows + self.query(summary).unsqueeze(-2)).relu_())
        return scores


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
        summary, *tables, shortcuts, orders, _ = torch.split(features, self._sizes, -1)
        summary, scores = summary.contiguous(), []
        for pointer, table in zip(self.pointers.values(), tables, strict=True):
            if count := table.shape[-1] // self._row_width:
                scores.append(pointer(torch.unflatten(table, -1, (count, self._row_width)), summary).flatten(-2))
        logits = torch.cat([self.plain(summary), torch.cat(scores, -1) + shortcuts], -1)
        return logits.index_select(-1, self.places) + orders


class ValueHead(nn.Module):
    """From an extractor's features to one number."""

    def __init__(self, extractor: EntityExtractor) -> None:
        super().__init__()
        self._width = width = extractor.summary_width
        self.layers = nn.Sequential(_hidden(width, width), nn.ReLU(), _scoring(width, 1))

    def forward(self, features: Tensor) -> Tensor:
        value: Tensor = self.layers(features[..., : self._width]) + features[..., -1:]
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
