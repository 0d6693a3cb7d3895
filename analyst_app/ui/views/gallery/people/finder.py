"""A gallery's people in a grid, narrowed by words, by details, or to those in doubt."""

from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from analyst_app.base.wording import counted
from analyst_app.session.jobs import Jobs
from analyst_app.storage.gallery import Gallery
from analyst_app.ui.views.gallery import listings
from analyst_app.ui.views.gallery.grid import TileGrid
from analyst_app.ui.views.gallery.listings import Listing, Narrowing
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import label

_TYPING_PAUSE_MS = 120


class PeopleFinder(QWidget):
    listed = Signal()
    refused = Signal(str)

    def __init__(self, jobs: Jobs, name: str) -> None:
        super().__init__()
        self._jobs, self._key = jobs, f"listing of {name}"
        self._gallery: Gallery | None = None
        self._shown: Narrowing | None = None
        self.narrowing = Narrowing()
        """Its words are ignored, for those in the field."""
        self.words = QLineEdit(placeholderText="Find by name or detail", clearButtonEnabled=True)
        self.words.setAccessibleName("Find by name or detail")
        self.words.setFixedWidth(280)
        self.count = label(role="muted")
        self.grid = TileGrid(jobs, name)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(EmptyState("search", "Nobody matches", "Ask for less."))
        self.bar = row(self.words, None, self.count)
        self.setLayout(column(self.bar, self._pages))
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(self.reload)
        self.words.textChanged.connect(lambda: self._typing.start())
        self.words.returnPressed.connect(self.grid.setFocus)

    def clear(self) -> None:
        """Forget the last gallery at once: its ids mean other people in the next."""
        self._jobs.cancel(self._key)
        self.words.clear()
        self._typing.stop()
        self._gallery, self._shown, self.narrowing = None, None, Narrowing()
        self.grid.show_listing(Listing(), afresh=True)

    def show_gallery(self, gallery: Gallery) -> None:
        self._gallery = gallery
        self.reload()

    def reload(self) -> None:
        wanted, selected = replace(self.narrowing, words=self.words.text()), self.grid.selected
        if gallery := self._gallery:
            self._jobs.start(
                "",
                lambda _: (wanted, selected, listings.people(gallery, wanted, selected)),
                self._list,
                self._refuse,
                key=self._key,
            )

    def _list(self, result: tuple[Narrowing, int | None, Listing]) -> None:
        wanted, selected, listing = result
        if selected != self.grid.selected:  # The user moved on meanwhile.
            self.reload()
            return
        self.grid.show_listing(listing, afresh=wanted != self._shown)
        self._shown = wanted
        self.count.setText(counted(listing.count, "person", "people"))
        self._pages.setCurrentIndex(int(wanted != Narrowing() and not listing.count))
        self.listed.emit()

    def _refuse(self, problem: str) -> None:
        self._jobs.problem.emit(problem)
        self.refused.emit(problem)
