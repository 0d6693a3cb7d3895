"""How an unknown, and one of their best frames, are painted."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from analyst_app.session.evidence.board import BestFrame, WallEntry
from analyst_app.session.evidence.lanes import Span
from analyst_app.storage.case.records import StoredFace
from analyst_app.ui import theme
from analyst_app.ui.views.common.thumbnails import SIZE, Thumbnails

ENTRY, FRAME, LINEUP = QSize(171, 192), QSize(64, 86), QSize(472, 164)
SHADES = {"plain": theme.MUTED, "stands out": theme.ACCENT, "lead": theme.WARNING}
_PAD, _SEAM, _LINE = 6, 2, 17
_MOST_LANES = 3


def paint_entry(faces: Thumbnails, painter: QPainter, area: QRectF, entry: WallEntry) -> None:
    painter.setOpacity(0.45 if entry.dismissed else 1)
    inside = area.adjusted(_PAD, _PAD, -_PAD, -_PAD)
    large = QRectF(inside.left(), inside.top(), *SIZE)
    if not entry.faces[1:]:
        large.moveLeft(inside.center().x() - large.width() / 2)
    width, height = inside.width() - large.width() - _SEAM, (large.height() - _SEAM) / 2
    upper = QRectF(large.right() + _SEAM, large.top(), width, height)
    places = large, upper, upper.translated(0, height + _SEAM)
    for place, crop in zip(places, entry.faces, strict=False):
        _paint_face(faces, painter, place, crop)
    line = QRectF(inside.left() + 1, large.bottom() + 4, inside.width() - 2, _LINE)
    taken = write(painter, line, entry.title, theme.TEXT, 13, bold=True)
    write(painter, line.adjusted(taken + 6, 0, 0, 0), entry.name, theme.TEXT, 12)
    write(painter, line.translated(0, _LINE), entry.status, SHADES[entry.emphasis], 12)
    lanes = list(entry.bars.values())[:_MOST_LANES]
    for at, spans in enumerate(lanes):
        top = inside.bottom() - 5.5 - 2.5 * len(lanes) + 5 * at
        paint_bars(painter, QRectF(line.left(), top, line.width(), 3), spans, theme.MUTED)


def paint_frame(faces: Thumbnails, painter: QPainter, area: QRectF, frame: BestFrame) -> None:
    place = area.adjusted(2, 2, -2, 0)
    place.setHeight(place.width() * SIZE[1] / SIZE[0])
    _paint_face(faces, painter, place, frame.kept.crop)
    line = QRectF(place.bottomLeft(), area.adjusted(0, 0, -2, -1).bottomRight())
    write(painter, line, frame.caption, theme.MUTED, 10, align=Qt.AlignmentFlag.AlignHCenter)


def paint_lineup(faces: Thumbnails, painter: QPainter, area: QRectF, entry: WallEntry) -> None:
    """Their best frames in a row, to compare with another's."""
    line = QRectF(area.left(), area.top(), area.width(), _LINE)
    taken = write(painter, line, entry.label, theme.TEXT, 13, bold=True)
    write(painter, line.adjusted(taken + theme.GAP, 0, 0, 0), entry.seen, theme.MUTED, 12)
    place = QRectF(area.left(), line.bottom() + 3, 1.1 * SIZE[0], 1.1 * SIZE[1])
    for at, crop in enumerate(entry.faces):
        _paint_face(faces, painter, place.translated(at * (place.width() + 4), 0), crop)


def paint_bars(painter: QPainter, groove: QRectF, spans: Sequence[Span], shade: str | None) -> None:
    """A bar is never too short to see. With a `shade`, the groove is drawn too."""
    if shade:
        painter.fillRect(groove, theme.colour(theme.BORDER))
    colour, room = theme.colour(shade or theme.ACCENT), groove.width() - 4
    left, top, height = groove.left(), groove.top(), groove.height()
    for start, end in spans:
        painter.fillRect(QRectF(left + start * room, top, (end - start) * room + 4, height), colour)


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    shade: str,
    pixels: int,
    bold: bool = False,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> int:
    """One line, cut short if need be. Gives its width."""
    painter.setPen(theme.colour(shade))
    painter.setFont(theme.font(pixels, bold))
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideRight, int(area.width())
    )
    painter.drawText(area, align | Qt.AlignmentFlag.AlignVCenter, shown)
    return metrics.horizontalAdvance(shown)


def _paint_face(faces: Thumbnails, painter: QPainter, place: QRectF, crop: StoredFace) -> None:
    painter.fillRect(place, theme.colour(theme.BACKGROUND))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(place, faces.of(crop))
