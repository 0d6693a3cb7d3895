"""The tagged box around a face on a photo."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from analyst_app.faces.face import Landmarks, Point
from analyst_app.ui import theme
from analyst_app.ui.widgets.canvas import PhotoCanvas

REACH = 1.2
"""From a face's middle to its outline, in eye distances."""


def middle_of(landmarks: Landmarks) -> Point:
    (x, y), (mouth_x, mouth_y) = landmarks.eye_centre, landmarks.mouth_or_typical
    return x + (mouth_x - x) / 3, y + (mouth_y - y) / 3


def outline_of(canvas: PhotoCanvas, landmarks: Landmarks) -> QRectF:
    half = max(REACH * landmarks.size * canvas.viewport.zoom, 6)
    box = QRectF(0, 0, 2 * half, 2.4 * half)
    box.moveCenter(canvas.to_widget(middle_of(landmarks)))
    return box


def draw_outline(painter: QPainter, box: QRectF, tag: str, shade: str) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(box, 4, 4)
    painter.strokePath(outline, QPen(theme.colour("black", 0.5), 3.5))
    painter.strokePath(outline, QPen(theme.colour(shade), 1.5))
    painter.setFont(theme.font(12, bold=True))
    width = max(22, painter.fontMetrics().horizontalAdvance(tag) + 10)
    tab = QRectF(box.left() - 1, max(box.top() - 17, 0), width, 18)
    painter.fillRect(tab, theme.colour(shade))
    painter.setPen(theme.colour(theme.WELL))
    painter.drawText(tab, Qt.AlignmentFlag.AlignCenter, tag)
