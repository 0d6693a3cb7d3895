"""The People tab: a filter, the grid, and the selected person."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.ui.views.gallery import listings
from analyst_app.ui.views.gallery.grid import TileGrid
from analyst_app.ui.views.gallery.person import PersonPanel
from analyst_app.ui.widgets.layout import column, holder, row, splitter
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import label

_KEY = "gallery-people"
_TYPING_PAUSE_MS = 120


class PeopleTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed_words: str | None = None
        self.filter = QLineEdit(placeholderText="Filter by name or detail", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter")
        self.filter.setFixedWidth(320)
        self.count = label(role="muted")
        self.grid = TileGrid(session.jobs, "People", (108, 124), lines=2)
        self.person = PersonPanel(session)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(EmptyState("search", "Nobody matches", "Try fewer or shorter words."))
        left = holder(column(row(self.filter, self.count, None, gap=12), self._pages))
        parts = splitter("gallery-people", (left, 920), (self.person, 340), grow=0)
        self.setLayout(column(parts))
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(self.reload)
        self.filter.textChanged.connect(lambda: self._typing.start())
        self.filter.returnPressed.connect(self.grid.setFocus)
        self.grid.selection_changed.connect(self._show_person)
        self.grid.activated.connect(self.person.rename.trigger)

    def clear(self) -> None:
        """Forget the last gallery at once: its ids mean other people in the next."""
        self._session.jobs.cancel(_KEY)
        self.filter.clear()
        self._typing.stop()
        self._listed_words = None
        self.grid.show_listing(listings.Listing(), afresh=True)
        self._show_person()

    def reload(self) -> None:
        words, selected = self.filter.text(), self.grid.selected
        if gallery := self._session.gallery.current:
            self._session.jobs.start(
                "",
                lambda _: (words, selected, listings.people(gallery, words, selected)),
                self._listed,
                key=_KEY,
            )

    def _listed(self, result: tuple[str, int | None, listings.Listing]) -> None:
        words, selected, listing = result
        if selected != self.grid.selected:  # The user moved on meanwhile.
            self.reload()
            return
        self.grid.show_listing(listing, afresh=words != self._listed_words)
        self._listed_words = words
        self.count.setText(counted(listing.count, "person", "people"))
        self._pages.setCurrentIndex(int(bool(words) and not listing.count))
        self._show_person()

    def _show_person(self) -> None:
        self.person.show_person(self.grid.selected)
