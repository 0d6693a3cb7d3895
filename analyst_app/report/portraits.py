"""A thumbnail in which even a dark or hazy face can be made out, on screen and on paper."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from analyst_app.faces.alignment import portrait
from analyst_app.faces.brightening import brightened, brightening_of
from analyst_app.faces.face import Face
from analyst_app.report.qt_images import to_image


def legible_portrait(face: Face, width: int, height: int) -> QImage:
    """Safe from any thread."""
    if not (change := brightening_of(face)):
        return to_image(portrait(face, width, height))
    image = to_image(portrait(brightened(face), width, height))
    _band(image, change)
    return image


def _band(image: QImage, words: str) -> None:
    """In the picture itself, since a thumbnail has no caption."""
    height = image.height() // 8
    band = QRectF(0, image.height() - height, image.width(), height)
    with QPainter(image) as painter:
        font = painter.font()
        font.setPixelSize(round(0.8 * height))
        painter.setFont(font)
        painter.fillRect(band, Qt.GlobalColor.white)
        painter.drawText(band, Qt.AlignmentFlag.AlignCenter, words)
