"""Sets our times beside the peers' and the bars: compare.py TIMES.tsv OUT.json

TIMES.tsv is what the benchmark program writes to WARPMAT_BENCH_TIMES. With WARPMAT_BENCH_PEERS=0
no peer is run, and the reference times in bars.csv stand in for them.
"""

import json
import os
import statistics
import sys
from dataclasses import dataclass, field
from pathlib import Path

from bars import (
    COMPILERS,
    EAGER,
    SWEEP_MEAN_BAR,
    SWEEP_WORST_BAR,
    Bar,
    Check,
    Times,
    Timings,
    among,
    fastest,
    is_of_sweep,
    read_bars,
)


@dataclass
class Case:
    name: str
    ours: Timings
    """Empty if the case failed."""
    error: str
    peers: Timings = field(default_factory=Timings)
    """The times measured in this run."""

    @property
    def ms(self) -> float | None:
        return self.ours.rounds.get("warpmat")

    def beside(self, peers: Timings) -> Timings:
        return Timings(self.ours.rounds | peers.rounds, self.ours.single | peers.single)


def read_case(line: str) -> Case:
    name, rounds, single, error = line.split("\t")
    ours = Timings({"warpmat": float(rounds)}, {"warpmat": float(single)}) if rounds else Timings()
    return Case(name, ours, error)


def time_peers(cases: list[Case]) -> None:
    import peers  # Importing PyTorch takes seconds, so only a run that uses it does.

    for case in cases:
        if is_of_sweep(case.name):
            peers.add_from_sweep(case.name)
    chosen = {case.name: case for case in cases if case.ms and case.name in peers.CASES}
    for name, times in peers.measure(list(chosen)):
        chosen[name].peers = times


def verdict(check: Check) -> str:
    if check.ratio is None:
        return f"{check.against} NOT JUDGED"
    return f"{check.against} {check.ratio:.3f} {'>=' if check.is_met else 'MISSED'} {check.bar:g}"


def print_table(cases: list[Case], bars: dict[str, Bar], use_reference: bool) -> None:
    ours = {case.name: case.ms for case in cases}
    width = max(len(name) for name in ["case", *ours])
    print(f"\n{'case':<{width}} {'ours, ms':>9} {'fastest peer, ms':>23} {'ratio':>7}  bars")
    for case in cases:
        if case.ms is None:
            print(f"{case.name:<{width}}    FAILED {case.error}")
            continue
        bar = bars.get(case.name)
        times = case.beside(bar.reference if bar and use_reference else case.peers)
        base, _, variant = case.name.partition("/")
        comparison = ""
        if peer := fastest(times.rounds):
            comparison = f"{peer[1]:>9.4f} {peer[0]:<13} {peer[1] / case.ms:>7.3f}"
        elif variant and (base_ms := ours.get(base)):
            comparison = f"  {case.ms / base_ms:.3f} times as long as {base}"
        verdicts = ", ".join(map(verdict, bar.checks(times))) if bar else ""
        print(f"{case.name:<{width}} {case.ms:>9.4f} {comparison}  {verdicts}".rstrip())
    print("\nTimes are in rounds. The bars against `eager` judge single calls.")
    if use_reference:
        print("No peer was run: the peers' times above are the H100 reference times of bars.csv.")


def print_sweep(cases: list[Case]) -> None:
    timed = ((case, fastest(case.peers.rounds)) for case in cases if is_of_sweep(case.name))
    ratios = sorted((peer[1] / case.ms, case.name) for case, peer in timed if peer and case.ms)
    if not ratios:
        return
    print(f"\nOf the sweep's {len(cases)} cases, {len(ratios)} have a ratio.")
    mean = statistics.geometric_mean(ratio for ratio, _ in ratios)
    print(verdict(Check("The geometric mean", mean, SWEEP_MEAN_BAR)))
    for ratio, name in [it for it in ratios if it[0] < SWEEP_WORST_BAR] or ratios[:1]:
        print(verdict(Check(f"{name}:", ratio, SWEEP_WORST_BAR)))


def by_library(times: Times, libraries: tuple[str, ...]) -> dict[str, float | None]:
    """Each library gets the time of its fastest call, or None if none was measured."""
    return {it: min(among(times, (it,)).values(), default=None) for it in ("warpmat", *libraries)}


def record(case: Case) -> dict[str, object]:
    times = case.beside(case.peers)
    return {
        "case": case.name,
        **by_library(times.rounds, EAGER + COMPILERS),
        "single": by_library(times.single, EAGER),
        **({"error": case.error} if case.ms is None else {}),
    }


def main(times: Path, out: Path) -> None:
    cases = [read_case(line) for line in times.read_text().splitlines()]
    use_reference = os.environ.get("WARPMAT_BENCH_PEERS") == "0"
    try:
        if not use_reference:
            time_peers(cases)
    except ImportError as error:
        sys.exit(f"error: {error}. Install PyTorch, CuPy and JAX, or set WARPMAT_BENCH_PEERS=0.")
    finally:  # Whatever befalls the peers, our own times are kept.
        print_table(cases, read_bars(), use_reference)
        print_sweep(cases)
        out.write_text(json.dumps([record(case) for case in cases], indent=1) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
