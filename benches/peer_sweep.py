"""The peers' calls for a case of the sweep, made from its name. cases/sweep/ draws and explains it.

The eager peers get a view ready made, as we do. The compilers get its array, and take the view.
"""

import math
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import NamedTuple

import cupy as cp
import cupyx.scipy.linalg
import cupyx.scipy.special
import jax
import jax.numpy as jnp
import torch

from peer_cases import F32, F64, Calls, both, integers, rand, seed
from peer_compilers import Array, Compiled, Jitted, cholesky_on_jax, compilers
from peer_decompositions import decomposition
from peer_order import histogram, rolling_max, top_k
from peer_signals import on_cupy
from peer_sparse import multiply, powerlaw

TYPES = {
    "u8": (torch.uint8, 100),
    "i32": (torch.int32, 10**6),
    "i64": (torch.int64, 10**6),
    "f16": (torch.float16, 1),
    "f32": (F32, 1),
    "f64": (F64, 1),
}
"""With the bound of its values."""

CROWDED = 10**5
"""With more narrow elements than this for each place, one scatter can take JAX minutes."""

MOST_KEPT = 100
"""`top_k` keeps the root of the length, up to this."""


class Sweep(NamedTuple):
    op: str
    axis: int
    type: str
    sizes: list[int]
    view: str

    def uniform(self, *shape: int) -> torch.Tensor:
        dtype, bound = TYPES[self.type]
        return rand(*shape, dtype=F64 if dtype == F64 else F32).mul_(bound).to(dtype)

    def stored(self, *shape: int) -> torch.Tensor:
        """An array whose view has this shape."""
        *leading, last = shape
        if self.view == "transposed":
            return self.uniform(*leading[:-1], last, leading[-1])
        return self.uniform(
            *leading, {"offset": last + 1, "stepped": 2 * last}.get(self.view, last)
        )

    def viewed(self, x: Array) -> Array:
        if self.view == "transposed":
            return x.swapaxes(-1, -2)
        return x[..., 1:] if self.view == "offset" else x[..., ::2] if self.view == "stepped" else x

    def eager(self, function: Callable[..., object], *inputs: torch.Tensor) -> Calls:
        """Of `function(xp, *inputs)`, with a view of the first input."""
        tensors, arrays = zip(*map(both, inputs), strict=True)
        return {
            "torch": partial(function, torch, self.viewed(tensors[0]), *tensors[1:]),
            "cupy": partial(function, cp, self.viewed(arrays[0]), *arrays[1:]),
        }

    def peers(self, function: Callable[..., object], *inputs: torch.Tensor) -> Calls:
        def on_view(xp: ModuleType, first: Array, *rest: Array) -> object:
            return function(xp, self.viewed(first), *rest)

        return {**compilers(on_view, *inputs), **self.eager(function, *inputs)}


def of_array(op: str, axis: int, xp: ModuleType, x: Array) -> Array:
    match op:
        case "copy":
            return x.clone(memory_format=torch.contiguous_format) if xp is torch else x.copy()
        case "exp":
            return xp.exp(x)
        case "argsort":
            return x.argsort(stable=True) if xp is torch else x.argsort()
        case "cumsum" if xp is jnp and jnp.issubdtype(x.dtype, jnp.integer):
            return x.cumsum(axis, jnp.int64)  # As the others do unasked.
        case "sort":
            return x.sort(axis).values if xp is torch else xp.sort(x, axis)
        case "rfft":
            return xp.fft.rfft(x, None, axis)
        case "sd":
            return x.std(axis) if xp is torch else x.std(axis, ddof=1)
        case "softmax":
            return {torch: torch, cp: cupyx.scipy.special, jnp: jax.nn}[xp].softmax(x, axis)
    return getattr(xp, op)(x, axis)


def draws(case: Sweep) -> Calls:
    (dtype, bound), size, name = TYPES[case.type], (case.sizes[0],), f"int{case.type[1:]}"

    def on_torch() -> Array:
        return torch.randint(bound, size, dtype=dtype, device="cuda")

    def on_jax(seed: Array) -> Array:
        return jax.random.randint(jax.random.key(seed[0], impl="rbg"), size, 0, bound, name)

    return {
        "torch": on_torch,
        "compile": Compiled(on_torch),
        "jax": Jitted(on_jax, seed()),
        "cupy": partial(cp.random.default_rng(0).integers, 0, bound, size, name),
    }


