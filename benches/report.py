"""Puts a run into docs/benchmarks.md: report.py OUT.json

OUT.json is what `dist/run bench` writes. A sweep gets its summary, and the fixed cases their table
and chart, in which a case that was not run keeps its line. Only the text between two of the page's
markers changes.
"""

import json
import math
import statistics
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from bars import (
    COMPILERS,
    EAGER,
    SWEEP_WORST_BAR,
    Check,
    Times,
    Timings,
    among,
    fastest,
    is_of_sweep,
    read_bars,
)

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
START, END = "<!-- report.py writes {} from here -->", "<!-- to here -->"
PEERS = {"torch": "PyTorch", "cupy": "CuPy", "compile": "torch.compile", "jax": "JAX"}

ROW_HEIGHT, LABEL_WIDTH, DOUBLING_WIDTH, MARGIN = 15, 220, 90, 34
SWEEP_EDGES = [0, SWEEP_WORST_BAR, 1, 1.5, 2, 4, math.inf]

COLUMNS = ["Case", "Ours, ms", "Eager, ms", "Compiled, ms", "Ratio", "Bar", "Variants, ms"]

type Results = dict[str, dict[str, Any]]
type Cells = list[str]


@dataclass(frozen=True)
class Row:
    case: str
    ms: float
    peers: Times
    checks: list[Check]
    variants: Times

    @property
    def ratio(self) -> float:
        return min(self.peers.values()) / self.ms


def measured(result: dict[str, float | None]) -> Times:
    return {name: ms for name in ["warpmat", *PEERS] if (ms := result.get(name))}


def fixed_rows(results: Results) -> list[Row]:
    rows = []
    for case, bar in read_bars().items():
        if case not in results:
            continue
        result, prefix = results[case], f"{case}/"
        times = Timings(measured(result), measured(result["single"]))
        variants = {
            name.removeprefix(prefix): variant["warpmat"]
            for name, variant in results.items()
            if name.startswith(prefix)
        }
        peers = among(times.rounds, EAGER + COMPILERS)
        rows.append(Row(case, result["warpmat"], peers, bar.checks(times), variants))
    return rows


def sweep_rows(results: Results) -> list[Row]:
    return [
        Row(case, result["warpmat"], among(measured(result), EAGER + COMPILERS), [], {})
        for case, result in results.items()
    ]


def peer_cell(times: Times) -> str:
    peer = fastest(times)
    return f"{PEERS[peer[0]]} {float(f'{peer[1]:.3g}'):g}" if peer else ""


def bar_cell(checks: list[Check]) -> str:
    """The case's own bar, with the ratio that it judges if the table lacks that, and any miss."""
    own, *others = checks
    text = f"{own.bar:g}" + (f" (eager: {own.ratio:.2f})" if own.against == "eager" else "")
    misses = [] if own.is_met else ["**missed**"]
    misses += [f"**under {check.bar:g}**" for check in others if not check.is_met]
    return ", ".join([text, *misses])


def cells_of(row: Row) -> Cells:
    return [
        f"`{row.case}`",
        f"{row.ms:.3g}",
        *(peer_cell(among(row.peers, libraries)) for libraries in (EAGER, COMPILERS)),
        f"{row.ratio:.2f}",
        bar_cell(row.checks),
        ", ".join(f"{name} {ms:.3g}" for name, ms in row.variants.items()),
    ]


def updated_lines(rows: list[Row]) -> dict[str, Cells]:
    """Those of the page's table, with these rows in place of theirs."""
    old = (line[2:-2].split(" | ") for line in split_page("the cases")[1].splitlines())
    lines = {cells[0].strip("`"): cells for cells in [*old, *map(cells_of, rows)]}
    return {case: lines[case] for case in read_bars() if case in lines}


def table(lines: dict[str, Cells]) -> str:
    rule = "|---|--:|--:|--:|--:|---|---|"
    header, *body = (f"| {' | '.join(cells)} |" for cells in [COLUMNS, *lines.values()])
    return "\n".join([header, rule, *body])


def sweep_summary(rows: list[Row]) -> str:
    ratios, spans = [row.ratio for row in rows], list(pairwise(SWEEP_EDGES))
    names = [
        f"{low:g} to {high:g}" if high < math.inf else f"{low:g} or more" for low, high in spans
    ]
    counts = [str(sum(low <= ratio < high for ratio in ratios)) for low, high in spans]
    lines = [
        f"The geometric mean of the {len(rows)} ratios is {statistics.geometric_mean(ratios):.2f},"
        f" and their median {statistics.median(ratios):.2f}.",
        "",
        f"| Ratio | {' | '.join(names)} |",
        "|---|" + "--:|" * len(spans),
        f"| Cases | {' | '.join(counts)} |",
        "",
        "| The worst cases | Ours, ms | Fastest peer, ms | Ratio |",
        "|---|--:|--:|--:|",
    ]
    ranked = sorted(rows, key=lambda row: row.ratio)
    for row in [row for row in ranked if row.ratio < SWEEP_WORST_BAR] or ranked[:1]:
        lines.append(f"| `{row.case}` | {row.ms:.3g} | {peer_cell(row.peers)} | {row.ratio:.2f} |")
    return "\n".join(lines)


def chart(ratios: dict[str, float]) -> str:
    least, most = min(1, *ratios.values()), max(8, *ratios.values())
    ticks = [2**power for power in range(int(math.log2(most)) + 1)]

    def x(ratio: float) -> float:
        return round(LABEL_WIDTH + DOUBLING_WIDTH * math.log2(ratio / least), 1)

    width, bottom = x(2 * most), MARGIN + ROW_HEIGHT * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 8}"'
        ' font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{x(1)}" y="13" font-weight="bold">Times as fast as the fastest peer</text>',
    ]
    for tick in ticks:
        parts.append(f'<path d="M{x(tick)} {MARGIN - 3}V{bottom}" stroke="#ccc"/>')
        parts.append(f'<text x="{x(tick)}" y="{MARGIN - 6}" text-anchor="middle">{tick}</text>')
    for place, (case, ratio) in enumerate(sorted(ratios.items(), key=lambda it: -it[1])):
        y, colour = MARGIN + ROW_HEIGHT * place, "#2b7bba" if ratio >= 1 else "#d9822b"
        parts += [
            f'<text x="{LABEL_WIDTH - 6}" y="{y + 11}" text-anchor="end">{case}</text>',
            f'<path d="M{x(1)} {y + 7}H{x(ratio)}" stroke="{colour}" stroke-width="11"/>',
            f'<text x="{x(max(ratio, 1)) + 4}" y="{y + 11}">{ratio:.2f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def split_page(part: str) -> tuple[str, str, str]:
    """The text before the markers of that part, between them and after them."""
    before, rest = PAGE.read_text().split(START.format(part))
    own, after = rest.split(END, 1)
    return before, own, after


def put_in(part: str, text: str) -> None:
    before, _, after = split_page(part)
    PAGE.write_text(f"{before}{START.format(part)}\n\n{text}\n\n{END}{after}")


def main(path: Path) -> None:
    results = {result["case"]: result for result in json.loads(path.read_text())}
    if all(map(is_of_sweep, results)):
        put_in("the sweep", sweep_summary(sweep_rows(results)))
    else:
        lines = updated_lines(fixed_rows(results))
        put_in("the cases", table(lines))
        ratios = {case: float(cells[COLUMNS.index("Ratio")]) for case, cells in lines.items()}
        PAGE.with_suffix(".svg").write_text(chart(ratios))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
