"""Draws a `Chart`: in the window's colours, or on white for a file. Sizes are in points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from analyst_app.base.arrays import Array
from analyst_app.report import text_layout as styles
from analyst_app.report.text_layout import Style, TextLines
from analyst_app.workflows.validation.charts import Chart, Series

_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_ON_WHITE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b08000", "#56b4e9", "#6a3d9a", "#333333")
"""After Okabe and Ito."""
_TYPE, _LINE = 8.0, 12.0
_WIDEST_TICK = 110.0
_PICTURE, _DENSITY = QRectF(0, 0, 600, 330), 3


@dataclass(frozen=True)
class Inks:
    text: str
    grid: str
    series: Callable[[str, int], tuple[str, int]]
    """(colour, dash pattern), from a series' name and place."""

    def pen(self, name: str, place: int) -> QPen:
        colour, dash = self.series(name, place)
        return QPen(QColor(colour), 1.4, _DASHES[dash % len(_DASHES)])


PAPER = Inks(styles.INK, "#dfe3e8", lambda _, place: (_ON_WHITE[place % 8], place // 8))


def picture(title: str, chart: Chart) -> QImage:
    """By itself on white, with its title. Safe on any thread."""
    image = QImage((_PICTURE.size() * _DENSITY).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    heading = TextLines(title, styles.SUBHEADING, _PICTURE.width() - 20, most=2)
    with QPainter(image) as painter:
        painter.scale(_DENSITY, _DENSITY)
        heading.draw(painter, 10, 8, range(heading.count))
        ChartPainter(painter, chart, PAPER).draw(
            _PICTURE.adjusted(10, heading.height + 14, -10, -8)
        )
    return image


class ChartPainter:
    def __init__(self, painter: QPainter, chart: Chart, inks: Inks) -> None:
        self._painter, self._chart, self._inks = painter, chart, inks
        self._style = Style(_TYPE, inks.text)
        self._plot = QRectF()

    def draw(self, area: QRectF, legend: bool = True) -> None:
        painter, chart = self._painter, self._chart
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        top = self._legend(area) if legend and len(chart.series) > 1 else 0
        ticks = max((self._text(text, _WIDEST_TICK).width for _, text in chart.up.ticks), default=0)
        left = ticks + 6 + (_LINE + 4) * bool(chart.up.label)
        self._plot = area.adjusted(left, top + 6, -14, -2 * _LINE - 6)
        self._axes(area)
        # The first series matters most, so it goes on top.
        for place, series in reversed(list(enumerate(chart.series))):
            self._series(series, self._pen(series, place))
        painter.restore()

    def _pen(self, series: Series, place: int) -> QPen:
        if series.guide:
            return QPen(QColor(self._inks.text), 0.7, Qt.PenStyle.DashLine)
        return self._inks.pen(series.name, place)

    def _legend(self, area: QRectF) -> float:
        """Gives its height."""
        x, y = area.left(), area.top()
        for place, series in enumerate(self._chart.series):
            name = self._text(series.name, area.width() - 22)
            if x > area.left() and x + 22 + name.width > area.right():
                x, y = area.left(), y + _LINE
            pen, middle = self._pen(series, place), y + 0.7 * _TYPE
            self._painter.setPen(pen)
            if series.line:
                self._painter.drawLine(QLineF(x, middle, x + 16, middle))
            if series.dots:
                self._dot(QPointF(x + 8, middle), pen)
            name.draw(self._painter, x + 20, y, range(1))
            x += name.width + 34
        return y + _LINE + 2 - area.top()

    def _axes(self, area: QRectF) -> None:
        painter, plot, across, up = self._painter, self._plot, self._chart.across, self._chart.up
        painter.setPen(QPen(QColor(self._inks.grid), 0.5))
        free = -np.inf
        for value, text in across.ticks:
            x, words = self._at(value, up.low).x(), self._text(text, _WIDEST_TICK)
            painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()))
            if (start := x - words.width / 2) > free:
                words.draw(painter, start, plot.bottom() + 4, range(1))
                free = start + words.width + 3
        for value, text in up.ticks:
            y, words = self._at(across.low, value).y(), self._text(text, _WIDEST_TICK)
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            words.draw(painter, plot.left() - 6 - words.width, y - 0.7 * _TYPE, range(1))
        painter.drawRect(plot)
        below, beside = self._text(across.label, plot.width()), self._text(up.label, area.height())
        below.draw(painter, plot.center().x() - below.width / 2, area.bottom() - _LINE, range(1))
        painter.save()
        painter.translate(area.left(), plot.center().y() + beside.width / 2)
        painter.rotate(-90)
        beside.draw(painter, 0, 0, range(1))
        painter.restore()

    def _series(self, series: Series, pen: QPen) -> None:
        painter, points = self._painter, self._points(series.x, series.y)
        tint = QColor(pen.color())
        tint.setAlphaF(0.2)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint)
        if series.filled:
            painter.drawPolygon(QPolygonF(points))
        if series.interval:
            low, high = (
                self._points(end, series.y) if self._chart.sideways else self._points(series.x, end)
                for end in series.interval
            )
            if series.dots:
                painter.setPen(QPen(pen.color(), 1))
                painter.drawLines([QLineF(*ends) for ends in zip(low, high, strict=True)])
            else:
                painter.drawPolygon(QPolygonF([*low, *reversed(high)]))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen)
        if series.line:
            painter.drawPolyline(QPolygonF(points))
        for point in points if series.dots else ():
            self._dot(point, pen)

    def _dot(self, point: QPointF, pen: QPen) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(pen.color())
        self._painter.drawEllipse(point, 2.8, 2.8)
        self._painter.setBrush(Qt.BrushStyle.NoBrush)

    def _points(self, x: Array, y: Array) -> list[QPointF]:
        known = np.isfinite(x + y)
        return [self._at(*each) for each in zip(x[known], y[known], strict=True)]

    def _at(self, x: float, y: float) -> QPointF:
        plot, across, up = self._plot, self._chart.across, self._chart.up
        return QPointF(
            float(np.interp(x, (across.low, across.high), (plot.left(), plot.right()))),
            float(np.interp(y, (up.low, up.high), (plot.bottom(), plot.top()))),
        )

    def _text(self, text: str, width: float) -> TextLines:
        return TextLines(text, self._style, max(width, 20), most=1)
