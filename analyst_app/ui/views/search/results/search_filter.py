"""The filter by details, tied to the search and to the open gallery's columns."""

from PySide6.QtGui import QKeySequence, QShowEvent

from analyst_app.session import Session
from analyst_app.storage.gallery import Condition
from analyst_app.ui.views.common.gallery_filter import GalleryFilter
from analyst_app.ui.widgets.layout import holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import label


class SearchFilter(GalleryFilter):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "search-details")
        kept = label("Anyone with no value stays in.", "caption")
        self.in_force = holder(row(label("Only", "muted"), self.summary, self._reset, None, kept))
        """The conditions on a line of their own, where none is cut short."""
        self.reset.setShortcut(QKeySequence("Ctrl+Shift+X"))
        self.changed.connect(self._apply)
        listen(self._follow, session.search.options_changed, session.review.changed)
        listen(self._start_over, session.gallery.changed, session.case.changed)
        listen(self._index, session.gallery.updated)
        self.in_force.setParent(self)
        self._follow()

    @property
    def offered(self) -> bool:
        return self._session.review.allows_reranking and super().offered

    def showEvent(self, event: QShowEvent) -> None:
        self._index()

    def _apply(self, conditions: tuple[Condition, ...]) -> None:
        if self._session.review.allows_reranking:
            self._session.search.set_options(where=conditions)
        self._follow()

    def _follow(self) -> None:
        """In blind review the conditions are hidden: they are details of everybody listed."""
        where, allowed = self._session.search.options.where, self._session.review.allows_reranking
        if where != self.conditions:
            self.set_conditions(where)
        self.in_force.setVisible(allowed and bool(where))
        self.setEnabled(allowed)
        self.edit.setEnabled(self.offered)
        self.reset.setEnabled(allowed and bool(where))

    def _start_over(self) -> None:
        self.set_conditions(self.conditions)
        self.forget_columns()
        self._follow()
        self._index()

    def _index(self) -> None:
        if self.isVisible():
            self.follow_gallery()
