"""Plots with one point for each axis. Clicking a point picks its tile, and the other way round."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from analyst_app.base.arrays import Array, Rows
from analyst_app.ui import theme
from analyst_app.ui.widgets.layout import column
from analyst_app.ui.widgets.plot import line_pen, plot
from analyst_app.ui.widgets.text import ElidedLabel, label

_LEAST = 1e-6
"""Stands in for zero on a logarithmic scale."""
_PERCENTS = (0, 1, 5, 10, 25, 50, 75, 100)


class _Chart(QWidget):
    picked = Signal(int)

    def __init__(self, title: str, x_label: str, y_label: str, about: str) -> None:
        super().__init__()
        self.plot = plot(title, x_label, y_label)
        self.plot.setMinimumSize(120, 100)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.axes: Rows = np.empty(0, np.intp)
        self.points: Array = np.empty((0, 2))
        """Where each of `axes` is drawn."""
        self.ring = pg.ScatterPlotItem(size=13, pen=line_pen(theme.WARNING), brush=None)
        self.ring.setZValue(1)
        self.plot.addItem(self.ring)
        self.plot.scene().sigMouseClicked.connect(self._pick)
        sentence = label(about, "caption", wrap=True)
        self.setLayout(column(ElidedLabel(title), sentence, self.plot, grow=self.plot, gap=2))

    def mark(self, axis: int) -> None:
        self.ring.setData(pos=self.points[self.axes == axis])

    def _distances(self, offsets: Array) -> Array:
        """From a click to each point, given their offsets in pixels."""
        distances: Array = np.hypot(*offsets.T)
        return distances

    def _pick(self, click: Any) -> None:
        view = self.plot.getViewBox()
        if len(self.axes) and view.sceneBoundingRect().contains(click.scenePos()):
            at = view.mapSceneToView(click.scenePos())
            offsets = (self.points - (at.x(), at.y())) / view.viewPixelSize()
            self.picked.emit(int(self.axes[self._distances(offsets).argmin()]))


class ScatterChart(_Chart):
    def __init__(self, title: str, x_label: str, y_label: str, about: str) -> None:
        super().__init__(title, x_label, y_label, about)
        self._unused = pg.ScatterPlotItem(size=4, pen=None, brush=theme.FAINT)
        self._used = pg.ScatterPlotItem(size=5, pen=None, brush=theme.ACCENT)
        self.plot.addItem(self._unused)
        self.plot.addItem(self._used)

    def show_decay(self, values: Array, used: Rows) -> None:
        self._scatter(np.arange(len(values)) + 1.0, self._logarithmic("left", values), used)

    def show_against(self, x: Array, y: Array, used: Rows) -> None:
        self._scatter(self._logarithmic("bottom", x), self._logarithmic("left", y), used)

    def _scatter(self, x: Array, y: Array, used: Rows) -> None:
        self.axes, self.points = np.arange(len(x)), np.column_stack([x, y])
        self._used.setData(pos=self.points[used])
        self._unused.setData(pos=np.delete(self.points, used, 0))
        self.plot.setRange(xRange=(x.min(), x.max()), yRange=(y.min(), y.max()), padding=0.07)

    def _logarithmic(self, side: str, values: Array) -> Array:
        """pyqtgraph's own logarithmic axis crowds a small plot with labels."""
        logarithms: Array = np.log10(np.maximum(values, _LEAST), dtype=np.float64)
        decades = range(math.floor(logarithms.min()), math.ceil(logarithms.max()) + 1)
        steps = (1,) if np.ptp(logarithms) > 2 else (1, 3)
        marks = [step * 10.0**decade for decade in decades for step in steps]
        self.plot.getAxis(side).setTicks([[(math.log10(mark), f"{mark:,g}") for mark in marks]])
        return logarithms


class ShareChart(_Chart):
    """On a square-root scale, as one axis often holds most of the distance."""

    def __init__(self, title: str, x_label: str, y_label: str, about: str) -> None:
        super().__init__(title, x_label, y_label, about)
        self._bars = pg.BarGraphItem(
            x=[], height=[], width=0.8, pen=pg.mkPen(None), brush=theme.ACCENT
        )
        self.plot.addItem(self._bars)
        ticks = [(math.sqrt(percent / 100), f"{percent}%") for percent in _PERCENTS]
        self.plot.getAxis("left").setTicks([ticks])

    def display(self, shares: Array, used: Rows) -> None:
        turns, heights = np.arange(len(used)) + 1.0, np.sqrt(shares[used], dtype=np.float64)
        self.axes, self.points = used, np.column_stack([turns, heights])
        self._bars.setOpts(x=turns, height=heights)
        top = 1.1 * heights.max(initial=0) or 1
        self.plot.setRange(xRange=(0, len(used) + 1), yRange=(0, top), padding=0.02)

    def _distances(self, offsets: Array) -> Array:
        return np.abs(offsets[:, 0])
