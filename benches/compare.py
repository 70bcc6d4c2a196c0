"""Sets our times beside the peers' and the bars: compare.py TIMES.tsv OUT.json

TIMES.tsv is what the benchmark program writes to WARPMAT_BENCH_TIMES. With WARPMAT_BENCH_PEERS=0
no peer is run, and the reference times in bars.csv stand in for them.
"""

import csv
import json
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Bar:
    ratio: float
    reference: dict[str, float]


@dataclass
class Case:
    name: str
    ms: float | None
    """None if the case failed."""
    error: str
    peers: dict[str, float] = field(default_factory=dict)
    """The times measured in this run."""


def read_bars() -> dict[str, Bar]:
    lines = Path(__file__).with_name("bars.csv").read_text().splitlines()
    return {
        row["case"]: Bar(float(row["bar"]), {row["reference_peer"]: float(row["reference_ms"])})
        for row in csv.DictReader(line for line in lines if not line.startswith("#"))
    }


def read_cases(path: Path) -> list[Case]:
    rows = (line.split("\t") for line in path.read_text().splitlines())
    return [Case(name, float(ms) if ms else None, error) for name, ms, error in rows]


def time_peers(cases: list[Case]) -> None:
    import peers  # Importing PyTorch takes seconds, so only a run that uses it does.

    for case in cases:
        if case.ms is not None and case.name in peers.CASES:
            case.peers = peers.measure(case.name)


def against_peers(ms: float, times: dict[str, float], bar: Bar | None) -> str:
    peer = min(times, key=times.__getitem__)
    ratio = times[peer] / ms
    text = f"{times[peer]:>9.4f} {peer:<12} {ratio:>7.3f}"
    if bar is None:
        return text
    return f"{text} {bar.ratio:>5g}  {'met' if ratio >= bar.ratio else 'MISSED'}"


def print_table(cases: list[Case], bars: dict[str, Bar], use_reference: bool) -> None:
    ours = {case.name: case.ms for case in cases}
    width = max(len(name) for name in ["case", *ours])
    print(f"\n{'case':<{width}} {'ours, ms':>9} {'fastest peer, ms':>22} {'ratio':>7} {'bar':>5}")
    for case in cases:
        if case.ms is None:
            print(f"{case.name:<{width}}    FAILED {case.error}")
            continue
        bar = bars.get(case.name)
        times = bar.reference if bar and use_reference else case.peers
        base, _, variant = case.name.partition("/")
        if times:
            comparison = against_peers(case.ms, times, bar)
        elif variant and (base_ms := ours.get(base)):
            comparison = f"  {case.ms / base_ms:.3f} times as long as {base}"
        else:
            comparison = "  NOT JUDGED: no peer ran" if bar else ""
        print(f"{case.name:<{width}} {case.ms:>9.4f} {comparison}".rstrip())
    if use_reference:
        print("\nNo peer was run: the peers' times above are the H100 reference times of bars.csv.")


def record(case: Case) -> dict[str, str | float | None]:
    """Each library gets the time of its fastest call, or None if none was measured."""
    row: dict[str, str | float | None] = {"case": case.name, "warpmat": case.ms}
    for library in ("torch", "cupy"):
        times = (ms for peer, ms in case.peers.items() if peer.startswith(library))
        row[library] = min(times, default=None)
    if case.ms is None:
        row["error"] = case.error
    return row


def main(times: Path, out: Path) -> None:
    cases = read_cases(times)
    use_reference = os.environ.get("WARPMAT_BENCH_PEERS") == "0"
    try:
        if not use_reference:
            time_peers(cases)
    except ImportError as error:
        sys.exit(f"error: {error}. Install PyTorch and CuPy, or set WARPMAT_BENCH_PEERS=0.")
    finally:  # Whatever befalls the peers, our own times are kept.
        print_table(cases, read_bars(), use_reference)
        out.write_text(json.dumps([record(case) for case in cases], indent=1) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
