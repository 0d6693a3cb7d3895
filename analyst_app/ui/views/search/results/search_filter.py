"""The filter by details, tied to the search and to the open gallery's columns."""

from collections.abc import Sequence

from PySide6.QtGui import QKeySequence, QShowEvent

from analyst_app.session import Session
from analyst_app.storage.gallery import Condition, DetailColumn
from analyst_app.ui.views.common.filter import DetailFilter
from analyst_app.ui.widgets.layout import holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import label

_INDEXING = "search-details"


class SearchFilter(DetailFilter):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._indexed: str | None = None
        """The digest of the gallery whose columns were asked for."""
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
        self.edit.setEnabled(allowed and bool(self._columns))
        self.reset.setEnabled(allowed and bool(where))

    def _start_over(self) -> None:
        self._session.jobs.cancel(_INDEXING)
        self._indexed = None
        self.set_conditions(self.conditions)
        self._offer(())
        self._index()

    def _index(self) -> None:
        """This also builds the index, so that the first filtered search does not wait for it."""
        gallery, state = self._session.gallery.current, self._session.gallery.state
        if gallery and state and state.digest != self._indexed and self.isVisible():
            self._indexed = state.digest
            self._session.jobs.start(
                "",
                lambda _: gallery.details().columns(),
                self._offer,
                key=_INDEXING,
                ended=self._ended,
            )

    def _offer(self, columns: Sequence[DetailColumn]) -> None:
        self.set_columns(columns)
        self._follow()

    def _ended(self) -> None:
        if not (self._columns or self._session.jobs.running(_INDEXING)):
            self._indexed = None  # If it was cancelled, the next showing tries again.
