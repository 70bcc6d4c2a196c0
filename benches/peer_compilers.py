"""The peers that are compiled before they are called: torch.compile and jax.jit."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import torch

type Array = Any
"""A tensor of PyTorch or an array of JAX."""
type Call = Callable[[], object]

# Both libraries read these at their first use. JAX never gives back what it has taken.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["XLA_PYTHON_CLIENT_MEM_FRACTION"] = "0.5"
os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"  # Whole cases are compiled side by side.

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_default_matmul_precision", "highest")
torch.backends.cuda.matmul.allow_tf32 = False


def as_graph(call: Call) -> Call:
    """Replays `call` as a CUDA graph."""
    call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        call()
    replay: Call = graph.replay
    return replay


class Compiled:
    """`function(*inputs)` under torch.compile."""

    def __init__(
        self, function: Callable[..., object], *inputs: torch.Tensor, graph: bool = False
    ) -> None:
        self.function, self.inputs, self.graph = function, inputs, graph

    def prepare(self) -> Call:
        torch.compiler.reset()  # Or the code of earlier cases slows this one down.
        # Launch sizes are tuned afresh: those in the cache would have been found on a busy card.
        options = {"autotune_local_cache": False}
        call = partial(torch.compile(self.function, dynamic=False, options=options), *self.inputs)
        return as_graph(call) if self.graph else call


class Jitted:
    """`function(*inputs)` under jax.jit, on the tensors' own memory.

    To work in place, it returns new values of its first `updated` inputs, which are donated.
    """

    def __init__(
        self, function: Callable[..., object], *inputs: torch.Tensor, updated: int = 0
    ) -> None:
        self.function, self.inputs, self.updated = function, inputs, updated

    def arrays(self) -> list[Array]:
        return [jnp.from_dlpack(tensor.contiguous()) for tensor in self.inputs]

    def lower(self) -> jax.stages.Lowered:
        jitted = jax.jit(self.function, donate_argnums=tuple(range(self.updated)))
        return jitted.lower(*self.arrays())

    def prepare(self, executable: jax.stages.Compiled) -> Call:
        arrays = self.arrays()
        if not self.updated:
            return partial(executable, *arrays)
        state, rest = [jnp.copy(array) for array in arrays[: self.updated]], arrays[self.updated :]

        def update() -> list[Array]:
            state[:] = executable(*state, *rest)
            return state

        return update


def compilers(function: Callable[..., object], *inputs: Array) -> dict[str, Compiled | Jitted]:
    """Both compilers on `function(xp, *inputs)`, where `xp` is `torch` or `jax.numpy`."""
    return {
        "compile": Compiled(lambda *tensors: function(torch, *tensors), *inputs),
        "jax": Jitted(lambda *arrays: function(jnp, *arrays), *inputs),
    }


def cholesky_on_jax(a: Array) -> Array:
    return jax.lax.linalg.cholesky(a, symmetrize_input=False)
