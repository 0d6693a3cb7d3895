"""The candidates as a scrolling grid of cards."""

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from analyst_app.faces.alignment import portrait
from analyst_app.report.qt_images import to_image
from analyst_app.session.candidates import PresentedCandidate, PresentedList
from analyst_app.ui.views.search.results.cards import (
    PHOTO_SHAPE,
    CardPainter,
    describe,
    text_height,
)
from analyst_app.ui.views.search.results.detail_choice import DetailChoice
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.table import Index
from analyst_app.ui.widgets.text import tooltip
from analyst_app.workflows.search.query import Candidate, SearchResult

_NARROWEST = 162
_INSET = 4
_SHORTEST_PHOTO = 116


class _Candidates(QAbstractListModel):
    def __init__(self, parent: QListView, presented: PresentedList) -> None:
        super().__init__(parent)
        self.outcomes = presented.outcomes
        self.result: SearchResult | None = None
        self.rows: tuple[PresentedCandidate, ...] = ()

    def load(self, presented: PresentedList) -> None:
        self.beginResetModel()
        self.result, self.rows = presented.result, presented.shown
        self.endResetModel()

    def known(self, row: int) -> Candidate | None:
        """From the latest result, since the check fills in the costly columns."""
        listed = self.rows[row].known
        return self.result.candidates[listed.rank - 1] if self.result and listed else None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        known, name = self.known(index.row()), self.rows[index.row()].label
        if role == Qt.ItemDataRole.DisplayRole:
            return name
        if role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            words = name
            if self.result and known:
                words = describe(self.result, known, self.outcomes(known.person_id))
            return tooltip(words) if role == Qt.ItemDataRole.ToolTipRole else words
        return None


class _Cards(QStyledItemDelegate):
    def __init__(self, grid: "CandidateGrid") -> None:
        super().__init__(grid)
        self._grid = grid
        self.photos: dict[PresentedCandidate, QImage] = {}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = self._grid.candidates
        candidate = model.rows[index.row()]
        area = QRectF(option.rect).adjusted(_INSET, _INSET, -_INSET, -_INSET)
        if candidate not in self.photos:
            height = round(self._grid.photo_height * self._grid.devicePixelRatioF())
            pixels = portrait(candidate.face, round(height / PHOTO_SHAPE), height)
            self.photos[candidate] = to_image(pixels)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        card, state = CardPainter(painter, area, self._grid.photo_height), QStyle.StateFlag
        card.frame(
            self.photos[candidate],
            selected=state.State_Selected in option.state,
            focused=self._grid.hasFocus(),
            hovered=state.State_MouseOver in option.state,
        )
        known = model.known(index.row())
        card.name(known.subject if known else candidate.label, known.rank if known else None)
        if model.result and known:
            card.decision(model.outcomes(known.person_id))
            card.scores(model.result, known, self._grid.details)
        painter.restore()


class CandidateGrid(QListView):
    opened = Signal()
    """A double click or Enter. `activated` would fire on one click on some desktops."""

    def __init__(self, presented: PresentedList, choice: DetailChoice) -> None:
        super().__init__()
        self._presented, self._choice = presented, choice
        self.details: tuple[str, ...] = ()
        """The titles of those that the cards show."""
        self.photo_height = _SHORTEST_PHOTO
        self.candidates = _Candidates(self, presented)
        self._cards = _Cards(self)
        self.setAccessibleName("Candidates")
        self.setModel(self.candidates)
        self.setItemDelegate(self._cards)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.selectionModel().currentChanged.connect(self._choose)
        self.doubleClicked.connect(self.opened)
        listen(self._load, presented.changed)
        choice.changed.connect(self._load)
        listen(self._fill_in, presented.checked)
        listen(self._repaint, presented.judged)
        listen(self._follow, presented.selection_changed)
        self._load()

    def _load(self) -> None:
        self.candidates.load(self._presented)
        self.details = self._choice.shown()
        self._fit_cards()
        self._follow()

    def _fill_in(self) -> None:
        self.candidates.result = self._presented.result
        self._repaint()

    def _repaint(self) -> None:
        self.viewport().update()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._presented.select(self.candidates.rows[index.row()].person_id)

    def _follow(self) -> None:
        for row, candidate in enumerate(self.candidates.rows):
            if candidate is self._presented.selected:
                self.setCurrentIndex(self.candidates.index(row))

    def _fit_cards(self) -> None:
        """Share the width among as many cards as fit. On a low screen the photos give way."""
        room = self.viewport().width() - 1
        width = max(room // max(1, room // _NARROWEST), 100)
        self._cards.photos.clear()
        rest = text_height(self.candidates.result, len(self.details)) + 2 * _INSET
        fitting = max(self.viewport().height() - rest, _SHORTEST_PHOTO)
        self.photo_height = min(round((width - 2 * _INSET) * PHOTO_SHAPE), fitting)
        self.setGridSize(QSize(width, self.photo_height + rest))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_cards()
        super().resizeEvent(event)
