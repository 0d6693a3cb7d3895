"""The Evidence view's frame: its tabs, what spans them, and what shows when there is nothing."""

from functools import partial

from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar, QWidget

from analyst_app.session import Session
from analyst_app.session.evidence.finding import Finder
from analyst_app.session.evidence.live_board import LiveBoard
from analyst_app.ui import theme
from analyst_app.ui.views.common import commands, intake
from analyst_app.ui.views.evidence import wanted
from analyst_app.ui.views.evidence.alerts import AlertsTab
from analyst_app.ui.views.evidence.exhibits import ExhibitsTab
from analyst_app.ui.views.evidence.scan_banner import ScanBanner
from analyst_app.ui.views.evidence.search_all import SearchAll
from analyst_app.ui.views.evidence.wall.tab import WallTab
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, action_button, button, menu_button, tool_button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.ui.widgets.text import tooltip
from analyst_app.workflows.evidence import curating

UNKNOWNS, EXHIBITS, ALERTS = range(3)
_HOW = (
    "Drop clips, stills, folders or zips here. Each file becomes an exhibit of the case, and its "
    "faces are sorted into unknown people. A subfolder's name is taken for its camera."
)
_REVIEW = "During a review, names, leads and who stands out are hidden, and faces stay as sorted."
_READ_ONLY = "This case is read-only. You can look through it, but not add to it or sort its faces."


class EvidenceView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.live, self.finder = LiveBoard(session), Finder(session)
        self.wall = WallTab(session, self.live, self.finder)
        self.exhibits = ExhibitsTab(session, self.live)
        self.alerts = AlertsTab(session)
        self._parts = self.wall, self.exhibits, self.alerts
        self.scan, self.search_all = ScanBanner(session, self.live), SearchAll(session, self.live)
        self.first_focus = self.wall.cards
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Parts of the evidence")
        for _ in self._parts:
            self.tabs.addTab("")
        self._make_actions()
        self._lay_out()
        self.tabs.currentChanged.connect(self._refresh)
        self.alerts.recheck.triggered.connect(self.show_alerts)
        self.search_all.finished.connect(self.wall.choose_unknown)
        self.search_all.run.triggered.connect(self._show_wall)
        listen(self._refresh, self.live.changed, session.rechecks.changed, session.gallery.changed)
        listen(self._refresh, session.scans.changed)
        listen(self._show_unknown, session.unknown_wanted)
        listen(self._show_found, self.finder.changed)
        listen(self.finder.find_person, session.person_sought)
        self._refresh()

    def show_alerts(self) -> None:
        self.tabs.setCurrentIndex(ALERTS)

    def _show_unknown(self, number: int) -> None:
        self._show_wall()
        self.wall.choose_unknown(number)

    def showEvent(self, event: QShowEvent) -> None:
        self.live.set_in_sight(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.live.set_in_sight(False)

    def _make_actions(self) -> None:
        session, new = self._session, partial(action, self)
        self.add_folder = new("Add a folder…", self._choose_folder, "Ctrl+I", "open")
        tip = "Clips, stills, documents or zips"
        self.add_files = new("Add files…", self._choose_files, "Ctrl+Shift+I", "add", tip)
        self.undo = new("Undo", partial(self.live.edit, curating.undo), "Ctrl+Z", "undo")
        self.undo.setAutoRepeat(False)
        photo = partial(wanted.by_photo, session, self.finder, self)
        self.find_photo = new("Find the person in a photo…", photo, "Ctrl+F", "photo")
        person = partial(wanted.PersonChoice, session, self.finder, self)
        self.find_person = new("Find a person of the gallery…", person, "Ctrl+Shift+F", "gallery")
        line = QAction(self)
        line.setSeparator(True)
        self.menu_actions = [
            *(self.add_folder, self.add_files, self.scan.resume, self.undo, self.search_all.run),
            *(self.find_photo, self.find_person, self.alerts.recheck, line),
            *(command for part in self._parts for command in part.commands),
        ]

    def _lay_out(self) -> None:
        self._open = button(
            "Open a case…", partial(commands.open_case, self._session, self), "case"
        )
        offers = action_button(self.add_folder), action_button(self.add_files), self._open
        self.empty = EmptyState("evidence", "", "", *offers)
        self._pages = QStackedWidget()
        for page in (*self._parts, self.empty):
            self._pages.addWidget(page)
        finding = QMenu(self)
        finding.addActions([self.find_photo, self.find_person])
        self._find = menu_button("Find this person", finding, "Rank the sightings against somebody")
        tools = (tool_button(each, True) for each in (self.undo, self.add_folder, self.add_files))
        top = row(self.tabs, None, *tools, self._find, self.search_all.button)
        self.locked = Banner()
        parts = top, self.locked, self.scan, self.search_all, self._pages
        self.setLayout(column(*parts, grow=self._pages, margin=theme.MARGIN))

    def _refresh(self) -> None:
        session, board, part = self._session, self.live.board, self._parts[self.tabs.currentIndex()]
        active = len(board.entries) - board.dismissed if board else 0
        counts = active, len(board.exhibits) if board else 0, len(session.rechecks.lines)
        for at, title in enumerate(("Unknowns", "Exhibits", "Alerts")):
            self.tabs.setTabText(at, f"{title}  {counts[at]:,}" if counts[at] else title)
        if board and board.faulty:
            self.tabs.setTabText(EXHIBITS, f"Exhibits  {counts[1]:,} · {board.faulty:,} to check")
        listed = board and (board.entries if part is self.wall else board.exhibits or board.refused)
        self._pages.setCurrentWidget(part if listed or part is self.alerts else self.empty)
        self.empty.set_text(*self._why_empty())
        self._open.setVisible(session.case.current is None)
        locked = _READ_ONLY if board and board.presented.is_whole else _REVIEW
        self.locked.say(locked if board and not self.live.editable else "")
        for each in self._parts:
            for command in each.commands:
                command.setVisible(each is self._pages.currentWidget())
        self.wall.side.offer_steps()  # A hidden action counts as disabled.
        self._enable()

    def _enable(self) -> None:
        session, board = self._session, self.live.board
        step = board.undoable if board and self.live.editable else ""
        self.undo.setEnabled(bool(step))
        self.undo.setToolTip(tooltip(f"Undo: {step}" if step else "Undo"))
        findable = bool(board and board.entries and board.presented.is_whole)
        self._find.setEnabled(findable)
        self.find_photo.setEnabled(findable)
        self.find_person.setEnabled(findable and session.gallery.current is not None)

    def _why_empty(self) -> tuple[str, str]:
        board = self.live.board
        if self._session.case.current and board is None:
            return "Reading the case…", ""
        if self._session.scans.job:
            return "Looking for faces…", "They appear here as they are found."
        if board and (board.exhibits or board.refused):
            return (
                "No face so far",
                "Exhibits says what became of each file, and opens any of them.",
            )
        return "Who is in the footage?", _HOW

    def _show_wall(self) -> None:
        self.tabs.setCurrentIndex(UNKNOWNS)

    def _show_found(self) -> None:
        if self.finder.found:
            self._show_wall()

    def _choose_folder(self) -> None:
        if folder := dialogs.open_folder(self, "Add a folder of evidence"):
            intake.add_evidence(self._session, self, [folder])

    def _choose_files(self) -> None:
        if paths := dialogs.open_files(self, "Add clips, stills, documents or zips"):
            intake.add_evidence(self._session, self, paths)
