"""Times the peers of the chosen cases, one at a time, once all are compiled."""

import gc
import sys
import time
from collections.abc import Iterator

from bars import EAGER, Timings, library_of, read_bars
from peer_cases import CASES, free_memory
from peer_compilers import Compiled, Jitted
from peer_precompile import Executables, precompile
from peer_timing import rounds_ms, single_ms

POWER_LIMITED = ("gemm", "matmul", "cov", "cholesky_float64_16384")
REST_SECONDS = 0.25
"""In those cases, lest a peer inherit a clock that the last has lowered. We rest over our check."""


def measure_case(name: str, executables: Executables, wants_single: bool) -> Timings:
    """A peer that fails is reported and left out."""
    times = Timings()
    make_calls, repeats = CASES[name]
    rest = REST_SECONDS if name.startswith(POWER_LIMITED) else 0
    try:
        calls = make_calls()
    except Exception as error:
        print(f"{name}: the peers' inputs FAILED: {error!r}", file=sys.stderr)
        return times
    for peer, call in calls.items():
        try:
            if isinstance(call, Compiled):
                call = call.prepare()
            elif isinstance(call, Jitted):
                call = call.prepare(executables.get((name, peer)) or call.lower().compile())
            if wants_single and library_of(peer) in EAGER:
                time.sleep(rest)
                times.single[peer] = round(single_ms(call, repeats), 4)
            time.sleep(rest)
            times.rounds[peer] = round(rounds_ms(call), 4)
        except Exception as error:
            print(f"{name}: {peer} FAILED: {error!r:.500}", file=sys.stderr)
    return times


def measure(names: list[str]) -> Iterator[tuple[str, Timings]]:
    bars, executables = read_bars(), precompile(names)
    gc.freeze()  # A collection would otherwise search all of the libraries' objects.
    for name in names:
        gc.collect()
        free_memory()
        yield name, measure_case(name, executables, name in bars and bars[name].is_against_eager)
