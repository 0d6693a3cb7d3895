"""A list of painted cards, of which several can be chosen.

Its model is Qt's own, so laying out thousands of cards never calls into Python.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QHelpEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from analyst_app.ui import theme
from analyst_app.ui.widgets.table import Index, selected
from analyst_app.ui.widgets.text import tooltip

PaintCard = Callable[[QPainter, QRectF, Any], None]
_GUTTER = 3


class CardList(QListView):
    chosen_changed = Signal()
    """By the analyst, or by `choose`."""

    def __init__(self, name: str, size: QSize, paint: PaintCard, wrap: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.items: Sequence[Any] = ()
        self.card_size, self.paint_card = size, paint
        self._words = QStringListModel(self)
        self._filling = False
        self.setModel(self._words)
        self.setItemDelegate(_Delegate(self))
        self.setFlow(self.Flow.LeftToRight)
        self.setWrapping(wrap)
        self.setUniformItemSizes(True)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(40)
        self.setMinimumWidth(size.width() + 16)
        if not wrap:
            self.setFixedHeight(size.height() + 12)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(self._announce)

    @property
    def chosen(self) -> list[Any]:
        return selected(self, self.items)

    def fill(self, items: Sequence[Any], words: Sequence[str], chosen: Iterable[int] = ()) -> None:
        """`words` are spoken for the cards. It keeps its place, and announces nothing."""
        bars = self.horizontalScrollBar(), self.verticalScrollBar()
        scrolled = [bar.value() for bar in bars]
        self._filling, self.items = True, items
        self._words.setStringList(words)
        self._select(list(chosen))
        self._filling = False
        self.doItemsLayout()
        for bar, value in zip(bars, scrolled, strict=True):
            bar.setValue(value)

    def choose(self, rows: Sequence[int]) -> None:
        self._select(rows)
        if rows:
            self.scrollTo(self._words.index(rows[0]))

    def _select(self, rows: Sequence[int]) -> None:
        selection, model, members = QItemSelection(), self.selectionModel(), set(rows)
        firsts = (row for row in sorted(members) if row - 1 not in members)
        lasts = (row for row in sorted(members) if row + 1 not in members)
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(self._words.index(first), self._words.index(last))
        if rows:
            stay = QItemSelectionModel.SelectionFlag.NoUpdate
            model.setCurrentIndex(self._words.index(rows[0]), stay)
        model.select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _announce(self) -> None:
        if not self._filling:
            self.chosen_changed.emit()


class _Delegate(QStyledItemDelegate):
    def __init__(self, cards: CardList) -> None:
        super().__init__(cards)
        self._cards = cards

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._cards.card_size

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        """A long name is cut short on its card."""
        QToolTip.showText(event.globalPos(), tooltip(index.data() or ""), view, option.rect)
        return True

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cards, chosen = self._cards, option.state & QStyle.StateFlag.State_Selected
        area = QRectF(option.rect).adjusted(_GUTTER, _GUTTER, -_GUTTER, -_GUTTER)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(theme.RAISED if chosen else theme.PANEL))
        painter.drawRoundedRect(area, theme.RADIUS, theme.RADIUS)
        cards.paint_card(painter, area, cards.items[index.row()])
        if chosen or option.state & QStyle.StateFlag.State_HasFocus:
            painter.setOpacity(1)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(theme.colour(theme.ACCENT if chosen else theme.FAINT), 2))
            painter.drawRoundedRect(area, theme.RADIUS, theme.RADIUS)
        painter.restore()
