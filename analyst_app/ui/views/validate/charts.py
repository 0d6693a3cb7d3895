"""The validation charts. Each function draws on an empty plot, on screen or for a file."""

import html
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPen
from PySide6.QtWidgets import QWidget

from analyst_app.base.arrays import Array
from analyst_app.recognition import registry
from analyst_app.recognition.metrics import Curve
from analyst_app.ui import theme
from analyst_app.ui.widgets.plot import line_pen, method_pen, plot

Draw = Callable[[Any], None]

FOUND = "Probes found, %"
_PICTURE = QSize(960, 520)
_MOST_POINTS = 200
_MOST_NAMED = 25
_FEWEST_BARS = 6
"""Room is left for this many, so that one or two do not fill the chart."""


def redraw(chart: Any, draw: Draw) -> None:
    chart.clear()
    chart.enableAutoRange()
    draw(chart)


def picture(title: str, draw: Draw) -> QImage:
    """The chart by itself, with its title and a legend, at twice the screen's resolution."""
    chart = plot(title)
    chart.setTitle(html.escape(title), color=theme.TEXT)
    legend = chart.plotItem.legend = pg.LegendItem(labelTextColor=theme.TEXT, verticalSpacing=-6)
    draw(chart)
    for line in chart.listDataItems():
        if isinstance(line, pg.PlotDataItem):  # Its pen's width is in the picture's own pixels.
            line.setPen(line.opts["pen"].color(), width=3, style=line.opts["pen"].style())
    legend.setMaximumHeight(24 * len(legend.items) + 10)
    if legend.items:
        chart.plotItem.layout.addItem(legend, 2, 3)
    chart.plotItem.layout.setContentsMargins(*[theme.MARGIN] * 4)
    chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    chart.resize(_PICTURE)
    chart.show()
    image = QImage(_PICTURE * 2, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(2)
    QWidget.render(chart, image)
    chart.deleteLater()
    return image


def swatch(name: str, place: int) -> QImage:
    image = QImage(44, 20, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(2)
    image.fill(Qt.GlobalColor.transparent)
    pen = _pen(name, place)
    pen.setCosmetic(False)
    pen.setWidth(2)
    with QPainter(image) as painter:
        painter.setPen(pen)
        painter.drawLine(0, 5, 22, 5)
    return image


def _pen(name: str, place: int) -> QPen:
    """A method keeps its own pen everywhere. Any other series takes one by its place."""
    if name in registry.all_names():
        return method_pen(name)
    return line_pen(theme.SERIES[place % len(theme.SERIES)])


def _label(chart: Any, across: str, up: str) -> None:
    chart.setLabels(bottom=html.escape(across), left=html.escape(up))


def curves(chart: Any, measured: Mapping[str, Curve], banded: Collection[str]) -> None:
    """Cumulative match curves on a logarithmic rank axis, with the intervals of some."""
    people = len(next(iter(measured.values())).rates)
    ranks = np.unique(np.geomspace(1, people, _MOST_POINTS).round().astype(int))
    x = np.log10(ranks)
    for name, curve in measured.items():
        if name in banded:
            edges = (pg.PlotCurveItem(x, 100 * each[ranks - 1]) for each in (curve.low, curve.high))
            chart.addItem(pg.FillBetweenItem(*edges, theme.colour(theme.method_colour(name), 0.2)))
        pen = method_pen(name, 2.5 if name in banded else 1.3)
        chart.plot(x, 100 * curve.rates[ranks - 1], pen=pen, name=name).setZValue(name in banded)
    marks = (step * 10**power for power in range(7) for step in (1, 2, 5))
    chart.getAxis("bottom").setTicks([[(math.log10(rank), f"{rank:,}") for rank in marks], []])
    chart.setXRange(0, max(x[-1], 0.3), padding=0.03)
    chart.setYRange(
        min(90, *(100 * curve.low[0] for curve in measured.values())), 100, padding=0.03
    )
    _label(chart, "Rank", FOUND)


def lines(
    chart: Any,
    steps: Sequence[str],
    series: Mapping[str, Array],
    labels: tuple[str, str],
) -> None:
    for place, (name, values) in enumerate(series.items()):
        pen = _pen(name, place)
        dots = {"symbol": "o", "symbolSize": 6, "symbolBrush": pen.color(), "symbolPen": None}
        chart.plot(values, pen=pen, name=name, connect="finite", **dots)
    chart.getAxis("bottom").setTicks([list(enumerate(steps)), []])
    chart.setXRange(-0.5, len(steps) - 0.5, padding=0)
    _label(chart, *labels)


def bars(chart: Any, method: str, groups: Mapping[str, Curve]) -> None:
    """Each group's rank-1 rate with its interval, from the top down."""
    rate, low, high = 100 * np.array([curve.at(1) for curve in groups.values()]).T
    y, brush = -np.arange(len(groups)), theme.colour(theme.method_colour(method), 0.75)
    chart.addItem(pg.BarGraphItem(x0=0, y=y, width=rate, height=0.7, brush=brush, pen=(0,) * 4))
    names = []
    if len(groups) <= _MOST_NAMED:
        spans = {"right": high - rate, "left": rate - low}
        chart.addItem(pg.ErrorBarItem(x=rate, y=y, beam=0.2, pen=theme.TEXT, **spans))
        metrics = chart.fontMetrics()
        names = [metrics.elidedText(name, Qt.TextElideMode.ElideRight, 120) for name in groups]
    axis = chart.getAxis("left")
    axis.setTicks([list(zip(y, names, strict=False)), []])
    axis.setWidth(theme.GAP + max(map(chart.fontMetrics().horizontalAdvance, names), default=0))
    chart.setRange(
        xRange=(0, 100), yRange=(0.5 - max(len(groups), _FEWEST_BARS), 0.5), padding=0.03
    )
    chart.setLabel("bottom", "Ranked first, %")


def histograms(chart: Any, edges: Array, shares: Mapping[str, Array]) -> None:
    chart.addLegend(offset=(-8, 8), labelTextColor=theme.TEXT)
    for (name, heights), shade in zip(shares.items(), theme.SERIES, strict=False):
        fill = {"fillLevel": 0, "brush": theme.colour(shade, 0.3)}
        chart.plot(edges, heights, stepMode="center", pen=line_pen(shade), name=name, **fill)
    chart.setYRange(0, 1.25 * max(float(each.max()) for each in shares.values()))  # For the legend.
    _label(chart, "Score (higher is closer)", "Share of the scores, %")
