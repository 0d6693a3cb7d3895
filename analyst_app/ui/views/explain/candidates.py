"""The search's candidates as a narrow list, for stepping between them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLayout,
    QListWidget,
    QSizePolicy,
    QStyle,
    QStyleOptionViewItem,
    QWidget,
)

from analyst_app.base.progress import Progress, tracked
from analyst_app.faces.alignment import portrait
from analyst_app.report.qt_images import to_image
from analyst_app.session.candidates import PresentedCandidate, PresentedList
from analyst_app.session.jobs import Jobs
from analyst_app.ui import theme
from analyst_app.ui.views.explain.figure import write_line
from analyst_app.ui.widgets.controls import action, tool_button
from analyst_app.ui.widgets.delegate import PaintedItems
from analyst_app.ui.widgets.images import draw_fitted
from analyst_app.ui.widgets.layout import Card, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.table import Index
from analyst_app.ui.widgets.text import label, tooltip
from analyst_app.workflows.search.score_text import both_names, rank_figure

_PORTRAIT = QSize(34, 40)
_LEFT = Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class CandidateList(Card):
    """In the grid's order, or in that of the ranks given to `rerank`."""

    def __init__(self, presented: PresentedList, jobs: Jobs) -> None:
        self.list = QListWidget()
        self.caption = label(role="caption", wrap=True)
        super().__init__("Candidates", self.caption, self.list, grow=self.list)
        self._presented, self._jobs = presented, jobs
        self.shown: list[PresentedCandidate] = []
        self.portraits: dict[int, QImage] = {}
        self._pictured: object = None
        self._ranks: Mapping[int, int] | None = None
        self._ranked_by = ""
        self.exact_ranks: int | None = None
        self.steps = [
            action(self, "Previous candidate", partial(self._step, -1), "[", "up"),
            action(self, "Next candidate", partial(self._step, 1), "]", "down"),
        ]
        for step in self.steps:
            self.header.addWidget(tool_button(step))
        self.header.setSpacing(0)
        self.body.setContentsMargins(theme.MARGIN, 7, theme.GAP, theme.GAP)
        self.setMinimumWidth(204)
        self.setMaximumWidth(280)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.list.setAccessibleName("Candidates")
        self.list.setStyleSheet("QListWidget { background: transparent; }")
        self.list.setItemDelegate(_RowDelegate(self))
        self.list.setUniformItemSizes(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._choose)
        listen(self._refresh, presented.selection_changed)

    def beside(self, panels: QWidget | QLayout) -> QHBoxLayout:
        """A whole view, with this list at its right. A wide screen gives names more room."""
        line = row(panels, self, margin=theme.MARGIN)
        line.setStretch(0, 6)
        line.setStretch(1, 1)
        return line

    def rerank(
        self, ranks: Mapping[int, int] | None, ranked_by: str = "", exact_ranks: int | None = None
    ) -> None:
        self._ranks, self._ranked_by, self.exact_ranks = ranks, ranked_by, exact_ranks
        self._refresh()

    def rank_of(self, candidate: PresentedCandidate) -> int | None:
        if not (known := candidate.known):
            return None
        return known.rank if self._ranks is None else self._ranks.get(known.person_id)

    def note_on(self, candidate: PresentedCandidate) -> str:
        known = candidate.known
        return f"grid rank {known.rank}" if known and self._ranks is not None else ""

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        presented, result = self._presented, self._presented.result
        self.shown = sorted(presented.shown, key=lambda each: self.rank_of(each) or 1 << 62)
        place = self.shown.index(presented.selected) if presented.selected else -1
        self.list.blockSignals(True)
        if self.list.count() != len(self.shown):
            self.list.clear()
            self.list.addItems([""] * len(self.shown))
        for index, candidate in enumerate(self.shown):
            item, name = self.list.item(index), candidate.label
            item.setText(name)
            item.setToolTip(tooltip(name))
        self.list.setCurrentRow(place)
        self.list.blockSignals(False)
        self.list.viewport().update()
        self.steps[0].setEnabled(place > 0)
        self.steps[1].setEnabled(0 <= place < len(self.shown) - 1)
        unranked = "Shuffled for blind review" if self.shown else "None yet"
        self.caption.setText(
            f"By {both_names(self._ranked_by or result.ranked_by)}" if result else unranked
        )
        if presented.shown is not self._pictured:
            self._picture()

    def _picture(self) -> None:
        self._pictured, self.portraits = self._presented.shown, {}
        work = partial(_portraits, self._presented.shown)
        self._jobs.start("", work, self._show_portraits, key=f"portraits-{id(self)}")

    def _show_portraits(self, portraits: dict[int, QImage]) -> None:
        self.portraits = portraits if self._pictured is self._presented.shown else {}
        self.list.viewport().update()

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._presented.select(self.shown[index].person_id)

    def _step(self, by: int) -> None:
        self.list.setCurrentRow(self.list.currentRow() + by)


class _RowDelegate(PaintedItems):
    def __init__(self, owner: CandidateList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _PORTRAIT.height() + 6)

    def draw(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        owner, area = self._owner, QRectF(option.rect)
        candidate = owner.shown[index.row()]
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(theme.colour(theme.ACCENT, 1.0 if focused else 0.0))
            painter.setBrush(theme.colour(theme.ACTION, 0.45))
            painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        picture = QRectF(area.left() + 3, area.top() + 3, _PORTRAIT.width(), _PORTRAIT.height())
        draw_fitted(painter, picture, owner.portraits.get(candidate.person_id, QImage()))
        words, rank = area.adjusted(picture.width() + 11, 4, -6, -4), owner.rank_of(candidate)
        painter.setPen(theme.colour(theme.TEXT))
        if rank:
            painter.setFont(theme.font(14, bold=True))
            taken = painter.drawText(words, _RIGHT, rank_figure(rank, owner.exact_ranks))
            words.setRight(taken.left() - 6)
        if note := owner.note_on(candidate):
            write_line(painter, words.adjusted(0, words.height() / 2, 0, 0), note, 11, side=_LEFT)
            words.setHeight(words.height() / 2)
        write_line(painter, words, index.data(), 13, theme.TEXT, _LEFT)


def _portraits(candidates: tuple[PresentedCandidate, ...], progress: Progress) -> dict[int, QImage]:
    """At twice their size on screen, to be sharp on any display."""
    width, height = 2 * _PORTRAIT.width(), 2 * _PORTRAIT.height()
    return {
        each.person_id: to_image(portrait(each.face, width, height))
        for each in tracked(candidates, "", progress)
    }
