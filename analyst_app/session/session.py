"""The parts of one window's state, and the few steps that span them."""

from typing import Literal

from psygnal import Signal

from analyst_app.base.locations import is_demo
from analyst_app.session.candidates import PresentedList
from analyst_app.session.case import OpenCase
from analyst_app.session.comparing import Comparing
from analyst_app.session.evidence.rechecks import Rechecks
from analyst_app.session.evidence.scans import Scans
from analyst_app.session.gallery import OpenGallery
from analyst_app.session.jobs import EventLoop, Jobs
from analyst_app.session.probe import Probe
from analyst_app.session.recent import RecentFolders
from analyst_app.session.review import ReviewMode
from analyst_app.session.search import LiveSearch
from analyst_app.storage.case import Case

Severity = Literal["info", "warning", "error"]


class Session:
    """A view takes the parts that it needs. Signals hold methods weakly, so this owns them all."""

    view_requested = Signal(str)
    reported = Signal(str, str)
    """(message, severity)."""
    unknown_wanted = Signal(int)
    """The Evidence view is to show this unknown."""
    person_sought = Signal(int)
    """The Evidence view is to find this person of the open gallery."""

    def __init__(self, loop: EventLoop, recent: RecentFolders) -> None:
        self.recent = recent
        self.jobs = Jobs(loop)
        self.gallery = OpenGallery(self.jobs, recent)
        self.case = OpenCase(self.jobs, recent)
        self.probe = Probe(self.jobs)
        self.review = ReviewMode()
        self.search = LiveSearch(self.jobs, self.probe, self.gallery, self.case)
        self.candidates = PresentedList(self.search, self.review, self.case)
        self.scans = Scans(self.jobs, self.case)
        self.rechecks = Rechecks(self.jobs, self.gallery, self.case, self.review, recent)
        self.rechecks.reported.connect(self.report)
        self.comparing = Comparing(
            self.jobs, self.gallery, self.case, self.review, self.search, self.candidates
        )
        self.comparing.began.connect(self._show_pair)
        self.jobs.problem.connect(self.report)
        self.case.reported.connect(self.report)
        self.probe.edited.connect(self.case.record_draft)

    def report(self, message: str, level: Severity = "error") -> None:
        self.reported.emit(message, level)

    def show_view(self, name: str) -> None:
        if name == "search":  # Compare then follows the candidates again.
            self.comparing.put_aside()
        self.view_requested.emit(name)

    def _show_pair(self) -> None:
        self.show_view("compare")

    @property
    def loose_probe(self) -> str:
        """The name of a probe that the next case could take in, if the analyst says so.

        One case's evidence must never slip into another, nor the demo's into any.
        """
        origins = [draft.picture.origin for draft in self.probe.drafts]
        if self.case.current or any(is_demo(each.path) for each in origins):
            return ""
        return origins[0].name if origins else ""

    def adopt_case(self, case: Case | None, take_probe: bool = False) -> None:
        """Work in another case, or none. What a case takes in stays there for good."""
        self.case.closing.emit()
        if (case or self.case.current) and not (take_probe and self.loose_probe):
            self.probe.reset()
        self.case.replace(case)
        for draft in self.probe.drafts:
            self.case.record_draft(draft)
        if self.search.is_current:
            self.search.record()
        else:
            self.search.widen()

    def networks_changed(self) -> None:
        self.search.forget_methods()
        self.gallery.networks_changed()

    def close(self) -> list[str]:
        """Gives the reasons of any last saves that failed."""
        self.case.closing.emit()
        self.scans.abandon()
        unsaved = self.jobs.close()
        for store in (self.gallery.current, self.case.current):
            if store:
                store.close()
        return unsaved
