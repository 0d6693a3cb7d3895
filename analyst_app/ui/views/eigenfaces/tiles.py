"""The mean face and every axis as tiles, those in use numbered in the order taken."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QListWidget, QStyle, QStyleOptionViewItem

from analyst_app.ui import theme
from analyst_app.ui.views.eigenfaces.scene import EigenfacesScene
from analyst_app.ui.widgets.delegate import PaintedItems
from analyst_app.ui.widgets.images import draw_fitted
from analyst_app.ui.widgets.table import Index

MEAN = -1
"""The mean face's place among the axes."""
_TILE = QSize(60, 79)
_LABEL = 16


class AxisGrid(QListWidget):
    focused = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.scene: EigenfacesScene | None = None
        self.axes: list[int] = []
        """Which axis each tile shows."""
        self.turns: dict[int, int] = {}
        """When each axis in use was taken, from 1."""
        self.setAccessibleName("The mean face and the axes")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(_TILE.height() // 3)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_AxisDelegate(self))
        self.currentRowChanged.connect(self._announce)

    def display(self, scene: EigenfacesScene, used_first: bool) -> None:
        count = len(scene.tiles.axes)
        self.scene = scene
        self.turns = {axis: turn for turn, axis in enumerate(scene.used.tolist(), 1)}
        leading = self.turns if used_first else ()
        self.axes = list(dict.fromkeys([MEAN, *leading, *range(count)]))
        self.blockSignals(True)
        if self.count() != len(self.axes):
            self.clear()
            self.addItems([""] * len(self.axes))
        self.blockSignals(False)
        for index, axis in enumerate(self.axes):
            self.item(index).setText("mean" if axis == MEAN else str(axis + 1))
        self.viewport().update()

    def mark(self, axis: int, reveal: bool) -> None:
        self.blockSignals(True)
        self.setAutoScroll(reveal)
        self.setCurrentRow(self.axes.index(axis))
        self.setAutoScroll(True)
        self.blockSignals(False)

    def _announce(self, index: int) -> None:
        if index >= 0:
            self.focused.emit(self.axes[index])


class _AxisDelegate(PaintedItems):
    def __init__(self, grid: AxisGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _TILE

    def draw(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, area = self._grid, QRectF(option.rect).adjusted(2, 2, -2, -2)
        if grid.scene is None:
            return
        axis, tiles = grid.axes[index.row()], grid.scene.tiles
        turn = grid.turns.get(axis)
        current = option.state & QStyle.StateFlag.State_Selected
        painter.setPen(QPen(theme.colour(theme.WARNING, 1.0 if current else 0.0), 2))
        painter.setBrush(theme.colour(theme.ACTION, 0.35 if turn else 0.0))
        painter.drawRoundedRect(area, 5, 5)
        painter.setOpacity(1.0 if turn or current or axis == MEAN else 0.55)
        picture = tiles.mean if axis == MEAN else tiles.axes[axis]
        draw_fitted(painter, area.adjusted(3, 3, -3, -_LABEL), picture)
        painter.setOpacity(1.0)
        strip = area.adjusted(4, area.height() - _LABEL, -4, -1)
        painter.setFont(theme.font(11))
        painter.setPen(theme.colour(theme.MUTED))
        side = Qt.AlignmentFlag.AlignLeft if turn else Qt.AlignmentFlag.AlignHCenter
        painter.drawText(strip, side | Qt.AlignmentFlag.AlignVCenter, index.data())
        if turn:
            _badge(painter, strip, str(turn))


def _badge(painter: QPainter, strip: QRectF, text: str) -> None:
    painter.setFont(theme.font(11, bold=True))
    width = max(16, painter.fontMetrics().horizontalAdvance(text) + 7)
    badge = QRectF(strip.right() + 2 - width, strip.top(), width, strip.height() - 1)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(theme.ACCENT))
    painter.drawRoundedRect(badge, 7, 7)
    painter.setPen(theme.colour(theme.WELL))
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)
