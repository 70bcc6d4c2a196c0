"""The list of the peers' cases, and how one is timed: medians by device events, in ms."""

import gc
import statistics
import sys
from collections.abc import Callable
from functools import partial

import cupy as cp
import torch

type Call = Callable[[], object]
type Calls = dict[str, Call]

CASES: dict[str, tuple[Callable[[], Calls], int]] = {}
"""For each name, what makes its calls, and how often each is timed."""


def median_ms(call: Call, repeats: int) -> float:
    call()
    call()
    torch.cuda.synchronize()
    times: list[float] = []
    for _ in range(repeats):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        call()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end))
    return statistics.median(times)


def measure(name: str) -> dict[str, float]:
    """The time of each peer. One that fails is reported and left out."""
    gc.collect()
    torch.cuda.empty_cache()
    cp.get_default_memory_pool().free_all_blocks()
    make_calls, repeats = CASES[name]
    try:
        calls = make_calls()
    except Exception as error:
        print(f"{name}: the peers' inputs FAILED: {error!r}", file=sys.stderr)
        return {}
    times = {}
    for peer, call in calls.items():
        try:
            times[peer] = round(median_ms(call, repeats), 4)
        except Exception as error:
            print(f"{name}: {peer} FAILED: {error!r}", file=sys.stderr)
    return times


def add(name: str, make_calls: Callable[..., Calls], *args: object, repeats: int = 9) -> None:
    CASES[name] = (partial(make_calls, *args), repeats)


def case(repeats: int = 9) -> Callable[[Callable[[], Calls]], Callable[[], Calls]]:
    """Adds a case under the name of its function."""

    def register(make_calls: Callable[[], Calls]) -> Callable[[], Calls]:
        add(make_calls.__name__, make_calls, repeats=repeats)
        return make_calls

    return register
