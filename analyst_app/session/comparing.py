"""What the Compare view holds: the selected candidate, or else a one-to-one pair."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from psygnal import Signal

from analyst_app.base.progress import Progress
from analyst_app.faces.face import Face
from analyst_app.session.candidates import PresentedList
from analyst_app.session.case import OpenCase
from analyst_app.session.gallery import OpenGallery
from analyst_app.session.jobs import Jobs
from analyst_app.session.review import KNOWN_PERSON, ReviewMode
from analyst_app.session.search import LiveSearch
from analyst_app.workflows.case.examining.comparison import Offered, offered_photos
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.examining.one_to_one import Pair, known_photos, record_pair
from analyst_app.workflows.search.query import ProbeView

_READING = "one-to-one"


@dataclass(frozen=True, eq=False)
class PresentedComparison:
    views: tuple[ProbeView, ...]
    faces: tuple[Face, ...]
    label: str
    details: Mapping[str, str] | None
    """None in blind review, which also hides the names of the known side's files."""
    known_face: Face
    photos: Callable[[], list[Offered]]
    """For a worker."""
    judging: ReviewSession | None
    """Where findings go, once it is saved in a case."""


class Comparing:
    changed = Signal()
    """A one-to-one comparison began, or was put aside."""
    began = Signal()

    def __init__(
        self,
        jobs: Jobs,
        gallery: OpenGallery,
        case: OpenCase,
        review: ReviewMode,
        search: LiveSearch,
        candidates: PresentedList,
    ) -> None:
        self._jobs, self._gallery, self._case = jobs, gallery, case
        self._review, self._search, self._candidates = review, search, candidates
        self.pair: Pair | None = None
        self._number: int | None = None
        self._in_a_case = False
        case.changed.connect(self._change_case)
        search.result_changed.connect(self._make_way)

    @property
    def presented(self) -> PresentedComparison | None:
        gallery, case, review = self._gallery.current, self._case.current, self._review
        if pair := self.pair:
            number, known = self._number, pair.known
            label = review.disclose(known.subject) or KNOWN_PERSON
            photos = partial(known_photos, pair, gallery, case, number)
            judging = review.judging(None, None, number) if number else None
            details = review.disclose(known.details)
            return PresentedComparison(
                pair.views, pair.faces, label, details, pair.known_face, photos, judging
            )
        listed = self._candidates
        if (selected := listed.selected) is None:
            return None
        search = self._search.number
        return PresentedComparison(
            listed.probe_views,
            listed.probe_faces,
            selected.label,
            selected.known.details if selected.known else None,
            selected.face,
            partial(offered_photos, selected.unscreened[1], gallery, case, search),
            listed.judging,
        )

    def begin(self, read: Callable[[Progress], Pair], number: int | None = None) -> None:
        """`read` runs on a worker. `number` is for a pair that the open case holds already."""

        def show(pair: Pair) -> None:
            self.pair, self._number = pair, number
            self._in_a_case = self._case.current is not None
            if number is None:
                self.record()
            self.changed.emit()
            self.began.emit()

        self._jobs.start("Reading the pictures", read, show, key=_READING)

    def record(self) -> None:
        """Save the pair to the open case, if there is one."""

        def numbered(number: int) -> None:
            if self.pair is pair:
                self._number = number

        if (pair := self.pair) and self._case.current:
            self._in_a_case = True
            self._case.record(partial(record_pair, pair=pair), numbered)

    @property
    def awaits_consent(self) -> bool:
        """A pair that was made outside any case goes into one only at the analyst's word."""
        return bool(self.pair and self._case.current) and not self._in_a_case

    def put_aside(self) -> None:
        self._jobs.cancel(_READING)
        if self.pair:
            self.pair, self._number = None, None
            self.changed.emit()

    def _make_way(self) -> None:
        """For a search that was called up from the case. Any other has no number yet."""
        if self._search.number:
            self.put_aside()

    def _change_case(self) -> None:
        """One case's evidence must never slip into another."""
        if self._in_a_case or not self.pair:
            self.put_aside()
