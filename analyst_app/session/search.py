"""The search that follows the probe, the options and the gallery as they change."""

import time
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from psygnal import Signal

from analyst_app.base.progress import Progress
from analyst_app.evidence.picture import Picture
from analyst_app.session.case import OpenCase
from analyst_app.session.draft import Draft
from analyst_app.session.gallery import OpenGallery
from analyst_app.session.jobs import Jobs
from analyst_app.session.probe import Probe
from analyst_app.session.same_face import continues
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Condition
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.search.checking import RankedSearch
from analyst_app.workflows.search.missing_network import NetworkMissing, or_missing_network
from analyst_app.workflows.search.query import ProbeView, Query, SearchResult

_SEARCHING, _CHECKING = "search", "by-chance"
_PAINTING_SECONDS = 0.025
"""The check would take the cores, and the interpreter, from the grid that it follows."""


class SearchState(Enum):
    IDLE = auto()
    """No search is wanted: the last one answered or was cancelled, or there is nothing to ask."""
    HELD = auto()
    """One is wanted, and waits until its list would be in sight, since each one is logged."""
    RUNNING = auto()
    FAILED = auto()
    """`LiveSearch.problem` says why."""
    LACKS_NETWORK = auto()
    """The gallery's network is not in use, as `problem` says. The analyst may go on without."""


