"""The People tab: the filters, the grid, and the selected person."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.ui.views.common.gallery_filter import LARGE, GalleryFilter
from analyst_app.ui.views.gallery.people.finder import PeopleFinder
from analyst_app.ui.views.gallery.people.panel import PersonPanel
from analyst_app.ui.widgets.controls import action, tool_button
from analyst_app.ui.widgets.layout import column, splitter
from analyst_app.ui.widgets.notices import Banner

_DOUBTS = "gallery-doubts"
_HEAD_START_MS = 600
"""The first thumbnails go ahead of counting a large gallery's details."""


class PeopleTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.finder = PeopleFinder(session.jobs, "People")
        self.grid = self.finder.grid
        self.details = GalleryFilter(session, "gallery-columns")
        self.finder.bar.insertWidget(1, self.details, 100)
        self.person = PersonPanel(session)
        self.only_doubted = action(
            self, "Show only those to review", self._narrow, "Ctrl+Shift+U", "filter"
        )
        self.only_doubted.setCheckable(True)
        self.doubts = Banner(tool_button(self.only_doubted, True))
        self.commands = [self.details.edit, self.only_doubted, *self.person.commands]
        parts = splitter("gallery-people", (self.finder, 900), (self.person, 360), grow=0)
        self.setLayout(column(self.doubts, parts, grow=parts))
        self._later = QTimer(self, singleShot=True, interval=_HEAD_START_MS)
        self._later.timeout.connect(self.details.follow_gallery)
        self.details.changed.connect(self._narrow)
        self.finder.refused.connect(self.details.reset.trigger)  # Its column may have been erased.
        self.finder.listed.connect(self._show_person)
        self.grid.selection_changed.connect(self._show_person)
        self.grid.activated.connect(self.person.edit.trigger)
        self.clear()

    def clear(self) -> None:
        self._session.jobs.cancel(_DOUBTS)
        self.finder.clear()
        self.details.forget_columns()
        self.details.set_conditions(())
        self._show_doubts(0)
        self._show_person()

    def reload(self) -> None:
        gallery, state = self._session.gallery.current, self._session.gallery.state
        if gallery and state:
            self.finder.show_gallery(gallery)
            jobs = self._session.jobs
            jobs.start("", lambda _: gallery.count_doubted(), self._show_doubts, key=_DOUBTS)
            if state.people > LARGE:
                self._later.start()
            else:
                self.details.follow_gallery()

    def enable(self) -> None:
        self.person.enable()

    def _narrow(self) -> None:
        conditions, doubted = self.details.conditions, self.only_doubted.isChecked()
        self.finder.narrowing = replace(
            self.finder.narrowing, conditions=conditions, doubted=doubted
        )
        self.finder.reload()

    def _show_doubts(self, count: int) -> None:
        told = (
            f"{counted(count, 'person', 'people')} may be several: the earlier version joined all "
            "rows of one name. Split them and edit their records, or keep them as one."
        )
        self.doubts.say(told if count else "", "warning")
        if not count and self.only_doubted.isChecked():
            self.only_doubted.setChecked(False)
            self._narrow()
        self.only_doubted.setEnabled(bool(count))

    def _show_person(self) -> None:
        self.person.show_person(self.grid.selected)
