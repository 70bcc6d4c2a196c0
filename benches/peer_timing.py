"""The two ways to time a peer, in ms. cases/harness/timer.rs times us in the same two."""

import math
import statistics
import time

import jax
import torch

from peer_compilers import Call

ROUNDS, ROUND_MS, MOST_CALLS = 5, 20, 20
SLOW_MS = 500
"""A call that takes longer is timed once."""


def round_ms(call: Call, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        result = call()
    jax.block_until_ready(result)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e3 / count


def rounds_ms(call: Call) -> float:
    """By the wall clock, in rounds of calls back to back with one wait: the median round."""
    round_ms(call, 1)
    first = round_ms(call, 1)
    if first > SLOW_MS:
        return first
    count = min(MOST_CALLS, math.ceil(ROUND_MS / first))
    return statistics.median(round_ms(call, count) for _ in range(ROUNDS))


def single_ms(call: Call, repeats: int) -> float:
    """The median of single calls between two device events. JAX's stream is beyond their reach."""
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