def scatter(case: Sweep) -> Calls:
    (count, bins), adds = case.sizes, case.op == "scatter_add"
    x, (i, _), table = case.stored(count), integers(bins, count), case.uniform(bins)

    def update(xp: ModuleType, x: Array, i: Array, table: Array) -> None:
        if not adds:
            table[i] = x
        elif xp is torch:
            table.index_add_(0, i, x)
        else:
            xp.add.at(table, i, x)

    def on_jax(table: Array, i: Array, x: Array) -> list[Array]:
        return [(table.at[i].add if adds else table.at[i].set)(case.viewed(x))]

    peers = {**case.peers(update, x, i, table), "jax": Jitted(on_jax, table, i, x, updated=1)}
    if x.element_size() < 4 and count > CROWDED * bins:
        del peers["jax"]
    return peers


def batched(batch: int, *matrix: int) -> tuple[int, ...]:
    return (batch, *matrix) if batch > 1 else matrix


def factor(op: str, xp: ModuleType, a: Array, b: Array) -> Array:
    """No peer waits for a verdict."""
    if xp is torch:
        if op == "solve_triangular":
            return torch.linalg.solve_triangular(a, b, upper=False)
        return torch.linalg.cholesky_ex(a) if op == "cholesky" else torch.linalg.solve_ex(a, b)
    if op == "solve_triangular":
        return (cupyx if xp is cp else jax).scipy.linalg.solve_triangular(a, b, lower=True)
    if op == "cholesky" and xp is jnp:
        return cholesky_on_jax(a)
    return xp.linalg.cholesky(a) if op == "cholesky" else xp.linalg.solve(a, b)


def factoring(case: Sweep, batch: int, order: int, sides: int = 1) -> Calls:
    noise = case.uniform(*batched(batch, order, order))
    a = ((noise + noise.mT) / (2 * order)).contiguous()
    a.diagonal(0, -2, -1).add_(1)
    return case.peers(partial(factor, case.op), a, case.uniform(*batched(batch, order, sides)))


def parse(name: str) -> Sweep:
    op, type_name, sizes, view = name.split()
    op, _, axis = op.partition(":")
    return Sweep(op, int(axis or 0), type_name, [int(size) for size in sizes.split("x")], view)


def sweep_calls(name: str) -> Calls:
    case = parse(name)
    match case.op, case.sizes:
        case "add" | "add_row", shape:
            other = case.uniform(*(shape if case.op == "add" else shape[-1:]))
            return case.peers(lambda _, x, y: x + y, case.stored(*shape), other)
        case "integers", _:
            return draws(case)
        case "gather", shape:
            (i, _), before = integers(shape[case.axis], shape[case.axis]), [slice(None)] * case.axis
            return case.peers(lambda _, x, i: x[*before, i], case.stored(*shape), i)
        case "scatter" | "scatter_add", _:
            return scatter(case)
        case "mask", shape:  # No compiler: the shape of the result depends on the data.
            x = case.stored(*shape)
            mask = (case.viewed(x) < TYPES[case.type][1] / 2).contiguous()
            return case.eager(lambda _, x, mask: x[mask], x, mask)
        case "searchsorted", [count, edges]:
            inputs = case.stored(count), case.uniform(edges).sort().values
            return case.peers(lambda xp, x, table: xp.searchsorted(table, x), *inputs)
        case "matmul", [batch, rows, depth, columns]:
            a = case.stored(*batched(batch, rows, depth))
            b = case.uniform(*batched(batch, depth, columns)) / 2 ** ((depth.bit_length() - 1) // 2)
            return case.peers(lambda _, a, b: a @ b, a, b)
        case "top_k", shape:
            k = min(MOST_KEPT, math.isqrt(shape[case.axis]))
            peers = case.peers(partial(top_k, k, case.axis), case.stored(*shape))
            return {name: call for name, call in peers.items() if name != "cupy"}
        case "rolling_max", [count, window]:
            return case.peers(partial(rolling_max, window), case.stored(count))
        case "histogram", [count, bins]:
            return case.peers(partial(histogram, bins), case.stored(count))
        case "unique", shape:  # No compiler, as for a mask.
            return case.eager(lambda xp, x: xp.unique(x, return_counts=True), case.stored(*shape))
        case "prod", shape:
            signs = (case.stored(*shape) - 0.5).sign()
            return case.peers(partial(of_array, case.op, case.axis), signs)
        case "convolve", [count, taps]:
            return on_cupy(case.viewed(both(case.stored(count))[1]), both(case.uniform(taps))[1])
        case "spmm", [side, width]:
            return multiply(powerlaw, side, TYPES[case.type][0], width)
        case "cholesky" | "solve", sizes:
            return factoring(case, *sizes)
        case "qr" | "eigh" | "svd", sizes:
            return decomposition(case.op, TYPES[case.type][0], *batched(*sizes))
        case "solve_triangular", sizes:
            return factoring(case, 1, *sizes)
    return case.peers(partial(of_array, case.op, case.axis), case.stored(*case.sizes))
