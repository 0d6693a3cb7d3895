"""An evaluation as tables, which the terminal, the window, CSV files and reports all show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.wording import counted
from analyst_app.evidence.lists.spreadsheet import write_csv
from analyst_app.recognition.metrics import Curve, rank_needed
from analyst_app.workflows.validation.evaluation import Evaluation, MethodResult
from analyst_app.workflows.validation.groups import Group
from analyst_app.workflows.validation.misses import Miss
from analyst_app.workflows.validation.sweeps import Sweep


@dataclass(frozen=True)
class Interval:
    low: float
    high: float

    def __str__(self) -> str:
        return f"{100 * self.low:.1f}–{100 * self.high:.1f}"


Cell = str | int | float | Decimal | Interval | None
"""A float is a percentage, and a `Decimal` a score. None is a figure that does not exist."""

RANKS = (1, 5, 10, 20)
_TARGETS = (60, 70, 80, 90, 100)


@dataclass(frozen=True)
class ResultTable:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def texts(self) -> list[list[str]]:
        return [[cell_text(cell) for cell in row] for row in self.rows]

    def save(self, path: Path) -> None:
        rounded = ([round(c, 2) if isinstance(c, float) else c for c in row] for row in self.rows)
        write_csv(path, self.header, rounded)


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.1f}"
    return "–" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell)


def conditions(evaluation: Evaluation) -> list[str]:
    """What was measured, in the sentences that must travel with the figures."""
    trial, settings, models = evaluation.trial, evaluation.settings, evaluation.ranker.models
    network = models.network.name if models.network else "none"
    dropped = f", first {settings.drop} dropped" if settings.drop else ""
    sentences = [
        f"{counted(len(trial.entries), 'probe')} against "
        f"{counted(len(trial.subjects), 'person', 'people')} in "
        f"{counted(len(trial.gallery), 'photo')}. Generic model: {models.generic.source}; "
        f"network: {network}; m = {settings.features}{dropped}; eta = {settings.eta:g}."
    ]
    if leads := evaluation.leads:
        absent = counted(len(trial.non_mated), "stranger")
        if not trial.sources.strangers:
            absent = f"{counted(len(trial.non_mated), 'probe')} whose person had been taken out"
        sentences.append(
            f"A candidate stood out, as rarer than 1 in 100, for {leads.fpir:.1%} of {absent} "
            f"(false leads). The right person came first and stood out for {leads.tpir:.1%} of "
            "the probes (true leads)."
        )
    return sentences


def _rate_cells(curve: Curve) -> list[Cell]:
    _, low, high = curve.at(1)
    first, *deeper = (100 * curve.at(rank)[0] for rank in RANKS)
    return [first, Interval(low, high), *deeper]


_RATE_HEADER = ("Rank 1", "95% interval", *(f"Rank {rank}" for rank in RANKS[1:]))


def rank_table(evaluation: Evaluation) -> ResultTable:
    rows = [[name, *_rate_cells(outcome.curve)] for name, outcome in evaluation.outcomes.items()]
    return ResultTable("Probes found within each rank, %", ("Method", *_RATE_HEADER), rows)


def curve_table(evaluation: Evaluation) -> ResultTable:
    rows: list[list[Cell]] = [
        [name, rank, *(100 * share for share in outcome.curve.at(rank))]
        for name, outcome in evaluation.outcomes.items()
        for rank in range(1, len(outcome.curve.rates) + 1)
    ]
    header = ("Method", "Rank", "Found %", "95% interval from", "95% interval to")
    return ResultTable("Cumulative match curves", header, rows)


def needed_table(heading: str, ranks: Mapping[str, Rows]) -> ResultTable:
    """Wang et al., Tables 1 and 2."""
    rows: list[list[Cell]] = [
        [name, *(rank_needed(each, target) for target in _TARGETS)] for name, each in ranks.items()
    ]
    header = (heading, *(f"{target}%" for target in _TARGETS))
    return ResultTable("Rank needed to find this share of the probes", header, rows)


def needed_by_method(evaluation: Evaluation) -> ResultTable:
    return needed_table("Method", {name: each.ranks for name, each in evaluation.outcomes.items()})


def sweep_table(sweep: Sweep, rank: int) -> ResultTable:
    rows: list[list[Cell]] = [
        [name, *(100 * rate for rate in sweep.rates(name, rank))] for name in sweep.ranks
    ]
    return ResultTable(f"Probes found within rank {rank}, %", (sweep.varied, *sweep.steps), rows)


def distributions(outcome: MethodResult) -> tuple[Array, dict[str, Array]]:
    """Histograms of the scores: the bins' edges, and the percentage of each kind in each bin."""
    kinds = {"Mated": outcome.mated, "Non-mated": outcome.non_mated}
    bins = min(12 + math.isqrt(len(outcome.mated)), 40)
    edges = np.histogram_bin_edges(np.concatenate(list(kinds.values())), bins)
    counts = {kind: np.histogram(scores, edges)[0] for kind, scores in kinds.items()}
    return edges, {kind: 100 * each / max(each.sum(), 1) for kind, each in counts.items()}


def distribution_table(method: str, edges: Array, shares: Mapping[str, Array]) -> ResultTable:
    places = max(0, 1 - math.floor(math.log10(edges[1] - edges[0])))
    limits = [Decimal(f"{edge:.{places}f}") for edge in edges]
    rows = list(zip(limits, limits[1:], *(each.tolist() for each in shares.values()), strict=False))
    return ResultTable(f"Scores of {method}, % of each kind", ("From", "To", *shares), rows)


def breakdown(evaluation: Evaluation, method: str, groups: Mapping[str, Group]) -> dict[str, Curve]:
    trial, ranks = evaluation.trial, evaluation.outcomes[method].ranks
    return {
        value: Curve.of(ranks[group.probes], trial.owners[group.probes], RANKS[-1])
        for value, group in groups.items()
        if group.probes
    }


def breakdown_table(method: str, column: str, curves: Mapping[str, Curve]) -> ResultTable:
    rows = [[value, curve.probes, *_rate_cells(curve)] for value, curve in curves.items()]
    return ResultTable(f"Probes found by {method}, %", (column, "Probes", *_RATE_HEADER), rows)


def miss_table(method: str, misses: Sequence[Miss]) -> ResultTable:
    rows: list[list[Cell]] = [
        [
            miss.entry.path.name,
            miss.entry.subject,
            miss.first.entry.subject if miss.first else None,
            miss.rank,
            miss.reason,
        ]
        for miss in misses
    ]
    header = ("Probe", "Their gallery photo", "Ranked first instead", "Their rank", "Note")
    return ResultTable(
        f"{counted(len(rows), 'probe')} that {method} did not rank first", header, rows
    )
