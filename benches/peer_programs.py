"""The peers' cases that are whole programs, each written once for PyTorch and JAX."""

import math
from collections.abc import Callable
from types import ModuleType

import jax
import jax.numpy as jnp
import torch

from peer_cases import F64, Calls, case, rand, seed
from peer_compilers import Array, Compiled, Jitted, compilers


def program(function: Callable[..., object], *inputs: torch.Tensor) -> Calls:
    return {"torch": lambda: function(torch, *inputs), **compilers(function, *inputs)}


@case()
def black_scholes() -> Calls:
    rate, volatility = 0.02, 0.3

    def prices(xp: ModuleType, spot: Array, strike: Array, years: Array) -> tuple[Array, Array]:
        erf = torch.erf if xp is torch else jax.scipy.special.erf
        spread = volatility * xp.sqrt(years)
        d1 = (xp.log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread
        discounted = strike * xp.exp(-rate * years)
        call = (
            spot * (1 + erf(d1 / math.sqrt(2))) / 2
            - discounted * (1 + erf((d1 - spread) / math.sqrt(2))) / 2
        )
        return call, call - spot + discounted

    n = 1 << 26
    return program(prices, 5 + 25 * rand(n), 1 + 99 * rand(n), 0.25 + 10 * rand(n))


@case()
def monte_carlo() -> Calls:
    """The mean payoff over new normal draws."""
    n = 1 << 28

    def payoff(xp: ModuleType, z: Array) -> Array:
        return xp.clip(100 * xp.exp(0.2 * z - 0.02) - 105, 0, None).mean()

    def on_torch() -> Array:
        return payoff(torch, torch.randn(n, device="cuda"))

    def on_jax(seed: Array) -> Array:
        key = jax.random.key(seed[0], impl="rbg")
        return payoff(jnp, jax.random.normal(key, (n,), jnp.float32))

    return {"torch": on_torch, "compile": Compiled(on_torch), "jax": Jitted(on_jax, seed())}


@case()
def heat() -> Calls:
    def step(_: ModuleType, u: Array) -> Array:
        middle = u[1:-1, 1:-1]
        return middle + 0.2 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * middle)

    return program(step, rand(16384, 16384))


@case()
def softmax_rows() -> Calls:
    def softmax(xp: ModuleType, x: Array) -> Array:
        return torch.softmax(x, 1) if xp is torch else jax.nn.softmax(x, 1)

    return program(softmax, rand(1 << 18, 1000))


@case()
def standardise_rows() -> Calls:
    def standardise(xp: ModuleType, x: Array) -> Array:
        centred = x - x.mean(1)[:, None]
        return centred / xp.sqrt((centred * centred).mean(1))[:, None]

    return program(standardise, rand(1 << 20, 200))


@case()
def logistic_gradient() -> Calls:
    def gradient(xp: ModuleType, x: Array, y: Array, w: Array) -> Array:
        return x.T @ (1 / (1 + xp.exp(-(x @ w))) - y)

    return program(gradient, rand(1 << 20, 256), rand(1 << 20).round(), rand(256) - 0.5)


@case()
def potentials() -> Calls:
    """At each point, the sum over all points of mass / softened distance."""

    def sums(xp: ModuleType, x: Array, y: Array, z: Array, mass: Array) -> Array:
        square = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 + (z[:, None] - z) ** 2 + 1e-4
        return (mass / xp.sqrt(square)).sum(1)

    calls = dict(program(sums, *(rand(1 << 15) for _ in range(4))))
    del calls["jax"]  # It had not finished compiling after two minutes.
    return calls


@case()
def kmeans_step() -> Calls:
    def step(xp: ModuleType, x: Array, centres: Array) -> Array:
        k = len(centres)
        nearest = ((centres * centres).sum(1) - 2 * x @ centres.T).argmin(1)
        if xp is jnp:
            return jax.ops.segment_sum(x, nearest, k) / jnp.bincount(nearest, length=k)[:, None]
        counts = torch.zeros(k, device="cuda").index_add_(0, nearest, torch.ones_like(x[:, 0]))
        return torch.zeros_like(centres).index_add_(0, nearest, x) / counts[:, None]

    return program(step, rand(1 << 21, 32), rand(128, 32))


@case()
def gaussian_process() -> Calls:
    """The log marginal likelihood, but for its constant."""

    def likelihood(xp: ModuleType, x: Array, y: Array, noise: Array) -> Array:
        k = xp.exp(-0.5 * ((x[:, None] - x) ** 2).sum(2)) + xp.diag(noise)
        if xp is jnp:
            factor = jnp.linalg.cholesky(k)
            z = jax.scipy.linalg.solve_triangular(factor, y, lower=True)
        else:
            factor = torch.linalg.cholesky_ex(k)[0]
            z = torch.linalg.solve_triangular(factor, y, upper=False)
        return -0.5 * (z * z).sum() - xp.log(factor.diagonal()).sum()

    noise = torch.full((4096,), 0.1, device="cuda", dtype=F64)
    return program(likelihood, rand(4096, 8, dtype=F64), rand(4096, 1, dtype=F64), noise)
