"""The candidates as the analyst may see them, and which one is selected."""

from dataclasses import dataclass

from psygnal import Signal

from analyst_app.faces.face import Face
from analyst_app.session.case import OpenCase
from analyst_app.session.review import ReviewMode
from analyst_app.session.search import LiveSearch
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.explain.probe_face import explained_caption
from analyst_app.workflows.search.query import Candidate, ProbeView, SearchResult


@dataclass(frozen=True, eq=False)
class PresentedCandidate:
    label: str
    """The name, with the id for a namesake; or a letter in blind review."""
    person_id: int
    face: Face
    known: Candidate | None
    """The name, rank, scores and details. Absent in blind review."""
    unscreened: tuple[SearchResult, Candidate]
    """To compute with, never to show. What is computed goes through `ReviewMode.disclose`."""


class PresentedList:
    changed = Signal()
    """The result or the review mode changed."""
    checked = Signal()
    """`result` has gained its by-chance figures. The candidates and the selection stay."""
    selection_changed = Signal()
    """Also follows every `changed`."""
    judged = Signal()
    """`outcomes` may have changed."""

    def __init__(self, search: LiveSearch, review: ReviewMode, case: OpenCase) -> None:
        self._search, self._review, self._case = search, review, case
        self.shown: tuple[PresentedCandidate, ...] = ()
        """By rank, or shuffled in blind review. Empty when there is no result."""
        self.selected: PresentedCandidate | None = None
        self._followed: int | None = None
        """The person to keep selected while the markers are refined."""
        search.result_changed.connect(self._arrange)
        search.checked.connect(self.checked)
        search.started_over.connect(self._follow_nobody)
        self._second_reviewer: str | None = None
        case.edited.connect(self._follow_reviewer)
        case.edited.connect(self.judged)
        case.changed.connect(self._follow_reviewer)
        case.changed.connect(self.judged)
        review.changed.connect(self._change_mode)

    @property
    def result(self) -> SearchResult | None:
        """With its names, scores and warnings. Absent in blind review."""
        return self._review.disclose(self._search.result)

    @property
    def probe_views(self) -> tuple[ProbeView, ...]:
        """The views that were searched: never one that was left out."""
        result = self._search.result
        return tuple(result.query.views[index] for index in result.pooled) if result else ()

    @property
    def probe_faces(self) -> tuple[Face, ...]:
        return self._search.result.pooled_faces if self._search.result else ()

    @property
    def probe_caption(self) -> str:
        """For the face that explanations show."""
        return explained_caption(self._search.result) if self._search.result else "Probe"

    @property
    def lacked_network(self) -> bool:
        return self._search.result is not None and self._search.result.provenance.network is None

    @property
    def judging(self) -> ReviewSession | None:
        """Where findings on the selected candidate go, once the search is saved in a case."""
        if self._search.number and self.selected:
            return self._review.judging(self._search.number, self.selected.person_id)
        return None

    def outcomes(self, person_id: int) -> frozenset[Outcome]:
        """What the open case's reviewers say of a candidate, as far as that may be seen."""
        case, number = self._case.current, self._search.number
        if not (case and number):
            return frozenset()
        return self._review.present(case.history).outcomes(number, person_id)

    def find(self, person_id: int | None) -> PresentedCandidate | None:
        return next((each for each in self.shown if each.person_id == person_id), None)

    def label_of(self, person_id: int) -> str:
        return found.label if (found := self.find(person_id)) else "Candidate"

    def select(self, person_id: int) -> None:
        if (found := self.find(person_id)) and found is not self.selected:
            self.selected, self._followed = found, person_id
            self.selection_changed.emit()

    def step(self, by: int) -> None:
        """Select a neighbouring candidate, stopping at the ends of the list."""
        place = self.shown.index(self.selected) + by if self.selected else -1
        if 0 <= place < len(self.shown):
            self.select(self.shown[place].person_id)

    def _follow_nobody(self) -> None:
        self._followed = None

    def _follow_reviewer(self) -> None:
        """The candidate whom the examiner left selected is most likely their lead."""
        case, was = self._case.current, self._second_reviewer
        self._second_reviewer = case.history.second_reviewer if case else None
        if self._second_reviewer and not was:
            self._change_mode()

    def _change_mode(self) -> None:
        self._follow_nobody()  # Or the selection would point out the first-ranked face.
        self._arrange()

    def _arrange(self) -> None:
        result = self._search.result
        self.shown = tuple(self._present(result)) if result else ()
        self.selected = self.find(self._followed) or next(iter(self.shown), None)
        self.changed.emit()
        self.selection_changed.emit()

    def _present(self, result: SearchResult) -> list[PresentedCandidate]:
        disclose = self._review.disclose
        return [
            PresentedCandidate(label, each.person_id, each.face, disclose(each), (result, each))
            for label, each in self._review.arrange(result)
        ]
