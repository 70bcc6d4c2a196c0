"""Times PyTorch, CuPy, torch.compile and jax.jit on the benchmark cases: peers.py [FILTER]

FILTER is comma-separated substrings of case names. A case is a function that makes its inputs and
returns the calls to time, each named after its library.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import cache, partial
from types import ModuleType
from typing import Any

import cupy as cp
import cupyx.scipy.linalg
import cupyx.scipy.special
import jax
import jax.numpy as jnp
import numpy as np
import torch
from numpy.typing import NDArray

import peer_decompositions  # noqa: F401  These add their cases.
import peer_order  # noqa: F401
import peer_programs  # noqa: F401
import peer_signals  # noqa: F401
import peer_sparse  # noqa: F401
from peer_cases import (
    CASES,
    F32,
    F64,
    Calls,
    add,
    both,
    case,
    integers,
    positive_definite,
    rand,
    seed,
    uniform,
)
from peer_compilers import Array, Compiled, Jitted, as_graph, cholesky_on_jax, compilers
from peer_runner import measure
from peer_sweep import sweep_calls

__all__ = ["CASES", "add_from_sweep", "measure"]

N = 1 << 28
SORTED = 1 << 26


def add_from_sweep(name: str) -> None:
    add(name, sweep_calls, name)


@cache
def segment_lengths() -> dict[str, NDArray[Any]]:
    """The distributions of cases/harness/data.rs, drawn together so that no filter changes them."""
    rng = np.random.default_rng(0)
    return {
        "short": rng.integers(0, 17, N // 7),
        "medium": rng.integers(500, 1501, N // 900),
        "powerlaw": np.minimum((4 * (1 + rng.pareto(1.1, N // 8))).astype(np.int64), 1 << 24),
        "giant": np.concatenate([[N // 2], rng.integers(0, 257, N // 200)]),
    }


# Transfers, which are nothing to compile, and copies


@case(repeats=3)
def upload() -> Calls:
    host, device = torch.rand(N), torch.empty(N, device="cuda")
    return {"torch": lambda: device.copy_(host)}


@case(repeats=3)
def download() -> Calls:
    host, (device, _) = torch.zeros(N), uniform(N)
    return {"torch": lambda: host.copy_(device)}


@case()
def copy() -> Calls:
    t, _ = uniform(N)
    out = torch.empty_like(t)
    return {"torch": lambda: out.copy_(t)}


def transpose(rows: int, columns: int, dtype: torch.dtype) -> Calls:
    t, c = uniform(rows, columns, dtype=dtype)
    return {
        "torch": lambda: t.t().contiguous(),
        "cupy": lambda: cp.ascontiguousarray(c.T),
        "compile": Compiled(lambda x: x.t().contiguous(), t),
        "jax": Jitted(lambda x: x.T, t),
    }


add("transpose_f32", transpose, 16384, 16384, F32)
add("transpose_f64_odd", transpose, 8191, 8193, F64)


@case()
def permute_201() -> Calls:
    t, c = uniform(2048, 2048, 40)
    return {
        "torch": lambda: t.permute(2, 0, 1).contiguous(),
        "cupy": lambda: cp.ascontiguousarray(c.transpose(2, 0, 1)),
        "compile": Compiled(lambda x: x.permute(2, 0, 1).contiguous(), t),
        "jax": Jitted(lambda x: x.transpose(2, 0, 1), t),
    }


# Reductions


@case()
def mean_all() -> Calls:
    t, c = uniform(N)
    return {"torch": t.mean, "cupy": c.mean, **compilers(lambda _, x: x.mean(), t)}


@case()
def amin_all() -> Calls:
    t, c = uniform(N)
    return {"torch": t.amin, "cupy": c.min, **compilers(lambda xp, x: xp.amin(x), t)}


@case()
def mean_slice() -> Calls:
    t, c = uniform(2048, 2048, 40)
    return {
        "torch": lambda: t[:, :, 30].mean(),
        "cupy": lambda: c[:, :, 30].mean(),
        **compilers(lambda _, x: x[:, :, 30].mean(), t),
    }


def mean_axis(columns: int, axis: int) -> Calls:
    t, c = uniform(N // columns, columns)
    return {
        "torch": lambda: t.mean(axis),
        "cupy": lambda: c.mean(axis),
        **compilers(lambda _, x: x.mean(axis), t),
    }


add("mean_axis0", mean_axis, 256, 0, repeats=5)
add("mean_axis0_narrow", mean_axis, 4, 0, repeats=5)
add("mean_axis1_short", mean_axis, 16, 1, repeats=5)


def mean_sd(rows: int, columns: int, axis: int) -> Calls:
    t, c = uniform(rows, columns, dtype=F64)
    return {
        "torch": lambda: torch.std_mean(t, axis),
        "cupy": lambda: (c.mean(axis), c.std(axis, ddof=1)),
        "compile": Compiled(lambda x: torch.std_mean(x, axis), t),
        "jax": Jitted(lambda x: (x.std(axis, ddof=1), x.mean(axis)), t),
    }


add("mean_sd_axis0", mean_sd, 65536, 2048, 0)
add("mean_sd_axis1", mean_sd, 65536, 2048, 1)
add("small_mean_sd", mean_sd, 64, 64, 0, repeats=51)


# Indexing


@case()
def gather_flat() -> Calls:
    (t, c), (ti, ci) = uniform(N), integers(N, 1 << 26)
    return {"torch": lambda: t[ti], "cupy": lambda: c[ci], **compilers(lambda _, x, i: x[i], t, ti)}


@case()
def gather_rows() -> Calls:
    (t, c), (ti, ci) = uniform(N // 64, 64), integers(N // 64, N // 64)
    return {
        "torch": lambda: t[ti],
        "torch_select": lambda: t.index_select(0, ti),
        "cupy": lambda: c[ci],
        **compilers(lambda _, x, i: x[i], t, ti),
    }


@case()
def gather_mixed() -> Calls:
    t, c = uniform(1024, 256, 1024)
    (ti, ci), (tj, cj) = integers(1024, 1 << 18), integers(1024, 1 << 18)
    return {
        "torch": lambda: t[ti, :, tj],
        "cupy": lambda: c[ci, :, cj],
        **compilers(lambda _, x, i, j: x[i, :, j], t, ti, tj),
    }


@case()
def copycols() -> Calls:
    (t, c), (ti, ci) = uniform(16384, 8192, dtype=F64), integers(8192, 4096)
    return {
        "torch": lambda: t[:, ti],
        "torch_select": lambda: t.index_select(1, ti),
        "cupy": lambda: c[:, ci],
        **compilers(lambda _, x, i: x[:, i], t, ti),
    }


@case(repeats=5)
def scatter_add_rows() -> Calls:
    (t, _), (rows, _) = uniform(N // 64, 64), integers(N // 64, N // 64)
    out = torch.randn_like(t)
    return {
        "torch": lambda: out.index_add_(0, rows, t),
        "compile": Compiled(lambda sums, i, x: sums.index_add_(0, i, x), out, rows, t),
        "jax": Jitted(lambda sums, i, x: [sums.at[i].add(x)], out, rows, t, updated=1),
    }


@case(repeats=5)
def mask_select() -> Calls:
    """No compiler: the shape of the result depends on the data."""
    t, c = uniform(N)
    tm, cm = both(t < 0.5)
    return {"torch": lambda: t[tm], "cupy": lambda: c[cm]}


# Element-wise, scans and sorts


@case()
def subtract_row() -> Calls:
    (t, c), (tv, cv) = uniform(N // 256, 256), uniform(256)
    return {
        "torch": lambda: t - tv,
        "cupy": lambda: c - cv,
        **compilers(lambda _, x, row: x - row, t, tv),
    }


@case()
def exp() -> Calls:
    t, c = uniform(N)
    return {"torch": t.exp, "cupy": lambda: cp.exp(c), **compilers(lambda xp, x: xp.exp(x), t)}


MATHS: dict[str, Callable[[ModuleType, Array], Array]] = {
    "ln": lambda xp, x: xp.log(x),
    "sin": lambda xp, x: xp.sin(x),
    "tanh": lambda xp, x: xp.tanh(x),
    "pow": lambda _, x: x**1.7,
}


def maths(name: str, count: int, dtype: torch.dtype) -> Calls:
    (t, c), function = uniform(count, dtype=dtype), MATHS[name]
    return {
        "torch": lambda: function(torch, t),
        "cupy": lambda: function(cp, c),
        **compilers(function, t),
    }


for name in MATHS:
    add(name, maths, name, N, F32)
    add(f"{name}_f64", maths, name, N // 2, F64)


@case()
def erf() -> Calls:
    t, c = uniform(N)
    return {
        "torch": t.erf,
        "cupy": lambda: cupyx.scipy.special.erf(c),
        "compile": Compiled(lambda x: x.erf(), t),
        "jax": Jitted(jax.scipy.special.erf, t),
    }


@case()
def cumsum() -> Calls:
    t, c = uniform(N)
    return {
        "torch": lambda: t.cumsum(0),
        "cupy": c.cumsum,
        **compilers(lambda _, x: x.cumsum(0), t),
    }


def sort_on_jax(keys: Array) -> Array:
    """The sorted keys and their order, by a stable sort. Narrow positions are the faster."""
    return jax.lax.sort_key_val(keys, jnp.arange(len(keys), dtype=jnp.int32))


@case(repeats=5)
def argsort() -> Calls:
    t, _ = uniform(SORTED)

    def on_jax(x: Array) -> tuple[Array, Array]:
        values, order = sort_on_jax(x)
        return values, order.astype(jnp.int64)

    return {
        "torch": lambda: t.sort(stable=True),
        "compile": Compiled(lambda x: x.sort(stable=True), t),
        "jax": Jitted(on_jax, t),
    }


# Partitions and segments


def lag_in_runs(keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    return torch.cat([values.new_zeros(1), torch.where(keys[1:] == keys[:-1], values[:-1], 0.0)])


def lag_on_jax(keys: Array, values: Array) -> Array:
    return jnp.pad(jnp.where(keys[1:] == keys[:-1], values[:-1], 0.0), (1, 0))


@case()
def lag() -> Calls:
    (t, c), (tk, ck) = uniform(N), both((torch.arange(N, device="cuda") // 100).int())
    fused = cp.ElementwiseKernel(
        "raw int32 k, raw float32 v",
        "float32 o",
        "o = i >= 1 && k[i] == k[i-1] ? v[i-1] : 0",
        "lag",
    )
    return {
        "torch": lambda: lag_in_runs(tk, t),
        "cupy_custom": lambda: fused(ck, c, size=N),
        "compile": Compiled(lag_in_runs, tk, t),
        "jax": Jitted(lag_on_jax, tk, t),
    }


@case(repeats=5)
def lag_grouped() -> Calls:
    t, _ = uniform(SORTED)
    keys = torch.randint(1 << 20, (SORTED,), device="cuda", dtype=torch.int32)

    def sort_and_lag() -> torch.Tensor:
        sorted_keys, order = keys.sort(stable=True)
        out = torch.empty_like(t)
        out[order] = lag_in_runs(sorted_keys, t[order])
        return out

    def on_jax(keys: Array, x: Array) -> Array:
        sorted_keys, order = sort_on_jax(keys)
        lagged = lag_on_jax(sorted_keys, x[order])
        return jnp.empty_like(x).at[order].set(lagged, unique_indices=True)

    return {
        "torch": sort_and_lag,
        "compile": Compiled(sort_and_lag),
        "jax": Jitted(on_jax, keys, t),
    }


def segment_sum(pattern: str) -> Calls:
    t, _ = uniform(N)
    ends = np.cumsum(segment_lengths()[pattern])
    offsets = torch.from_numpy(np.concatenate([[0], ends[ends < N], [N]])).cuda()
    # The compilers get each element's segment, built beforehand as our `Jagged` is.
    count, ids = len(offsets) - 1, torch.repeat_interleave(offsets.diff()).int()

    def on_jax(x: Array, i: Array) -> Array:
        says_sorted = pattern != "short"  # For short segments, saying so triples the time.
        return jax.ops.segment_sum(
            x, i, count, indices_are_sorted=says_sorted, mode="promise_in_bounds"
        )

    calls: Calls = {
        "torch": lambda: torch.segment_reduce(t, "sum", offsets=offsets, unsafe=True),
        "jax": Jitted(on_jax, t, ids),
    }
    if pattern == "giant":  # torch.compile adds one by one, and such an f32 sum stalls at 2^24.
        return calls
    return {
        **calls,
        "compile": Compiled(lambda x, i: x.new_zeros(count).index_add_(0, i, x), t, ids),
    }


for pattern in ("short", "medium", "powerlaw", "giant"):
    add(f"segsum_{pattern}", segment_sum, pattern, repeats=3)


# Linear algebra


@case()
def gemv() -> Calls:
    (t, _), (v, _) = uniform(16384, 8192, dtype=F64), uniform(8192, dtype=F64)
    return {"torch": lambda: t @ v, **compilers(lambda _, a, x: a @ x, t, v)}


@case(repeats=5)
def cov() -> Calls:
    t, c = uniform(65536, 2048, dtype=F64)

    def covariance(_: ModuleType, x: Array) -> Array:
        centred = x - x.mean(0)
        return centred.T @ centred / (len(x) - 1)

    return {
        "torch": lambda: torch.cov(t.t()),
        "cupy": lambda: cp.cov(c, rowvar=False),
        **compilers(covariance, t),
    }


@case(repeats=5)
def solve_triangular_4096() -> Calls:
    t, _ = positive_definite(4096, F64)
    lower = torch.linalg.cholesky(t)
    return {
        "torch": lambda: torch.linalg.solve_triangular(lower, t, upper=False),
        "compile": Compiled(
            lambda a, b: torch.linalg.solve_triangular(a, b, upper=False), lower, t
        ),
        "jax": Jitted(partial(jax.scipy.linalg.solve_triangular, lower=True), lower, t),
    }


def gemm(n: int, dtype: torch.dtype) -> Calls:
    (a, _), (b, _) = uniform(n, n, dtype=dtype), positive_definite(n, dtype)
    return {"torch": lambda: a @ b.t(), **compilers(lambda _, x, y: x @ y.T, a, b)}


def cholesky(n: int, dtype: torch.dtype, batch: tuple[int, ...] = ()) -> Calls:
    t, c = positive_definite(n, dtype, batch)
    return {
        "torch": lambda: torch.linalg.cholesky_ex(t),
        "cupy": lambda: cp.linalg.cholesky(c),
        "compile": Compiled(lambda a: torch.linalg.cholesky_ex(a), t),
        "jax": Jitted(cholesky_on_jax, t),
    }


def inverse_cholesky(n: int, dtype: torch.dtype) -> Calls:
    t, _ = positive_definite(n, dtype)

    def on_torch() -> Array:
        return torch.cholesky_inverse(torch.linalg.cholesky_ex(t)[0])

    def on_jax(a: Array) -> Array:
        return jax.scipy.linalg.cho_solve((cholesky_on_jax(a), True), jnp.eye(n, dtype=a.dtype))

    return {"torch": on_torch, "compile": Compiled(on_torch), "jax": Jitted(on_jax, t)}


def lu(n: int, dtype: torch.dtype) -> Calls:
    t, c = uniform(n, n, dtype=dtype)
    return {
        "torch": lambda: torch.linalg.lu_factor_ex(t),
        "cupy": lambda: cupyx.scipy.linalg.lu_factor(c, check_finite=False),
        "compile": Compiled(lambda a: torch.linalg.lu_factor_ex(a), t),
        "jax": Jitted(jax.scipy.linalg.lu_factor, t),
    }


def inverse(n: int, dtype: torch.dtype) -> Calls:
    t, c = uniform(n, n, dtype=dtype)
    return {
        "torch": lambda: torch.linalg.inv_ex(t),
        "cupy": lambda: cp.linalg.inv(c),
        "compile": Compiled(lambda a: torch.linalg.inv_ex(a), t),
        "jax": Jitted(jnp.linalg.inv, t),
    }


def add_sizes(routine: Callable[..., Calls], float64_sizes: tuple[int, ...]) -> None:
    for label, dtype, sizes in [("float64", F64, float64_sizes), ("float32", F32, (2048, 8192))]:
        for n in sizes:
            add(f"{routine.__name__}_{label}_{n}", routine, n, dtype, repeats=9 if n < 8192 else 3)


add_sizes(cholesky, (128, 512, 2048, 8192, 16384))
for routine in (gemm, inverse_cholesky, lu, inverse):
    add_sizes(routine, (512, 2048, 8192))
add("cholesky_batched_32", cholesky, 32, F64, (65536,))


# Sampling


@case()
def normal_f32() -> Calls:
    def on_jax(seed: Array) -> Array:
        return jax.random.normal(jax.random.key(seed[0]), (N,), jnp.float32)

    return {
        "torch": torch.empty(N, device="cuda").normal_,
        "compile": Compiled(lambda: torch.randn(N, device="cuda")),
        "jax": Jitted(on_jax, seed()),
    }


@case(repeats=51)
def metropolis_move() -> Calls:
    chains, parameters, observations = 4096, 288, 351
    theta, _ = uniform(chains, parameters, dtype=F64)
    proposal = uniform(parameters, parameters, dtype=F64)[0].triu() / 1e3
    green, _ = uniform(observations, parameters, dtype=F64)
    data, _ = uniform(observations, dtype=F64)
    log_p = torch.full((chains,), -1e300, device="cuda", dtype=F64)

    def move() -> None:
        z = torch.addmm(theta, torch.randn_like(theta), proposal)
        new = -0.5 * (torch.addmm(data, z, green.t(), beta=-1).square().sum(1) + z.square().sum(1))
        take = torch.rand_like(log_p).log() <= new - log_p
        theta.copy_(torch.where(take[:, None], z, theta))
        log_p.copy_(torch.where(take, new, log_p))

    def on_jax(*inputs: Array) -> list[Array]:
        theta, log_p, seed, proposal, green, data = inputs
        for_step, for_choice = jax.random.split(jax.random.key(seed[0]))
        z = theta + jax.random.normal(for_step, theta.shape, theta.dtype) @ proposal
        new = -0.5 * (((z @ green.T - data) ** 2).sum(1) + (z**2).sum(1))
        take = jnp.log(jax.random.uniform(for_choice, log_p.shape, log_p.dtype)) <= new - log_p
        return [jnp.where(take[:, None], z, theta), jnp.where(take, new, log_p), seed + 1]

    inputs = theta, log_p, seed(), proposal, green, data
    return {
        "torch": move,
        "torch_graph": as_graph(move),
        "compile": Compiled(move),
        "compile_graph": Compiled(move, graph=True),
        "jax": Jitted(on_jax, *inputs, updated=3),
    }


# Types


@case()
def mean_f16() -> Calls:
    t = rand(2 * N, dtype=torch.float16)
    return {
        "torch": lambda: t.mean(dtype=F32),
        **compilers(lambda xp, x: x.mean(dtype=xp.float32), t),
    }


@case()
def mul_c64() -> Calls:
    a, b = (rand(N // 2, dtype=torch.complex64) for _ in range(2))
    return {"torch": lambda: a * b, **compilers(lambda _, x, y: x * y, a, b)}


def square_product(n: int, dtype: torch.dtype) -> Calls:
    a, b = (rand(n, n, dtype=dtype) for _ in range(2))
    return {"torch": lambda: a @ b, **compilers(lambda _, x, y: x @ y, a, b)}


add("gemm_c128_4096", square_product, 4096, torch.complex128)
add("gemm_bf16_8192", square_product, 8192, torch.bfloat16)


if __name__ == "__main__":
    wanted = sys.argv[1].split(",") if len(sys.argv) > 1 else [""]
    chosen = [name for name in CASES if any(part in name for part in wanted)]
    for name, times in measure(chosen):
        print(name, json.dumps(asdict(times)), flush=True)
