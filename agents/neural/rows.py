"""A batch of the network's inputs without their empty rows, which are most of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dreadfield.agents.neural.effects import EFFECT_WIDTH
from dreadfield.agents.neural.features import effects_start, input_width, prospects_start
from dreadfield.engine import InputError
from dreadfield.engine.jit.compiler import FloatRows, Floats, IntRows, Ints, Masks, kernel, shared_kernel
from dreadfield.engine.jit.records import Large, Record, new_array
from dreadfield.envs.observation.columns import HEADER_WIDTH, PLACE_WIDTH, PROSPECT_WIDTH, STANDING_WIDTH, UNIT_WIDTH
from dreadfield.envs.observation.layout import POINTS, Layout


class Table(NamedTuple):
    """The rows of one kind, position after position."""

    cells: FloatRows
    slots: Ints
    """Each row's number within its position."""
    counts: Ints
    """The rows of each position."""

    def part(self, positions: Ints) -> "Table":
        """They must be in order."""
        chosen = np.zeros(len(self.counts), np.bool_)
        chosen[positions] = True
        rows = np.flatnonzero(chosen.repeat(self.counts))
        return Table(self.cells.take(rows, 0), self.slots[rows], self.counts[positions])


class _Block(Record):
    """Rows of one kind in the network's input. Each may have a second piece, in a block of its own."""

    slots: Large
    start: Large
    width: Large
    second_start: Large
    second_width: Large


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
        if inputs.shape[1:] != (input_width(layout),):
            raise InputError(f"the network reads {input_width(layout)} numbers a position here, not {inputs.shape[1:]}")
        inputs, (blocks, pointed_at) = np.ascontiguousarray(inputs, np.float32), _blocks_of(layout)
        kept = np.zeros((len(inputs), sum(block.slots for block in blocks)), np.int8)
        if masks is None:
            kept[:, : 2 * layout.unit_slots + layout.places] = True
        else:
            _keep_targets(np.ascontiguousarray(masks, np.int8).reshape(len(inputs), layout.actions), pointed_at, kept)
        counts, tables, first = np.zeros((len(blocks), len(inputs)), np.int64), [], 0
        _keep_present(inputs, blocks, kept, counts)
        for block, own, rows in zip(blocks, counts, counts.sum(1), strict=True):
            cells, slots = np.empty((rows, block.width + block.second_width), np.float32), np.empty(rows, np.int64)
            _gather(inputs, block, kept, first, cells, slots)
            tables.append(Table(cells, slots, own))
            first += int(block.slots)
        return cls(inputs[:, :HEADER_WIDTH].copy(), *tables)

    @classmethod
    def joined(cls, batches: Sequence["Rows"]) -> "Rows":
        tables = zip(*(batch.tables for batch in batches), strict=True)
        joined = (Table(*map(np.concatenate, zip(*kind, strict=True))) for kind in tables)
        return cls(np.concatenate([batch.header for batch in batches]), *joined)

    @property
    def tables(self) -> tuple[Table, ...]:
        return self.units, self.places, self.prospects, self.effects

    def part(self, positions: Ints) -> "Rows":
        return Rows(self.header[positions], *(table.part(positions) for table in self.tables))


@lru_cache(maxsize=64)
def _blocks_of(layout: Layout) -> tuple[list[_Block], Ints]:
    """In the order of `Rows.tables`. With them, each action's row among the units and then the places, or -1."""
    units, blocks = layout.unit_slots, new_array(_Block, 4)
    np.asarray(blocks)[:] = [
        (2 * units, HEADER_WIDTH, UNIT_WIDTH, layout.width, STANDING_WIDTH),
        (layout.places, HEADER_WIDTH + 2 * units * UNIT_WIDTH, PLACE_WIDTH, 0, 0),
        (layout.order_slots, prospects_start(layout), PROSPECT_WIDTH, 0, 0),
        (layout.power_slots * units, effects_start(layout), EFFECT_WIDTH, 0, 0),
    ]
    firsts = {"friend": 0, "enemy": units, "direction": 2 * units, "site": 2 * units + POINTS}
    rows = [firsts[block] + (row or 0) if block in firsts else -1 for _, block, row in layout.action_rows()]
    return blocks, np.array(rows)


@kernel
def _keep_targets(masks: Masks, pointed_at: Ints, kept: Masks) -> None:
    for position in range(len(masks)):
        for action in range(len(pointed_at)):
            if masks[position, action] and pointed_at[action] >= 0:
                kept[position, pointed_at[action]] = True


@kernel
def _keep_present(inputs: FloatRows, blocks: list[_Block], kept: Masks, counts: IntRows) -> None:
    for position in range(len(inputs)):
        row = 0
        for number, block in enumerate(blocks):
            for slot in range(block.slots):
                kept[position, row] |= inputs[position, block.start + slot * block.width] != 0
                counts[number, position] += kept[position, row]
                row += 1


@shared_kernel
def _copy(target: Floats, source: Floats, count: int) -> None:
    """A kernel of its own, to be vectorised."""
    for column in range(count):
        target[column] = source[column]


@kernel
def _gather(inputs: FloatRows, block: _Block, kept: Masks, first: int, cells: FloatRows, slots: Ints) -> None:
    row = 0
    for position in range(len(inputs)):
        for slot in range(block.slots):
            if kept[position, first + slot]:
                start, second = block.start + slot * block.width, block.second_start + slot * block.second_width
                _copy(cells[row], inputs[position][start:], block.width)
                _copy(cells[row][block.width :], inputs[position][second:], block.second_width)
                slots[row] = slot
                row += 1
