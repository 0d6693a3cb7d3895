"""What rechecks have raised, in every case that this user has left open."""

from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.report.qt_images import to_image
from analyst_app.session import Session
from analyst_app.session.evidence.alerts import AlertLine
from analyst_app.session.reopen import reopen_search
from analyst_app.ui.views.common import commands
from analyst_app.ui.widgets.controls import action, action_button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.ui.widgets.table import TextTable
from analyst_app.ui.widgets.text import label

_COLUMNS = {"Case": 170, "Unknown": 0, "Resembles": 0, "Why": 360, "Raised (UTC)": 152}
_NONE = (
    "After people are enrolled, the unknowns with no lead are searched again, in every case that "
    "you have opened and not closed. A new candidate who stands out is listed here."
)
_HOW = "Click an alert to open it. It is a reason to look, and stays until you give an opinion."
_MOST_PROBLEMS = 4


class AlertsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        run = session.rechecks.run
        tip = "Search the open gallery again for the unsolved faces of every open case"
        self.recheck = action(self, "Recheck unsolved faces", run, "Ctrl+R", "redo", tip)
        anyway = partial(run, without_network=True)
        self.without = action(self, "Recheck without the network", anyway, "Ctrl+Shift+R")
        self.open = action(self, "Open the alert", self._open, "Ctrl+D", "search")
        self.commands = [self.open, self.without]
        self.table = TextTable("Alerts", _COLUMNS)
        self.table.show_pictures({1: _own_face, 2: _other_face}, 66)
        self._without = action_button(self.without)
        self.report = Banner(self._without)
        self._empty = EmptyState("person", "")
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self.table)
        self._how = label(_HOW, "caption")
        below = row(action_button(self.recheck), None, self._how)
        self.setLayout(column(self.report, self._pages, below, grow=self._pages))
        self.table.clicked.connect(self.open.trigger)
        self.table.activated.connect(self.open.trigger)
        listen(self._refresh, session.rechecks.changed, session.gallery.changed)
        self._refresh()

    def _refresh(self) -> None:
        rechecks = self._session.rechecks
        lines, report = rechecks.lines, rechecks.report
        self.table.fill(lines, _cells)
        self._pages.setCurrentIndex(bool(lines))
        hidden = "Alerts are hidden during a review", "They would tell who stands out."
        self._empty.set_text(*(("No alerts", _NONE) if rechecks.allowed else hidden))
        said = (report.summary, *report.problems[:_MOST_PROBLEMS]) if report else ()
        self.report.say("\n".join(said), "warning" if said[1:] else "info")
        self.open.setEnabled(bool(lines))
        self._how.setVisible(bool(lines))
        self.recheck.setEnabled(rechecks.allowed and self._session.gallery.current is not None)
        self.without.setEnabled(bool(report and report.lacks_network))
        self._without.setVisible(self.without.isEnabled())

    def _open(self) -> None:
        session, line = self._session, self.table.chosen

        def show() -> None:
            if line.search:
                reopen_search(session, line.search, line.person_id)
            else:
                session.unknown_wanted.emit(line.unknown)

        if session.case.current and session.case.current.folder == line.folder:
            show()
        else:
            commands.enter_case(session, line.folder, show)


def _cells(line: AlertLine) -> tuple[str, ...]:
    return line.case, line.who, line.resembles, line.why, line.time


def _own_face(line: AlertLine) -> QImage:
    return to_image(line.face)


def _other_face(line: AlertLine) -> QImage:
    return QImage() if line.other_face is None else to_image(line.other_face)
