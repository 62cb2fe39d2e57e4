"""The policy network. It scores units and places one by one, so its weights fit a scenario of any size.

This is the one that learns. Players run `forward.py`, which must follow any change to its layers.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu

from dreadfield.agents.neural.effects import EFFECT_WIDTH
from dreadfield.agents.neural.groups import Groups
from dreadfield.agents.neural.rows import Rows
from dreadfield.agents.neural.weights import PLACE_VERBS, PLAIN_ACTIONS, UNIT_VERBS
from dreadfield.agents.neural.weights import Shape as Shape
from dreadfield.envs.observation.columns import (
    HEADER_COLUMNS,
    HEADER_WIDTH,
    PLACE_COLUMNS,
    PLACE_WIDTH,
    PROSPECT_WIDTH,
    STANDING_WIDTH,
    UNIT_COLUMNS,
    UNIT_WIDTH,
)
from dreadfield.envs.observation.columns.foresight import ACTION_SCALE
from dreadfield.envs.observation.layout import POINTS, Layout
from dreadfield.envs.versions import V0

ILLEGAL = -1e9

_AT_ENEMY, _BY_COMPASS = len(V0.verbs["enemy"]), len(V0.verbs["direction"])
_PARTIES = [UNIT_COLUMNS.index("is_actor"), UNIT_COLUMNS.index("is_subject")]
_ENEMY, _NEAR = UNIT_COLUMNS.index("enemy"), UNIT_COLUMNS.index("near")
_OBJECTIVE = PLACE_COLUMNS.index("kind.objective")
_HOLD, _CAST = PLAIN_ACTIONS.index("hold"), PLAIN_ACTIONS.index("cast")
_FIRST_STAKE = 4.0
"""The logits that twenty points of a power's effects are worth, before it has learnt better."""


