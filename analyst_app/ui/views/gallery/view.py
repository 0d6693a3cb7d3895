"""The Gallery view's frame: tabs, gallery-wide commands, and what shows when there is nothing."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.storage.gallery import Change
from analyst_app.ui import theme
from analyst_app.ui.views.common import commands
from analyst_app.ui.views.gallery import edits
from analyst_app.ui.views.gallery.duplicates import DuplicatesTab
from analyst_app.ui.views.gallery.importing.intake import Intake
from analyst_app.ui.views.gallery.log import LogTab
from analyst_app.ui.views.gallery.people.tab import PeopleTab
from analyst_app.ui.views.gallery.review import ReviewTab
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, action_button, allow, button, tool_button
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import tooltip
from analyst_app.workflows.export.face_list import export_face_list
from analyst_app.workflows.gallery.originals import Relinked, relink

PEOPLE, REVIEW, DUPLICATES, LOG = range(4)
_CHANGES = "gallery-changes"
_HOW_TO_ADD = (
    "Add a folder of photos (a folder a person, or one flat folder), a face list from a "
    "spreadsheet, or ANSI/NIST records. Eyes are found automatically."
)


class GalleryView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.intake = Intake(session)
        self.people = PeopleTab(session)
        self.review = ReviewTab(session)
        self.duplicates = DuplicatesTab(session)
        self.log = LogTab(session)
        self._parts = (self.people, self.review, self.duplicates, self.log)
        self.first_focus = self.people.grid
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Parts of the gallery")
        for title in ("People", "Review queue", "Duplicates", "Log"):
            self.tabs.addTab(title)
        self._make_actions()
        self._lay_out()
        self.tabs.currentChanged.connect(self.refresh)
        self.tabs.currentChanged.connect(self._withdraw_offer)
        self.intake.begun.connect(self.refresh)
        self.intake.review_wanted.connect(self.review.begin_with_newest)
        self.intake.review_wanted.connect(self._focus_review)
        self.intake.suspected.connect(self.duplicates.add)
        self.intake.duplicates_wanted.connect(self._focus_duplicates)
        self.duplicates.find_all.triggered.connect(self._focus_duplicates)
        self.duplicates.counted.connect(self._count_suspects)
        self.people.person.photos_wanted.connect(self.intake.add_to)
        self.log.verify.triggered.connect(lambda: self.tabs.setCurrentIndex(LOG))
        listen(self._start_over, session.gallery.changed)
        listen(self.refresh, session.gallery.updated)

    def add_source(self, *sources: Path) -> None:
        """Offer to enrol folders, lists or photos, in a new gallery if none is open."""
        self.intake.offer(sources)

    def _make_actions(self) -> None:
        self.export = action(self, "Export face list…", self._export, "Ctrl+E", "export")
        self.relink = action(
            self,
            "Relink originals…",
            self._relink,
            "Ctrl+Shift+L",
            "link",
            "Find originals that have moved, by their content, under a folder that you choose",
        )
        self._find = action(self, "Find a person", self._focus_filter, "Ctrl+F", "search")
        self._to_review = action(self, "Review queue", self._focus_review, "Ctrl+R", "eyes")
        self.undo = action(self, "Undo", self._undo, "Ctrl+Z", "undo")
        self.undo.setEnabled(False)
        self.undo.setAutoRepeat(False)
        self._gallery_wide = [self._find, self._to_review, self.duplicates.find_all]
        self._gallery_wide += [self.export, self.relink, self.log.verify]
        self._tabs_with_commands = (self.people, self.review, self.duplicates)
        line = QAction(self)
        line.setSeparator(True)
        self.menu_actions = [
            *(self.intake.add_folder, self.intake.add_files, self.undo, *self._gallery_wide, line),
            *(command for tab in self._tabs_with_commands for command in tab.commands),
        ]

    def _lay_out(self) -> None:
        folder, files = self.intake.add_folder, self.intake.add_files
        self._open = button(
            "Open a gallery…", lambda: commands.open_gallery(self._session, self), "gallery"
        )
        offers = action_button(folder, "primary"), action_button(files), self._open
        self._empty = EmptyState("gallery", "", _HOW_TO_ADD, *offers)
        self._pages = QStackedWidget()
        for page in (*self._parts, self._empty):
            self._pages.addWidget(page)
        shown = self.undo, folder, files, self.export, self.relink
        tools = (tool_button(each, True) for each in shown)
        self._top = holder(column(row(self.tabs, None, *tools), self.intake))
        self.setLayout(column(self._top, self._pages, grow=self._pages, margin=theme.MARGIN))

    def refresh(self) -> None:
        """Only the tab in sight reads the gallery."""
        state = self._session.gallery.state
        part = self._parts[self.tabs.currentIndex()]
        empty = not state or (part is self.people and not state.people and not self.intake.busy)
        heading = "This gallery is empty" if state else "Start a gallery"
        self._empty.set_text(heading, _HOW_TO_ADD)
        self._open.setVisible(not state)
        page = self._empty if empty else part
        self._pages.setCurrentWidget(page)
        usable = bool(state)
        self._top.setVisible(usable)
        waiting = f" ({state.waiting:,})" if state and state.waiting else ""
        self.tabs.setTabText(REVIEW, f"Review queue{waiting}")
        for command in self._gallery_wide:
            command.setEnabled(usable)
        denial = self._session.gallery.denied.editing
        allow(self.relink, usable, denial)
        for command in (self.intake.add_folder, self.intake.add_files):
            allow(command, True, denial)
        if part.isVisible():
            part.reload()
        for tab in self._tabs_with_commands:
            for command in tab.commands:
                command.setVisible(tab is part)  # All of them would outgrow a small screen.
            tab.enable()
        if self.isVisible() and (gallery := self._session.gallery.current):
            self._session.jobs.start(
                "", lambda _: gallery.changes(1), self._offer_undo, key=_CHANGES
            )

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self._session.gallery.recount()  # Another process may have changed it.

    def _start_over(self) -> None:
        self.intake.hide()
        self._session.jobs.cancel(_CHANGES)
        self._offer_undo([])
        for part in self._parts:
            part.clear()
        self.tabs.setCurrentIndex(PEOPLE)
        self.refresh()

    def _withdraw_offer(self, tab: int) -> None:
        if tab == REVIEW:
            self.intake.withdraw_review()
        elif tab == DUPLICATES:
            self.intake.withdraw_duplicates()

    def _focus_filter(self) -> None:
        self.tabs.setCurrentIndex(PEOPLE)
        self.people.finder.words.setFocus()
        self.people.finder.words.selectAll()

    def _focus_duplicates(self) -> None:
        self.intake.withdraw_duplicates()
        self.tabs.setCurrentIndex(DUPLICATES)
        self.duplicates.table.setFocus()

    def _count_suspects(self, count: int) -> None:
        self.tabs.setTabText(DUPLICATES, f"Duplicates ({count:,})" if count else "Duplicates")

    def _offer_undo(self, changes: list[Change]) -> None:
        self.undo.setText(f"Undo {edits.in_words(changes[0])}" if changes else "Undo")
        denial = self._session.gallery.denied.editing
        self.undo.setToolTip(tooltip(denial or self.undo.text()))
        self.undo.setData(changes[0].id if changes else None)
        self.undo.setEnabled(bool(changes) and not denial)

    def _undo(self) -> None:
        if gallery := self._session.gallery.current:
            edits.undo(self._session, gallery, self.undo.data())

    def _focus_review(self) -> None:
        self.intake.withdraw_review()
        self.tabs.setCurrentIndex(REVIEW)
        self.review.canvas.setFocus()

    def _export(self) -> None:
        gallery = self._session.gallery.current
        if not gallery:
            return
        name = f"{gallery.name}.csv"
        if to := commands.ask_destination(self, "Export face list", name, "Face lists (*.csv)"):
            session = self._session

            def written(outcome: tuple[int, list[str]]) -> None:
                count, warnings = outcome
                told = " ".join((f"Saved {counted(count, 'photo')} to {to.path}.", *warnings))
                session.report(told, "warning" if warnings else "info")
                session.case.edited.emit()

            work = partial(export_face_list, gallery, to, session.case.current)
            session.jobs.start("Exporting", work, written, key=f"export to {to.path}")

    def _relink(self) -> None:
        gallery = self._session.gallery.current
        if gallery and (folder := dialogs.open_folder(self, "Where are the originals now?")):
            self._session.jobs.start(
                "Relinking originals",
                lambda progress: relink(gallery, folder, progress),
                self._relinked,
                key="gallery-relink",
            )

    def _relinked(self, result: Relinked) -> None:
        self._session.report(result.summary, "warning" if result.lost else "info")
        self._session.gallery.recount()
