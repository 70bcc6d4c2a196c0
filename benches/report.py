"""Puts a run into docs/benchmarks.md and draws its chart: report.py OUT.json

OUT.json is what `dist/run bench` writes. Only the text between the page's two markers changes.
"""

import json
import math
import sys
from dataclasses import dataclass
from pathlib import Path

from compare import read_bars

DOCS = Path(__file__).parent.parent / "docs"
START, END = "<!-- report.py writes from here -->", "<!-- to here -->"
PEERS = {"torch": "PyTorch", "cupy": "CuPy"}

ROW_HEIGHT, LABEL_WIDTH, DOUBLING_WIDTH, MARGIN = 15, 270, 72, 34
TICKS = [1, 2, 4, 8, 16, 32, 64]


@dataclass(frozen=True)
class Row:
    case: str
    ms: float
    peer: str
    peer_ms: float
    bar: float
    variants: dict[str, float]

    @property
    def ratio(self) -> float:
        return self.peer_ms / self.ms


def read_rows(path: Path) -> list[Row]:
    results = {result["case"]: result for result in json.loads(path.read_text())}
    rows = []
    for case, bar in read_bars().items():
        result, prefix = results[case], f"{case}/"
        peer_ms, peer = min((result[key], name) for key, name in PEERS.items() if result[key])
        variants = {
            name.removeprefix(prefix): variant["warpmat"]
            for name, variant in results.items()
            if name.startswith(prefix)
        }
        rows.append(Row(case, result["warpmat"], peer, peer_ms, bar.ratio, variants))
    return rows


def table(rows: list[Row]) -> str:
    lines = [
        "| Case | Ours, ms | Fastest peer, ms | Ratio | Bar | Variants, ms |",
        "|---|--:|--:|--:|--:|---|",
    ]
    for row in rows:
        bar = f"{row.bar:g}" + ("" if row.ratio >= row.bar else ", **missed**")
        variants = ", ".join(f"{name} {ms:.3g}" for name, ms in row.variants.items())
        peer = f"{row.peer} {row.peer_ms:.3g}"
        lines.append(
            f"| `{row.case}` | {row.ms:.3g} | {peer} | {row.ratio:.2f} | {bar} | {variants} |"
        )
    return "\n".join(lines)


def chart(rows: list[Row]) -> str:
    def x(ratio: float) -> float:
        return round(LABEL_WIDTH + DOUBLING_WIDTH * math.log2(ratio), 1)

    width, bottom = x(2 * TICKS[-1]), MARGIN + ROW_HEIGHT * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 8}"'
        ' font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{x(1)}" y="13" font-weight="bold">Times as fast as the fastest peer</text>',
    ]
    for tick in TICKS:
        parts.append(f'<path d="M{x(tick)} {MARGIN - 3}V{bottom}" stroke="#ccc"/>')
        parts.append(f'<text x="{x(tick)}" y="{MARGIN - 6}" text-anchor="middle">{tick}</text>')
    for place, row in enumerate(sorted(rows, key=lambda row: -row.ratio)):
        y, colour = MARGIN + ROW_HEIGHT * place, "#2b7bba" if row.ratio >= 1 else "#d9822b"
        parts += [
            f'<text x="{x(1) - 30}" y="{y + 11}" text-anchor="end">{row.case}</text>',
            f'<path d="M{x(1)} {y + 7}H{x(row.ratio)}" stroke="{colour}" stroke-width="11"/>',
            f'<text x="{x(max(row.ratio, 1)) + 4}" y="{y + 11}">{row.ratio:.2f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def main(results: Path) -> None:
    rows, page = read_rows(results), DOCS / "benchmarks.md"
    before, _, rest = page.read_text().partition(START)
    page.write_text(f"{before}{START}\n\n{table(rows)}\n\n{END}{rest.partition(END)[2]}")
    (DOCS / "benchmarks.svg").write_text(chart(rows))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
