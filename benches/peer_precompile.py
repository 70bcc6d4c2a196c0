"""Compiles the peers of many cases at once, before any is timed.

Worker processes fill the disk caches of torch.compile and CuPy. JAX tunes its kernels on the card
as it compiles, so it waits until they are gone, and then uses threads, whose trials take turns.
"""

import contextlib
import gc
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import jax
import torch

from bars import library_of
from peer_cases import CASES, Calls, free_memory, rand
from peer_compilers import Compiled, Jitted

type Executables = dict[tuple[str, str], jax.stages.Compiled]
"""JAX's, by case and peer."""

BYTES_PER_WORKER = 6 << 30
"""Of the card's memory. A few cases need more, and most need half."""


def fill_caches(make_calls: Callable[[], Calls]) -> None:
    gc.collect()
    free_memory()
    for name, peer in make_calls().items():
        if isinstance(peer, Compiled):
            peer.prepare()()
        elif callable(peer) and library_of(name) == "cupy":
            peer()
    torch.cuda.synchronize()


def lower(name: str) -> dict[tuple[str, str], jax.stages.Lowered]:
    free_memory()
    calls = CASES[name].make_calls().items()
    return {(name, peer): call.lower() for peer, call in calls if isinstance(call, Jitted)}


def precompile(names: list[str]) -> Executables:
    """Reports no failure: what fails here is compiled again when it is timed."""
    room = torch.cuda.mem_get_info()[0] // BYTES_PER_WORKER
    workers = max(1, min(len(names), room, (os.cpu_count() or 1) - 1))
    lowered: dict[tuple[str, str], jax.stages.Lowered] = {}
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as processes:
        for name in names:
            processes.submit(fill_caches, CASES[name].make_calls)
        for name in names:
            with contextlib.suppress(Exception):
                lowered |= lower(name)
        with contextlib.suppress(Exception):  # The first compilation in a process takes seconds.
            Compiled(lambda x: x + 1, rand(1024)).prepare()()
    free_memory()
    with ThreadPoolExecutor(max(1, workers // 2)) as threads:
        compiled = {key: threads.submit(it.compile) for key, it in lowered.items()}
    return {key: future.result() for key, future in compiled.items() if not future.exception()}
