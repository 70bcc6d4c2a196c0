"""The list of the peers' cases, and the inputs that they share."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import cupy as cp
import torch

from peer_compilers import Call, Compiled, Jitted

type Calls = Mapping[str, Call | Compiled | Jitted]
type Pair = tuple[torch.Tensor, cp.ndarray]
"""The same memory as each eager library sees it."""

F32, F64 = torch.float32, torch.float64


class Case(NamedTuple):
    make_calls: Callable[[], Calls]
    repeats: int
    """How many single calls are timed, if its bar asks for them."""


CASES: dict[str, Case] = {}


def add(name: str, make_calls: Callable[..., Calls], *args: object, repeats: int = 9) -> None:
    """Other processes get `make_calls` and `args` by pickle, so no lambda will do."""
    CASES[name] = Case(partial(make_calls, *args), repeats)


def case(repeats: int = 9) -> Callable[[Callable[[], Calls]], Callable[[], Calls]]:
    """Adds a case under the name of its function."""

    def register(make_calls: Callable[[], Calls]) -> Callable[[], Calls]:
        add(make_calls.__name__, make_calls, repeats=repeats)
        return make_calls

    return register


def rand(*shape: int, dtype: torch.dtype = F32) -> torch.Tensor:
    return torch.rand(*shape, device="cuda", dtype=dtype)


def seed() -> torch.Tensor:
    """For JAX's random keys: an input, so that no draw is a constant."""
    return torch.ones(1, device="cuda", dtype=torch.int64)


def both(tensor: torch.Tensor) -> Pair:
    return tensor, cp.from_dlpack(tensor)


def uniform(*shape: int, dtype: torch.dtype = F32) -> Pair:
    return both(rand(*shape, dtype=dtype))


def integers(below: int, count: int) -> Pair:
    return both(torch.randint(below, (count,), device="cuda"))


def positive_definite(n: int, dtype: torch.dtype, batch: tuple[int, ...] = ()) -> Pair:
    a = rand(*batch, n, n, dtype=dtype) - 0.5
    return both(a @ a.mT / n + torch.eye(n, device="cuda", dtype=dtype))


def free_memory() -> None:
    torch.cuda.empty_cache()
    cp.get_default_memory_pool().free_all_blocks()
