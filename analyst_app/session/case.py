"""The open case, to which work is saved as it happens, in order."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from psygnal import Signal

from analyst_app.base.progress import Progress
from analyst_app.evidence.picture import Origin
from analyst_app.session.draft import Draft
from analyst_app.session.jobs import Jobs
from analyst_app.session.recent import RecentFolders
from analyst_app.storage.case import Case
from analyst_app.workflows.case import log_text, recording
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.export.writing import ExportKind, exporting

OPENING_CASE = "open-case"
"""The key of the job."""


class OpenCase:
    """With no case, it records nothing."""

    changed = Signal()
    """Another case, or none, is open."""
    edited = Signal()
    closing = Signal()
    """The case is about to be left or handed over: the last moment to save what is half typed."""
    reported = Signal(str, str)
    """(message, severity)."""

    def __init__(self, jobs: Jobs, recent: RecentFolders) -> None:
        self._jobs, self._recent = jobs, recent
        self.current: Case | None = None

    def replace(self, case: Case | None) -> None:
        """One step of `Session.adopt_case`, which also sees to the probe."""
        self._jobs.cancel(OPENING_CASE)
        previous, self.current = self.current, case
        if previous:
            self._jobs.after_current(previous.close)
        if case:
            self._recent.remember("case", case.folder)
        self.changed.emit()

    def picture_label(self, origin: Origin) -> str:
        """A case's copy goes by its original's name."""
        if self.current and origin.sha256 in self.current.history.kept_files:
            return log_text.picture_name(self.current.history, origin)
        return origin.label

    def record(
        self, write: Callable[[Case], Any], then: Callable[[Any], object] | None = None
    ) -> None:
        """`write` runs on a worker; `then` gets its value, if the case is still open."""

        def recorded(value: Any) -> None:
            if case is self.current:
                if then:
                    then(value)
                self.edited.emit()

        if (case := self.current) is not None:
            self._jobs.save("Saving to the case", lambda _: write(case), recorded, self._fail)

    def record_draft(self, draft: Draft) -> None:
        def write(case: Case) -> None:
            recording.keep_evidence(case, draft.picture)
            recording.record_adjustments(case, draft.picture, draft.adjustments)
            if draft.view:
                recording.record_points(case, draft.view)

        self.record(write)

    def export(self, kind: ExportKind, to: Destination, write: Callable[[Path], object]) -> None:
        """`write` fills the file that it is given, on a worker. Closing waits for it."""
        case = self.current

        def work(progress: Progress) -> list[str]:
            with exporting(kind, to, case) as export:
                write(export.file)
            return export.warnings

        def done(warnings: list[str]) -> None:
            told = " ".join((f"Saved {to.path}.", *warnings))
            self.reported.emit(told, "warning" if warnings else "info")
            self.edited.emit()

        self._jobs.save("Exporting", work, done)

    def _fail(self, problem: str) -> None:
        self.reported.emit(f"Not saved to the case. {problem}", "error")
