"""Times PyTorch and CuPy on the benchmark cases: peers.py [FILTER]

FILTER is comma-separated substrings of case names. A case is a function that makes its inputs and
returns the calls to time, each named after its library.
"""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import cupy as cp
import cupyx.scipy.linalg
import numpy as np
import torch
from numpy.typing import NDArray

from peer_timing import CASES, Calls, add, case, measure

__all__ = ["CASES", "measure"]

type Pair = tuple[torch.Tensor, cp.ndarray]

N = 1 << 28
SORTED = 1 << 26
F32, F64 = torch.float32, torch.float64

torch.backends.cuda.matmul.allow_tf32 = False


# Inputs. A pair is the same memory as each library sees it.


def both(tensor: torch.Tensor) -> Pair:
    return tensor, cp.from_dlpack(tensor)


def uniform(*shape: int, dtype: torch.dtype = F32) -> Pair:
    return both(torch.rand(*shape, device="cuda", dtype=dtype))


def integers(below: int, count: int) -> Pair:
    return both(torch.randint(below, (count,), device="cuda"))


def positive_definite(n: int, dtype: torch.dtype, batch: tuple[int, ...] = ()) -> Pair:
    a = torch.rand(*batch, n, n, device="cuda", dtype=dtype) - 0.5
    return both(a @ a.mT / n + torch.eye(n, device="cuda", dtype=dtype))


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


# Transfers and copies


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
    return {"torch": lambda: t.t().contiguous(), "cupy": lambda: cp.ascontiguousarray(c.T)}


add("transpose_f32", transpose, 16384, 16384, F32)
add("transpose_f64_odd", transpose, 8191, 8193, F64)


@case()
def permute_201() -> Calls:
    t, c = uniform(2048, 2048, 40)
    return {
        "torch": lambda: t.permute(2, 0, 1).contiguous(),
        "cupy": lambda: cp.ascontiguousarray(c.transpose(2, 0, 1)),
    }


# Reductions


@case()
def mean_all() -> Calls:
    t, c = uniform(N)
    return {"torch": t.mean, "cupy": c.mean}


@case()
def amin_all() -> Calls:
    t, c = uniform(N)
    return {"torch": t.amin, "cupy": c.min}


@case()
def mean_slice() -> Calls:
    t, c = uniform(2048, 2048, 40)
    return {"torch": lambda: t[:, :, 30].mean(), "cupy": lambda: c[:, :, 30].mean()}


