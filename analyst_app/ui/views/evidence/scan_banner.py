"""The line that follows a scan, and offers to finish one that was stopped."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from analyst_app.session import Session
from analyst_app.session.evidence.live_board import LiveBoard
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, action_button, button
from analyst_app.ui.widgets.layout import column
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner
from analyst_app.workflows.evidence.taking_in import intake

_POLL_MS = 150
_NAMED, _LISTED = 2, 20


class ScanBanner(QWidget):
    def __init__(self, session: Session, live: LiveBoard) -> None:
        super().__init__()
        self._session, self._live = session, live
        self.resume = action(self, "Resume the scan", self._resume, "F5", "play")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress of the scan")
        self._bar.setFixedWidth(240)
        self.cancel = button("Cancel", session.scans.cancel)
        self.running = Banner(self._bar, self.cancel, one_line=True)
        self.give_up = button("Leave the rest out", lambda: session.case.record(intake.give_up))
        self.stopped = Banner(action_button(self.resume, text="Resume"), self.give_up)
        self.setLayout(column(self.running, self.stopped))
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        listen(self._refresh, session.scans.changed, live.changed)
        self._refresh()

    @property
    def _sources(self) -> list[Path]:
        return self._live.board.interrupted if self._live.board else []

    def _refresh(self) -> None:
        board, case, job = self._live.board, self._session.case.current, self._session.scans.job
        current = board and case and case.writable and board.history is case.history
        owed = bool(current and not job and board and (board.unfinished or self._sources))
        rest = f" Still to take in: {_some(self._sources, _NAMED, ', ')}." if self._sources else ""
        self.stopped.say(f"The scan was stopped before its end.{rest}" if owed else "", "warning")
        self.give_up.setVisible(bool(self._sources))
        self.resume.setEnabled(owed)
        self.setVisible(owed or job is not None)
        self._show_progress()

    def _show_progress(self) -> None:
        job = self._session.scans.job
        if job is None:
            self._poll.stop()
            self.running.say("")
            return
        self._poll.start()
        stage, done, total = job.status
        going = f"{stage or 'Scanning'}… Faces appear as they are found, and you can add more."
        words = "Stopping, and grouping what was found…" if job.stopped else going
        if words != self.running.text():
            self.running.say(words)
        self.cancel.setEnabled(not job.stopped)
        self._bar.setRange(0, 1000 if total else 0)
        self._bar.setValue(1000 * done // total if total else 0)

    def _resume(self) -> None:
        """A stranger's case may name any path, so none is followed unseen."""
        sources, case = self._sources, self._session.case.current
        question = (
            f"The case was taking in:\n\n{_some(sources, _LISTED, chr(10))}\n\nEvery picture and "
            "clip there will be copied into the case for good."
        )
        batch = sources[:_LISTED]
        agreed = batch and dialogs.confirm(self, "Resume the scan", question, "Take them in")
        if case is self._session.case.current and (agreed or not batch):
            self._session.scans.add(sources)
            self._session.scans.resume()


def _some(paths: list[Path], most: int, between: str) -> str:
    more = [f"and {len(paths) - most:,} more"] if paths[most:] else []
    return between.join([*map(str, paths[:most]), *more])
