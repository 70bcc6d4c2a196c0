"""The bars of bars.csv, and the ratios that they judge."""

import csv
from dataclasses import dataclass, field
from pathlib import Path

EAGER, COMPILERS = ("torch", "cupy"), ("compile", "jax")
"""A peer is named after its library, with a suffix if that has several ways: `torch_graph`."""

COMPILERS_BAR = 0.97
"""What a case must reach against the compilers, if its own bar is against the eager peers."""

SWEEP_WORST_BAR, SWEEP_MEAN_BAR = 0.9, 1.5
"""For the least ratio of a sweep, and for the geometric mean."""

type Times = dict[str, float]
"""Milliseconds by name."""


def is_of_sweep(case: str) -> bool:
    return " " in case


def library_of(peer: str) -> str:
    return peer.partition("_")[0]


def among(times: Times, libraries: tuple[str, ...]) -> Times:
    return {peer: ms for peer, ms in times.items() if library_of(peer) in libraries}


def fastest(times: Times) -> tuple[str, float] | None:
    """The fastest peer and its time. Ours is no peer."""
    return min(among(times, EAGER + COMPILERS).items(), key=lambda it: it[1], default=None)


@dataclass(frozen=True)
class Timings:
    """The times of one case by each method. Ours are named `warpmat`."""

    rounds: Times = field(default_factory=dict)
    single: Times = field(default_factory=dict)


@dataclass(frozen=True)
class Check:
    against: str
    ratio: float | None
    """None if no such peer was timed."""
    bar: float

    @property
    def is_met(self) -> bool:
        return self.ratio is not None and self.ratio >= self.bar


def ratio(times: Times, libraries: tuple[str, ...]) -> float | None:
    peer = fastest(among(times, libraries))
    return peer[1] / times["warpmat"] if peer else None


@dataclass(frozen=True)
class Bar:
    ratio: float
    is_against_eager: bool
    reference: Timings

    def checks(self, times: Timings) -> list[Check]:
        if not self.is_against_eager:
            return [Check("all", ratio(times.rounds, EAGER + COMPILERS), self.ratio)]
        checks = [Check("eager", ratio(times.single, EAGER), self.ratio)]
        if among(self.reference.rounds | times.rounds, COMPILERS):
            checks.append(Check("compilers", ratio(times.rounds, COMPILERS), COMPILERS_BAR))
        return checks


def read_bar(row: dict[str, str]) -> Bar:
    def times(*columns: str) -> Times:
        return {row[column]: float(row[f"{column}_ms"]) for column in columns if row[column]}

    is_against_eager = {"eager": True, "all": False}[row["against"]]
    reference = Timings(rounds=times("eager", "compiler"), single=times("single"))
    return Bar(float(row["bar"]), is_against_eager, reference)


def read_bars() -> dict[str, Bar]:
    lines = Path(__file__).with_name("bars.csv").read_text().splitlines()
    rows = csv.DictReader(line for line in lines if not line.startswith("#"))
    return {row["case"]: read_bar(row) for row in rows}
