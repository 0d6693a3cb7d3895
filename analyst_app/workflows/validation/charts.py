"""An evaluation as charts, described once for the window, PNG files and the report to draw."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition.metrics import Curve
from analyst_app.workflows.validation.open_set import OpenSet, Rate

FOUND = "Probes found, %"
FNIR, FPIR = "Missed (FNIR)", "False leads (FPIR)"
_MOST_POINTS = 200
_MOST_NAMED = 25


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]


@dataclass(frozen=True, eq=False)
class Series:
    """In the axes' own units, which may be logarithms. NaN is a gap."""

    name: str
    x: Array
    y: Array
    interval: tuple[Array, Array] | None = None
    """A band around a plain line, and otherwise a whisker on each dot."""
    line: bool = True
    dots: bool = False
    filled: bool = False
    guide: bool = False
    """Not a measurement, but something to hold one against."""


@dataclass(frozen=True, eq=False)
class Chart:
    across: Axis
    up: Axis
    series: Sequence[Series]
    sideways: bool = False
    """Whether intervals run across."""


def curves(measured: Mapping[str, Curve], banded: Collection[str]) -> Chart:
    """Cumulative match curves on a logarithmic rank axis, with the intervals of some."""
    people = len(next(iter(measured.values())).rates)
    ranks = np.unique(np.geomspace(1, people, _MOST_POINTS).round().astype(int))
    series = []
    for name, curve in measured.items():
        rates, low, high = (100 * each[ranks - 1] for each in (curve.rates, curve.low, curve.high))
        series.append(Series(name, np.log10(ranks), rates, (low, high) if name in banded else None))
    lowest = min(90, *(100 * curve.low[0] for curve in measured.values()))
    return Chart(_logarithmic("Rank", 1, max(people, 2)), _linear(FOUND, lowest, 100), series)


def lines(steps: Sequence[str], values: Mapping[str, Array], labels: tuple[str, str]) -> Chart:
    series = [Series(name, np.arange(len(steps)), each, dots=True) for name, each in values.items()]
    known = [value for each in values.values() for value in each if np.isfinite(value)] or [0]
    across = Axis(labels[0], -0.5, len(steps) - 0.5, list(enumerate(steps)))
    return Chart(across, _linear(labels[1], min(known), max(known)), series)


def histograms(edges: Array, shares: Mapping[str, Array]) -> Chart:
    series = [
        Series(name, edges.repeat(2), np.pad(heights.repeat(2), 1), filled=True)
        for name, heights in shares.items()
    ]
    highest = max(float(each.max()) for each in shares.values())
    across = _linear("Score (higher is closer)", edges[0], edges[-1])
    return Chart(across, _linear("Share of the scores, %", 0, highest), series)


def by_group(
    label: str, names: Sequence[str], rates: Mapping[str, Sequence[Sequence[float] | None]]
) -> Chart:
    """From the top down. Each rate starts with (share, low, high), or is None for that group."""
    rows, series = -np.arange(len(names), dtype=np.float64), []
    for place, (name, theirs) in enumerate(rates.items()):
        share, low, high = 100 * np.array([(each or [np.nan] * 3)[:3] for each in theirs]).T
        y = rows - 0.24 * (place - (len(rates) - 1) / 2)
        series.append(Series(name, share, y, (low, high), line=False, dots=True))
    ticks = list(zip(rows, names, strict=True)) if len(names) <= _MOST_NAMED else []
    return Chart(_linear(label, 0, 100), Axis("", rows[-1] - 0.5, 0.5, ticks), series, True)


def open_set_curve(found: OpenSet) -> Chart:
    """FNIR against FPIR, as the threshold moves."""
    none = 50 / len(found.non_mated.owners)

    def across(rates: Sequence[Rate]) -> Array:
        return np.log10([max(100 * rate.share, none) for rate in rates])

    series = []
    for name, by_score in (("By-chance figure as the threshold", False), ("Score", True)):
        points = found.curve(by_score)
        # A rate holds until the next threshold, so the curve is a staircase.
        share, low, high = 100 * np.array([each.fnir[:3] for each in points]).T.repeat(2, 1)[:, :-1]
        x = across([each.fpir for each in points]).repeat(2)[1:]
        series.append(Series(name, x, share, None if by_score else (low, high)))
    used = across([found.false_leads()]), np.array([100 * found.missed().share])
    series.append(Series("As searches are set", *used, line=False, dots=True))
    highest = max(5, *(float(each.y.max()) for each in series))
    axis = _percentages(f"{FPIR}, %", none)
    return Chart(axis, _linear(f"{FNIR}, %", 0, min(100, 1.2 * highest)), series)


def calibration(observed: Mapping[float, Rate]) -> Chart:
    """`observed` is by the stated chance."""
    stated = 100 * np.array(list(observed))
    none = min(stated.min() / 2, 50 / next(iter(observed.values())).searches)
    rates = 100 * np.array([rate[:3] for rate in observed.values()]).T
    share, low, high = np.log10(rates.clip(none))
    ends = np.log10([stated.min() / 2, 100])
    series = [
        Series("Observed", np.log10(stated), share, (low, high), line=False, dots=True),
        Series("As stated", ends, ends, guide=True),
    ]
    across = _logarithmic("Stated, % of searches", stated.min() / 2, 100)
    return Chart(across, _percentages("Observed, % of searches", none), series)


def _linear(label: str, low: float, high: float) -> Axis:
    """Widened to round numbers."""
    rough = (high - low or 1) / 6
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    first = math.floor(low / step + 1e-9)
    marks = step * np.arange(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)
    return Axis(label, marks[0], marks[-1], [(m, f"{m:,g}".replace("-", "−")) for m in marks])


def _logarithmic(label: str, low: float, high: float) -> Axis:
    steps = (1, 2, 5) if high / low <= 3000 else (1,)
    marks = (step * 10.0**power for power in range(-5, 8) for step in steps)
    ticks = [(math.log10(mark), f"{mark:,.8g}") for mark in marks if low <= mark <= high]
    return Axis(label, math.log10(low), math.log10(high), ticks)


def _percentages(label: str, none: float) -> Axis:
    """Logarithmic, but for zero, which stands at `none`."""
    ticks = _logarithmic(label, 1.5 * none, 100).ticks
    return Axis(label, math.log10(none), 2, [(math.log10(none), "0"), *ticks])
