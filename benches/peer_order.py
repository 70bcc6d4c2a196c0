"""The peers' order statistics, windows, histograms and groups."""

from collections.abc import Callable
from functools import partial
from types import ModuleType

import cupy as cp
import cupyx.scipy.ndimage
import jax
import jax.numpy as jnp
import torch

from peer_cases import Calls, add, both, case, rand, uniform
from peer_compilers import Array, Jitted, compilers

N, KEYS = 1 << 28, 1 << 26
QUARTILES = [0.25, 0.5, 0.75]


def everywhere(function: Callable[[ModuleType, Array], object], *shape: int) -> Calls:
    t, c = uniform(*shape)
    eager = {"torch": partial(function, torch, t), "cupy": partial(function, cp, c)}
    return {**eager, **compilers(function, t)}


def keys_below(end: int) -> torch.Tensor:
    return torch.randint(end, (KEYS,), device="cuda", dtype=torch.int32)


def median(xp: ModuleType, x: Array) -> object:
    return xp.median(x) if x.ndim == 1 else xp.median(x, 1)


def quartiles(xp: ModuleType, x: Array) -> object:
    if xp is torch:
        return x.quantile(torch.tensor(QUARTILES, device="cuda"), 0)
    return xp.quantile(x, xp.array(QUARTILES, x.dtype), 0)


def top_k(k: int, axis: int, xp: ModuleType, x: Array) -> object:
    return x.topk(k, axis) if xp is torch else jax.lax.top_k(xp.moveaxis(x, axis, -1), k)


def sort(xp: ModuleType, x: Array) -> object:
    """CuPy has no call that gives the order too."""
    if xp is jnp:
        return jax.lax.sort((x, jax.lax.broadcasted_iota(jnp.int64, x.shape, 1)), num_keys=1)
    return x.sort(stable=True) if xp is torch else xp.sort(x)


def histogram(bins: int, xp: ModuleType, x: Array) -> object:
    return x.histc(bins, 0, 1) if xp is torch else xp.histogram(x, bins, (0, 1))


def rolling_mean(window: int, xp: ModuleType, x: Array) -> object:
    if xp is jnp:
        return jax.lax.reduce_window(x, 0.0, jax.lax.add, (window,), (1,), "VALID") / window
    if xp is cp:
        return cupyx.scipy.ndimage.uniform_filter1d(x, window)
    return torch.nn.functional.avg_pool1d(x[None], window, 1)


def rolling_max(window: int, xp: ModuleType, x: Array) -> object:
    if xp is jnp:
        return jax.lax.reduce_window(x, -jnp.inf, jax.lax.max, (window,), (1,), "VALID")
    if xp is cp:
        return cupyx.scipy.ndimage.maximum_filter1d(x, window)
    return torch.nn.functional.max_pool1d(x[None], window, 1)


def largest(k: int, *shape: int) -> Calls:
    calls = everywhere(partial(top_k, k, -1), *shape)
    return {name: call for name, call in calls.items() if name != "cupy"}


@case()
def unique_counts() -> Calls:
    t, c = both(keys_below(1 << 20))
    return {
        "torch": lambda: t.unique(return_counts=True),
        "cupy": lambda: cp.unique(c, return_counts=True),
    }


def group_mean(groups: int) -> Calls:
    """The keys are known to lie below `groups`."""

    def on_jax(x: Array, keys: Array) -> Array:
        return jax.ops.segment_sum(x, keys, groups) / jnp.bincount(keys, length=groups)

    x, keys = rand(KEYS), keys_below(groups)
    return {
        "torch": lambda: torch.bincount(keys, x, groups) / torch.bincount(keys, minlength=groups),
        "jax": Jitted(on_jax, x, keys),
    }


add("median", everywhere, median, N)
add("median_rows", everywhere, median, 1 << 18, 1024)
add("quantiles_axis0", everywhere, quartiles, 1 << 20, 256)
add("top_1000", largest, 1000, N)
add("top_16_rows", largest, 16, 1 << 16, 4096)
add("sort_rows", everywhere, sort, 1 << 18, 1024)
add("histogram_256", everywhere, partial(histogram, 256), N)
add("group_mean_100", group_mean, 100)
add("group_mean_1m", group_mean, 1 << 20)
add("rolling_mean_100", everywhere, partial(rolling_mean, 100), N)
add("rolling_max_100", everywhere, partial(rolling_max, 100), N)