def mean_axis(columns: int, axis: int) -> Calls:
    t, c = uniform(N // columns, columns)
    return {"torch": lambda: t.mean(axis), "cupy": lambda: c.mean(axis)}


add("mean_axis0", mean_axis, 256, 0, repeats=5)
add("mean_axis0_narrow", mean_axis, 4, 0, repeats=5)
add("mean_axis1_short", mean_axis, 16, 1, repeats=5)


def mean_sd(rows: int, columns: int, axis: int) -> Calls:
    t, c = uniform(rows, columns, dtype=F64)
    return {
        "torch": lambda: torch.std_mean(t, axis),
        "cupy": lambda: (c.mean(axis), c.std(axis, ddof=1)),
    }


add("mean_sd_axis0", mean_sd, 65536, 2048, 0)
add("mean_sd_axis1", mean_sd, 65536, 2048, 1)
add("small_mean_sd", mean_sd, 64, 64, 0, repeats=51)


# Indexing


@case()
def gather_flat() -> Calls:
    (t, c), (ti, ci) = uniform(N), integers(N, 1 << 26)
    return {"torch": lambda: t[ti], "cupy": lambda: c[ci]}


@case()
def gather_rows() -> Calls:
    (t, c), (ti, ci) = uniform(N // 64, 64), integers(N // 64, N // 64)
    return {
        "torch": lambda: t[ti],
        "torch_select": lambda: t.index_select(0, ti),
        "cupy": lambda: c[ci],
    }


@case()
def gather_mixed() -> Calls:
    t, c = uniform(1024, 256, 1024)
    (ti, ci), (tj, cj) = integers(1024, 1 << 18), integers(1024, 1 << 18)
    return {"torch": lambda: t[ti, :, tj], "cupy": lambda: c[ci, :, cj]}


@case()
def copycols() -> Calls:
    (t, c), (ti, ci) = uniform(16384, 8192, dtype=F64), integers(8192, 4096)
    return {
        "torch": lambda: t[:, ti],
        "torch_select": lambda: t.index_select(1, ti),
        "cupy": lambda: c[:, ci],
    }


@case(repeats=5)
def scatter_add_rows() -> Calls:
    (t, _), (rows, _) = uniform(N // 64, 64), integers(N // 64, N // 64)
    out = torch.randn_like(t)
    return {"torch": lambda: out.index_add_(0, rows, t)}


@case(repeats=5)
def mask_select() -> Calls:
    t, c = uniform(N)
    tm, cm = both(t < 0.5)
    return {"torch": lambda: t[tm], "cupy": lambda: c[cm]}


# Element-wise, scans and sorts


@case()
def subtract_row() -> Calls:
    (t, c), (tv, cv) = uniform(N // 256, 256), uniform(256)
    return {"torch": lambda: t - tv, "cupy": lambda: c - cv}


@case()
def exp() -> Calls:
    t, c = uniform(N)
    return {"torch": t.exp, "cupy": lambda: cp.exp(c)}


@case()
def cumsum() -> Calls:
    t, c = uniform(N)
    return {"torch": lambda: t.cumsum(0), "cupy": c.cumsum}


@case(repeats=5)
def argsort() -> Calls:
    t, _ = uniform(SORTED)
    return {"torch": lambda: t.sort(stable=True)}


# Partitions and segments


def lag_in_runs(keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    return torch.cat([values.new_zeros(1), torch.where(keys[1:] == keys[:-1], values[:-1], 0.0)])


@case()
def lag() -> Calls:
    (t, c), (tk, ck) = uniform(N), both((torch.arange(N, device="cuda") // 100).int())
    fused = cp.ElementwiseKernel(
        "raw int32 k, raw float32 v",
        "float32 o",
        "o = i >= 1 && k[i] == k[i-1] ? v[i-1] : 0",
        "lag",
    )
    return {"torch": lambda: lag_in_runs(tk, t), "cupy_custom": lambda: fused(ck, c, size=N)}


@case(repeats=5)
def lag_grouped() -> Calls:
    t, _ = uniform(SORTED)
    keys = torch.randint(1 << 20, (SORTED,), device="cuda", dtype=torch.int32)

    def sort_and_lag() -> torch.Tensor:
        sorted_keys, order = keys.sort(stable=True)
        out = torch.empty_like(t)
        out[order] = lag_in_runs(sorted_keys, t[order])
        return out

    return {"torch": sort_and_lag}


def segment_sum(pattern: str) -> Calls:
    t, _ = uniform(N)
    ends = np.cumsum(segment_lengths()[pattern])
    offsets = torch.from_numpy(np.concatenate([[0], ends[ends < N], [N]])).cuda()
    return {"torch": lambda: torch.segment_reduce(t, "sum", offsets=offsets, unsafe=True)}


for pattern in ("short", "medium", "powerlaw", "giant"):
    add(f"segsum_{pattern}", segment_sum, pattern, repeats=3)


# Linear algebra


@case()
def gemv() -> Calls:
    (t, _), (v, _) = uniform(16384, 8192, dtype=F64), uniform(8192, dtype=F64)
    return {"torch": lambda: t @ v}


@case(repeats=5)
def cov() -> Calls:
    t, c = uniform(65536, 2048, dtype=F64)
    return {"torch": lambda: torch.cov(t.t()), "cupy": lambda: cp.cov(c, rowvar=False)}


@case(repeats=5)
def solve_triangular_4096() -> Calls:
    t, _ = positive_definite(4096, F64)
    lower = torch.linalg.cholesky(t)
    return {"torch": lambda: torch.linalg.solve_triangular(lower, t, upper=False)}


def gemm(n: int, dtype: torch.dtype) -> Calls:
    (a, _), (b, _) = uniform(n, n, dtype=dtype), positive_definite(n, dtype)
    return {"torch": lambda: a @ b.t()}


def cholesky(n: int, dtype: torch.dtype, batch: tuple[int, ...] = ()) -> Calls:
    t, c = positive_definite(n, dtype, batch)
    return {"torch": lambda: torch.linalg.cholesky_ex(t), "cupy": lambda: cp.linalg.cholesky(c)}


def inverse_cholesky(n: int, dtype: torch.dtype) -> Calls:
    t, _ = positive_definite(n, dtype)
    return {"torch": lambda: torch.cholesky_inverse(torch.linalg.cholesky_ex(t)[0])}


def lu(n: int, dtype: torch.dtype) -> Calls:
    t, c = uniform(n, n, dtype=dtype)
    return {
        "torch": lambda: torch.linalg.lu_factor_ex(t),
        "cupy": lambda: cupyx.scipy.linalg.lu_factor(c, check_finite=False),
    }


def inverse(n: int, dtype: torch.dtype) -> Calls:
    t, c = uniform(n, n, dtype=dtype)
    return {"torch": lambda: torch.linalg.inv_ex(t), "cupy": lambda: cp.linalg.inv(c)}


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
    return {"torch": torch.empty(N, device="cuda").normal_}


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

    move()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        move()
    return {"torch": move, "torch_graph": graph.replay}


# Types


def random_tensor(*shape: int, dtype: torch.dtype) -> torch.Tensor:
    return torch.rand(*shape, device="cuda", dtype=dtype)


@case()
def mean_f16() -> Calls:
    t = random_tensor(2 * N, dtype=torch.float16)
    return {"torch": lambda: t.mean(dtype=F32)}


@case()
def mul_c64() -> Calls:
    a, b = (random_tensor(N // 2, dtype=torch.complex64) for _ in range(2))
    return {"torch": lambda: a * b}


def square_product(n: int, dtype: torch.dtype) -> Calls:
    a, b = (random_tensor(n, n, dtype=dtype) for _ in range(2))
    return {"torch": lambda: a @ b}


add("gemm_c128_4096", square_product, 4096, torch.complex128)
add("gemm_bf16_8192", square_product, 8192, torch.bfloat16)


if __name__ == "__main__":
    wanted = sys.argv[1].split(",") if len(sys.argv) > 1 else [""]
    for name in CASES:
        if any(part in name for part in wanted):
            print(name, measure(name), flush=True)
