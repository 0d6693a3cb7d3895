"""The filter by details, tied to the search and to the open gallery's columns."""

from PySide6.QtGui import QKeySequence, QShowEvent

from analyst_app.session import Session
from analyst_app.storage.gallery import Condition
from analyst_app.ui.views.common.filter import in_words
from analyst_app.ui.views.common.gallery_filter import GalleryFilter
from analyst_app.ui.widgets.controls import action, action_button, dismiss_button
from analyst_app.ui.widgets.layout import holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import ElidedLabel, label


class SearchFilter(GalleryFilter):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "search-details")
        kept = label("Anyone with no value stays in.", "caption")
        self.in_force = holder(row(label("Only", "muted"), self.summary, self._reset, None, kept))
        """The conditions on a line of their own, where none is cut short."""
        self.reset.setShortcut(QKeySequence("Ctrl+Shift+X"))
        self.again = action(self, "Use the last filter", self._use_last, "Ctrl+Shift+U")
        self.again_link = action_button(self.again, "link", "Use it")
        self.last = ElidedLabel(role="muted")
        forget = dismiss_button(self, session.search.forget_last_filter)
        self.cleared = holder(row(self.last, self.again_link, forget, None, gap=4))
        """In the place of `in_force`, once the work has moved on to another person."""
        self.changed.connect(self._apply)
        listen(self._follow, session.search.options_changed, session.review.changed)
        listen(self._start_over, session.gallery.changed, session.case.changed)
        listen(self._index, session.gallery.updated)
        self.in_force.setParent(self)
        self.cleared.setParent(self)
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

    def _use_last(self) -> None:
        self._apply(self._session.search.last_filter)

    def _follow(self) -> None:
        """In blind review the conditions are hidden: they are details of everybody listed."""
        where, allowed = self._session.search.options.where, self._session.review.allows_reranking
        if where != self.conditions:
            self.set_conditions(where)
        self.in_force.setVisible(allowed and bool(where))
        self.setEnabled(allowed)
        self.edit.setEnabled(self.offered)
        self.reset.setEnabled(allowed and bool(where))
        last = self._session.search.last_filter if allowed and not where else ()
        self.again.setEnabled(bool(last))
        self.last.setText(f"Not filtered. The last filter was {in_words(last)}.")
        self.cleared.setVisible(bool(last))

    def _start_over(self) -> None:
        self.set_conditions(self.conditions)
        self.forget_columns()
        self._follow()
        self._index()

    def _index(self) -> None:
        if self.isVisible():
            self.follow_gallery()
