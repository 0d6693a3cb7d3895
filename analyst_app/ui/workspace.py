"""What is open, shared by every view: the gallery, the case, the probe and its result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from analyst_app.recognition.protocols import Settings
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery, GalleryState
from analyst_app.ui.draft import Draft
from analyst_app.ui.probe import Probe
from analyst_app.ui.recorder import Recorder
from analyst_app.ui.shell import preferences
from analyst_app.ui.shell.jobs import Jobs
from analyst_app.ui.warm_up import warm_up
from analyst_app.ui.widgets.notices import Severity
from analyst_app.workflows.case.review import blind_label, blind_order
from analyst_app.workflows.search.query import Candidate, Query, SearchResult
from analyst_app.workflows.search.searcher import Searcher

SEARCH, OPENING_CASE = "search", "open-case"
"""Keys of jobs."""
_OPENING_GALLERY, _COUNTING, _PREPARING = "open-gallery", "gallery-state", "templates"


class Workspace(QObject):
    """`result` is None or belongs to the probe as it is now: never to an earlier one."""

    gallery_changed = Signal()
    """Another gallery, or none, is open."""
    gallery_updated = Signal()
    """`gallery_state` was read again, after an edit or a change of network."""
    case_changed = Signal()
    case_edited = Signal()
    closing = Signal()
    """The case is about to be left: the last moment to save what is half typed."""
    options_changed = Signal()
    result_changed = Signal()
    selection_changed = Signal()
    blind_changed = Signal()
    view_requested = Signal(str)
    reported = Signal(str, str)
    """(message, level)."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.probe = Probe(self.jobs, self)
        self.gallery: Gallery | None = None
        self.gallery_state: GalleryState | None = None
        self.searcher: Searcher | None = None
        self.case: Case | None = None
        self.options = Query(views=())
        self.result: SearchResult | None = None
        self.search_number: int | None = None
        self.search_problem: str | None = None
        self.candidates: tuple[Candidate, ...] = ()
        """In the order shown: by rank, or shuffled when blind."""
        self.selected: Candidate | None = None
        self.blind = False
        self._followed: int | None = None
        """The person to keep selected while the markers are refined."""
        self._restoring = self._paused = self._due = False
        self.jobs.problem.connect(self.report)
        self.probe.views_changed.connect(self._search_afresh)
        self.probe.replaced.connect(self._follow_nobody)
        self._recorder = Recorder(self.jobs, self)
        self.record, self.export = self._recorder.record, self._recorder.export
        self._recorder.saved.connect(self.case_edited)
        self._recorder.numbered.connect(self._number)
        self._recorder.reported.connect(self.reported)
        self.probe.edited.connect(self._recorder.draft)

    def report(self, message: str, level: Severity = "error") -> None:
        self.reported.emit(message, level)

    def show_view(self, name: str) -> None:
        self.view_requested.emit(name)

    def close(self) -> list[str]:
        """Gives the reasons of any last saves that failed."""
        self.closing.emit()
        unsaved = self.jobs.close()
        for store in (self.gallery, self.case):
            if store:
                store.close()
        return unsaved

    # The gallery

    def open_gallery(self, folder: Path, search: bool = True) -> None:
        self.load_gallery(lambda: Gallery.open(folder), search)

    def load_gallery(self, opener: Callable[[], Gallery], search: bool = True) -> None:
        """Open or create a gallery on a worker. Without `search`, the shown result stays."""
        self.jobs.start(
            "Opening the gallery",
            lambda progress: opener(),
            lambda gallery: self.adopt_gallery(gallery, search),
            key=_OPENING_GALLERY,
        )

    def adopt_gallery(self, gallery: Gallery | None, search: bool = True) -> None:
        for key in (SEARCH, _OPENING_GALLERY, _COUNTING, _PREPARING):
            self.jobs.cancel(key)
        previous, self.gallery = self.gallery, gallery
        self.gallery_state = gallery.state() if gallery else None
        self.searcher = Searcher(gallery) if gallery else None
        if gallery:
            preferences.remember("gallery", gallery.folder)
        if search and not (self.result and self.is_current(self.result)):
            self._follow_nobody()
            self._search_afresh()
        self.gallery_changed.emit()
        self._prepare()
        if previous and previous is not gallery:
            self.jobs.after_current(previous.close)

    def gallery_edited(self) -> None:
        """Call after changing the open gallery."""
        if gallery := self.gallery:
            self.jobs.start("", lambda progress: gallery.state(), self._counted, key=_COUNTING)

    def gallery_grew(self) -> None:
        """Call while enrolling. The counts follow; the digest, and so searching, awaits the end."""
        if (gallery := self.gallery) and (state := self.gallery_state):
            digest = state.digest
            self.jobs.start(
                "", lambda _: replace(gallery.state(), digest=digest), self._counted, key=_COUNTING
            )

    def networks_changed(self) -> None:
        self.options = replace(self.options, methods=())  # The default columns depend on them.
        self._search_afresh()
        self._prepare()
        self.gallery_updated.emit()

    def _counted(self, state: GalleryState) -> None:
        previous, self.gallery_state = self.gallery_state, state
        if previous and previous.digest != state.digest:
            if not (self.result and self.is_current(self.result)):
                self._search_afresh()
            self._prepare()
        self.gallery_updated.emit()

    def _prepare(self) -> None:
        if self.gallery and self.gallery_state and self.gallery_state.faces:
            self.jobs.start("Updating templates", partial(warm_up, self.gallery), key=_PREPARING)

    # The search

    @property
    def settings(self) -> Settings:
        return self.options.settings

    def set_settings(self, settings: Settings) -> None:
        self.set_options(settings=settings)

    def set_options(self, **changes: Any) -> None:
        """Change fields of the `Query`. The shown result stays until the new one arrives."""
        if any(getattr(self.options, name) != value for name, value in changes.items()):
            self.options = replace(self.options, **changes)
            self.options_changed.emit()
            self.search()

    def pause(self, paused: bool) -> None:
        """Hold searches back while no result is in sight: each one is logged."""
        self._paused = paused
        if self._due and not paused:
            self.search()

    def search(self) -> None:
        searcher, query = self.searcher, replace(self.options, views=self.probe.views)
        self._due, self.search_problem = self._paused, None
        if searcher and query.views and not self._paused:
            self.jobs.start(
                "Searching",
                lambda progress: searcher.search(query, progress),
                self._searched,
                self._search_failed,
                key=SEARCH,
                ended=self._match_options,
            )
        else:
            self._match_options()

    def show_result(self, result: SearchResult, search_number: int | None = None) -> None:
        """Put a finished search on screen with its probe, neither running nor recording it."""
        self.restore_probe([Draft.of(view) for view in result.query.views])
        self.jobs.cancel(SEARCH)
        self._set_result(result, search_number)
        self._match_options()

    def is_current(self, result: SearchResult) -> bool:
        """Whether a result came from the open gallery as it now is."""
        if not (self.gallery and self.gallery_state):
            return False
        source = result.provenance
        return (source.gallery, source.gallery_digest) == (
            self.gallery.name,
            self.gallery_state.digest,
        )

    def select(self, candidate: Candidate | None) -> None:
        if candidate is not self.selected and candidate in (None, *self.candidates):
            self.selected, self._followed = candidate, candidate.person_id if candidate else None
            self.selection_changed.emit()

    def step(self, by: int) -> None:
        """Select a neighbouring candidate, stopping at the ends of the list."""
        place = self.candidates.index(self.selected) + by if self.selected else -1
        if 0 <= place < len(self.candidates):
            self.select(self.candidates[place])

    def name_of(self, candidate: Candidate) -> str:
        if not self.blind:
            return candidate.subject
        shown = candidate in self.candidates
        return blind_label(self.candidates.index(candidate)) if shown else "Candidate"

    def set_blind(self, blind: bool) -> None:
        if blind != self.blind:
            self.blind = blind
            self._follow_nobody()  # Or the selection would point out the first-ranked face.
            self._arrange()
            self.blind_changed.emit()
            self.selection_changed.emit()

    def restore_probe(self, drafts: list[Draft]) -> None:
        """Show a probe without searching or recording it."""
        self._restoring = True
        self.probe.reset(drafts)
        self._restoring = self._due = False

    def _search_afresh(self) -> None:
        self.jobs.cancel(SEARCH)
        self.result = None
        if not self._restoring:
            self.search()
        self._set_result(None)

    def _searched(self, result: SearchResult) -> None:
        self._set_result(result)
        self._record_result()
        if not self.is_current(result):  # Another process has changed the gallery.
            self.gallery_edited()

    def _match_options(self) -> None:
        """The controls describe the list on screen, even after a Cancel."""
        if self.result and not (self._due or self.jobs.running(SEARCH)):
            self.options = replace(self.result.query, views=())
            self.options_changed.emit()

    def _search_failed(self, problem: str) -> None:
        self.search_problem = problem
        self._set_result(None)

    def _follow_nobody(self) -> None:
        self._followed = None

    def _set_result(self, result: SearchResult | None, number: int | None = None) -> None:
        self.result, self.search_number = result, number
        self._arrange()
        self.result_changed.emit()
        self.selection_changed.emit()

    def _arrange(self) -> None:
        if self.result is None:
            self.candidates = ()
        else:
            order = blind_order(self.result) if self.blind else self.result.candidates
            self.candidates = tuple(order)
        followed = [each for each in self.candidates if each.person_id == self._followed]
        self.selected = next(iter((*followed, *self.candidates)), None)

    # The case

    def adopt_case(self, case: Case | None) -> None:
        """Work in a new case, or none. A search made outside any case is taken into it."""
        self.closing.emit()
        self.jobs.cancel(OPENING_CASE)
        if previous := self.case:
            self.restore_probe([])  # One case's evidence must never slip into another.
            self.jobs.after_current(previous.close)
        self.case = self._recorder.case = case
        if case:
            preferences.remember("case", case.folder)
        self.case_changed.emit()
        for draft in self.probe.drafts:
            self._recorder.draft(draft)
        if self.result and self.is_current(self.result):
            self._record_result()

    def _number(self, result: SearchResult, number: int) -> None:
        if result is self.result:
            self.search_number = number

    def _record_result(self) -> None:
        if self.result and self.gallery:
            self._recorder.search(self.result, self.gallery)
