"""Scanning evidence into the open case, in the background."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Event

from psygnal import Signal

from analyst_app.base.progress import Cancelled, Progress
from analyst_app.evidence.picture import Picture
from analyst_app.session.case import OpenCase
from analyst_app.session.jobs import Job, Jobs
from analyst_app.workflows.case.recording import keep_evidence
from analyst_app.workflows.evidence.taking_in import intake

_SCANNING = "triage"


class Scans:
    """One runs at a time, and what is added meanwhile waits its turn."""

    changed = Signal()
    """A scan began or ended."""

    def __init__(self, jobs: Jobs, case: OpenCase) -> None:
        self._jobs, self._case = jobs, case
        self._sources: list[Path] = []
        self._exhibits: list[str] = []
        self._abandoned = Event()
        case.changed.connect(self.abandon)

    @property
    def job(self) -> Job | None:
        """The scan under way, even while it winds up."""
        return next((job for job in self._jobs.shown if job.key == _SCANNING), None)

    def add(self, sources: Sequence[Path]) -> None:
        """Files, folders or zips."""
        if sources:
            self._sources += sources
            if self._jobs.running(_SCANNING):
                self._case.record(partial(intake.promise, sources=sources))
            self.resume()

    def scan(self, exhibits: Sequence[str]) -> None:
        """By hash: files that came in as probes."""
        self._exhibits += exhibits
        self.resume()

    def keep_faces_of(self, frame: Picture) -> None:
        """Have the case, if one is open, find and keep the faces in this frame's clip."""
        self._case.record(
            partial(keep_evidence, picture=frame), lambda _: self.scan([frame.origin.sha256])
        )

    def resume(self) -> None:
        """Finish what the case owes, and what waits here."""
        case, abandoned = self._case.current, self._abandoned
        if case is None or self._jobs.running(_SCANNING):
            return
        sources, also, self._sources, self._exhibits = self._sources, self._exhibits, [], []
        written = self._jobs.relayed(self._case.edited.emit)

        def winding_up(stage: str, done: int, total: int) -> None:
            if abandoned.is_set():
                raise Cancelled

        def work(progress: Progress) -> None:
            from analyst_app.workflows.evidence.taking_in.triage import triage

            triage(case, sources, progress, written, also=also, winding_up=winding_up)

        self._jobs.start("Scanning", work, self._go_on, key=_SCANNING, ended=self._ended)
        self.changed.emit()

    def cancel(self) -> None:
        self._jobs.cancel(_SCANNING)

    def abandon(self) -> None:
        """Stop at once, for the case is being left. It remembers what it owes."""
        self._abandoned.set()
        self._abandoned = Event()
        self._sources, self._exhibits = [], []
        self.cancel()

    def _go_on(self, _: None) -> None:
        if self._sources or self._exhibits:
            self.resume()

    def _ended(self) -> None:
        if not self._jobs.running(_SCANNING):
            self._sources, self._exhibits = [], []
        self._case.edited.emit()
        self.changed.emit()
