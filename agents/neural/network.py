"""The policy network. It scores units and places one by one, so its weights fit a scenario of any size.

This is the one that learns. Players run `forward.py`, which must follow any change to its layers.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from dreadfield.agents.neural.features import prospects_start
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

    def forward(self, inputs: Tensor, layout: Layout) -> tuple[Tensor, Tensor]:
        """Logits, not yet masked, and values, from observations `with_foresight`."""
        slots, sizes = layout.unit_slots, (self.shape.unit, self.shape.place)
        if self.shape.blind:
            inputs = inputs * (torch.arange(inputs.shape[1], device=inputs.device) == HEADER_COLUMNS.index("turn"))
        starts = [HEADER_WIDTH, HEADER_WIDTH + 2 * slots * UNIT_WIDTH, layout.width, prospects_start(layout)]
        header, units, places, standings, prospects = inputs.tensor_split(starts, 1)
        units = units.reshape(-1, 2 * slots, UNIT_WIDTH).contiguous()
        standings = standings.reshape(-1, 2 * slots, STANDING_WIDTH).contiguous()
        places = places.reshape(-1, layout.places, PLACE_WIDTH).contiguous()
        actor, subject = torch.bmm(units[..., _PARTIES].mT, units).unbind(1)
        context = relu(self.header_in(header) + self.actor_in(actor) + self.subject_in(subject))

        for_units, for_places = self.question(context)[:, None].split_with_sizes(sizes, 2)
        unit_codes = self.unit_in(units).add_(self.standing_in(standings)).add_(for_units).relu_()
        place_codes = self.place_in(places).add_(for_places).relu_()
        pools = torch.bmm(_unit_shares(units), unit_codes), torch.bmm(_place_shares(places), place_codes)
        context = relu(self.pooled(torch.cat([context, pools[0].flatten(1), pools[1].flatten(1)], 1)))
        context = context + relu(self.deeper(context))

        for_units, for_places = self.verdict(context)[:, None].split_with_sizes(sizes, 2)
        unit_codes = self.unit_again(unit_codes).add_(for_units).relu_()
        by_unit = self.unit_out(unit_codes).mT
        by_place = self.place_out(self.place_again(place_codes).add_(for_places).relu_()).mT
        blocks = (
            self.plain_out(context),
            by_place[:, :_BY_COMPASS, :POINTS],
            by_unit[:, :_AT_ENEMY, slots:],
            by_unit[:, _AT_ENEMY:, :slots],
            by_place[:, _BY_COMPASS:, POINTS : POINTS + layout.site_slots],
        )
        logits = torch.cat([block.flatten(1) for block in blocks], 1)
        # A side's fortunes are near to a sum over the units, so the value has that sum to build on.
        signs = (units[..., 0] - 2 * units[..., _ENEMY])[:, None]
        values = self.value(context) + 0.25 * self.unit_value(torch.bmm(signs, unit_codes).squeeze(1))
        return self._add_prospects(logits, prospects.view(len(inputs), -1, PROSPECT_WIDTH), context), values.squeeze(1)

    def _add_prospects(self, logits: Tensor, prospects: Tensor, context: Tensor) -> Tensor:
        """Most rows are empty, so only those in use are scored."""
        games, rows = prospects[..., 0].nonzero(as_tuple=True)
        facts = prospects[games, rows]
        actions = (facts[:, 0] * ACTION_SCALE).long() - 1
        facts[:, 0] = 0
        codes = self.prospect_in(facts).add_(self.aims(context).index_select(0, games)).relu_()
        scores = ((self.prospect_again(codes).relu_() + codes) * self.stakes(context).index_select(0, games)).sum(1)
        return logits.flatten().index_add(0, games * logits.shape[1] + actions, scores).view_as(logits)


_ENEMY, _NEAR = UNIT_COLUMNS.index("enemy"), UNIT_COLUMNS.index("near")
_OBJECTIVE = PLACE_COLUMNS.index("kind.objective")


def _unit_shares(units: Tensor) -> Tensor:
    """Three pools: friends, enemies, and near enemies. Large armies are scaled to the size of usual ones."""
    present, enemy = units[..., 0], units[..., _ENEMY]
    shares = torch.stack([present - enemy, enemy, 2 * enemy * units[..., _NEAR]], 1)
    return shares / (shares.sum(2, keepdim=True) / 2).clamp(min=4)


def _place_shares(places: Tensor) -> Tensor:
    """Two pools: objectives, and all places."""
    shares = torch.stack([places[..., _OBJECTIVE], places[..., 0]], 1)
    return shares / shares.sum(2, keepdim=True).clamp(min=3)


def log_chances(logits: Tensor, masks: Tensor) -> Tensor:
    return logits.float().masked_fill(masks == 0, ILLEGAL).log_softmax(1)


def fresh_network(shape: Shape, seed: int) -> Network:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return Network(shape)
