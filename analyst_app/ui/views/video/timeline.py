"""The video's length as a bar: the frame shown, the range to scan, and where faces were seen."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSlider

from analyst_app.ui import theme
from analyst_app.ui.widgets.text import tooltip

_INSET = 8
_BAR_TOP, _BAR_HEIGHT, _HEIGHT = 4, 12, 28
_GRIP = 7


class Timeline(QAbstractSlider):
    """The value is the frame. The two grips below the bar bound `span`."""

    def __init__(self) -> None:
        super().__init__()
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName("Timeline")
        self.setToolTip(tooltip("Drag to move through the video. The grips bound the face scan."))
        self.span = range(1)
        self._marks: Sequence[range] = ()
        self._chosen: range | None = None
        self._grip: int | None = None

    def reset(self, frames: int) -> None:
        self.setRange(0, frames - 1)
        self.set_span(0, frames - 1)
        self.show_marks(())

    def set_span(self, one: int, other: int) -> None:
        self.span = range(min(one, other), max(one, other) + 1)
        self.update()

    def show_marks(self, marks: Sequence[range], chosen: range | None = None) -> None:
        self._marks, self._chosen = marks, chosen
        self.update()

    def x_of(self, frame: int) -> float:
        return _INSET + (self.width() - 2 * _INSET) * frame / max(1, self.maximum())

    def _frame_at(self, x: float) -> int:
        share = (x - _INSET) / max(1, self.width() - 2 * _INSET)
        return round(max(0, min(share, 1)) * self.maximum())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, ends = event.position().x(), (self.span[0], self.span[-1])
        near, far = sorted(ends, key=lambda frame: abs(self.x_of(frame) - x))
        below = event.position().y() > _BAR_TOP + _BAR_HEIGHT
        # Dragging one grip keeps the other, so `_grip` holds the end that stays.
        self._grip = far if below and abs(self.x_of(near) - x) <= 2 * _GRIP else None
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        frame = self._frame_at(event.position().x())
        if self._grip is not None:
            self.set_span(self._grip, frame)
        self.setValue(frame)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            self._bar(painter, range(self.maximum() + 1), theme.WELL, 0)
            if not self.isEnabled():
                return
            self._bar(painter, self.span, theme.BORDER, 0)
            for mark in self._marks:
                self._bar(painter, mark, theme.MUTED, 4)
            if self._chosen:
                self._bar(painter, self._chosen, theme.ACCENT, 3)
            painter.setBrush(theme.colour(theme.MUTED))
            top = _BAR_TOP + _BAR_HEIGHT + 2
            for frame, inward in ((self.span[0], _GRIP), (self.span[-1], -_GRIP)):
                x = self.x_of(frame)
                corners = ((x, top), (x, top + _GRIP + 1), (x + inward, top + _GRIP + 1))
                painter.drawPolygon([QPointF(*corner) for corner in corners])
            painter.setBrush(theme.colour(theme.ACCENT if self.hasFocus() else theme.TEXT))
            painter.drawRoundedRect(QRectF(self.x_of(self.value()) - 2, 0, 4, top + 2), 2, 2)

    def _bar(self, painter: QPainter, frames: range, colour: str, inset: int) -> None:
        left, right = self.x_of(frames[0]), self.x_of(frames[-1])
        painter.setBrush(theme.colour(colour))
        area = QRectF(left - 1, _BAR_TOP + inset, right - left + 2, _BAR_HEIGHT - 2 * inset)
        painter.drawRoundedRect(area, 2, 2)
