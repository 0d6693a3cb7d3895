"""Rechecking the unsolved faces of every case that this user has left open, and its alerts."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from psygnal import Signal

from analyst_app.base.errors import Unreachable
from analyst_app.base.progress import Progress
from analyst_app.base.wording import counted
from analyst_app.session.case import OpenCase
from analyst_app.session.evidence.newcomers import Newcomers
from analyst_app.session.gallery import OpenGallery
from analyst_app.session.jobs import Jobs
from analyst_app.session.recent import RecentFolders
from analyst_app.session.review import ReviewMode
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery, Location
from analyst_app.workflows.evidence import open_cases
from analyst_app.workflows.search.missing_network import NetworkMissing
from analyst_app.workflows.search.searcher import Searcher

if TYPE_CHECKING:
    from analyst_app.session.evidence.alerts import AlertLine

_RECHECKING, _RECALLING, _LOOKING_BACK = "recheck", "alerts", "missed-bookings"


@dataclass
class RecheckReport:
    summary: str = "No open case has an unsolved face for this gallery."
    problems: list[str] = field(default_factory=list)
    searched: bool = False
    alerts: int = 0
    lacks_network: bool = False
    interrupted: bool = False
    gone: list[Path] = field(default_factory=list)


class Rechecks:
    changed = Signal()
    """`lines` or `report`."""
    reported = Signal(str, str)
    """(message, severity)."""

    def __init__(
        self,
        jobs: Jobs,
        gallery: OpenGallery,
        case: OpenCase,
        review: ReviewMode,
        recent: RecentFolders,
    ) -> None:
        self._jobs, self._gallery, self._case = jobs, gallery, case
        self._review, self._recent = review, recent
        self._lines: dict[Path, list[AlertLine]] = {}
        self._report: RecheckReport | None = None
        self._unread: set[Path] = set()
        self._state: object = None
        self._newcomers = Newcomers(jobs, gallery)
        self._newcomers.arrived.connect(self._after_colleague)
        gallery.changed.connect(self._look_back)
        case.changed.connect(self._follow_case)
        case.edited.connect(self._follow_case)
        review.changed.connect(self.changed)

    @property
    def allowed(self) -> bool:
        return self._review.allows_findings(self._case.current)

    @property
    def lines(self) -> list["AlertLine"]:
        """Candidates first, the newest on top. They stay until somebody gives an opinion."""
        lines = [line for own in self._lines.values() for line in own] if self.allowed else []
        return sorted(lines, key=lambda line: (bool(line.search), line.time), reverse=True)

    @property
    def report(self) -> RecheckReport | None:
        """Of the last recheck since the window opened."""
        return self._report if self.allowed else None

    def recall(self) -> None:
        """Read the alerts that earlier days left."""
        self._read(*self._recent.listed("alerted"))

    def run(
        self, enrolled: Location | None = None, without_network: bool = False, quiet: bool = False
    ) -> None:
        """In the open gallery, or in the one where people were just `enrolled`.

        A `quiet` one says nothing unless it has an alert or a problem.
        """
        searcher, folders = self._gallery.searcher, self._recent.listed("watched")
        if searcher and enrolled in (None, searcher.gallery.location):
            where: Searcher | Location | None = searcher
            self._newcomers.account_for()
        else:
            where = enrolled
        if where and (folders or not enrolled):
            work = partial(_recheck, where, folders, self._case.current, without_network)
            work = partial(_unless_lost, work)
            done = partial(self._rechecked, bool(enrolled), quiet)
            ended = partial(self._ended, folders)
            self._jobs.start("Rechecking unsolved faces", work, done, key=_RECHECKING, ended=ended)

    def _look_back(self) -> None:
        """Colleagues go on enrolling while this window is closed."""

        def looked(behind: bool) -> None:
            self._newcomers.unaccounted |= behind

        self._jobs.cancel(_LOOKING_BACK)
        gallery, folders = self._gallery.current, self._recent.listed("watched")
        if gallery and gallery.shared and folders:
            work = partial(_any_behind, gallery, folders, self._case.current)
            self._jobs.start("", work, looked, key=_LOOKING_BACK)

    def _after_colleague(self) -> None:
        """One that is under way is left to finish. The next poll then comes back here."""
        if (gallery := self._gallery.current) and not self._jobs.running(_RECHECKING):
            self.run(gallery.location, quiet=True)

    def _rechecked(self, unasked: bool, quiet: bool, report: RecheckReport) -> None:
        for folder in report.gone:
            self._recent.set_listed("watched", folder, False)
        self._report, self._newcomers.unaccounted = report, report.interrupted
        self.changed.emit()
        has_news = report.alerts if quiet else report.searched
        if self.allowed and (has_news or report.problems or not unasked):
            told = " ".join((report.summary, *report.problems[:1]))
            self.reported.emit(told, "warning" if report.problems else "info")

    def _ended(self, folders: list[Path]) -> None:
        """Even a cancelled recheck may have raised alerts in its first cases."""
        self._read(*folders)
        self._case.record(Case.refresh)

    def _follow_case(self) -> None:
        case = self._case.current
        if case and (state := (case.folder, case.history.closed)) != self._state:
            self._state = state
            self._recent.set_listed("watched", case.folder, case.writable and not state[1])
        if case:
            self._read(case.folder)
        self.changed.emit()

    def _read(self, *folders: Path) -> None:
        self._unread.update(folders)
        if self._unread:
            work = partial(_lines_in, list(self._unread), self._case.current)
            self._jobs.start("", work, self._show, key=_RECALLING)

    def _show(self, found: dict[Path, list["AlertLine"] | None]) -> None:
        self._unread.clear()
        alerted = self._recent.listed("alerted")
        for folder, lines in found.items():
            self._lines[folder] = lines or []
            if lines is not None and bool(lines) != (folder in alerted):
                self._recent.set_listed("alerted", folder, bool(lines))
        self.changed.emit()


def _lines_in(
    folders: list[Path], current: Case | None, progress: Progress
) -> dict[Path, list["AlertLine"] | None]:
    """None for a case that cannot tell now."""
    from analyst_app.session.evidence.alerts import lines_of

    with open_cases.opened(folders, current, progress) as found:
        told = (case for case in found.cases if not case.history.second_reviewer)
        lines = {case.folder: lines_of(case) for case in told}
    return {folder: [] if folder in found.gone else lines.get(folder) for folder in folders}


def _any_behind(
    gallery: Gallery, folders: list[Path], current: Case | None, progress: Progress
) -> bool:
    with open_cases.opened(folders, current, progress) as found:
        return any(open_cases.is_behind(gallery, case) for case in found.cases)


def _unless_lost(work: Callable[[Progress], RecheckReport], progress: Progress) -> RecheckReport:
    try:
        return work(progress)
    except Unreachable as lost:
        return RecheckReport("The recheck was interrupted.", [str(lost)], interrupted=True)


def _recheck(
    where: Searcher | Location,
    folders: list[Path],
    current: Case | None,
    without_network: bool,
    progress: Progress,
) -> RecheckReport:
    from analyst_app.workflows.evidence.recheck import recheck

    with (
        nullcontext(where.gallery)
        if isinstance(where, Searcher)
        else Gallery.open(where) as gallery,
        open_cases.opened(folders, current, progress) as found,
    ):
        report = RecheckReport(problems=found.problems, gone=found.gone)
        if cases := [case for case in found.cases if open_cases.concerns(gallery, case)]:
            searcher = where if isinstance(where, Searcher) else Searcher(gallery)
            try:
                outcome = recheck(searcher, cases, progress, without_network=without_network)
            except NetworkMissing as missing:
                report.summary, report.lacks_network = "No unsolved face was rechecked.", True
                report.problems.insert(0, str(missing))
            else:
                report.summary = f"Rechecked {counted(len(cases), 'open case')}. {outcome.summary}"
                report.problems += outcome.problems
                report.searched, report.alerts = True, len(outcome.alerts)
        return report
