"""The search that follows the probe, the options and the gallery as they change."""

from dataclasses import replace
from enum import Enum, auto
from typing import Any

from psygnal import Signal

from analyst_app.session.case import OpenCase
from analyst_app.session.draft import Draft
from analyst_app.session.gallery import OpenGallery
from analyst_app.session.jobs import Jobs
from analyst_app.session.probe import Probe
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.search.query import Query, SearchResult

_SEARCHING = "search"


class SearchState(Enum):
    IDLE = auto()
    """No search is wanted: the last one answered or was cancelled, or there is nothing to ask."""
    HELD = auto()
    """One is wanted, and waits until its list would be in sight, since each one is logged."""
    RUNNING = auto()
    FAILED = auto()
    """`LiveSearch.problem` says why."""


class LiveSearch:
    """`result` is None or belongs to the probe as it is now: never to an earlier one.

    It names people, so views read `PresentedList` instead.
    """

    state_changed = Signal()
    options_changed = Signal()
    result_changed = Signal()
    started_over = Signal()
    """The next list is for another person, or from another gallery."""

    def __init__(self, jobs: Jobs, probe: Probe, gallery: OpenGallery, case: OpenCase) -> None:
        self._jobs, self._probe, self._gallery, self._case = jobs, probe, gallery, case
        self.state = SearchState.IDLE
        self.problem = ""
        self.options = Query(views=())
        self.result: SearchResult | None = None
        self.number: int | None = None
        """The result's number in the case, once it is saved there."""
        self._in_sight = True
        self._options_set_aside: Query | None = None
        probe.views_changed.connect(self._run_afresh)
        probe.replaced.connect(self._drop)
        gallery.switched.connect(self._follow_gallery)
        gallery.faces_changed.connect(self._run_if_stale)

    @property
    def is_current(self) -> bool:
        """Whether there is a result, and it came from the open gallery as it now is."""
        return self.result is not None and self._gallery.is_source_of(self.result)

    def set_options(self, **changes: Any) -> None:
        """Change fields of the `Query`. The shown result stays until the new one arrives."""
        if any(getattr(self.options, name) != value for name, value in changes.items()):
            self._use(replace(self.options, **changes))
            self.run()

    def forget_methods(self) -> None:
        """Search with the default columns, which depend on the networks."""
        self.options = replace(self.options, methods=())
        self._run_afresh()

    def set_in_sight(self, in_sight: bool) -> None:
        self._in_sight = in_sight
        if in_sight and self.state is SearchState.HELD:
            self.run()

    def run(self) -> None:
        searcher, query = self._gallery.searcher, replace(self.options, views=self._probe.views)
        if not self._in_sight:
            self._enter(SearchState.HELD)
        elif searcher and query.views:
            case = self._case.current
            self._enter(SearchState.RUNNING)
            self._jobs.start(
                "Searching",
                lambda progress: searcher.search(query, progress, case),
                self._answered,
                self._failed,
                key=_SEARCHING,
                ended=self._ended,
            )
        else:
            self._rest()

    def show(self, result: SearchResult, number: int | None = None) -> None:
        """Put a finished search on screen with its probe, neither running nor recording it."""
        self._probe.reset([Draft.of(view) for view in result.query.views])
        self._set_result(result, number)
        self._rest()

    def show_aside(self, result: SearchResult) -> None:
        """As `show`, but the next probe is searched with the analyst's own options again."""
        own = self._options_set_aside or self.options
        self.show(result)
        self._options_set_aside = own

    def record(self) -> None:
        """Save the result to the open case, if there is one."""

        def numbered(number: int) -> None:
            if result is self.result:
                self.number = number

        if (result := self.result) and (gallery := self._gallery.current):
            self._case.record(lambda case: record_search(case, result, gallery), numbered)

    def _follow_gallery(self, search: bool) -> None:
        self._jobs.cancel(_SEARCHING)
        if search and not self.is_current:
            self.started_over.emit()
            self._run_afresh()

    def _run_if_stale(self) -> None:
        if not self.is_current:
            self._run_afresh()

    def _run_afresh(self) -> None:
        self._jobs.cancel(_SEARCHING)
        self._set_result(None)
        self.run()

    def _drop(self) -> None:
        self._jobs.cancel(_SEARCHING)
        self.started_over.emit()
        self._set_result(None)
        self._enter(SearchState.IDLE)
        if own := self._options_set_aside:
            self._options_set_aside = None
            self._use(own)

    def _answered(self, result: SearchResult) -> None:
        self._set_result(result)
        self.record()
        if not self.is_current:  # Another process has changed the gallery.
            self._gallery.recount()

    def _failed(self, problem: str) -> None:
        if self.state is SearchState.RUNNING:
            self._enter(SearchState.FAILED, problem)
        self._set_result(None)

    def _ended(self) -> None:
        if self.state is SearchState.RUNNING and not self._jobs.running(_SEARCHING):
            self._rest()

    def _rest(self) -> None:
        """The controls describe the list on screen, even after a Cancel."""
        self._enter(SearchState.IDLE)
        if self.result:
            self._use(replace(self.result.query, views=()))

    def _enter(self, state: SearchState, problem: str = "") -> None:
        self.state, self.problem = state, problem
        self.state_changed.emit()

    def _use(self, options: Query) -> None:
        self.options = options
        self.options_changed.emit()

    def _set_result(self, result: SearchResult | None, number: int | None = None) -> None:
        self.result, self.number = result, number
        self.result_changed.emit()
