"""A validation chart in the window's colours."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from analyst_app.recognition import registry
from analyst_app.report.charts import ChartPainter, Inks
from analyst_app.ui import theme
from analyst_app.workflows.search.score_text import plain_name
from analyst_app.workflows.validation.charts import Chart

_PIXELS_A_POINT = 1.5
_TALLEST_ROW = 44
"""So that a chart of two groups does not fill the tab."""


def _style(name: str, place: int) -> tuple[str, int]:
    """A method keeps its own pen everywhere. Any other series takes one by its place."""
    for method in registry.all_names():
        if plain_name(method) == name:
            return theme.method_colour(method), theme.method_style(method)[0]
    return theme.SERIES[place % len(theme.SERIES)], 0


_INKS = Inks(theme.MUTED, theme.BORDER, _style)


class ChartView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(240, 180)
        self.chart: Chart | None = None
        self._legend = True

    def display(self, chart: Chart | None, legend: bool = True) -> None:
        self.chart, self._legend = chart, legend
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if chart := self.chart:
            area = QRectF(0, 0, self.width() / _PIXELS_A_POINT, self.height() / _PIXELS_A_POINT)
            if chart.sideways:
                rows = chart.up.high - chart.up.low
                area.setHeight(min(area.height(), 60 + _TALLEST_ROW * rows))
            with QPainter(self) as painter:
                painter.scale(_PIXELS_A_POINT, _PIXELS_A_POINT)
                ChartPainter(painter, chart, _INKS).draw(area, self._legend)


def swatch(name: str, place: int) -> QImage:
    image = QImage(44, 20, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(2)
    image.fill(Qt.GlobalColor.transparent)
    pen = _INKS.pen(name, place)
    pen.setWidth(2)
    with QPainter(image) as painter:
        painter.setPen(pen)
        painter.drawLine(0, 5, 22, 5)
    return image
