"""Between arrays and Qt's images."""

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from analyst_app.base.arrays import Pixels
from analyst_app.report.qt_images import to_image


def photo_icon(image: QImage) -> QIcon:
    """A thumbnail for a list. Left to itself, Qt would tint the selected face blue."""
    icon = QIcon()
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
        icon.addPixmap(QPixmap.fromImage(image), mode)
    return icon


def draw_fitted(painter: QPainter, area: QRectF, image: QImage) -> None:
    """Draw an image as large as fits, centred and undistorted."""
    size = QSizeF(image.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    target = QRectF(area.topLeft(), size)
    target.moveCenter(area.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target, image)


class ImageBox(QWidget):
    """A small picture that scales with its widget."""

    def __init__(self, name: str, width: int = 130, height: int = 150) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.image = QImage()
        self._hint = QSize(width, height)

    def set_pixels(self, pixels: Pixels | None) -> None:
        self.image = QImage() if pixels is None else to_image(pixels)
        self.update()

    def sizeHint(self) -> QSize:
        return self._hint

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_fitted(painter, QRectF(self.rect()), self.image)
