"""Twelve pictures: a row for each level of the pyramid, a column for each orientation."""

import math
from itertools import product

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from analyst_app.recognition.methods.gabor_graph.bank import ANGLES, SIDES
from analyst_app.ui import theme
from analyst_app.ui.views.explain.figure import write_line
from analyst_app.ui.views.gabor.scene import Sheet
from analyst_app.ui.widgets.images import draw_fitted
from analyst_app.ui.widgets.text import tooltip

_LEFT, _TOP, _GAP = 20, 17, 3
_TILES = list(product(range(len(SIDES)), range(len(ANGLES))))
_ABOUT = (
    "Rows are levels, named by their points a side. Columns are the direction of the wave. "
    "Click a tile to see that filter’s answer large, over both faces."
)


class SheetView(QWidget):
    picked = Signal(int, int)
    """(level, orientation)"""

    def __init__(self, name: str, caption: str | None = None) -> None:
        """With no `caption`, the orientations head the columns."""
        super().__init__()
        self.caption = caption
        self.sheet: Sheet = []
        self._level = 0
        self._ringed: int | None = None
        self.setAccessibleName(name)
        self.setToolTip(tooltip(_ABOUT))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumSize(150, 100)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def display(self, sheet: Sheet, level: int, ringed: int | None) -> None:
        """The row of `level` is picked out, and in it the orientation that is `ringed`."""
        self.sheet, self._level, self._ringed = sheet, level, ringed
        self.update()

    def tile(self, level: int, orientation: int) -> QRectF:
        step = min((self.width() - _LEFT) / len(ANGLES), (self.height() - _TOP) / len(SIDES))
        left = _LEFT + (self.width() - _LEFT - step * len(ANGLES) + _GAP) / 2
        return QRectF(left + orientation * step, _TOP + level * step, step - _GAP, step - _GAP)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place in _TILES:
            if self.sheet and self.tile(*place).contains(event.position()):
                self.picked.emit(*place)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.sheet:
                write_line(painter, QRectF(self.rect()), self.accessibleName(), colour=theme.FAINT)
                return
            self._paint_labels(painter)
            for level, orientation in _TILES:
                draw_fitted(painter, self.tile(level, orientation), self.sheet[level][orientation])
            if self._ringed is not None:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(theme.colour(theme.WARNING), 2))
                painter.drawRoundedRect(self.tile(self._level, self._ringed), 3, 3)

    def _paint_labels(self, painter: QPainter) -> None:
        if self.caption is None:
            for place, angle in enumerate(ANGLES):
                tile = self.tile(0, place)
                above = QRectF(tile.left(), 0, tile.width(), _TOP)
                write_line(painter, above, f"{math.degrees(angle):.0f}°", 11)
        else:
            write_line(painter, QRectF(_LEFT, 0, self.width() - _LEFT, _TOP), self.caption)
        for level, side in enumerate(SIDES):
            tile = self.tile(level, 0)
            beside = QRectF(tile.left() - _LEFT, tile.top(), _LEFT - 3, tile.height())
            shade = theme.ACCENT if level == self._level else theme.MUTED
            write_line(painter, beside, str(side), 11, shade)
