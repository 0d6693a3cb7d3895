"""The probe's views, as thumbnails."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from analyst_app.report.qt_images import to_image
from analyst_app.session.draft import Draft
from analyst_app.session.probe import Probe
from analyst_app.session.search import LiveSearch
from analyst_app.ui import theme
from analyst_app.ui.widgets.images import photo_icon
from analyst_app.ui.widgets.text import tooltip
from analyst_app.ui.widgets.viewport import Viewport, render

_SIDE = 40


class ViewStrip(QListWidget):
    def __init__(self, probe: Probe, search: LiveSearch) -> None:
        super().__init__()
        self._probe, self._search = probe, search
        self._shown: tuple[Draft, ...] = ()
        self.setAccessibleName("Views of the person")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setIconSize(QSize(_SIDE, _SIDE))
        self.setFixedHeight(_SIDE + 8)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(probe.choose)

    def refresh(self) -> None:
        self.blockSignals(True)
        if self._probe.drafts != self._shown:
            self._shown = self._probe.drafts
            self.clear()
            for draft in self._shown:
                self.addItem(self._item(draft))
        for row, draft in enumerate(self._shown):
            self._describe(self.item(row), draft)
        self.setCurrentRow(self._probe.index)
        self.blockSignals(False)

    def _item(self, draft: Draft) -> QListWidgetItem:
        picture, marks = draft.picture, draft.landmarks
        width, height = picture.size
        if marks:
            view = Viewport(marks.eye_centre, _SIDE / (3 * marks.size))
        else:
            view = Viewport((width / 2, height / 2), _SIDE / min(width, height))
        pixels = render(picture.pixels, view, (_SIDE, _SIDE), self.devicePixelRatioF())
        icon = photo_icon(to_image(draft.adjustments.apply(pixels)))
        item = QListWidgetItem(icon, "")
        item.setForeground(theme.colour(theme.WARNING))
        return item

    def _describe(self, item: QListWidgetItem, draft: Draft) -> None:
        word, words = "" if draft.view else "no eyes", draft.picture.origin.label
        if draft in self._search.disagreeing:
            fate = "pooled" if self._search.options.pool_all else "left out"
            word, words = f"▲ {fate}", f"{words} seems to show somebody else, and is {fate}."
        item.setText(word)
        item.setToolTip(tooltip(f"View {self.row(item) + 1}, {words}"))
        item.setData(Qt.ItemDataRole.AccessibleTextRole, words)
