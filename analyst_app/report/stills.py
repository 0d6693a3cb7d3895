"""A still or a comparison chart: one PNG, with each picture's source and adjustments on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from analyst_app import __version__
from analyst_app.report import text_layout as styles
from analyst_app.report.as_seen import AsSeen, draw_seen
from analyst_app.report.qt_images import png_bytes
from analyst_app.report.text_layout import Style, TextLines

_SIDE, _MARGIN, _DOTS_A_POINT = 320.0, 14.0, 3


@dataclass(frozen=True)
class Captioned:
    title: str
    picture: AsSeen
    lines: Sequence[str]
    sha256: str


def still_png(title: str, pictures: Sequence[Captioned]) -> bytes:
    width = len(pictures) * (_SIDE + _MARGIN) - _MARGIN
    heading = TextLines(title, styles.HEADING, width, 2)
    captions = [_caption(each) for each in pictures]
    made = f"Made {datetime.now(UTC):%Y-%m-%d %H:%M} UTC with Face Analyst {__version__}."
    foot = TextLines(
        f"A comparison is not an identification. {made}",
        replace(styles.CAPTION, colour=styles.CAUTION),
        width,
    )
    top = _MARGIN + heading.height + 6
    bottom = top + _SIDE + 10 + max(sum(line.height for line in each) for each in captions)
    size = QSizeF(width + 2 * _MARGIN, bottom + foot.height + _MARGIN) * _DOTS_A_POINT
    image = QImage(size.toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        painter.scale(_DOTS_A_POINT, _DOTS_A_POINT)
        _set(painter, [heading], _MARGIN, _MARGIN)
        for place, (each, caption) in enumerate(zip(pictures, captions, strict=True)):
            x = _MARGIN + place * (_SIDE + _MARGIN)
            draw_seen(painter, QRectF(x, top, _SIDE, _SIDE), each.picture)
            _set(painter, caption, x, top + _SIDE + 4)
        _set(painter, [foot], _MARGIN, bottom)
    return png_bytes(image)


def _caption(picture: Captioned) -> list[TextLines]:
    return [
        TextLines(picture.title, styles.SUBHEADING, _SIDE, 2),
        *(TextLines(line, styles.CELL, _SIDE, 6) for line in picture.lines if line),
        TextLines(f"SHA-256 {picture.sha256}", Style(6.5, styles.MUTED, mono=True), _SIDE),
    ]


def _set(painter: QPainter, texts: Sequence[TextLines], x: float, y: float) -> None:
    for each in texts:
        each.draw(painter, x, y, range(each.count))
        y += each.height
