"""A captioned picture that fills its room, and the colour key to go under it."""

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from analyst_app.ui import theme
from analyst_app.ui.widgets.images import draw_fitted
from analyst_app.ui.widgets.layout import row
from analyst_app.ui.widgets.text import label, tooltip

_CAPTION = 20


def write_line(
    painter: QPainter,
    area: QRectF,
    text: str,
    size: int = 12,
    colour: str = theme.MUTED,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
) -> None:
    """One line of text, cut short with an ellipsis if it must be."""
    painter.setFont(theme.font(size))
    painter.setPen(theme.colour(colour))
    line = " ".join(text.splitlines())
    fitted = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter, fitted)


class Figure(QWidget):
    def __init__(self, caption: str, about: str = "") -> None:
        super().__init__()
        self.image, self.caption = QImage(), caption
        self.setAccessibleName(caption)
        self.setToolTip(tooltip(about))
        self.setMinimumSize(60, 80)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def display(self, image: QImage | None, caption: str | None = None) -> None:
        self.image = QImage() if image is None else image
        self.caption = self.caption if caption is None else caption
        self.update()

    def frame(self) -> QRectF:
        """Where the picture is drawn."""
        room = QRectF(self.rect()).adjusted(0, 0, 0, -_CAPTION if self.caption else 0)
        shape = QSizeF(1, 1) if self.image.isNull() else QSizeF(self.image.size())
        frame = QRectF(
            room.topLeft(), shape.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        frame.moveCenter(room.center())
        return frame

    def paint_over(self, painter: QPainter) -> None:
        """For subclasses that mark the picture."""

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        frame = self.frame()
        with QPainter(self) as painter:
            draw_fitted(painter, frame, self.image)
            write_line(painter, QRectF(0, frame.bottom(), self.width(), _CAPTION), self.caption)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(frame)
            self.paint_over(painter)


class _Ramp(QWidget):
    def __init__(self, colours: QImage) -> None:
        super().__init__()
        self._colours = colours
        self.setFixedSize(64, 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self._colours)


def colour_key(low: str, colours: QImage, high: str) -> QHBoxLayout:
    return row(label(low, "caption"), _Ramp(colours), label(high, "caption"), gap=6)
