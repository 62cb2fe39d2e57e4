"""Passing numbers between positions and their rows, in torch.

Both ways are products with a sparse matrix. On a CPU, `embedding_bag` does those many times faster than the
`index_add` that autograd would choose, so each gradient is spelt out.
"""

from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from dreadfield.agents.neural.rows import Table


class Groups:
    """A table on a device."""

    def __init__(self, table: Table, device: torch.device) -> None:
        owners, starts = np.repeat(np.arange(len(table.counts)), table.counts), table.counts.cumsum() - table.counts
        arrays = table.cells, table.slots, owners, starts, np.arange(len(owners))
        self.cells, self.slots, self.owners, self.starts, self.numbers = (
            torch.from_numpy(a).to(device) for a in arrays
        )

    def spread(self, by_position: Tensor) -> Tensor:
        """For each row, that of its position."""
        return cast(Tensor, _Spread.apply(by_position, self))  # type: ignore[no-untyped-call]

    def total(self, by_row: Tensor) -> Tensor:
        """For each position, the sum over its rows. It passes no gradient."""
        return embedding_bag(self.numbers, by_row.detach().contiguous(), self.starts, mode="sum")

    def pool(self, by_row: Tensor, shares: Tensor) -> Tensor:
        """For each position, a weighted sum over its rows for each column of `shares`, side by side."""
        return cast(Tensor, _Pool.apply(by_row, shares, self))  # type: ignore[no-untyped-call]

    def laid_out(self, by_row: Tensor, slots: int) -> Tensor:
        """As (position, column, slot), with zeros for the rows that were left out."""
        columns = by_row.shape[1]
        firsts = self.owners * (columns * slots) + self.slots
        cells = firsts[:, None] + torch.arange(0, columns * slots, slots, device=firsts.device)
        flat = by_row.new_zeros(len(self.starts) * columns * slots).scatter_(0, cells.flatten(), by_row.flatten())
        return flat.view(-1, columns, slots)


class _Spread(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, by_position: Tensor, groups: Groups) -> Tensor:
        context.groups = groups
        return by_position.contiguous().index_select(0, groups.owners)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.groups.total(gradient), None


class _Pool(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, by_row: Tensor, shares: Tensor, groups: Groups) -> Tensor:
        context.shares, context.groups, by_row = shares, groups, by_row.detach()
        return torch.cat(
            [
                embedding_bag(groups.numbers, by_row, groups.starts, mode="sum", per_sample_weights=share)
                for share in shares.T.contiguous()
            ],
            1,
        )

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        shares, owners = context.shares, context.groups.owners
        pools = shares.shape[1]
        sources = owners[:, None] * pools + torch.arange(pools, device=owners.device)
        by_pool = gradient.contiguous().view(len(gradient) * pools, -1)
        return embedding_bag(sources, by_pool, mode="sum", per_sample_weights=shares), None, None
