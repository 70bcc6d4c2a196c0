"""The peers' products of CSR matrices, with 32-bit indices. No compiler takes those."""

from collections.abc import Callable
from itertools import product

import cupy as cp
import cupyx.scipy.sparse
import torch

from peer_cases import F64, Calls, add, both, integers, rand

type Pattern = tuple[torch.Tensor, torch.Tensor]
"""Offsets and columns."""


def stencil(side: int) -> Pattern:
    """Each cell of a periodic cube, and the 26 around it."""
    cells = torch.arange(side**3, device="cuda", dtype=torch.int32).reshape(side, side, side)
    moved = [cells.roll(step, (0, 1, 2)).flatten() for step in product((-1, 0, 1), repeat=3)]
    columns = torch.stack(moved, 1).sort(1).values.flatten()
    return torch.arange(0, len(columns) + 1, len(moved), device="cuda", dtype=torch.int32), columns


def powerlaw(side: int) -> Pattern:
    """Rows of Pareto lengths, from 4 on, whose columns are uniform."""
    lengths = (4 * (1 - rand(side, dtype=F64)) ** (-1 / 1.2)).clamp(max=side // 4).long()
    rows = torch.arange(side, device="cuda").repeat_interleave(lengths)
    places = (rows * side + integers(side, len(rows))[0]).unique()
    starts = torch.arange(side + 1, device="cuda") * side
    return torch.searchsorted(places, starts).int(), (places % side).int()


def multiply(pattern: Callable[[int], Pattern], size: int, dtype: torch.dtype, width: int) -> Calls:
    """One column is a vector."""
    offsets, columns = pattern(size)
    side, values = len(offsets) - 1, rand(len(columns), dtype=dtype)
    tensor, array = both(rand(side, width, dtype=dtype).squeeze(1))
    on_torch = torch.sparse_csr_tensor(offsets, columns, values, (side, side))
    parts = tuple(cp.from_dlpack(part) for part in (values, columns, offsets))
    on_cupy = cupyx.scipy.sparse.csr_matrix(parts, (side, side))
    return {"torch": lambda: on_torch @ tensor, "cupy": lambda: on_cupy @ array}


for make_pattern, extent in ((stencil, 160), (powerlaw, 1 << 22)):
    add(f"spmv_{make_pattern.__name__}", multiply, make_pattern, extent, F64, 1)
    add(f"spmm16_{make_pattern.__name__}", multiply, make_pattern, extent, F64, 16)
