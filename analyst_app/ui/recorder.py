"""Saves work to the open case as it happens, in order."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from analyst_app.base.progress import Progress
from analyst_app.evidence.picture import Origin
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
from analyst_app.ui.draft import Draft
from analyst_app.ui.shell.jobs import Jobs
from analyst_app.workflows.case import log_text, recording
from analyst_app.workflows.search.query import SearchResult


def picture_label(case: Case | None, origin: Origin) -> str:
    """A case's copy goes by its original's name."""
    kept = case and origin.sha256 in case.history.exhibits
    return log_text.picture_name(case.history, origin) if case and kept else origin.label


class Recorder(QObject):
    """With no case, it records nothing."""

    saved = Signal()
    numbered = Signal(object, int)
    """A `SearchResult`, and its number in the case."""
    reported = Signal(str, str)
    """(message, level)."""

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.case: Case | None = None

    def draft(self, draft: Draft) -> None:
        def write(case: Case) -> None:
            recording.keep_evidence(case, draft.picture)
            recording.record_adjustments(case, draft.picture, draft.adjustments)
            if draft.view:
                recording.record_points(case, draft.view)

        self.record(write)

    def search(self, result: SearchResult, gallery: Gallery) -> None:
        self.record(
            lambda case: recording.record_search(case, result, gallery),
            lambda number: self.numbered.emit(result, number),
        )

    def export(self, kind: str, path: Path, write: Callable[[], object]) -> None:
        """One job writes and logs, so that closing cannot come between the two."""
        case = self.case

        def work(progress: Progress) -> None:
            write()
            if case:
                recording.record_export(case, kind, path)

        def done(_: None) -> None:
            self.reported.emit(f"Saved {path}.", "info")
            self.saved.emit()

        self._jobs.save("Exporting", work, done)

    def record(
        self, write: Callable[[Case], Any], then: Callable[[Any], object] | None = None
    ) -> None:
        """`write` runs on a worker; `then` gets its value, if the case is still open."""

        def recorded(value: Any) -> None:
            if case is self.case:
                if then:
                    then(value)
                self.saved.emit()

        if (case := self.case) is not None:
            self._jobs.save("Saving to the case", lambda _: write(case), recorded, self._fail)

    def _fail(self, problem: str) -> None:
        self.reported.emit(f"Not saved to the case. {problem}", "error")
