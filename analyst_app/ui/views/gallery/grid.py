"""A grid of thumbnails whose cost does not depend on their number.

Qt's list view lays out every row when it is reset, which freezes the window at 100,000.
"""

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from analyst_app.base.progress import Progress
from analyst_app.session.jobs import Jobs
from analyst_app.ui import theme
from analyst_app.ui.views.gallery.listings import Listing, Tile
from analyst_app.ui.widgets.images import draw_fitted
from analyst_app.ui.widgets.text import tooltip

_PAD = 6
_LINE = 17
_PICTURE = (108, 124)
_CELL = (_PICTURE[0] + 3 * _PAD, _PICTURE[1] + 3 * _PAD + 2 * _LINE + 4)
_PER_JOB = 24
_KEPT = 1500


class TileGrid(QAbstractScrollArea):
    selection_changed = Signal()
    """`selected` is another tile's id, or None."""
    activated = Signal()

    def __init__(self, jobs: Jobs, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setAutoFillBackground(False)
        self.verticalScrollBar().setSingleStep(40)
        self.listing = Listing()
        self.tiles: dict[int, Tile] = {}
        self.current = 0
        self.selected: int | None = None
        self._jobs, self._key = jobs, f"tiles of {name}"
        self._outdated: dict[int, Tile] = {}
        self.setMinimumSize(_CELL[0] + 16, _CELL[1])

    def show_listing(self, listing: Listing, afresh: bool) -> None:
        """Unless `afresh`, keep the place, and the old tiles on screen until the new ones come."""
        self._jobs.cancel(self._key)
        shown = {**self._outdated, **self.tiles}
        self._outdated = {} if afresh else {at: shown[at] for at in self.in_sight if at in shown}
        watched = afresh or self.current in self.in_sight
        self.listing, self.tiles = listing, {}
        position = (0 if afresh else self.current) if listing.current is None else listing.current
        self._fit_scroll_bar()
        self.go_to(position, reveal=watched)

    def go_to(self, position: int, reveal: bool = True) -> None:
        self.current = max(0, min(position, self.listing.count - 1))
        if reveal:
            bar, top = self.verticalScrollBar(), self.current // self._columns * _CELL[1]
            lowest = top + _CELL[1] - self.viewport().height()
            bar.setValue(min(max(bar.value(), lowest), top))
        self._announce()
        self._load()
        self.viewport().update()

    @property
    def in_sight(self) -> range:
        top = self.verticalScrollBar().value()
        first, last = (y // _CELL[1] for y in (top, top + self.viewport().height()))
        return range(first * self._columns, min((last + 1) * self._columns, self.listing.count))

    def place_of(self, position: int) -> QRect:
        line, across = divmod(position, self._columns)
        width = self.viewport().width() // self._columns
        top = line * _CELL[1] - self.verticalScrollBar().value()
        return QRect(across * width, top, width - _PAD, _CELL[1] - _PAD)

    @property
    def _columns(self) -> int:
        return max(1, self.viewport().width() // _CELL[0])

    def _at(self, point: QPoint) -> int | None:
        return next((at for at in self.in_sight if self.place_of(at).contains(point)), None)

    def _fit_scroll_bar(self) -> None:
        height, lines = self.viewport().height(), -(-self.listing.count // self._columns)
        self.verticalScrollBar().setRange(0, max(0, lines * _CELL[1] - height))
        self.verticalScrollBar().setPageStep(height)

    def _announce(self) -> None:
        tile = self.tiles.get(self.current)
        if (tile or not self.listing.count) and self.selected != (tile and tile.id):
            self.selected = tile.id if tile else None
            self.setAccessibleDescription(f"{tile.title}, {tile.caption}" if tile else "")
            self.selection_changed.emit()

    def _load(self) -> None:
        """One small job at a time, so that each starts from wherever the user has scrolled to."""
        sight, listing = self.in_sight, self.listing
        ahead = range(sight.stop, min(sight.stop + len(sight), listing.count))
        missing = [at for at in (*sight, *ahead) if at not in self.tiles]
        if not missing or self._jobs.running(self._key):
            return
        positions = range(missing[0], min(missing[0] + _PER_JOB, missing[-1] + 1))
        density = self.devicePixelRatioF()
        size = round(_PICTURE[0] * density), round(_PICTURE[1] * density)

        def make(progress: Progress) -> dict[int, Tile]:
            tiles = listing.tiles(positions, size)
            # Another process may have removed people since they were counted.
            tiles += [Tile(0, "Removed")] * (len(positions) - len(tiles))
            return dict(zip(positions, tiles, strict=True))

        self._jobs.start("", make, self._loaded, self._failed, key=self._key)

    def _loaded(self, tiles: dict[int, Tile]) -> None:
        if len(self.tiles) > _KEPT:
            near = self.in_sight.start
            self.tiles = {at: tile for at, tile in self.tiles.items() if abs(at - near) < _KEPT / 3}
        self.tiles.update(tiles)
        self._announce()
        self._load()
        self.viewport().update()

    def _failed(self, problem: str) -> None:
        self.show_listing(Listing(), afresh=True)
        self._jobs.problem.emit(problem)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_scroll_bar()
        elif isinstance(event, QHelpEvent):
            at = self._at(event.pos())
            tile = None if at is None else self.tiles.get(at)
            QToolTip.showText(
                event.globalPos(), tooltip(f"{tile.title}\n{tile.caption}" if tile else ""), self
            )
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (at := self._at(event.position().toPoint())) is not None:
            self.go_to(at, reveal=False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._at(event.position().toPoint()) == self.current:
            self.activated.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page = self._columns * max(1, self.viewport().height() // _CELL[1])
        steps: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: -self._columns,
            Qt.Key.Key_Down: self._columns,
            Qt.Key.Key_PageUp: -page,
            Qt.Key.Key_PageDown: page,
            Qt.Key.Key_Home: -self.listing.count,
            Qt.Key.Key_End: self.listing.count,
        }
        if event.key() in steps:
            self.go_to(self.current + steps[event.key()])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._load()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at in self.in_sight:
                area, chosen = QRectF(self.place_of(at)).adjusted(1, 1, -1, -1), at == self.current
                edge = theme.ACCENT if self.hasFocus() else theme.FAINT
                painter.setPen(QPen(theme.colour(edge), 2) if chosen else Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour(theme.RAISED if chosen else theme.PANEL))
                painter.drawRoundedRect(area, theme.RADIUS, theme.RADIUS)
                if tile := self.tiles.get(at) or self._outdated.get(at):
                    _paint_tile(painter, area, tile)


def _paint_tile(painter: QPainter, area: QRectF, tile: Tile) -> None:
    frame = QRectF(area.left() + _PAD, area.top() + _PAD, area.width() - 2 * _PAD, _PICTURE[1] - 2)
    if tile.image:
        draw_fitted(painter, frame, tile.image)
    else:
        spot = QRect(0, 0, 32, 32)
        spot.moveCenter(frame.center().toPoint())
        theme.icon("eyes" if tile.waits else "error").paint(painter, spot)
    line = QRectF(frame.left(), frame.bottom() + 4, frame.width(), _LINE)
    note = theme.WARNING if tile.waits else theme.ACCENT if tile.namesake else theme.MUTED
    for text, shade, pixels in ((tile.title, theme.TEXT, 13), (tile.caption, note, 11)):
        painter.setPen(theme.colour(shade))
        painter.setFont(theme.font(pixels))
        shown = painter.fontMetrics().elidedText(
            " ".join(text.split()), Qt.TextElideMode.ElideMiddle, int(line.width())
        )
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, shown)
        line.translate(0, _LINE)
