"""pyqtgraph in the product's colours. Importing it is slow, so the first screens do not."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QGuiApplication, QPen

from analyst_app.ui import theme

pg.setConfigOptions(
    imageAxisOrder="row-major", antialias=True, background=theme.PANEL, foreground=theme.MUTED
)


def plot(name: str, x_label: str = "", y_label: str = "") -> Any:
    """A still `PlotWidget` to put on a `Card`. pyqtgraph reads labels and legends as markup."""
    widget = pg.PlotWidget(enableMenu=False)
    widget.setAccessibleName(name)
    widget.setMouseEnabled(False, False)
    widget.hideButtons()
    widget.showGrid(True, True, 0.12)
    for side, text in (("bottom", x_label), ("left", y_label)):
        axis = widget.getAxis(side)
        axis.setPen(theme.FAINT)
        axis.setTextPen(theme.MUTED)
        axis.setStyle(tickFont=theme.font(11), maxTickLevel=1)
        axis.enableAutoSIPrefix(False)
        if text:
            axis.setLabel(text)
    return widget


def line_pen(colour: str, width: float = 2.0) -> QPen:
    """pyqtgraph's widths are in device pixels, which would halve a line on a dense display."""
    density = QGuiApplication.primaryScreen().devicePixelRatio()
    pen: QPen = pg.mkPen(colour, width=width * density)
    return pen