class LiveSearch:
    """`result` is None or belongs to the probe as it is now: never to an earlier one.

    It names people, so views read `PresentedList` instead.
    """

    state_changed = Signal()
    options_changed = Signal()
    result_changed = Signal()
    checked = Signal()
    """`result` is now one with its by-chance figures and every column, for the same people."""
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
        self._unchecked: RankedSearch | None = None
        self._insisted_on: set[Picture] = set()
        """The pictures that the analyst had when they asked to pool them all."""
        self._in_sight = True
        self.last_filter: tuple[Condition, ...] = ()
        """The one that was cleared when the work moved on to another person."""
        self._marked: tuple[ProbeView, ...] = ()
        """The latest views of the person whom the filter is for."""
        self._filter_awaits_probe = False
        self._options_set_aside: Query | None = None
        probe.views_changed.connect(self._follow_views)
        probe.replaced.connect(self._drop)
        gallery.switched.connect(self._follow_gallery)
        gallery.faces_changed.connect(self._run_if_stale)

    @property
    def is_current(self) -> bool:
        """Whether there is a result, and it came from the open gallery as it now is."""
        return self.result is not None and self._gallery.is_source_of(self.result)

    @property
    def disagreeing(self) -> list[Draft]:
        """The probe's views that seem to show somebody else. Like `masked`, it names nobody."""
        return self._drafts(self.result.disagreeing if self.result else ())

    @property
    def masked(self) -> list[Draft]:
        return self._drafts(self.result.masked if self.result else ())

    def set_options(self, **changes: Any) -> None:
        """Change fields of the `Query`. The shown result stays until the new one arrives."""
        if "where" in changes:
            self._marked, self._filter_awaits_probe = self._probe.views, not self._probe.drafts
        if any(getattr(self.options, name) != value for name, value in changes.items()):
            self._use(replace(self.options, **changes))
            self.run()

    def widen(self) -> None:
        """Drop the filter and the leave to do without a network: they were for other work."""
        if aside := self._options_set_aside:
            self._options_set_aside = _widened(aside)
        self.forget_last_filter()
        if self.options.where or self.options.without_network:
            self._use(_widened(self.options))
            if self.state is SearchState.RUNNING:
                self.run()

    def forget_last_filter(self) -> None:
        if self.last_filter:
            self.last_filter = ()
            self.options_changed.emit()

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
            rank = partial(
                or_missing_network, partial(searcher.rank, query, case=self._case.current)
            )
            self._enter(SearchState.RUNNING)
            self._jobs.start(
                "Searching", rank, self._answered, self._failed, key=_SEARCHING, ended=self._ended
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
        """Save the result to the open case, if there is one.

        The save waits for the check itself, so a list is recorded however briefly it was seen.
        """
        result, unchecked, gallery = self.result, self._unchecked, self._gallery.current
        if not (result and gallery):
            return

        def write(case: Case) -> int:
            return record_search(case, unchecked.as_seen() if unchecked else result, gallery)

        def numbered(number: int) -> None:
            if self.result and self.result.faces is result.faces:
                self.number = number

        self._case.record(write, numbered)

    def _drafts(self, views: tuple[int, ...]) -> list[Draft]:
        marked = (draft for draft in self._probe.drafts if draft.view)
        return [draft for index, draft in enumerate(marked) if index in views]

    def _follow_views(self) -> None:
        if self.options.pool_all and not self._pictures() <= self._insisted_on:
            self._use(replace(self.options, pool_all=False))
        if views := self._probe.views:
            if self._marked and not continues(views, self._marked):
                self._clear_filter()
            self._marked, self._filter_awaits_probe = views, False
        self._run_afresh()

    def _clear_filter(self) -> None:
        """One person's description could hide the next, and so put a wrong one first."""
        if self.options.where:
            self.last_filter = self.options.where
            self._use(replace(self.options, where=()))

    def _pictures(self) -> set[Picture]:
        return {view.picture for view in self._probe.views}

    def _follow_gallery(self, search: bool) -> None:
        self._jobs.cancel(_SEARCHING)
        if self.state is SearchState.RUNNING:  # Or `widen` would start a search.
            self._enter(SearchState.IDLE)
        if search and not self.is_current:
            self.widen()
            self.started_over.emit()
            self._run_afresh()
        else:
            self.widen()
            self._describe_result()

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
        if self.options.pool_all:
            self._use(replace(self.options, pool_all=False))
        if not self._filter_awaits_probe:
            self._clear_filter()
        self._marked, self._filter_awaits_probe = self._probe.views, False

    def _answered(self, ranked: RankedSearch | NetworkMissing) -> None:
        if isinstance(ranked, NetworkMissing):
            self._enter(SearchState.LACKS_NETWORK, str(ranked))
            self._set_result(None)
            return
        self._set_result(ranked.result, unchecked=ranked if ranked.result.checking else None)
        self._check()
        self.record()
        if not self.is_current:  # Another process has changed the gallery.
            self._gallery.catch_up()

    def _check(self) -> None:
        """Also called as a check ends, since Cancel must not leave a list without its figures."""
        if (ranked := self._unchecked) and not self._jobs.running(_CHECKING):
            self._jobs.start(
                "",
                partial(_check_once_painted, ranked),
                self._checked,
                self._check_failed,
                key=_CHECKING,
                ended=self._check,
            )

    def _checked(self, result: SearchResult) -> None:
        self.result, self._unchecked = result, None
        self.checked.emit()

    def _check_failed(self, problem: str) -> None:
        self._enter(SearchState.FAILED, problem)
        self._set_result(None)

    def _failed(self, problem: str) -> None:
        if self.state is SearchState.RUNNING:
            self._enter(SearchState.FAILED, problem)
        self._set_result(None)

    def _ended(self) -> None:
        if self.state is SearchState.RUNNING and not self._jobs.running(_SEARCHING):
            self._rest()

    def _rest(self) -> None:
        self._enter(SearchState.IDLE)
        self._describe_result()

    def _describe_result(self) -> None:
        """The controls describe the list on screen, but lend its filter to no other gallery."""
        if self.result:
            options, gallery = replace(self.result.query, views=()), self._gallery.current
            same = gallery and gallery.name == self.result.provenance.gallery
            self._use(options if same else _widened(options))

    def _enter(self, state: SearchState, problem: str = "") -> None:
        self.state, self.problem = state, problem
        self.state_changed.emit()

    def _use(self, options: Query) -> None:
        if options.pool_all and not self.options.pool_all:
            self._insisted_on = self._pictures()
        self.options = options
        self.options_changed.emit()

    def _set_result(
        self,
        result: SearchResult | None,
        number: int | None = None,
        unchecked: RankedSearch | None = None,
    ) -> None:
        self._jobs.cancel(_CHECKING)
        self.result, self.number, self._unchecked = result, number, unchecked
        self.result_changed.emit()


def _check_once_painted(ranked: RankedSearch, progress: Progress) -> SearchResult:
    time.sleep(_PAINTING_SECONDS)
    return ranked.as_seen()


def _widened(options: Query) -> Query:
    return replace(options, where=(), without_network=False)