class Network(nn.Module):
    """Rows are read in the light of the question, pooled, and then scored in the light of the pool."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, (unit, place, trunk) = shape, (shape.unit, shape.place, shape.trunk)
        self.header_in, self.unit_in = nn.Linear(HEADER_WIDTH, trunk), nn.Linear(UNIT_WIDTH, unit, bias=False)
        self.actor_in, self.subject_in = (nn.Linear(UNIT_WIDTH, trunk, bias=False) for _ in _PARTIES)
        self.place_in, self.question = nn.Linear(PLACE_WIDTH, place, bias=False), nn.Linear(trunk, unit + place)
        self.pooled, self.deeper = nn.Linear(trunk + 3 * unit + 2 * place, trunk), nn.Linear(trunk, trunk)
        self.verdict = nn.Linear(trunk, unit + place)
        self.unit_again, self.place_again = nn.Linear(unit, unit, bias=False), nn.Linear(place, place, bias=False)
        self.plain_out = nn.Linear(trunk, len(PLAIN_ACTIONS))
        self.unit_out, self.place_out = nn.Linear(unit, len(UNIT_VERBS)), nn.Linear(place, len(PLACE_VERBS))
        self.prospect_in, self.aims = nn.Linear(PROSPECT_WIDTH, shape.prospect), nn.Linear(trunk, shape.prospect)
        self.prospect_again, self.stakes = nn.Linear(shape.prospect, shape.prospect), nn.Linear(trunk, shape.prospect)
        self.standing_in, self.unit_value = nn.Linear(STANDING_WIDTH, unit, bias=False), nn.Linear(unit, 1, bias=False)
        self.value = nn.Sequential(nn.Linear(trunk, trunk // 2), nn.ReLU(), nn.Linear(trunk // 2, 1))
        self.effect_out = nn.Linear(trunk, EFFECT_WIDTH)
        self.begin_casting()
        for layer in (
            self.header_in,
            self.unit_in,
            self.place_in,
            self.unit_again,
            self.place_again,
            self.pooled,
            self.prospect_in,
            self.prospect_again,
        ):
            nn.init.kaiming_normal_(layer.weight)

    def forward(self, inputs: Tensor | Rows, layout: Layout) -> tuple[Tensor, Tensor]:
        """Logits, not yet masked, and values, from observations `with_foresight` or from their `Rows`."""
        return self.think(inputs if isinstance(inputs, Rows) else Rows.of(inputs.cpu().numpy(), layout), layout)[:2]

    def think(self, rows: Rows, layout: Layout) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the values, and the context that both were drawn from."""
        rows, device = _blinded(rows) if self.shape.blind else rows, self.header_in.weight.device
        units, places, prospects, effects = (Groups(table, device) for table in rows.tables)
        context, unit_codes, place_codes = self._read(torch.from_numpy(rows.header).to(device), units, places)

        for_units, for_places = self.verdict(context).split_with_sizes((self.shape.unit, self.shape.place), 1)
        unit_codes = _layer(units.spread(for_units), unit_codes, self.unit_again.weight)
        place_codes = _layer(places.spread(for_places), place_codes, self.place_again.weight)
        # A side's fortunes are near to a sum over the units, so the value has that sum to build on.
        signs = units.cells[:, :1] - 2 * units.cells[:, _ENEMY, None]
        values = self.value(context) + 0.25 * self.unit_value(units.pool(unit_codes, signs))

        slots, plain = layout.unit_slots, self.plain_out(context)
        by_unit = units.laid_out(self.unit_out(unit_codes), 2 * slots)
        by_place = places.laid_out(self.place_out(place_codes), layout.places)
        blocks = (
            plain[:, :_CAST],
            by_place[:, :_BY_COMPASS, :POINTS],
            by_unit[:, :_AT_ENEMY, slots:],
            by_unit[:, _AT_ENEMY:, :slots],
            by_place[:, _BY_COMPASS:, POINTS : POINTS + layout.site_slots],
            plain[:, _CAST:].expand(-1, layout.power_slots),
        )
        logits = torch.cat([block.flatten(1) for block in blocks], 1).flatten()
        if len(prospects.cells):
            logits = logits.index_add(0, _actions_of(prospects, layout), self._score_prospects(prospects, context))
        if len(effects.cells):
            logits = logits.index_add(0, *self._score_effects(effects, context, layout))
        return logits.view(len(context), -1), values.squeeze(1), context

    def _read(self, header: Tensor, units: Groups, places: Groups) -> tuple[Tensor, Tensor, Tensor]:
        """The context, and a code for each unit and each place."""
        parties = units.pool(units.cells, units.cells[:, _PARTIES]).view(len(header), 2, -1)[..., :UNIT_WIDTH]
        context = relu(self.header_in(header) + self.actor_in(parties[:, 0]) + self.subject_in(parties[:, 1]))
        for_units, for_places = self.question(context).split_with_sizes((self.shape.unit, self.shape.place), 1)
        unit_in = torch.cat([self.unit_in.weight, self.standing_in.weight], 1)
        unit_codes = _layer(units.spread(for_units), units.cells, unit_in)
        place_codes = _layer(places.spread(for_places), places.cells, self.place_in.weight)
        pools = units.pool(unit_codes, _unit_shares(units)), places.pool(place_codes, _place_shares(places))
        context = relu(self.pooled(torch.cat([context, *pools], 1)))
        return context + relu(self.deeper(context)), unit_codes, place_codes

    def _score_prospects(self, prospects: Groups, context: Tensor) -> Tensor:
        weight = pad(self.prospect_in.weight[:, 1:], (1, 0))  # The first column only says whose row it is.
        codes = _layer(prospects.spread(self.aims(context) + self.prospect_in.bias), prospects.cells, weight)
        again: Tensor = self.prospect_again(codes).relu_()
        return ((again + codes) * prospects.spread(self.stakes(context))).sum(1)

    def _score_effects(self, effects: Groups, context: Tensor, layout: Layout) -> tuple[Tensor, Tensor]:
        """Actions, and their scores. A power is as good as its best target."""
        scores = (self.effect_out(context[effects.owners]) * effects.cells)[:, 1:].sum(1)
        actions, among = torch.unique(_actions_of(effects, layout), return_inverse=True)
        return actions, scores.new_zeros(len(actions)).scatter_reduce(0, among, scores, "amax", include_self=False)

    @torch.no_grad()
    def begin_casting(self) -> None:
        """A first guess: it casts a scenario's own power, rather than hold, if the effects are in its favour."""
        self.effect_out.weight.zero_()
        self.effect_out.bias.fill_(_FIRST_STAKE)
        self.plain_out.weight[_CAST] = self.plain_out.weight[_HOLD]
        self.plain_out.bias[_CAST] = self.plain_out.bias[_HOLD]


def _layer(base: Tensor, inputs: Tensor, weight: Tensor) -> Tensor:
    return base.addmm_(inputs, weight.T).relu_()


def _actions_of(rows: Groups, layout: Layout) -> Tensor:
    """Each row's place among all the batch's logits."""
    return rows.owners * layout.actions + (rows.cells[:, 0] * ACTION_SCALE).long() - 1


def _unit_shares(units: Groups) -> Tensor:
    """Three pools: friends, enemies, and near enemies. Large armies are scaled to the size of usual ones."""
    present, enemy = units.cells[:, 0], units.cells[:, _ENEMY]
    shares = torch.stack([present - enemy, enemy, 2 * enemy * units.cells[:, _NEAR]], 1)
    return shares / units.spread((units.total(shares) / 2).clamp(min=4))


def _place_shares(places: Groups) -> Tensor:
    """Two pools: objectives, and all places."""
    shares = places.cells[:, [_OBJECTIVE, 0]]
    return shares / places.spread(places.total(shares).clamp(min=3))


def _blinded(rows: Rows) -> Rows:
    units, places, *_ = (table._replace(cells=0 * table.cells) for table in rows.tables)
    nothing = rows.effects._replace(cells=rows.effects.cells[:0], counts=0 * rows.effects.counts)
    header = rows.header * (np.array(HEADER_COLUMNS) == "turn")
    return Rows(header, units, places, nothing, nothing)


def log_chances(logits: Tensor, masks: Tensor) -> Tensor:
    return logits.float().masked_fill(masks == 0, ILLEGAL).log_softmax(1)


def fresh_network(shape: Shape, seed: int) -> Network:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return Network(shape)
