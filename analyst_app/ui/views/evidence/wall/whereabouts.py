"""Where and when one unknown appears: a lane for each camera."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from analyst_app.session.evidence.board import WallEntry
from analyst_app.session.evidence.lanes import Lane, Stay
from analyst_app.ui import theme
from analyst_app.ui.views.evidence.wall.cards import paint_bars, write

LANE = 32
_TITLE = 112


class WhereaboutsChart(QWidget):
    picked = Signal(object, float)
    """The nearest `Stay`, and how far through it the click fell, from 0 to 1."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Where and when")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._entry: WallEntry | None = None
        self._lanes: list[Lane] = []
        self._followed: Stay | None = None

    def show_entry(self, entry: WallEntry | None) -> None:
        self._entry, self._lanes = entry, list(entry.bars) if entry else []
        self.setFixedHeight(LANE * len(self._lanes))
        self.setAccessibleDescription(entry.seen if entry else "")
        self.update()

    def follow(self, stay: Stay | None) -> None:
        self._followed = stay
        self.update()

    def groove(self, row: int) -> QRectF:
        return QRectF(_TITLE, row * LANE + 3, self.width() - _TITLE - 2, 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        rows = range(event.rect().top() // LANE, event.rect().bottom() // LANE + 1)
        with QPainter(self) as painter:
            for row in rows:
                if self._entry and row < len(self._lanes):
                    self._paint_lane(painter, row, self._entry)

    def _paint_lane(self, painter: QPainter, row: int, entry: WallEntry) -> None:
        lane, groove, followed = self._lanes[row], self.groove(row), self._followed
        write(painter, QRectF(0, row * LANE, _TITLE - theme.GAP, 16), lane.title, theme.TEXT, 12)
        paint_bars(painter, groove, entry.bars[lane], theme.MUTED)
        if followed and followed.lane is lane:
            paint_bars(painter, groove, [(followed.start, followed.end)], None)
        below = QRectF(groove.left(), groove.bottom() + 1, groove.width(), 15)
        write(painter, below, lane.ends[0], theme.MUTED, 11)
        write(painter, below, lane.ends[1], theme.MUTED, 11, align=Qt.AlignmentFlag.AlignRight)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = int(event.position().y()) // LANE
        if self._entry and 0 <= row < len(self._lanes):
            groove, lane = self.groove(row), self._lanes[row]
            at = (event.position().x() - groove.left()) / groove.width()
            own = (stay for stay in self._entry.stays if stay.lane is lane)
            stay = min(own, key=lambda stay: max(stay.start - at, at - stay.end))
            through = (at - stay.start) / (stay.end - stay.start) if stay.end > stay.start else 0
            self.picked.emit(stay, min(max(through, 0), 1))
