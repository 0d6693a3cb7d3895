"""What is open, and what is running."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.session.jobs import Job
from analyst_app.ui import theme
from analyst_app.ui.widgets.controls import action, action_button
from analyst_app.ui.widgets.layout import holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import ElidedLabel, label

_POLL_MS = 100
"""Also how long a job must last to be seen, so that quick ones do not flicker."""


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.cancel = action(self, "Cancel the running job", self._cancel, "Ctrl+.")
        self.gallery, self.case = ElidedLabel(role="caption"), ElidedLabel(role="caption")
        self.job = ElidedLabel(role="caption")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(160)
        self.cancel_button = action_button(self.cancel, text="Cancel")
        self._running = holder(row(self.job, self.progress, self.cancel_button))
        icons = [label(), label()]
        for picture, name in zip(icons, ("gallery", "case"), strict=True):
            picture.setPixmap(theme.icon(name).pixmap(14))
        opened = row(row(icons[0], self.gallery, gap=5), row(icons[1], self.case, gap=5), gap=20)
        self.alerts = QPushButton()
        self.alerts.setProperty("role", "link")
        line = holder(row(opened, self.alerts, None, self._running))
        line.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        line.setFixedHeight(22)
        self.addPermanentWidget(line, 1)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_job)
        listen(self._watch, session.jobs.changed)
        listen(
            self._show_opened,
            session.gallery.changed,
            session.gallery.updated,
            session.case.changed,
            session.case.edited,
        )
        listen(self._show_alerts, session.rechecks.changed)
        self._show_opened()
        self._show_alerts()
        self._show_job()

    def _show_alerts(self) -> None:
        count = len(self._session.rechecks.lines)
        self.alerts.setText(f"{counted(count, 'alert')} about unsolved faces" if count else "")
        self.alerts.setVisible(bool(count))

    def _show_opened(self) -> None:
        session = self._session
        gallery, state, case = session.gallery.current, session.gallery.state, session.case.current
        named = f"{gallery.name}: {state.summary}" if gallery and state else "No gallery"
        self.gallery.setText(named)
        closed = " (closed)" if case and case.history.closed else ""
        self.case.setText(case.title + closed if case else "No case")

    def _newest(self) -> Job | None:
        """One that can be cancelled, if there is any."""
        jobs = reversed(self._session.jobs.shown)
        return max(jobs, key=lambda job: job.cancellable and not job.stopped, default=None)

    def _watch(self) -> None:
        job = self._newest()
        self.cancel.setEnabled(bool(job and job.cancellable and not job.stopped))
        if job is None:
            self._show_job()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_job(self) -> None:
        job = self._newest()
        self._running.setVisible(job is not None)
        if job is None:
            self._poll.stop()
            return
        stage, done, total = job.status
        others = len(self._session.jobs.shown) - 1
        words = "Stopping" if job.stopped else stage or job.title
        count = f": {done:,} of {total:,}" if total > 1 else "…"
        self.job.setText(words + count + (f"  (+{others} more)" if others else ""))
        # Thousandths, because a count of bytes would overflow the bar's integer.
        self.progress.setRange(0, 1000 if total else 0)
        self.progress.setValue(1000 * done // total if total else 0)

    def _cancel(self) -> None:
        if job := self._newest():
            self._session.jobs.cancel(job.key)
