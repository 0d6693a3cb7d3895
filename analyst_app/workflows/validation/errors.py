"""The open-set rates as tables, each with its chart and the words that explain it."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from analyst_app.base.errors import Refusal
from analyst_app.workflows.validation import charts
from analyst_app.workflows.validation.charts import FNIR, FPIR, Chart
from analyst_app.workflows.validation.evaluation import Evaluation
from analyst_app.workflows.validation.groups import Group
from analyst_app.workflows.validation.open_set import OpenSet, Rate
from analyst_app.workflows.validation.tables import Cell, Interval, ResultTable

_INTERVAL = "95% interval"
_TARGETS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
_ONCE_IN = (2, 5, 10, 20, 50, 100, 200, 500, 1000)
_FEWEST_EXPECTED = 3
"""Leads. With fewer to be expected, seeing none says nothing for the figure."""


@dataclass(frozen=True)
class ChartedTable:
    table: ResultTable
    chart: Chart
    note: str


def trade_off(evaluation: Evaluation) -> ChartedTable:
    found = _open_set(evaluation)
    searches = len(found.non_mated.owners)
    rows = [["As searches are set", *_cells(found.false_leads()), *_cells(found.missed())]]
    for target in _TARGETS:
        if target * searches >= 1:
            _, fpir, fnir = found.at(target)
            rows.append([f"For FPIR ≤ {100 * target:g}%", *_cells(fpir), *_cells(fnir)])
    header = ("Threshold", "FPIR", _INTERVAL, "FNIR", _INTERVAL)
    return ChartedTable(
        ResultTable("People missed (FNIR) against false leads (FPIR), %", header, rows),
        charts.open_set_curve(found),
        "A stricter threshold gives fewer false leads and misses more people. A person counts as "
        "missed unless they come first and pass it, though an examiner may still find them in the "
        "list. All rows but the first were fitted to these very photos.",
    )


def trade_off_in_full(evaluation: Evaluation) -> ResultTable:
    found = _open_set(evaluation)
    rows: list[list[Cell]] = [
        [
            "score above" if by_score else "chance below",
            Decimal(f"{-below if by_score else below:.6g}") if np.isfinite(below) else None,
            *(100 * share for rate in (fpir, fnir) for share in rate[:3]),
        ]
        for by_score in (False, True)
        for below, fpir, fnir in found.curve(by_score)
    ]
    rates = (f"{name} {part}" for name in ("FPIR", "FNIR") for part in ("%", "from", "to"))
    return ResultTable("The open-set curve", ("A lead is a", "Threshold", *rates), rows)


def observed_by_stated(evaluation: Evaluation) -> dict[float, Rate]:
    """A gallery's searches state nothing rarer than 1 in ten times its people."""
    found, rarest = _open_set(evaluation), 10 * len(evaluation.trial.subjects)
    levels = (1 / once_in for once_in in _ONCE_IN if once_in < rarest)
    return {level: rate for level in levels if (rate := found.observed(level))}


def calibration(evaluation: Evaluation) -> ChartedTable:
    if not (observed := observed_by_stated(evaluation)):
        raise Refusal("No search for an absent person gave a by-chance figure to check.")
    rows = [
        [
            f"1 in {1 / stated:,.0f}",
            100 * stated,
            *_cells(rate),
            rate.events,
            _reading(stated, rate),
        ]
        for stated, rate in observed.items()
    ]
    header = ("Rarer than", "Stated", "Observed", _INTERVAL, "Count", "Reading")
    return ChartedTable(
        ResultTable("By chance: stated against observed, %", header, rows),
        charts.calibration(observed),
        "A card says how often strangers score so high. This is how often they did, in the "
        f"{next(iter(observed.values())).searches:,} searches for absent people that gave a "
        "figure. On or below the dashed line the figure is safe; above it, cards overstate how "
        "rare a score is.",
    )


def _reading(stated: float, rate: Rate) -> str:
    if rate.low > stated:
        return "MORE OFTEN"
    if rate.high < stated:
        return "Less often"
    return "Consistent" if stated * rate.searches >= _FEWEST_EXPECTED else "Too few to tell"


def rates_by_group(
    evaluation: Evaluation, groups: Mapping[str, Group]
) -> dict[str, tuple[Rate | None, Rate | None]]:
    """(FNIR, FPIR), where a group has searches of that kind."""
    found = _open_set(evaluation)
    return {
        value: (
            found.missed(np.array(group.probes)) if group.probes else None,
            found.false_leads(np.array(group.non_mated)) if group.non_mated else None,
        )
        for value, group in groups.items()
    }


def by_column(evaluation: Evaluation, column: str, groups: Mapping[str, Group]) -> ChartedTable:
    rates = rates_by_group(evaluation, groups)
    rows = [
        [
            value,
            len(it.probes),
            *_cells(rates[value][0]),
            len(it.non_mated),
            *_cells(rates[value][1]),
        ]
        for value, it in groups.items()
    ]
    header = (column, "Probes", "FNIR", _INTERVAL, "Absent", "FPIR", _INTERVAL)
    missed, false_leads = zip(*rates.values(), strict=True)
    return ChartedTable(
        ResultTable(f"Both error rates by {column}, as searches are set, %", header, rows),
        charts.by_group("Searches, %", list(groups), {FNIR: missed, FPIR: false_leads}),
        "FNIR is the share of a group's probes whose person did not come first and stand out. FPIR "
        "is the share of its searches for absent people in which somebody stood out. Lines show "
        "95% confidence intervals.",
    )


def _open_set(evaluation: Evaluation) -> OpenSet:
    if evaluation.leads is None:
        raise Refusal(evaluation.why_no_leads)
    return evaluation.leads


def _cells(rate: Rate | None) -> list[Cell]:
    return [100 * rate.share, Interval(rate.low, rate.high)] if rate else [None, None]
