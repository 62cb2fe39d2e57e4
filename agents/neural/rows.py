"""A batch of the network's inputs without their empty rows, which are most of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents.neural.effects import EFFECT_WIDTH
from dreadfield.agents.neural.features import effects_start, prospects_start
from dreadfield.engine.jit.compiler import FloatRows, Ints
from dreadfield.envs.observation.columns import HEADER_WIDTH, PLACE_WIDTH, PROSPECT_WIDTH, STANDING_WIDTH, UNIT_WIDTH
from dreadfield.envs.observation.layout import POINTS, Layout


class Table(NamedTuple):
    """The rows of one kind, position after position."""

    cells: FloatRows
    slots: Ints
    """Each row's number within its position."""
    counts: Ints
    """The rows of each position."""

    def part(self, positions: slice) -> "Table":
        rows = slice(self.counts[: positions.start].sum(), self.counts[: positions.stop].sum())
        return Table(self.cells[rows], self.slots[rows], self.counts[positions])


@dataclass(frozen=True)
class Rows:
    header: FloatRows
    units: Table
    """Each with its standing."""
    places: Table
    prospects: Table
    effects: Table

    @classmethod
    def of(cls, inputs: FloatRows, layout: Layout, masks: NDArray[Any] | None = None) -> "Rows":
        """From observations `with_foresight`. An empty row is kept only if a legal action points at it."""
        starts = [HEADER_WIDTH, HEADER_WIDTH + 2 * layout.unit_slots * UNIT_WIDTH, layout.width]
        header, *blocks = np.split(inputs, [*starts, prospects_start(layout), effects_start(layout)], 1)
        widths = UNIT_WIDTH, PLACE_WIDTH, STANDING_WIDTH, PROSPECT_WIDTH, EFFECT_WIDTH
        units, places, standings, prospects, effects = (
            block.reshape(len(block), block.shape[1] // width, width)
            for block, width in zip(blocks, widths, strict=True)
        )
        kept = np.concatenate([units[..., 0], places[..., 0], header[:, :1]], 1) != 0
        if masks is None:
            kept[:] = True
        else:
            positions, actions = np.divmod(np.flatnonzero(masks != 0), layout.actions)
            kept[positions, _rows_pointed_at(layout)[actions]] = True
        kept_units, kept_places = kept[:, : units.shape[1]], kept[:, units.shape[1] : -1]
        others = _table(kept_places, places), *(_table(rows[..., 0] != 0, rows) for rows in (prospects, effects))
        return cls(header.copy(), _table(kept_units, units, standings), *others)

    @classmethod
    def joined(cls, batches: Sequence["Rows"]) -> "Rows":
        tables = zip(*(batch.tables for batch in batches), strict=True)
        joined = (Table(*map(np.concatenate, zip(*kind, strict=True))) for kind in tables)
        return cls(np.concatenate([batch.header for batch in batches]), *joined)

    @property
    def tables(self) -> tuple[Table, ...]:
        return self.units, self.places, self.prospects, self.effects

    def part(self, positions: slice) -> "Rows":
        return Rows(self.header[positions], *(table.part(positions) for table in self.tables))


def _table(kept: NDArray[np.bool_], *blocks: NDArray[np.float32]) -> Table:
    positions, slots = np.divmod(np.flatnonzero(kept), max(1, kept.shape[1]))
    cells = [block[positions, slots] for block in blocks]
    return Table(np.hstack(cells) if len(cells) > 1 else cells[0], slots, np.bincount(positions, minlength=len(kept)))


@lru_cache(maxsize=64)
def _rows_pointed_at(layout: Layout) -> Ints:
    """For each action, its row among the units and then the places, or -1."""
    units = layout.unit_slots
    firsts = {"friend": 0, "enemy": units, "direction": 2 * units, "site": 2 * units + POINTS}
    return np.array([firsts[block] + (row or 0) if block in firsts else -1 for _, block, row in layout.action_rows()])
