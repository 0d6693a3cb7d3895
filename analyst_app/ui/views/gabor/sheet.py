"""Twelve pictures: a row for each level of the pyramid, a column for each orientation."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from analyst_app.recognition.methods.gabor_graph.bank import ANGLES, SIDES
from analyst_app.ui import theme
from analyst_app.ui.views.explain.figure import write_line
from analyst_app.ui.views.gabor.scene import Sheet
from analyst_app.ui.widgets.images import draw_fitted
from analyst_app.ui.widgets.text import tooltip

_LEFT, _TOP, _BELOW, _GAP = 22, 17, 18, 4
_ABOUT = "Rows are levels, named by their points a side. Columns are the direction of the wave."


class SheetView(QWidget):
    def __init__(self, name: str, caption: str = "") -> None:
        super().__init__()
        self.caption = caption
        self.sheet: Sheet = []
        self._level = 0
        self.setAccessibleName(name)
        self.setToolTip(tooltip(_ABOUT))
        self.setMinimumSize(150, 110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def display(self, sheet: Sheet, level: int) -> None:
        """The row of `level` is picked out."""
        self.sheet, self._level = sheet, level
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        step = min(
            (self.width() - _LEFT) // len(ANGLES), (self.height() - _TOP - _BELOW) // len(SIDES)
        )
        left = _LEFT + (self.width() - _LEFT - step * len(ANGLES) + _GAP) // 2
        side, centred = step - _GAP, Qt.AlignmentFlag.AlignCenter
        with QPainter(self) as painter:
            if not self.sheet:
                write_line(painter, QRectF(self.rect()), self.accessibleName(), colour=theme.FAINT)
                return
            painter.setFont(theme.font(11))
            painter.setPen(theme.colour(theme.MUTED))
            for place, angle in enumerate(ANGLES):
                above = QRectF(left + place * step, 0, side, _TOP - 2)
                painter.drawText(above, centred, f"{math.degrees(angle):.0f}°")
            for level, pictures in enumerate(self.sheet):
                top, chosen = _TOP + level * step, level == self._level
                painter.setFont(theme.font(11, bold=chosen))
                painter.setPen(QPen(theme.colour(theme.ACCENT if chosen else theme.MUTED)))
                beside = QRectF(left - _LEFT, top, _LEFT - 4, side)
                painter.drawText(beside, centred, str(SIDES[level]))
                for place, picture in enumerate(pictures):
                    draw_fitted(painter, QRectF(left + place * step, top, side, side), picture)
            below = QRectF(left, _TOP + len(SIDES) * step, len(ANGLES) * step - _GAP, _BELOW)
            write_line(painter, below, self.caption)
